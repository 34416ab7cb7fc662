"""Lays out the part of the DAG that a change affects, from left to right."""

from collections.abc import Collection
from dataclasses import dataclass, field
from statistics import fmean

import networkx

WIDTH, HEIGHT = 210, 48
_ACROSS, _DOWN = 56, 18
_DRAWN = ("model.", "seed.", "snapshot.", "source.", "exposure.")


@dataclass
class Lineage:
    #: The top left corner of each node's box, by unique id.
    boxes: dict[str, tuple[int, int]] = field(default_factory=dict)
    #: The edges, as SVG paths.
    paths: list[str] = field(default_factory=list)
    width: int = 0
    height: int = 0


def lay_out(dag: networkx.DiGraph, compared: Collection[str]) -> Lineage:
    """The compared nodes, their parents, and all that lies below them.

    A node whose children lie further on keeps a lane through each column between, so that no edge
    runs behind a box.
    """
    below = {node for layer in networkx.bfs_layers(dag, list(compared)) for node in layer}
    parents = {parent for node in compared for parent in dag.predecessors(node)}
    graph = networkx.DiGraph(dag.subgraph(it for it in below | parents if it.startswith(_DRAWN)))
    columns = _columns(graph)
    lineage = Lineage()
    exits: dict[str, int] = {}
    for column in range(max(columns.values()) + 1):
        x, y = column * (WIDTH + _ACROSS), 0
        feeds = {it: list(graph.predecessors(it)) for it in graph if columns[it] == column}
        feeds |= {it: [it] for it in exits if any(columns[child] > column for child in graph[it])}
        entries = {}
        for node in sorted(
            feeds, key=lambda it: (fmean([exits[p] for p in feeds[it]] or [1e9]), it)
        ):
            height = 0 if node in exits else HEIGHT
            entries[node] = y + height // 2
            if height:
                lineage.boxes[node] = (x, y)
            else:
                lineage.paths.append(f"M{x},{y} h{WIDTH}")
            lineage.paths += [
                _curve(x, exits[parent], entries[node]) for parent in sorted(feeds[node])
            ]
            y += height + _DOWN
        exits = entries
        lineage.width, lineage.height = x + WIDTH, max(lineage.height, y - _DOWN)
    return lineage


def _columns(graph: networkx.DiGraph) -> dict[str, int]:
    """Each node lies right of its parents, and one without parents next to its first child."""
    layers = networkx.topological_generations(graph)
    columns = {node: column for column, layer in enumerate(layers) for node in layer}
    for node in graph:
        if graph[node] and not graph.in_degree(node):
            columns[node] = min(columns[child] for child in graph[node]) - 1
    return columns


def _curve(x: int, start: int, end: int) -> str:
    middle = x - _ACROSS // 2
    return f"M{x - _ACROSS},{start} C{middle},{start} {middle},{end} {x},{end}"
