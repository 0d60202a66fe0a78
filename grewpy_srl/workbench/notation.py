"""A dependency tree on one line: `nsubj(det(The/DT) cat/NN) sat/sit/VBD`.

A word is `form/lemma/TAG/Feature=Value`, where all but the form may be left out. Its dependents stand around it,
each as `relation(...)`. For an arc that crosses another, `relation^3(...)` names the head by its number.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from grewpy_srl.graph import Block, Graph
from grewpy_srl.graph.reader import DEPREL, FEATS, FORM, HEAD, LEMMA, UPOS, XPOS
from grewpy_srl.graph.structure import is_projective
from grewpy_srl.labelling.clauses.words import source_of
from grewpy_srl.language.syntax import Place
from grewpy_srl.workbench.known import UNIVERSAL_TAGS

_PIECE = r'(?:"(?:[^"]|"")*"|[^\s()/"]+)'
_TOKEN = re.compile(rf"\s*(?:([\w:@$-]+)(?:\^([0-9]{{1,5}}))?\(|(\))|({_PIECE}(?:/{_PIECE})*)|(\S))")


@dataclass
class _Group:
    relation: str
    named_head: str | None
    start: int
    word: list[str] | None = None
    dependents: list[list[str]] = field(default_factory=list)


def read_tree(at: Place) -> Block:
    rows: list[list[str]] = []
    stack = [_Group("root", "0", 0)]

    def fail(offset: int, cause: str, hint: str = "") -> Exception:
        return Place(at.file, at.start + offset, at.end).error(cause, hint)

    def close() -> None:
        group = stack.pop()
        if group.word is None:
            raise fail(group.start, "no word heads this phrase", "write one word outside the inner brackets")
        for row in group.dependents:
            row[HEAD] = group.word[0]
        group.word[HEAD], group.word[DEPREL] = group.named_head or "_", group.relation
        if group.named_head is None:
            stack[-1].dependents.append(group.word)

    for found in _TOKEN.finditer(at.text):
        relation, head, closing, word, stray = found.groups()
        offset = found.end() - len(found[0].lstrip())
        if relation:
            stack.append(_Group(relation, head, offset))
        elif stray or (closing and len(stack) == 1):
            raise fail(
                offset, f"unexpected `{stray or closing}`", 'a dependent is relation(word); quote odd words: "("'
            )
        elif closing:
            close()
        elif stack[-1].word:
            raise fail(offset, "a second word heads this phrase", "give it a relation, as in det(the/DT)")
        else:
            rows.append(_row(len(rows) + 1, word))
            stack[-1].word = rows[-1]
    if len(stack) > 1:
        raise fail(stack[-1].start, "this bracket is not closed")
    close()
    return Block("\n".join(map("\t".join, rows)), at.file.path, at.line)


def _row(number: int, word: str) -> list[str]:
    form, *rest = re.findall(_PIECE, word)
    row = [str(number), _unquoted(form), _unquoted(form).lower(), *"_______"]
    for part in rest:
        if part[0] == '"' or (part != part.upper() and "=" not in part) or part.isdigit():
            row[LEMMA] = _unquoted(part)
        elif "=" in part[1:]:
            row[FEATS] = part if row[FEATS] == "_" else f"{row[FEATS]}|{part}"
        else:
            row[UPOS if part in UNIVERSAL_TAGS and row[UPOS] == "_" else XPOS] = part
    return row


def _unquoted(piece: str) -> str:
    return piece[1:-1].replace('""', '"') if piece[0] == '"' else piece


def write_tree(graph: Graph) -> str:
    """Spell a sentence that `read_forest` gave, for use as a sample."""
    rows = source_of(graph).rows
    roots = [number for number, row in enumerate(rows, 1) if row[HEAD] in ("0", "_")]
    nested = len(roots) == 1 and is_projective(graph)
    pieces = [_word(row) for row in rows]
    first, last = list(range(len(rows) + 1)), list(range(len(rows) + 1))
    order = [roots[0]]
    for node in order if nested else ():
        order += graph.dependents[node]
    for node in reversed(order[1:]) if nested else (n for n in range(1, len(rows) + 1) if n != roots[0]):
        row = rows[node - 1]
        opening = row[DEPREL] if nested else f"{row[DEPREL]}^{row[HEAD].replace('_', '0')}"
        pieces[first[node] - 1] = f"{opening}({pieces[first[node] - 1]}"
        pieces[last[node] - 1] += ")"
        if nested:
            head = int(row[HEAD])
            first[head], last[head] = min(first[head], first[node]), max(last[head], last[node])
    return " ".join(pieces)


def _word(row: list[str]) -> str:
    def piece(text: str, plain: bool) -> str:
        return text if plain and re.fullmatch(r'[^\s()/"%]+', text) else '"' + text.replace('"', '""') + '"'

    lemma = row[LEMMA].lower()
    lemmas = [piece(lemma, lemma != lemma.upper() and "=" not in lemma)] if lemma != row[FORM].lower() else []
    tags = [tag for tag in (row[UPOS], row[XPOS]) if re.fullmatch(r'[^\s()/"%_a-z]+', tag)]
    features = row[FEATS].split("|") if row[XPOS] == "_" != row[FEATS] else []
    return "/".join([piece(row[FORM], True), *lemmas, *tags, *features])
