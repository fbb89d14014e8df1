"""What the keys that every system shares mean in Heroes3D6."""

import pytest
from heroes_table import (
    BLUE_FIRST,
    LINE,
    RED_FIRST,
    TOGETHER,
    acts,
    adept,
    enemy,
    give,
    has,
    hit_with,
    is_attacked,
    last_attack,
    last_roll,
    miss,
    opposed,
    roll,
    versus,
)
from tabletop import HALL, Table, road, scenario

from affray.rules.heroes3d6.attack import aim_roll, forecast_strike, shape_attack
from affray.rules.heroes3d6.damage import damage_roll
from affray.sim.core.items import merged
from affray.sim.core.resources import LONG_REST, SHORT_REST
from affray.sim.core.units import DEAD, DOWN, FIGHTING, FLEEING

CONDITIONS = {
    "asleep": {"prevents": ["actions", "moving", "reactions"]},
    "webbed": {"prevents": "moving", "escape": {"roll": "might", "difficulty": 10}},
    "mired": {"half_speed": True},
    "charmed": {"prevents": "attacking_source"},
    "thrall": {"controlled": True},
    "blessed": {"modifiers": {"attack": "1d4"}},
}
NAP = {"condition": "asleep"}


def ability(trigger, *effects, name="trick", **keys):
    return {"name": name, "trigger": trigger, "effects": list(effects), **keys}


def able(*abilities, **fields):
    return adept(abilities=list(abilities), **fields)


def spell(*effects, **keys):
    return able(ability("action", *effects, **{"range": 3, **keys}))


def fight(red, blue, board=HALL, **creatures):
    sides = {
        side: {
            name: unit if isinstance(unit, tuple) else (unit, "hall")
            for name, unit in units.items()
        }
        for side, units in (("red", red), ("blue", blue))
    }
    document = scenario("heroes3d6", board, **sides)
    document["creatures"] |= creatures
    return Table(document | {"conditions": CONDITIONS})


def pair(ann, bob=None, board=HALL, **creatures):
    return fight({"ann": ann}, {"bob": bob or adept()}, board, **creatures)


def forecast(table, attacker="ann", target="bob"):
    unit = table[attacker]
    return forecast_strike(table.battle, unit, table[target], unit.basic_mode())


def listed(table):
    """The items of Ann's Aim and Damage Check."""
    battle, ann = table.battle, table["ann"]
    battle.is_itemising = True
    attack = shape_attack(battle, ann, table["bob"], ann.basic_mode())
    rolls = aim_roll(battle, attack), damage_roll(battle, attack, 0)
    return [{item.source: item.amount for item in merged(each.items or [])} for each in rolls]


# Attacks


def test_a_printed_total_is_listed_whole_under_its_weapon():
    table = versus(adept(weapon={"total_aim": 5, "total_power": 4}, wit=2, might=1))
    assert listed(table) == [{"sword": 5}, {"sword": 4}]


def test_advantage_is_one_edge_however_many_give_it():
    auras = [ability("aura", {"advantage": "attack"}, name=name) for name in ("keen", "sly")]
    table = pair(able(*auras))
    assert forecast(table).chance > 0.68
    acts(table, hit_with(aim=1), "attack bob")
    assert list(listed(pair(able(*auras)))[0].values()) == [1]


def test_a_defender_s_advantage_is_edge_against_the_aim():
    table = pair(adept(), able(ability("aura", {"advantage": "defence"})))
    assert forecast(table).chance < 0.42
    acts(table, miss(-1), "attack bob")


def test_added_dice_come_before_desperate_effort():
    table = give(pair(adept()), "ann", "blessed")
    acts(table, [*roll(8), 2, *roll(10), *roll(3)], "attack bob")
    assert last_attack(table) == (10, 10)
    assert not table.events("reaction")


def test_an_ability_rolls_a_miss_again():
    table = pair(able(ability("would_miss", {"change_roll": "reroll"}, uses=1)))
    acts(table, roll(5) + roll(10) + roll(11) + roll(8), "attack bob")
    assert (last_attack(table), table["bob"].endurance) == ((11, 10), 8)


def test_a_parry_does_not_shield_the_next_target_of_a_cleave():
    parry = able(ability("would_be_hit", {"change_roll": -3}))
    table = fight({"ann": adept(weapon={"cleave": 1})}, {"bob": parry, "cy": adept()})
    acts(table, roll(11) + roll(10) + roll(10) + roll(8), "attack bob")
    assert [(row.total, row.outcome) for row in table.events("attack")] == [
        (8, "miss"),
        (11, "hit"),
    ]


def test_an_ally_takes_the_blow():
    guard = able(ability("ally_attacked", {"intercept": True}))
    table = fight({"ann": adept()}, {"bob": adept(), "cy": guard})
    acts(table, hit_with(), "attack bob")
    assert (table["bob"].endurance, table["cy"].endurance) == (9, 8)


def test_a_miss_sets_off_its_ability():
    table = acts(pair(able(ability("miss", {"damage": 1}))), miss(), "attack bob")
    assert table["bob"].endurance == 8


@pytest.mark.parametrize(("damage", "left"), [(10, 8), (11, 4)])
def test_a_critical_is_one_on_the_damage_check(damage, left):
    table = pair(able(ability("critical", {"damage": 3})))
    assert acts(table, hit_with(damage), "attack bob")["bob"].endurance == left


def test_immunity_to_criticals_leaves_the_weapon_s_own_lethality():
    table = pair(able(ability("critical", {"damage": 3})), adept(immune="criticals"))
    hit = forecast(table)
    assert hit.harm < hit.chance / 12
    assert acts(table, hit_with(17), "attack bob")["bob"].endurance == 8


def test_the_chance_of_a_critical_is_exact():
    table = pair(adept(), adept(evades=False))
    ann, hit = table["ann"], forecast(table)
    chance = table.battle.rules.mechanics.chance_of_critical(
        table.battle, ann, table["bob"], ann.weapon, hit
    )
    # Aim of 7 to 9, 10 to 12, 13 to 15 and 16 or more, and then 11 with that much Edge+.
    expected = 61 * 0.5 + 79 * 0.730710 + 46 * 0.860082 + 10 * 0.927662
    assert chance == pytest.approx(expected / 216, abs=1e-3)


def test_a_thrown_weapon_is_not_melee():
    thorns = able(ability("struck", {"damage": 1}, when="melee"))
    thrower = adept(weapon={"throw": 2})
    assert acts(pair(thrower, thorns), hit_with(), "throw bob")["ann"].endurance == 9
    assert acts(pair(thrower, thorns), hit_with(), "attack bob")["ann"].endurance == 8


def test_an_ability_aims_with_an_attribute_and_is_critical_if_it_penetrates():
    ray = ability(
        "action",
        {"damage": 1},
        {"damage": 2, "outcome": "critical"},
        range=2,
        attack={"bonus": 1, "roll": "resolve"},
    )
    table = acts(pair(able(ray, wit=5, resolve=2)), roll(10) + roll(10), "ability bob")
    assert (last_attack(table), table["bob"].endurance) == ((13, 10), 6)
    assert table.forecasts["ability bob"].harm == pytest.approx((0.7939 + 2 * 0.5464) / 12, 1e-3)


def test_a_multiattack_counts_as_one_attack_and_needs_no_weapon_in_hand():
    flurry = ability("action", {"attack": "sword"}, {"attack": "knife", "count": 2})
    table = pair(able(flurry, weapons=[{"name": "sword"}, {"name": "knife"}]))
    acts(table, 3 * miss() + miss(-1), "ability bob", "attack bob")
    assert [row.name for row in table.events("attack")] == ["sword", "knife", "knife", "sword"]


# Damage


@pytest.mark.parametrize(
    ("defence", "left"),
    [
        ({"immune": "fire"}, 9),
        ({"resist": "all"}, 8),
        ({"vulnerable": "silver"}, 3),
        ({"resist": {"unless": "silver"}}, 6),
    ],
)
def test_defences_change_lethality_and_its_forecast(defence, left):
    sword = {"lethality": 3, "damage_type": "fire", "tags": "silver"}
    table = pair(adept(weapon=sword), adept(**defence))
    more = forecast(table).harm - forecast(pair(adept(weapon=sword))).harm
    assert acts(table, hit_with(), "attack bob")["bob"].endurance == left
    assert (more > 1e-9, more < -1e-9) == (left < 6, left > 6)


def test_burning_does_nothing_to_one_immune_to_fire():
    table = give(pair(adept(immune="fire")), "ann", "burning")
    assert acts(table, [])["ann"].endurance == 9


def test_temporary_health_stops_a_burst_only_once():
    ward = able(ability("fight_start", {"temporary_health": 1}))
    table = acts(pair(adept(weapon={"burst": 1}), ward), [])
    bare = forecast(pair(adept(weapon={"burst": 1})))
    assert bare.harm - bare.chance / 12 < forecast(table).harm < bare.harm
    assert acts(table, hit_with() + roll(8), "attack bob")["bob"].endurance == 8


def test_immunity_to_poison_spares_the_check():
    table = pair(adept(weapon={"poison": {"kind": "lead_limb"}}), adept(immune="poison"))
    assert not has(acts(table, hit_with(), "attack bob"), "bob", "lead_limb")


def test_drain_lowers_what_is_derived_until_a_long_rest():
    drains = [{"drain": name, "amount": 2} for name in ("cunning", "wit", "resolve", "armour")]
    bob = adept(weapon={"total_aim": 4}, toughness=9)
    table = acts(pair(spell(*drains), bob), [], "ability bob")
    bob = table["bob"]
    sheet = bob.sheet
    assert (sheet.defence, sheet.aim_with(bob.weapon), sheet.toughness) == (-2, 2, 8)
    assert (bob.endurance, bob.heal(5), bob.health()) == (7, 0, 10 / 12)
    for rest, endurance in ((SHORT_REST, 7), (LONG_REST, 9)):
        later = bob.creature.spawn(table.battle, bob.index, bob.side)
        table.battle.rules.mechanics.carry(table.battle, later, bob, rest)
        assert later.endurance == endurance


# Falling, and returning

SMITE = spell({"damage": 12})


def test_an_ability_keeps_a_unit_up_as_its_wounds_settle():
    table = acts(pair(SMITE, able(ability("would_fall", {"rise": 1}, uses=1))), [], "ability bob")
    bob = table["bob"]
    assert (bob.status, bob.wounds, has(table, "bob", "badly_wounded")) == (FIGHTING, 2, 1)
    assert acts(table, [], "ability bob")["bob"].status == DEAD


def test_the_fallen_return_and_act_again():
    table = pair(SMITE, able(ability("death", {"rise": "100%", "rounds": 1}, uses=1)))
    assert acts(table, [], "ability bob")["bob"].status == DOWN
    assert acts(table, miss(), bob=["attack ann"])["bob"].health() == 1.0


def test_a_change_of_form_does_not_undo_a_mortal_wound():
    table = pair(SMITE, able(ability("turn_end", {"form": "bat"})), bat=adept())
    assert table.round(TOGETHER, ann=["ability bob"])["bob"].status == DOWN
    table = pair(SMITE, able(ability("action", {"form": "bat"})), bat=adept())
    table["bob"].wounds = 3
    table.round(BLUE_FIRST, bob=["ability"])
    assert table["bob"].status == DOWN


def test_what_was_declared_in_another_form_lapses():
    table = pair(spell({"form": "toad"}), toad=adept(endurance=1))
    acts(table, [], "ability bob", bob=["attack ann"])
    assert (table["bob"].endurance, len(table.events("lapse"))) == (1, 1)


def test_the_slain_do_not_finish_a_shared_resolution():
    slayer = able(ability("struck", {"kill": True}))
    table = fight({"ann": adept(), "al": adept()}, {"bob": slayer})
    acts(table, hit_with(), "attack bob", "attack bob")
    assert table["ann"].status == DEAD


def test_wounds_from_the_end_of_a_turn_settle_at_once():
    table = pair(able(ability("turn_end", {"damage": 12}, burst=0)))
    assert acts(table, [], bob=["attack ann"])["bob"].status == DOWN


# Restrictions


def test_a_declared_action_lapses_under_a_restriction():
    table = acts(pair(spell(NAP)), [], "ability bob", bob=["attack ann"])
    assert len(table.events("lapse")) == 1


def test_one_freed_before_its_resolution_declares_then():
    table = acts(pair(spell(NAP | {"ends_on": "hurt"})), [], "ability bob")
    acts(table, hit_with() + miss(), "attack bob", bob=["attack ann"])


def test_breaking_free_comes_before_the_move_declared_after_it():
    table = give(pair(adept(), (adept(), "gate"), LINE), "ann", "webbed")
    assert acts(table, roll(10), "break_free", "approach bob walk").where("ann") == "yard"


def test_the_charmed_lose_an_attack_declared_on_the_charmer():
    table = acts(pair(spell({"condition": "charmed"})), [], "ability bob", bob=["attack ann"])
    assert not table.events("attack")


def test_a_thrall_declares_again_for_its_new_side():
    table = fight({"ann": spell({"condition": "thrall"})}, {"bob": adept(), "cy": adept()})
    wishes = {"ann": ["ability bob", "attack bob"], "bob": ["attack ann", "end_turn"]}
    with table.script(RED_FIRST, **wishes):
        while not table.events("phase"):
            table.battle.advance()
    with table.script(miss(), bob=["attack cy"]):
        table.battle.advance()
    assert [table.names[row.target] for row in table.events("attack")] == ["cy"]


def test_half_speed_costs_a_point_a_move():
    table = give(pair(adept(), (adept(), "wood"), LINE), "ann", "mired")
    acts(table, [], "approach bob walk")
    assert table.events("action")[0].amount == 2


@pytest.mark.parametrize(
    ("word", "action"),
    [("knocked_down", "trip"), ("forced_movement", "shove"), ("grappled", "grapple")],
)
def test_an_immunity_stops_the_rules_own_way(word, action):
    assert acts(pair(adept()), []).was_offered("ann", f"{action} bob")
    assert not acts(pair(adept(), adept(immune=word)), []).was_offered("ann", f"{action} bob")


def test_curing_a_grapple_frees_the_grappler_too():
    table = pair(adept(), able(ability("turn_start", {"cure": "grappled"})))
    acts(table, opposed(), "grapple bob")
    assert (has(table, "bob", "grappled"), has(table, "ann", "grappling")) == (0, 0)


def test_one_who_never_provokes_runs_at_no_risk():
    table = pair(adept(immune="opportunity_attacks"), board=LINE)
    acts(table, [], "run gate")
    assert table.forecasts["run gate"].risk == 0
    assert not table.was_offered("bob", "exploit_weakness")


def test_darkvision_sees_into_the_dark():
    night = road("hall", "yard", yard={"light": "dark"})
    archer = adept(weapon={"range": 2}, senses={"darkvision": 1})
    acts(pair(archer, (adept(), "yard"), night), miss(), "attack bob")


# Morale


def test_immunity_to_fear_spares_the_check_for_panic():
    table = acts(pair(adept(), enemy("mundane", immune="fear")), hit_with(), "attack bob")
    assert table["bob"].status == FIGHTING


def test_a_forced_check_is_one_for_panic_which_monsters_do_not_make():
    scream = spell({"morale": "check"})
    assert acts(pair(scream, enemy("elite")), roll(9), "ability bob")["bob"].status == FLEEING
    assert acts(pair(scream, enemy("monster")), [], "ability bob")["bob"].status == FIGHTING


def test_the_rallied_fight_in_place_of_fleeing():
    cry = able(ability("turn_start", {"morale": "rally"}, burst=3, targets="allies"))
    table = fight({"ann": adept()}, {"bob": enemy("elite"), "cy": cry})
    table.battle.set_status(table["bob"], FLEEING, "panic")
    assert is_attacked(table, miss())["bob"].status == FIGHTING


# Weapons


def test_a_mode_is_held_and_dropped_with_its_weapon():
    sword = {"throw": 2, "modes": [{"name": "heavy", "power": 2}]}
    table = acts(pair(adept(weapon=sword)), hit_with(), "attack bob (heavy)")
    assert last_roll(table) == (10, 8)
    acts(table, miss(), "throw bob (heavy)")
    assert table["ann"].weapon.is_unarmed()
    assert not acts(table, []).was_offered("ann", "attack sword")


def test_a_mode_is_loaded_with_its_weapon():
    gun = {"range": 2, "reload": 1, "modes": [{"name": "slug", "power": 2}]}
    table = acts(pair(adept(weapon=gun)), miss(-1), "attack bob (slug)")
    assert not acts(table, []).was_offered("ann", "attack sword")


def test_a_weapon_spends_and_stops_when_it_cannot():
    wand = {"spend": {"charges": 1}, "modes": [{"name": "full", "spend": {"charges": 2}}]}
    table = acts(pair(adept(weapon=wand, resources={"charges": 3})), miss(), "attack bob (full)")
    acts(table, miss(), "attack bob sword")
    assert not table.was_offered("ann", "attack (full)")
    assert table["ann"].count("charges") == 0
