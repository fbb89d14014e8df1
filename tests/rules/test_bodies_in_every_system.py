"""Footprints and ways of moving, in every system."""

import pytest
from tabletop import Table, grid, road, scenario

import affray
from affray import homebrew, rules
from affray.sim.core.flight import drop_fliers
from affray.sim.core.units import DEAD
from affray.sim.kit.moves import caught_in

WALKS = {"heroes3d6": 1, "rhod": 10, "shroud": 6, "terra": 6, "winterdawn": 9}
WOLF = {"extend": "wolf"}
SYSTEMS = pytest.mark.parametrize("system", [name for name in WALKS if name in rules.NAMES])


def events_of(document, agent, folder):
    agents = dict.fromkeys(document["sides"], agent)
    run = affray.run(document, 2, seed=1, jobs=1, out=folder, log="events", agents=agents)
    return run.events.to_pylist()


@SYSTEMS
@pytest.mark.parametrize("kind", ["grid", "hex"])
def test_a_flier_crosses_a_chasm_and_attacks(system, kind, tmp_path):
    gap = " " if kind == "hex" else ""
    board = grid(*[gap.join("..vvv..")] * 3, kind=kind, v={"blocked": True})
    drake = WOLF | {"footprint": 2, "speeds": {"fly": 2 * WALKS[system]}}
    document = scenario(system, board, red={"ann": (drake, [0, 0])}, blue={"bob": (WOLF, [6, 1])})
    events = events_of(document, "basic", tmp_path)
    assert any(row["kind"] == "attack" for row in events)
    assert any((row["kind"], row["name"]) == ("move", "fly") for row in events)


@SYSTEMS
@pytest.mark.filterwarnings("ignore:.*high ground")
@pytest.mark.parametrize("way", ["fly", "swim", "climb"])
def test_a_slow_speed_strands_nobody(system, way, tmp_path):
    board = road(
        "bank", "ford", "far", ford={"water": way == "swim", "height": int(way == "climb")}
    )
    slow = WOLF | {"speeds": {way: max(1, WALKS[system] // 2)}}
    document = scenario(system, board, red={"ann": (slow, "bank")}, blue={"bob": (slow, "far")})
    if way == "fly":
        document["sides"]["red"]["units"]["ann"]["altitude"] = "high"
    assert any(row["kind"] == "attack" for row in events_of(document, "basic", tmp_path))


def test_big_bodies_find_room_wherever_chance_puts_the_first():
    giant = WOLF | {"footprint": 2}
    document = scenario(
        "shroud", grid("....", "...."), red={"a": (giant, 0)}, blue={"b": (giant, 0)}
    )
    for side, name in (("red", "a"), ("blue", "b")):
        document["sides"][side]["units"][name] = {"zone": [[0, 0], [3, 1]]}
    for number in range(12):
        table = Table(document, number=number)
        assert {table.where("a"), table.where("b")} == {"0,0", "2,0"}


def flier_and_walker(system):
    flier = WOLF | {"speeds": {"fly": WALKS[system]}}
    board = grid("....")
    return Table(
        scenario(system, board, red={"ann": (WOLF, [0, 0])}, blue={"bob": (flier, [1, 0])})
    )


@SYSTEMS
def test_a_bite_threatens_a_low_flier_but_not_a_high_one(system):
    table = flier_and_walker(system)
    threats = [
        table.lift("bob", altitude).battle.threat(table["ann"], table["bob"])
        for altitude in ("in_reach", "high", "in_reach")
    ]
    assert threats[1] == 0 < threats[0] == threats[2]


def test_in_terra_a_frozen_flier_falls_for_2d6():
    table = flier_and_walker("terra").lift("bob", "high")
    bob, battle = table["bob"], table.battle
    bob.grit = 9
    battle.impose(bob, battle.rules.mechanics.conditions["frozen"])
    with table.script([3, 4]):
        drop_fliers(battle)
    assert (table.altitude("bob"), bob.grit) == ("ground", 2)


def test_a_flier_with_no_room_to_land_is_lost_in_the_chasm():
    flier = WOLF | {"footprint": 2, "speeds": {"fly": 6}}
    board = grid(".vv", ".vv", v={"blocked": True})
    table = Table(
        scenario("terra", board, red={"ann": (WOLF, [0, 0])}, blue={"bob": (flier, [1, 0])})
    )
    table.battle.impose(table["bob"], table.battle.rules.mechanics.conditions["frozen"])
    drop_fliers(table.battle)
    assert table["bob"].status == DEAD


@pytest.mark.parametrize("system", ["shroud", "terra"])
def test_a_blast_spreads_from_a_giants_near_side(system):
    blue = {
        "bob": (WOLF | {"footprint": 3}, [4, 0]),
        "near": (WOLF, [3, 0]),
        "far": (WOLF, [7, 1]),
    }
    table = Table(scenario(system, grid(*["." * 9] * 3), red={"ann": (WOLF, [0, 1])}, blue=blue))
    caught = caught_in(table.battle, table["ann"], table["bob"], 1, True)
    assert [table.names[unit.index] for unit in caught] == ["bob", "near"]


class Netted(homebrew.Trait):
    knocks_down = True


class Peck(homebrew.Action):
    name = "peck"

    def perform(self, table, unit, target):
        return True

    def forecast(self, table, unit, target):
        return homebrew.Forecast()


class Bird(homebrew.Creature):
    pass


class Aviary(homebrew.System):
    creature = Bird
    conditions = (Netted,)

    def stats(self, creature):
        return {"hp": 20, "speed": 0}

    def actions(self, creature):
        return [Peck()]


def test_a_homebrew_flier_that_cannot_walk_flies_until_it_is_knocked_down():
    affray.register(Aviary)
    red, blue = {"ann": ({"speeds": {"fly": 8}}, [0, 0])}, {"bob": ({}, [19, 0])}
    table = Table(scenario("aviary", grid("." * 20), red=red, blue=blue), basic=["ann"]).round()
    assert table.where("ann") == "8,0"
    battle = table.lift("ann", "high").battle
    battle.impose(table["ann"], battle.rules.mechanics.conditions["netted"])
    with table.script([3, 4]):
        drop_fliers(battle)
    assert (table.altitude("ann"), table["ann"].hp) == ("ground", 13)
