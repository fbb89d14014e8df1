"""Abilities in users' systems: in Tallow, and in one that uses only what 1.0 had."""

import pytest
from tabletop import HALL, Table, scenario

import affray
from affray import conformance, homebrew
from affray.sim.core.resources import LONG_REST, SHORT_REST
from affray.sim.core.units import DEAD, DOWN, FIGHTING, FLEEING
from affray.sim.homebrew.vetting import vet_trait

PIN = {"name": "pin", "damage": 4}


class Plain(homebrew.Creature):
    wax: int
    weapons: list[dict]


class Jab(homebrew.Action):
    name = "attack"

    def __init__(self, weapon):
        self.detail, self.damage = weapon["name"], weapon["damage"]
        self.damage_type = weapon.get("type", "")

    def perform(self, table, unit, target):
        total = table.roll(unit, "2d6") + table.accuracy(unit, target)
        return table.attack(unit, target, self.detail, total, 7, self.damage, self.damage_type)

    def forecast(self, table, unit, target):
        chance = table.odds("2d6").at_least(7 - table.accuracy(unit, target))
        return table.foresee_attack(unit, target, chance, self.damage, self.damage_type)


class Old(homebrew.System):
    creature = Plain
    saves = ("grit",)

    def stats(self, creature):
        return {"hp": creature.wax}

    def actions(self, creature):
        return [Jab(each) for each in creature.weapons]

    def save(self, table, unit, name, difficulty):
        return table.check(unit, name, table.roll(unit, "1d6"), difficulty)

    def chance_to_save(self, table, unit, name, difficulty):
        return table.odds("1d6").at_least(difficulty)


@pytest.fixture(params=["old", "tallow"])
def system(request, tallow):
    affray.register(Old)
    return request.param


def variant(*bases, **changes):
    affray.register(type("Variant", bases, changes))
    return "variant"


def candle(*abilities, **keys):
    return {"wax": 20, "weapons": [PIN], "abilities": list(abilities), **keys}


def ability(trigger, *effects, **keys):
    return {"name": "knack", "trigger": trigger, "effects": list(effects), **keys}


def lay_out(system, ann, bob=None, bea=None, more=None, **keys):
    blue = {"bob": (bob or candle(), "hall"), **({"bea": (bea, "hall")} if bea else {})}
    document = scenario(system, HALL, red={"ann": (ann, "hall")}, blue=blue) | keys
    document["creatures"] |= more or {}
    table = Table(document)
    for unit in table.battle.units:
        unit.reaction_points = 1
    return table


def turn(table, name, *wishes, dice=(), **others):
    with table.script(dice, **{name: wishes}, **others):
        table.battle.rules._play_turn(table.battle, table[name])
    return table


def test_a_rider_is_on_one_weapon_and_knows_the_damage(system):
    steals = ability("hit", {"heal": "damage", "on": "self"}, weapon="fang")
    table = lay_out(system, candle(steals, weapons=[PIN, {"name": "fang", "damage": 3}]))
    table["ann"].hp = 10
    assert turn(table, "ann", "attack pin", dice=[6, 5])["ann"].hp == 10
    assert turn(table, "ann", "attack fang", dice=[6, 5])["ann"].hp == 13


def test_a_miss_is_announced(system):
    table = lay_out(system, candle(ability("miss", {"damage": 1})))
    assert turn(table, "ann", "attack", dice=[1, 1])["bob"].hp == 19


def test_resistance_is_felt_and_foreseen(system):
    table = turn(lay_out(system, candle(), candle(resist="all")), "ann", "attack", dice=[6, 5])
    assert table["bob"].hp == 18
    assert table.forecasts["attack"].harm == pytest.approx(21 / 36 * 2 / 20)


def test_a_resistance_matches_a_type_however_the_system_spells_it():
    brand = candle(weapons=[PIN | {"type": "Hell Fire"}])
    table = lay_out(variant(Old), brand, candle(vulnerable="hell_fire"))
    assert turn(table, "ann", "attack", dice=[6, 5])["bob"].hp == 12


def test_an_ally_takes_the_blow(system):
    guard = candle(ability("ally_attacked", {"intercept": True}))
    table = turn(lay_out(system, candle(), bea=guard), "ann", "attack bob", dice=[6, 5])
    assert (table["bob"].hp, table["bea"].hp) == (20, 16)


def test_a_parry_turns_a_narrow_hit(system):
    table = lay_out(system, candle(), candle(ability("would_be_hit", {"change_roll": -2})))
    assert turn(table, "ann", "attack", dice=[4, 4])["bob"].hp == 20
    [row] = table.events("attack")
    assert (row.outcome, row.total, row.faces, table["ann"].attacks) == ("miss", 6, [4, 4], 1)
    assert turn(table, "ann", "attack", dice=[4, 5])["bob"].hp == 16


def test_a_parry_works_on_a_roll_under():
    class Under(Jab):
        def perform(self, table, unit, target):
            total = table.roll(unit, "1d20")
            return table.attack(unit, target, "pin", total, 10, 4, hits=total <= 10)

    system = variant(Old, actions=lambda self, creature: [Under(PIN)])
    table = lay_out(system, candle(), candle(ability("would_be_hit", {"change_roll": -2})))
    assert [turn(table, "ann", "attack", dice=[face])["bob"].hp for face in (9, 8)] == [20, 16]


def test_several_attacks_are_one_action(system):
    table = lay_out(system, candle(ability("action", {"attack": "pin", "count": 2})))
    assert turn(table, "ann", "ability", dice=[6, 5, 6, 5])["bob"].hp == 12


def test_it_stays_up_once_and_then_falls(system):
    table = lay_out(system, candle(), candle(ability("would_fall", {"rise": 2}, uses=1), wax=3))
    bob = turn(table, "ann", "attack", dice=[6, 5])["bob"]
    assert (bob.status, bob.hp) == (FIGHTING, 2)
    assert turn(table, "ann", "attack", dice=[6, 5])["bob"].status == DOWN


def test_one_that_returns_has_its_turn_in_that_round():
    system = variant(Old, initiative=lambda self, table, unit: unit.full_hp)
    table = lay_out(system, candle(), candle(ability("death", {"rise": 3, "rounds": 1}), wax=3))
    table.round([6, 5], ann=["attack"]).round([6, 5], bob=["attack"])
    assert table["ann"].hp == 16


def test_dying_hears_of_a_rise():
    def on_rise(self, table, unit):
        unit.set_count("risen", 1)

    system = variant(homebrew.Dying, Old, on_rise=on_rise)
    table = lay_out(system, candle(), candle(ability("would_fall", {"rise": 2}), wax=3))
    assert turn(table, "ann", "attack", dice=[6, 5])["bob"].count("risen") == 1


def test_a_turn_ends(system):
    table = lay_out(system, candle(ability("turn_end", {"damage": 1})))
    assert turn(table, "ann")["ann"].hp == 19


def test_another_form_has_its_own_weapon_and_the_same_wounds(system):
    moth = candle(wax=10, weapons=[{"name": "wing", "damage": 1}])
    table = lay_out(system, candle(ability("action", {"form": "moth"})), more={"moth": moth})
    table["ann"].hp = 10
    assert (turn(table, "ann", "ability")["ann"].hp, table["ann"].full_hp) == (5, 10)
    assert turn(table, "ann", "attack wing", dice=[6, 5])["bob"].hp == 19


def test_drained_health_cannot_be_healed_and_its_last_kills(system):
    table = lay_out(system, candle(ability("hit", {"drain": "max_health", "amount": 12})))
    bob = turn(table, "ann", "attack", dice=[6, 5])["bob"]
    assert (bob.hp, table.battle.rules.mechanics.heal(bob, 5)) == (8, 0)
    assert turn(table, "ann", "attack", dice=[6, 5])["bob"].status == DEAD


def test_a_drained_stat_lasts_until_a_long_rest(tallow):
    rusts = candle(ability("hit", {"drain": "armour", "amount": 5}))
    table = turn(lay_out("tallow", rusts, candle(crust=2)), "ann", "attack", "attack", dice=[5] * 4)
    assert table["bob"].hp == 20 - 2 - 4
    for rest, armour in ((SHORT_REST, 0), (LONG_REST, 2)):
        later = table["bob"].clone()
        table.battle.rules.mechanics.carry(table.battle, later, table["bob"], rest)
        assert later.stats["armour"] == armour


@pytest.mark.parametrize(("key", "hp", "sign"), [("advantage", 16, 1), ("disadvantage", 20, -1)])
def test_advantage_is_the_better_of_two_throws(tallow, key, hp, sign):
    table = lay_out("tallow", candle(ability("aura", {key: "attack"})))
    assert turn(table, "ann", "attack", dice=[1, 2, 5, 4])["bob"].hp == hp
    assert table.events("attack")[0].faces == [1, 2, 5, 4]
    assert table.forecasts["attack"].chance == pytest.approx(21 / 36 * (1 + sign * 15 / 36))


def test_a_miss_is_rolled_again(tallow):
    table = lay_out("tallow", candle(ability("would_miss", {"change_roll": "reroll"})))
    assert turn(table, "ann", "attack", dice=[1, 2, 5, 4])["bob"].hp == 16
    assert [(row.total, row.faces) for row in table.events("attack")] == [(9, [5, 4])]


@pytest.mark.parametrize(("immune", "hp"), [([], 11), (["criticals"], 16)])
def test_a_critical_sets_off_its_ability(tallow, immune, hp):
    table = lay_out("tallow", candle(ability("critical", {"damage": 5})), candle(immune=immune))
    assert turn(table, "ann", "attack", dice=[6, 6])["bob"].hp == hp
    assert table.forecasts["attack"].harm == pytest.approx((21 * 4 + 16 - hp) / 36 / 20)


def test_an_ability_rolls_to_hit(tallow):
    ray = ability(
        "action", {"damage": 3}, {"damage": 2, "outcome": "critical"}, attack={"bonus": 1}
    )
    table = lay_out("tallow", candle(ray))
    hps = [turn(table, "ann", "ability", dice=dice)["bob"].hp for dice in ([2, 3], [3, 3], [6, 6])]
    assert hps == [20, 17, 12]
    assert [row.total for row in table.events("attack", "knack")] == [6, 7, 13]
    assert table.forecasts["ability"].chance == pytest.approx(26 / 36)


def test_modes_tags_and_costs_need_no_code(tallow):
    mode = {"name": "lit", "damage": 6, "tags": ["flame"], "spend": {"oil": 1}}
    ann = candle(weapons=[PIN | {"modes": [mode]}], resources={"oil": 1})
    table = lay_out("tallow", ann, candle(vulnerable="flame"))
    assert turn(table, "ann", "attack (lit)", dice=[6, 5])["bob"].hp == 8
    assert not turn(table, "ann").was_offered("ann", "attack (lit)")


@pytest.mark.parametrize(
    ("immune", "dice", "status"), [([], [1, 1], FLEEING), ([], [6, 1], FIGHTING), ("fear", [], 0)]
)
def test_a_scream_forces_the_system_s_check(tallow, immune, dice, status):
    scream = candle(ability("turn_end", {"morale": "check"}, burst=6))
    table = lay_out("tallow", scream, candle(immune=immune))
    assert turn(table, "ann", dice=dice)["bob"].status == status


class Cow(Jab):
    def perform(self, table, unit, target):
        if not table.save(target, "grit", 4):
            table.rout(target)


def test_the_system_s_own_saves_and_routs_obey_abilities():
    system = variant(Old, actions=lambda self, creature: [Cow(PIN)])
    steady = candle(ability("aura", {"modifier": "saves", "amount": 1}))
    assert turn(lay_out(system, candle(), steady), "ann", "attack", dice=[3])["bob"].is_fighting()
    table = lay_out(system, candle(), candle(immune="fear"))
    assert turn(table, "ann", "attack", dice=[1])["bob"].is_fighting()


def test_concentration_uses_the_system_s_save():
    system = variant(homebrew.Concentration, Old, concentration_save="grit")
    ward = ability("action", {"modifier": "damage", "amount": 1}, concentration=True)
    table = turn(lay_out(system, candle(), candle(ward)), "bob", "ability")
    assert turn(table, "ann", "attack", dice=[6, 5, 4])["bob"].effects
    assert not turn(table, "ann", "attack", dice=[6, 5, 3])["bob"].effects


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (ability("aura", {"advantage": "attack"}), "AttackRolls"),
        (ability("would_miss", {"change_roll": "reroll"}), "AttackRolls"),
        (ability("action", {"damage": 1}, attack={}), "`ability_attack`"),
        (ability("critical", {"damage": 1}), "`chance_of_critical`"),
        (ability("hit", {"damage": 1}, when="critical"), "`chance_of_critical`"),
        (ability("hit", {"drain": "armour", "amount": 1}), "homebrew.Drain"),
        (ability("hit", {"morale": "check"}), "no check of morale"),
        (ability("action", {"advantage": "saves"}, concentration=True), "homebrew.Concentration"),
    ],
)
def test_what_the_system_has_not_supplied_is_refused(written, message):
    with pytest.raises(affray.InputError, match=message):
        lay_out(variant(Old), candle(written))


def test_so_is_a_condition_that_needs_it():
    with pytest.raises(affray.InputError, match="AttackRolls"):
        lay_out(variant(Old), candle(), conditions={"faded": {"unseen": True}})


@pytest.mark.parametrize(
    "written",
    [ability("aura", {"advantage": "attack"}), ability("would_miss", {"change_roll": "reroll"})],
)
def test_an_attack_that_breaks_the_promise_stops_the_run(written):
    table = lay_out(variant(homebrew.AttackRolls, Old), candle(written))
    with pytest.raises(affray.InputError, match="roll_to_hit"):
        turn(table, "ann", "attack", dice=[1, 1])


def test_a_1_0_system_keeps_names_that_were_taken_later():
    class Named(Plain):
        tags: int = 1
        resources: str = "many"

        @property
        def resist(self):
            return 3

        def every_ability(self):
            return "its own"

        def other_speeds(self, terrain):
            return terrain

    class Common(Named):
        common: bool

    own = {"drainable": 3, "holds_morale": lambda self: True, "defences": None}
    system = variant(Old, creature=Common, **own)
    table = lay_out(system, candle(common=True), candle(common=False))
    assert turn(table, "ann", "attack", dice=[6, 5])["bob"].hp == 16
    assert table["ann"].creature.resist == 3


def test_a_1_0_trait_keeps_helpers_that_are_named_like_hooks():
    vet_trait(type("Own", (homebrew.Trait,), {"hit": lambda self: 1, "turn": lambda self: 1})())


def test_forecasts_hold_with_these_abilities(tallow):
    keen = ability("aura", {"advantage": "attack"})
    ray = ability("action", {"damage": "1d6"}, attack={"bonus": 1}, range=6) | {"name": "ray"}
    creatures = [candle(keen, ray, resist="all")]
    checks = ["plays_soundly", "clones_whole", "forecasts_match_frequencies"]
    conformance.check("tallow", checks=checks, boards=["grid"], examples=2, creatures=creatures)
