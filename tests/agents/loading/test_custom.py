import json
import shlex
import sys
from pathlib import Path

import pytest
from paths import TESTS
from typer.testing import CliRunner

import affray
from affray.cli import app

DUEL = TESTS / "fights" / "rhod-duel.toml"
MODULE = """
class Fussy:
    def __init__(self, fails_in=-1, cheats=False):
        self.fails_in, self.cheats = fails_in, cheats

    def choose(self, decision):
        if decision.battle.dice.battle == self.fails_in and decision.round == 2:
            return "attack" if self.cheats else 1 / 0
        return decision.options()[0]
"""


@pytest.fixture
def module(request):
    name = f"bots_{abs(hash(request.node.name))}"
    Path(f"{name}.py").write_text(MODULE)
    yield name
    sys.modules.pop(name, None)


def local_pacifist(until):
    class Local(affray.Agent):
        name = "dove"

        def choose(self, decision):
            attacks = [each for each in decision.options() if "attack" in each.tags]
            if attacks and decision.round >= self.until:
                return decision.follow_ups(attacks[0])[0]
            return decision.options()[0]

    agent = Local()
    agent.until = until
    return agent


def test_an_object_keeps_its_settings_in_workers_even_if_its_class_cannot_be_imported():
    runs = [
        affray.run(DUEL, 260, seed=1, jobs=jobs, agents={"red": local_pacifist(3)}, log="events")
        for jobs in (1, 2)
    ]
    assert runs[0].events.equals(runs[1].events)
    events = runs[1].events.to_pylist()
    assert min(e["round"] for e in events if (e["kind"], e["actor_side"]) == ("attack", "red")) == 3
    record = json.loads((runs[1].folder / "run.json").read_text())["agents"]["dove"]
    assert record["settings"] == {"until": 3}
    assert runs[1].summary["agents"]["red"] == "dove"


def test_to_be_played_again_an_object_is_passed_again():
    run = affray.run(DUEL, 1, seed=1, agents={"red": local_pacifist(2)})
    with pytest.raises(affray.InputError, match="dove played as an object"):
        affray.replay(run, explain=True)
    assert affray.replay(run, explain=True, agents={"red": local_pacifist(2)}).events.equals(
        run.events
    )


@pytest.mark.parametrize(
    ("settings", "told"),
    [
        ("", "raised ZeroDivisionError"),
        (", cheats=True", "returned 'attack', which was not an option"),
    ],
)
def test_a_failure_names_the_agent_the_battle_and_a_replay_that_shows_it(module, settings, told):
    agent = f"{module}:Fussy(fails_in=255{settings})"
    harmless = ["--set", "max_rounds=2", "--agent", f"blue={module}:Fussy"]
    result = CliRunner().invoke(
        app, ["run", str(DUEL), "-n", "260", "-j", "2", "--agent", f"red={agent}", *harmless]
    )
    assert result.exit_code == 3
    assert "in battle 255, round 2" in result.stderr
    assert f"agent {agent!r} {told}" in result.stderr
    command = shlex.split(result.stderr.split("To replay it: affray ")[1])
    replayed = CliRunner().invoke(app, command).stdout
    assert "Round 2" in replayed
    assert told in replayed


def test_a_failure_in_a_tournament_can_be_replayed(module):
    agents = f"{module}:Fussy(fails_in=1, cheats=True),{module}:Fussy"
    result = CliRunner().invoke(app, ["tournament", str(DUEL), "--agents", agents, "-n", "4"])
    command = shlex.split(result.stderr.split("To replay it: affray ")[1])
    assert "in battle 1, round 2" in CliRunner().invoke(app, command).stdout


def test_what_is_no_agent_or_cannot_be_sent_is_refused():
    with pytest.raises(affray.InputError, match="no `choose` method"):
        affray.run(DUEL, 1, agents={"red": 3})
    with pytest.raises(affray.InputError, match="cannot copy"):
        affray.run(DUEL, 1, agents={"red": local_pacifist(each for each in ())})
