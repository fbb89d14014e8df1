"""A cheap fight for tests of what is done with many battles."""

import json
import shlex

from paths import TESTS
from typer.testing import CliRunner

from affray.cli import app

DUEL = str(TESTS / "fights" / "shroud-duel.toml")
RED_WINS = 0.5853  # from odds.csv
GHOUL_HP = "creatures.ghoul.hp"


def call(command, flags="", scenario=DUEL):
    return CliRunner().invoke(app, [command, scenario, *shlex.split(flags)])


def printed(command, flags):
    result = call(command, f"{flags} --json --seed 1 -j 1")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
