import tomllib

import pytest
from doorways import SYSTEMS, THREE_ROOMS, TWO_ROOMS, fight
from kits import KITS
from paths import ROOT, TESTS
from tabletop import Table
from watching import battles, events_of, standing_still

import affray
from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play, story, watching
from affray.scenarios.loading import load
from affray.sim.core.decisions import FunctionAgent
from affray.sim.core.units import FLED, FLEEING
from affray.sim.play.batch import Batch
from affray.sim.play.forks import exact_fork

SAMPLES = ROOT.parent / "shared" / "samples"
PRICES = {"shroud": 0, "terra": 0, "heroes3d6": 1, "rhod": 1, "winterdawn": 1}
GOBLIN_BEHIND_A_DOOR = """
system = "rhod"
sides.party.units.vanguard = { at = [3, 2] }
sides.den.units.goblin = { at = [4, 2] }

[board]
kind = "grid"
size = [8, 5]
walls = [[4, 0, 4, 2], [4, 3, 4, 5]]
doors = [[4, 2, 4, 3]]
"""

each_system = pytest.mark.parametrize("system", SYSTEMS)
both_agents = pytest.mark.parametrize("agent", ["basic", "tactician"])


def played(document, agent, count=3):
    encounter = load(document).encounter
    return [play(encounter, built_in(agent), number=number) for number in range(count)]


def crossings(battle):
    """Replay the log on a board of its own, and count the steps through doorways."""
    board, count = battle.rules.board, 0
    for row in battle.log.rows:
        if row.kind == "door":
            assert row.to_cell in board.beyond_shut_doors(row.from_cell)
            board = board.with_open(board.shut_door(row.from_cell, row.to_cell))
        elif row.kind == "move" and row.to_cell in board.cells[row.from_cell].doors:
            assert row.to_cell in board.cells[row.from_cell].neighbours, "through a shut door"
            count += 1
        elif row.kind == "attack":
            assert board.opened, "struck through a shut door"
    return count


@both_agents
def test_a_goblin_right_behind_a_door_is_beaten(agent):
    ends = played(tomllib.loads(GOBLIN_BEHIND_A_DOOR), agent, 20)
    assert [battle.result_for("party") for battle in ends] == [1] * 20


@each_system
@both_agents
@pytest.mark.parametrize("creature", ["reaver", "archer"])
@pytest.mark.parametrize(
    ("board", "red", "blue"),
    [(TWO_ROOMS, [3, 2], [4, 2]), (TWO_ROOMS, [0, 0], [4, 2]), (THREE_ROOMS, [0, 4], [8, 0])],
    ids=["face to face", "right behind it", "two doors"],
)
def test_a_unit_gets_at_a_foe_who_stays_behind_doors(system, agent, creature, board, red, blue):
    document = standing_still(fight(system, board, red, blue, creature), "blue")
    (events,) = battles(document | {"max_rounds": 12}, red=agent)
    assert len(events_of(events, "ann", "door")) == len(board["doors"])
    # With a foe inside its poleaxe's reach it stands on guard, door or no door.
    if (system, agent, creature, blue) != ("winterdawn", "tactician", "reaver", [4, 2]):
        assert any(event["target"] == "bob" for event in events if event["kind"] != "action")


@each_system
@both_agents
def test_two_bands_fight_it_out(system, agent):
    for battle in played(fight(system, THREE_ROOMS, [0, 4], [8, 0], count=3), agent, 2):
        assert battle.is_decided()
        assert crossings(battle) > 0


@each_system
@pytest.mark.parametrize(
    "agent",
    ["search", "brute", str(TESTS / "released" / "1.0" / "policy.npz")],
    ids=lambda a: a[-6:],
)
def test_other_agents_get_through(system, agent):
    document = standing_still(fight(system, TWO_ROOMS, [3, 2], [5, 2]), "blue")
    (events,) = battles(document | {"max_rounds": 2 if agent == "search" else 20}, red=agent)
    assert events_of(events, "ann", "door")


@each_system
def test_random_play_never_passes_a_shut_door(system):
    document = fight(system, TWO_ROOMS, [3, 2], [4, 2], count=2) | {"max_rounds": 5}
    assert sum(map(crossings, played(document, "random", 8))) > 0


@each_system
def test_it_costs_what_the_book_asks(system):
    table = Table(fight(system, TWO_ROOMS, [3, 2], [7, 0]))
    ann, menu = table["ann"], table.encounter.slots[0].template.menu
    (action,) = [action for action in menu if action.name == "open_door"]
    ann.action_points = 1
    assert [option.cost for option in action.options(table.battle, ann)] == [PRICES[system]]
    ann.action_points = 0
    assert len(action.options(table.battle, ann)) == 1 - PRICES[system]


@pytest.mark.parametrize(("system", "first"), [("shroud", 1), ("rhod", 1), ("winterdawn", 2)])
def test_the_price_can_put_off_the_first_blow(system, first):
    document = standing_still(fight(system, TWO_ROOMS, [3, 2], [7, 3], "guard"), "blue")
    (events,) = battles(document | {"max_rounds": 2}, red="basic")
    assert events_of(events, "ann", "move", rounds=1)
    assert events_of(events, "ann", "attack")[0]["round"] == first


def test_those_who_declared_to_open_one_door_walk_on_once_it_is_open():
    document = standing_still(fight("heroes3d6", TWO_ROOMS, [3, 2], [7, 2], count=2), "blue")
    (events,) = battles(document | {"max_rounds": 1}, red="basic")
    assert [len(events_of(events, name, "move")) for name in ("ann#1", "ann#2")] == [2, 3]


@each_system
def test_one_who_flees_opens_the_doors_to_the_exit(system):
    document = fight(system, THREE_ROOMS | {"exits": [[8, 0]]}, [0, 4], [1, 4])
    document["sides"]["red"]["units"]["cat"] = {"creature": "guard", "at": [2, 0]}
    encounter = load(document | {"max_rounds": 8}).encounter

    def waits(decision):
        return decision.options()[0]

    battle = Batch(encounter, [FunctionAgent("waits", waits)] * 3, 1).begin(0, True)
    battle.set_status(battle.units[1], FLEEING, "morale")
    battle.run()
    assert (battle.units[1].status, crossings(battle)) == (FLED, 2)


@each_system
def test_the_tactician_opens_doors_on_the_way_to_an_objective(system):
    document = standing_still(fight(system, THREE_ROOMS, [4, 1], [0, 4]), "blue")
    document["board"] = THREE_ROOMS | {"doors": THREE_ROOMS["doors"][1:]}
    document["sides"]["red"]["objectives"] = [{"reach": [[8, 0]], "by": 6}]
    (events,) = battles(document, red="tactician")
    assert events[-1]["name"] == "red"


@pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.system)
@pytest.mark.parametrize(("is_open", "end"), [(False, "3,2"), (True, "5,2")])
def test_a_push_stops_at_a_shut_door(kit, is_open, end):
    gust = {"name": "gust", "trigger": "action", "range": 30, "effects": [{"push": 2}]}
    if kit.system == "rhod":
        gust["effects"] = [{"push": 10}]
    red = {"ann": (kit.sturdy | {"abilities": [gust]}, [2, 2])}
    table = kit.table(red, {"bob": (kit.sturdy, [3, 2])}, TWO_ROOMS)
    if is_open:
        table.battle.board = table.battle.board.with_open(0)
    kit.round(table, ann=["ability gust bob"])
    assert table.where("bob") == end


def test_a_wide_door_opens_as_one_and_leaves_the_others_shut():
    shut = load(fight("shroud", THREE_ROOMS, [0, 0], [8, 0])).encounter.rules.board
    narrow, upper, lower = (2, 3), (32, 33), (41, 42)
    opened = shut.with_open(shut.shut_door(*upper))
    for board, expected in ((opened, [False, True, True]), (shut, [False] * 3)) * 2:
        assert [board.reaches(*pair, 1) for pair in (narrow, upper, lower)] == expected
        assert [b in board.cells[a].neighbours for a, b in (narrow, upper, lower)] == expected


@each_system
@both_agents
def test_a_battle_is_the_same_whatever_was_opened_before_it(system, agent):
    document = fight(system, THREE_ROOMS, [0, 4], [8, 0], "archer", 2) | {"max_rounds": 5}
    alone = play(load(document).encounter, built_in(agent), number=2)
    assert alone.board.opened
    assert story(played(document, agent)[2]) == story(alone)


@each_system
def test_a_fork_has_its_parent_s_doors_and_keeps_its_own_to_itself(system):
    basic, seen = built_in("basic"), []

    def look(decision, chosen):
        before = decision.battle.board.opened
        twin = exact_fork(decision, chosen, [basic] * 2)
        twin.run()
        assert decision.battle.board.opened == before
        seen.append((twin.board.opened, [unit.position for unit in twin.units]))

    document = fight(system, THREE_ROOMS, [0, 4], [8, 0]) | {"max_rounds": 4}
    battle = play(load(document).encounter, watching(look, True, basic))
    assert battle.board.opened == 0b11
    assert seen == [(0b11, [unit.position for unit in battle.units])] * len(seen)


def test_spears_on_guard_at_a_doorway_do_not_wait_out_the_clock():
    document = fight("winterdawn", TWO_ROOMS, [2, 2], [5, 2], count=2)
    assert all(battle.is_decided() for battle in played(document, "tactician", 15))


def test_the_replay_tells_of_it():
    document = standing_still(fight("shroud", TWO_ROOMS, [3, 2], [4, 2]), "blue")
    told = affray.replay(affray.run(document, 1, seed=1, jobs=1)).text
    assert told.count("ann opens the door between 3,2 and 4,2") == 1


@pytest.mark.skipif(not SAMPLES.exists(), reason="the samples are not beside this checkout")
@each_system
@both_agents
@pytest.mark.parametrize(
    ("name", "red", "blue"),
    [
        ("red-tower-base.dd2vtt", [0, 3], [9, 3]),
        ("prismatic_ballroom_main.uvtt", [5, 33], [16, 30]),
    ],
)
def test_a_sample_plays_to_a_result_from_different_rooms(system, agent, name, red, blue):
    document = fight(system, {"file": str(SAMPLES / name)}, red, blue, count=2)
    assert all(battle.is_decided() for battle in played(document, agent, 2))
