import json
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import affray
from affray.cli import app
from affray.scenarios.files import bundled_names
from affray.sim.play.batch import engine


def call(line):
    return CliRunner().invoke(app, line.split())


def test_run_prints_json_alone_on_standard_output():
    result = call("run rhod-arena -n 6 --seed 9 --json --agent blue=random --set max_rounds=1")
    summary = json.loads(result.stdout)
    assert (summary["battles"], summary["seed"], summary["engine"]) == (6, 9, engine())
    assert summary["agents"] == {"red": "tactician", "blue": "random"}
    assert summary["rounds"]["mean"] == 1
    assert list(summary["outcomes"]) == ["red", "blue", "draw"]
    assert list(summary["outcomes"]["draw"]) == ["count", "rate", "low", "high"]
    assert "battles" in result.stderr


def test_run_then_replay():
    assert "95% interval" in call("run heroes3d6-river-ford -n 5 --out out").stdout
    assert "Round 1" in call("replay out --battle 4").stdout


def test_check_and_list():
    assert (
        "is sound: Roll High or Die, 8 units on 18 x 9 squares" in call("check rhod-arena").stdout
    )
    listed = call("list").stdout
    assert all(name in listed for name in [*bundled_names(), "basic", "Geoff Beck"])


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("run nothing.toml", "no such file"),
        ("run rhod-arena -n 0", "-n: write a whole number"),
        ("run rhod-arena --jobs 0", "--jobs"),
        ("run rhod-arena --seed -1", "--seed"),
        ("run rhod-arena --log event", "did you mean 'events'"),
        ("run rhod-arena --set max_rounds", "PATH=VALUE"),
        ("run rhod-arena --agent rad=basic", "did you mean 'red'"),
        ("run rhod-arena --agent red=basik", "did you mean 'basic'"),
        ("check rhod-arena --set \x1b[2J=1", r"\x1b[2J"),
        ("rules tera", "did you mean 'terra'"),
        ("run rhod-arena --agent red.archr=basic", "did you mean 'red.archer'"),
        ("run rhod-arena --agent red=brute(skil=1)", "did you mean 'skill'"),
        ("run rhod-arena --agent red=brute(skill=2)", "a number from 0 to 1"),
        ("run rhod-arena --agent red=search(rollouts=0.5)", "a whole number"),
        ("run rhod-arena --agent red=brute(0.5)", "tactician(skill=0.5)"),
        ("run rhod-arena --agent red=nowhere:Bot", "No module named 'nowhere'"),
        ("run rhod-arena --agent red=pathlib:Path", "not a class with a `choose` method"),
        ("tournament rhod-arena --agents basic", "two or more"),
        ("tournament rhod-arena --agents basic,basic", "different"),
        ("tournament rhod-arena --agents basic,randum", "did you mean 'random'"),
        ("tournament rhod-arena --agents basic,random -n 3", "even number"),
        ("replay nowhere", "no run.json"),
    ],
)
def test_bad_input_exits_with_two_and_writes_nothing(line, fix):
    result = call(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert fix in result.stderr
    assert not list(Path().iterdir())


def test_the_command_runs_beside_a_user_s_own_modules_of_the_same_names():
    for name in ("agents", "rules", "sim", "app", "results", "scenarios"):
        Path(f"{name}.py").write_text("raise SystemExit(9)")
    command = [sys.executable, "-m", "affray", "run", "rhod-arena", "-n", "2", "--json"]
    assert json.loads(subprocess.check_output(command))["battles"] == 2


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "affray", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"numpy", "pyarrow", "pydantic", "networkx", "rich"}


def test_version_says_whether_the_engine_is_compiled():
    from affray.sim.core import battle

    state = "interpreted" if battle.__file__.endswith(".py") else "compiled"
    assert call("--version").stdout == f"affray {affray.__version__}, {state} engine\n"
