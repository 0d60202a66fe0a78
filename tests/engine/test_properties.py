"""The compiled engine against networkx's matcher, and against a naive interpreter that is written out here."""

import random
from dataclasses import dataclass
from itertools import permutations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import rows, run

from grewpy_srl import Error, Query, RuleSet, read_graphs

seeds = st.integers(0, 10**9).map(random.Random)
LABELS, VALUES, FEATURES = ["a", "b", "a:x"], ["p", "q"], ["lemma", "F"]


def random_graph(chance):
    """Any graph: cycles, loops, parallel edges, several heads or none."""
    size, lines = chance.randint(1, 5), []
    for node in range(1, size + 1):
        edges = sorted(
            {(chance.randint(0, size), chance.choice(LABELS)) for _ in range(chance.choice([0, 1, 1, 2, 3]))}
        )
        heads, labels = ("|".join(map(str, column)) for column in zip(*edges or [("_", "_")], strict=True))
        misc = chance.choice(["_", "F=p", "F=q", "Z=1|F=p"])
        lines.append(f"{node} w {chance.choice(VALUES)} X _ _ {heads} {labels} _ {misc}")
    return rows("\n".join(lines))


@settings(max_examples=300)
@given(seeds)
def test_matches_agree_with_networkx(chance):
    graph, pattern = next(read_graphs(random_graph(chance))), nx.MultiDiGraph()
    names = "ABC"[: chance.randint(1, 3)]
    pattern.add_nodes_from((name, chance.choice([{}, {}, {"lemma": chance.choice(VALUES)}])) for name in names)
    pattern.add_edges_from(
        (chance.choice(names), chance.choice(names), chance.choice(LABELS)) for _ in range(chance.randint(0, 3))
    )
    clauses = [f"{name} [{','.join(map('='.join, tests.items()))}]" for name, tests in pattern.nodes(data=True)]
    clauses += [f"{source} -[{label}]-> {target}" for source, target, label in pattern.edges(keys=True)]
    ours = [frozenset(match.nodes.items()) for match in Query(f"pattern {{ {'; '.join(clauses)} }}").matches(graph)]
    oracle = nx.isomorphism.MultiDiGraphMatcher(
        graph, pattern, lambda have, want: want.items() <= have.items(), lambda have, want: want.keys() <= have.keys()
    )
    expected = {
        frozenset((name, node) for node, name in found.items()) for found in oracle.subgraph_monomorphisms_iter()
    }
    assert len(ours) == len(expected)
    assert set(ours) == expected


# A state is a set of facts: (source, label, target) and (node, feature, value). A clause is its text, a test of
# the facts under a binding, and the edge that it follows; a command is its text and a function to the new facts.


def value(facts, node, feature):
    return next((fact[2] for fact in facts if fact[:2] == (node, feature)), None)


def random_clause(chance, names):
    x, y, feature = chance.choice(names), chance.choice(names), chance.choice(FEATURES)
    label, wanted = chance.choice(LABELS), chance.choice(VALUES)

    def labels(facts, source, target):
        return [f[1] for f in facts if f[1] in LABELS and source in (None, f[0]) and target in (None, f[2])]

    return chance.choice(
        [
            (f"{x} -[{label}]-> {y}", lambda s, m: label in labels(s, m[x], m[y]), (x, y)),
            (f"{x} -[1=a]-> {y}", lambda s, m: any(one[0] == "a" for one in labels(s, m[x], m[y])), (x, y)),
            (f"{x} -[^{label}]-> {y}", lambda s, m: any(one != label for one in labels(s, m[x], m[y])), (x, y)),
            (f"{x} -[{label}]-> *", lambda s, m: label in labels(s, m[x], None), None),
            (f"* -> {x}", lambda s, m: bool(labels(s, None, m[x])), None),
            (f"{x}.{feature} = {wanted}", lambda s, m: value(s, m[x], feature) == wanted, None),
            (f"{x} [{feature}<>{wanted}]", lambda s, m: value(s, m[x], feature) not in (None, wanted), None),
            (f"{x} [!F]", lambda s, m: value(s, m[x], "F") is None, None),
            (f"{x}.F = {y}.lemma", lambda s, m: None is not value(s, m[x], "F") == value(s, m[y], "lemma"), None),
            (f"{x} << {y}", lambda s, m: m[x] < m[y], None),
        ]
    )


def random_command(chance, names):
    x, y, feature = chance.choice(names), chance.choice(names), chance.choice(FEATURES)
    label, wanted = chance.choice(LABELS), chance.choice(VALUES)

    def cleared(facts, node, name):
        return {fact for fact in facts if fact[:2] != (node, name)}

    def shift(facts, m):
        moved = {fact for fact in facts if fact[0] == m[x] and fact[1] in LABELS and fact[2] not in m.values()}
        return facts - moved | {(m[y], *fact[1:]) for fact in moved}

    return chance.choice(
        [
            (f"add_edge {x} -[{label}]-> {y}", lambda s, m: s | {(m[x], label, m[y])}),
            (f"del_edge {x} -[{label}]-> {y}", lambda s, m: s - {(m[x], label, m[y])}),
            (f"{x}.{feature} = {wanted}", lambda s, m: cleared(s, m[x], feature) | {(m[x], feature, wanted)}),
            (f"del_feat {x}.F", lambda s, m: cleared(s, m[x], "F")),
            (f"shift_out {x} ==> {y}", shift),
        ]
    )


@dataclass
class NaiveRule:
    names: str
    clauses: list
    filters: list
    commands: list

    @classmethod
    def random(cls, chance):
        names = "AB"[: chance.randint(1, 2)]
        blocks = [
            (
                chance.choice(["with", "without", "without"]),
                own,
                [random_clause(chance, own) for _ in range(chance.randint(1, 2))],
            )
            for own in (chance.choice([names, names + "Z"]) for _ in range(chance.randint(0, 2)))
        ]
        clauses = [random_clause(chance, names) for _ in range(chance.randint(0, 2))]
        return cls(names, clauses, blocks, [random_command(chance, names) for _ in range(chance.randint(1, 3))])

    def text(self, number):
        blocks = [("pattern", self.names, self.clauses), *self.filters]
        parts = (
            f"{kind} {{ {'; '.join([*(n + ' []' for n in own), *(c[0] for c in cs)])} }}" for kind, own, cs in blocks
        )
        return f"rule r{number} {{ {' '.join(parts)} commands {{ {'; '.join(c[0] for c in self.commands)} }} }}"

    def results(self, facts, nodes):
        """Try every binding, in Grew's order: B is bound first, unless A alone has no incoming edge."""
        incoming = {clause[2][1] for clause in self.clauses if clause[2]}
        order = sorted(self.names, key=lambda name: (name not in incoming, name), reverse=True)
        for chosen in sorted(permutations(nodes, len(order)), reverse=True):
            match = dict(zip(order, chosen, strict=True))
            extensions = [match | {"Z": node} for node in nodes if node not in chosen]
            if all(test(facts, match) for _, test, _ in self.clauses) and all(
                any(all(test(facts, m) for _, test, _ in cs) for m in (extensions if "Z" in own else [match]))
                == (kind == "with")
                for kind, own, cs in self.filters
            ):
                result = facts
                for _, command in self.commands:
                    result = command(result, match)
                yield frozenset(result)


def facts_of(graph):
    features = {(node, name, own[name]) for node, own in graph.nodes(data=True) for name in FEATURES if name in own}
    return frozenset(features | {(source, label, target) for source, target, label in graph.edges(keys=True)})


def random_case(chance):
    while True:
        naive = [NaiveRule.random(chance) for _ in range(chance.randint(1, 4))]
        try:
            rules = RuleSet.from_text("package p {" + "\n".join(rule.text(n) for n, rule in enumerate(naive)) + "}")
        except Error as error:
            assert "contradicts" in error.cause
        else:
            graph = next(read_graphs(random_graph(chance)))
            return rules, graph, lambda facts: (one for rule in naive[::-1] for one in rule.results(facts, graph))  # noqa: B023


@pytest.fixture(scope="module", params=["listing all matches", "part by part", "near the changes"])
def either_search(request):
    """The searches for many matches and for long sentences are reached on small graphs by lowering their thresholds."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("grewpy_srl.engine.needs.FEW_RULES", 0)
        if request.param == "part by part":
            patch.setattr("grewpy_srl.engine.pattern.FEW_MATCHES", 1)
            patch.setattr("grewpy_srl.engine.pattern.FEW_MATCHES_PER_WORD", 0)
        if request.param != "listing all matches":
            patch.setattr("grewpy_srl.engine.agenda.LONG_SENTENCE", 0)
        yield


@settings(max_examples=500)
@given(seeds)
def test_onf_equals_trying_every_rule_afresh_after_each_step(either_search, chance):
    rules, graph, successors = random_case(chance)
    path = [facts_of(graph)]
    while len(set(path)) == len(path) and (step := [one for one in successors(path[-1]) if one != path[-1]]):
        path.append(step[0])
    expected = path[-1] if len(set(path)) == len(path) else "the rewriting loops"
    for strategy in ("Onf(p)", "Onf(Seq(Empty, p))"):
        try:
            found = facts_of(rules.run(graph, strategy)[0])
        except Error as error:
            found = error.cause.partition(":")[0]
        assert found == expected


@settings(max_examples=200)
@given(seeds)
def test_branching_by_undoing_equals_branching_by_copying(either_search, chance):
    rules, graph, successors = random_case(chance)
    once = set(successors(facts_of(graph)))
    assert sorted(map(sorted_facts, map(facts_of, rules.run(graph, "p")))) == sorted(map(sorted_facts, once))
    reached, stack = {facts_of(graph)}, [facts_of(graph)]
    while stack and len(reached) < 40:
        new = set(successors(stack.pop())) - reached
        reached |= new
        stack += new
    if not stack:
        ends = {facts for facts in reached if set(successors(facts)) <= {facts}}
        assert set(map(facts_of, rules.run(graph, "Iter(p)"))) == ends
        assert set(map(facts_of, rules.run(graph, "Seq(p, p)"))) == {two for one in once for two in successors(one)}


def sorted_facts(facts):
    return sorted(map(str, facts))


cell = st.text(st.characters(codec="utf-8", exclude_characters="\t\n\r\0"), min_size=1, max_size=6)


@settings(max_examples=60)
@given(seeds, st.lists(cell, min_size=5, max_size=5))
def test_rules_that_match_nothing_return_the_input_byte_for_byte(tmp_path_factory, chance, cells):
    rules = tmp_path_factory.getbasetemp() / "nothing.grs"
    rules.write_text("rule r { pattern { X [Never=ever] } commands { del_node X } } strat main { Onf(r) }")
    form, feats, misc, extra, comment = cells
    feats, misc = (one + "x" if one.endswith("|") else one for one in (feats, misc))  # A stray | is dropped.
    text = f"#{comment}\n1\t{form}\t_\t_\t_\t{feats}\t0\troot\t_\t{misc}\t{extra}\n\n" + random_graph(chance)
    assert run("transform", "--grs", rules, "-", stdin=text.encode()).stdout_bytes == text.encode()
