"""Universal PropBank's columns as gold VerbNet roles."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from grewpy_srl.corpus.inputs import Corpus, PathLike
from grewpy_srl.errors import CorpusError
from grewpy_srl.evaluation.gold import GoldArgument, GoldCorpus, GoldPredicate, GoldSentence
from grewpy_srl.graph import Block, read_graph
from grewpy_srl.graph.reader import ABSENT, LEMMA, UPOS
from grewpy_srl.labelling.clauses.words import source_of
from grewpy_srl.labelling.labeller import Labeller
from grewpy_srl.lexicon.catalogue import data_set
from grewpy_srl.lexicon.classes import Lexicon
from grewpy_srl.lexicon.propbank import Link, Roleset
from grewpy_srl.lexicon.propbank_import import read_frames

_SENSE = 10  # the column after the ten standard ones; a column for each predicate follows it


def propbank_gold(
    paths: Sequence[PathLike], frames: PathLike | None = None, verbnet: PathLike | None = None
) -> GoldCorpus:
    """Read the arguments of verbs, and map them through PropBank's role links: built in, or from `frames`."""
    # The gold roles depend on VerbNet as published, and not on our corrections to it.
    pipeline = Labeller(verbnet=verbnet, disable=["corrections"]).pipeline
    links = _valid_links(read_frames(frames) if frames else pipeline.propbank, pipeline.lexicon)
    corpus = GoldCorpus("Universal PropBank", [])
    for block in Corpus(paths or [data_set("universal-propbank").require()]):
        if block.meta.get("propbank") == "no-up":
            corpus.left_out["sentences without annotation"] += 1
        elif block.number and (predicates := _predicates(block, links, corpus)):
            corpus.sentences.append(GoldSentence(block, predicates, has_phrases=False))
    if not corpus.sentences:
        hint = "Universal PropBank files have the roleset in column 11, and then a column for each predicate"
        raise CorpusError("no verb has PropBank annotation", ", ".join(map(str, paths)), hint=hint)
    return corpus


def _predicates(block: Block, links_of: dict[str, list[Link]], corpus: GoldCorpus) -> list[GoldPredicate]:
    source = source_of(read_graph(block, enhanced=False))
    rows = source.rows
    marked = [number for number, row in enumerate(rows, 1) if len(row) > _SENSE and row[_SENSE] not in ABSENT]
    for row, index in zip(rows, source.row_lines, strict=True) if marked else ():
        if len(row) <= _SENSE + len(marked):
            raise source.error(index, f"expected a column for each of the {len(marked)} predicates")
    predicates = []
    for column, verb in enumerate(marked, _SENSE + 1):
        row = rows[verb - 1]
        if row[UPOS] != "VERB":
            corpus.left_out["predicates that are not verbs"] += 1
            continue
        links = links_of.get(row[_SENSE], [])
        arguments: dict[tuple[str, int], GoldArgument] = {}
        for word, cells in enumerate(rows, 1):
            # R-ARG0 is the relative pronoun of ARG0, and C-ARG0 its continuation.
            label = cells[column].removeprefix("R-").removeprefix("C-")
            if label not in ("_", "", "V"):
                core = label[3:4].isdigit()
                roles = sorted({link.role for link in links if link.role and f"ARG{link.number}" == label})
                key = label, 0 if core or label != cells[column] else word
                arguments.setdefault(key, GoldArgument([], label, core, roles)).spans.append((word, word))
        classes = sorted({link.target for link in links})
        predicates.append(GoldPredicate([verb], row[LEMMA], row[_SENSE], classes, list(arguments.values())))
    return predicates


def _valid_links(rolesets: Iterable[Roleset], lexicon: Lexicon) -> dict[str, list[Link]]:
    """Return each roleset's links to classes that exist, with roles as VerbNet spells them; empty if it lacks them.

    PropBank links to two versions of VerbNet. The one whose roles this lexicon has the greater share of is used.
    """
    roles: dict[str, dict[str, str]] = {}
    for verb_class in lexicon.classes():
        names = ((other, role) for role in verb_class.roles for other in (role, *lexicon.definitions.role[role]))
        roles[verb_class.number] = {other.lower().replace("-", "_"): role for other, role in names}
    versions: dict[str, dict[str, list[Link]]] = {}
    found, linked = Counter[str](), Counter[str]()
    for roleset in rolesets:
        linked.update(link.resource for link in roleset.links if link.target[:1].isdigit())
        for link in roleset.links:
            if not link.is_to_frame and link.target in roles:
                role = roles[link.target].get(link.role.replace("-", "_"), "")
                versions.setdefault(link.resource, {}).setdefault(roleset.name, []).append(link._replace(role=role))
                found[link.resource] += bool(role)
    return versions[max(found, key=lambda version: found[version] / linked[version])] if found else {}
