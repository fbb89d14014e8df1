import pytest
from rhod_table import BOW, SWORD, duel, fighter, melee
from tabletop import road

from affray.rules.rhod.actions.maneuvers import MOVE_ACTION
from affray.sim.core.units import DEAD

PIKEMAN = fighter(SWORD | {"range": 10}, traits=["engage"])


def engaged(**options):
    return duel(PIKEMAN, at=([1, 1], [3, 1]), **options).turn("ann", "attack bob", dice=[15, 1])


def test_only_a_melee_hit_with_the_feature_engages():
    assert engaged()["bob"].count("engaged") == 1
    for ann, dice in [
        (fighter(), [15, 1]),
        (PIKEMAN, [1]),
        (fighter(BOW, traits=["engage"]), [15, 1]),
    ]:
        assert duel(ann).turn("ann", "attack bob", dice=dice)["bob"].count("engaged") == 0


def test_the_switch_gives_everyone_the_feature():
    table = duel(rulings={"melee_engages": True}).turn("ann", "attack bob", dice=[15, 1])
    assert table["bob"].count("engaged") == 1


def test_the_book_s_example_of_timing_the_attack_resolves_before_the_maneuver():
    table = engaged().turn("bob", "approach ann", dice=[15, 2], ann=["attack_of_opportunity"])
    rows = table.battle.log.rows
    assert [row.kind for row in rows[-5:]] == ["action", "reaction", "attack", "damage", "move"]
    assert [rows[row.cause].kind for row in rows[-4:]] == ["action", "reaction", "attack", "action"]
    assert table.forecasts["approach ann"].risk > 0


def test_one_killed_by_the_attack_does_not_move():
    table = engaged()
    table["bob"].vitality = 0
    table.turn("bob", "approach ann", dice=[15, 12], ann=["attack_of_opportunity"])
    assert (table["bob"].status, table.where("bob")) == (DEAD, "3,1")


def test_a_change_of_stance_provokes_and_the_attack_is_against_reflex():
    ann = fighter(SWORD | {"defence": "will"}, traits=["engage"])
    table = duel(ann, fighter(skills={"reflex": 6})).turn("ann", "attack bob", dice=[15, 1])
    table.turn("bob", "change_stance low_ready", dice=[10], ann=["attack_of_opportunity"])
    assert table.last_attack() == (12, 14, "miss")


def test_it_ends_beyond_the_imposer_s_reach_whoever_moves():
    assert engaged().turn("bob", "move withdraw")["bob"].count("engaged") == 0
    assert engaged().turn("ann", "move withdraw")["bob"].count("engaged") == 0


def test_disadvantage_against_all_but_the_imposer():
    table = melee(
        {"ann": (PIKEMAN, [1, 1]), "cat": (fighter(), [3, 1])}, {"bob": (fighter(), [2, 1])}
    )
    table.turn("ann", "attack bob", dice=[15, 1])
    assert table.turn("bob", "attack cat", dice=[19, 2]).last_attack()[0] == 4
    assert table.turn("bob", "attack ann", dice=[3]).last_attack()[0] == 5


def test_being_pushed_provokes_nothing():
    table = melee(
        {"ann": (PIKEMAN, [1, 1]), "cat": (fighter(), [2, 2])}, {"bob": (fighter(), [2, 1])}
    )
    table.turn("ann", "attack bob", dice=[15, 1]).turn("cat", "shove bob", "push 3,1", dice=[1, 1])
    assert table.where("bob") == "3,1"
    assert not table.was_offered("ann", "attack_of_opportunity")


def test_leaving_an_area_provokes_once():
    table = duel(PIKEMAN, None, road("a", "b"), ("a", "a"), basic=["ann"]).turn("ann", dice=[15, 1])
    assert table.turn("bob", "move b", dice=[1]).where("bob") == "b"


def test_one_thrown_back_by_the_attack_does_not_go_on_along_its_route():
    batter = {"name": "batter", "trigger": "hit", "when": "target.health < 0.85"}
    ann = PIKEMAN | {"abilities": [batter | {"effects": [{"push": 15}]}]}
    table = duel(ann, at=([1, 1], [3, 1])).turn("ann", "attack bob", dice=[15, 1])
    table.turn("bob", "approach ann", dice=[15, 2], ann=["attack_of_opportunity"])
    assert table.where("bob") == "6,1"


@pytest.mark.parametrize("imposers", [1, 2])
def test_a_forecast_lets_a_second_attack_of_opportunity_kill_whom_the_first_wore_down(imposers):
    pikeman = fighter(SWORD | {"range": 10, "damage": "1d2+8"}, traits=["engage"])
    red = {"ann": (pikeman, [1, 1]), "cat": (pikeman, [1, 2])}
    # At a crawl, it starts a Maneuver in reach at 2,1 and another at 3,1.
    table = melee(red, {"bob": (fighter(stance="crouched", armoring=20), [2, 1])})
    for name in list(red)[:imposers]:
        table.turn(name, "attack bob", dice=[15, 1])
    bob = table["bob"]
    bob.armoring, bob.action_points = 0, 2
    route = [bob.position + 1, bob.position + 2][: 3 - imposers]
    forecast = MOVE_ACTION.forecast_way(
        table.battle, bob, MOVE_ACTION.along(table.battle, bob, route)
    )
    # One hit takes 9 or 10 of its 10 Vitality, and a second is then a killing blow.
    both, one = 0.75 * 0.75, 2 * 0.75 * 0.25
    assert forecast.chance == pytest.approx(1 - both)
    assert forecast.risk == pytest.approx(
        both * bob.staying_power() + one * 9.5 * bob.sheet.worth_of_a_point
    )
