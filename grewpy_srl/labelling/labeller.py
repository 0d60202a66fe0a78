"""The pipeline: rules, then frames, then back-off."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from grewpy_srl.cache import digest
from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.engine import RuleSet, Run
from grewpy_srl.errors import CorpusError, RewriteError, RuleError, did_you_mean
from grewpy_srl.graph import Block, Graph
from grewpy_srl.graph.blocks import sentences_in
from grewpy_srl.graph.graph import ANCHOR
from grewpy_srl.labelling import vocabulary as v
from grewpy_srl.labelling.choice.backoff import Model
from grewpy_srl.labelling.choice.restrictions import Restrictions
from grewpy_srl.labelling.choice.roles import Chooser, Decision
from grewpy_srl.labelling.clauses.clause import Clause, predicates, read_clause
from grewpy_srl.labelling.clauses.words import read_forest, source_of
from grewpy_srl.labelling.frames.matching import EXACT, FrameMatcher
from grewpy_srl.labelling.frames.senses import Sense, Verbs
from grewpy_srl.labelling.results.objects import Sentence
from grewpy_srl.labelling.results.report import report
from grewpy_srl.labelling.results.spans import Span, Spans
from grewpy_srl.labelling.settings import MODELS, Settings
from grewpy_srl.language.files import Files
from grewpy_srl.language.syntax import Class
from grewpy_srl.lexicon.classes import Lexicon
from grewpy_srl.lexicon.wordnet import WordNetTables
from grewpy_srl.resources import RULES

if TYPE_CHECKING:
    from conllu import TokenList

    from grewpy_srl.labelling.results.labelsets import LabelSet

# The spans of each verb's arguments, by the verb's ID.
Supplied = Mapping[int, Sequence[Span]]


class Analysed(NamedTuple):
    clause: Clause
    senses: tuple[Sense, ...]
    decision: Decision


@dataclass
class Analysis:
    """All that happened to one sentence. Results, training and traces are each made from it."""

    run: Run
    verbs: list[Analysed]


class Labeller:
    """Labels sentences with VerbNet roles. The keyword arguments are the fields of `Settings`."""

    def __init__(self, settings: Settings | None = None, /, **options: Any) -> None:
        settings = replace(settings or Settings(), **options)
        # Named here, so that a worker on another machine finds the texts that travel under this path.
        settings = replace(settings, rules=settings.rules or RULES / "main.grs")
        self.__setstate__((settings, Files(), Model.load(settings.model or RULES / "model.json"), None))
        if settings.labels:
            from grewpy_srl.labelling.results.labelsets import load_label_set

            self.label_set: LabelSet | None = load_label_set(settings.labels)

    def __getstate__(self) -> tuple[Settings, Files, Model, LabelSet | None]:
        return self.settings, self.rules.files, self.model, self.label_set

    def __setstate__(self, state: tuple[Settings, Files, Model, LabelSet | None]) -> None:
        settings, files, self.model, self.label_set = state
        self.settings: Settings = settings
        main = settings.rules or RULES / "main.grs"
        self.rules: RuleSet = RuleSet(main, extra=settings.extra_rules, files=files)
        self.rules.switch_off((name for name in settings.disable if name not in MODELS), MODELS)
        if settings.strategy == "main" and "main" not in self.rules.names:
            hint = "to add these rules to the built-in pipeline, give the file as --extra-rules"
            raise RuleError("there is no strategy `main`, so this is no whole pipeline", str(main), hint=hint)
        self.rules.strategy(settings.strategy)
        self._refuse_strays()
        declarations = self.rules.tree.lexicon
        if "corrections" not in settings.models:
            declarations = [one for one in declarations if not isinstance(one, Class) or one.kind == "class"]
        self.lexicon: Lexicon = Lexicon(declarations, files, _verbnet_folder(settings.verbnet, files))
        for declaration in self.lexicon.skipped if settings.verbnet is None else ():
            raise self.lexicon.unknown_class(declaration)
        wordnet, models = WordNetTables(), settings.models
        self.verbs = Verbs(self.lexicon, wordnet, models, settings.weights)
        self.matcher = FrameMatcher(self.lexicon, models, settings.weights)
        self.chooser = Chooser(self.lexicon, Restrictions(self.lexicon, wordnet), self.model, models, settings.weights)

    def _refuse_strays(self) -> None:
        """An extra rule that no stage runs would be ignored in silence."""
        reached = self.rules.reachable() if self.rules.extra else ()
        for rule in self.rules.extra_rules:
            if rule.name not in reached:
                stages = ", ".join(v.STAGES)
                hint = did_you_mean(rule.name.partition(".")[0], v.STAGES) if rule.name.count(".") == 1 else ""
                hint = hint or f"put it directly in one of the packages {stages}, as in: package syntax {{ rule ... }}"
                raise rule.at.error(f"no stage runs the rule `{rule.name}`", hint)

    @property
    def fingerprint(self) -> str:
        """Changes whenever anything that the labels depend on does."""
        from importlib.metadata import version

        texts = (text for _, text in sorted(self.rules.files.texts.items()))
        return digest(version("grew-srl"), repr(self.settings), json.dumps(self.model.counts, sort_keys=True), *texts)

    def with_model(self, model: Model) -> Labeller:
        twin = object.__new__(Labeller)
        twin.__setstate__((self.settings, self.rules.files, model, self.label_set))
        return twin

    def label_string(self, conllu: str) -> list[Sentence]:
        """Label the sentences of a string in CoNLL-U."""
        return [self.label(block) for block in sentences_in(conllu)]

    def label_file(self, *paths: PathLike) -> Iterator[Sentence]:
        """Label the sentences of CoNLL-U files or folders, one at a time."""
        return (self.label(block) for block in Corpus(paths) if block.number)

    def label(self, sentence: Block | TokenList, arguments: Supplied | None = None) -> Sentence:
        """Label one sentence. With `arguments`, label just those phrases of just those verbs."""
        if not isinstance(sentence, Block):
            sentence = _block_of(sentence)
        return self.report(self.analyse(sentence, arguments))

    def report(self, analysis: Analysis) -> Sentence:
        sentence = report(
            analysis.run, [(one.clause, one.decision) for one in analysis.verbs], self.lexicon, self.settings
        )
        if self.label_set:
            self.label_set.relabel(sentence, self.lexicon)
            for argument in (one for predicate in sentence.predicates for one in predicate.arguments):
                if argument.confidence < self.settings.min_confidence:
                    argument.label = None
        return sentence

    def read(self, block: Block) -> Graph:
        """Return a sentence as the first stage gets it."""
        graph = read_forest(block)
        if self.settings.scheme:
            graph.features[ANCHOR][v.SCHEME] = self.settings.scheme
        return graph

    def run_stage(self, stage: str, graph: Graph) -> Graph:
        """Return what one stage, such as `syntax`, makes of a graph."""
        return self.rules.run(graph, f"{stage}.main")[0]

    def analyse(self, block: Block, arguments: Supplied | None = None) -> Analysis:
        return self.analyse_run(Run(self.read(block)), arguments)

    def analyse_run(self, run: Run, arguments: Supplied | None = None) -> Analysis:
        """The same on a run of the caller's, who can then see its steps even if it fails."""
        graph = self._rewrite(run, self.settings.strategy).graph
        block = source_of(graph).block
        anchor = graph.features.get(ANCHOR, {})
        if v.REFUSAL in anchor:
            raise CorpusError(anchor[v.REFUSAL], block.path, block.line, hint=anchor.get(v.REMEDY, ""))
        last = len(source_of(graph).rows)
        if arguments is not None:
            self._supply(run, arguments, last)
        verbs = [verb for verb in predicates(graph) if 0 < verb <= last and (arguments is None or verb in arguments)]
        return Analysis(run, [self._analyse_verb(graph, verb, last) for verb in verbs])

    def _rewrite(self, run: Run, strategy: str) -> Run:
        for _ in self.rules.resume(run, strategy):
            return run
        cause = f"the strategy `{strategy}` has no result on {run.graph.name_in_messages}"
        raise RewriteError(cause, self.rules.path, hint="wrap rules that may not match in Onf(...) or Try(...)")

    def _supply(self, run: Run, arguments: Supplied, last: int) -> None:
        """Keep one slot inside each supplied span, and let the rules make one where they had found none."""
        graph = run.graph
        spans = Spans(graph, last, self.lexicon)
        for verb, given in arguments.items():
            if not (0 < verb <= last and all(0 < start <= end <= last for start, end in given)):
                raise ValueError(f"the verb {verb} or one of its spans lies outside the sentence")
            found = [slot.head for slot in read_clause(graph, verb, last).slots]
            heads = {
                next((h for h in found if start <= h <= end), 0) or spans.top((start, end)) for start, end in given
            }
            for _, head, label in list(graph.out_edges(verb, keys=True)):
                if v.LABELS[label].family == (v.MODIFIER if head in heads else v.SLOT):
                    graph.unlink(verb, label, head)
            for head in heads:
                graph.link(verb, v.GIVEN, head)
        self._rewrite(run, "arguments.supplied")

    def _analyse_verb(self, graph: Graph, verb: int, last: int) -> Analysed:
        clause = read_clause(graph, verb, last)
        features, senses = graph.features[verb], self.verbs.senses
        base, clause.lemma = clause.lemma, features.get(v.PHRASAL, clause.lemma)
        if v.CLASS in features:
            if (named := self.lexicon.get(name := features[v.CLASS])) is None:
                cause = f"a rule sets {v.CLASS} to `{name}` in {graph.name_in_messages}, and there is no such class"
                raise RewriteError(cause, hint=did_you_mean(name, self.lexicon.class_names))
            return self._decide(graph, clause, (Sense(named, 1.0, clause.lemma),))
        phrasal = senses[clause.lemma]
        plain = self._decide(graph, clause, phrasal if phrasal and not phrasal[0].borrowed else senses[base] or phrasal)
        for words in self.verbs.expressions[base]:
            following = [
                graph.features.get(verb + offset, {}).get("form", "").lower() for offset in range(1, len(words))
            ]
            if following == words[1:] and " ".join(words) != clause.lemma:
                return self._expression(graph, plain, words, last) or plain
        return plain

    def _expression(self, graph: Graph, plain: Analysed, words: list[str], last: int) -> Analysed | None:
        """Read the verb as an idiom (`kick the bucket`) or a prepositional verb (`look after`), if that does better."""
        clause, end = plain.clause, plain.clause.verb + len(words) - 1
        inside = [slot for slot in clause.slots if clause.verb < slot.head <= end]
        marked = next((s for s in clause.slots if s.head > end and s.name == v.OBLIQUE + words[-1]), None)
        if marked and not inside:
            reading = plain.decision.reading
            filling = reading and reading.fit.fillings[clause.slots.index(marked)]
            if filling and filling.how == EXACT:
                return None
        elif not inside:
            return None
        for slot in [*inside, *filter(None, [marked])]:
            for label in list(graph.dependents[clause.verb][slot.head]):
                if v.LABELS[label].family in (v.SLOT, v.MODIFIER):
                    graph.unlink(clause.verb, label, slot.head)
        if marked:
            graph.link(clause.verb, graph.config.changed[marked.label, "2", v.OBJECT], marked.head)
        clause = read_clause(graph, clause.verb, last)
        clause.lemma = " ".join(words)
        return self._decide(graph, clause, self.verbs.senses[clause.lemma])

    def _decide(self, graph: Graph, clause: Clause, senses: tuple[Sense, ...]) -> Analysed:
        return Analysed(
            clause, senses, self.chooser.decide(graph, clause, self.matcher.readings(graph, clause, senses))
        )


def _block_of(tokens: TokenList) -> Block:
    if isinstance(tokens, str) or not hasattr(tokens, "serialize"):
        hint = "for CoNLL-U text use label_string; for plain text, the spaCy component"
        raise TypeError(f"label takes one Block or TokenList, not a {type(tokens).__name__}; {hint}")
    columns = tuple(name.upper() for name in tokens[0]) if tokens else ()
    aliases = {"UPOSTAG": "UPOS", "XPOSTAG": "XPOS"}
    block = Block(tokens.serialize().strip("\n"), "<TokenList>", columns=tuple(aliases.get(c, c) for c in columns))
    if not tokens:
        raise CorpusError("the sentence has no words", block.path)
    return block


def _verbnet_folder(path: PathLike | None, files: Files) -> str | None:
    """Return the name under which `files` holds a VerbNet's classes, importing them if they are XML."""
    if path is None:
        return None
    name = str(Path(path))
    if name not in files.folders and not any(Path(path).glob("*.grs")):
        from grewpy_srl.lexicon.catalogue import locate
        from grewpy_srl.lexicon.verbnet import import_verbnet

        classes = import_verbnet(locate(path)).files
        texts = {f"<{Path(path).name}>/{file}": text for file, text in classes.items()}
        files.texts |= {str(Path(file)): text for file, text in texts.items()}
        files.folders[name] = list(texts)
    return name
