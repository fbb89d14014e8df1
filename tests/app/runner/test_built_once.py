"""A run loads its scenario, and opens its agents' pickle, once in each process."""

import multiprocessing
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from duels import DUEL
from paths import TESTS

import affray
from affray.runner import lineup, shards
from affray.scenarios import loading
from affray.scenarios.files import bundled_names

POLICY = TESTS / "released" / "1.0" / "policy.npz"


class First:
    def choose(self, decision):
        return decision.options()[0]


@pytest.fixture
def calls(monkeypatch):
    """The processes that did each thing. They are kept in files, which forked workers reach."""

    def counted(name, function):
        def call(*arguments):
            with open(name, "a") as file:
                print(os.getpid(), file=file)
            return function(*arguments)

        return call

    monkeypatch.setattr(shards, "MOST_BATTLES_A_SHARD", 8)
    monkeypatch.setattr(loading, "build", counted("builds", loading.build))
    monkeypatch.setattr(lineup, "pickle", SimpleNamespace(loads=counted("loads", pickle.loads)))
    return lambda name: [int(line) for line in Path(name).read_text().split()]


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("agent", ["basic", POLICY], ids=["built in", "policy"])
def test_a_run_builds_its_scenario_and_opens_its_pickle_once(calls, agent, jobs):
    if jobs > 1 and multiprocessing.get_start_method() != "fork":
        pytest.skip("only forked workers inherit the lineup")
    affray.run(DUEL, 20, seed=1, jobs=jobs, agents={"red": agent})
    assert calls("builds") == calls("loads") == [os.getpid()]


def test_a_worker_that_inherits_nothing_does_each_once(calls):
    with ThreadPoolExecutor(1) as worker:
        affray.run(DUEL, 20, seed=1, executor=worker)
    assert len(calls("builds")) == len(calls("loads")) == 2


def test_only_a_user_s_agent_is_copied_for_each_shard(calls):
    run = affray.run(DUEL, 6, seed=1, jobs=1, agents={"red": First()})
    assert len(calls("builds")) == 1
    assert len(calls("loads")) == 1 + len(list((run.folder / "battles").iterdir())) == 4


@pytest.mark.parametrize("name", bundled_names())
def test_a_lineup_plays_as_the_copy_that_a_worker_builds(name):
    here = lineup.load_lineup(name, agents=dict.fromkeys(loading.load(name).sides, "basic"))
    shard = shards.Shard(here.packed, seed=1, first=0, count=1, logged_below=1)
    with shards.reusing([here]):
        assert shards.lineup_for(here.packed) is here
        played = shards.play(shard)
    with shards.reusing([]):
        assert shards.play(shard).files == played.files
