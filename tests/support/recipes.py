"""The cookbook's examples, translated into each system and set against foes that bring them out."""

import re
import tomllib
from copy import deepcopy

from paths import ROOT

PAGE = (ROOT / "docs" / "guides" / "cookbook.md").read_text("utf-8")
RECIPES = {
    int(number): tomllib.loads(text)
    for number, text in re.findall(
        r"^## (\d+)\..*?```toml\n(.*?)```", PAGE, re.DOTALL | re.MULTILINE
    )
}
_DISTANCES = ("range", "burst", "line", "push", "pull", "teleport", "darkvision")
# For each system: a save, an attribute, and its words for a cut, an ailment and being knocked down.
_WORDS = {
    "rhod": ("fortitude", "strength", "slashing", "poisoned", "prone"),
    "heroes3d6": ("might", "might", "slashing", "stunned", "knocked_down"),
    "shroud": ("fortitude", "sanity", "slashing", "distracted", "distracted"),
    "srd5": ("constitution", "strength", "slashing", "poisoned", "prone"),
    "terra": ("prowess", "insight", "slashing", "frozen", "frozen"),
    "winterdawn": ("resist_shock", "strength", "cutting", "prone", "prone"),
}
_CREATURES = {
    "rhod": {"tmk": 14, "dexterity": 16, "weapons": [{"to_hit": 4, "ap": 3, "damage": "1d10"}]},
    "heroes3d6": {
        "rank": "elite",
        "might": 3,
        "wit": 3,
        "cunning": 1,
        "resolve": 2,
        "endurance": 10,
        "weapons": [{"power": 3, "lethality": 3}],
    },
    "shroud": {"hp": 14, "ac": 2, "sw": 3, "weapons": [{"damage": "1d10"}]},
    "srd5": {
        "hit_points": 14,
        "armour_class": 12,
        "weapons": [{"to_hit": 4, "damage": "1d10"}],
    },
    "terra": {"grit": 10, "prowess": 8, "weapons": [{"damage": "d10"}]},
    "winterdawn": {
        **dict.fromkeys(("strength", "agility", "constitution", "wisdom", "persona"), 8),
        "skills": {"melee_combat": 3},
        "injuries": {"lines": 2, "minor": 3},
        "weapons": [{"skill": "one_handed_swords", "range": "close", "damage": 6}],
    },
}
_STRONGER = {"heroes3d6": {"lethality": 4}, "terra": {"damage": "d12"}, "winterdawn": {"damage": 8}}
_DIFFICULTIES = {"rhod": 13, "heroes3d6": 13, "srd5": 13, "winterdawn": 2}


def fight(number, system):
    """Two of the recipe's first creature, against three foes."""
    recipe = translated(deepcopy(RECIPES[number]), system)
    if number == 20 and system != "rhod":
        recipe["creatures"]["goblin"] = plain(system)
    save, _, cut, _, _ = _WORDS[system]
    spell = {"name": "bane", "trigger": "action", "tags": ["magic"], "uses": 1, "range": 60}
    spell |= {"save": {"roll": save, "difficulty": 13}}
    spell["effects"] = [{"modifier": "attack", "amount": -1, "rounds": 3}, {"damage": 1}]
    foes = {
        "axeman": plain(system, damage_type=cut, tags=["iron"]) | {"tags": ["undead"]},
        "burner": plain(system, damage_type="fire"),
        "caster": plain(system, damage_type=cut, tags=["silver"])
        | {"abilities": [translated(spell, system)]},
    }
    subject = next(iter(recipe["creatures"]))
    far = 2 if system == "heroes3d6" else 5
    return {
        **recipe,
        "system": system,
        "max_rounds": 8,
        "board": {"kind": "grid", "size": [9, 5]},
        "creatures": recipe["creatures"] | foes,
        "sides": {
            "red": {"units": {subject: {"count": 2, "at": [1, 2]}}},
            "blue": {"units": {name: {"at": [1 + far, 1 + row]} for row, name in enumerate(foes)}},
        },
    }


def plain(system, name="blade", **keys):
    creature = deepcopy(_CREATURES[system])
    typed = {"damage_type": _WORDS[system][2]} if system in ("rhod", "srd5", "winterdawn") else {}
    return creature | {"weapons": [creature["weapons"][0] | {"name": name} | typed | keys]}


def _creature(written, system):
    weapons = []
    for weapon in written.get("weapons", ["blade"]):
        weapon = {"name": weapon} if isinstance(weapon, str) else weapon
        keys = {key: weapon[key] for key in ("name", "spend", "modes") if key in weapon}
        for mode in keys.get("modes", []):
            mode |= _STRONGER.get(system, {"damage": mode["damage"]})
            if system == "heroes3d6":
                del mode["damage"]
        weapons += plain(system, **keys)["weapons"]
    own = {key: value for key, value in written.items() if key not in ("extend", "weapons")}
    return plain(system) | translated(own, system) | {"weapons": weapons}


def translated(node, system, key=""):
    """Part of a file for Roll High or Die, in another system's words."""
    if system == "rhod":
        return node
    save, attribute, cut, ailment, prone = _WORDS[system]
    a_cell = {"heroes3d6": 10, "srd5": 1}.get(system, 5)  # in feet, the system's unit
    if key == "creatures":
        return {name: _creature(each, system) for name, each in node.items()}
    if key in ("save", "escape"):
        difficulty = {"difficulty": _DIFFICULTIES[system]} if system in _DIFFICULTIES else {}
        return {k: v for k, v in node.items() if k != "difficulty"} | {"roll": save} | difficulty
    if key == "speeds":
        return dict.fromkeys(node, {"heroes3d6": 1, "srd5": 45}.get(system, 9))
    if isinstance(node, dict):
        return {name: translated(value, system, name) for name, value in node.items()}
    if isinstance(node, list):
        return [translated(each, system, key) for each in node]
    if key in _DISTANCES:
        return node // a_cell
    if key == "when":
        moved = node.replace("moved >= 10", f"moved >= {10 // a_cell}").replace(
            "damage >= 5", "damage >= 2"
        )
        return moved.replace("slashing", cut)
    if key == "type" and system == "winterdawn":
        return "fire" if node == "fire" else "piercing"
    if key == "type" and system == "srd5":
        return "lightning" if node == "electric" else node
    words = {"strength": attribute, "poisoned": ailment, "bleeding": ailment, "prone": prone}
    return words.get(node, node) if isinstance(node, str) else node
