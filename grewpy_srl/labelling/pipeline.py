"""Everything that labelling knows, loaded and checked: rules, lexicon, tables and model."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from grewpy_srl.cache import cached, digest, file_digest, installation_digest, loading_digest
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.engine import RuleSet
from grewpy_srl.errors import RuleError, did_you_mean
from grewpy_srl.graph.features import COLUMN_FEATURES, FEATS_NAMES
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.choice.backoff import Model
from grewpy_srl.labelling.english import declared_language, language_of
from grewpy_srl.labelling.settings import MODELS, Settings
from grewpy_srl.language.loader import Loader, relative_to
from grewpy_srl.language.syntax import Class, File, Link
from grewpy_srl.lexicon.classes import Lexicon
from grewpy_srl.lexicon.cues import read_cues
from grewpy_srl.lexicon.propbank import PropBank
from grewpy_srl.lexicon.semlink import FrameNetMappings
from grewpy_srl.lexicon.wordnet import WordNetTables
from grewpy_srl.resources import ENGLISH, RULES
from grewpy_srl.text.spacy_parser import DEFAULT_MODEL

if TYPE_CHECKING:
    from grewpy_srl.text.aliases import Aliases

_TABLES = "wordnet", "propbank"


class Pipeline:
    """What travels to a worker. It takes the text of its files along, so the worker needs none of them."""

    def __init__(
        self,
        settings: Settings,
        loader: Loader | None = None,
        model: Model | None = None,
        framenet: FrameNetMappings | None = None,
        built_in: Path = RULES,
    ) -> None:
        """All but `settings` are loaded unless given. `built_in` is the shipped rules' folder, as `loader` knows it."""
        self.aliases: Aliases
        """Only where the settings have some."""
        if settings.aliases:
            from grewpy_srl.text import aliases

            self.aliases = aliases.Aliases(settings.aliases)
            settings = replace(settings, aliases=self.aliases.written)  # so they travel
        self.settings, self.loader, self.built_in = settings, loader or Loader(), built_in
        self.rules = self._load_rules()
        self.lexicon = self._load_lexicon()
        self.language = language_of(self.rules.tree.lexicon, self.lexicon.is_imported or bool(settings.verbnet))
        """Its code, if it is known."""
        self.is_english = self.language == ENGLISH
        self.wordnet = WordNetTables(self.loader, self._tables("wordnet"))
        rolesets = self._tables("propbank")
        self.propbank = PropBank(self.loader.read(rolesets / "rolesets.tsv") if rolesets else File("<no table>", ""))
        self.cues = read_cues(self.rules.tree.lexicon, self.propbank)
        self.model = model or self._load_model()
        self.has_status = self.is_english or self._has("status")
        """Whether an event that no rule has given a status is asserted."""
        self.has_numbers = rolesets is not None and (self.is_english or self._has(v.NUMBERS))
        """Whether it can give PropBank's labels, and through them FrameNet's."""
        if settings.labels and not self.has_numbers:
            hint = 'it needs `tables "propbank"` and a package `numbering`; `language "en"` gives it the English ones'
            raise RuleError(f"this pipeline cannot give --labels {settings.labels}", self.rules.path, hint=hint)
        self.framenet = framenet or (FrameNetMappings.load() if settings.labels == "framenet" else None)

    def __reduce__(self) -> tuple[Any, ...]:
        return Pipeline, (self.settings, self.loader, self.model, self.framenet, self.built_in)

    def with_model(self, model: Model) -> Pipeline:
        return Pipeline(self.settings, self.loader, model, self.framenet, self.built_in)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever anything that the labels depend on does, this package's code included."""
        texts = (text for _, text in sorted(self.loader.texts.items()))
        counts = json.dumps(self.model.counts, sort_keys=True)
        return digest(repr(self.settings), counts, repr(self.framenet), installation_digest(), *texts)

    @cached_property
    def local_rules(self) -> RuleSet:
        """The rules without the stage `discourse`, unless a user has had a hand in that: its marks change no label."""
        marking = [rule for name, rule in self.rules.rules.items() if name.startswith(f"{v.DISCOURSE}.")]
        is_shipped = all(rule.at.file.path.startswith(str(self.built_in)) for rule in marking)
        is_changed = any(name.startswith(f"{v.DISCOURSE}.") for _, name, _ in self.rules.tree.changes.made)
        return self.rules.without(marking) if is_shipped and not is_changed else self.rules

    @cached_property
    def marks(self) -> frozenset[str]:
        """The features that only rules may set: those that Python reads, and those that the English stages pass on."""
        stages = set(self.rules.rules.values()).difference(self.rules.extra_rules) if self.is_english else ()
        names = {*v.MARKS, *v.CHOSEN_FEATURES, v.CATEGORY, v.MODALITY}.union(*(one.features_set for one in stages))
        return frozenset(names.difference(COLUMN_FEATURES, FEATS_NAMES))

    def rules_with(self, strategy: str) -> RuleSet | None:
        """Return the rules that have a strategy: its own, or for English the built-in ones."""
        return self.rules if self._has(strategy) else self._built_in_rules if self.is_english else None

    def warnings(self, *, rows: bool = False, text: bool = False) -> Iterator[str]:
        """Say what is English without having been asked for, and what is missing for `rows` of events or for `text`."""
        path = self.rules.path
        if self.is_english and not declared_language(self.rules.tree.lexicon) and (parts := self._inherited(rows)):
            yield (
                f"{path} uses VerbNet, so it gets the built-in English {', '.join(parts)}; "
                f'add `language "en"` to confirm that, or name another language'
            )
        if rows and not (self.is_english or self._has(v.COLUMNS)):
            yield f"{path} has no strategy `{v.COLUMNS}`, so no event has a doer or an undergoer"
        if text and not self.is_english and self.settings.spacy_model == DEFAULT_MODEL:
            yield f"the text is parsed by {DEFAULT_MODEL}, which is for English; name another with --spacy-model"

    def _inherited(self, rows: bool) -> list[str]:
        has = {"model": self.settings.model or any(self._named("model"))}
        has |= {f"`{name}` tables": name in (one.name for one in self._named("tables")) for name in _TABLES}
        needed = (v.NUMBERS, v.MODALITIES, v.COLUMNS) if rows else (v.NUMBERS,) if self.settings.labels else ()
        has |= {f"`{name}`": self._has(name) for name in needed}
        return [part for part, is_own in has.items() if not is_own]

    def _has(self, strategy: str) -> bool:
        return self.rules.tree.root.find(strategy) is not None

    @cached_property
    def _built_in_rules(self) -> RuleSet:
        return RuleSet(RULES / "main.grs")

    def _load_model(self) -> Model:
        built_in = self.built_in / "model.json" if self.is_english else None
        counts = self.settings.model or next(self._named("model"), built_in)
        return self.loader.from_disk(str(counts), lambda: _read_model(counts)) if counts else Model()

    def _load_rules(self) -> RuleSet:
        settings = self.settings
        main = settings.rules or self.built_in / "main.grs"
        rules = RuleSet(main, extra=settings.extra_rules, loader=self.loader)
        rules.switch_off((name for name in settings.disable if name not in MODELS), MODELS)
        if settings.strategy == "main" and "main" not in rules.names:
            hint = "to add these rules to the built-in pipeline, give the file as --extra-rules"
            raise RuleError("there is no strategy `main`, so this is no whole pipeline", str(main), hint=hint)
        rules.strategy(settings.strategy)
        self.loader.report(_unreached(rules) if rules.tree.is_whole else ())
        return rules

    def _load_lexicon(self) -> Lexicon:
        declarations, verbnet = self.rules.tree.lexicon, self.settings.verbnet
        if "corrections" not in self.settings.models:
            declarations = [one for one in declarations if not isinstance(one, Class) or one.kind == "class"]
        lexicon = Lexicon(declarations, self.loader, None if verbnet is None else self._import_verbnet(verbnet))
        if verbnet is None:
            self.loader.report(map(lexicon.unknown_class, lexicon.skipped))
        return lexicon

    def _import_verbnet(self, path: PathLike) -> str:
        """Return the name under which `loader` holds a VerbNet's classes, importing them if they are XML."""
        name = str(Path(path))
        if name not in self.loader.folders and not any(Path(path).glob("*.grs")):
            from grewpy_srl.lexicon.catalogue import locate
            from grewpy_srl.lexicon.verbnet import import_verbnet

            classes = import_verbnet(locate(path)).files
            texts = {str(Path(f"<{Path(path).name}>", file)): text for file, text in classes.items()}
            self.loader.texts |= texts
            self.loader.folders[name] = list(texts)
        return name

    def _named(self, kind: str) -> Iterator[Path]:
        """Yield the paths of the `model` or `tables` declarations, the last first."""
        for link in reversed(self.rules.tree.lexicon):
            if isinstance(link, Link) and link.kind == kind:
                yield Path(relative_to(link.path, link.at))

    def _tables(self, source: str) -> Path | None:
        """Return the folder of `wordnet` or `propbank` tables: the one that the rules name, or the English one."""
        for folder in self._named("tables"):
            if folder.name not in _TABLES:
                hint = "call the folder after the source of its tables"
                raise RuleError("a folder of tables is called `wordnet` or `propbank`", str(folder), hint=hint)
            if folder.name == source:
                return folder
        return self.built_in / source if self.is_english else None


def _read_model(path: PathLike) -> Model:
    """The cache has the counts three times as fast as JSON does."""
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return Model.load(path)
    return Model(cached(f"model {path}", loading_digest() + file_digest(path), lambda: Model.load(path).counts))


def _unreached(rules: RuleSet) -> Iterator[RuleError]:
    """An extra rule that no stage runs would be ignored in silence."""
    reached = rules.reachable() if rules.extra else ()
    for rule in rules.extra_rules:
        if rule.name not in reached:
            stages = ", ".join(v.STAGES)
            hint = did_you_mean(rule.name.partition(".")[0], v.STAGES) if rule.name.count(".") == 1 else ""
            hint = hint or f"put it directly in one of the packages {stages}, as in: package syntax {{ rule ... }}"
            yield rule.at.error(f"no stage runs the rule `{rule.name}`", hint)
