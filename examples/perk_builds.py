"""For each Heroes3D6 perk, a fight in which it can come into play. Used by rank_perks.py."""

from affray.rules.heroes3d6.perks import PERKS

CHOICES = {
    "species": "human",
    "environment": "marsh",
    "companion": "wolf",
    "skill": "coordination",
    "poison": "lead_limb",
    "weapon class": "sword",
}
SKILLS = ("athletics", "coordination", "sleight_of_hand", "stealth", "deceive", "perform")
SWORD = {"name": "sword", "aim": 1, "power": 1}
DAGGER = {"name": "dagger", "small": True, "throw": 1}
PISTOL = {"name": "pistol", "range": 2, "power": 1, "hands": 1}
FIGHTER = {
    **{"rank": "heroic", "might": 1, "wit": 1, "resolve": 1, "toughness": 10},
    "species": ["human"],
    "skills": dict.fromkeys(SKILLS, "proficient") | {"leadership": "expert"},
    "weapons": [SWORD, DAGGER],
}
AREAS = {
    "west": {"links": ["field"], "cover": "soft"},
    "field": {"environment": "marsh"},
    "east": {"links": ["field"], "cover": "soft"},
}

# What is changed, and for which perks and their upgrades.
CHANGES = [
    (
        {"build": {"weapons": [PISTOL, DAGGER]}},
        "aimed_shot boom_headshot the_old_one_two eagle_eye suppressing_fire arrow_to_the_knee "
        "blind_side pistol_whip too_hot_to_handle",
    ),
    ({"build": {"weapons": [PISTOL | {"reload": 1}, DAGGER]}}, "desperate_mechanisms"),
    (
        {
            "build": {
                "weapons": [{"name": "unarmed"}],
                "weapon_skills": {"unarmed": "proficient"},
                "toughness": 8,
            }
        },
        "iron_hand meteor_kick take_down shatter_strike snake_fist third_eye turn_the_tables",
    ),
]


def written(name):
    return f"{name}: {CHOICES[PERKS[name].choice]}" if PERKS[name].choice else name


def scenario_for(name, needed):
    changes = {}
    for perk in [*needed, name]:
        for change, perks in CHANGES:
            changes |= change if perk in perks.split() else {}
    fighter = FIGHTER | changes.get("build", {})
    fighter["perks"] = [*fighter.get("perks", []), *map(written, needed)]
    creatures = {
        "with": fighter,
        "ally": fighter | changes.get("ally", {}),
        "without": fighter | changes.get("foe", {}),
    }
    units = {
        "with": {"ally": {"at": "west"}, "with": {"count": 2, "at": "west"}},
        "without": {"without": {"count": changes.get("foes", 3), "at": "east"}},
    }
    return {
        "system": "heroes3d6",
        "board": {
            "kind": "areas",
            "areas": {area: AREAS[area] | changes.get("ground", {}) for area in AREAS},
        },
        "creatures": creatures,
        "tactics": changes.get("tactics", {}),
        "sides": {side: {"units": units[side], **changes.get(side, {})} for side in units},
    }
