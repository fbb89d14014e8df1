"""For each Heroes3D6 perk, a fight in which it can come into play. Used by rank_perks.py."""

from itertools import pairwise

from affray.rules.heroes3d6.perks import PERKS

CHOICES = {
    "species": "human",
    "environment": "marsh",
    "companion": "wolf",
    "skill": "coordination",
    "poison": "lead_limb",
    "weapon class": "sword",
}
SKILLS = dict.fromkeys(
    ("athletics", "coordination", "sleight_of_hand", "deceive", "perform"), "proficient"
) | {"leadership": "expert", "stealth": "expert"}
SWORD = {"name": "sword", "aim": 1, "power": 1}
DAGGER = {"name": "dagger", "small": True, "throw": 1}
PISTOL = {"name": "pistol", "range": 2, "power": 1, "hands": 1}
MAUL = {"name": "maul", "power": 2, "hands": 2, "cumbersome": True}
WOLF = {"rank": "mundane", "weapons": [{"name": "bite", "hands": 0}]}
FIGHTER = {
    **{"rank": "heroic", "might": 1, "wit": 1, "resolve": 1, "toughness": 10},
    "species": ["human"],
    "skills": SKILLS,
    "weapon_skills": dict.fromkeys(("sword", "dagger", "pistol", "maul", "unarmed"), "proficient"),
    "weapons": [SWORD, DAGGER],
}


def armed(*weapons):
    return {"build": {"weapons": list(weapons)}}


def knowing(*perks):
    return {"build": {"perks": list(perks)}}


def skilled(**ranks):
    return {"build": {"skills": SKILLS | ranks}}


def ordered(side, *lines):
    """For a perk that improves, or answers, an action that the tactician would not take."""
    return {
        f"orders for {side}": [{"do": each} if isinstance(each, str) else each for each in lines]
    }


ARMOURED = {"build": {"toughness": 13, "might": 2}}
SHOOTERS = armed(PISTOL, DAGGER)
SWORDSMEN = {"foe": {"weapons": [SWORD]}}
PAIRED = {"weapons": [SWORD, PISTOL], "off_hand": "pistol"}
FAR = {"distance": 7}
OPENING = "round <= 2"

# What is changed, and for which perks and their upgrades.
CHANGES = [
    (
        SHOOTERS,
        "aimed_shot boom_headshot eagle_eye suppressing_fire arrow_to_the_knee "
        "blind_side pistol_whip too_hot_to_handle the_old_one_two",
    ),
    (armed(PISTOL | {"reload": 1}, DAGGER), "desperate_mechanisms"),
    (
        {"build": {"weapons": [{"name": "unarmed"}], "toughness": 8}},
        "iron_hand meteor_kick take_down shatter_strike snake_fist third_eye turn_the_tables",
    ),
    (armed(MAUL), "brute_force"),
    (armed(SWORD, PISTOL), "quick_draw"),
    (armed(SWORD, DAGGER), "deceptive_draw"),
    (armed(DAGGER), "always_carry_a_spare"),
    (ordered("without", "disarm"), "always_carry_a_spare"),
    (ordered("without", {"do": "grapple", "when": OPENING}), "turn_the_tables"),
    (
        ARMOURED,
        "chink_in_the_armour choose_your_targets swash_their_buckle adrenaline_rush shatter_strike",
    ),
    (knowing("meteor_kick"), "extension_of_self"),
    (knowing("berserkergang"), "unleashed_fury"),
    (knowing("choose_your_targets", "low_blow"), "sixth_sense cunning_plan"),
    (knowing("cunning_plan", "kick_em_while_theyre_down"), "choose_your_targets"),
    (FAR, "eagle_eye nimble at_the_double suppressing_fire arrow_to_the_knee favoured_environment"),
    (SWORDSMEN, "suppressing_fire arrow_to_the_knee blind_side the_old_one_two"),
    ({"foe": {"weapons": [PISTOL]}}, "nimble at_the_double favoured_environment"),
    ({"ground": {"terrain": "rough"}}, "favoured_environment elegance"),
    (ordered("with", {"do": "run", "when": "round == 2 and distance == 0"}), "acrobatic_movement"),
    ({"build": PAIRED, "foe": {"weapons": [SWORD, DAGGER], "off_hand": "dagger"}}, "a_new_one_too"),
    ({"allies": 4}, "now_for_wrath virtuoso"),
    (skilled(coordination="untrained", sleight_of_hand="master"), "tricky_trip"),
    (skilled(deceive="untrained", perform="master"), "dramatic_arts"),
    (skilled(deceive="master"), "made_you_look blind_side"),
    (skilled(coordination="master"), "last_minute_save"),
    (
        ordered("with", {"do": "feint", "when": "distance == 0"}),
        "blind_side dramatic_arts made_you_look",
    ),
    (ordered("with", {"do": "trip", "when": "not target.has('knocked_down')"}), "last_minute_save"),
    (ordered("with", {"do": "shove", "when": OPENING}), "bull_headed"),
    (
        ordered("with", {"do": "grapple", "when": "not target.has('grappled')"}, "shove"),
        "take_down",
    ),
    (ordered("with", {"do": "disarm", "when": OPENING}), "mine"),
    (ordered("with", {"do": "taunt", "when": "round == 1"}), "stunning_epithet"),
    (ordered("with", {"do": "defensive_stance", "when": "round == 1"}), "set_to_defend"),
    (ordered("with", {"do": "anticipate", "when": "round == 1"}), "one_step_ahead"),
    (ordered("with", {"do": "throw", "when": "round == 1"}), "spontaneous_brawler"),
]


# Actions that the tactician may never find worth their cost, and the order to take them anyway.
DECLINED = {
    "now_you_see_me_now_you_dont": "hide",
    "guard_breaker": "guard_breaker",
    "a_new_one_too": "the_old_one_two",
    "iron_hand": "iron_hand",
    "fist_of_steel": "iron_hand",
    "hamstring": "hamstring",
    "shatter_strike": "shatter_strike",
    "at_the_double": "at_the_double",
    "now_for_wrath": "now_for_wrath",
    "arrow_to_the_knee": "arrow_to_the_knee",
    "knee_capped": "arrow_to_the_knee",
    "suppressing_fire": "suppressing_fire",
}


def written(name):
    return f"{name}: {CHOICES[PERKS[name].choice]}" if PERKS[name].choice else name


def changes_for(perks):
    changes = {}
    for change, names in CHANGES:
        for key, value in change.items() if set(perks) & set(names.split()) else ():
            changes[key] = changes.get(key, {}) | value if isinstance(value, dict) else value
    return changes


def is_scripted(name, needed):
    return any(key.startswith("orders") for key in changes_for([*needed, name]))


def road(distance, ground):
    names = ["west", *(f"field {step}" for step in range(1, distance)), "east"]
    areas = {name: {"environment": "marsh", **ground} for name in names}
    for name, onward in pairwise(names):
        areas[name]["links"] = [onward]
    for end in ("west", "east"):
        areas[end]["cover"] = "soft"
    return {"kind": "areas", "areas": areas}


def scenario_for(name, needed):
    changes = changes_for([*needed, name])
    fighter = FIGHTER | changes.get("build", {})
    helpful = [each for each in fighter.get("perks", []) if name not in PERKS[each].requires]
    fighter["perks"] = list(
        dict.fromkeys([*map(written, needed), *(helpful if name not in helpful else [])])
    )
    allies = changes.get("allies", 1)
    sides = {
        "with": {
            "units": {"ally": {"count": allies, "at": "west"}, "with": {"count": 2, "at": "west"}}
        },
        "without": {"units": {"without": {"count": allies + 2, "at": "east"}}},
    }
    tactics = {}
    for side in sides:
        if lines := changes.get(f"orders for {side}"):
            tactics[side] = {"lines": lines}
            sides[side]["units"][side]["agent"] = side
    return {
        "system": "heroes3d6",
        "board": road(changes.get("distance", 2), changes.get("ground", {})),
        "creatures": {
            "with": fighter,
            "ally": fighter,
            "without": fighter | changes.get("foe", {}),
            "wolf": WOLF,
        },
        "tactics": tactics,
        "sides": sides,
    }
