"""A sentence graph gives the same answers as a plain networkx graph with the same nodes and edges."""

import copy
import pickle

import networkx as nx
import pytest
from support import CAT, tree

from grewpy_srl import Graph, Query, RuleSet, read_graphs, write_graph

TEXT = tree(CAT)


@pytest.fixture
def graph():
    return next(read_graphs(TEXT))


def plain(value):
    if isinstance(value, nx.Graph):
        return dict(value.nodes(data=True)), sorted(map(str, value.edges(data=True)))
    return value


ALGORITHMS = {
    "order": lambda g: (g.order(), g.size(), nx.density(g)),
    "isomorphism": lambda g: (nx.is_isomorphic(g, g.copy()), nx.is_isomorphic(g, g.reverse())),
    "trees": lambda g: (nx.is_arborescence(g), nx.dag_longest_path_length(g), list(nx.topological_generations(g))),
    "paths": lambda g: (nx.shortest_path(g.to_undirected(), 1, 4), nx.descendants(g, 3), nx.ancestors(g, 4)),
    "ancestor": lambda g: (nx.lowest_common_ancestor(g, 1, 4), nx.immediate_dominators(g, 0)),
    "components": lambda g: list(nx.weakly_connected_components(nx.restricted_view(g, [3], []))),
    "centrality": lambda g: (nx.betweenness_centrality(g), nx.degree_centrality(g)),
    "closure": lambda g: nx.transitive_closure(g).copy(),
    "spanning tree": lambda g: nx.minimum_spanning_tree(g.to_undirected()),
    "line graph": lambda g: nx.line_graph(g).copy(),
    "relabelled": lambda g: nx.relabel_nodes(g, str).copy(),
    "union": lambda g: nx.disjoint_union(g, g),
    "composed": lambda g: nx.compose(g, g.reverse(copy=False)),
    "contracted": lambda g: nx.contracted_nodes(g, 2, 1, self_loops=False),
    "neighbourhood": lambda g: nx.ego_graph(g, 3),
    "view": lambda g: g.copy(as_view=True),
    "view of a view": lambda g: g.subgraph([1, 2, 3]).subgraph([1, 2]).copy(),
    "edge view": lambda g: g.edge_subgraph([(3, 2, "nsubj")]),
    "GraphML": lambda g: list(nx.generate_graphml(g)),
}


@pytest.mark.parametrize("name", ALGORITHMS)
def test_algorithms_agree_with_a_plain_graph(graph, name):
    assert plain(ALGORITHMS[name](graph)) == plain(ALGORITHMS[name](nx.MultiDiGraph(graph)))


def test_a_copy_keeps_attributes_and_is_independent(graph):
    graph.name = "cat"
    graph.add_edge(1, 4, weight=2)
    twin = graph.copy()
    assert nx.utils.graphs_equal(twin, graph)
    twin.nodes[1]["form"] = twin.edges[1, 4, "0"]["weight"] = "changed"
    assert (graph.nodes[1]["form"], graph.edges[1, 4, "0"]["weight"]) == ("The", 2)


@pytest.mark.parametrize(
    "same",
    [
        lambda g: g.copy(as_view=True),
        lambda g: g.subgraph(g),
        lambda g: nx.reverse_view(nx.reverse_view(g)),
        lambda g: pickle.loads(pickle.dumps(g)),
        copy.deepcopy,
    ],
)
def test_a_whole_view_or_copy_is_written_as_the_sentence(graph, same):
    assert write_graph(same(graph)) == TEXT


def test_a_subgraph_is_written_matched_and_rewritten(graph):
    phrase = graph.subgraph([4, 5])
    cells = [line.split("\t") for line in write_graph(phrase).splitlines()[1:-1]]
    assert [(row[0], row[1], row[6], row[7]) for row in cells] == [("1", "big", "2", "amod"), ("2", "dogs", "_", "_")]
    assert write_graph(phrase.copy()) == write_graph(phrase)
    assert [match.nodes for match in Query("pattern { A < N; N -> A }").matches(phrase)] == [{"A": 4, "N": 5}]
    rules = RuleSet.from_text("rule main { pattern { N -[amod]-> A } commands { del_node A } }")
    assert [list(result) for result in rules.run(phrase)] == [[5]]


def test_callers_get_networkx_graphs(graph, labeller):
    block = graph.source.block
    graphs = [graph, labeller.read(block), labeller.label(block).graph, labeller.run_stage("syntax", graph)]
    assert all(isinstance(one, Graph) and isinstance(one, nx.MultiDiGraph) for one in graphs)
