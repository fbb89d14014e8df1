"""A mount does not climb."""

import pytest
from paths import TESTS
from tabletop import grid, road, scenario
from winterdawn_table import mos, skirmish, turn, warrior

import affray
from affray.agents.loading.built_in import built_in
from affray.scenarios.loading import load
from affray.sim.core.battle import Battle
from affray.sim.core.log import Log
from affray.sim.core.units import FLED, FLEEING
from affray.sim.dice.streams import Dice, Key

RIDER = warrior(mount={"speed": 18})
HEIGHTS = {"T": {"height": 2}, "r": {"height": 1}}
CLIFF = ["....TTT"] * 4
RAMP = [*CLIFF[:3], "...rTTT"]
TOWER = road("field", "foot", "top", top={"height": 8})


def moves_in_the_saddle(battle):
    """The change in height of each that the first unit made."""
    changes = []
    for row in battle.log.rows:
        if row.actor == 0 and (row.kind, row.name) == ("condition", "mounted"):
            break
        if row.actor == 0 and row.kind == "move" and row.name != "pushed":
            ground = battle.board.ground
            changes.append(abs(ground(row.to_cell).height - ground(row.from_cell).height))
    return changes


@pytest.mark.parametrize("agent", ["basic", "random", "tactician"])
@pytest.mark.parametrize("is_above", [False, True])
@pytest.mark.parametrize(
    ("board", "places"),
    [
        (grid(*CLIFF, **HEIGHTS), ([0, 0], [6, 0])),
        (grid(*RAMP, **HEIGHTS), ([0, 0], [6, 0])),
        (grid(*CLIFF, kind="hex", **HEIGHTS), ([0, 0], [6, 0])),
        (TOWER, ("field", "top")),
    ],
)
def test_no_agent_rides_up_or_down_a_face(board, places, is_above, agent):
    here, there = places[::-1] if is_above else places
    sides = {"red": {"ann": (RIDER, here)}, "blue": {"bob": (warrior(speed=0), there)}}
    encounter = load(scenario("winterdawn", board, **sides) | {"max_rounds": 4}).encounter
    for number in range(6):
        dice, whims = (Dice(Key(name), number, encounter.owners) for name in ("dice", "whims"))
        battle = Battle(encounter, [built_in(agent), built_in("basic")], dice, whims, Log())
        battle.begin()
        battle.run()
        assert max(moves_in_the_saddle(battle), default=0) <= 1


def below(rows, **options):
    red, blue = {"ann": (RIDER, [0, 0])}, {"bob": (warrior(), [len(rows[0]) - 1, 0])}
    return skirmish(red, blue, grid(*rows, **HEIGHTS), **options)


def test_a_rider_goes_round_by_a_ramp():
    table = turn(below(RAMP), "ann", "approach bob", bob=[])
    assert table.battle.board.distance(table["ann"].position, table["bob"].position) == 2
    assert sum(moves_in_the_saddle(table.battle)) == 2


def test_with_no_ramp_it_rides_to_the_foot_and_climbs_once_dismounted():
    table = turn(below(["....TTTTTT"]), "ann", "approach bob", "dismount")
    assert table.where("ann") == "3,0"
    assert table.forecasts["dismount"].worth() > 0
    assert turn(table, "ann", "move advance", bob=["decline"]).where("ann") == "8,0"


@pytest.mark.parametrize(("ground", "can_charge"), [("r", True), ("T", False)])
def test_no_charge_goes_up_a_face(ground, can_charge):
    table = turn(below([ground + "." * 20]), "ann")
    assert table.was_offered("ann", "charge bob") == can_charge


def test_nor_does_a_run():
    table = turn(below(["....TTTTTT"]), "ann", "approach bob", "run", dice=mos(6))
    del table.offered[:-1]
    assert table.was_offered("ann", "move withdraw")
    assert not table.was_offered("ann", "move advance")


@pytest.mark.parametrize(("ground", "status"), [("r", FLED), ("T", FLEEING)])
def test_nor_does_flight(ground, status):
    ring = [ground * 5, *[f"{ground}...{ground}"] * 3, ground * 5]
    red = {"ann": (RIDER, [2, 2]), "amy": (warrior(), [0, 0])}
    table = skirmish(red, {"bob": (warrior(), [4, 4])}, grid(*ring, **HEIGHTS))
    table["bob"].reaction_points = 0
    table.battle.set_status(table["ann"], FLEEING, "no_spirit")
    assert turn(table, "ann")["ann"].status == status


def test_the_tactician_dismounts_to_take_a_tower():
    path = TESTS / "faults" / "horse-climbs.toml"
    assert affray.run(path, 10, seed=1, jobs=1).summary["outcomes"]["riders"]["count"] >= 9
