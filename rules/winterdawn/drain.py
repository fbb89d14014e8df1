"""Draining attributes, Spirit, armour and injury boxes."""

from __future__ import annotations

from typing import Final

from affray.rules.winterdawn.unit import (
    ATTRIBUTES,
    CONSTITUTION,
    DAMAGE_TYPES,
    OTHER_ATTRIBUTES,
    PERSONA,
    WISDOM,
    WinterDawnUnit,
)

DRAINABLE: Final = ["max_health", "armour", "spirit", *ATTRIBUTES, "power", "sagacity"]


def drain(unit: WinterDawnUnit, name: str, points: int) -> int:
    """Take up to so many points, and return how many."""
    if name == "max_health":
        return _drain_boxes(unit, points)
    sheet = unit.sheet
    attributes = sheet.attributes.copy()
    spirit_lost = armour_lost = 0
    if name == "armour":
        best = max([unit.protection(each) for each in range(len(DAMAGE_TYPES))])
        points = armour_lost = min(points, best)
    elif name == "spirit":
        points = spirit_lost = min(points, unit.spirit)
        unit.spirit -= points
    else:
        attribute = ATTRIBUTES.index(OTHER_ATTRIBUTES.get(name, name))
        points = min(points, attributes[attribute])
        attributes[attribute] -= points
        spirit_lost = points if attribute in (CONSTITUTION, PERSONA, WISDOM) else 0
    if points > 0:
        spirit = max(1, sheet.spirit - spirit_lost)
        unit.sheet = sheet.drained_to(attributes, spirit, sheet.armour_drained + armour_lost)
        unit.spirit = min(unit.spirit, spirit)
    return points


def _drain_boxes(unit: WinterDawnUnit, points: int) -> int:
    """Put boxes past healing: those that are ticked first, and then more on the emptiest lines."""
    points = min(points, unit.boxes() - unit.boxes_drained)
    unit.boxes_drained += points
    ticks = unit.ticks.copy()
    for _ in range(-unit.boxes_to_heal()):
        ticks[ticks.index(min(ticks))] += 1
    unit.ticks = ticks
    return points


def is_drained_to_death(unit: WinterDawnUnit) -> bool:
    return unit.boxes_drained >= unit.boxes() or min(unit.sheet.attributes) == 0


def undo_a_fatal_drain(unit: WinterDawnUnit) -> None:
    unit.boxes_drained = min(unit.boxes_drained, unit.boxes() - 1)
    sheet = unit.sheet
    if min(sheet.attributes) == 0:
        attributes = [max(1, score) for score in sheet.attributes]
        unit.sheet = sheet.drained_to(attributes, sheet.spirit, sheet.armour_drained)
