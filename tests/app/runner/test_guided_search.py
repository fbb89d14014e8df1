"""`search(policy=...)`: its file is found, kept and checked as a plain policy's is."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import affray
from affray.agents.loading.policy_names import anchor_policies, move_policy, policy_of
from affray.runner.lineup import load_lineup

POLICY = Path(__file__).parents[2] / "released" / "1.0" / "policy.npz"
GUIDED = "search(policy=bot.npz, rollouts=4)"
FIGHTER = {"hp": 6, "ac": 2, "sw": 2, "weapons": ["sword"]}


def fight(agent, **tactics):
    """A scenario in a folder of its own, with the policy beside it."""
    units = {"fighter": {"at": "hall", "count": 2}}
    document = {
        "system": "shroud",
        "board": {"kind": "areas", "areas": {"hall": {}}},
        "creatures": {"fighter": FIGHTER},
        "sides": {"red": {"agent": agent, "units": units}, "blue": {"units": units}},
        "tactics": tactics,
    }
    Path("home").mkdir(exist_ok=True)
    shutil.copy(POLICY, "home/bot.npz")
    Path("home/fight.json").write_text(json.dumps(document))
    return "home/fight.json"


def write_another_policy(path):
    with np.load(POLICY) as arrays:
        np.savez(path, **{**arrays, "direct": -arrays["direct"]})


def run(scenario, battles=2, **arguments):
    return affray.run(scenario, battles, **{"seed": 1, "jobs": 1} | arguments)


@pytest.mark.parametrize(
    ("agent", "tactics"),
    [
        (GUIDED, {}),
        ("mine", {"mine": {"fallback": 'search(rollouts=4, policy="bot.npz")'}}),
        ("mine", {"mine": {"fallback": "search(rollouts=4)", "settings": {"policy": "bot.npz"}}}),
    ],
)
def test_it_is_found_beside_the_scenario_and_replays_once_it_has_gone(agent, tactics):
    played = run(fight(agent, **tactics))
    shutil.rmtree("home")
    replay = affray.replay(played, 1, explain=True)
    assert replay.is_repeatable
    assert "the policy's choice" in replay.text


def test_with_no_rollouts_it_is_the_policy():
    scenario = fight("search(policy=bot.npz, rollouts=0)")
    plain = run(scenario, 5, agents={"red": "home/bot.npz"})
    assert run(scenario, 5).events.equals(plain.events)


def test_a_changed_policy_is_not_resumed():
    run(fight(GUIDED), out="out")
    write_another_policy("home/bot.npz")
    with pytest.raises(affray.InputError, match=r"policies\.search"):
        run("home/fight.json", 3, out="out", resume=True)


@pytest.mark.parametrize("agent", ["bot.npz", GUIDED])
def test_two_policies_of_one_name_are_not_taken_for_each_other(agent):
    write_another_policy("bot.npz")
    with pytest.raises(affray.InputError, match=r"--agent blue: bot\.npz: .* has another"):
        load_lineup(fight(agent), agents={"blue": agent})
    lineup = load_lineup(fight(agent), agents={"blue": agent.replace("bot", "./bot")})
    assert len(set(lineup.policies().values())) == 2


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("search(policy=gone.npz)", "gone.npz: No such file"),
        ("search(policy=tactician)", "such as bot.npz, not 'tactician'"),
        ("search(polcy='bot.npz')", "did you mean 'policy'"),
        ("search(policy=bot.npz, policy=bot.npz)", "give each setting once"),
        ("brute(policy='bot.npz')", "only search takes one"),
    ],
)
def test_a_bad_guide_is_refused(agent, message):
    with pytest.raises(affray.InputError, match=message):
        load_lineup(fight(agent))


@pytest.mark.parametrize("path", ["a b/c-1.npz", r"C:\new\bot.npz", 'it\'s (1), "b".npz'])
def test_any_path_can_be_written_into_a_name(path):
    moved = move_policy(GUIDED, lambda _: path)
    assert policy_of(moved) == path
    assert moved.endswith(", rollouts=4)")


def test_a_table_that_leaves_its_scenario_still_finds_its_policies():
    table = {"agent": GUIDED, "fallback": "search", "settings": {"policy": "bot.npz"}}
    anchor_policies(table, Path(fight("basic")))
    paths = policy_of(table["agent"]), table["settings"]["policy"]
    assert [Path(each) for each in paths] == [Path("home/bot.npz")] * 2


def test_a_tuned_scenario_names_it_from_its_own_folder():
    vary = {"sides.blue.units.fighter.count": [1, 2]}
    affray.balance(fight(GUIDED), vary, battles=2, seed=1, jobs=1, write="tuned/fight.toml")
    assert policy_of(load_lineup("tuned/fight.toml").side_agents()["red"]) == "../home/bot.npz"
