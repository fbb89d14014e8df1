"""What environments see of bodies, shapes and zones."""

import numpy as np
from gymnasium.utils.env_checker import check_env

import affray

TOMB = "rhod-drakes-tomb"
BODY, PLACE = affray.FEATURES.bodies.index, affray.FEATURES.places.index


def test_a_scenario_without_them_has_the_keys_that_it_always_had():
    seen, _ = affray.gym_env("terra-arena", board=True).reset(seed=1)
    assert not {"bodies", "places", "zones"} & set(seen)
    assert len(tuple(affray.FEATURES)) == 5


def test_a_big_flier_is_seen_as_one():
    environment = affray.gym_env(TOMB, side="tomb", opponent="basic", board=True)
    seen, _ = environment.reset(seed=1)
    assert environment.observation_space.contains(seen)
    (drake,) = np.nonzero(seen["bodies"][:, BODY("can_fly")])[0]
    assert seen["bodies"][drake, BODY("footprint")] == 3 / 4
    assert seen["unit_cells"][drake] == 5 * 22 + 19
    assert seen["zones"][:, affray.FEATURES.zones.index("is_harmful")].sum() == 4


def test_a_placement_shows_whom_it_catches_and_its_zone_shows_once_laid():
    cloud = {"name": "cloud", "trigger": "action", "aim": "point", "range": 12, "burst": 1}
    cloud["effects"] = [{"zone": {"damage": 1, "terrain": "rough"}}]
    document = {
        "system": "shroud",
        "board": {"kind": "grid", "size": [30, 3]},
        "creatures": {"mage": {"extend": "poacher", "abilities": [cloud]}},
        "sides": {
            "party": {"units": {"mage": {"at": [0, 1]}}},
            "foes": {"agent": "statue", "units": {"cultist": {"count": 2, "at": [10, 1]}}},
        },
        "tactics": {"statue": {"lines": [{"do": "wait"}]}},
    }
    environment = affray.gym_env(document, board=True)
    check_env(environment.unwrapped, skip_render_check=True)
    seen, _ = environment.reset(seed=1)
    for _ in range(2):  # what to do, then where
        action = seen["places"][:, PLACE("foes_caught")].argmax()
        assert seen["places"][action, PLACE("is_at_a_point")] == 1
        assert seen["places"][action, PLACE("foes_caught")] == 2 / 4
        seen = environment.step(action)[0]
    in_zone = seen["zones"][:, affray.FEATURES.zones.index("is_in_zone")] == 1
    assert in_zone.sum() >= 6
    assert (seen["cells"][in_zone, affray.FEATURES.cells.index("terrain")] > 0).all()
