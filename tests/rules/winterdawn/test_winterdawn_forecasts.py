import pytest
from tabletop import grid
from winterdawn_table import BOW, SWORD, duel, skirmish, warrior

from affray.rules.winterdawn.actions.control import BreakChoke, StepIn
from affray.rules.winterdawn.attack import attack_test, forecast_attack, forecast_committed, leads
from affray.rules.winterdawn.damage import add_basic_damage, add_likely_damage
from affray.rules.winterdawn.holds import CHOKED_SINCE
from affray.rules.winterdawn.hooks import ACTION, REACTION, Exchange
from affray.sim.core.options import Forecast, Option
from affray.sim.core.units import DOWN

SPEAR = SWORD | {"name": "spear", "skill": "polearms", "range": "long"}
WIZARD = warrior(skills={"evocation": 4}, spells=[{"name": "fireball", "skill": "evocation"}])


def action(unit, name, detail=None):
    return next(
        each for each in unit.creature.menu if each.name == name and detail in (None, each.detail)
    )


def acting(table, name="ann"):
    unit = table[name]
    unit.is_acting = unit.can_hold = True
    unit.action_points, unit.movement = 1, 18
    return unit


def forecast_of(table, name, target=None, detail=None):
    battle, ann = table.battle, acting(table)
    means = action(ann, name, detail)
    option = means.aim(battle, ann, table[target]) if target else means.options(battle, ann)[0]
    return means.forecast(battle, ann, option)


def blow(table, attacker, target):
    return attack_test(table.battle, attacker, target, attacker.weapon, ACTION)


@pytest.mark.parametrize("bonus", [-2, 0, 2])
@pytest.mark.parametrize("hits_a_die", [1, 2])
@pytest.mark.parametrize("parried", [0, 1, 30])
def test_likely_damage_is_the_sum_over_every_number_of_hits(bonus, hits_a_die, parried):
    table = duel(warrior(rank=5), warrior(shield=1))
    battle, ann, bob = table.battle, table["ann"], table["bob"]
    hits = leads(blow(table, ann, bob), blow(table, bob, ann))
    exchange = Exchange(battle, ann, bob, ann.weapon, 0)
    exchange.hits_a_die, exchange.damage_bonus = hits_a_die, bonus
    whole, parts = Forecast(), Forecast()
    add_likely_damage(battle, whole, exchange, hits, parried)
    for count in range(1, hits.high + 1):
        add_basic_damage(battle, parts, exchange, count - parried, hits.exactly(count))
    assert (whole.harm, whole.finish) == pytest.approx((parts.harm, parts.finish))


def test_an_attack_is_worth_more_if_it_spends_the_target_s_dice_ahead_of_an_ally():
    def dealt(initiative):
        red = {"ann": (warrior(), [2, 2]), "cat": (warrior(), [6, 2])}
        table = skirmish(red, {"bob": (warrior(), [4, 2])})
        table["cat"].initiative = initiative
        plain = forecast_attack(table.battle, blow(table, table["ann"], table["bob"]))
        return forecast_of(table, "attack", "bob").dealt - plain.dealt

    assert dealt(1) > 0.02
    assert dealt(20) == 0


def test_an_approach_counts_the_dice_that_its_target_spends_on_an_attack_of_opportunity():
    table = duel(bob=warrior(SPEAR), apart=6)
    battle, ann, bob = table.battle, acting(table), table["bob"]
    approach = action(ann, "approach")
    option = approach.aim(battle, ann, bob)
    walk = Forecast()
    battle.rules.forecast_walk(battle, ann, option.route, walk)
    way = approach.forecast_way(battle, ann, option)
    assert way.risk == walk.risk > 0
    assert way.harm + way.dealt > walk.dealt + 0.05
    assert bob.reaction_dice == 0


def test_an_attack_of_opportunity_counts_the_blow_that_it_leaves_unparried():
    table = duel()
    ann, bob = acting(table), table["bob"]
    attack = attack_test(table.battle, bob, ann, bob.weapon, REACTION)
    plain = forecast_attack(table.battle, attack)
    assert forecast_committed(table.battle, attack).risk > plain.risk + 0.05
    ann.action_points = 0
    assert forecast_committed(table.battle, attack).risk == plain.risk


@pytest.mark.parametrize(("apart", "pays"), [(2, False), (11, False), (15, True), (21, False)])
def test_holding_pays_only_if_a_foe_out_of_reach_could_come_within_it(apart, pays):
    assert (forecast_of(duel(apart=apart), "hold").dealt > 0) == pays


def test_holding_does_not_pay_against_a_foe_who_has_had_its_turn():
    table = duel(apart=15)
    table["bob"].initiative = 20
    assert forecast_of(table, "hold").worth() == 0


def test_a_step_counts_the_attacks_of_opportunity_of_all_but_the_loser():
    def risk(others):
        blue = {"bob": (warrior(SPEAR), [5, 2]), **others}
        table = skirmish({"ann": (warrior(), [2, 2])}, blue)
        battle, ann, bob = table.battle, table["ann"], table["bob"]
        step = StepIn("step", 1)
        exchange = Exchange(battle, ann, bob, ann.weapon, 1)
        option = Option(step, 0, bob.index, [ann.position + 1], amount=1)
        return step.forecast_response(battle, ann, exchange, option).risk

    assert risk({}) == 0
    assert risk({"dan": (warrior(), [0, 2])}) > 0


def test_only_a_shooter_is_forecast_to_gain_by_lying_down():
    assert forecast_of(duel(warrior(BOW), warrior(BOW), 8), "go_prone").taken < 0
    assert forecast_of(duel(warrior(), warrior(BOW), 8), "go_prone").worth() < 0


def test_prudence_is_forecast_to_cost_a_swordsman_more_than_it_saves():
    table = duel(warrior(), warrior(BOW), 8)
    assert forecast_of(table, "call_on_virtue", detail="prudent").worth() < 0


def test_a_caster_in_its_own_blast_is_a_loss_like_any_ally():
    table = duel(WIZARD, warrior(BOW), 1)
    (loss,) = forecast_of(table, "cast", "bob").losses
    assert (loss.unit, loss.is_ally) == (table["ann"].index, True)
    assert loss.harm > 0
    assert loss.finish > 0


def test_burning_a_fallen_ally_to_death_is_a_whole_life_lost():
    def taken(cell):
        red = {"ann": (WIZARD, [0, 0]), "cat": (warrior(), [cell, 0])}
        table = skirmish(red, {"bob": (warrior(), [20, 0])}, grid("." * 24))
        table.battle.set_status(table["cat"], DOWN, "test")
        return forecast_of(table, "cast", "bob").taken

    assert 0.7 < taken(19) - taken(1) <= 1


def test_breaking_a_choke_is_worth_the_chance_of_passing_out():
    table = duel(apart=1)
    battle, ann, bob = table.battle, table["ann"], table["bob"]
    ann.set_amount(CHOKED_SINCE, battle.round)
    control = BreakChoke("break_choke", 2)
    exchange = Exchange(battle, ann, bob, ann.weapon, 2)
    forecast = control.forecast_response(battle, ann, exchange, Option(control, 0, amount=2))
    assert forecast.taken == pytest.approx(-3 / 8)  # no MoS on a d8
