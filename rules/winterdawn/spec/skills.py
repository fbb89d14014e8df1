"""The book's skills: each group with its attributes and its members."""

from __future__ import annotations

from collections.abc import Mapping

from affray.rules.winterdawn.unit import (
    AGILITY,
    CONSTITUTION,
    ERUDITION,
    MELEE,
    PERSONA,
    RANGE,
    STRENGTH,
    WISDOM,
    Skill,
)

_GROUPS: dict[str, tuple[list[int], tuple[str, ...]]] = {
    "melee_combat": ([AGILITY, STRENGTH], MELEE),
    "range_combat": ([AGILITY, STRENGTH], RANGE),
    "athleticism": ([STRENGTH], ("running",)),
    "arts_performance": ([PERSONA], ("oratory_poetry",)),
    "survival": ([WISDOM], ("first_aid",)),
    "science": ([ERUDITION], ("medicine",)),
    "elementalism": ([ERUDITION, PERSONA], ("fire",)),
    "wizardry": ([ERUDITION], ("evocation",)),
    "sorcery": ([PERSONA], ("chaos_magic",)),
    "mysticism": ([PERSONA, WISDOM], ("retribution",)),
}
_LONE: dict[str, list[int]] = {
    **{name: [AGILITY] for name in ("acrobatics", "reflex", "riding")},
    **{name: [WISDOM] for name in ("perception", "detect_motive")},
    **{
        name: [CONSTITUTION]
        for name in (
            "natural_healing",
            "resist_cold",
            "resist_fatigue",
            "resist_heat",
            "resist_pain",
            "resist_poison",
            "resist_shock",
        )
    },
    "ego": [PERSONA, WISDOM],
    "insult_intimidation": [PERSONA],
}

# Those in printed creatures that no fight rolls.
UNROLLED = (
    "charm_persuasion",
    "deduction_logic",
    "knowledge",
    "shamanism",
    "stealth",
    "taming_training",
    "witchcraft",
)
OTHER_NAMES = {"confidence_ego": "ego", "perception_vigilance": "perception"}

SKILLS = (
    *_GROUPS,
    *(name for _, members in _GROUPS.values() for name in members),
    *_LONE,
    *UNROLLED,
)


def with_groups(ranks: Mapping[str, int]) -> dict[str, Skill]:
    """Every skill, each with its group's rank added to its own."""
    skills = {
        name: Skill(name, ranks.get(name, 0), attributes) for name, attributes in _LONE.items()
    }
    for group, (attributes, members) in _GROUPS.items():
        for name in members:
            skills[name] = Skill(name, ranks.get(name, 0) + ranks.get(group, 0), attributes)
    return skills
