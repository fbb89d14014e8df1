"""Scenarios for any system on any board, made from the creatures that it bundles."""

from functools import cache

from hypothesis import strategies as st

from affray.scenarios.files import bundled_names
from affray.scenarios.library import bestiary as shipped
from affray.scenarios.loading import load
from affray.sim.batch import Batch

BOARDS = ("grid", "hex", "areas")
GROUNDS = {
    "r": {"terrain": "rough", "cover": "soft"},
    "x": {"terrain": "dangerous"},
    "c": {"cover": "heavy"},
    "h": {"height": 2},
    "l": {"light": "low", "opaque": True},
    "d": {"light": "dark"},
    "g": {"light": "blinding"},
    "w": {"airless": True},
}


@cache
def bundled(system):
    return [load(name).resolved() for name in bundled_names() if name.startswith(f"{system}-")]


@cache
def bestiary(system):
    own = [creature for document in bundled(system) for creature in document["creatures"].values()]
    return own + [{"extend": name} for name in shipped(system)["creatures"]]


def against_the_party(system, creature, kind):
    """Two of a bestiary's creature against its reference party."""
    if kind == "areas":
        board = {"kind": kind, "areas": {"here": {"links": ["there"]}, "there": {}}}
        here, there = {"at": "here"}, {"at": "there"}
    else:
        board = {"kind": kind, "size": [5, 3]}
        here, there = {"zone": [[0, 0], [1, 2]]}, {"at": [3, 1]}
    return {
        "system": system,
        "max_rounds": 4,
        "board": board,
        "sides": {
            "party": {"units": dict.fromkeys(shipped(system)["party"], here)},
            "foes": {"units": {"foe": {"creature": creature, "count": 2, **there}}},
        },
    }


@st.composite
def boards(draw, kind):
    """A board, and distinct places on it where units can stand."""
    if kind == "areas":
        names = [f"area{index}" for index in range(draw(st.integers(1, 5)))]
        areas = {
            name: {
                "links": draw(st.lists(st.sampled_from(names[:index]), min_size=1, max_size=2))
                if index
                else [],
                **draw(st.sampled_from([{}, {}, *GROUNDS.values()])),
            }
            for index, name in enumerate(names)
        }
        return {"kind": kind, "areas": areas}, draw(
            st.lists(st.sampled_from(names), min_size=6, max_size=6)
        )
    width, height = draw(st.integers(3, 6)), draw(st.integers(2, 4))
    cells = [[column, row] for row in range(height) for column in range(width)]
    places = draw(st.permutations(cells))[:6]
    floor = "......" + "".join(GROUNDS)
    symbols = [draw(st.sampled_from(floor if cell in places else floor + "##")) for cell in cells]
    rows = ["".join(symbols[row * width : (row + 1) * width]) for row in range(height)]
    return {"kind": kind, "map": "\n".join(rows), "legend": GROUNDS}, places


@st.composite
def scenarios(draw, system, kind):
    board, places = draw(boards(kind))
    count = draw(st.integers(2, 6))
    sides = min(count, draw(st.integers(2, 3)))
    return {
        "system": system,
        "max_rounds": 6,
        "rulings": draw(st.sampled_from([document["rulings"] for document in bundled(system)])),
        "board": board,
        "creatures": {
            f"u{index}": draw(st.sampled_from(bestiary(system))) for index in range(count)
        },
        "sides": {
            f"side{side}": {
                "units": {f"u{index}": {"at": places[index]} for index in range(side, count, sides)}
            }
            for side in range(sides)
        },
    }


def play(encounter, agent, seed=0, number=0):
    """One logged battle, with one agent for everyone."""
    battle = Batch(encounter, [agent] * len(encounter.slots), seed).begin(number, True)
    battle.run()
    return battle


def fields(thing):
    """Its attributes, compiled or not."""
    values = {name: getattr(thing, name) for name in dir(thing) if not name.startswith("_")}
    return {name: value for name, value in values.items() if not callable(value)}


def story(battle):
    return [fields(row) for row in battle.log.rows]


def state(battle):
    """All that can be compared between battles: each unit's numbers, and how it ended."""
    plain = (int, str, dict)
    units = [
        {name: value for name, value in fields(unit).items() if isinstance(value, plain)}
        for unit in battle.units
    ]
    return battle.round, battle.end, battle.winner, units
