"""Tell what kind of rule file a path is, and start a new project."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from grewpy_srl.cache import Memo
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.engine import RuleSet
from grewpy_srl.errors import RuleError
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.settings import MODELS, Settings
from grewpy_srl.labelling.vocabulary import COLUMNS, NUMBERING, STAGES
from grewpy_srl.language import syntax as s
from grewpy_srl.language.faults import each, raise_all
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.packages import Package
from grewpy_srl.language.session import Session
from grewpy_srl.language.tree import CHANGES, Tree
from grewpy_srl.resources import CORPORA, RULES

_MAX_TRIES = 25
_EVENTS = COLUMNS.partition(".")[0]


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


class Loaded(NamedTuple):
    """The rules of a file without its faulty declarations, if that much can be loaded, and all their errors."""

    subject: Labeller | RuleSet | None
    errors: list[RuleError]


def load(
    path: PathLike, config: str = "ud", settings: Settings | None = None, session: Session | None = None
) -> Labeller | RuleSet:
    """Load a rule file as what it is: a labelling pipeline, an addition to the built-in one, or a plain rule set."""
    subject, errors = load_partly(path, config, settings, session or Session())
    raise_all(errors)
    assert subject
    return subject


def load_partly(path: PathLike, config: str, settings: Settings | None, session: Session) -> Loaded:
    """Load what can be loaded of a rule file."""

    def make(loader: Loader) -> Labeller | RuleSet:
        return _load(path, read_partly(path, session), config, settings or Settings(), loader)

    return session.until_changed(("loaded", str(path), config, repr(settings)), lambda: salvage(make, session))


def salvage(make: Callable[[Loader], Labeller | RuleSet], session: Session) -> Loaded:
    """Load rules past their errors. One that stops the load is noted, and the next try leaves its declaration out."""
    loader = Loader(session=session)
    with loader.gathering() as errors:
        subject = None
        for _ in range(_MAX_TRIES):
            try:
                subject = make(loader)
                if isinstance(subject, Labeller):
                    subject.lexicon.classes()  # Labelling would meet the errors of a class file only with its verbs.
                break
            except RuleError as error:
                is_new = str(error) not in map(str, errors)
                errors += each(error)
                if subject or not is_new:
                    break
    return Loaded(subject, list({str(error): error for error in errors}.values()))


def _load(path: PathLike, tree: Tree, config: str, settings: Settings, loader: Loader) -> Labeller | RuleSet:
    members = tree.root.members
    if "main" in members or (names_lexicon(tree) and not tree.is_whole):
        if names_lexicon(tree):
            return Labeller(Pipeline(replace(settings, rules=path), loader))
        return RuleSet(path, config, loader=loader)
    has_classes = tree.lexicon or any(one.keyword in ("amend", "define", "sense", "numbers") for one in tree.broken)
    has_changes = tree.changes.reach_outside(tree.root) or any(one.keyword in CHANGES for one in tree.broken)
    has_stages = any(isinstance(members.get(stage), Package) for stage in (*STAGES, _EVENTS, NUMBERING))
    # With no rule of its own, a file's sets, patterns and tables can only be meant for those of the pipeline.
    only_adds = not (members or tree.broken or tree.faulty) and bool(tree.word_sets or tree.patterns or tree.tables)
    if has_classes or (config == "ud" and (has_changes or has_stages or only_adds)):
        # A file keeps its place among the others, since a later one may change its rules.
        extra = [path if Path(other).resolve() == Path(path).resolve() else other for other in settings.extra_rules]
        extra += [] if path in extra else [path]
        return Labeller(Pipeline(replace(settings, extra_rules=extra), loader))
    return RuleSet(path, config, loader=loader)


def names_lexicon(tree: Tree) -> bool:
    """Say whether a rule set is a labelling pipeline: it names a lexicon, or has a `main` and declarations for one."""
    is_named = any(isinstance(one, s.Link) and one.kind == "lexicon" for one in tree.lexicon)
    return is_named or (bool(tree.lexicon) and "main" in tree.root.members)


def variant(settings: Settings, changes: Iterable[PathLike]) -> Labeller:
    """Return a labeller with changes: a pipeline to use, extra rules to add, or the name of a thing to switch."""
    for change in changes:
        name = str(change)
        if name in MODELS and name not in settings.models:
            disable = [other for other in settings.disable if other != name]
            settings = replace(settings, enable=[*settings.enable, name], disable=disable)
        elif not name.endswith(".grs") and not Path(name).is_file():
            settings = replace(settings, disable=[*settings.disable, name])
        elif "main" in read_tree(name, Loader()).root.members:
            settings = replace(settings, rules=name)
        else:
            settings = replace(settings, extra_rules=[*settings.extra_rules, name])
    return Labeller(settings)


def earlier_version(settings: Settings, files: Iterable[PathLike] = ()) -> Labeller:
    """Return the built-in labeller with these rule files, reading the input and reporting as `settings` does.

    A pipeline that is not for English is no version of the built-in one, and takes its place.
    """
    kept = Settings(verbnet=settings.verbnet, scheme=settings.scheme, labels=settings.labels, meaning=settings.meaning)
    with suppress(RuleError):  # A watcher starts on faulty rules too.
        own = Pipeline(replace(kept, rules=settings.rules)) if settings.rules else None
        kept = own.settings if own and not own.is_english and names_lexicon(own.rules.tree) else kept
    return variant(kept, files)


def read_tree(path: PathLike, loader: Loader) -> Tree:
    tree = Tree(loader)
    tree.add(loader.read(path))
    return tree


def read_partly(path: PathLike, session: Session) -> Tree:
    """Return the declarations that can be read in a file, and in those that it includes."""
    loader = Loader(session=session)
    with loader.gathering():
        return session.until_changed(("tree", str(path)), lambda: read_tree(path, loader))


def entry_points(paths: Iterable[Path], session: Session) -> dict[Path, Path]:
    """Map each rule file to the one through which it is used: the largest nearby that includes it, or itself."""
    reach, entries = Memo[Path, set[Path]](lambda path: files_reached(path, session)), {}
    for path in paths:
        above = (folder / "main.grs" for folder in path.resolve().parents[1:4])
        users = [one for one in [*sorted(path.parent.glob("*.grs")), *above] if path.resolve() in reach[one]]
        entries[path] = max([path, *users], key=lambda one: len(reach[one]))
    return entries


def files_reached(path: Path, session: Session) -> set[Path]:
    """Return the files that a rule file brings in, with itself."""
    return session.until_changed(("reached", path), lambda: _reached(path, session))


def _reached(path: Path, session: Session) -> set[Path]:
    try:
        if not re.search(r'\b(include|import|lexicon)\s*"', Loader(session=session).read(path).text):
            return {path.resolve()}
        tree = read_partly(path, session)
        for link in (one for one in tree.lexicon if isinstance(one, s.Link) and one.kind == "lexicon"):
            tree.loader.read_folder(link.path, link.at)
    except (RuleError, OSError):
        return set()
    names = list(tree.loader.texts)
    return session.remembered(("resolved", path), names, lambda: {Path(name).resolve() for name in names})


def files_in(paths: Iterable[PathLike], ending: str, session: Session) -> list[Path]:
    """Return the files named, and those with this ending in the folders named."""
    files = []
    for path in map(Path, paths):
        if not path.exists() and session.unsaved(path) is None:
            raise RuleError("no such file or folder", str(path))
        found = (
            one for one in path.rglob(f"*{ending}") if not any(part[0] == "." for part in one.relative_to(path).parts)
        )
        files += sorted(found) if path.is_dir() else [path]
    return files
