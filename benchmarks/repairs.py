"""What each parser repair mends and breaks, against gold trees.

usage: python benchmarks/repairs.py PARSES GOLD.conllu... [--show RULE]

The text of each gold file is parsed once, by `apply --text`, into the folder PARSES. Each sentence in which a repair
fires is then normalized again without that repair. A word's attachment, label or tag is mended if it agrees with the
gold tree only with the repair, and broken if it agrees only without. Punctuation does not count.
The exit status is 1 if a repair breaks more than it mends.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grewpy_srl import Corpus, Graph, Labeller, RuleSet, read_graphs

STAGE, REPAIRS = "normalize.main", "normalize.repairs"
KINDS = ("attachments", "labels", "tags")
# Treebanks differ in the other subtypes, and no later stage needs them.
SUBTYPES = ("pass", "agent", "relcl", "prt")
ROOT = -1


class Word(NamedTuple):
    """A word in one tree. Words are known by the offset of their last character in the text."""

    head: int | None
    label: str
    tag: str


Tree = dict[int, Word]


class Parse(NamedTuple):
    """A parsed sentence as the first stage gets it, the offset of each of its nodes, and its gold words."""

    graph: Graph
    offsets: dict[int, int]
    gold: Tree


def words_of(graph: Graph, offsets: dict[int, int]) -> Tree:
    tree = {}
    for head, node, label in graph.edges(keys=True):
        if node in offsets and not label.startswith("E:"):
            features, (relation, _, subtype) = graph.nodes[node], label.partition(":")
            tag = features.get("upos", "")
            tag += f"/{features.get('xpos')}" if tag == "VERB" else ""
            tree[offsets[node]] = Word(offsets.get(head), label if subtype in SUBTYPES else relation, tag)
    return tree


def read_gold(path: Path) -> tuple[str, Tree]:
    """Return a treebank's text, with each sentence as a paragraph, and its words."""
    paragraphs, words, start = [], {}, 0
    for graph in read_graphs(path.read_text(encoding="utf-8")):
        text, offsets, end = graph.meta["text"], {0: ROOT}, 0
        for node in graph.word_order[1:]:
            if (found := text.find(form := graph.nodes[node]["form"], end)) >= 0:
                end = found + len(form)
                offsets[node] = start + end - 1
        words |= {offset: word for offset, word in words_of(graph, offsets).items() if word.label != "punct"}
        paragraphs.append(text + "\n\n")
        start += len(paragraphs[-1])
    return "".join(paragraphs), words


def parses(path: Path, folder: Path, labeller: Labeller) -> Iterator[Parse]:
    text, gold = read_gold(path)
    if not (parsed := folder / path.name).exists():
        folder.mkdir(parents=True, exist_ok=True)
        (source := parsed.with_suffix(".txt")).write_text(text, encoding="utf-8")
        subprocess.run([sys.executable, "-m", "grewpy_srl", "apply", "--text", source, "-o", parsed], check=True)
    for block, written in zip(Corpus(parsed), read_graphs(parsed.read_text(encoding="utf-8")), strict=True):
        ends = {node: int(span.partition(":")[2]) - 1 for node, span in written.nodes(data="TokenRange") if span}
        yield Parse(labeller.read(block), {0: ROOT} | ends, {end: gold[end] for end in ends.values() if end in gold})


def normalized(rules: RuleSet, parse: Parse) -> tuple[Tree, list[str]]:
    """Return a sentence's words after the stage, and the repairs that fired."""
    run = next(rules.results(parse.graph.copy(), STAGE))
    fired = [step.rule.name for step in run.steps if step.rule.name.startswith(REPAIRS)]
    return words_of(run.graph, parse.offsets), fired


def changes(parse: Parse, before: Tree, after: Tree) -> Counter[str]:
    return Counter(
        f"{kind} {'mended' if new == right else 'broken'}"
        for offset in parse.gold.keys() & before.keys() & after.keys()
        for kind, right, old, new in zip(KINDS, parse.gold[offset], before[offset], after[offset], strict=True)
        if (old == right) != (new == right)
    )


def gain(counts: Counter[str]) -> int:
    return sum(counts[f"{kind} mended"] - counts[f"{kind} broken"] for kind in KINDS)


def show(parse: Parse, before: Tree, after: Tree) -> None:
    forms = {offset: parse.graph.nodes[node]["form"] for node, offset in parse.offsets.items()}
    print(f"{gain(changes(parse, before, after)):+} {parse.graph.meta['text']}")
    for offset in sorted(parse.gold.keys() & before.keys() & after.keys()):
        if before[offset] != after[offset]:
            words = before[offset], after[offset], parse.gold[offset]
            old, new, right = (f"{one.tag} {one.label} of {forms.get(one.head or 0, '?')}" for one in words)
            print(f"    {forms[offset]}: {old} => {new}; gold: {right}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parses", type=Path)
    parser.add_argument("gold", type=Path, nargs="+")
    parser.add_argument("--show", metavar="RULE", help="list what this repair changes, in place of the table")
    options = parser.parse_args()
    labeller = Labeller()
    rules = labeller.rules
    names = [rule.name for rule in rules.rules_named(options.show or REPAIRS) if rule.syntax.commands]
    fires: Counter[str] = Counter()
    repaired = defaultdict(list)
    for parse in (one for path in options.gold for one in parses(path, options.parses, labeller)):
        tree, fired = normalized(rules, parse)
        for name in (*fired, *[REPAIRS] * len(fired)):
            fires[name] += 1
        for name in {*fired, REPAIRS} if fired else ():
            repaired[name].append((parse, tree))

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for name in names if options.show else (*names, REPAIRS):
        rules.disabled.clear()
        rules.switch_off([name])
        counts[name] = Counter()
        for parse, after in repaired[name]:
            before, _ = normalized(rules, parse)
            counts[name] += changes(parse, before, after)
            if options.show:
                show(parse, before, after)

    print("| repair | fires |", *(f"{kind}: mended, broken |" for kind in KINDS), "gain |")
    for name, count in counts.items():
        cells = (f"{count[f'{kind} mended']}, {count[f'{kind} broken']} |" for kind in KINDS)
        print(f"| {name.removeprefix(REPAIRS + '.')} | {fires[name]} |", *cells, f"{gain(count):+} |")
    sys.exit(any(gain(count) < 0 for count in counts.values()))


if __name__ == "__main__":
    main()
