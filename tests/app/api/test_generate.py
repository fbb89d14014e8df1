import json
import shutil
import tomllib
from pathlib import Path

import pytest
from paths import ROOT
from typer.testing import CliRunner

import affray
from affray.cli import app
from affray.generation import evening
from affray.scenarios.loading import load

GEAR = """
weapons.fork = { damage = "1d6" }
conditions.itchy = { modifiers = { attack = -1 } }
conditions.unused = { half_speed = true }
creatures.imp = { hp = 3, ac = 1, sw = 1, weapons = ["fork"] }
"""
BEASTS = """
system = "shroud"
include = ["gear.toml"]
rulings.opportunity_attacks = true

[creatures.hag]
extend = "imp"
description = "Her cauldron is unused."
hp = 6
abilities = [
  { name = "itch", trigger = "hit", effects = [{ condition = "itchy", rounds = 1 }] },
  { name = "call", trigger = "death", effects = [{ summon = "imp" }] },
]
"""


@pytest.fixture
def beasts():
    Path("mine").mkdir()
    Path("mine/gear.toml").write_text(GEAR)
    Path("mine/beasts.toml").write_text(BEASTS)
    return "mine/beasts.toml"


def call(line):
    return CliRunner().invoke(app, line.split())


def test_the_command_writes_what_the_function_returns():
    result = call("generate terra -n 3 --seed 5 --mirror --out here -j 1 --json")
    summary = json.loads(result.stdout)
    generated = affray.generate("terra", 3, seed=5, mirror=True, jobs=1)
    paths = [Path(each["file"]) for each in summary["scenarios"]]
    assert [path.name for path in paths] == [f"terra-000{number}.toml" for number in (1, 2, 3)]
    assert [tomllib.loads(path.read_text()) for path in paths] == generated.scenarios
    assert "3 scenarios of seed 5" in str(generated)
    assert "terra-0002" in generated._repr_html_()


def test_a_scenario_depends_on_its_seed_and_number_alone():
    def drawn(count, seed, jobs):
        return affray.generate("shroud", count, seed=seed, mirror=True, jobs=jobs).scenarios

    assert drawn(2, 1, 1) == drawn(4, 1, 2)[:2] != drawn(2, 2, 1)


def test_trials_are_seeded(beasts, monkeypatch):
    monkeypatch.setattr(evening, "_STAGES", ((2, 0.1),))
    monkeypatch.setattr(evening, "_TRIALS", 2)
    first, second = (affray.generate(beasts, 1, seed=1, jobs=1).scenarios for _ in range(2))
    assert first == second


def test_files_carry_all_that_they_need_of_a_bestiary(beasts):
    affray.generate(beasts, 8, seed=1, out="out", mirror=True, jobs=1)
    shutil.rmtree("mine")
    loaded = [load(path) for path in Path("out").iterdir()]
    assert all(each.file.rulings.opportunity_attacks and not each.warnings for each in loaded)
    creatures = {name for each in loaded for name in each.file.creatures}
    assert {"imp", "hag"} <= creatures
    assert all("imp" in name or "hag" in name for name in creatures)


def test_a_scenario_offers_the_creatures_that_it_fields():
    source = {"system": "terra", "sides": {"all": {"units": {"rex": {"creature": "wolf"}}}}}
    for scenario in affray.generate(source, 3, seed=1, mirror=True, jobs=1).scenarios:
        assert all("wolf" in name for name in scenario["sides"]["red"]["units"])


def test_a_creature_s_own_warning_is_given_once():
    source = {"system": "rhod", "creatures": {"monk": {"extend": "brigand", "weapons": []}}}
    with pytest.warns(affray.ScenarioWarning, match="with no weapon") as caught:
        affray.generate(source, 2, seed=1, mirror=True, jobs=1)
    assert len(caught) == 1


def test_a_system_of_your_own():
    affray.register(ROOT / "examples" / "tallow" / "tallow.py")
    for scenario in affray.generate("tallow", 6, seed=1, mirror=True, jobs=2).scenarios:
        assert load(scenario).warnings == []


def test_no_file_is_replaced_unasked():
    Path("out").mkdir()
    mine = Path("out/terra-0002.toml")
    mine.write_text("mine")
    line = "generate terra -n 2 --mirror -j 1 --out out"
    assert "add --overwrite" in call(line).stderr
    assert (list(Path("out").iterdir()), mine.read_text()) == ([mine], "mine")
    assert call(f"{line} --overwrite").exit_code == 0
    assert "[sides.red]" in mine.read_text()


@pytest.mark.parametrize(
    ("text", "arguments", "complaint"),
    [
        ("", "terra -n 0 --out out", "-n: write a whole number from 1"),
        ("", "terra --seed -1 --out out", "--seed: write a whole number"),
        ("", "tera --out out", "did you mean 'terra'"),
        ("", "terra --out f.toml", "is a file; name a folder"),
        ('system = "terra"', "f.toml --out out", "creatures: there are none"),
        ('system = "terra"\nparty = ["wolff"]', "f.toml --out out", "did you mean 'wolf'"),
        ('system = "terra"\ncreatures.imp = {}', "f.toml --out out", "creatures.imp.grit"),
    ],
)
def test_bad_input_writes_nothing(text, arguments, complaint):
    Path("f.toml").write_text(text)
    result = call(f"generate {arguments}")
    assert (result.exit_code, Path("out").exists()) == (2, False)
    assert complaint in result.stderr
