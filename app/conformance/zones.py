"""Random shapes, zones, harmful ground and hazards for a sampled scenario."""

from __future__ import annotations

from copy import deepcopy
from random import Random
from typing import Any

from affray.scenarios.loading import load
from affray.sim.board.shapes import SHAPES
from affray.sim.core.mechanics import Mechanics

Document = dict[str, Any]


def with_zones(document: Document, rng: Random) -> Document:
    scenario = load(document)
    mechanics = scenario.encounter.rules.mechanics
    document = deepcopy(document)
    for name, creature in document["creatures"].items():
        if rng.random() < 0.7:
            own = scenario.resolved()["creatures"][name].get("abilities", [])
            shaped = [_ability(f"shape {number}", mechanics, rng) for number in range(2)]
            document["creatures"][name] = {**creature, "abilities": [*own, *shaped]}
    board = document["board"]
    grounds = board["areas"] if "areas" in board else board["legend"]
    name = rng.choice([name for name, ground in grounds.items() if not ground.get("blocked")])
    grounds[name] = {**grounds[name], "damage": "1d3", **_save(mechanics, rng)}
    cells = scenario.encounter.rules.board.cells
    names = [cell.name for cell in cells if not cell.ground.blocked]
    places = names if "areas" in board else [[int(n) for n in each.split(",")] for each in names]
    document["hazards"] = rng.sample(_hazards(document, places, mechanics, rng), 2)
    return document


def foreseeable(document: Document) -> Document:
    """The scenario without traps, of which no forecast knows, or pushes into harmful areas.

    A tie-break picks the area that a push leads to, and each trial draws its tie-breaks afresh.
    """
    hazards = [each for each in document.get("hazards", []) if each["trigger"] != "enter"]
    document = deepcopy(document) | {"hazards": hazards}
    for creature in document["creatures"].values() if "areas" in document["board"] else ():
        for ability in creature.get("abilities", []):
            if ability["name"].startswith("shape "):
                ability["effects"] = [each for each in ability["effects"] if "push" not in each]
    return document


def _save(mechanics: Mechanics[Any], rng: Random) -> Document:
    if not mechanics.saves or rng.random() < 0.5:
        return {}
    save = {"roll": rng.choice(mechanics.saves), "halves": rng.random() < 0.5}
    return {
        "save": save
        | ({"difficulty": rng.randint(1, 12)} if mechanics.saves_need_difficulty else {})
    }


def _zone(mechanics: Mechanics[Any], rng: Random) -> Document:
    zones: list[Document] = [
        {"damage": "1d4", **_save(mechanics, rng)},
        {"terrain": "rough", "effects": [{"modifier": "attack", "amount": -1, "rounds": 1}]},
        {"wall": True},
        {"wall": True},
        {"opaque": True, "light": "dark"},
        {"water": True, "airless": True},
    ]
    return rng.choice(zones)


def _ability(name: str, mechanics: Mechanics[Any], rng: Random) -> Document:
    shape = rng.choice(SHAPES)
    size = rng.randint(1, 2) if shape in ("burst", "cube") else rng.randint(2, 5)
    ability: Document = {"name": name, "trigger": "action", shape: size * mechanics.scale}
    ability |= {"aim": rng.choice(["point", "point", "unit"]), "uses": 2}
    ability["targets"] = rng.choice(["foes", "everyone"])
    if shape == "burst" or (shape == "cube" and rng.random() < 0.5):
        ability["range"] = rng.randint(2, 8) * mechanics.scale
    if rng.random() < 0.5:
        return ability | {"effects": [{"zone": _zone(mechanics, rng), "rounds": rng.randint(1, 3)}]}
    push = [{"push": 2 * mechanics.scale}] if rng.random() < 0.5 else []
    return ability | _save(mechanics, rng) | {"effects": [{"damage": "1d4"}, *push]}


def _hazards(
    document: Document, places: list[Any], mechanics: Mechanics[Any], rng: Random
) -> list[Document]:
    a_cell = mechanics.scale
    blow = {"effects": [{"damage": "1d3"}], **_save(mechanics, rng)}
    zone = {"zone": _zone(mechanics, rng)}
    lair = {"trigger": "round", "side": "side0", "while_fighting": "u0"}
    return [
        {"name": "rocks", **lair, **blow},
        {"name": "geyser", **lair, "burst": a_cell, "effects": [{"push": a_cell}]},
        {
            "name": "fumes",
            **lair,
            "every": 2,
            "cube": 2 * a_cell,
            "effects": [zone | {"rounds": 1}],
        },
        {"name": "darts", "trigger": "enter", "at": rng.choice(places), "uses": 2, **blow},
        {"name": "snare", "trigger": "enter", "at": rng.choice(places), "burst": a_cell}
        | {"effects": [zone]},
        {"name": "flood", "trigger": "round", "at": rng.choice(places), "from_round": 2}
        | {"spreads": a_cell, "effects": [{"zone": {"water": True, "damage": 1}}]},
    ]
