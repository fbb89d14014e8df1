"""A system of a user's own, by way of the example."""

import random
import re
import tomllib
from pathlib import Path

import pytest
from doorways import TWO_ROOMS
from paths import ROOT
from typer.testing import CliRunner

import affray
from affray import conformance, homebrew
from affray.cli import app
from affray.scenarios.library import bestiary

DOCS = ROOT / "docs" / "guides"


def variant(tallow, **changes):
    affray.register(type("Variant", (tallow.Tallow,), changes))
    return "variant"


def doing(*actions):
    return {"actions": lambda self, creature: [make() for make in actions]}


def test_the_example_is_short(tallow):
    assert len(Path(tallow.__file__).read_text().splitlines()) < 200


def test_the_example_conforms(site):
    conformance.check("tallow", examples=1, rulings=[{}, {"morale": False}])


def test_the_tactician_beats_the_yardsticks(site):
    scenario = tomllib.loads(affray.new("tallow"))

    def wins(agent, foes):
        agents = {"party": agent, "foes": foes}
        run = affray.run(scenario, 40, seed=1, jobs=1, agents=agents)
        return run.summary["outcomes"]["party"]["count"]

    assert wins("tactician", "basic") > wins("basic", "tactician") + 8
    assert wins("basic", "random") > wins("random", "basic") + 8


def test_the_commands_take_it(site):
    for line, shown in [
        ("new tallow --out v.toml", "v.toml"),
        ("check v.toml", "is sound: Tallow"),
        ("rules tallow", "Everyone is a candle"),
        ("schema tallow", '"wax"'),
        ("list", "last_gleam"),
        ("run v.toml -n 2 -j 1 --seed 1 --out r", "tactician"),
        ("replay r --explain", "attacks"),
        ("sweep v.toml --vary sides.foes.units.stub.count=1..2 -n 2 -j 1", "2 variants"),
        ("new tallow --out b.csv", "b.csv"),
        ("import b.csv --system tallow --out b.toml", "4 creatures"),
    ]:
        result = CliRunner().invoke(app, line.split())
        assert (result.exit_code, shown in result.output) == (0, True), line


def test_stress_needs_no_weapons_and_weighs_a_house_rule(tallow, duel):
    class Beast(homebrew.Creature):
        wax: homebrew.Notation = 4
        crust: int = 0

    name = variant(
        tallow,
        creature=Beast,
        bestiary="party = ['rat']\ncreatures.rat = {}",
        stats=lambda _, creature: {"hp": creature.wax, "skill": 0, "guard": 4, "nerve": 0},
        **doing(lambda: tallow.Strike(tallow.Weapon(name="teeth", damage="1d6"))),
        opportunity=lambda *_: None,
    )
    scenario = duel(name, "rat", blue={"wax": 5, "house_rules": ["last_gleam"]})
    text = str(affray.stress(scenario, creature="blue", battles=8, seed=1, jobs=1))
    assert "a point of wax" in text
    assert "trait last_gleam" in text


def test_abilities_and_a_day(site, duel):
    effects = [{"damage": 3}, {"condition": "guttering", "rounds": 1}]
    drip = {"name": "drip", "trigger": "hit", "effects": effects}
    scenario = duel("tallow", "pillar", {"wax": 200, "abilities": [drip]}, {"crust": 0})
    later = {"at": [0, 0], "sides": {"late": {"units": {"stub": {"at": [4, 2]}}}}}
    scenario |= {"party": "red", "then": [later]}
    run = affray.run(scenario, 3, seed=1, jobs=1, log="events")
    assert {"drip", "guttering"} <= set(run.events["name"].to_pylist())
    first, second = (
        each for each in run.units.to_pylist() if (each["unit"], each["battle"]) == ("red", 0)
    )
    assert second["health"] <= first["health"] < 1


def test_the_slow_still_cross_between_areas(tallow, duel):
    name = variant(tallow, stats=lambda *_: {"hp": 5, "skill": 0, "guard": 7, "speed": 3})
    scenario = duel(name, "stub") | {
        "board": {"kind": "areas", "areas": {"a": {"links": ["b"]}, "b": {}}}
    }
    for side, area in (("red", "a"), ("blue", "b")):
        scenario["sides"][side]["units"][side]["at"] = area
    assert sum(affray.run(scenario, 2, seed=1, jobs=1).units["attacks"].to_pylist()) > 0


def test_traits_of_one_class_all_apply(tallow, duel):
    def dealt(*bonuses):
        name = variant(tallow, traits=lambda *_: [tallow.LastGleam(each) for each in bonuses])
        return affray.run(duel(name, "taper"), 5, seed=1, jobs=1).units["damage_dealt"]

    assert dealt(1, 2) == dealt(3) != dealt(2)


def test_healing_blasts_saves_and_reactions(tallow, duel):
    class Mend(homebrew.Action):
        name, kind, targets = "mend", "heal", "ally"

        def perform(self, table, unit, target):
            table.heal(unit, target, "3d6")

        def forecast(self, table, unit, target):
            return table.foresee_heal(unit, target, 1, "3d6")

    class Flare(homebrew.Action):
        name, reach = "flare", 3

        def perform(self, table, unit, target):
            lands = not table.save(target, "luck", 4)
            if lands:
                table.hurt(unit, target, "1d6")
            return lands

        def forecast(self, table, unit, target):
            chance = 1 - table.chance_to_save(target, "luck", 4)
            return table.foresee_hurt(unit, target, chance, "1d6")

    class Flinch(homebrew.Trait):
        def on_hurt(self, table, unit, source, amount, damage_type):
            if table.offer(unit, unit, "flinch", table.foresee_heal(unit, unit, 1, 2)):
                table.heal(unit, unit, 2)

    name = variant(
        tallow,
        **doing(Flare, Mend),
        traits=lambda *_: [Flinch()],
        saves=["luck"],
        save=lambda _, table, unit, name, needed: table.roll(unit, "1d6") >= needed,
        chance_to_save=lambda _, table, unit, name, needed: table.odds("1d6").at_least(needed),
    )
    conformance.check(name, "forecasts_match_frequencies", "grid", examples=2)
    events = affray.run(duel(name, "taper"), 3, seed=1, jobs=1, log="events").events
    assert {"mend", "flinch", "luck"} <= set(events["name"].to_pylist())


def test_conformance_catches_a_wrong_forecast(tallow):
    class Boast(tallow.Strike):
        def forecast(self, table, unit, target):
            bonus, guard = self.terms(table, unit, target)
            chance = table.odds("2d6").at_least(guard - bonus - 1)
            return table.foresee_attack(unit, target, chance, self.weapon.damage)

    name = variant(tallow, actions=lambda _, creature: [Boast(creature.weapons[0])])
    with pytest.raises(AssertionError, match=r"of attack is .* off its forecast"):
        conformance.check(name, "forecasts_match_frequencies", "areas", examples=4)


@pytest.mark.parametrize(
    ("bonus", "message"),
    [
        (lambda table, unit, lots: table.roll(unit, "1d4"), "cannot roll"),
        (lambda table, unit, lots: lots.randint(0, 4), "looking at options changed the battle"),
    ],
)
def test_conformance_catches_an_impure_modifier(tallow, bonus, message):
    lots = random.Random(1)

    class Fickle(homebrew.Trait):
        def accuracy(self, table, unit, target):
            return bonus(table, unit, lots)

    with pytest.raises(AssertionError, match=message) as caught:
        conformance.check(variant(tallow, traits=lambda *_: [Fickle()]), examples=3)
    assert 'system = "variant"' in caught.value.__notes__[0]


def soot(**changes):
    def change(tallow):
        return doing(type("Odd", (tallow.Soot,), changes))

    return change


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"stats": lambda *_: {"wax": 3}}, "must return a dict with an 'hp'"),
        ({"stats": lambda *_: {"hp": 2.5}}, "'hp' must be a whole number or dice"),
        ({"stats": lambda _, creature: {"hp": creature.wux}}, r"(?s)AttributeError.*test_systems"),
        ({"creature": dict}, "subclass of affray.homebrew.Creature"),
        ({"saves": ["luck"]}, "needs a `save` method"),
        ({"saves": "luck"}, "must be a list of names"),
        ({"conditions": [int]}, "is not an affray.homebrew.Trait"),
        ({"traits": lambda *_: [homebrew.Trait]}, "give an instance"),
        ({"iniative": lambda *_: 1}, "did you mean 'initiative'"),
        ({"bestiary": "party = ["}, "not valid TOML"),
        ({"damage_taken": lambda *_: None}, "Variant.damage_taken must return a whole number"),
        (soot(kind="contrl"), "did you mean 'control'"),
        (soot(kind="attack", targets="self"), "give it another `kind`"),
        (soot(cost=0), "at least 1"),
        (soot(name=None), "needs a `name`"),
        (soot(forecast=homebrew.Action.forecast), "needs a `forecast` method"),
        (soot(forecast=lambda *_: 0.5), "Odd.forecast must return a Forecast"),
        (soot(forecast=lambda *_: homebrew.Forecast(50)), "a chance from 0 to 1"),
        (soot(can_target=lambda *_: None), "True or False"),
    ],
)
def test_a_mistake_in_a_system_is_told_plainly(tallow, duel, change, message):
    name = variant(tallow, **(change(tallow) if callable(change) else change))
    with pytest.raises(affray.InputError, match=message):
        affray.run(duel(name, "stub"), 2, seed=1, jobs=1)


def test_the_page_s_house_rule_runs(capsys):
    page = (DOCS / "homebrew.md").read_text("utf-8")
    program = re.findall(r"```python\n(.*?)```", page, re.DOTALL)[0]
    exec(program.replace("1000", "20"), {"__name__": "__main__"})
    assert "20 battles" in capsys.readouterr().out


def test_the_page_has_every_public_name():
    page = (DOCS / "homebrew.md").read_text("utf-8")
    kinds = (homebrew.Trait, homebrew.Action, homebrew.System, homebrew.Table)
    kinds += (homebrew.AreaAction, homebrew.Dying, homebrew.TurnOrder)
    names = [name for kind in kinds for name in dir(kind) if name[0] != "_"]
    names += [*homebrew.__all__, *conformance.CHECKS, *conformance.BOARDS]
    missing = {name for name in names if not re.search(rf"[`.]{name}\b", page)}
    assert missing == {"plugin_kind"}


@pytest.mark.parametrize("agent", ["basic", "tactician"])
def test_units_open_doors_for_nothing(tallow, agent):
    creature = next(iter(bestiary("tallow")["creatures"]))
    sides = {"red": [3, 2], "blue": [4, 2]}
    document = {
        "system": "tallow",
        "board": TWO_ROOMS,
        "sides": {
            side: {"agent": agent, "units": {creature: {"at": at}}} for side, at in sides.items()
        },
    }
    events = affray.run(document, 1, seed=1, jobs=1).events.to_pylist()
    door, attack = [event for event in events if event["kind"] in ("door", "attack")][:2]
    assert (door["kind"], door["amount"]) == ("door", 0)
    assert (attack["actor"], attack["round"]) == (door["actor"], 1)
