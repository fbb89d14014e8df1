"""Boards too large to search for every move."""

from functools import cache
from itertools import pairwise, product
from random import Random

import networkx as nx
import pytest
from doorways import fight
from tabletop import grid, road

from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play, story
from affray.scenarios.boards import build_graph
from affray.scenarios.loading import load
from affray.scenarios.schema import Board
from affray.sim.play.batch import Batch
from affray.sim.spec.errors import InputError
from affray.sim.spec.graphs import flatten

SIDE = 102


def walled(kind, wall="#", gap="."):
    """A wall down the middle, with a gap at its far end."""
    half = "." * (SIDE // 2)
    rows = [half + wall + half] * (SIDE - 1) + [half + gap + half]
    return grid(*rows, kind=kind, x={"blocked": True})


@cache
def across_the_wall(kind, gap="."):
    board = walled(kind, gap=gap) | {"exits": [[100, 0]]}
    return load(fight("shroud", board, [30, 2], [54, 2])).encounter


def begun(encounter):
    battle = Batch(encounter, [built_in("basic")] * 2, 1).begin(0, False)
    return battle, *battle.units


@pytest.mark.parametrize("kind", ["grid", "hex"])
def test_a_long_way_round_is_nearly_the_shortest(kind):
    battle, ann, bob = begun(across_the_wall(kind))
    fewest = battle.board.steps_to([bob.position])[ann.position] - 1
    walked = [ann.position]
    while (route := battle.router.toward(battle, ann, bob.position, 1)) and len(
        walked
    ) < 2 * fewest:
        walked += route[:6]
        ann.position = walked[-1]
    assert all(onward in battle.board.cells[cell].neighbours for cell, onward in pairwise(walked))
    assert battle.board.reaches(ann.position, bob.position, 1)
    assert fewest <= len(walked) - 1 <= fewest + 16


@pytest.mark.parametrize("agent", ["basic", "tactician"])
def test_foes_meet_and_no_battle_depends_on_the_last(agent):
    first = play(across_the_wall("grid"), built_in(agent))
    assert first.is_decided()
    play(across_the_wall("grid"), built_in(agent), number=1)
    assert story(play(across_the_wall("grid"), built_in(agent))) == story(first)


def test_the_way_to_a_far_exit_is_whole_and_the_shortest():
    battle, ann, _ = begun(across_the_wall("grid"))
    route = battle.router.to_exit(battle, ann)
    assert battle.board.cells[route[-1]].is_exit
    assert len(route) == battle.board.steps_to([route[-1]])[ann.position]


@pytest.mark.parametrize("gap", [".", "x"])
def test_an_archer_shoots_across_a_chasm_and_does_not_go_round(gap):
    rows = walled("grid", "x", gap)["map"].splitlines()
    rows[:8] = [row[:35] + "r" + row[36:] for row in rows[:8]]
    board = grid(*rows, x={"blocked": True}, r={"terrain": "rough"})
    battle, ann, bob = begun(load(fight("shroud", board, [30, 2], [54, 2])).encounter)
    route = battle.router.toward(battle, ann, bob.position, 12)
    assert len(route) == 12
    assert battle.board.reaches(route[-1], bob.position, 12)


def test_with_no_way_round_there_is_no_route():
    battle, ann, bob = begun(across_the_wall("grid", gap="#"))
    assert battle.router.toward(battle, ann, bob.position, 1) == []
    assert battle.router.to_exit(battle, ann) == []


@pytest.mark.parametrize("seed", range(20))
def test_sight_among_areas_needs_one_clear_shortest_way(seed):
    rng = Random(seed)
    grounds = [{}, {}, {"opaque": True}, {"height": 1}, {"height": 2}]
    areas = {
        str(area): {"links": [str(rng.randrange(area)) for _ in range(min(2, area))]}
        | rng.choice(grounds)
        for area in range(12)
    }
    graph = build_graph(Board.model_validate({"kind": "areas", "areas": areas}), [])
    board = flatten(graph)
    for one, other in product(range(12), repeat=2):
        eyes = max(board.ground(one).height, board.ground(other).height)
        ways = list(nx.all_shortest_paths(graph, str(one), str(other)))
        between = [[board.ground(int(area)) for area in way[1:-1]] for way in ways]
        is_clear = any(all(not g.opaque and g.height <= eyes for g in way) for way in between)
        assert board.sees(one, other) == is_clear
        assert board.distance(one, other) == len(ways[0]) - 1


def test_too_many_areas_are_refused():
    names = [f"a{number}" for number in range(10_001)]
    with pytest.raises(InputError, match="10,001 areas; the most is 10,000"):
        load(fight("shroud", road(*names), "a0", "a1"))
