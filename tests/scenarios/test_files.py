"""Scenario files in each syntax: spelling, mistakes, limits and schemas."""

import re
import shlex
import tomllib
from contextlib import nullcontext
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator
from paths import ROOT
from typer.testing import CliRunner

import affray
from affray import InputError, rules
from affray.cli import app
from affray.runner.lineup import load_lineup
from affray.scenarios import files, syntaxes
from affray.scenarios.library import bestiary
from affray.scenarios.loading import load

CLEAN = """system = "terra"
[board]
kind = "grid"
size = [6, 4]
[creatures."Ogré"]
grit = "2d6-1"
armour = 1
weapons = [{ name = "club", damage = "d10" }]
[sides.red.units."Ogré"]
at = [0, 0]
[sides.blue.units.other]
creature = "Ogré"
at = [5, 3]
"""


def saved(text, name="fight.toml", encoding="utf-8"):
    Path(name).write_bytes(text.encode(encoding))
    return name


def mistake(source, overrides=None):
    with pytest.raises(InputError) as caught:
        load(source, overrides)
    return str(caught.value)


@pytest.mark.parametrize("system", rules.NAMES)
def test_each_syntax_gives_the_same_scenario(system):
    for name in ("new.toml", "new.yaml", "new.json"):
        affray.new(system, name)
        assert load(name).resolved() == load("new.toml").resolved()


@pytest.mark.parametrize("suffix", [".toml", ".yaml", ".json"])
def test_a_scenario_however_it_is_saved(suffix):
    typed = CLEAN.replace("armour = 1", '" Armor" = "1,0"').replace("2d6-1", "2D6 \u2212 1")
    typed = typed.replace('"terra"', '"Terra "').replace("kind", "KIND").replace("grid", "Grid")
    text = syntaxes.SUFFIXES[suffix].write(tomllib.loads(typed)).replace("\n", "\r\n")
    for encoding in ("utf-8-sig", "utf-16"):
        name = saved(text.replace("é", "e\u0301"), f"fight{suffix}", encoding)
        assert load(name).resolved() == load(tomllib.loads(CLEAN)).resolved()


def test_yaml_as_people_write_it():
    text = """system:\xa0terra
board: {kind: areas, areas: {hall: }}
creatures:
  rat: &rat {grit: 2, pc: no}
  bat: {<<: *rat, fearless: yes}
sides: {red: {units: {rat: {at: hall}}}, blue: {units: {bat: {at: hall}}}}
"""
    bat = load(saved(text, "fight.yml")).file.creatures["bat"]
    assert (bat.grit, bat.pc, bat.fearless) == (2, False, True)


@pytest.mark.parametrize("suffix", [".toml", ".yaml", ".json"])
def test_all_mistakes_come_at_once_with_their_lines(suffix):
    wrong = CLEAN.replace("armour", "armuor").replace("d10", "dten").replace("[5, 3]", "[77, 3]")
    wrong = wrong.replace('creature = "Ogré"', 'creature = "orge"')
    text = syntaxes.SUFFIXES[suffix].write(tomllib.loads(wrong))
    told = re.findall(r"line (\d+): \S+\.(\w+):", mistake(saved(text, f"fight{suffix}")))
    assert sorted(key for _, key in told) == ["armuor", "at", "creature", "damage"]
    assert all(key in text.split("\n")[int(line) - 1] for line, key in told)


def test_a_mistake_in_one_unit_does_not_hide_another_s():
    wrong = CLEAN.replace("at = [0, 0]", "at = [0, 0]\ncuont = 2").replace("[5, 3]", "[9, 3]")
    assert re.findall(r"line (\d+)", mistake(saved(wrong))) == ["11", "14"]


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("sides.blue.units.other.count", 2001, "2000 or less"),
        ("sides.blue.units.other.count", 2000, "the most is 2,000"),
        ("board.size", [501, 4], "500 or less"),
        ("board", {"kind": "hex", "map": "." * 501}, "at most 500 cells"),
        ("creatures.Ogré.grit", "201d2", "the most is 200"),
        ("creatures.Ogré.armour", "1,000", "1,000"),
        (
            "board",
            {"kind": "grid", "size": [500, 500], "walls": [[0, 0, 500, 500] * 250] * 3},
            "squares long",
        ),
    ],
)
def test_limits(key, value, cause):
    assert cause in mistake(saved(CLEAN), {key: value})


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("laughs.yaml", LAUGHS, "aliases"),
        ("long.yaml", f"a: &a {'x' * 20_000}\nb: [{'*a,' * 600}]", "aliases"),
        ("loop.yaml", "a: &a [*a]", "aliases"),
        ("code.yaml", "a: !!python/name:os.getcwd", "line 1"),
        ("twice.yaml", "a: 1\na: 2", "line 2"),
        ("twice.json", '{"a": 1, "a": 2}', "twice"),
        ("deep.json", "[" * 100_000, "nests too deeply"),
        ("deep.toml", "a" + ".a" * 100 + " = 1", "nests too deeply"),
        ("deeper.toml", "a" + ".a" * 100_000 + " = 1", "nests too deeply"),
        ("curly.toml", "system = \u201cterra\u201d", "straight quotes"),
        ("blank.toml", "system = 'terra'\n" + " " * 100_000, "board: this key is required"),
    ],
    ids=lambda value: value[:12],
)
def test_unsound_files_are_refused(name, text, cause):
    assert cause in mistake(saved(text, name))


@pytest.mark.parametrize("system", rules.NAMES)
def test_the_schema_passes_our_files_and_fails_a_misspelt_key(system):
    schema = affray.schema(system)
    Draft202012Validator.check_schema(schema)
    validator, template = Draft202012Validator(schema), tomllib.loads(affray.new(system))
    bundled = [files.read(path, "") for path in files.BUNDLED.glob(f"{system}-*.toml")]
    for document in (template, bestiary(system), *bundled):
        assert [error.message for error in validator.iter_errors(document)] == []
    for wrong in ({"max_round": 3}, {"creatures": {"rat": {"wepons": []}}}, {"board": {"sise": 1}}):
        assert not validator.is_valid(template | wrong)
    assert validator.is_valid(template | {"board": {"file": "cave.tmx"}})


def test_the_manual_s_examples_run():
    text = (ROOT / "docs" / "reference/scenarios.md").read_text("utf-8")
    for line in re.findall(r"```sh\n(.*?)```", text, re.DOTALL)[0].splitlines():
        assert CliRunner().invoke(app, shlex.split(line)[1:]).exit_code == 0, line


def test_only_basic_plays_a_fight_of_over_a_thousand_units():
    crowd = {"board": {"kind": "grid", "size": [40, 40]}, "sides.blue.units.other.count": 1000}
    assert (
        load_lineup(saved(CLEAN), crowd, {"red": "basic", "blue": "basic"}).units_a_battle() == 1001
    )
    with pytest.raises(affray.InputError, match="tactician plays fights of up to 1,000 units"):
        load_lineup(saved(CLEAN), crowd, {"red": "basic", "blue": "tactician"})


@pytest.mark.parametrize(
    ("unit", "is_valid"),
    [
        ({"class": "cleric", "level": 3, "wis": 18, "weapons": ["mace"], "wears": "plate"}, True),
        ({"creature": "fighter", "level": 3}, True),
        ({"class": "cleric", "levle": 3}, False),
        ({"creature": "fighter", "strength": 18}, False),
    ],
)
def test_the_schema_and_the_loader_agree_on_a_unit_written_as_a_creature(unit, is_valid):
    document = tomllib.loads(affray.new("srd5"))
    document["sides"]["party"]["units"]["guest"] = unit | {"at": [0, 0]}
    assert Draft202012Validator(affray.schema("srd5")).is_valid(document) == is_valid
    with nullcontext() if is_valid else pytest.raises(InputError):
        affray.check(document)
