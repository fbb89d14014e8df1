"""The tactician in the air."""

import pytest
from watching import battles, events_of


def skirmish(kind, **archer):
    areas = {"kind": kind, "areas": {"a": {"links": ["b"]}, "b": {}}}
    here, there = ("a", "b") if kind == "areas" else ([0, 3], [11, 3])
    return {
        "system": "shroud",
        "board": areas if kind == "areas" else {"kind": kind, "size": [12, 8]},
        "creatures": {"ann": {"extend": "poacher", "hp": 60, **archer}},
        "sides": {
            "red": {"units": {"ann": {"at": here}}},
            "blue": {"units": {"zealot": {"count": 2, "at": there}}},
        },
    }


@pytest.mark.parametrize("kind", ["grid", "hex", "areas"])
def test_a_flying_archer_stays_above_swords(kind):
    for events in battles(skirmish(kind, speeds={"fly": 12}), 3):
        rise = next(each for each in events_of(events, "ann", "altitude") if each["name"] == "high")
        later = events[events.index(rise) :]
        assert rise["round"] == 1
        assert not [each for each in later if (each["kind"], each["target"]) == ("attack", "ann")]
        assert events[-1]["name"] == "red"
