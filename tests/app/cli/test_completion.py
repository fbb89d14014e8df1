import os
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from affray import rules
from affray.cli import app
from affray.scenarios.files import bundled_names

EDITIONS = [f"{name}-{each}" for name in rules.NAMES for each in rules.load(name).editions]


def asking(line):
    """What bash puts in the environment when Tab is pressed at the end of a line."""
    words = ["affray", *line.split(" ")]
    return {
        "_AFFRAY_COMPLETE": "complete_bash",
        "COMP_WORDS": "\n".join(words),
        "COMP_CWORD": str(len(words) - 1),
    }


def offered(line):
    result = CliRunner().invoke(app, env=asking(line), prog_name="affray")
    assert (result.exit_code, result.stderr) == (0, "")
    return result.stdout.split()


@pytest.mark.parametrize(
    "line", ["run ", "check ", "sweep ", "balance ", "compare ", "compare a ", "tournament a "]
)
def test_a_scenario_completes_to_the_bundled_names(line):
    assert offered(line) == bundled_names()


@pytest.mark.parametrize("command", ["show", "rate", "suggest", "stress", "generate", "train"])
def test_a_source_completes_to_systems_too(command):
    assert offered(f"{command} ") == [*rules.NAMES, *EDITIONS, *bundled_names()]


def test_a_system_completes_to_the_names_that_its_command_takes():
    assert offered("new ") == offered("schema ") == offered("import --system ") == [*rules.NAMES]
    assert offered("rules ") == [*rules.NAMES, *EDITIONS]


def test_files_are_offered_beside_names_and_otherwise_left_to_the_shell():
    Path("terra-able.toml").touch()
    Path("terra-all").mkdir()
    names = ["terra-arena", "terra-ash-waste"]
    assert offered("run terra-a") == [*names, "terra-able.toml", f"terra-all{os.sep}"]
    assert offered("run terra-al") == offered("replay ") == offered("report ") == []


def test_an_unfinished_line_runs_nothing_and_is_not_refused():
    Path("mine.py").write_text("open('ran', 'w').close()")
    assert offered("--version run --plugin mine -n 1 -n 2 rhod-ar") == ["rhod-arena"]
    assert offered("run --nonsense --see") == ["--seed"]
    assert offered("run --help rhod-ar") == ["rhod-arena"]
    assert not Path("ran").exists()


def test_completing_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "affray"]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | asking("show "))
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "rhod-arena" in done.stdout
    assert not loaded & {"numpy", "pyarrow", "pydantic", "networkx", "rich"}
