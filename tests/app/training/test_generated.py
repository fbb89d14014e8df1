"""Training on generated encounters."""

import json
from pathlib import Path

import numpy as np
import pytest
from duels import DUEL, call

import affray
from affray.training.learner import Learner
from affray.training.rollouts import roll_out
from affray.training.schedule import Schedule, matchups_for
from affray.training.sources import load_sources

BESTIARY = """
system = "shroud"
creatures.thug = { hp = 6, ac = 2, sw = 2, weapons = [{ name = "club", damage = "1d6" }] }
creatures.ogre = { hp = 14, ac = 1, sw = 2, weapons = [{ name = "maul", damage = "2d6" }] }
"""


@pytest.fixture
def thugs():
    Path("thugs.toml").write_text(BESTIARY)
    return "thugs.toml"


def schedule_of(source, opponents=None):
    return Schedule(
        matchups_for(load_sources(source, None), None, "tactician", opponents), 1, 64, True
    )


def test_no_encounter_is_met_twice_or_both_trained_on_and_tested(thugs):
    schedule, net = schedule_of(thugs), Learner(1, True).average
    trained = [job.draw.number for turn in range(5) for job in schedule.rollouts(turn, net, [])]
    tested = {job.draw.number for _, job in schedule.tests(net, 2000)}
    assert (len(set(trained)), len(tested)) == (len(trained), 40)
    assert not tested & set(trained)


def test_the_opponents_are_a_mix_only_in_generated_encounters(thugs):
    def opponents(*arguments):
        return {(each.opponent, each.is_self_play) for each in schedule_of(*arguments).matchups}

    others = {("brute", False), ("skirmisher", False), ("tactician", True)}
    assert opponents(thugs) == {("tactician", False), *others}
    assert opponents(thugs, ["basic"]) == {("basic", False)}
    assert opponents(DUEL) == {("tactician", False)}


def test_the_opponent_that_is_named_plays_the_encounter(thugs):
    class Refusing:
        def choose(self, decision):
            raise ValueError("asked")

    job = schedule_of(thugs, [Refusing()]).rollouts(0, Learner(1, True).average, [])[0]
    with pytest.raises(affray.AgentError, match="asked"):
        roll_out(job)


def test_a_bestiary_trains_resumes_and_is_tested_on_held_out_encounters(thugs):
    flags = "--out bot.npz --batch 16 --imitate none --opponents basic --seed 1 -j 1"
    summary = json.loads(call("train", f"{flags} --iterations 1 --json", thugs).stdout)
    [test] = summary["tests"]
    assert (test["held_out"], test["won"] + test["lost"] + test["drawn"]) == (10, 20)
    assert "10 held-out thugs encounters" in affray.report("bot.training").html
    Path(thugs).write_text(BESTIARY.replace("hp = 14", "hp = 15"))
    assert (
        "differs in its bestiaries"
        in call("train", f"{flags} --iterations 2 --resume", thugs).stderr
    )


def test_overrides_reach_every_encounter(thugs):
    [source] = load_sources(thugs, {"max_rounds": 77})
    schedule = Schedule(matchups_for([source], None, None, ["basic"]), 1, 64, False)
    jobs = schedule.rollouts(0, Learner(1, False).average, [])[:3]
    assert [job.draw.scenario().encounter.max_rounds for job in jobs] == [77] * 3


def test_luck_is_nothing_on_average_and_goes_with_winning():
    schedule = Schedule(
        matchups_for(load_sources(DUEL, None), "red", "basic", ["basic"]), 1, 8000, True
    )
    seen = roll_out(schedule.rollouts(0, Learner(1, False).average, [])[0])
    by_battle = np.add.reduceat(seen.luck, np.cumsum(seen.lengths) - seen.lengths).sum(axis=1)
    assert abs(by_battle.mean()) < 3 * by_battle.std() / len(by_battle) ** 0.5
    assert np.corrcoef(by_battle, seen.rewards)[0, 1] > 0.5
