"""Tell what kind of rule file a path is, and start a new project."""

from __future__ import annotations

import re
import shutil
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from grewpy_srl.cache import Memo
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.engine import RuleSet
from grewpy_srl.errors import RuleError
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.settings import MODELS, Settings
from grewpy_srl.labelling.vocabulary import STAGES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.files import Files
from grewpy_srl.language.tree import Package, Tree
from grewpy_srl.resources import CORPORA, RULES


def init_project(folder: PathLike, *, full: bool = False) -> list[Path]:
    """Write a starter project, and return its files. With `full`, add a copy of the whole pipeline."""
    target = Path(folder)
    sources = {path.name: path for path in sorted((CORPORA / "starter").iterdir())} | (
        {"pipeline": RULES} if full else {}
    )
    for name in sources:
        if (target / name).exists():
            raise RuleError(f"{name} is here already", str(folder), hint="nothing was written; choose another folder")
    for name, source in sources.items():
        for file in sorted(source.rglob("*")) if source.is_dir() else [source]:
            if file.is_file():  # contents only: an installed package's files may be read-only
                (copy := target / name / file.relative_to(source)).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, copy)
    return [target / name for name in sources]


def load(path: PathLike, config: str = "ud", settings: Settings | None = None) -> Labeller | RuleSet:
    """Load a rule file as what it is: a labelling pipeline, an addition to the built-in one, or a plain rule set."""
    settings = settings or Settings()
    tree = read_tree(path)
    members = tree.root.members
    if "main" in members:
        return Labeller(replace(settings, rules=path)) if names_lexicon(tree) else RuleSet(path, config)
    if tree.lexicon or (config == "ud" and any(isinstance(members.get(stage), Package) for stage in STAGES)):
        extra = [*(other for other in settings.extra_rules if Path(other).resolve() != Path(path).resolve()), path]
        return Labeller(replace(settings, extra_rules=extra))
    return RuleSet(path, config)


def names_lexicon(tree: Tree) -> bool:
    """Say whether a rule set has a verb lexicon, as a labelling pipeline does."""
    return any(isinstance(one, s.Link) and one.kind == "lexicon" for one in tree.lexicon)


def variant(settings: Settings, changes: Iterable[PathLike]) -> Labeller:
    """Return a labeller with changes: a pipeline to use, extra rules to add, or the name of a thing to switch."""
    for change in changes:
        name = str(change)
        if name in MODELS and name not in settings.models:
            disable = [other for other in settings.disable if other != name]
            settings = replace(settings, enable=[*settings.enable, name], disable=disable)
        elif not name.endswith(".grs") and not Path(name).is_file():
            settings = replace(settings, disable=[*settings.disable, name])
        elif "main" in read_tree(name).root.members:
            settings = replace(settings, rules=name)
        else:
            settings = replace(settings, extra_rules=[*settings.extra_rules, name])
    return Labeller(settings)


def earlier_version(settings: Settings, files: Iterable[PathLike] = ()) -> Labeller:
    """Return the built-in labeller with these rule files, reading the input as `settings` does."""
    return variant(Settings(verbnet=settings.verbnet, scheme=settings.scheme), files)


def read_tree(path: PathLike) -> Tree:
    tree = Tree(Files())
    tree.add(tree.files.read(path))
    return tree


def entry_points(paths: Iterable[Path]) -> dict[Path, Path]:
    """Map each rule file to the one through which it is used: the largest nearby that includes it, or itself."""
    reach, entries = Memo(files_reached), {}
    for path in paths:
        above = (folder / "main.grs" for folder in path.resolve().parents[1:4])
        users = [one for one in [*sorted(path.parent.glob("*.grs")), *above] if path.resolve() in reach[one]]
        entries[path] = max([path, *users], key=lambda one: len(reach[one]))
    return entries


def files_reached(path: Path) -> set[Path]:
    """Return the files that a rule file brings in, with itself. A broken one brings in nothing."""
    try:
        if not re.search(rb'\b(include|import|lexicon)\s*"', path.read_bytes()):
            return {path.resolve()}
        tree = read_tree(path)
        for link in (one for one in tree.lexicon if isinstance(one, s.Link) and one.kind == "lexicon"):
            tree.files.read_folder(link.path, link.at)
    except (RuleError, OSError):
        return set()
    return {Path(name).resolve() for name in tree.files.texts}


def files_in(paths: Iterable[PathLike], ending: str) -> list[Path]:
    """Return the files named, and those with this ending in the folders named."""
    files = []
    for path in map(Path, paths):
        if not path.exists():
            raise RuleError("no such file or folder", str(path))
        found = (
            one for one in path.rglob(f"*{ending}") if not any(part[0] == "." for part in one.relative_to(path).parts)
        )
        files += sorted(found) if path.is_dir() else [path]
    return files
