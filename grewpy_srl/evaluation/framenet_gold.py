"""FrameNet's full text as gold VerbNet roles on trees."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal

from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.errors import CorpusError, DataError
from grewpy_srl.evaluation.evaluate import breakdown, score_corpus
from grewpy_srl.evaluation.framenet import AnnotatedSentence, Annotation, FrameNet, Offsets
from grewpy_srl.evaluation.gold import GoldArgument, GoldCorpus, GoldPredicate, GoldSentence
from grewpy_srl.evaluation.parallel import parallel_map
from grewpy_srl.graph import Block, read_graph
from grewpy_srl.labelling.clauses.tree import Span
from grewpy_srl.labelling.clauses.words import Words
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.lexicon.semlink import RoleMap
from grewpy_srl.resources import CORPORA
from grewpy_srl.text.parser import Parser

Split = Literal["dev", "test", "all"]
ENOUGH_ARGUMENTS = 10


def framenet_gold(
    framenet: FrameNet,
    role_map: RoleMap,
    verbnet: PathLike | None,
    *,
    split: Split | None = None,
    parses: Sequence[PathLike] = (),
    parser: Parser | None = None,
) -> GoldCorpus:
    """Map the frame elements of verbs to roles, on the trees in `parses` or else on spaCy's.

    Without a split, take the documents that `parses` covers, or else the development ones.
    """
    test = (CORPORA / "framenet-test-split.txt").read_text(encoding="utf-8").splitlines()
    trees = {block.sent_id: block for block in Corpus(parses) if block.number}
    sentences = framenet.full_text()
    if parses and not split:
        covered = {sentence.document for sentence in sentences if sentence.sent_id in trees}
        split = "test" if covered <= set(test) else "all" if covered.intersection(test) else "dev"
    split = split or "dev"
    sentences = [
        s for s in sentences if s.annotations and (split == "all" or (s.document in test) == (split == "test"))
    ]
    if not parses:
        tasks = [(parser or Parser(), sentences[start : start + 200]) for start in range(0, len(sentences), 200)]
        parsed = parallel_map("Parsing", _parse, tasks, framenet.jobs, framenet.on_progress)
        trees = {block.sent_id: block for blocks in parsed for block in blocks}
    # The gold roles depend on VerbNet as published, and not on our corrections to it.
    verbs = Labeller(verbnet=verbnet, disable=["corrections"]).analyser.senses
    corpus = GoldCorpus(f"FrameNet, {split} documents", [])
    for sentence in sentences:
        if sentence.sent_id not in trees:
            corpus.left_out["sentences without a tree"] += 1
            continue
        block = trees[sentence.sent_id]
        offsets = word_offsets(block, sentence.text)
        predicates = []
        for annotation in sentence.annotations:
            classes = [entry.verb_class for entry in verbs.entries(annotation.verb.lower().replace("_", " "))]
            predicate = _predicate(annotation, offsets)
            for argument in predicate.arguments:
                if argument.core:
                    argument.roles = sorted(role_map.roles(classes, annotation.frame, argument.label))
            predicate.classes = sorted({one.number for one in classes if annotation.frame in role_map.frames(one)})
            predicates.append(predicate)
        corpus.sentences.append(GoldSentence(block, predicates))
    if not corpus.sentences:
        hint = "each tree's sent_id must be the ID of a FrameNet sentence" if parses else ""
        raise DataError(f"no annotated sentence of the {split} documents has a tree", str(framenet.folder), hint=hint)
    return corpus


def errors_by_frame(
    framenet: FrameNet, role_map: RoleMap, verbnet: PathLike, parses: Sequence[PathLike]
) -> dict[str, float]:
    """Return the percentage of gold arguments that we get wrong, in each frame that has enough of them."""
    corpus = framenet_gold(framenet, role_map, verbnet, parses=parses)
    scores = score_corpus(Labeller(verbnet=verbnet), corpus, True, framenet.jobs, framenet.on_progress)
    frames = breakdown((one for score in scores for one in score.judgements), lambda one: one.sense)
    return {frame: round(100 - row["recall"], 2) for frame, row in frames.items() if row["gold"] >= ENOUGH_ARGUMENTS}


def _predicate(annotation: Annotation, offsets: list[Offsets]) -> GoldPredicate:
    arguments: dict[str, GoldArgument] = {}
    for element in sorted(annotation.elements, key=lambda element: element.offsets):
        argument = arguments.setdefault(element.name, GoldArgument([], element.name, element.core, []))
        argument.spans.append(words_at(element.offsets, offsets))
    spans = (words_at(part, offsets) for part in annotation.target)
    words = [word for start, end in spans for word in range(start, end + 1)]
    return GoldPredicate(words, annotation.verb, annotation.frame, [], list(arguments.values()))


def words_at(characters: Offsets, offsets: list[Offsets]) -> Span:
    """Return the words that overlap a stretch of characters."""
    first = min(bisect_right(offsets, characters[0], key=lambda word: word[1]) + 1, len(offsets))
    return first, max(first, bisect_left(offsets, characters[1], key=lambda word: word[0]))


def word_offsets(block: Block, text: str) -> list[Offsets]:
    """Find each word in its text: by its `TokenRange`, or else by its form."""
    words, offsets, end = Words(read_graph(block, enhanced=False)), [], 0
    for number, form in enumerate(words.forms, 1):
        start = text.find(form, end)
        found = words.at((number, number))[1]
        if not found and start < 0:
            cause = f"the word `{form}` is not in FrameNet's text of sentence {block.sent_id}"
            raise CorpusError(cause, block.path, block.line, hint="give each word a TokenRange in MISC")
        offsets.append(found or (start, start + len(form)))
        end = offsets[-1][1]
    return offsets


def _parse(parser: Parser, sentences: Iterable[AnnotatedSentence]) -> list[Block]:
    return [parser.parse_tokenised(one.text, one.sent_id, one.document) for one in sentences]
