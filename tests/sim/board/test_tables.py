"""The flat tables of a board: walks, sightlines, cost fields and chokepoints."""

import pytest
from tabletop import Table, grid, scenario

from affray.agents.evaluation.encounter_profile import profile_of
from affray.scenarios.loading import load
from affray.sim.board.cells import UNREACHABLE
from affray.sim.board.sightlines import (
    APART,
    COVER_BITS,
    COVER_MASK,
    IN_SIGHT,
    RANGE_SHIFT,
    Sightlines,
)

WALLED = [*["...#....."] * 3, ".........", *["...#....."] * 3]


def encounter_on(board):
    body = {"hp": 5, "ac": 3, "sw": 3, "weapons": ["sword"]}
    places = {"red": {"ann": (body, [0, 0])}, "blue": {"bob": (body, [1, 0])}}
    return load(scenario("shroud", board, **places)).encounter


def test_a_walk_goes_round_a_wall_and_not_through_a_solid_one():
    walk = encounter_on(grid(*WALLED)).rules.router.walks.starting_at(2)
    assert (walk.lengths[4], walk.detours[4]) == (8, 6)
    assert (walk.lengths[0], walk.detours[0]) == (2, 0)
    shut_in = encounter_on(grid(*["...#....."] * 3)).rules.router.walks.starting_at(2)
    assert shut_in.lengths[4] == UNREACHABLE


@pytest.mark.parametrize("kind", ["grid", "hex"])
def test_sightlines_agree_with_the_board(kind):
    document = grid("..c.#.", "....#.", ".#..#c", kind=kind) | {"legend": {"c": {"cover": "heavy"}}}
    board = encounter_on(document).rules.board
    sightlines = Sightlines(board)
    floor = [cell for cell in range(board.size) if not board.ground(cell).blocked]
    for one in floor * 2:
        for other in floor:
            line = sightlines.seen_from(board, one).to(other)
            assert line >> RANGE_SHIFT == board.distance(one, other)
            assert bool(line & IN_SIGHT) == board.sees(one, other)
            assert line >> COVER_BITS & COVER_MASK == board.cover_from(one, other)
            assert line & COVER_MASK == board.cover_from(other, one)
            assert bool(line & APART) == ((one % 6 == 5) != (other % 6 == 5))


def test_a_doorway_is_a_chokepoint_and_the_side_of_a_pillar_is_not():
    behind_the_gap = profile_of(encounter_on(grid(*WALLED))).places.chokepoint(3 * 9 + 2)
    assert [3 * 9 + 3] in behind_the_gap.groups
    places = profile_of(encounter_on(grid(".....", "..#..", "....."))).places
    assert [places.chokepoint(cell) for cell in (2, 6, 8, 12)] == [None] * 4


@pytest.mark.parametrize("kind", ["grid", "hex"])
@pytest.mark.parametrize("reach", [0, 1, 4])
def test_a_cost_field_changes_no_route(kind, reach):
    rows = ["..r.#...r", ".rr.#.r..", "....r..#.", ".#..#..#.", ".#h.#...."]
    board = grid(*rows, kind=kind, r={"terrain": "rough"}, h={"height": 1})
    body = {"hp": 5, "ac": 3, "sw": 3, "weapons": ["sword"]}
    red = {"ann": (body, [0, 0]), "cat": (body, [3, 2])}
    blue = {"bob": (body, [5, 2]), "dan": (body, [8, 4])}
    doors = {"doors": [[6, 0, 6, 1]]} if kind == "grid" else {}
    battle = Table(scenario("shroud", board | doors, red=red, blue=blue)).battle
    router, ann = battle.router, battle.units[0]
    targets = [cell for cell in range(45) if not battle.board.ground(cell).blocked]
    searched = [router.toward(battle, ann, target, reach) for target in targets]
    assert max(map(len, searched)) > 3
    for _ in range(3):
        assert [router.toward(battle, ann, target, reach) for target in targets] == searched
    assert len(router._fields.request(battle.board, targets[-1], reach, 0).costs) == 45


def test_a_bare_board_s_sightlines_are_its_ranges():
    board = encounter_on(grid(*["....."] * 3)).rules.board
    assert board.is_bare()
    assert not encounter_on(grid(*WALLED)).rules.board.is_bare()
    viewpoint = Sightlines(board).seen_from(board, 0)
    assert viewpoint.to(14) == board.distance(0, 14) << RANGE_SHIFT | IN_SIGHT
