"""What the keys that all systems share mean in WinterDawn."""

import pytest
from tabletop import HALL, Table, scenario
from winterdawn_table import (
    BOW,
    FIELD,
    KNIFE,
    SWORD,
    duel,
    mos,
    new_round,
    results,
    skirmish,
    strike,
    turn,
    warrior,
)

from affray import InputError
from affray.rules.winterdawn.conditions import PRONE
from affray.rules.winterdawn.holds import GRAPPLED, take_hold
from affray.rules.winterdawn.turns import TURN
from affray.sim.core.options import Forecast
from affray.sim.core.resources import LONG_REST, SHORT_REST
from affray.sim.core.units import DEAD, DOWN, FIGHTING, FLEEING, NOBODY

TORCH = SWORD | {"damage_type": "burning"}
FIREBALL = {"skills": {"fire": 2}, "spells": [{"name": "fireball", "skill": "fire"}]}


def ability(trigger, *effects, **keys):
    return {"name": "trick", "trigger": trigger, "effects": list(effects), **keys}


def able(trigger, *effects, weapon_held=SWORD, **keys):
    return warrior(weapon_held, abilities=[ability(trigger, *effects, **keys)])


def afflicted(condition, ann=None, board=FIELD):
    """A duel in which Bob has a condition of the user's own."""
    places = ("hall", "hall") if board is not FIELD else ([2, 2], [4, 2])
    red, blue = {"ann": (ann or warrior(), places[0])}, {"bob": (warrior(), places[1])}
    table = Table(
        scenario("winterdawn", board, red=red, blue=blue) | {"conditions": {"hexed": condition}}
    )
    table["ann"].initiative = 1
    table["bob"].facing = 3
    new_round(table).battle.impose(table["bob"], table.battle.rules.mechanics.conditions["hexed"])
    return table


def boxes(unit):
    return sum(unit.ticks)


# Damage


@pytest.mark.parametrize("word", ["fire", "burning"])
@pytest.mark.parametrize(("key", "left"), [("immune", 0), ("resist", 1), ("vulnerable", 4)])
def test_resistance_comes_after_armour(word, key, left):
    table = duel(warrior(TORCH), warrior(natural_armour={"fire": 1}, **{key: word}))
    assert boxes(strike(table, 4, 1, mos(3))["bob"]) == left


def test_an_ability_and_its_condition_may_say_fire():
    bob = able("hurt", {"heal": 1}, when="damage_type == 'fire' and self.hurt_by('fire')")
    table = duel(able("action", {"damage": 2, "type": "fire"}, range=5), bob)
    assert boxes(turn(table, "ann", "ability bob")["bob"]) == 1
    assert table.events("damage")[0].name == "burning"


def test_a_hazard_may_say_fire():
    hazard = {"name": "embers", "trigger": "round", "effects": [{"damage": 1, "type": "fire"}]}
    red, blue = {"ann": (warrior(immune="burning"), "hall")}, {"bob": (warrior(), "hall")}
    table = Table(scenario("winterdawn", HALL, red=red, blue=blue) | {"hazards": [hazard]})
    with table.script([1] * 4):
        table.battle.advance()
        table.battle.advance()
    assert (boxes(table["ann"]), boxes(table["bob"])) == (0, 1)


def test_the_default_damage_type_is_one_that_the_target_feels():
    sword = SWORD | {"damage_type": ["cutting", "piercing"]}
    ann = able("hit", {"damage": 1}, when="damage_type == 'piercing'", weapon_held=sword)
    table = strike(duel(ann, warrior(immune="cutting")), 4, 1, mos(2))
    assert boxes(table["bob"]) == 3
    assert table.forecasts["attack bob"].harm > 0


@pytest.mark.parametrize(("tags", "left"), [([], 0), (["silver"], 2)])
def test_a_thrown_weapon_keeps_its_tags(tags, left):
    table = duel(warrior(KNIFE | {"tags": tags}), warrior(immune=[{"unless": "silver"}]), apart=4)
    turn(table, "ann", "throw_weapon bob", dice=[*mos(4), 1, *mos(2)])
    assert boxes(table["bob"]) == left
    assert (table.forecasts["throw_weapon bob"].harm > 0) == bool(tags)


def test_a_fireball_is_magic_and_can_be_countered():
    bob = able(
        "reaction",
        {"counter": True},
        after="foe_uses_ability",
        when="ability.is('magic')",
        range=20,
    )
    table = turn(duel(warrior(**FIREBALL), bob, apart=9), "ann", "cast bob", bob=["ability"])
    assert table.events("lapse")[0].detail == "countered"


def test_a_fireball_is_resisted():
    table = duel(warrior(**FIREBALL), warrior(resist="fire"), apart=9)
    assert boxes(turn(table, "ann", "cast bob", dice=[*mos(2), *mos(4, 2), 1])["bob"]) == 2


# Attack rolls


def test_advantage_is_a_die_and_disadvantage_a_malus():
    table = duel(able("aura", {"advantage": "attack"}))
    assert results(turn(table, "ann", "attack bob", dice=mos(1, 4) + mos(1))) == (1, 1)
    assert results(strike(duel(able("aura", {"disadvantage": "attack"})), 2, 1)) == (1, 1)


def test_added_dice_give_bonus_dice():
    table = duel(able("turn_start", {"modifier": "attack", "amount": "1d2"}))
    assert results(turn(table, "ann", "attack bob", dice=[2, *mos(1, 5), *mos(1)])) == (1, 1)


def test_a_parry_takes_mos():
    table = duel(bob=able("would_be_hit", {"change_roll": -2}))
    assert results(strike(table, 3, 1)) == (1, 1)


def test_both_sides_roll_again():
    table = duel(able("would_miss", {"change_roll": "reroll"}))
    assert results(strike(table, 1, 3, mos(2), mos(2))) == (2, 2)


def test_one_who_steps_into_a_blow_takes_it_wherever_it_stands():
    cat = able("ally_attacked", {"intercept": True}, range=3)
    table = skirmish(
        {"ann": (warrior(), [2, 2])}, {"bob": (warrior(), [4, 2]), "cat": (cat, [6, 2])}
    )
    strike(table, 4, 1, mos(2))
    assert (results(table), boxes(table["bob"]), boxes(table["cat"])) == ((4, 1), 0, 2)


@pytest.mark.parametrize(
    ("faces", "immune", "left"),
    [([4, 4, 4], [], 1), ([8, 4, 1], [], 0), ([4, 4, 4], ["criticals"], 0)],
)
def test_a_flawless_success_is_a_critical_hit(faces, immune, left):
    table = duel(able("critical", {"damage": 1}), warrior(immune=immune))
    assert boxes(turn(table, "ann", "attack bob", dice=[*faces, *mos(2), 1])["bob"]) == left


def test_the_chance_of_a_critical_hit_is_exact():
    table = duel(warrior(rank=1), warrior(rank=0))
    attack = turn(table, "ann", "attack bob", dice=[4, 1, 4]).forecasts["attack bob"]
    ann, bob = new_round(table)["ann"], table["bob"]
    chance = table.battle.rules.mechanics.chance_of_critical(
        table.battle, ann, bob, ann.weapon, Forecast(attack.chance)
    )
    assert chance == pytest.approx((5 / 8) ** 2 - (4 / 8) ** 2 / 8)


def test_a_miss_is_announced():
    assert boxes(strike(duel(able("miss", {"damage": 1})), 1, 1)["bob"]) == 1


@pytest.mark.parametrize(("against", "defence"), [("reflex", [4]), ("melee", mos(1))])
def test_an_ability_rolls_a_skill_to_hit(against, defence):
    attack = {"roll": "thrown", "bonus": 1, "against": against}
    table = duel(able("action", {"damage": 2}, range=5, attack=attack))
    table["ann"].reaction_points = 0
    turn(table, "ann", "ability bob", dice=mos(2, 4) + defence)
    assert (results(table), boxes(table["bob"])) == ((2, 1), 2)


def test_each_attack_of_an_ability_has_a_whole_pool_and_ends_the_action():
    claws = SWORD | {"name": "claws", "hands": 0}
    ann = able("action", {"attack": "sword"}, {"attack": "claws"}) | {"weapons": [SWORD, claws]}
    table = turn(duel(ann), "ann", "ability bob", dice=[*mos(1), *mos(1), *mos(1), 4])
    assert [row.name for row in table.events("attack")] == ["sword", "claws"]
    assert (boxes(table["bob"]), table["ann"].can_hold) == (1, False)


# Weapons


def test_modes_are_one_weapon():
    sword = SWORD | {"modes": [{"name": "hilt", "range": "close", "malus": 1}]}
    table = turn(duel(warrior(sword), apart=1), "ann", "attack (hilt)", dice=mos(2) + mos(2))
    assert (results(table), table["ann"].weapon.name) == ((1, 1), "sword")


def test_a_thrown_mode_leaves_the_hand():
    thrown = {"name": "hurled", "range": "far", "increment": 9, "skill": "thrown"}
    table = duel(warrior(SWORD | {"modes": [thrown]}), apart=6)
    assert turn(table, "ann", "attack (hurled)", dice=[*mos(1), 4])["ann"].weapon.name == "fists"


def test_a_two_handed_mode_needs_a_free_hand():
    with pytest.raises(InputError, match="its other hand is full"):
        duel(warrior(SWORD | {"modes": [{"name": "both", "hands": 2}]}, shield=1))


def test_basic_draws_another_weapon_when_it_runs_out():
    ann = warrior(resources={"arrows": 1}, weapons=[BOW | {"spend": {"arrows": 1}}, SWORD])
    table = turn(duel(ann, apart=5, basic=["ann"]), "ann", dice=[*mos(1), 4])
    new_round(table)["bob"].reaction_points = 0
    turn(table, "ann", dice=mos(1) + mos(1))
    assert [row.name for row in table.events("attack")] == ["bow", "sword"]


# Restrictions and immunities


def test_without_reactions_there_is_no_defence():
    table = afflicted({"prevents": "reactions"})
    assert results(turn(table, "ann", "attack bob", dice=[*mos(1), 4])) == (1, 0)


def test_one_who_cannot_move_does_not_run_roll_or_leap():
    table = turn(afflicted({"prevents": "moving"}, warrior(**FIREBALL)), "bob")
    assert not any(table.was_offered("bob", each) for each in ("run", "dodge_roll", "move"))
    table["bob"].reaction_points = 0
    assert boxes(turn(table, "ann", "cast bob", dice=[*mos(1), 4])["bob"]) == 1


def test_half_speed_still_covers_an_area():
    board = {"kind": "areas", "areas": {"hall": {"links": ["yard"]}, "yard": {}}}
    table = afflicted({"half_speed": True}, board=board)
    table["ann"].reaction_points = 0
    assert turn(table, "bob", "move yard").where("bob") == "yard"


def test_one_who_never_provokes_is_not_attacked_on_the_way():
    table = duel(warrior(immune="opportunity_attacks"), apart=6)
    assert turn(table, "ann", "approach bob").forecasts["approach bob"].risk == 0
    assert not table.was_offered("bob", "attack_of_opportunity")


@pytest.mark.parametrize(
    ("immune", "control"),
    [
        ("forced_movement", "push"),
        ("forced_movement", "drag"),
        ("prone", "throw"),
        ("pinned", "pin"),
        ("choked", "choke"),
    ],
)
def test_an_immunity_stops_a_control_effect(immune, control):
    for words in ([], [immune]):
        table = duel(warrior(KNIFE), warrior(KNIFE, immune=words), apart=1)
        take_hold(table.battle, table["ann"], table["bob"])
        assert strike(table, 4, 2, mos(0)).was_offered("ann", control) != bool(words)


@pytest.mark.parametrize(
    ("damage_type", "word"),
    [("cutting", "bleeding"), ("bludgeoning", "stun"), ("bludgeoning", "stunned")],
)
def test_a_major_injury_s_ailment_can_be_blocked(damage_type, word):
    table = duel(warrior(SWORD | {"damage_type": damage_type}), warrior(immune=word))
    assert boxes(strike(table, 4, 1, mos(4))["bob"]) == 4
    assert table.events("condition") == []


def test_bleeding_and_a_grapple_can_be_cured():
    table = duel(bob=able("turn_start", {"cure": ["bleeding", "grappled"]}))
    assert strike(table, 4, 1, mos(4))["bob"].bleeding == [2]
    take_hold(table.battle, table["ann"], table["bob"])
    bob = turn(table, "bob")["bob"]
    assert (bob.bleeding, bob.has(GRAPPLED), table["ann"].grappling) == ([], False, NOBODY)


def test_the_fearless_do_not_break_and_cannot_be_intimidated():
    table = duel(bob=warrior(immune="fear", spirit=3))
    bob = strike(table, 4, 1, mos(0))["bob"]
    assert (bob.spirit, bob.status) == (0, FIGHTING)
    assert not table.was_offered("ann", "intimidate")


@pytest.mark.parametrize(("face", "status"), [(4, FIGHTING), (3, FLEEING)])
def test_a_check_of_morale_is_one_mos_of_ego(face, status):
    table = duel(able("action", {"morale": "check"}, range=5))
    assert turn(table, "ann", "ability bob", dice=[face])["bob"].status == status


def test_the_rallied_have_spirit_for_their_pools():
    cat = able("action", {"morale": "rally"}, burst=9, targets="allies")
    table = skirmish(
        {"ann": (warrior(), [2, 2])}, {"bob": (warrior(), [4, 2]), "cat": (cat, [9, 2])}
    )
    table["bob"].spirit = 3
    assert strike(table, 4, 1, mos(0))["bob"].status == FLEEING
    bob = turn(table, "cat", "ability")["bob"]
    assert (bob.status, bob.spirit) == (FIGHTING, 3)


# Falling, drain and forms


def test_one_kept_from_falling_stays_on_its_feet():
    bob = strike(duel(bob=able("would_fall", {"rise": 1}, uses=1)), 4, 1, mos(5))["bob"]
    assert (bob.status, boxes(bob), bob.bleeding, bob.has(PRONE)) == (FIGHTING, 11, [], False)


def test_one_who_may_rise_keeps_its_place_in_the_order():
    table = strike(duel(bob=able("death", {"rise": "50%", "rounds": 1}, uses=1)), 4, 1, mos(5), [1])
    assert table["bob"].status == DOWN
    battle = new_round(table).battle
    assert any((e.kind, e.unit, e.round) == (TURN, 1, battle.round) for e in battle.agenda.entries)


def drained(name, amount, **bob):
    table = duel(able("action", {"drain": name, "amount": amount}, range=5), warrior(**bob))
    return turn(table, "ann", "ability bob")


def test_a_drained_attribute_takes_spirit_with_it_until_a_long_rest():
    table = drained("sagacity", 3)
    bob, mechanics = table["bob"], table.battle.rules.mechanics
    assert (bob.sheet.attributes[5], bob.sheet.spirit, bob.spirit) == (5, 21, 21)
    for rest, wisdom in ((SHORT_REST, 5), (LONG_REST, 8)):
        fresh = bob.creature.spawn(table.battle, bob.index, bob.side)
        mechanics.carry(table.battle, fresh, bob, rest)
        assert fresh.sheet.attributes[5] == wisdom
    for points in (1, 2):
        mechanics.drain(fresh, "wisdom", points)
    assert fresh.sheet is bob.sheet


@pytest.mark.parametrize(("name", "amount"), [("power", 8), ("max_health", 12)])
def test_a_drain_to_nothing_kills(name, amount):
    assert drained(name, amount - 1)["bob"].status == FIGHTING
    assert drained(name, amount)["bob"].status == DEAD


def test_drained_boxes_cannot_be_healed():
    table = drained("max_health", 2)
    assert (table.battle.rules.mechanics.heal(table["bob"], 9), boxes(table["bob"])) == (0, 2)


def test_drained_armour_is_less_against_every_type():
    bob = drained("armour", 2, armour={"cutting": 3}, natural_armour={"piercing": 1})["bob"]
    assert (bob.protection(0), bob.protection(1)) == (0, 1)


def test_another_form_keeps_its_shares_of_boxes_and_spirit():
    ann = able("action", {"form": "bob"}) | {"spirit": 12}
    table = duel(ann, warrior(KNIFE, injuries="(3+1)*6"), apart=9)
    table["ann"].ticks, table["ann"].spirit = [2, 2, 2], 6
    ann = turn(table, "ann", "ability")["ann"]
    assert (ann.ticks, ann.spirit, ann.weapon.name) == ([2] * 6, 12, "knife")


def test_a_turn_s_end_is_announced_once_though_it_is_split():
    table = duel(able("turn_end", {"damage": 1}))
    assert boxes(turn(table, "ann", "hold")["ann"]) == 0
    assert boxes(turn(table, "ann")["ann"]) == 1
