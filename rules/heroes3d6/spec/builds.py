"""A creature's build: its cost in experience (§6.2), its slots and its prerequisites."""

from __future__ import annotations

from affray.rules.heroes3d6.perks import PERKS
from affray.rules.heroes3d6.perks.registry import Perk
from affray.rules.heroes3d6.spec import schema
from affray.rules.heroes3d6.unit import SKILL_RANKS
from affray.rules.heroes3d6.weapons import UNARMED

SLOTS = 3
_WEAPON_COSTS = (0, 2, 6, 14)  # by rank, with those below it
_DEAREST_PROFICIENCY = 5


def weapon_ranks(model: schema.Creature) -> dict[str, int]:
    """A creature's rank in each class of weapon. A weapon's `proficient` stands in for none."""
    held = {weapon.weapon_class(): int(weapon.proficient) for weapon in model.weapons}
    return held | {
        kind: schema.WEAPON_RANKS.index(rank) for kind, rank in model.weapon_skills.items()
    }


def _perks(model: schema.Creature) -> list[Perk]:
    return [PERKS[schema.split_perk(written)[0]] for written in model.perks]


def experience(model: schema.Creature) -> int:
    ranks = [SKILL_RANKS.index(rank) for rank in model.skills.values()]
    proficient, adept, expert, master = (
        sum(rank >= level for rank in ranks) for level in range(1, 5)
    )
    return (
        sum(min(_DEAREST_PROFICIENCY, 1 + known) for known in range(proficient))
        + sum(3 + known for known in range(adept))
        + sum(5 + known for known in range(expert))
        + 7 * master
        + sum(_WEAPON_COSTS[rank] for rank in weapon_ranks(model).values())
        + sum(2 + known for known in range(len(model.languages)))
        + 2 * (len(model.instruments) + model.two_weapon_fighting)
        + sum(perk.cost for perk in _perks(model))
    )


def _slots_used(model: schema.Creature, slot: str) -> int:
    return sum(perk.slot == slot for perk in _perks(model))


def describe_build(model: schema.Creature) -> dict[str, object]:
    return {
        "experience": experience(model),
        **{f"{slot} perks": _slots_used(model, slot) for slot in ("active", "passive")},
    }


def _has(model: schema.Creature, requirement: str) -> bool:
    skill, _, rank = requirement.partition(": ")
    if rank:
        return SKILL_RANKS.index(model.skills.get(skill, "untrained")) >= SKILL_RANKS.index(rank)
    if requirement == UNARMED:
        return weapon_ranks(model).get(UNARMED, 0) > 0
    return any(perk.name == requirement for perk in _perks(model))


def find_doubts(model: schema.Creature) -> dict[str, str]:
    """The doubts about a creature's build, which plays as written all the same."""
    doubts = {}
    for index, perk in enumerate(_perks(model)):
        unmet = [each for each in perk.requires if not _has(model, each)]
        if unmet:
            doubts[f"perks.{index}"] = f"{perk.name} requires {', '.join(unmet)}"
        elif perk.is_idle:
            doubts[f"perks.{index}"] = f"{perk.name} cannot touch a fight"
    for index, weapon in enumerate(model.weapons):
        for key in ("aim", "power"):
            if getattr(weapon, key) and getattr(weapon, f"total_{key}") is not None:
                doubts[f"weapons.{index}.{key}"] = f"'total_{key}' is given, so this adds nothing"
    crowded = [
        f"{_slots_used(model, slot)} {slot}"
        for slot in ("active", "passive")
        if _slots_used(model, slot) > SLOTS
    ]
    if crowded:
        doubts["perks"] = (
            f"it has {' and '.join(crowded)} perks, and only {SLOTS} of each can be equipped"
        )
    if list(model.skills.values()).count("master") > 1:
        doubts["skills"] = "only one skill can be mastered"
    return doubts
