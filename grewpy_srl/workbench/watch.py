"""Follow rule files as they are saved: their faults, their failing samples, and what changes in a corpus."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from grewpy_srl.corpus.documents import Document
from grewpy_srl.corpus.inputs import PathLike
from grewpy_srl.corpus.workers import Workers
from grewpy_srl.engine import RuleSet
from grewpy_srl.errors import Error
from grewpy_srl.evaluation.gold import GoldPredicate
from grewpy_srl.graph import Block
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.settings import Settings
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.session import Session
from grewpy_srl.workbench.changes import Diff
from grewpy_srl.workbench.check import Finding, check_loaded
from grewpy_srl.workbench.diff import compare, labels_of
from grewpy_srl.workbench.graph_diff import diff_graphs
from grewpy_srl.workbench.project import files_in, files_reached, salvage
from grewpy_srl.workbench.samples import Outcome, read_samples, run_samples

_POLL_SECONDS = 0.2


@dataclass
class Report:
    """What one save led to."""

    findings: list[Finding]
    outcomes: list[Outcome] = field(default_factory=list)
    changes: Diff | None = None
    """Since the last rules that ran; None if these do not run."""
    is_first: bool = False
    """Whether no rules have run before, so that the changes are those from the old ones."""
    time: datetime = field(default_factory=datetime.now)


@dataclass
class Watcher:
    """Yields a report at once, and then one whenever a rule file, a lexicon or a samples file is saved."""

    paths: Sequence[PathLike]
    load: Callable[[Loader], Labeller | RuleSet]
    advance: Callable[[Any], Diff]
    """Compares loaded rules with the last that it was given."""
    config: str = "ud"
    settings: Settings | None = None
    _session: Session = field(default_factory=Session)
    _has_run: bool = False

    def __iter__(self) -> Iterator[Report]:
        # A file may vanish for a moment later, but a wrong name is refused now.
        files_in(self.paths, ".grs", self._session)
        while True:
            yield self._report()
            while not self._session.refresh():
                time.sleep(_POLL_SECONDS)
            time.sleep(_POLL_SECONDS / 4)  # Editors save in several steps.
            self._session.refresh()

    def _report(self) -> Report:
        loaded = salvage(self.load, self._session)
        own = {file for path in self.paths for file in files_reached(Path(path), self._session)}
        report = Report(check_loaded(Path(self.paths[0]), loaded, own).findings, is_first=not self._has_run)
        if loaded.errors:
            return report
        for samples in sorted(file.with_suffix(".samples") for file in own):
            try:
                if self._session.watch(samples) and read_samples(samples, self._session):
                    report.outcomes += run_samples([samples], self.config, self.settings, self._session)
            except Error as error:
                report.findings.append(Finding(error))
        try:
            report.changes = self.advance(loaded.subject)
            self._has_run = True
        except Error as error:
            report.findings.append(Finding(error))
        return report


def watch_labels(
    old: Labeller,
    new: Settings,
    corpus: Sequence[Block] | Sequence[Document[Block]],
    gold: Mapping[str, list[GoldPredicate]] | None = None,
    workers: Workers | None = None,
    examples: int = 3,
) -> Watcher:
    """Watch the rule files that `new` names. Each save labels the corpus once."""
    before = labels_of(old, corpus, workers)

    def advance(labeller: Labeller) -> Diff:
        nonlocal old
        after = labels_of(labeller, corpus, workers)
        pairs = [(was, now) for was, now in zip(before, after, strict=True) if was and now]
        before[:] = [now or was for was, now in zip(before, after, strict=True)]
        changes, old = compare(pairs, old, labeller, gold, examples), labeller
        return changes

    return Watcher(
        [*filter(None, [new.rules]), *new.extra_rules],
        lambda loader: Labeller(Pipeline(new, loader)),
        advance,
        settings=new,
    )


def watch_graphs(
    old: RuleSet | None,
    path: PathLike,
    corpus: Sequence[Block],
    workers: Workers | None = None,
    examples: int = 3,
    *,
    config: str = "ud",
    disable: Iterable[str] = (),
    strategy: str = "main",
) -> Watcher:
    """Watch any rule file, and compare the graphs that it makes."""

    def advance(rules: RuleSet) -> Diff:
        nonlocal old
        changes = diff_graphs(old, rules, corpus, strategy, workers, examples)
        old = rules
        return changes

    return Watcher([path], lambda loader: RuleSet(path, config, disable=disable, loader=loader), advance, config)
