"""Copies of environments, iterators of scenarios, and the vector environment."""

import gc
import itertools
import pickle
import random
from copy import copy, deepcopy

import gymnasium
import numpy as np
import pytest
from duels import DUEL
from gymnasium.utils.env_checker import check_env, data_equivalence
from paths import ROOT
from pettingzoo.utils.wrappers import OrderEnforcingWrapper

import affray
from affray import rules
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import Encounter

ID = "affray.environments:Affray-v0"
POLICY = ROOT / "tests/released/1.0/policy.npz"
SHORT = {"max_rounds": 2}


class Dicer:
    def choose(self, decision):
        return decision.options()[decision.roll(len(decision.options())) - 1]


def pickled(thing):
    return pickle.loads(pickle.dumps(thing))


def same(one, other):
    return data_equivalence(one, other, exact=True)


def go_on(environment, steps, seed=0):
    """What some random steps give, with resets between episodes."""
    rng, game, told = random.Random(seed), environment.unwrapped, []
    for _ in range(steps):
        legal = game.action_masks().sum()
        if not legal:
            told.append(environment.reset())
        else:
            told.append(environment.step(rng.randrange(legal)))
        told += [game.state(), environment.last() if hasattr(game, "last") else None]
    return tuple(told)


@pytest.mark.parametrize("twin_of", [deepcopy, pickled])
@pytest.mark.parametrize(
    "make",
    [
        lambda: affray.gym_env(DUEL, opponent=Dicer(), shaping=0.5),
        lambda: affray.gym_env(DUEL, opponent="search", overrides=SHORT),
        lambda: affray.gym_env([DUEL, "heroes3d6-arena"], opponent=POLICY, overrides=SHORT),
        lambda: affray.gym_env("terra-ash-waste", "tyrant", "basic", board=True),
        lambda: affray.gym_env(affray.encounters("shroud"), overrides={"max_rounds": 5}),
        lambda: affray.gym_env("rhod-arena", follow_ups="lazy", shaping=0.5),
        lambda: affray.gym_env(iter([DUEL, "terra-arena"] * 40), overrides=SHORT),
        lambda: gymnasium.make(ID, scenario="rhod-arena", moves="all", max_episode_steps=20),
        lambda: OrderEnforcingWrapper(affray.env("srd5-arena", players="units", shaping=1)),
    ],
)
def test_a_twin_is_exact_and_independent(make, twin_of):
    environment = make()
    environment.reset(seed=3)
    for steps in (0, 17):
        go_on(environment, steps)
        twin, stray = twin_of(environment), twin_of(environment)
        go_on(stray, 5, seed=9)
        assert same(go_on(environment, 25), go_on(twin, 25))


def test_a_twin_before_the_first_reset_and_after_the_end():
    environment = affray.env(DUEL)
    twin = copy(environment)
    for each in (environment, twin):
        each.reset()
        while not each.terminations["red"]:
            each.step(1)
    assert environment.infos == twin.infos
    last = deepcopy(environment)
    assert same(last.last(), twin.last())
    assert same(go_on(last, 9), go_on(twin, 9))


def test_workers_that_are_sent_an_unseeded_environment_play_different_battles():
    sent = pickle.dumps(affray.gym_env(DUEL))
    assert len({pickle.loads(sent).reset()[1]["seed"] for _ in range(3)}) > 1


def test_an_opponent_that_cannot_be_replayed_is_refused():
    class Tiring:
        battles = ()

        def choose(self, decision):
            self.battles = {*self.battles, decision.battle.dice.battle}
            harms = [decision.forecast(each).harm for each in decision.options()]
            return decision.options()[harms.index((max if len(self.battles) == 1 else min)(harms))]

    environment = affray.gym_env(DUEL, opponent=Tiring(), overrides={"max_rounds": 9})
    environment.reset(seed=1)
    while environment.action_masks().any():
        environment.step(1)
    environment.reset()
    while environment.action_masks().any():
        environment.step(1)
    with pytest.raises(RuntimeError, match="keep nothing"):
        deepcopy(environment)


def field(wolves, sides=("red", "blue")):
    return {
        "system": "terra",
        "board": {"kind": "grid", "size": [9, 9]},
        "sides": {
            sides[0]: {"units": {"warden": {"at": [0, 0]}}},
            sides[1]: {"units": {"wolf": {"count": wolves, "at": [8, 8]}}},
        },
    }


def units_in(seen):
    return int(seen["units"].any(axis=1).sum())


def test_each_reset_draws_the_next_and_twins_share_a_generator():
    def growing():
        scenario = field(1)
        for scenario["sides"]["blue"]["units"]["wolf"]["count"] in itertools.count(1):
            yield scenario

    environment = gymnasium.make(ID, scenario=growing(), max_units=4)
    assert units_in(environment.reset(seed=1)[0]) == 2
    twin = deepcopy(environment)
    for each in (environment, twin):
        assert [units_in(each.reset()[0]) for _ in range(2)] == [3, 4]
    with pytest.raises(affray.InputError, match="max_units=5"):
        twin.reset()
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(environment)


def test_the_possible_agents_of_an_iterator():
    scenarios = [field(2), field(1, ("red", "pack"))]
    environment = affray.env(iter(scenarios), players="units", max_units=3)
    environment.reset()
    assert environment.agents == ["red_0", "blue_0", "blue_1"]
    assert len(environment.possible_agents) == 6
    with pytest.raises(affray.InputError, match=r"sides=\['red', 'blue', 'pack'\]"):
        environment.reset()
    sides = ["red", "blue", "pack"]
    environment = affray.env(iter(scenarios), sides=sides, agents={"blue": "basic"})
    for agents in (["red"], ["red", "pack"]):
        environment.reset()
        assert (environment.agents, environment.possible_agents) == (agents, ["red", "pack"])
    with pytest.raises(affray.InputError, match="no more"):
        environment.reset()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_generated_encounters_follow_the_seed_and_are_let_go():
    def alive():
        gc.collect()
        return sum(type(each) is Encounter for each in gc.get_objects())

    drawn = list(itertools.islice(affray.encounters("terra", seed=4, mirror=True), 2))
    assert drawn == affray.generate("terra", 2, seed=4, mirror=True, jobs=1).scenarios
    settings = {"board": True, "render_mode": "rgb_array"}
    environment = affray.gym_env(affray.encounters("terra", mirror=True), **settings)
    check_env(environment)
    seen, info = environment.reset(seed=4, options={"battle": 1})
    fixed = affray.gym_env(drawn[1], max_units=40, **settings)
    assert same(seen, fixed.reset(seed=4, options={"battle": 1})[0])
    assert info["scenario"] == "terra-0002"
    before = alive()
    for _ in range(8):
        assert environment.observation_space.contains(environment.reset()[0])
        environment.render()
    assert alive() <= before


def test_a_battle_dropped_in_an_opponent_s_turn_is_let_go():
    def alive():
        gc.collect()
        return sum(type(each) is Battle for each in gc.get_objects())

    environment = affray.gym_env("winterdawn-arena", opponent="tactician")
    environment.reset(seed=1)
    while environment._core.episode.battle.turn_plan is None:
        environment.step(0)
    before = alive()
    deepcopy(environment)
    assert alive() <= before


@pytest.mark.parametrize(
    ("scenario", "settings", "complaint"),
    [
        (iter([]), {}, "no more"),
        (iter([3]), {}, "gave 3"),
        (lambda: (yield DUEL), {}, "call the function"),
        (DUEL, {"max_units": 2.5}, "whole number"),
        (DUEL, {"max_cells": 9}, "board=True"),
        (field(1), {"max_cells": 9, "board": True}, "max_cells=81"),
        (field(1), {"max_links": 4, "board": True}, "max_links=8"),
        (DUEL, {"sides": ["red"]}, "only an iterator"),
        (iter([DUEL]), {"sides": "red"}, "a list"),
    ],
)
def test_mistakes(scenario, settings, complaint):
    with pytest.raises(affray.InputError, match=complaint):
        affray.env(scenario, **settings)


@pytest.mark.parametrize(
    "arguments",
    [
        *({"scenario": f"{system}-arena", "overrides": SHORT} for system in rules.NAMES),
        {"scenario": [DUEL, "rhod-drakes-tomb"], "board": True, "max_episode_steps": 7},
        {"scenario": DUEL, "follow_ups": "lazy"},
        {"scenario": "terra-ash-waste", "side": "tyrant", "opponent": "basic"},
        {"scenario": DUEL, "opponent": Dicer(), "shaping": 0.5, "max_options": 3},
    ],
)
def test_the_vector_environment_gives_what_separate_ones_do(arguments):
    fast = affray.vector_env(num_envs=3, **arguments)
    plain = gymnasium.make_vec(ID, 3, **arguments)
    assert type(fast) is not type(plain)
    assert fast.observation_space == plain.observation_space
    rng, told = np.random.default_rng(1), [(fast.reset(seed=5), plain.reset(seed=5))]
    for step in range(50):
        actions = rng.integers(6, size=3)
        told.append((fast.step(actions), plain.step(actions)))
        assert same(fast.action_masks(), np.stack(plain.call("action_masks")))
        if step == 20:
            fast = deepcopy(fast)
    assert same(fast.state(), np.stack(plain.call("state")))
    assert [n for n, pair in enumerate(told) if not same(*pair)] == []
    assert any(step[2].any() or step[3].any() for step, _ in told[1:])


def test_a_vector_s_battles_draw_in_turn_from_one_generator():
    vector = affray.vector_env((field(n) for n in itertools.count(1)), 2, opponent="basic")
    assert vector.reset(seed=1)[0]["units"].any(axis=2).sum(axis=1).tolist() == [2, 3]
    for each in (deepcopy(vector), vector):
        seen, _ = each.reset(options={"reset_mask": np.array([False, True])})
        assert seen["units"].any(axis=2).sum(axis=1).tolist() == [2, 4]
    with pytest.raises(affray.InputError, match="2 actions"):
        vector.step([0])
