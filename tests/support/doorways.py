"""Rooms with doors between them, and the arenas' creatures to fight there."""

from functools import cache

from affray.scenarios.loading import load

SYSTEMS = ["shroud", "terra", "heroes3d6", "rhod", "winterdawn"]
TWO_ROOMS = {"kind": "grid", "size": [8, 5], "walls": [[4, 0, 4, 5]], "doors": [[4, 2, 4, 3]]}
THREE_ROOMS = {
    "kind": "grid",
    "size": [9, 5],
    "walls": [[3, 0, 3, 5], [6, 0, 6, 5]],
    "doors": [[3, 0, 3, 1], [6, 3, 6, 5]],
}


@cache
def _arena_creatures(system):
    return load(f"{system}-arena").resolved()["creatures"]


def fight(system, board, red, blue, creature="reaver", count=1):
    return {
        "system": system,
        "board": board,
        "creatures": _arena_creatures(system),
        "sides": {
            "red": {"units": {"ann": {"creature": creature, "at": red, "count": count}}},
            "blue": {"units": {"bob": {"creature": creature, "at": blue, "count": count}}},
        },
    }
