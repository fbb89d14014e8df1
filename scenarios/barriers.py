"""Naming the locked doors and windows that keep regions of a board apart."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from itertools import pairwise

import networkx as nx

from affray.sim.spec.graphs import Graph, Place

_KINDS = {"locked_doors": "the locked door", "windows": "the window"}


class Barriers:
    def __init__(self, graph: Graph, regions: Mapping[Place, int]) -> None:
        self._between: nx.Graph[int] = nx.Graph()
        for key, kind in _KINDS.items():
            for ends in graph.graph[key]:
                one, other = (regions[end] for end in ends)
                is_on_floor = not any(graph.nodes[end]["ground"].blocked for end in ends)
                if is_on_floor and one != other and not self._between.has_edge(one, other):
                    names = [repr(end if isinstance(end, str) else list(end)) for end in ends]
                    self._between.add_edge(one, other, name=f"{kind} between {' and '.join(names)}")

    def cause(self, starts: Collection[int], goals: Collection[int]) -> str:
        """The end of a "no path" warning, or nothing if walls alone part these regions."""
        sources = sorted(region for region in starts if region in self._between)
        ways = nx.multi_source_dijkstra_path(self._between, sources) if sources else {}
        found = [ways[goal] for goal in sorted(goals) if len(ways.get(goal, ())) > 1]
        if not found:
            return ""
        shortest = min(found, key=len)
        names = [self._between.edges[step]["name"] for step in pairwise(shortest)]
        return f"; the way is barred by {', and by '.join(names)}"
