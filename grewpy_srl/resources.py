"""Where the shipped grammar, rules and samples are: inside a wheel, or at the top of a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_TOP = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent

GRAMMARS = _TOP / "grammars"
RULES = _TOP / "rules"
CORPORA = _TOP / "corpora"
ENGLISH = "en"
"""The language of the shipped rules."""


def is_shipped(path: str) -> bool:
    """Say whether a rule file is one of the package's own."""
    return path.startswith(str(RULES))
