"""Users' traits in the built-in systems."""

from collections import Counter

import pytest

import affray
from affray import homebrew, rules
from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play, story
from affray.results.narration import narrate
from affray.scenarios.library import bestiary
from affray.scenarios.loading import load

every_system = pytest.mark.parametrize("system", rules.NAMES)


def hero(system):
    return bestiary(system)["party"][0]


def battles(scenario, count, agent="basic"):
    encounter = load(scenario).encounter
    return [play(encounter, built_in(agent), number=number) for number in range(count)]


def stories(scenario, agent="basic"):
    return [story(battle) for battle in battles(scenario, 4, agent)]


@every_system
@pytest.mark.parametrize(
    ("hook", "modifier"),
    [
        ("accuracy", "attack"),
        ("defence", "defence"),
        ("damage", "damage"),
        ("resistance", "armour"),
    ],
)
def test_a_modifier_plays_as_its_twin_among_abilities(duel, system, hook, modifier):
    class Edge(homebrew.Trait):
        def __init__(self, points):
            self.points = points

    setattr(Edge, hook, lambda self, table, unit, other: self.points)
    affray.register(Edge)

    def aura(points):
        effects = [{"modifier": modifier, "amount": points}]
        return {"abilities": [{"name": "edge", "trigger": "aura", "effects": effects}]}

    ruled = [{"house_rules": [f"edge(points={points})"]} for points in (3, -2)]
    told = stories(duel(system, hero(system), *ruled))
    assert told == stories(duel(system, hero(system), aura(3), aura(-2)))
    assert told != stories(duel(system, hero(system)))


@every_system
def test_each_effect_is_called_once_for_what_it_hears(duel, system):
    heard = Counter()

    class Spy(homebrew.Trait):
        def on_turn(self, table, unit):
            heard["turn", unit.index, table.round] += 1

        def on_hit(self, table, unit, target):
            heard["hits", unit.index] += 1

        def on_hurt(self, table, unit, source, amount, damage_type):
            heard["hurt", unit.index] += amount

        def on_fall(self, table, unit, fallen):
            heard["fell", fallen.index, unit.index] += 1

    affray.register(Spy)
    spying = {"house_rules": ["spy"]}
    creature = next(iter(bestiary(system)["creatures"]))
    encounter = load(duel(system, creature, spying, spying) | {"max_rounds": 30}).encounter
    falls = 0
    for number in range(6):
        heard.clear()
        battle = play(encounter, built_in("basic"), number=number)
        assert {times for key, times in heard.items() if key[0] in ("turn", "fell")} == {1}
        for unit in battle.units:
            assert all(heard["turn", unit.index, each] for each in range(1, battle.round))
            assert heard["hits", unit.index] == unit.hits
            assert heard["fell", unit.index, unit.index] == unit.has_fallen()
            if not (system == "heroes3d6" and unit.has_fallen()):
                assert heard["hurt", unit.index] == unit.damage_taken
            falls += unit.has_fallen()
    assert falls > 0


@every_system
def test_no_threat_is_remembered_that_a_house_rule_may_change(duel, system):
    class Tiring(homebrew.Trait):
        def damage(self, table, unit, target):
            return 4 - 2 * table.round

    affray.register(Tiring)
    encounter = load(duel(system, hero(system), {"house_rules": ["tiring"]})).encounter
    battle = play(encounter, built_in("basic"), number=0).clone()
    red, blue = battle.units = [
        slot.template.spawn(battle, i, i) for i, slot in enumerate(encounter.slots)
    ]
    red.position, blue.position = 0, 1
    threats = []
    for battle.round in (0, 2):
        threats.append(battle.threat(red, blue))
    assert threats[0] > threats[1]


class Thorns(homebrew.Trait):
    def on_hurt(self, table, unit, source, amount, damage_type):
        if source.index != unit.index and table.roll(unit, "1d2") == 2:
            table.hurt(unit, source, "1d2")


class Leech(homebrew.Trait):
    def on_hurt(self, table, unit, source, amount, damage_type):
        table.heal(unit, unit, "1d4")


def test_the_order_of_the_list_does_not_matter_and_the_log_names_the_rule(duel):
    affray.register(Thorns)
    affray.register(Leech)
    one, other = (
        duel("rhod", hero("rhod"), {"house_rules": names})
        for names in (["thorns", "leech"], ["leech", "thorns"])
    )
    assert stories(one) == stories(other)
    events = affray.run(one, 4, seed=1, jobs=1, log="events").events.to_pylist()
    text = "".join(narrate(each for each in events if each["battle"] == n) for n in range(3))
    assert "red uses thorns" in text
    assert "red rolls thorns: [1]" in text  # a roll that came to nothing is not the next event's


def rolls(self, table, unit, target):
    return table.roll(unit, "1d4")


def counts(self, table, unit, target):
    unit.set_count("used", 1)
    return 1


def remembers(self, table, unit):
    self.is_used = True


@pytest.mark.parametrize(
    ("methods", "message"),
    [
        ({"damage": rolls}, r"(?s)battle 0.*Odd.damage raised.*cannot roll.*in rolls"),
        ({"damage": counts}, "Odd.damage set a count"),
        ({"on_turn": remembers}, "cannot keep `is_used`; use unit.set_count"),
        ({"accuracy": lambda *_: 0.5}, "must return a whole number, not 0.5"),
        ({"accuracy": lambda *_: None}, "must return a whole number, not None"),
        ({"on_turn": lambda _, table, unit: table.impose(unit, "dazd")}, "did you mean 'dazed'"),
        ({"on_turn": lambda _, table, unit: table.hurt(unit, unit, 1, "fir")}, "mean 'fire'"),
        ({"defense": lambda *_: 1}, "never calls Odd.defense; did you mean 'defence'"),
        ({"on_turn_start": lambda *_: None}, "never calls Odd.on_turn_start"),
        ({"damage": 2}, "Odd.damage"),
        ({}, "would do nothing"),
    ],
)
def test_a_mistake_in_a_trait_is_told_plainly(duel, methods, message):
    affray.register(type("Odd", (homebrew.Trait,), methods))
    with pytest.raises(affray.InputError, match=message):
        battles(duel("rhod", hero("rhod"), {"house_rules": ["odd"]}), 2, "tactician")


@pytest.mark.parametrize(
    ("names", "message"),
    [
        (["thorn"], "did you mean 'thorns'.*--plugin"),
        (["thorns", "thorns"], "listed twice"),
        (["thorns(size=2)"], "check its settings"),
        (["thorns(open('x'))"], "cannot read"),
    ],
)
def test_a_mistake_in_the_list_is_told_plainly(duel, names, message):
    affray.register(Thorns)
    with pytest.raises(affray.InputError, match=f"creatures.red.house_rules.*{message}"):
        affray.check(duel("rhod", hero("rhod"), {"house_rules": names}))


def test_a_run_is_not_resumed_across_a_change_to_a_house_rule(duel):
    class Keen(homebrew.Trait):
        def accuracy(self, table, unit, target):
            return 1

    affray.register(Keen)
    scenario = duel("shroud", "templar", {"house_rules": ["keen"]})
    affray.run(scenario, 2, seed=1, jobs=1, out="out")
    Keen.version = 2
    with pytest.raises(affray.InputError, match=r"house_rules\.keen was 1, and is now 2"):
        affray.run(scenario, 4, jobs=1, out="out", resume=True)
