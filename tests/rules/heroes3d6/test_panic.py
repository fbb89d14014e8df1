import pytest
from heroes_table import RED_FIRST, TOGETHER, brawl, duel, enemy, hero, hit, roll
from tabletop import Table, road, scenario

from affray.sim.core.endings import NO_SIDE_LEFT
from affray.sim.core.units import FIGHTING, FLED, FLEEING


def panics(table):
    return [
        (table.names[row.actor], row.total, row.against) for row in table.events("roll", "panic")
    ]


def test_the_mundane_check_once_a_resolution_for_lost_endurance():
    table = duel(bob=enemy("mundane", resolve=1))
    table.round(RED_FIRST + hit(8) + hit(8, -1) + roll(9), ann=["attack bob"] * 2)
    assert (panics(table), table["bob"].status) == ([("bob", 10, 10)], FIGHTING)


@pytest.mark.parametrize("rank", ["elite", "leader", "heroic"])
def test_elites_check_only_for_wounds_at_the_level_reached(rank):
    table = duel(hero({"lethality": 2}), enemy(rank)).round(RED_FIRST + hit(8), ann=["attack bob"])
    table.round(RED_FIRST + hit(8) + roll(13, -1), ann=["attack bob"])
    assert (panics(table), table["bob"].status) == ([("bob", 13, 14)], FLEEING)


@pytest.mark.parametrize(
    "bob",
    [
        enemy("monster"),
        {"rank": "heroic", "weapons": [{"name": "sword"}]},
        enemy("mundane", heroism=1),
        enemy("mundane", mindless=True),
        enemy("elite", fearless=True),
    ],
)
def test_those_who_never_panic(bob):
    table = duel(hero({"lethality": 3}), bob).round(RED_FIRST + hit(8), ann=["attack bob"])
    assert (table["bob"].wounds, panics(table)) == (1, [])


@pytest.mark.parametrize(
    ("rank", "leader", "bonus"),
    [
        ("mundane", "leader", 1 + 2),
        ("elite", "leader", 1 + 2 + 1),
        ("mundane", "heroic", 1 + 2 + 1),
    ],
)
def test_a_leader_steadies_its_followers(rank, leader, bonus):
    chief = enemy(leader, resolve=2, skills={"leadership": "adept"})
    table = brawl({"ann": hero()}, {"bob": enemy(rank, endurance=0), "cat": chief})
    table.round(RED_FIRST + hit(8) + roll(10), ann=["attack bob"])
    assert panics(table) == [("bob", 10 + bonus, 12)]


def test_a_leader_s_flight_shakes_its_followers_who_then_lack_its_help():
    table = brawl({"ann": hero()}, {"bob": enemy("elite"), "cat": enemy("leader", endurance=0)})
    table.round(RED_FIRST + hit(8) + roll(3) + roll(10), ann=["attack cat"])
    assert panics(table) == [("cat", 3, 12), ("bob", 10, 10)]


def test_a_victor_who_panics_in_the_same_resolution_makes_it_a_draw():
    lethal = {"lethality": 9}
    table = duel(hero(), enemy("mundane", lethal))
    table.round(TOGETHER + hit(8) + hit(8) + roll(9), ann=["attack bob"], bob=["attack ann"])
    assert table.battle.end == NO_SIDE_LEFT


def test_the_panicked_lose_their_actions_then_run_for_an_exit_and_can_be_struck():
    board = road(*"abcdefgh") | {"exits": ["h"]}
    blue = {"bob": (enemy("mundane"), "a"), "cat": (hero(), "e")}
    table = Table(
        scenario("heroes3d6", board, red={"ann": (hero(), "a")}, blue=blue), basic=["bob"]
    )
    table.round(RED_FIRST + hit(8) + roll(3), ann=["attack bob"])
    assert (table["bob"].attacks, table.where("bob")) == (0, "a")
    table.round(RED_FIRST + roll(8), ann=["exploit_weakness bob"])
    assert (table["bob"].endurance, table.where("bob"), table["bob"].status) == (0, "g", FLEEING)
    assert table.round(RED_FIRST)["bob"].status == FLED
