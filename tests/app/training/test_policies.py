"""What a policy sees."""

from pathlib import Path

import numpy as np
import pytest

import affray
from affray.agents.learned.policy_rows import POLICY_OPTION
from affray.agents.learned.policy_situation import POLICY_SITUATION
from affray.agents.loading.policy_file import PolicyFile
from affray.training.network import init_weights

COLUMN = POLICY_OPTION.names.index
FIREBALL = {"name": "fireball", "trigger": "action", "aim": "point", "range": 60, "burst": 10}
FIREBALL |= {"targets": "everyone", "effects": [{"damage": "4d6"}]}
CHARM = {"name": "charm", "trigger": "action", "range": 60}
CHARM |= {"effects": [{"condition": "thrall", "rounds": 2}]}


def wizard_with(ability, raiders, **more):
    return more | {
        "system": "rhod",
        "max_rounds": 4,
        "board": {"kind": "grid", "size": [14, 7]},
        "creatures": {"wizard": {"extend": "vanguard", "abilities": [ability]}},
        "sides": {
            "tower": {"units": {"wizard": {"at": [0, 3]}}},
            "raiders": {"units": {"vanguard": {"count": raiders, "at": [12, 3]}}},
        },
    }


def policy_of(column):
    rng = np.random.default_rng(0)
    net = init_weights(len(POLICY_OPTION.names), len(POLICY_SITUATION.names), 2, rng)
    net["direct"][COLUMN(column)] = 1
    Path("bot.npz").write_bytes(PolicyFile.of(net, {}).content)
    return "bot.npz"


@pytest.mark.parametrize("system", ["shroud", "heroes3d6", "srd5"])
def test_a_policy_that_only_takes_advice_plays_as_the_tactician(system):
    def battles(agent):
        run = affray.run(f"{system}-arena", 1, seed=1, jobs=1, agents={"red": agent})
        return affray.replay(run, 0).text.split("Round 1", 1)[1]

    assert battles(policy_of("is_advised")) == battles("tactician")


@pytest.mark.parametrize("column", ["foes_caught", "is_at_a_point", "area_harm_worth"])
def test_a_policy_sees_a_shape(column):
    agents = {"tower": policy_of(column), "raiders": "basic"}
    run = affray.run(wizard_with(FIREBALL, 3), 1, seed=1, jobs=1, agents=agents)
    assert "fireball" in affray.replay(run, 0).text


def test_a_policy_plays_on_when_every_foe_has_changed_sides():
    run = affray.run(
        wizard_with(CHARM, 1, conditions={"thrall": {"controlled": True}}),
        1,
        seed=1,
        jobs=1,
        agents={"tower": policy_of("is_ability")},
    )
    assert "thrall" in affray.replay(run, 0).text
