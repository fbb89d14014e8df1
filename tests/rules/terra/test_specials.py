import pytest
from tabletop import HALL, Table, scenario

from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST
from affray.sim.core.units import DEAD, DOWN, FIGHTING, FLEEING

PASS, FAIL = 1, 20


def npc(weapon=None, **fields):
    """5 Grit and abilities of 10."""
    return {"grit": 5, "weapons": [{"name": "maul", "damage": "d12", **(weapon or {})}], **fields}


def able(trigger, *effects, **keys):
    return {"abilities": [{"name": "knack", "trigger": trigger, "effects": list(effects), **keys}]}


def action(*effects, **keys):
    return able("action", *effects, range=1, **keys)


def fight(ann=None, bob=None, curse=None, board=HALL, **others):
    """Ann is the only PC. Cat keeps the fight going if Bob falls."""
    red = {"ann": ((ann or npc()) | {"pc": True}, "hall")}
    blue = {"bob": bob or npc(), "cat": npc(fearless=True), **others}
    document = scenario("terra", board, red=red, blue={k: (v, "hall") for k, v in blue.items()})
    return Table(document | ({} if curse is None else {"conditions": {"curse": curse}}))


def play(table, wish, *dice, **wishes):
    """Ann goes first."""
    return table.round([PASS] * (table.battle.round == 0) + list(dice), ann=[wish], **wishes)


def test_resistance_comes_after_armour():
    table = play(fight(bob=npc(grit=30, armour=2, resist="physical")), "attack bob", 9)
    assert table["bob"].grit == 27
    mean = sum(max(0, face - 2) // 2 for face in range(1, 11)) / 12
    assert table.forecasts["attack bob"].harm == pytest.approx(mean / 40)


def test_critical_harm_is_a_critical():
    ann = npc(**able("critical", {"kill": True}))
    assert play(fight(ann), "attack bob", 8, PASS)["bob"].status == FIGHTING
    assert play(fight(ann), "attack bob", 8, FAIL)["bob"].status == DEAD


def test_the_chance_of_a_critical_is_that_of_a_failed_save():
    table = fight()
    battle, ann = table.battle, table["ann"]
    chance = battle.rules.mechanics.chance_of_critical(
        battle, ann, table["bob"], ann.creature.weapons[0], Forecast()
    )
    assert chance == pytest.approx(sum(1 - (15 - face) / 20 for face in range(6, 11)) / 12)


def test_an_ability_s_attack_is_a_d20_and_can_be_critical():
    effects = {"damage": 8}, {"kill": True, "outcome": "critical"}
    ann = npc(insight=12, **action(*effects, attack={"roll": "insight", "bonus": 2}))
    assert play(fight(ann), "ability bob", 15)["bob"].grit == 5
    assert play(fight(ann), "ability bob", 14, PASS)["bob"].status == FIGHTING
    table = play(fight(ann), "ability bob", 14, FAIL)
    assert table["bob"].status == DEAD
    assert table.forecasts["ability bob"].chance == pytest.approx(0.7)


def test_a_troll_ignores_critical_harm_and_fights_to_its_last_prowess():
    table = play(fight(bob=npc(immune="criticals")), "attack bob", 10)
    assert (table["bob"].status, table.forecasts["attack bob"].finish) == (FIGHTING, 0)
    assert play(table, "attack bob", 5)["bob"].status == DEAD


FLURRY = able("action", {"attack": "maul"}, {"attack": "maul"}, {"heal": "damage", "on": "self"})


def test_of_an_ability_s_attacks_on_one_target_only_the_highest_die_counts():
    table = fight(npc(grit=20, **FLURRY), npc(grit=30))
    table["ann"].grit = 1
    play(table, "ability bob", 7, 4)
    assert (table["bob"].grit, table["ann"].grit) == (23, 8)
    dice = [face if face <= 10 else 0 for face in range(1, 13)]
    mean = sum(max(one, other) for one in dice for other in dice) / 144
    assert table.forecasts["ability bob"].harm == pytest.approx(mean / 40)


def test_an_ability_s_attacks_on_two_targets_both_count():
    table = fight(npc(**FLURRY)).round([PASS, 3, 4], ann=["ability bob", "attack cat"])
    assert (table["bob"].grit, table["cat"].grit) == (2, 1)


def test_a_counterattack_does_not_disturb_the_attacks_of_a_phase():
    bob = npc(grit=30, **able("struck", {"attack": "maul"}))
    table = play(fight(bob=bob), "attack bob", 7, 2, 1, bob=["attack ann"])
    assert (table["bob"].grit, table["ann"].grit) == (23, 2)


def cursed(curse, **fields):
    return fight(npc(**fields, **able("fight_start", {"condition": "curse"})), npc(grit=30), curse)


def test_advantage_is_enhanced_and_disadvantage_impaired():
    assert play(cursed({"advantage": "attack"}), "attack bob", 3, 8)["bob"].grit == 22
    assert play(cursed({"disadvantage": "attack"}), "attack bob", 3, 8)["bob"].grit == 27


def test_an_added_die_raises_the_limit_for_both_weapons():
    table = cursed({"modifiers": {"attack": "1d4"}}, weapon={"damage": "d12+d12"})
    assert play(table, "attack bob", 3, 12, 2)["bob"].grit == 18


def test_a_miss_is_rolled_again_and_a_parry_lowers_the_limit():
    lucky = npc(**able("would_miss", {"change_roll": "reroll"}))
    assert play(fight(lucky), "attack bob", 12, 2)["bob"].grit == 3
    bob = npc(**able("would_be_hit", {"change_roll": "failure"}))
    assert play(fight(npc({"damage": "d8+d8"}), bob), "attack bob", 5, 2)["bob"].grit == 5


def test_a_modifier_to_saves_moves_the_limit():
    ann = npc(**action({"condition": "curse"}))
    ann["abilities"][0] |= {"name": "hex"}
    ann["abilities"] += action({"damage": 1}, save={"roll": "prowess"})["abilities"]
    table = play(fight(ann, curse={"modifiers": {"saves": -3}}), "ability hex bob")
    assert play(table, "ability knack bob", 8)["bob"].grit == 4


def test_an_ally_takes_the_blow():
    table = fight(dan=npc(**able("ally_attacked", {"intercept": True})))
    play(table, "attack bob", 4)
    assert (table["bob"].grit, table["dan"].grit) == (5, 1)


def test_a_declared_attack_is_lost_if_its_maker_is_stunned_meanwhile():
    stun = able("miss", {"condition": "curse"}, targets="allies", burst=1)
    table = fight(bob=npc(**stun), curse={"prevents": "actions"})
    table.round([PASS, 12], bob=["attack ann"], cat=["attack ann"])
    assert table["cat"].attacks == 0


def test_a_turn_ends_after_its_attack_has_landed():
    ann = npc(**able("turn_start", {"modifier": "damage", "amount": 2, "ends_on": "turn_end"}))
    table = play(fight(ann), "attack bob", 1)
    assert (table["bob"].grit, table["ann"].effects) == (2, ())


def test_a_mode_spends_a_shared_resource():
    ann = npc(
        {"modes": [{"name": "sweep", "blast": 1, "spend": {"cells": 1}}]}, resources={"cells": 1}
    )
    table = play(fight(ann), "attack bob (sweep)", 1, 2)
    assert (table["bob"].grit, table["cat"].grit) == (4, 3)
    assert not table.round().was_offered("ann", "attack (sweep)")


def test_darkvision_ignores_the_dark():
    dark = {"kind": "areas", "areas": {"hall": {"light": "dark"}}}
    play(fight(board=dark), "attack bob", 1, 1)
    play(fight(npc(senses={"darkvision": 6}), board=dark), "attack bob", 1)


def test_one_who_stays_up_keeps_its_prowess():
    bob = npc(**able("would_fall", {"rise": 2}, uses=1))
    table = play(fight(bob=bob), "attack bob", 8, FAIL)
    assert (table["bob"].status, table["bob"].grit, table["bob"].abilities[0]) == (FIGHTING, 2, 7)
    assert play(table, "attack bob", 8, FAIL)["bob"].status == DOWN


def test_the_risen_get_their_turns_again():
    bob = npc(**able("death", {"rise": "50%", "rounds": 1}, uses=1))
    table = play(fight(bob=bob), "attack bob", 8, FAIL).round([1], bob=["attack ann"])
    assert (table["bob"].grit, table["bob"].abilities[0]) == (0, 8)


def test_a_split_shares_grit_and_prowess():
    table = play(fight(bob=npc(grit=12, **able("hurt", {"split": 2, "limit": 2}))), "attack bob", 2)
    pieces = [unit for unit in table.battle.units if unit.creature is table["bob"].creature]
    assert [(unit.grit, unit.abilities[0]) for unit in pieces] == [(0, 10)] * 2


def test_a_drain_takes_grit_and_then_prowess_until_a_long_rest():
    table = play(fight(npc(**action({"drain": "max_health", "amount": 8}))), "ability bob")
    bob = table["bob"]
    assert (bob.sheet.grit, bob.abilities[0], bob.health()) == (0, 7, pytest.approx(7 / 15))
    rested = bob.creature.spawn(table.battle, 1, 1)
    with table.script([4]):
        table.battle.rules.mechanics.carry(table.battle, rested, bob, LONG_REST)
    assert (rested.sheet, rested.abilities[0]) == (bob.creature.sheet, 10)
    assert play(table, "ability bob")["bob"].status == DEAD


def test_drained_armour_stops_less():
    table = fight(npc(**able("hit", {"drain": "armour", "amount": 1})), npc(grit=30, armour=2))
    assert play(play(table, "attack bob", 5), "attack bob", 5)["bob"].grit == 23


def test_an_ability_tests_morale_except_that_of_the_fearless():
    ann = npc(**action({"morale": "check"}))
    assert play(fight(ann), "ability bob", FAIL)["bob"].status >= FLEEING
    assert play(fight(ann), "ability cat")["cat"].status == FIGHTING


def test_immunity_to_fear_covers_morale_and_panic():
    assert play(fight(dan=npc(immune="fear")), "attack bob", 8, FAIL)["dan"].status == FIGHTING
    table = fight(npc(grit=0, resolve=1, immune="fear"))
    assert table.round([PASS, 6, 1, 1], ann=["attack bob", "effort"]).events("roll", "panic") == []


def test_a_critical_drains_the_one_whom_it_takes_down():
    ann = npc(**able("critical", {"drain": "insight", "amount": 3}))
    table = play(fight(ann), "attack bob", 8, FAIL)
    assert (table["bob"].status, [row.amount for row in table.events("drain")]) == (DOWN, [3])
