"""How plugins are found and reach the workers, and that a file alone runs no code."""

import json
import multiprocessing
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

import affray
from affray import homebrew
from affray.cli import app
from affray.scenarios.library import bestiary
from affray.sim.spec import plugins

MODULE = """
from pathlib import Path

import affray
from affray import homebrew

Path("imported").touch()


class Keen(homebrew.Trait):
    def accuracy(self, table, unit, target):
        return 1


class Idler(affray.Agent):
    def choose(self, decision):
        return decision.options()[0]
"""
NOTEBOOK = """
from affray import homebrew

BONUS = 0


class Heavy(homebrew.Trait):
    def damage(self, table, unit, target):
        return BONUS
"""


def command(line):
    result = CliRunner().invoke(app, line.split())
    return result.exit_code, " ".join(result.output.split())


@pytest.fixture
def fight(duel):
    Path("mine.py").write_text(MODULE)
    return duel("terra", bestiary("terra")["party"][0])


def save(scenario):
    Path("fight.json").write_text(json.dumps(scenario))


def as_a_house_rule(scenario):
    scenario["creatures"]["red"]["house_rules"] = ["mine:Keen"]


def in_an_included_file(scenario):
    creatures = {"red": scenario["creatures"].pop("red") | {"house_rules": ["mine:Keen"]}}
    Path("beasts.json").write_text(json.dumps({"creatures": creatures}))
    scenario["include"] = ["beasts.json"]


def as_an_agent(scenario):
    scenario["sides"]["blue"]["agent"] = "mine:Idler"


def as_a_unit_s_agent(scenario):
    scenario["sides"]["blue"]["units"]["blue"]["agent"] = "mine:Idler"


def as_a_fallback(scenario):
    scenario["tactics"] = {"plan": {"lines": [{"do": "attack"}], "fallback": "mine:Idler"}}


@pytest.mark.parametrize(
    "name", [as_a_house_rule, in_an_included_file, as_an_agent, as_a_unit_s_agent, as_a_fallback]
)
def test_a_file_needs_leave_to_name_code(fight, name):
    name(fight)
    save(fight)
    for verb in ("check", "run", "stress --creature blue", "sweep --vary max_rounds=1..2"):
        code, text = command(f"{verb} fight.json")
        assert (code, "add --plugin mine" in text) == (2, True), verb
    with pytest.raises(affray.InputError, match=r"affray.register\('mine'\)"):
        affray.env("fight.json")
    assert not Path("imported").exists()
    assert command("check fight.json --plugin mine")[0] == 0


@pytest.mark.parametrize("system", ["mine", "mine:Keen"])
def test_a_system_is_never_a_module(fight, system):
    with pytest.raises(affray.InputError, match=r"unknown system.*--plugin"):
        affray.check(fight | {"system": system})
    assert not Path("imported").exists()


def test_a_run_folder_is_told_without_its_code(fight):
    as_a_house_rule(fight)
    save(fight)
    assert command("run fight.json -n 2 -j 1 --out r --agent blue=mine:Idler --plugin mine")[0] == 0
    assert affray.replay("r").is_repeatable
    for registry in (plugins._registered, plugins._allowed, plugins._given):
        registry.clear()
    del sys.modules["mine"]
    Path("imported").unlink()
    assert command("replay r --html battle.html")[0] == 0
    assert "add --plugin mine" in affray.replay("r").notes[0]
    assert not Path("imported").exists()


def test_a_module_s_classes_go_by_name_and_a_path_will_do(fight):
    Path("rules").mkdir()
    Path("mine.py").rename("rules/mine.py")
    fight["creatures"]["red"]["house_rules"] = ["keen"]
    save(fight)
    code, text = command("check fight.json --agent red=idler --plugin rules/mine.py")
    assert (code, "idler" in text) == (0, True)


def test_an_agent_by_its_entry_point(fight, install):
    site = install("bots", {"affray.agents": {"sloth": "mine:Idler", "lost": "gone:Agent"}})
    Path("mine.py").rename(site / "mine.py")
    assert affray.run(fight, 2, jobs=1, agents={"red": "sloth"}).summary["agents"]["red"] == "sloth"
    with pytest.raises(affray.InputError, match="'lost' failed to load: ModuleNotFoundError"):
        affray.check(fight, agents={"red": "lost"})


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("other.py", "", "put wrong.py in this folder"),
        ("wrong.py", "\n1 / 0", "ZeroDivisionError: division by zero\\s+at .*wrong.py, line 2"),
        ("random.py", "", "already has another 'random'"),
    ],
)
def test_a_module_that_cannot_be_used(file, text, message):
    Path(file).write_text(text)
    with pytest.raises(affray.InputError, match=message):
        affray.register("random" if file == "random.py" else "wrong")


def test_a_name_has_one_meaning(fight):
    affray.register("mine")
    with pytest.raises(affray.InputError, match="both have a 'keen'"):
        affray.register(type("Keen", (homebrew.Trait,), {}))
    with pytest.raises(affray.InputError, match="cannot register"):
        affray.register(dict)
    affray.register(type("Coward", (affray.Agent,), {}))
    with pytest.raises(affray.InputError, match="also called 'coward'"):
        affray.check(fight, agents={"red": "coward"})
    affray.register(type("Terra", (homebrew.System,), {}))
    with pytest.raises(affray.InputError, match="also called 'terra'"):
        affray.check(fight)


def test_a_notebook_s_class_follows_its_globals_here_and_in_spawned_workers(site, duel):
    notebook = {"__name__": "__main__"}
    exec(NOTEBOOK, notebook)
    affray.register(notebook["Heavy"])
    scenario = duel("tallow", "taper", {"house_rules": ["heavy", "last_gleam(bonus=1)"]})
    rows = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as workers:
        for notebook["BONUS"] in (0, 5):
            rows.append(affray.run(scenario, 6, seed=1, jobs=1).units)
            assert affray.run(scenario, 6, seed=1, jobs=2, executor=workers).units == rows[-1]
    assert rows[0] != rows[1]
