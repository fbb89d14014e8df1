"""Zones, surprise, reinforcements, and days of encounters."""

from collections import Counter

import pytest
from kits import KITS
from tabletop import HALL, Table, grid, scenario

import affray
from affray.rules.shroud.checks import A_HEROIC_POINT
from affray.scenarios.loading import load
from affray.sim.core.battle import Battle
from affray.sim.core.units import DEAD
from affray.sim.dice.streams import ScriptedDice

RHOD, HEROES, SHROUD, TERRA, WINTERDAWN = KITS
every_system = pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.system)


def duel(kit, ann=None, board=HALL, at=("hall", "hall")):
    return scenario(
        kit.system,
        board,
        red={"ann": (ann or kit.sturdy, at[0])},
        blue={"bob": (kit.fragile, at[1])},
    )


def test_a_zone_fills_its_open_cells_evenly():
    document = duel(SHROUD, board=grid("..#..", "....."), at=([0, 0], [4, 0]))
    document["sides"]["red"]["units"]["ann"] = {"zone": [[1, 0], [2, 1]], "count": 2}
    events = affray.run(document, 600, seed=1, log="events").events.to_pylist()
    placed = [row for row in events if row["kind"] == "place" and row["actor_side"] == "red"]
    assert len({(row["battle"], row["to_cell"]) for row in placed}) == 1200
    cells = Counter(row["to_cell"] for row in placed)
    assert set(cells) == {"1,0", "1,1", "2,1"}
    assert all(350 < count < 450 for count in cells.values())


@pytest.mark.parametrize("kit", [HEROES, SHROUD, TERRA], ids=lambda kit: kit.system)
def test_the_surprised_lose_the_first_round(kit):
    table = kit.table(
        {"ann": kit.sturdy}, {"bob": kit.sturdy}, extras={"blue": {"surprised": True}}
    )
    assert not kit.round(table).was_offered("bob", "attack ann")
    assert kit.round(table).was_offered("bob", "attack ann")
    assert [row.detail for row in table.events("effect", "surprise")] == ["blue"]


def test_surprise_in_roll_high_or_die_costs_initiative():
    table = RHOD.table(
        {"ann": RHOD.sturdy}, {"bob": RHOD.sturdy}, extras={"red": {"surprised": True}}
    )
    assert [row.total for row in RHOD.round(table).events("roll")] == [11, 20]


@every_system
def test_reinforcements_keep_their_side_in_and_are_logged_like_any_unit(kit):
    document = duel(kit)
    document["sides"]["blue"]["units"]["late"] = {"creature": "ann", "at": "hall", "arrives": 4}
    agents = {"red": "basic", "blue": "basic"}
    run = affray.run(document, 10, seed=1, agents=agents, overrides={"max_rounds": 6})
    late = [row for row in run.events.to_pylist() if row["actor"] == "late"]
    assert [row["round"] for row in late if row["kind"] == "place"] == [4] * 10
    assert min(row["round"] for row in late if row["kind"] == "attack") == 4
    assert [unit["attacks"] > 0 for unit in run.summary["units"] if unit["unit"] == "late"] == [
        True
    ]


def next_fight(kit, rest, dice=(), ann=None, first_dice=(), counts=(), **state):
    """Ann as she starts a second fight, having ended the first in this state."""
    document = duel(kit, ann) | {"party": "red"}
    document["then"] = [{"rest": rest, "at": "hall", "sides": {"blue": document["sides"]["blue"]}}]
    first = Table(document, dice=first_dice).battle
    for name, value in state.items():
        setattr(first.units[0], name, value)
    for name, count in dict(counts).items():
        first.units[0].set_count(name, count)
    encounter = load(document).encounters[1]
    rolls = ScriptedDice(list(dice), encounter.owners)
    second = Battle(encounter, first.agents, rolls, first.agent_rng, None)
    second.begin(first)
    assert rolls.faces == []
    return second.units[0]


def test_roll_high_or_die_rests_on_hit_dice_and_keeps_what_was_spent():
    archer = RHOD.wielding("piercing") | {"armoring": 9}
    archer["weapons"][0]["ammunition"] = 9
    state = {"ann": archer, "vitality": 53, "armoring": 2, "counts": {"sword ammunition": 4}}
    assert next_fight(RHOD, "none", **state).vitality == 53
    ann = next_fight(RHOD, "short", [3, 6], **state)
    assert (ann.vitality, ann.hit_dice, ann.armoring, ann.count("sword ammunition")) == (
        60,
        28,
        2,
        4,
    )


@pytest.mark.parametrize(("rest", "endurance"), [("none", 0), ("short", 1), ("long", 57)])
def test_heroes_regain_endurance_but_keep_wounds(rest, endurance):
    ann = next_fight(HEROES, rest, endurance=0, wounds=1)
    assert (ann.endurance, ann.count("wounded")) == (endurance, 1)


def test_shroud_heals_overnight_less_a_die_for_each_wound():
    state = {"hp": 7, "wounds": 2, "afflictions": 2}
    assert next_fight(SHROUD, "short", **state).hp == 7
    ann = next_fight(SHROUD, "long", [4, 5], **state)
    assert (ann.hp, ann.wounds, ann.afflictions) == (51, 2, 1)


def test_terra_rolls_new_grit_and_regains_an_ability_point_overnight():
    state = {"grit": 0, "abilities": [6, 10, 10]}
    assert next_fight(TERRA, "none", **state).grit == 0
    ann = next_fight(TERRA, "short", [4], **state)
    assert (ann.grit, ann.abilities[0]) == (4, 6)
    assert next_fight(TERRA, "long", [4], **state).abilities[0] == 7


@pytest.mark.parametrize("rest", ["short", "long"])
@pytest.mark.parametrize(
    ("written", "left", "dice", "grit"),
    [(6, 6, [], 6), (6, 4, [], 4), (6, 3, [2], 2), ("2d6", 7, [], 7), ("2d6", 6, [5, 4], 9)],
)
def test_terra_re_rolls_only_grit_that_is_below_the_average(rest, written, left, dice, grit):
    ann = TERRA.sturdy | {"grit": written}
    at_first = [6, 6] if written == "2d6" else []
    assert next_fight(TERRA, rest, at_first + dice, ann, at_first, grit=left).grit == grit


def test_winterdawn_doubles_spirit_overnight_and_keeps_injuries():
    state = {"spirit": 5, "ticks": [3], "bleeding": [1]}
    assert next_fight(WINTERDAWN, "none", **state).bleeding == [1]
    ann = next_fight(WINTERDAWN, "long", **state)
    assert (ann.spirit, ann.ticks, ann.bleeding) == (10, [3], [])


@pytest.mark.parametrize(("rest", "used"), [("short", 1), ("long", 0)])
def test_an_ability_s_uses_come_back_only_after_a_long_rest(rest, used):
    tonic = {"name": "tonic", "trigger": "action", "uses": 2, "effects": [{"heal": 1}]}
    ann = HEROES.sturdy | {"abilities": [tonic]}
    rested = next_fight(HEROES, rest, ann=ann, counts={"tonic times used": 1})
    assert rested.count("tonic times used") == used


def test_a_day_goes_on_while_the_party_wins_and_the_summary_says_where_it_stops():
    run = affray.run("terra-ash-waste", 150, seed=1, jobs=1, agents={"party": "basic"})
    battles, fights = run.battles.to_pylist(), run.summary["encounters"]
    for number, fight in enumerate(fights):
        played = [row for row in battles if row["encounter"] == number]
        assert fight["reached"]["count"] == len(played) > 0
        assert fight["stops_party"]["count"] == sum(row["winner"] != "party" for row in played)
        assert fight["name"] in str(run)
    stopped = sum(fight["stops_party"]["count"] for fight in fights)
    assert run.summary["outcomes"]["party"]["count"] == 150 - stopped
    assert (
        "Fight 2 of the day"
        in affray.replay(run, max(row["battle"] for row in battles if row["encounter"])).text
    )


def test_the_dead_stay_out_and_heroic_points_stay_spent():
    day = load("shroud-undercroft").encounters
    first = Table(load("shroud-undercroft").resolved()).battle
    first.set_status(first.units[0], DEAD, "wounds")
    first.spend(0, A_HEROIC_POINT)
    second = Battle(day[1], first.agents, first.dice, first.agent_rng, None)
    second.begin(first)
    assert (second.fighting[0], second.pools[0].count("heroic_points")) == (3, 4)
