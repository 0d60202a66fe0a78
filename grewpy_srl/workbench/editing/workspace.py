"""The files that are open in an editor, saved or not."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from grewpy_srl.errors import Error, RuleError
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.labelling.pipeline import Pipeline
from grewpy_srl.labelling.settings import Settings
from grewpy_srl.language import syntax as s
from grewpy_srl.language.faults import each
from grewpy_srl.language.loader import Loader
from grewpy_srl.language.session import Session
from grewpy_srl.workbench.check import Finding, check
from grewpy_srl.workbench.editing.completion import Completion, completions
from grewpy_srl.workbench.editing.cursor import Word, word_at
from grewpy_srl.workbench.editing.index import Index
from grewpy_srl.workbench.editing.lookup import definitions, meaning
from grewpy_srl.workbench.editing.outline import Heading, outline, outline_of_samples
from grewpy_srl.workbench.project import Loaded, entry_points, load_partly, salvage
from grewpy_srl.workbench.samples import read_samples, run_samples


class Workspace:
    """Answers questions on rule files and samples files. Lines and columns count from 1, in characters."""

    def __init__(self, config: str = "ud", settings: Settings | None = None) -> None:
        self.config, self.settings = config, settings or Settings()
        self._session = Session()

    def edit(self, path: Path, text: str | None) -> None:
        """Use this text for a file, which need not exist; with None, use what is on the disk again."""
        self._session.edit(path, text)

    def text(self, path: Path) -> str:
        """Return the text of a file, or nothing if it cannot be read."""
        with suppress(RuleError):
            return Loader(session=self._session).read(path).text
        return ""

    def findings(self, path: Path) -> list[Finding]:
        """Return what `check` finds in a rule file, and in other files whatever keeps it from loading."""
        if is_samples(path):
            return []
        self._session.refresh()
        try:
            (checked,) = check([path], self.config, self.settings, session=self._session)
        except Error as error:
            return [Finding(error)]
        return checked.findings

    def failing_samples(self, path: Path) -> list[Finding]:
        """Run a samples file, or the one beside a rule file. A rule file gets one warning for all that fail."""
        samples = path.with_suffix(".samples")
        self._session.refresh()
        if self._session.unsaved(samples) is None and not samples.is_file():
            return []
        try:
            findings = self._run(samples)
        except Error as error:
            findings = [*map(Finding, each(error) if isinstance(error, RuleError) else [error])]
        if findings and samples != path:
            first, file = findings[0].error, s.File(str(path), self.text(path))
            cause = f"{len(findings)} failure(s) in {samples.name}; at line {first.line}, {first.cause}"
            findings.append(Finding(s.Place(file, 0, len(file.text.partition("\n")[0])).error(cause), False))
        return findings

    def complete(self, path: Path, line: int, column: int) -> tuple[s.Place, list[Completion]]:
        """Return the part of a word before the cursor, and what can stand in its place."""
        self._session.refresh()
        word, offset = self._word(path, line, column)
        return word.at._replace(end=offset), completions(word, self._index(path))

    def hover(self, path: Path, line: int, column: int) -> tuple[s.Place, str]:
        """Return the word at the cursor, and what it means, in Markdown."""
        self._session.refresh()
        word, _ = self._word(path, line, column)
        return word.at, meaning(word, self._index(path))

    def definitions(self, path: Path, line: int, column: int) -> list[s.Place]:
        """Return where the word at the cursor is declared or, for an edge or a feature, the rules that make it."""
        self._session.refresh()
        return definitions(self._word(path, line, column)[0], self._index(path))

    def outline(self, path: Path) -> list[Heading]:
        """Return the declarations of a rule file, broken ones too, or the sentences of a samples file."""
        file = s.File(str(path), self.text(path))
        return (
            outline_of_samples(file) if is_samples(path) else outline(Loader(session=self._session).declarations(file))
        )

    def _run(self, samples: Path) -> list[Finding]:
        if not read_samples(samples, self._session) or self._loaded(samples).errors:
            return []
        return [
            Finding(
                one.at.error(f"{one.kind}: expected {one.expected}", "found " + ("; ".join(one.found) or "nothing"))
            )
            for outcome in run_samples([samples], self.config, self.settings, self._session)
            for one in outcome.failures
        ]

    def _word(self, path: Path, line: int, column: int) -> tuple[Word, int]:
        file = s.File(str(path), self.text(path))
        *above, own = file.text.split("\n")[:line]
        offset = sum(len(one) + 1 for one in above) + min(column - 1, len(own))
        return word_at(file, offset, is_samples(path)), offset

    def _loaded(self, path: Path) -> Loaded:
        """Return the rules that a file is part of, or that its samples run with."""
        rules = path.with_suffix(".grs") if is_samples(path) else path
        if self._session.unsaved(rules) is None and not rules.exists():
            return self._built_in()
        return load_partly(entry_points([rules], self._session)[rules], self.config, self.settings, self._session)

    def _built_in(self) -> Loaded:
        def make(loader: Loader) -> Labeller:
            return Labeller(Pipeline(self.settings, loader))

        return self._session.until_changed("built-in", lambda: salvage(make, self._session))

    def _index(self, path: Path) -> Index:
        """A file that does not load, or that has nothing in it yet, is taken for an addition to the pipeline."""
        subject = self._loaded(path).subject
        if not isinstance(subject, Labeller) and not (subject and subject.names) and self.config == "ud":
            subject = self._built_in().subject
        return self._session.remembered("index", subject, lambda: Index(subject))


def is_samples(path: Path) -> bool:
    return path.suffix == ".samples"
