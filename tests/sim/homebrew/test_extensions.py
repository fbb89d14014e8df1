"""Dying, area actions and orders of turns, by way of the manual's examples."""

import re
import tomllib
from itertools import groupby
from types import SimpleNamespace

import pytest
from paths import ROOT

import affray
from affray import conformance, homebrew
from affray.agents.loading.built_in import DESCRIPTIONS


@pytest.fixture
def page(tallow):
    names = {"__name__": "page"}
    text = (ROOT / "docs" / "guides" / "homebrew.md").read_text("utf-8")
    for code in re.findall(r"```python\n(.*?)```", text, re.DOTALL)[1:4]:
        exec(code, names)
    return SimpleNamespace(**names)


def system(*bases, **changes):
    affray.register(type("Variant", bases, changes))
    return "variant"


def doing(*actions):
    return {"actions": lambda self, creature: [make() for make in actions]}


def fight(name, red, blue, agent="tactician", rounds=8):
    """Each side is a list of a creature's name and its cell."""
    sides = {
        side: {
            "agent": agent,
            "units": {
                f"{side}{number}": {"creature": creature, "at": at}
                for number, (creature, at) in enumerate(units)
            },
        }
        for side, units in (("red", red), ("blue", blue))
    }
    board = {"kind": "grid", "size": [9, 7]}
    return {"system": name, "max_rounds": rounds, "board": board, "sides": sides}


def melee(name, **settings):
    red = [("taper", [1, 2]), ("taper", [1, 3]), ("rushlight", [0, 3])]
    blue = [("pillar", [4, 2]), ("stub", [4, 3]), ("stub", [4, 4])]
    return fight(name, red, blue, **settings)


def events(scenario, battles=1):
    return affray.run(scenario, battles, seed=1, jobs=1, log="events").events.to_pylist()


def turns(log, number):
    return [each for each in log if (each["kind"], each["round"]) == ("turn", number)]


def statuses(log):
    return {(each["name"], each["detail"]) for each in log if each["kind"] == "status"}


class Wait(homebrew.Action):
    name, kind, targets = "wait", "prepare", "self"

    def perform(self, table, unit, target):
        pass

    def forecast(self, table, unit, target):
        return homebrew.Forecast()


class Snuff(homebrew.Action):
    name, targets = "snuff", "downed foe"

    def perform(self, table, unit, target):
        table.kill(target, "snuffed")

    def forecast(self, table, unit, target):
        return table.foresee_kill(unit, target, 1)


class Tend(homebrew.Action):
    name, kind, targets = "tend", "support", "downed ally"

    def can_target(self, table, unit, target):
        return not target.count("stable")

    def perform(self, table, unit, target):
        target.set_count("stable", 1)

    def forecast(self, table, unit, target):
        return table.foresee_first_aid(unit, target, 1)


class Glow(homebrew.AreaAction):
    name, kind, targets, size, cost = "glow", "heal", "ally", 2, 2

    def can_target(self, table, unit, target):
        return target.side == unit.side and target.health() < 1

    def perform(self, table, unit, caught):
        for target in caught:
            if not table.revive(unit, target, 2):
                table.heal(unit, target, 2)

    def forecast(self, table, unit, target):
        foresee = table.foresee_revive if table.is_down(target) else table.foresee_heal
        return foresee(unit, target, 1, 2)


@pytest.fixture
def everything(page):
    class Everything(page.Embers, page.Alternating, page.Bosses):
        def actions(self, creature):
            shape = {0: "burst", 1: "cube", 2: "cone"}[creature.skill]
            settings = {"name": shape, "shape": shape, "size": 2, "reach": 0}
            blast = type("Blast", (page.Flare,), settings)()
            own = super().actions(creature)
            own = [page.Flare(), *own] if creature.skill == 1 else own
            return [*own, blast, Snuff(), Tend(), Glow()]

        def at_zero_hp(self, table, unit, source, excess, damage_type):
            if table.check(unit, "grit", table.roll(unit, "1d6"), 4 + excess):
                return "up"
            return super().at_zero_hp(table, unit, source, excess, damage_type)

        def chance_to_fall(self, table, unit, excess, damage_type):
            return 1 - table.odds("1d6").at_least(4 + excess)

    affray.register(Everything)
    return "everything"


def test_a_system_with_all_three_conforms(everything):
    conformance.check(everything, examples=1)


@pytest.mark.parametrize("agent", DESCRIPTIONS)
def test_every_agent_plays_it(everything, agent):
    agent = "search(rollouts=2)" if agent == "search" else agent
    run = affray.run(melee(everything, agent=agent, rounds=4), 1, seed=1, jobs=1)
    assert "damage" in affray.replay(run, 0).text


def test_the_downed_roll_rise_and_die(page):
    name = system(page.Embers, traits=lambda *_: [])
    log = events(melee(name), 10) + events(melee(name, agent="basic", rounds=20), 20)
    assert {("down", "no_hp"), ("fighting", "revived"), ("dead", "three failures")} <= statuses(log)
    assert {"relight", "reach_ally", "death save"} <= {each["name"] for each in log}


def test_one_that_rises_in_its_turn_takes_it(page):
    name = system(page.Embers, on_downed_turn=lambda _, table, unit: table.revive(unit, unit, 0))
    log = events(melee(name, agent="basic"), 2)
    rises = [place for place, each in enumerate(log) if each["detail"] == "revived"]
    assert {log[place + 1]["amount"] for place in rises if log[place + 1]["kind"] == "heal"} == {1}
    assert any(
        log[p + 2]["kind"] == "attack" and log[p + 2]["actor"] == log[p]["actor"] for p in rises
    )


@pytest.mark.parametrize("action", [Snuff, Tend])
def test_the_tactician_sees_to_the_downed(page, action):
    def actions(self, creature):
        return [*page.Tallow.actions(self, creature), action()]

    document = melee(system(page.Embers, actions=actions))
    for side, row in (("red", 0), ("blue", 6)):  # the lull before they come leaves it the time
        late = {"creature": "stub", "at": [8, row], "arrives": 8}
        document["sides"][side]["units"][f"late_{side}"] = late
    log = events(document, 6)
    assert action.name in {each["name"] for each in log}


def test_the_tactician_wears_down_one_that_stays_up(page):
    def at_zero_hp(self, table, unit, *blow):
        unit.set_count("wounds", unit.count("wounds") + 1)
        return "dead" if unit.count("wounds") == 3 else "up"

    name = system(
        page.Embers,
        at_zero_hp=at_zero_hp,
        chance_to_fall=lambda _, table, unit, *blow: float(unit.count("wounds") == 2),
    )
    log = events(fight(name, [("taper", [0, 0])], [("stub", [8, 6])], rounds=20), 5)
    assert [each["outcome"] for each in log if each["kind"] == "end"] == ["last_side_standing"] * 5
    assert statuses(log) == {("dead", "no_hp")}


@pytest.mark.parametrize(
    ("shape", "size", "reach"),
    [
        ("burst", 1, 8),
        ("burst", 4, 0),
        ("cube", 3, 8),
        ("cube", 4, 0),
        ("cone", 4, 0),
        ("line", 4, 0),
    ],
)
@pytest.mark.parametrize("agent", ["basic", "tactician"])
def test_a_shape_is_placed_over_foes(page, shape, size, reach, agent):
    blast = type("Blast", (page.Flare,), {"shape": shape, "size": size, "reach": reach})
    name = system(
        page.Tallow,
        actions=lambda _, creature: [blast() if creature.skill else Wait()],
        initiative=lambda _, table, unit: unit.stats["skill"],
    )
    blue = [("pillar", [3, 3]), ("pillar", [5, 3])]
    log = events(fight(name, [("taper", [1, 3])], blue, agent, rounds=1))
    assert sorted(each["target"] for each in log if each["kind"] == "damage") == ["blue0", "blue1"]


def test_a_shape_catches_the_downed(page):
    def on_round(self, table, units):
        for unit in units:
            if unit.full_hp < 9:
                table.hurt(unit, unit, unit.hp)

    name = system(
        homebrew.TurnOrder,
        page.Embers,
        on_round=on_round,
        on_downed_hurt=lambda _, table, unit, *blow: table.kill(unit, "burnt"),
        actions=lambda _, creature: [page.Flare() if creature.skill else Wait()],
    )
    scenario = fight(name, [("taper", [0, 0])], [("pillar", [2, 0]), ("stub", [2, 0])], "basic", 1)
    scenario["board"] = {"kind": "areas", "areas": {"a": {"links": ["b"]}, "b": {}}}
    for side, area in (("red", "a"), ("blue", "b")):
        for unit in scenario["sides"][side]["units"].values():
            unit["at"] = area
    assert ("dead", "burnt") in statuses(events(scenario))


def test_sides_go_together_or_by_turns(page):
    def sides(base):
        log = events(melee(system(base, **doing(Wait)), rounds=1))
        return [side for side, _ in groupby(each["actor_side"] for each in turns(log, 1))]

    assert sides(page.SideBySide) == ["blue", "red"]
    assert sides(page.Alternating) == ["blue", "red"] * 3


def test_an_order_rolled_once_stays(page):
    log = events(melee(system(page.RolledOnce, **doing(Wait)), rounds=3))
    assert len({tuple(each["actor"] for each in turns(log, number)) for number in (1, 2, 3)}) == 1
    assert sum(each["name"] == "initiative" for each in log) == 6


def test_a_unit_has_two_turns(page):
    log = events(melee(system(page.Bosses, **doing(Wait)), rounds=1))
    assert [each["actor"] for each in turns(log, 1)].count("blue0") == 2


def test_a_condition_ends_with_the_turn_that_imposed_it(page):
    class Smoky(homebrew.Trait):
        def on_turn(self, table, unit):
            if table.round == 1 and table.name_of(unit) == "blue0":
                table.impose(unit, "guttering", 1)

    name = system(
        homebrew.TurnOrder,
        page.Tallow,
        **doing(Wait),
        traits=lambda *_: [Smoky()],
        turn_order=lambda _, table, units: units[:: -1 if table.round == 1 else 1],
    )
    log = events(melee(name, agent="basic", rounds=2))
    lost = next(place for place, each in enumerate(log) if each["outcome"] == "lost")
    assert log[lost + 1] is turns(log, 2)[-1]
    assert log[lost + 1]["actor"] == "blue0"


def test_older_classes_may_use_the_new_names(tallow):
    def refuse(*_):
        raise AssertionError

    names = [name for base in (homebrew.Dying, homebrew.TurnOrder) for name in vars(base)]
    own = dict.fromkeys([*(name for name in names if name[0] != "_"), "on_rounds"], refuse)
    strike = type("Strike", (tallow.Strike,), {"shape": "cone", "size": 3})

    def log(make, **changes):
        name = system(tallow.Tallow, actions=lambda _, it: [make(it.weapons[0])], **changes)
        return events(tomllib.loads(affray.new(name)), 2)

    assert log(strike, **own) == log(tallow.Strike)


def flare(**changes):
    return lambda page: doing(type("Odd", (page.Flare,), changes))


@pytest.mark.parametrize(
    ("base", "change", "message"),
    [
        ("Embers", {"at_zero_hp": lambda *_: None}, "must return 'down', 'dead' or 'up'"),
        ("Embers", {"chance_to_fall": lambda *_: 2}, "a chance from 0 to 1"),
        ("Embers", {"on_down_turn": lambda *_: None}, "did you mean 'on_downed_turn'"),
        ("Embers", {"on_round": lambda *_: None}, "unless affray.homebrew.TurnOrder"),
        ("Embers", {"initiative": lambda _, t, unit: t.kill(unit, unit)}, "a reason"),
        ("Tallow", doing(Snuff), "needs a system with affray.homebrew.Dying"),
        ("Tallow", {"initiative": lambda _, t, unit: t.kill(unit)}, "`table.kill` needs a system"),
        ("Bosses", {"turn_order": lambda *_: None}, "must return a list of the units"),
        ("Bosses", {"turn_order": lambda *_: [0]}, "must return a list of the units"),
        ("Bosses", {"next_turn": lambda _, t, waiting, last: last or waiting[0]}, "of the waiting"),
        ("Bosses", {"turn_ordr": lambda *_: None}, "did you mean 'turn_order'"),
        ("Tallow", lambda page: {"opportunity": lambda *_: page.Flare()}, "aimed at one foe"),
        ("Tallow", flare(shape="cub"), "did you mean 'cube'"),
        ("Tallow", flare(shape="cone"), "give its length as `size`"),
        ("Tallow", flare(size=0), "from 1 to 60"),
        ("Tallow", flare(reach=-1), "at least 0"),
        ("Tallow", flare(kind="heal", targets="self"), "'foe' or 'ally'"),
        ("Tallow", flare(perform=homebrew.AreaAction.perform), "needs a `perform`"),
    ],
)
def test_a_mistake_is_told_plainly(page, base, change, message):
    name = system(getattr(page, base), **(change(page) if callable(change) else change))
    with pytest.raises(affray.InputError, match=message):
        events(melee(name), 2)
