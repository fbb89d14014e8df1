"""What the shared keys of abilities mean in Shroud."""

import pytest
from tabletop import HALL, Table, scenario

from affray.rules.shroud.damage import DYING
from affray.rules.shroud.turns import take_turn
from affray.sim.core.units import DEAD, DOWN, FIGHTING, FLEEING

SWORD = {"name": "sword", "damage": 4}
BOMB = {"name": "bomb", "damage": 4, "range": 6, "area": 1, "damage_type": "fire"}
CONDITIONS = {
    "stone": {"defeated": True},
    "charmed": {"prevents": ["attacking_source"]},
    "eaten": {"swallowed": True},
}


def someone(*abilities, weapon=SWORD, **keys):
    return {"hp": 20, "ac": 3, "sw": 3, "weapons": [weapon], "abilities": list(abilities), **keys}


def ability(trigger, *effects, **keys):
    return {"name": "knack", "trigger": trigger, "effects": list(effects), **keys}


def lay_out(ann=None, bob=None, bea=None, more=None):
    blue = {"bob": (bob or someone(), "hall"), "bea": (bea or someone(), "hall")}
    document = scenario("shroud", HALL, red={"ann": (ann or someone(), "hall")}, blue=blue)
    document["creatures"] |= more or {}
    return Table(document | {"conditions": CONDITIONS})


def turn(table, name, *wishes, dice=()):
    with table.script(dice, **{name: wishes}):
        take_turn(table.battle, table[name])
    return table


def impose(table, name, condition, source):
    definition = table.battle.rules.mechanics.conditions[condition]
    table.battle.impose(table[name], definition, source=table[source].index)


def hurt(table, name, amount):
    table.battle.rules.mechanics.hurt(table.battle, table["ann"], table[name], amount, "")


@pytest.mark.parametrize(
    ("key", "hp", "chance"), [("advantage", 16, 0.75), ("disadvantage", 20, 0.25)]
)
def test_advantage_is_the_better_of_two_dice(key, hp, chance):
    table = turn(
        lay_out(someone(ability("aura", {key: "attack"}))), "ann", "attack bob", dice=[1, 6]
    )
    assert (table["bob"].hp, table.forecasts["attack bob"].chance) == (hp, chance)


def test_a_miss_is_rolled_again_and_a_narrow_hit_parried():
    lucky = someone(ability("would_miss", {"change_roll": "reroll"}))
    table = lay_out(lucky, someone(ability("would_be_hit", {"change_roll": -1})))
    assert turn(table, "ann", "attack bob", dice=[1, 4])["bob"].hp == 20
    assert turn(table, "ann", "attack bob", dice=[1, 5])["bob"].hp == 16


def test_an_ally_takes_the_blow():
    table = lay_out(bea=someone(ability("ally_attacked", {"intercept": True})))
    turn(table, "ann", "attack bob", dice=[6])
    assert (table["bob"].hp, table["bea"].hp) == (20, 16)


def test_an_ability_rolls_against_ac():
    table = lay_out(someone(ability("action", {"damage": 3}, attack={"bonus": 1})))
    assert [turn(table, "ann", "ability bob", dice=[d])["bob"].hp for d in (2, 3)] == [20, 17]


def test_resisted_damage_does_not_cross_the_threshold():
    table = turn(lay_out(bob=someone(wt=3, resist="all")), "ann", "attack bob", dice=[6])
    assert (table["bob"].hp, table["bob"].wounds) == (18, 0)
    assert table.forecasts["attack bob"].harm == pytest.approx(0.5 * 2 / 20)


def test_one_that_stays_up_is_not_dying():
    table = lay_out(bob=someone(ability("would_fall", {"rise": 2}), hp=3))
    bob = turn(table, "ann", "attack bob", dice=[6])["bob"]
    assert (bob.status, bob.hp, bob.has(DYING)) == (FIGHTING, 2, False)


def test_drain_takes_armour_down_to_1_and_life_down_to_death():
    drains = [{"drain": "armour", "amount": 5}, {"drain": "max_health", "amount": 10}]
    table = lay_out(someone(ability("hit", *drains)))
    assert turn(table, "ann", "attack bob", dice=[6])["bob"].sheet.ac == 1
    assert turn(table, "ann", "attack bob", dice=[2])["bob"].status == DEAD


def test_a_change_to_saves_helps_against_what_a_weapon_inflicts():
    steady = someone(ability("aura", {"modifier": "saves", "amount": 1}))
    table = lay_out(someone(weapon=SWORD | {"afflictions": 1}), steady)
    assert turn(table, "ann", "attack bob", dice=[6, 3])["bob"].afflictions == 0
    assert turn(table, "ann", "attack bea", dice=[6, 3])["bea"].afflictions == 1


def test_a_blast_spares_the_unconscious_who_are_immune():
    table = lay_out(someone(weapon=BOMB), bea=someone(immune="fire"))
    hurt(table, "bea", 20)
    assert turn(table, "ann", "attack bob", dice=[1])["bea"].wounds == 1
    assert not turn(table, "ann").was_offered("ann", "finish_off")


def test_a_blast_from_inside_a_foe_catches_nobody_outside():
    table = lay_out(someone(weapon=BOMB))
    impose(table, "ann", "eaten", "bob")
    turn(table, "ann", "attack bob", dice=[6])
    assert (table["bob"].hp, table["bea"].hp) == (16, 20)


def test_the_insane_obey_immunity_to_fear_and_charms():
    table = lay_out(someone(immune="fear"))
    table["ann"].afflictions = 3
    assert turn(table, "ann", dice=[1])["ann"].is_fighting()
    impose(table, "ann", "charmed", "bob")
    for face in (1, 2):
        turn(table, "ann", dice=[3, face, 6])
    assert [table[name].hp for name in ("ann", "bob", "bea")] == [16, 20, 16]


def test_the_fearless_pass_a_check_of_morale():
    scream = someone(ability("turn_end", {"morale": "check"}, burst=6))
    table = turn(lay_out(scream, someone(fearless=True)), "ann", dice=[3])
    assert (table["bob"].status, table["bea"].status) == (FIGHTING, FLEEING)


def test_a_frail_form_mends_no_wounds():
    bat = someone(ability("action", {"form": "ann"}), sw=1)
    table = lay_out(someone(ability("action", {"form": "bat"})), more={"bat": bat})
    table["ann"].wounds = 2
    assert [turn(table, "ann", "ability")["ann"].wounds for _ in range(2)] == [0, 2]


def test_a_mode_shares_the_weapon_s_uses():
    table = lay_out(someone(weapon=SWORD | {"uses": 1, "modes": [{"name": "hard", "damage": 6}]}))
    assert turn(table, "ann", "attack bob (hard)", dice=[6])["bob"].hp == 14
    assert not turn(table, "ann").was_offered("ann", "attack")


def test_a_remedy_raises_the_unconscious_but_not_the_petrified():
    table = lay_out(bob=someone(remedies=[{"name": "mend", "uses": 2, "heals": "1d6"}]))
    hurt(table, "bea", 20)
    bea = turn(table, "bob", "remedy bea", dice=[5])["bea"]
    assert (bea.status, bea.hp, bea.has(DYING)) == (FIGHTING, 5, False)
    assert table.events("status", "fighting")[0].detail == "healed"
    impose(table, "bea", "stone", "ann")
    assert not turn(table, "bob").was_offered("bob", "remedy bea")
    assert bea.status == DOWN
