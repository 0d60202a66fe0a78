"""The name under which `cli/lexicon.py` still knows the loader."""

from grewpy_srl.language.loader import Loader

Files = Loader
