import gc
import hashlib
import pickle
import random
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from duels import DUEL
from engines import IS_COMPILED
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import affray
from affray import rules
from affray.scenarios.files import bundled_names
from affray.sim.core.battle import Battle

SHORT = {"max_rounds": 3}
ARENAS = [f"{system}-arena" for system in rules.NAMES]
OPTION, UNIT = affray.FEATURES.options.index, affray.FEATURES.units.index


def play(environment, seed, rng=None):
    """Each step's results. Without `rng`, it does the most harm that it can, or approaches."""
    seen, _ = environment.reset(seed=seed)
    while True:
        legal = seen["action_mask"].nonzero()[0]
        rows = seen["options"][legal]
        merits = rows[:, OPTION("harm")] + 0.001 * rows[:, OPTION("is_approach")]
        step = environment.step(rng.choice(legal) if rng else merits.argmax())
        yield step
        seen = step[0]
        if step[2] or step[3]:
            return


def digest(scenario):
    steps = play(affray.gym_env(scenario, overrides=SHORT, board=True), 5, random.Random(1))
    told = [([array.tobytes() for array in step[0].values()], *step[1:]) for step in steps]
    return hashlib.sha256(repr(told).encode()).hexdigest()


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("arena", ARENAS)
def test_the_standard_checks(arena):
    check_env(affray.gym_env(arena, opponent="basic", overrides=SHORT, render_mode="ansi"))
    seed_test(lambda: affray.env(arena, overrides=SHORT), 30)


@pytest.mark.skipif(
    version("pettingzoo").startswith("1.24."),
    reason="this PettingZoo's api_test takes every Dict to have an 'observation' key",
)
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("arena", ARENAS)
def test_the_pettingzoo_api(arena):
    for players in ("sides", "units"):
        api_test(affray.env(arena, players=players, overrides={"max_rounds": 1}), 40)


@pytest.mark.parametrize("name", bundled_names() if IS_COMPILED else bundled_names()[1::6])
def test_observations_stay_in_their_space(name):
    environment = affray.env(name, players="units", board=True, render_mode="ansi")
    environment.reset(seed=1)
    rng = random.Random(1)
    for number, agent in enumerate(environment.agent_iter(2000 if IS_COMPILED else 60)):
        seen, _, is_over, is_cut_short, _ = environment.last()
        assert environment.observation_space(agent).contains(seen)
        if number % 50 == 0:
            assert "round" in environment.render()
            for other in set(environment.agents) - {agent}:
                assert environment.observation_space(other).contains(environment.observe(other))
                assert not environment.observe(other)["action_mask"].any()
        legal = seen["action_mask"].nonzero()[0]
        assert is_over or is_cut_short or len(legal) > 1
        environment.step(None if is_over or is_cut_short else rng.choice(legal))


def test_episodes_repeat_in_another_process():
    code = f"import runpy; print(*map(runpy.run_path({__file__!r})['digest'], {ARENAS}))"
    code = f"import sys; sys.path.append({str(Path(DUEL).parents[1] / 'support')!r}); {code}"
    printed = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert printed.stdout.split() == [digest(arena) for arena in ARENAS]


def test_episodes_are_the_battles_of_a_run():
    class Keen:
        def choose(self, decision):
            def merit(option):
                return decision.forecast(option).harm + 0.001 * ("approach" in option.tags)

            return max(decision.options(), key=merit)

    run = affray.run(DUEL, 25, seed=3, jobs=1, agents={"red": Keen()})
    environment = affray.gym_env(DUEL, "red")
    endings = [list(play(environment, seed))[-1] for seed in [3, *[None] * 24]]
    winners = run.battles["winner"].to_pylist()
    assert [info["winner"] for *_, info in endings] == winners
    assert [step[1:4] for step in endings] == [
        (1 if w == "red" else -1, True, False) for w in winners
    ]


def test_the_round_limit_is_truncation():
    environment = affray.gym_env("shroud-arena", overrides={"max_rounds": 1})
    assert list(play(environment, 1))[-1][1:4] == (0, False, True)
    with pytest.raises(RuntimeError, match="reset"):
        environment.step(0)


def test_shaping_adds_up_to_the_outcome():
    rewards = [step[1] for step in play(affray.gym_env(DUEL, shaping=0.5), 1)]
    assert any(rewards[:-1])
    assert abs(sum(rewards)) == pytest.approx(1)


def test_a_side_that_never_chooses_still_has_an_episode():
    doomed = {
        "creatures.warrior.hp": 1,
        "creatures.ghoul.weapons.0.bonus": 20,
        "sides.red.surprised": True,
    }
    steps = list(play(affray.gym_env(DUEL, "red", overrides=doomed), 1))
    assert [step[1:3] for step in steps] == [(-1, True)]


def test_a_side_whose_fight_never_comes_sees_and_gets_nothing():
    environment = affray.gym_env(
        "terra-ash-waste", "tyrant", "basic", shaping=0.5, overrides={"creatures.wolf.grit": 99}
    )
    seen, _ = environment.reset(seed=1)
    assert (seen["units"].any(), seen["action_mask"].sum()) == (False, 1)
    assert environment.step(0)[1:3] == (0, True)


def test_an_illegal_action():
    lenient, strict = affray.gym_env(DUEL), affray.gym_env(DUEL, strict=True)
    last = lenient.action_space.n - 1
    assert not lenient.reset(seed=1)[0]["action_mask"][last]
    assert lenient.step(last)[4]["illegal_action"]
    assert not lenient.step(0)[4]["illegal_action"]
    seen, _ = strict.reset(seed=1)
    with pytest.raises(affray.InputError, match="illegal"):
        strict.step(last)
    assert strict.action_masks().tolist() == seen["action_mask"].astype(bool).tolist()


def test_no_array_is_shared():
    environment = affray.env(DUEL, board=True)
    environment.reset(seed=1)
    one, other = environment.last()[0], environment.last()[0]
    assert all(np.array_equal(one[key], other[key]) for key in one)
    assert not any(np.shares_memory(one[key], other[key]) for key in one)


def step_until(environment, column):
    """To the step that asks where or whom, for the first option with that feature."""
    seen, _ = environment.reset(seed=1)
    while not seen["options"][:, OPTION(column)].any():
        seen = environment.step(0)[0]
    return environment.step(seen["options"][:, OPTION(column)].argmax())[0]


OPEN_FIELD = {
    "system": "terra",
    "board": {"kind": "grid", "size": [30, 13]},
    "sides": {
        "red": {"units": {"warden": {"at": [6, 6]}}},
        "blue": {"units": {"raider": {"at": [29, 6]}}},
    },
}


def test_all_moves_are_every_cell_within_six():
    seen = step_until(affray.gym_env(OPEN_FIELD, moves="all", board=True), "is_anywhere")
    cells = seen["destinations"][seen["action_mask"] == 1]
    expected = {30 * row + column for row in range(13) for column in range(13)} - {30 * 6 + 6}
    assert sorted(cells) == sorted(expected)
    assert seen["unit_cells"][0] == 30 * 6 + 6
    assert sorted(seen["links"][0]) == [-1] * 5 + [1, 30, 31]


def test_options_that_do_not_fit_are_on_the_next_page(monkeypatch):
    monkeypatch.setattr("affray.environments.observations._rows_for", lambda *_: 50)
    environment = affray.gym_env(OPEN_FIELD, moves="all", board=True)
    seen, cells = step_until(environment, "is_anywhere"), []
    while seen["options"][-1, OPTION("is_more")]:
        cells += seen["destinations"][:-1].tolist()
        seen = environment.step(49)[0]
    cells += seen["destinations"][seen["action_mask"] == 1].tolist()
    assert len(cells) == len(set(cells)) == 13 * 13 - 1


@pytest.mark.parametrize("arena", ["rhod-arena", "heroes3d6-arena"])
def test_a_hidden_foe_gives_nothing_away(arena):
    from affray.agents.learned.steps import step_for
    from affray.environments.rendering import render
    from affray.sim.core.decisions import Decision

    environment = affray.gym_env(arena, board=True)
    seen, _ = environment.reset(seed=1)
    while not seen["situation"][affray.FEATURES.situation.index("is_action")]:
        seen = environment.step(0)[0]
    episode = environment._core.episode
    asked = episode.choice.context.decision
    foe = asked.foes()[0]
    foe.last_seen = foe.position
    views = []
    for cell in [*asked.battle.board.cells[asked.unit.position].neighbours[:2], foe.position]:
        foe.position = cell
        decision = Decision(asked.battle, asked.unit, asked.kind)
        decision.menu = asked.menu
        episode.choice = step_for(decision)
        seen = environment._core.layout.observe(episode.choice)
        views.append(([array.tobytes() for array in seen.values()], render(episode, "red")))
    assert seen["units"][foe.index, UNIT("is_hidden")] == 1
    assert all(view == views[0] for view in views)


def test_resets_in_mid_battle_leave_no_battle_behind():
    def battles():
        gc.collect()
        return sum(type(each) is Battle for each in gc.get_objects())

    environment = affray.gym_env(DUEL)
    environment.reset(seed=1)
    before = battles()
    for _ in range(50):
        environment.reset()
    affray.gym_env(DUEL).reset()  # and one that is dropped unclosed
    assert battles() == before


def test_a_list_of_scenarios_is_sampled():
    environment = affray.gym_env([DUEL, "terra-arena"], "red", "basic")
    resets = [environment.reset(seed=seed) for seed in [1, *[None] * 11]]
    assert {info["scenario"] for _, info in resets} == {"shroud-duel", "terra-arena"}
    assert all(environment.observation_space.contains(seen) for seen, _ in resets)
    again = environment.reset(seed=1, options={"battle": 7})
    assert again[1] == resets[7][1]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments(mode):
    vector = gymnasium.make_vec("affray.environments:Affray-v0", 2, mode, scenario=DUEL)
    vector.reset(seed=1)
    endings = sum(vector.step(vector.action_space.sample())[2].sum() for _ in range(80))
    vector.close()
    assert endings > 0


def test_some_sides_may_have_agents_and_it_can_be_pickled():
    environment = pickle.loads(pickle.dumps(affray.env(DUEL, agents={"blue": "basic"})))
    assert environment.possible_agents == ["red"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"side": "rde"}, "'red'"),
        ({"moves": "any"}, "'key'"),
        ({"follow_ups": True}, "'lazy'"),
        ({"opponent": "tactican"}, "tactician"),
        ({"shaping": "much"}, "number"),
    ],
)
def test_mistakes(settings, complaint):
    with pytest.raises(affray.InputError, match=complaint):
        affray.gym_env(DUEL, **settings)


def test_a_render_mode_that_it_lacks_is_only_warned_of():
    with pytest.warns(UserWarning, match="render_mode") as told:
        made = gymnasium.make("affray.environments:Affray-v0", render_mode="3d", scenario=DUEL)
    assert "nothing is drawn" in str(told[-1].message)
    with pytest.warns(UserWarning, match="nothing is drawn"):
        turns = affray.env(DUEL, render_mode="3d")
    for environment in (made, turns):
        environment.reset(seed=1)
        environment.step(0)
        assert (environment.render_mode, environment.render()) == (None, None)


@pytest.mark.parametrize("make", [affray.gym_env, affray.env])
def test_an_unknown_option_of_reset_is_warned_of(make):
    with pytest.warns(UserWarning, match="ignores 'batle'$"):
        make(DUEL).reset(seed=1, options={"batle": 3, "battle": 2})
