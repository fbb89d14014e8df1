"""The values of forecasts on which agents' choices turn."""

import pytest
from heroes_table import BOW, acts, adept, is_attacked, opposed, roll, versus

from affray.rules.heroes3d6.actions.attack import WeaponAttack
from affray.rules.heroes3d6.actions.simple import with_condition
from affray.rules.heroes3d6.attack import forecast_strike
from affray.rules.heroes3d6.conditions import FEAR, KNOCKED_DOWN, STAGGERED
from affray.sim.core.units import FLEEING

DAGGER = {"name": "dagger", "small": True, "throw": 1}
# Of two rolls of 3d6, the first is as high or higher, and is 3 or more lower.
WINS = 25494 / 46656
BLUNDERS = 13035 / 46656


def test_a_deceptive_draw_is_no_surprise_in_the_next_round():
    plain, deceptive = (
        acts(versus(adept(*perks, weapons=[BOW, DAGGER])), [], "quick_draw dagger")
        for perks in (["quick_draw"], ["quick_draw", "deceptive_draw"])
    )
    dealt = plain.forecasts["quick_draw dagger"].dealt
    assert deceptive.forecasts["quick_draw dagger"].dealt == pytest.approx(dealt)


@pytest.mark.parametrize(("action", "condition"), [("taunt", STAGGERED), ("intimidate", FEAR)])
def test_a_jibe_s_forecast_counts_the_chance_that_it_backfires(action, condition):
    table = acts(versus(adept()), opposed(-1), action)
    gain = with_condition(table.battle, table["ann"].side, table["bob"], condition).worth()
    assert gain > 0
    assert table.forecasts[action].worth() == pytest.approx((WINS - BLUNDERS) * gain)


def test_a_trip_tells_for_a_round_and_a_half():
    table = acts(versus(adept()), opposed(-1), "trip")
    a_round = with_condition(table.battle, table["ann"].side, table["bob"], KNOCKED_DOWN)
    forecast = table.forecasts["trip"]
    assert forecast.dealt == pytest.approx(1.5 * WINS * a_round.dealt)
    assert forecast.taken == pytest.approx(1.5 * WINS * a_round.taken)


def test_a_throw_at_one_who_flees_still_costs_the_weapon():
    table = versus(adept(weapon={"power": 2}), at=("hall", "yard"))
    ann, bob = table["ann"], table["bob"]
    bob.status = FLEEING
    ann.action_points = 3
    throw = next(
        each
        for each in ann.creature.menu
        if isinstance(each, WeaponAttack) and each.name == "throw"
    )
    assert throw.forecast(table.battle, ann, throw.aim(table.battle, ann, bob)).worth() < 0


def _harm_to(target):
    table = versus(target)
    return forecast_strike(table.battle, table["bob"], table["ann"], table["bob"].basic_mode()).harm


def test_all_out_defence_spares_what_a_point_of_defence_would():
    table = is_attacked(versus(adept()), roll(3) + roll(10), "all_out_defence")
    spared = _harm_to(adept()) - _harm_to(adept(defence_bonus=1))
    assert table.forecasts["all_out_defence"].taken == pytest.approx(-spared)
