"""Footprints and ways of moving, on the board and in the router."""

from itertools import product
from random import Random

import pytest
from watching import battles, events_of, standing_still

from affray import InputError
from affray.agents.loading.built_in import built_in
from affray.conformance.samples import Sampler
from affray.runner.lineup import load_lineup
from affray.scenarios import schema
from affray.scenarios.boards import build_graph
from affray.scenarios.loading import load
from affray.scenarios.schema import Board
from affray.sim.board.bodies import Body, outline
from affray.sim.core.decisions import FunctionAgent
from affray.sim.play.batch import Batch
from affray.sim.spec.graphs import flatten

BRUTE = {"hp": 30, "ac": 2, "sw": 3, "sa": 3, "weapons": [{"name": "fist", "damage": 1}]}


def with_bodies(document, *footprints, diagonal=2):
    graph = build_graph(Board.model_validate(document), [])
    graph.graph["bodies"] = bodies = [Body(each, 1, {}) for each in footprints]
    return flatten(graph, diagonal), bodies


def duel(rows, own, start=None, there=None, **board):
    """`ann`, with the given keys, against `bob`, who stands still in the last column."""
    lines = rows.split()
    legend = {"_": {"blocked": True}, "~": {"water": True, "terrain": "rough"}, "^": {"height": 6}}
    document = {
        "system": "shroud",
        "max_rounds": 8,
        "board": {"kind": "grid", "map": "\n".join(lines), "legend": legend, **board},
        "creatures": {"ann": BRUTE | own, "bob": BRUTE},
        "sides": {
            "red": {"agent": "basic", "units": {"ann": start or {"at": [0, 0]}}},
            "blue": {"units": {"bob": {"at": there or [len(lines[0]) - 1, 0]}}},
        },
    }
    return standing_still(document, "blue")


def first_attack(document):
    attacks = events_of(next(battles(document)), "ann", "attack")
    return attacks[0]["round"] if attacks else None


def test_footprints_on_hexes_are_round():
    assert [len(outline(True, footprint)) for footprint in range(1, 6)] == [1, 3, 7, 12, 19]


@pytest.mark.parametrize(("kind", "diagonal"), [("grid", 2), ("grid", 3), ("hex", 2)])
def test_the_gap_between_bodies_is_that_of_their_nearest_cells(kind, diagonal):
    board, bodies = with_bodies({"kind": kind, "size": [9, 9]}, 1, 2, 3, 4, diagonal=diagonal)
    positions = [body.firsts[0] + cell for body in bodies for cell in range(0, 81, 2)]
    for one, other in product(filter(board.fits, positions), repeat=2):
        pairs = product(board.cells_of(one), board.cells_of(other))
        assert board.span(one, other) == min(board.span(*pair) for pair in pairs)


@pytest.mark.parametrize("kind", ["grid", "hex"])
@pytest.mark.parametrize("seed", range(3))
def test_sight_and_cover_go_by_the_most_exposed_cell(kind, seed):
    rng = Random(seed)
    board, bodies = with_bodies(Sampler("", [], [], rng).cells(kind, True)[0], 1, 2, 3)
    positions = [body.firsts[0] + cell for body in bodies for cell in range(board.size)]
    for one, other in product(rng.sample(list(filter(board.fits, positions)), 14), repeat=2):
        pairs = product(board.cells_of(one), board.cells_of(other))
        covers = [board.cover_from(*pair) for pair in pairs if board.sees(*pair)]
        assert board.sees(one, other) == bool(covers)
        assert not covers or board.cover_from(one, other) == min(covers)


def test_a_big_creature_strikes_from_its_near_side():
    rows = "......... ......... ........."
    assert first_attack(duel(rows, {})) == 2
    assert first_attack(duel(rows, {"footprint": 2})) == 1


@pytest.mark.parametrize("kind", ["grid", "hex"])
def test_a_big_creature_does_not_fit_through_a_narrow_gap(kind):
    narrow = "....#.... ....#.... ......... ....#.... ....#...."
    wide = "....#.... ......... ......... ......... ....#...."
    assert first_attack(duel(narrow, {}, kind=kind))
    assert first_attack(duel(wide, {"footprint": 2}, kind=kind))
    stuck = duel(narrow, {"footprint": 2}, kind=kind)
    assert "wide enough for a footprint of 2" in str(load(stuck).warnings)
    events = next(battles(stuck))
    assert events_of(events, "ann", "move")
    assert not events_of(events, "ann", "attack")


@pytest.mark.parametrize("doors", [[[4, 1, 4, 3]], [[4, 1, 4, 2], [4, 2, 4, 3]]])
def test_a_big_creature_opens_every_door_in_its_way(doors):
    document = duel("......... " * 4, {"footprint": 2}, walls=[[4, 0, 4, 4]], doors=doors)
    events = next(battles(document))
    assert len(events_of(events, "ann", "door")) == len(doors)
    assert events_of(events, "ann", "attack")


@pytest.mark.parametrize("speed", [3, 6, 7, 8, 10, 13])
def test_a_flier_covers_just_its_speed(speed):
    document = duel("." + "_" * 30 + ".", {"speeds": {"fly": speed}})
    assert events_of(next(battles(document)), "ann", "move", 1)[-1]["to"] == f"{speed},0"


@pytest.mark.parametrize(
    ("rows", "way", "walking", "with_speed"),
    [
        ("..___..", "fly", None, 1),
        ("..###..", "fly", None, None),
        (".##..", "burrow", None, 1),
        (".~~~~~~.", "swim", 2, 1),
        (".^.^..", "climb", 4, 2),
    ],
)
def test_each_way_of_moving_crosses_its_own_obstacle(rows, way, walking, with_speed):
    assert first_attack(duel(rows, {})) == walking
    speed = 12 if way == "climb" else 6
    assert first_attack(duel(rows, {"speeds": {way: speed}})) == with_speed


def test_a_flier_passes_over_a_foe_only_when_high():
    def reaches_the_far_one(altitude):
        document = duel(".....", {"speeds": {"fly": 6}}, {"at": [0, 0], "altitude": altitude})
        document["sides"]["blue"]["units"]["guard"] = {"creature": "bob", "at": [1, 0]}
        document["board"]["low_ceiling"] = altitude != "high"
        battle = load_lineup(document).day(1)[0].begin(0, False)
        ann, bob = battle.units[:2]
        route = battle.router.toward(battle, ann, bob.position, 1)
        return bool(route) and battle.board.cell_of(route[-1]) == 3

    assert reaches_the_far_one("high")
    assert not reaches_the_far_one("in_reach")


@pytest.mark.parametrize(
    ("rows", "start", "board", "cause"),
    [
        ("..... .....", {"at": [0, 1]}, {}, "stick out of the board"),
        ("..... .#...", {"at": [0, 0]}, {}, r"cover \[1, 1\], which is blocked"),
        ("..... .....", {"at": [0, 0]}, {"walls": [[1, 0, 1, 1]]}, "would run through it"),
        ("..... .....", {"at": [0, 0]}, {"doors": [[1, 0, 1, 2]]}, "would run through it"),
        ("..... .....", {"at": [3, 0]}, {}, "would overlap that of"),
        ("..... .....", {"zone": [[0, 0], [3, 0]]}, {}, "fits nowhere inside"),
        ("..... .....", {"at": [0, 0], "count": 3}, {}, "no room for all"),
        ("..... .....", {"at": [0, 0], "altitude": "high"}, {}, "cannot fly"),
    ],
)
def test_a_body_that_does_not_fit_is_refused(rows, start, board, cause):
    with pytest.raises(InputError, match=cause):
        load(duel(rows, {"footprint": 2}, start, **board))


def test_too_many_layers_for_a_board_are_refused(monkeypatch):
    monkeypatch.setattr(schema, "MOST_POSITIONS", 49)
    with pytest.raises(InputError, match="5 layers"):
        load(duel("." * 10, {"speeds": {"fly": 6, "burrow": 1}}))


def test_a_speed_in_another_game_s_unit_is_warned_of():
    assert "walks at 6" in str(load(duel("...", {"speeds": {"fly": 60}})).warnings)


def test_an_agent_sees_cells_and_not_positions():
    seen = []

    def choose(decision):
        option = decision.move_to(decision.cell_at([4, 1]))
        if decision.unit.index == 0:
            seen.append((decision.unit.cell, option and option.destination))
        return option or decision.options()[0]

    encounter = load(duel("." * 20 + " " + "." * 20, {"footprint": 2})).encounter
    Batch(encounter, [FunctionAgent("looker", choose), built_in("basic")], 1).begin(0, False).run()
    assert seen[0][1] == seen[1][0] == 3
