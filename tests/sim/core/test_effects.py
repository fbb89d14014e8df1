"""Effects and resources have identities of their own, whatever they are called."""

from collections import Counter
from random import Random

import pytest
from any_system import against_the_party, shipped
from kits import KITS
from tabletop import HALL, grid, scenario

import affray
from affray import conformance, homebrew, rules
from affray.agents.loading.built_in import built_in
from affray.conformance.checks import ignores_the_order_of_battles
from affray.conformance.namesakes import random_ability, words_of_the_rules
from affray.conformance.watching import play, story
from affray.results.event_stats import EventStats
from affray.scenarios.loading import load
from affray.sim.core.combat_hooks import ACCURACY, DAMAGE_BONUS
from affray.sim.core.effects import ADD, REPLACE, STRONGEST, ActiveEffect, EffectDef
from affray.sim.core.resources import LONG_REST, NO_REST, SHORT_REST, Resource, Resources

every_system = pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.system)
RHOD, HEROES, SHROUD = KITS[:3]


def having(creature, *abilities):
    return creature | {"abilities": list(abilities)}


def hexing(*effects, name="hex", when=1, **keys):
    """It falls on every foe in one round, as its owner's turn starts."""
    ability = {"name": name, "trigger": "turn_start", "when": f"round == {when}", "burst": 30}
    return ability | {"effects": list(effects)} | keys


def coven(kit, *abilities, ann=None):
    """Ann against one witch for each ability. Nobody does anything else."""
    witches = {f"witch{at}": having(kit.sturdy, each) for at, each in enumerate(abilities)}
    return kit.table({"ann": ann or kit.sturdy}, witches)


def by_round(kit, table, rounds, read):
    return [read(kit.round(table)) for _ in range(rounds)]


def accuracy(table):
    return ACCURACY.between(table.battle, table["ann"], table["witch0"], 0)


def taken(table):
    return table["ann"].damage_taken


def curse(amount, rounds, **keys):
    return {"modifier": "attack", "amount": amount, "rounds": rounds} | keys


def venom(damage, **keys):
    return {"damage": damage, "rounds": 2} | keys


@every_system
def test_two_venoms_that_differ_both_do_their_own_damage(kit):
    table = coven(kit, hexing(venom(1)), hexing(venom(3)))
    assert by_round(kit, table, 4, taken)[-1] == 2 * 1 + 2 * 3
    assert [table[name].damage_dealt for name in ("witch0", "witch1")] == [2, 6]


@every_system
@pytest.mark.parametrize(("stacking", "damage"), [("replace", 4), ("strongest", 4), ("add", 8)])
def test_the_same_venom_laid_twice_stacks_as_it_says(kit, stacking, damage):
    table = coven(kit, hexing(venom(2, stacking=stacking)), hexing(venom("2", stacking=stacking)))
    assert by_round(kit, table, 4, taken)[-1] == damage


def test_a_venom_halved_by_a_save_replaces_the_whole_one():
    save = {"roll": "fortitude", "difficulty": 12, "halves": True}
    table = coven(RHOD, hexing(venom(4), save=save), hexing(venom(4), save=save))
    RHOD.round(table, RHOD.failed + RHOD.saved)
    assert by_round(RHOD, table, 3, taken) == [2, 4, 4]


def test_an_expiry_ends_its_own_effect_alone():
    table = coven(SHROUD, hexing(curse(-1, 2)), hexing(curse(-1, 6), when=2))
    assert by_round(SHROUD, table, 8, accuracy) == [-1, -2, -1, -1, -1, -1, -1, 0]
    lost = [(row.round, row.amount) for row in table.events("condition") if row.outcome == "lost"]
    assert lost == [(3, 1), (8, 0)]


@pytest.mark.parametrize(
    ("stacking", "second", "penalties"),
    [
        ("replace", -1, [-1, -1, -1, 0]),
        ("add", -1, [-1, -2, -1, 0]),
        ("replace", -3, [-1, -4, -3, 0]),
        ("strongest", -3, [-1, -3, -3, 0]),
    ],
)
def test_a_modifier_laid_again_stacks_as_it_says(stacking, second, penalties):
    first, later = (curse(amount, 2, stacking=stacking) for amount in (-1, second))
    table = coven(SHROUD, hexing(first), hexing(later, name="Hex", when=2))
    assert by_round(SHROUD, table, 4, accuracy) == penalties


def test_a_weaker_effect_wakes_when_the_strongest_ends():
    weak, strong = curse(-1, 3, stacking="strongest"), curse(-3, 1, stacking="strongest")
    table = coven(SHROUD, hexing(weak), hexing(strong))
    assert by_round(SHROUD, table, 4, accuracy) == [-3, -1, -1, 0]


def test_a_short_condition_does_not_end_a_lasting_one():
    table = coven(HEROES, hexing({"condition": "blind", "rounds": 1}))
    HEROES.round(table)
    blind = table.battle.rules.mechanics.conditions["blind"]
    table.battle.impose(table["ann"], blind)
    assert by_round(HEROES, table, 2, lambda table: table["ann"].has(blind)) == [True, True]


@pytest.mark.parametrize(
    ("stacking", "held"), [(REPLACE, [1, 1, 0]), (STRONGEST, [3, 3, 3]), (ADD, [4, 4, 3])]
)
def test_each_laying_keeps_its_own_stacks_and_expiry(stacking, held):
    table, effect = (
        SHROUD.round(coven(SHROUD, hexing(venom(0), when=9))),
        EffectDef("x", stacking=stacking),
    )
    table.battle.impose(table["ann"], effect, 3, 5)
    table.battle.impose(table["ann"], effect, 1, 2)
    stacks = [table["ann"].stacks(effect)]
    assert stacks + by_round(SHROUD, table, 2, lambda table: table["ann"].stacks(effect)) == held


def test_ending_a_parent_ends_its_children_and_not_their_namesakes():
    table = coven(SHROUD, hexing(venom(0), when=9))
    battle, ann, witch = table.battle, table["ann"], table["witch0"]
    focus, spell = (
        ActiveEffect(EffectDef("focus"), witch.index, 1),
        EffectDef("spell", stacking=ADD),
    )
    battle.lay(witch, focus)
    battle.lay(ann, ActiveEffect(spell, witch.index, 2, None, focus.serial))
    battle.impose(ann, spell)
    twin = battle.clone()
    battle.lift(witch, focus.definition)
    assert (ann.stacks(spell), twin.units[ann.index].stacks(spell)) == (1, 3)


def test_has_asks_about_the_ability_and_not_the_rules_namesake():
    airless = {"kind": "areas", "areas": {"hall": {"links": ["pool"]}, "pool": {"airless": True}}}
    gasp = hexing({"damage": 1}, name="gasp") | {"when": "self.has('breath')"}
    breath = hexing(curse(1, 1, on="self"), name="breath", when=2)
    drake = having(RHOD.sturdy, breath, gasp)
    table = RHOD.table({"ann": RHOD.sturdy}, {"drake": drake}, airless)
    assert by_round(RHOD, table, 2, taken) == [0, 1]


def test_a_target_without_abilities_remembers_what_hurt_it():
    scorch = {"name": "scorch", "trigger": "hit", "when": "target.hurt_by('fire')"}
    ann = having(RHOD.wielding("fire"), scorch | {"effects": [{"damage": 3}]})
    table = RHOD.table({"ann": ann}, {"bob": RHOD.sturdy})
    RHOD.round(table, RHOD.hit, ann=["attack bob"])
    assert table["bob"].damage_taken == RHOD.blow + 3


# Auras


def banner(*effects, name="banner", targets="foes"):
    return {
        "name": name,
        "trigger": "aura",
        "burst": 30,
        "targets": targets,
        "effects": list(effects),
    }


@every_system
@pytest.mark.parametrize(
    ("amounts", "other_name", "total"),
    [
        ((-2, -2), "banner", -2),
        ((-1, -3), "Banner", -3),
        ((-3, -1), "banner", -3),
        ((-2, -2), "drum", -4),
    ],
)
def test_auras_of_one_name_count_once_and_the_strongest_holds(kit, amounts, other_name, total):
    one, other = ({"modifier": "damage", "amount": amount} for amount in amounts)
    table = coven(kit, banner(one), banner(other, name=other_name))
    assert DAMAGE_BONUS.between(table.battle, table["ann"], table["witch0"], 0) == total


def test_a_weaker_aura_holds_where_the_strongest_does_not_reach():
    weak, strong = (banner({"modifier": "attack", "amount": amount}) for amount in (-1, -3))
    witches = {
        "witch0": (having(SHROUD.sturdy, weak), [1, 0]),
        "witch1": (having(SHROUD.sturdy, strong | {"burst": 1}), [3, 0]),
    }
    assert accuracy(SHROUD.table({"ann": (SHROUD.sturdy, [0, 0])}, witches, grid("...."))) == -1


@every_system
@pytest.mark.parametrize(("damages", "total"), [((2, 2), 2), ((1, 3), 3), ((3, 1), 3)])
def test_harmful_auras_of_one_name_fall_once_a_turn(kit, damages, total):
    table = coven(kit, *(banner({"damage": damage}) for damage in damages))
    assert taken(kit.round(table)) == total


# Resources and users' own counts


def test_a_resource_is_refreshed_by_its_own_rest_or_a_longer_one():
    resources = Resources()
    kinds = [
        resources.declare(Resource("same", 3, rest)) for rest in (NO_REST, SHORT_REST, LONG_REST)
    ]
    spent = resources.full
    for kind in kinds:
        spent = spent.with_amount(kind, 1)
    after = [
        resources.full.after_rest(spent, rest).amounts for rest in (NO_REST, SHORT_REST, LONG_REST)
    ]
    assert after == [[3, 1, 1], [3, 3, 1], [3, 3, 3]]


def test_users_read_and_set_declared_resources_by_name():
    archer = RHOD.wielding("piercing")
    archer["weapons"][0]["ammunition"] = 9
    ann = coven(RHOD, hexing(venom(1)), ann=archer)["ann"]
    ann.set_count("sword ammunition", 0)
    assert not ann.can_wield(ann.creature.weapons[0])
    ann.set_count("sword ammunition", 4)
    ann.set_count("luck", 2)
    assert ann.resources().items() >= {"sword ammunition": 4, "luck": 2}.items()


class Tally(homebrew.Trait):
    """It only counts, so it must change nothing."""

    def __init__(self, word):
        self.word = word

    def on_turn(self, table, unit):
        unit.set_count(self.word, 7)


def told(document, agent="tactician", leaving_out=()):
    rows = story(play(load(document).encounter, built_in(agent)))
    return [{key: row[key] for key in row if key not in leaving_out} for row in rows]


@pytest.mark.parametrize("system", rules.NAMES)
def test_a_user_s_count_never_meets_one_of_the_rules(system):
    affray.register(Tally)
    document = load(against_the_party(system, shipped(system)["party"][0], "grid")).resolved()
    encounter = load(document).encounter
    declared = encounter.slots[0].template.resources.full.declared
    words = [each.name for each in declared if not each.is_public][:4]

    def counting(word):
        rule = {"house_rules": [f"tally(word={word!r})"]}
        creatures = {name: each | rule for name, each in document["creatures"].items()}
        return told(document | {"creatures": creatures})

    plain = counting("my own word")
    for word in [*words, *list(encounter.rules.mechanics.conditions)[:2], "grappled"]:
        assert counting(word) == plain, word


# Generated abilities


def armed_with_namesakes(system, seed, name_of):
    """No two are written alike or are auras, so that their names should make no difference."""
    rng = Random(seed)
    creature = rng.choice(sorted(shipped(system)["creatures"]))
    document = load(against_the_party(system, creature, "grid")).resolved()
    words, seen = rng.sample(words_of_the_rules(load(document).encounter), 2), []
    for creature in document["creatures"].values():
        creature["abilities"] = []
        for word in words:
            ability = random_ability(name_of(word, len(seen)), rng)
            effect = ability["effects"][0]
            effect.pop("stacking", None)
            if ability["trigger"] != "aura" and effect not in seen:
                creature["abilities"].append(ability)
                seen.append(effect)
    return document


@pytest.mark.parametrize("seed", [0, 2, 3])
@pytest.mark.parametrize("system", rules.NAMES)
def test_the_names_of_abilities_change_no_battle(system, seed):
    def without_names(name_of):
        rows = told(armed_with_namesakes(system, seed, name_of), leaving_out=("name", "detail"))
        return [row | {"amount": 0} if row["kind"] == "condition" else row for row in rows]

    colliding = without_names(lambda word, place: word)
    assert colliding == without_names(lambda word, place: f"ability number {place}")
    assert any(row["kind"] == "ability" for row in colliding)


@pytest.mark.parametrize("system", rules.NAMES)
def test_the_log_credits_all_damage_as_the_units_table_does(system):
    document = armed_with_namesakes(system, 7, lambda word, place: "venom"[: 1 + place % 5] + word)
    for creature in document["creatures"].values():
        creature["abilities"].append({"name": "sting", "trigger": "hit", "effects": [venom(1)]})
    run = affray.run(
        document, 4, seed=1, jobs=1, log="events", agents=dict.fromkeys(document["sides"], "basic")
    )
    logged, totalled = Counter(), Counter()
    for event in run.events.to_pylist():
        if event["kind"] == "damage" and event["actor"]:
            logged[event["actor"]] += event["amount"]
    for unit in run.units.to_pylist():
        totalled[unit["unit"]] += unit["damage_dealt"]
    assert +logged == +totalled
    assert "sting" in [
        event["name"] for event in run.events.to_pylist() if event["kind"] == "effect"
    ]


class Grudge(homebrew.Trait):
    """It remembers earlier battles, as no rule may."""

    def __init__(self):
        self.battles = set()

    def on_turn(self, table, unit):
        self.battles.add(table._battle.dice.battle)
        table.hurt(unit, unit, len(self.battles))


def test_conformance_finds_what_leaks_between_battles():
    affray.register(Grudge)
    leaking = SHROUD.sturdy | {"house_rules": ["grudge"]}
    document = scenario(
        "shroud", HALL, red={"ann": (leaking, "hall")}, blue={"bob": (SHROUD.frail, "hall")}
    )
    with pytest.raises(AssertionError, match="depends on the others"):
        ignores_the_order_of_battles(document)
    assert "ignores_the_order_of_battles" in conformance.CHECKS


def test_a_burst_gives_shroud_s_unconscious_one_wound():
    bomb = hexing({"damage": 5}, {"damage": 5})
    table = SHROUD.table(
        {"ann": SHROUD.sturdy, "bob": SHROUD.fragile | {"sw": 5}},
        {"witch": having(SHROUD.sturdy, bomb, bomb | {"name": "again", "when": "round == 2"})},
    )
    wounds = by_round(SHROUD, table, 2, lambda table: table["bob"].wounds)
    assert wounds[1] == wounds[0] + 1


def test_a_push_stops_at_a_face_that_needs_climbing():
    kit, board = KITS[4], grid("...TT", T={"height": 8})
    gust = having(kit.sturdy, hexing({"push": 3}))
    table = kit.table({"ann": (kit.sturdy, [1, 0])}, {"witch": (gust, [0, 0])}, board)
    assert kit.round(table).where("ann") == "2,0"


def test_the_report_names_the_lasting_effect_behind_damage():
    adder = having(SHROUD.sturdy, {"name": "drops", "trigger": "hit", "effects": [venom(1)]})
    red, blue = {"adder": (adder, "hall")}, {"bob": (SHROUD.sturdy, "hall")}
    run = affray.run(scenario("shroud", HALL, red=red, blue=blue), 1, seed=1, log="events")
    course = EventStats()
    course.add(run.events.to_pylist())
    assert {source for side, source in course.damage if side == "red"} == {
        "adder: axe",
        "adder: drops",
    }
    assert "drops its" not in affray.replay(run).text
