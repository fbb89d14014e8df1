"""Abilities, written as data and played with scripted dice in every system."""

import pytest
from kits import KITS
from tabletop import HALL, grid, scenario
from watching import battles, events_of, standing_still

import affray
from affray.scenarios.library import bestiary
from affray.sim.abilities.expressions import EvalContext, parse_condition
from affray.sim.dice.notation import parse

every_system = pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.system)
RHOD = KITS[0]
FIELD = grid(*["." * 12] * 5)


def shipped(kit, name):
    """The bestiary's ability of that name."""
    creatures = bestiary(kit.system)["creatures"].values()
    return next(a for each in creatures for a in each.get("abilities", []) if a["name"] == name)


def having(creature, *abilities):
    return creature | {"abilities": list(abilities)}


def twos(notation):
    """A 2 on each of its dice, and their total."""
    formula = parse(notation)
    faces = [2 for term in formula.terms for _ in range(term.count)]
    return faces, sum(faces) + formula.constant


@every_system
def test_a_troll_regenerates(kit):
    ability = shipped(kit, "regeneration")
    faces, healed = twos(ability["effects"][0]["heal"])
    table = kit.table({"ann": kit.sturdy}, {"troll": having(kit.sturdy, ability)})
    kit.round(table, kit.hit + faces, ann=["attack troll"])
    assert [(row.total, row.amount) for row in table.events("heal")] == [
        (healed, min(healed, kit.blow))
    ]


@every_system
def test_fire_stops_regeneration_for_one_turn(kit):
    ability = shipped(kit, "regeneration")
    table = kit.table({"ann": kit.wielding(kit.fire)}, {"troll": having(kit.sturdy, ability)})
    kit.round(table, kit.hit, ann=["attack troll"])
    assert table.events("heal") == []
    burnt = table["troll"].health()
    kit.round(table, twos(ability["effects"][0]["heal"])[0])
    assert table["troll"].health() > burnt


@every_system
def test_fire_is_forecast_to_stop_regeneration(kit):
    def worth(*abilities):
        table = kit.table(
            {"ann": kit.wielding(kit.fire)}, {"troll": having(kit.sturdy, *abilities)}
        )
        for _ in range(2):
            kit.round(table, kit.hit, ann=["attack troll"])
        return table.forecasts["attack troll"].worth()

    assert worth(shipped(kit, "regeneration")) > worth() + 0.001


@every_system
def test_the_tactician_takes_up_fire_against_a_wounded_troll(kit):
    def attacks_with_fire(*abilities):
        torch = kit.wielding(kit.fire)["weapons"][0] | {"name": "torch"}
        ann = kit.sturdy | {"weapons": [*kit.sturdy["weapons"], torch]}
        wound = {"name": "wound", "trigger": "fight_start", "effects": [{"damage": 12}]}
        troll = having(kit.sturdy, wound, *abilities)
        fight = scenario(
            kit.system, FIELD, red={"ann": (ann, [1, 1])}, blue={"troll": (troll, [2, 1])}
        )
        fight = standing_still(fight, "blue")
        events = affray.run(fight, 3, seed=1, jobs=1, log="events").events.to_pylist()
        return sum(row["kind"] == "attack" and "torch" in row.values() for row in events)

    assert attacks_with_fire(shipped(kit, "regeneration")) > attacks_with_fire()


@every_system
def test_a_breath_fills_a_cone_is_halved_by_a_save_and_must_recharge(kit):
    ability = shipped(kit, "breath")
    faces, damage = twos(ability["effects"][0]["damage"])
    places = {"near": [3, 2], "far": [4, 2], "behind": [1, 2], "aside": [2, 3]}
    foes = {name: (kit.sturdy, place) for name, place in places.items()}
    table = kit.table({"drake": (having(kit.sturdy, ability), [2, 2])}, foes, FIELD)
    kit.round(table, kit.failed + faces + kit.saved + faces, drake=["ability near"])
    assert [table[name].damage_taken for name in foes] == [damage, damage // 2, 0, 0]
    forecast = table.forecasts["ability near"]
    assert forecast.harm == pytest.approx(forecast.dealt) != 0
    kit.round(table, [4])
    assert not table.was_offered("drake", "ability near")
    kit.round(table, [5])
    kit.round(table)
    assert table.was_offered("drake", "ability near")


@every_system
def test_a_venomous_bite_hurts_each_turn_until_it_wears_off(kit):
    ability = shipped(kit, "venom")
    venom = ability["effects"][0]
    faces, damage = twos(venom["damage"])
    table = kit.table({"spider": having(kit.sturdy, ability)}, {"bob": kit.sturdy})
    kit.round(table, kit.hit + kit.saved, spider=["attack bob"])
    assert table["bob"].damage_taken == kit.blow
    kit.round(table, kit.hit + kit.failed + faces, spider=["attack bob"])
    for _ in range(venom["rounds"] - 1):
        kit.round(table, faces)
    kit.round(table)
    assert table["bob"].damage_taken == 2 * kit.blow + venom["rounds"] * damage


@every_system
@pytest.mark.parametrize("has_pack", [False, True])
def test_a_pack_bonus_needs_an_ally_beside_the_target(kit, has_pack):
    def bite(wolf, more_dice):
        pack = {"wolf": wolf, "mate": kit.sturdy} if has_pack else {"wolf": wolf}
        table = kit.table(pack, {"bob": kit.sturdy})
        kit.round(table, more_dice + kit.hit, wolf=["attack bob"])
        attack = table.events("attack")[0]
        return (attack.total, table["bob"].damage_taken, len(attack.faces)), table.forecasts[
            "attack bob"
        ].harm

    ability = shipped(kit, "pack tactics")
    effect = ability["effects"][0]
    is_a_die = kit.system == "winterdawn"
    (total, damage, dice), plain_harm = bite(kit.sturdy, [])
    boosted, harm = bite(having(kit.sturdy, ability), [1] * (is_a_die and has_pack))
    bonus = effect["amount"] * has_pack
    if is_a_die:
        assert boosted == (total, damage, dice + bonus)
    elif effect["modifier"] == "attack":
        assert boosted == (total + bonus, damage, dice)
    else:
        assert boosted == (total, damage + bonus, dice)
    assert (harm > plain_harm) == has_pack


@every_system
def test_a_corpse_bursts_when_it_falls_and_the_forecast_warns_of_it(kit):
    ability = shipped(kit, "burst")
    faces, damage = twos(ability["effects"][0]["damage"])
    table = kit.table({"ann": kit.sturdy}, {"corpse": having(kit.fragile, ability)})
    kit.round(table, kit.hit + kit.failed + faces + kit.victory(), ann=["attack corpse"])
    assert table["corpse"].has_fallen()
    assert table["ann"].damage_taken == damage
    plain = kit.table({"ann": kit.sturdy}, {"corpse": kit.fragile})
    kit.round(plain, kit.hit + kit.victory(), ann=["attack corpse"])
    assert table.forecasts["attack corpse"].risk > plain.forecasts["attack corpse"].risk


@every_system
def test_a_boss_s_second_phase_summons_and_strengthens(kit):
    ability = shipped(kit, "second phase")
    rage, summons = ability["effects"]
    ability = ability | {"effects": [rage, summons | {"summon": "guard"}]}
    table = kit.table(
        {"ann": kit.sturdy}, {"boss": having(kit.frail, ability), "guard": kit.sturdy}
    )
    assert table.battle.fighting == [1, 2]
    kit.round(table, kit.hit, ann=["attack boss"])
    assert table.battle.fighting == [1, 2 + summons["count"]]
    assert [row.round for row in table.events("place")] == [0, 0, 0, 1, 1]
    kit.round(table, kit.hit, boss=["attack ann"])
    assert table["ann"].damage_taken > kit.blow
    assert len(table.events("ability")) == 1


@every_system
def test_two_abilities_that_set_each_other_off_are_cut_short(kit):
    thorns = {
        "name": "thorns",
        "trigger": "hurt",
        "targets": "other",
        "effects": [{"heal": 30, "on": "self"}, {"damage": 1}],
    }
    thorny = having(kit.sturdy, thorns)
    table = kit.table({"ann": thorny}, {"bob": thorny})
    kit.round(table, kit.hit, ann=["attack bob"])
    assert [row.outcome for row in table.events("chain_cut")] == ["too_deep"]
    assert table.battle.fighting == [1, 1]


@every_system
def test_a_reaction_is_a_choice_and_is_paid_for(kit):
    spite = {"name": "spite", "trigger": "reaction", "after": "hurt", "effects": [{"damage": 3}]}
    table = kit.table({"ann": kit.sturdy}, {"bob": having(kit.sturdy, spite)})
    kit.round(table, kit.hit, ann=["attack bob"])
    assert table["ann"].damage_taken == 0
    kit.round(table, kit.hit, ann=["attack bob"], bob=["ability"])
    assert (table["ann"].damage_taken, table["bob"].reaction_points) == (3, 0)


def test_a_push_stops_at_a_wall_and_a_condition_expires():
    effects = [{"push": 20}, {"condition": "dazed", "stacks": 2, "rounds": 1}]
    ram = having(RHOD.sturdy, {"name": "ram", "trigger": "hit", "uses": 1, "effects": effects})
    table = RHOD.table({"ann": (ram, [0, 0])}, {"bob": (RHOD.sturdy, [1, 0])}, grid("....#."))
    RHOD.round(table, RHOD.hit, ann=["attack bob"])
    assert (table.where("bob"), table["bob"].count("dazed")) == ("3,0", 2)
    RHOD.round(table, RHOD.hit, ann=["approach bob", "attack bob"])
    assert table["bob"].count("dazed") == 0


def test_a_hit_is_worth_no_less_for_pushing_its_target_out_of_reach():
    def worth(creature):
        allies = {"ann": (creature, [1, 1]), "amy": (RHOD.sturdy, [1, 2])}
        table = RHOD.table(allies, {"bob": (RHOD.sturdy, [2, 1])}, FIELD)
        forecast = RHOD.round(table, RHOD.hit, ann=["attack bob"]).forecasts["attack bob"]
        return forecast.dealt - forecast.taken

    ram = {"name": "ram", "trigger": "hit", "effects": [{"push": 45}]}
    assert worth(having(RHOD.sturdy, ram)) >= worth(RHOD.sturdy)


def test_an_aura_harms_those_who_start_their_turn_in_it():
    heat = {"name": "heat", "trigger": "aura", "burst": 10, "effects": [{"damage": 3}]}
    foes = {"near": (RHOD.sturdy, [2, 0]), "far": (RHOD.sturdy, [3, 0])}
    table = RHOD.round(RHOD.table({"ann": (having(RHOD.sturdy, heat), [0, 0])}, foes, FIELD))
    assert [unit.damage_taken for unit in table.battle.units] == [0, 3, 0]


@pytest.mark.parametrize(
    ("text", "holds"),
    [
        ("self.health == 1 and target.health < 1", True),
        ("0 < distance <= 10", True),
        ("distance > 10 or round > 1", False),
        ("not self.has('dazed') and target.has('dazed')", True),
        ("self.foes * 2 - 1 == 1", True),
        ("self.adjacent_foes + self.allies", False),
        ("damage >= 4 and damage_type != 'cold'", True),
    ],
)
def test_the_language_of_conditions(text, holds):
    dazed = RHOD.sturdy | {"conditions": {"dazed": 1}}
    table = RHOD.table({"ann": (RHOD.sturdy, [0, 0])}, {"bob": (dazed, [2, 0])}, FIELD)
    table["bob"].vitality -= 1
    context = EvalContext(table.battle, table["ann"], table["bob"], 4, "fire")
    assert parse_condition(text).holds(context) == holds


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"when": "__import__('os').getcwd()"}, "a condition cannot hold"),
        ({"when": "self.helth < 1"}, "did you mean 'health'"),
        ({"when": "self.health <"}, "is not a condition"),
        ({"when": "self.has('dazd')"}, "did you mean 'dazed'"),
        ({"trigger": "on_hit"}, "did you mean 'hit'"),
        ({"save": {"roll": "fortitude"}}, "saves need one"),
        ({"effects": [{"damage": 1, "heal": 1}]}, "exactly one of"),
        ({"effects": [{"summon": "ann"}], "uses": 1}, "ann summons ann; break the cycle"),
    ],
)
def test_a_mistake_in_an_ability_is_explained(change, message):
    ability = {"name": "sting", "trigger": "hit", "effects": [{"damage": 1}], **change}
    with pytest.raises(affray.InputError, match=f"creatures.ann.abilities.*{message}"):
        RHOD.table({"ann": having(RHOD.sturdy, ability)}, {"bob": RHOD.sturdy})


def shroud_fight(ability, foe=None):
    axe = {"name": "axe", "damage": 5, "bonus": 9}
    body = {"hp": 40, "ac": 3, "sw": 3, "weapons": [axe], "skills": {"fortitude": 1}}
    red, blue = (
        {"ann": (body | {"abilities": [{"name": "knack", **ability}]}, "hall")},
        {"bob": (body | (foe or {}), "hall")},
    )
    return scenario("shroud", HALL, red=red, blue=blue)


def test_a_hit_that_fells_still_brings_its_effects_on_the_owner():
    drain = {"trigger": "hit", "effects": [{"heal": 3, "on": "self"}]}
    events = next(battles(shroud_fight(drain, {"hp": 1})))
    assert len(events_of(events, "ann", "heal")) == 1


def test_damage_over_time_is_halved_by_a_save_and_credited_to_its_source():
    save = {"roll": "fortitude", "halves": True}
    venom = {"trigger": "hit", "uses": 1, "save": save, "effects": [{"damage": 8, "rounds": 2}]}
    run = affray.run(shroud_fight(venom), 30, seed=1, agents={"red": "basic", "blue": "basic"})
    ticks = {
        e["amount"]
        for e in run.events.to_pylist()
        if e["kind"] == "damage" and e["target"] == "bob"
    }
    assert ticks == {4, 5, 8}
    ann, bob = run.summary["units"]
    assert ann["damage_dealt"] == bob["damage_taken"]


def test_the_tactician_summons_a_strong_ally():
    call = {"trigger": "action", "uses": 1, "effects": [{"summon": "bob"}]}
    assert events_of(next(battles(shroud_fight(call))), "ann", "ability", 1)


@pytest.mark.parametrize(
    ("ability", "message"),
    [
        ({"trigger": "turn_start", "when": "damage > 0"}, "only a 'hurt' trigger"),
        ({"trigger": "action", "burst": 2, "when": "distance > 0"}, "no one target"),
        ({"trigger": "turn_start", "when": "target.health < 1"}, "no one target"),
        ({"trigger": "aura", "burst": 1, "effects": [{"heal": 1, "on": "self"}]}, "second ability"),
        (
            {
                "trigger": "aura",
                "save": {"roll": "fortitude"},
                "effects": [{"modifier": "attack", "amount": 1}],
            },
            "nobody saves",
        ),
    ],
)
def test_what_would_be_ignored_is_refused(ability, message):
    with pytest.raises(affray.InputError, match=message):
        affray.check(shroud_fight({"effects": [{"damage": 1}], **ability}))


def test_an_ability_that_costs_too_much_is_warned_of():
    (warning,) = affray.check(
        shroud_fight({"trigger": "action", "cost": 2, "effects": [{"heal": 1}]})
    ).warnings
    assert "has only 1 to spend" in warning


def test_a_user_s_condition_may_have_the_name_of_the_system_s():
    ability = {"trigger": "fight_start", "effects": [{"condition": "distracted"}]}
    document = shroud_fight(ability) | {"conditions": {"distracted": {"defeated": True}}}
    assert any("its own rules go on using" in each for each in affray.check(document).warnings)
    (events,) = battles(document)
    assert [e["name"] for e in events if e["detail"] == "distracted"] == ["down"]
