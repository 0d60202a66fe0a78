"""Named patterns, tests inside edges, tables and cases, against a naive reading of what the manual says they mean."""

import random
from itertools import permutations
from typing import NamedTuple

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import rows

from grewpy_srl import Error, RuleSet, read_graphs
from grewpy_srl.language.loader import Loader

seeds = st.integers(0, 10**9).map(random.Random)
SHARED = 'labels both { a, @rest } labels rest { b:x } table t from "t.tsv"\n'
TABLE = "lemma\np\n"


class Part(NamedTuple):
    """Some rule text, and a test of a graph and a match that says what it means."""

    text: str
    holds: object


def random_graph(chance):
    size, lines = chance.randint(3, 5), []
    for node in range(1, size + 1):
        edges = sorted(
            {(chance.randint(0, size), chance.choice(["a", "b:x", "c"])) for _ in range(chance.randint(1, 3))}
        )
        heads, labels = ("|".join(map(str, column)) for column in zip(*edges, strict=True))
        lines.append(f"{node} w {chance.choice('pq')} X _ _ {heads} {labels} _ {chance.choice(['_', '_', 'F=y'])}")
    return next(read_graphs(rows("\n".join(lines))))


def random_clause(chance, names, patterns):
    x, y, lemma = chance.choice(names), chance.choice(names), chance.choice("pq")

    def is_word(g, node, wanted=lemma):
        return g.features[node].get("lemma") == wanted

    def linked(g, source, target, labels=("a", "b:x")):
        return any(label in labels for label in g.dependents[source].get(target, ()))

    clauses = [
        Part(f"{x} -[@both]-> {y}", lambda g, m: linked(g, m[x], m[y])),
        Part(f"{x} -[^@both]-> {y}", lambda g, m: linked(g, m[x], m[y], "c")),
        Part(f"{x} -[@both]-> {y} [lemma={lemma}]", lambda g, m: linked(g, m[x], m[y]) and is_word(g, m[y])),
        Part(f"{x} -[@both]-> * [lemma={lemma}]", lambda g, m: any(linked(g, m[x], n) and is_word(g, n) for n in g.features)),
        Part(f"{x} -[@both]-> * -[c]-> {y}", lambda g, m: any(linked(g, m[x], n) and linked(g, n, m[y], "c") for n in g.features)),
        Part(f"{x}.lemma = t.lemma", lambda g, m: is_word(g, m[x], "p")),
        Part(f"{x} [F]", lambda g, m: "F" in g.features[m[x]]),
        Part(f"{x} << {y}", lambda g, m: m[x] < m[y]),
    ]  # fmt: skip
    if not patterns or chance.random() < 0.5:
        return chance.choice(clauses)
    number, sign = chance.randrange(len(patterns)), chance.choice(["", "", "!"])

    def used(g, m):
        others = {f"taken {node}": node for node in m.values()}
        return any(body.holds(g, others | {"A": m[x], "B": m[y]}) for body in patterns[number]) != bool(sign)

    return Part(f"{sign}p{number}({x}, {y})", used)


class Block:
    """Clauses over some known names and perhaps new ones, followed by `with` and `without` blocks."""

    def __init__(self, chance, known, patterns, own=None, filters=(0, 0, 1, 2)):
        self.own = own or [name for name in chance.choice(["", "Y", "Z"]) if name not in known]
        names = [*known, *self.own]
        clauses = [random_clause(chance, names, patterns) for _ in range(chance.randint(1, 2))]
        inner = [
            (chance.random() < 0.6, Block(chance, names, patterns, filters=[0])) for _ in range(chance.choice(filters))
        ]
        self.text = "{ " + "; ".join([*(f"{name} []" for name in self.own), *(one.text for one in clauses)]) + " }"
        self.text += "".join(f" {'without' if negated else 'with'} {block.text}" for negated, block in inner)
        self.tests = [one.holds for one in clauses]
        self.tests += [lambda g, m, n=negated, b=block: b.holds(g, m) != n for negated, block in inner]

    def matches(self, g, m):
        for nodes in permutations(g.features.keys() - m.values(), len(self.own)):
            match = m | dict(zip(self.own, nodes, strict=True))
            if all(test(g, match) for test in self.tests):
                yield match

    def holds(self, g, m):
        return any(True for _ in self.matches(g, m))


def random_rule(chance):
    """Return the text of a rule with cases that each add an edge, and a function to the edges that it can add."""
    patterns, text = [], SHARED
    for number in range(chance.randint(0, 2)):
        bodies = [Block(chance, "AB", list(patterns), filters=(0, 0, 1)) for _ in range(chance.randint(1, 3))]
        joint = chance.choice([" or ", f" pattern p{number}(A, B) "])
        text += f"pattern p{number}(A, B) {joint.join(body.text for body in bodies)}\n"
        patterns.append(bodies)
    shared = Block(chance, "", patterns, own="AB", filters=(0, 0, 1))
    cases = [Block(chance, "AB", patterns) for _ in range(chance.randint(0, 3))]
    text += f"rule r {{ pattern {shared.text}\n"
    for number, case in enumerate(cases):
        text += f"case c{number} {{ pattern {case.text} commands {{ add_edge A -[c{number}]-> B; A.F = y }} }}\n"
    default = f"commands {{ add_edge A -[c{len(cases)}]-> B; A.F = y }}"
    text += f"else {{ {default} }} }}" if cases else default + " }"

    def edges(g):
        for match in shared.matches(g, {}):
            number = next((number for number, case in enumerate(cases) if case.holds(g, match)), len(cases))
            yield match["A"], f"c{number}", match["B"]

    return text, edges


def loaded(text):
    try:
        return RuleSet("r.grs", loader=Loader({"r.grs": text, "t.tsv": TABLE}))
    except Error as error:
        assert "contradicts" in str(error) or "300 clauses" in str(error)
        assume(False)


def added(graph):
    return {(head, label, word) for head, word, label in graph.edges(keys=True) if label[-1].isdigit()}


@settings(max_examples=150)
@given(seeds)
def test_a_rule_has_the_matches_that_its_text_describes(chance):
    text, edges = random_rule(chance)
    rules = loaded(text)
    for graph in (random_graph(chance) for _ in range(3)):
        assert set().union(*map(added, rules.run(graph, "r"))) == set(edges(graph)), text


@settings(max_examples=100)
@given(seeds)
def test_onf_finds_the_matches_that_its_own_steps_make(chance):
    text, edges = random_rule(chance)
    assume("-[^" not in text)  # The new edges would fit.
    idle = "".join(f"rule idle{n} {{ pattern {{ X [lemma=no] }} commands {{ }} }}" for n in range(8))
    rules = loaded(text + idle)  # With this many rules, the engine looks at their needs before it searches.
    for graph in (random_graph(chance) for _ in range(3)):
        [result] = rules.run(graph, "Onf(r)")
        assert set(edges(result)) <= added(result), text


@settings(max_examples=100)
@given(seeds)
def test_cases_that_are_searched_together_take_the_steps_that_they_take_apart(chance):
    text, _ = random_rule(chance)
    graphs = [random_graph(chance) for _ in range(3)]

    def steps(**limits):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in limits.items():
                patch.setattr(f"grewpy_srl.engine.{'agenda' if 'LONG' in name else 'pattern'}.{name}", value)
            rules = loaded(text)
            runs = [next(rules.results(graph.copy(), "Onf(r)")) for graph in graphs]
        return [[(step.rule.name, step.binding) for step in run.steps] for run in runs]

    assert steps() == steps(LONG_SENTENCE=0) == steps(FEW_MATCHES=1, FEW_MATCHES_PER_WORD=0), text
