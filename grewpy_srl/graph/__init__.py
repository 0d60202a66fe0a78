"""The sentence graph, its edge labels, and CoNLL-U in and out."""

from grewpy_srl.graph.blocks import Block, split_blocks
from grewpy_srl.graph.graph import Graph
from grewpy_srl.graph.labels import CONFIGS, UD, Config
from grewpy_srl.graph.reader import read_graph, read_graphs
from grewpy_srl.graph.source import Source
from grewpy_srl.graph.writer import write_graph

__all__ = [
    "CONFIGS",
    "UD",
    "Block",
    "Config",
    "Graph",
    "Source",
    "read_graph",
    "read_graphs",
    "split_blocks",
    "write_graph",
]
