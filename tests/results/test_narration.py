"""Every kind of event reads as English in every system, and falls and Wounds name their causes."""

import ast
import re
import warnings
from functools import cache
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path

import pytest
from engines import slow
from tabletop import grid, scenario

import affray
from affray import rules
from affray.results.narration import lines_of
from affray.results.phrases import ENDS, FORMATTERS, phrase
from affray.results.sentences import actions, effects, health
from affray.results.sentences.conditions import state_of
from affray.results.tables import tables
from affray.runner.lineup import assign_agents
from affray.scenarios.files import bundled_names
from affray.scenarios.loading import load
from affray.sim.core.endings import END_NAMES
from affray.sim.play.batch import play_days

ROOT = Path(__file__).parents[2]
BODY = {"hp": 9, "ac": 1, "sw": 3, "weapons": [{"name": "claw", "damage": 5}]}
BROKEN = re.compile(
    r"""_|\bNone\b|[{}]|\ \ |\ [,:.]|\(\)|\b(\w+)\ \1\b   # code, gaps, a doubled word
    |\b(to|on|at|by|from|with|of|its|the|for)(,|:|$)     # a word left hanging
    |\b(has|loses)\ (in|on)\b|^unit:|^unit\ (?!will|now|[a-z]+(s|ly)\b)  # no fitting verb""",
    re.VERBOSE,
)


def in_the_source(functions, place):
    """The words that the engine's source passes to some functions, at a place among arguments."""
    calls = [call for call in engine_calls() if call[0] in functions]
    return {words[place] for _, *words in calls if len(words) > place and words[place]}


@cache
def engine_calls():
    return [
        (
            getattr(node.func, "attr", None) or getattr(node.func, "id", None),
            *map(word_of, node.args),
        )
        for folder in ("sim", "rules")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Call)
    ]


def word_of(node):
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def test_whatever_the_engine_logs_has_a_sentence():
    assert in_the_source({"record"}, 0) == set(FORMATTERS)
    assert in_the_source({"set_status", "force_status"}, 2) - set(health.REASONS) == {"dismissed"}
    assert in_the_source({"lapse"}, 3) <= set(actions.LAPSES)
    assert set(END_NAMES) == set(ENDS)
    named = {call[3] for call in engine_calls() if call[:2] == ("record", "effect")}
    assert named - set(effects.EFFECTS) == {None, "surprise"}


def row(kind, name, **columns):
    empty = dict.fromkeys(("target", "detail", "to_cell", "outcome", "total", "against", "dice"))
    return empty | {"kind": kind, "name": name, "actor": "unit", "health": 0.5} | columns


@pytest.mark.parametrize("target", [None, "unit", "other"])
@pytest.mark.parametrize("detail", [None, "long_bow"])
def test_every_action_and_effect_is_a_sentence_with_a_target_or_none(target, detail):
    kinds = {"action": actions.ACTIONS, "reaction": actions.REACTIONS, "effect": effects.EFFECTS}
    texts = [
        phrase(row(kind, name, target=target, detail=detail))
        for kind, names in kinds.items()
        for name in [*names, "own_idea"]
    ]
    assert [text for text in texts if BROKEN.search(text) or "[" in text] == []


@pytest.mark.parametrize(
    "text",
    [
        "unit has in a shield wall",
        "unit gives first aid to",
        "unit: bleeding",
        "unit uses dodge_roll",
        "unit takes None damage",
    ],
)
def test_broken_sentences_are_noticed(text):
    assert BROKEN.search(text)


@cache
def told_in(system):
    """The lines of every bundled scenario and some generated ones, at random and as written."""
    named = [name for name in bundled_names() if name.startswith(system)]
    fights = []
    with warnings.catch_warnings(action="ignore"):
        for loaded in map(load, [*named, *islice(affray.encounters(system, seed=1), 6)]):
            for agents in ({}, dict.fromkeys(loaded.sides, "random")):
                day = assign_agents(loaded, agents).day(1)
                play_days(day, 0, 1, 1)
                rows = tables(day)["events"].to_pylist()
                fights += [
                    list(lines_of(each)) for _, each in groupby(rows, itemgetter("encounter"))
                ]
    return fights


def without_users_words(line):
    """A line whose units are all "unit", and whose other names from the scenario are "name"."""
    names = {each[key] for each in line.events for key in ("from_cell", "to_cell", "actor_side")}
    first = line.events[0]
    names |= {first["name"]} if first["kind"] in ("attack", "ability", "zone", "end") else set()
    text = line.text
    for name in sorted(filter(None, names), key=len, reverse=True):
        text = re.sub(rf"(?<![\w.]){re.escape(name)}(?![\w.#])", "name", text)
    return text


@slow
@pytest.mark.parametrize("system", rules.NAMES)
def test_every_line_is_a_sentence(system):
    broken, kinds = set(), set()
    for lines in told_in(system):
        units = {line.events[0]["actor"] for line in lines} - {None}
        anyone = re.compile("|".join(map(re.escape, sorted(units, key=len, reverse=True))))
        for line in lines:
            kinds.add(line.events[0]["kind"])
            text = anyone.sub("unit", without_users_words(line))
            # A weapon's name may have an underscore, and is told as it was typed.
            text = re.sub(r"(unit's|its own) \S+", r"\1 name", text)
            broken |= {line.text} if BROKEN.search(text) else set()
    assert broken == set()
    assert len(kinds) >= 14


@slow
@pytest.mark.parametrize("system", rules.NAMES)
def test_every_fall_wound_and_gain_of_health_says_why(system):
    wanted = {"wound": r" by .+", "status": r" by .+|: .+|, .+", "heal": r" (from|by|with) .+"}
    lines = [line for each in told_in(system) for line in each if line.events[0]["kind"] in wanted]
    bare = [line.text for line in lines if not re.search(wanted[line.events[0]["kind"]], line.text)]
    assert bare == []
    assert len(lines) > 20


@slow
@pytest.mark.parametrize("system", rules.NAMES)
def test_nobody_is_told_of_who_is_not_there(system):
    for lines in told_in(system):
        firsts = [line.events[0] for line in lines]
        joined = {each["actor"]: each["round"] for each in firsts[::-1] if each["kind"] == "place"}
        actors = [each for each in firsts if each["actor"]]
        assert [each for each in actors if each["round"] < joined.get(each["actor"], 1e9)] == []


def test_a_wound_and_a_fall_name_the_blow_and_the_rule():
    red, blue = {"ann": (BODY, [0, 0])}, {"bob": (BODY | {"hp": 5, "wt": 9, "sw": 1}, [1, 0])}
    document = scenario("shroud", grid(".."), red=red, blue=blue)
    document["sides"]["blue"]["surprised"] = True
    lines = [
        line.strip() for line in affray.replay(affray.run(document, 1, seed=1)).text.split("\n")
    ]
    assert "bob is wounded by ann's claw, since it has no HP left, and has 1 Wound" in lines
    assert "bob is killed by ann's claw: it has all the Wounds that it can take" in lines


def test_a_reinforcement_rolls_its_initiative_as_it_joins():
    document = {"system": "rhod", "max_rounds": 2, "board": {"kind": "grid", "size": [30, 2]}}
    late = {"creature": "wolf", "at": [29, 1], "arrives": 2}
    blue = {"wolf": {"at": [29, 0]}, "late": late, "never": late | {"arrives": 9}}
    document["sides"] = {"red": {"units": {"scout": {"at": [0, 0]}}}, "blue": {"units": blue}}
    with warnings.catch_warnings(action="ignore"):
        text = affray.replay(affray.run(document, 1, seed=1)).text
    assert re.search(r"Round 2\n  late joins blue at 29,1\n(.*\n)?    late rolls initiative", text)
    assert text.count("late rolls initiative") == 1
    assert "never" not in text


@pytest.mark.parametrize(
    ("name", "is_an_ability", "state"),
    [
        ("in_a_shield_wall", False, "in a shield wall"),
        ("knocked_down", False, "knocked down"),
        ("held fast", True, "held fast"),
        ("fear", False, "afraid"),
        ("venom", True, "affected by venom"),
        ("speed", True, "affected by speed"),
        ("call lightning", True, "affected by call lightning"),
        ("turning to stone", False, "turning to stone"),
    ],
)
def test_a_condition_follows_is(name, is_an_ability, state):
    assert state_of(name, is_an_ability) == state
