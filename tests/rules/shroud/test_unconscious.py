"""Harming the unconscious."""

import pytest
from tabletop import road, set_up

from affray.rules.shroud.turns import take_turn
from affray.sim.core.units import DEAD, DOWN
from affray.sim.dice.distribution import Distribution

SWORD = {"name": "sword", "damage": "1d20"}
BOMB = {"name": "bomb", "damage": "1d20", "range": 6, "area": 1}
BLUE_FIRST = [1, 6]


def someone(*weapons, **fields):
    return {"hp": 20, "ac": 3, "sw": 3, "weapons": list(weapons or [SWORD]), **fields}


def turn(table, name, *wishes, dice=()):
    with table.script(dice, **{name: wishes}):
        take_turn(table.battle, table[name])
    return table


def with_amy_down(ann=None, bob=None, **options):
    red = {"ann": ann or someone(), "amy": someone()}
    table = set_up("shroud", red, {"bob": bob or someone()}, **options)
    table.battle.rules.mechanics.hurt(table.battle, table["bob"], table["amy"], 20, "")
    assert (table["amy"].status, table["amy"].wounds) == (DOWN, 1)
    return table


def test_each_deliberate_blow_is_one_wound_until_it_dies():
    table = turn(with_amy_down(), "bob", "finish_off amy")
    assert (table["amy"].status, table["amy"].wounds) == (DOWN, 2)
    assert turn(table, "bob", "finish_off amy")["amy"].status == DEAD
    assert not turn(table, "bob").was_offered("bob", "finish_off")


def test_the_blow_needs_a_weapon_that_reaches():
    for weapon, reaches in ((SWORD, False), (SWORD | {"range": 6}, True)):
        table = with_amy_down(bob=someone(weapon), board=road("hall", "yard"))
        table["bob"].position = 1
        assert turn(table, "bob").was_offered("bob", "finish_off amy") == reaches


@pytest.mark.parametrize("weapon", [BOMB, SWORD | {"area": 1}])
def test_an_area_attack_wounds_them_though_it_misses_the_rest(weapon):
    table = turn(with_amy_down(bob=someone(weapon)), "bob", "attack ann", dice=[1])
    assert (table["ann"].hp, table["amy"].wounds) == (20, 2)


def test_an_ally_s_blast_does_too_and_its_forecast_says_so():
    table = turn(with_amy_down(ann=someone(BOMB)), "ann", "attack bob", dice=[1])
    alone = set_up("shroud", {"ann": someone(BOMB)}, {"bob": someone()})
    turn(alone, "ann", "attack bob", dice=[1])
    assert table["amy"].wounds == 2
    cost = table.forecasts["attack bob"].taken - alone.forecasts["attack bob"].taken
    assert cost == pytest.approx(1 / 2)


def test_a_further_wound_does_not_stop_the_dying():
    table = set_up("shroud", {"ann": someone(), "amy": someone()}, {"bob": someone()})
    table.round([*BLUE_FIRST, 6, 20], bob=["attack amy"]).round(bob=["finish_off amy"]).round()
    assert table["amy"].status == DOWN
    assert table.round()["amy"].status == DEAD


def test_basic_leaves_them_alone():
    table = turn(with_amy_down(basic=["bob"]), "bob", dice=[1])
    assert table["amy"].wounds == 1


def test_an_ability_s_damage_is_one_wound_with_no_save():
    table = with_amy_down()
    battle, amy = table.battle, table["amy"]
    mechanics = battle.rules.mechanics
    assert mechanics.chance_to_save(battle, amy, "fortitude", 0) == 0
    assert not mechanics.save(battle, amy, "fortitude", 0)
    assert mechanics.forecast_hurt(battle, amy, Distribution(0, [0.5, 0.5]), "").harm == 1 / 4
    for amount, wounds in ((0, 1), (50, 2)):
        mechanics.hurt(battle, table["bob"], amy, amount, "")
        assert (amy.status, amy.wounds) == (DOWN, wounds)
