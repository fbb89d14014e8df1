"""Lazy follow-ups change the rows of open options, and nothing else."""

import random

import numpy as np
import pytest
from duels import DUEL
from engines import IS_COMPILED

import affray
from affray import rules

OPTION = affray.FEATURES.options.index
BY_OPTION = ("options", "targets", "destinations", "places")
OF_THE_ACTION = [
    name.startswith("name_") or name in ("is_attack", "is_move", "is_open", "is_scarce")
    for name in affray.FEATURES.options
]


def side_by_side(scenario, steps, **settings):
    """The observations of both modes, which take the same random actions."""
    pair = [affray.env(scenario, follow_ups=mode, **settings) for mode in ("eager", "lazy")]
    rng = random.Random(1)
    for each in pair:
        each.reset(seed=1)
    for _ in range(steps):
        (eager, *told), (lazy, *also_told) = (each.last() for each in pair)
        assert told == also_told
        assert pair[1].observation_space(pair[1].agent_selection).contains(lazy)
        assert np.array_equal(pair[0].state(), pair[1].state())
        yield eager, lazy
        action = rng.randrange(max(1, eager["action_mask"].sum()))
        for each in pair:
            each.reset() if told[1] or told[2] else each.step(action)


def check_only_open_rows_differ(eager, lazy):
    is_closed = eager["options"][:, OPTION("is_open")] == 0
    for key in eager:
        rows = is_closed if key in BY_OPTION else ...
        assert np.array_equal(eager[key][rows], lazy[key][rows]), key
    assert np.array_equal(lazy["options"][:, OPTION("is_open")] == 0, is_closed)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("scenario", "settings"),
    [
        *((f"{system}-arena", {}) for system in rules.NAMES),
        ("terra-ash-waste", {"shaping": 0.5, "players": "units"}),
        ("rhod-drakes-tomb", {"moves": "all", "board": True, "max_options": 6}),
        (affray.encounters("srd5"), {"board": True}),
    ],
)
def test_the_same_actions_play_the_same_battle(scenario, settings):
    for eager, lazy in side_by_side(scenario, 60 if IS_COMPILED else 10, **settings):
        check_only_open_rows_differ(eager, lazy)


def test_an_open_attack_has_its_forecast_and_an_open_move_has_none():
    attacks = moves = 0
    for eager, lazy in side_by_side(DUEL, 40):
        for full, row, target in zip(
            eager["options"], lazy["options"], lazy["targets"], strict=True
        ):
            if row[OPTION("is_open")] and row[OPTION("is_attack")] and row[OPTION("is_plain")]:
                attacks += 1
                assert row[OPTION("harm")] > 0
                assert np.array_equal(row, full)
            elif row[OPTION("is_open")] and row[OPTION("is_move")]:
                moves += 1
                assert np.array_equal(row[OF_THE_ACTION], full[OF_THE_ACTION])
                assert (row[OPTION("chance")], row[OPTION("steps")], target) == (0, 0, -1)
    assert attacks > 0
    assert moves > 0
