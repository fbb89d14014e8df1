"""The `basic` agent: the fixed yardstick, whose behaviour never changes."""

from __future__ import annotations

from typing import final

from mypy_extensions import i64

from affray.sim.board.cells import UNREACHABLE
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import ACTION, Agent, Decision
from affray.sim.core.options import (
    APPROACH,
    ATTACK,
    BASIC,
    OPPORTUNITY,
    PASS,
    RECOVER,
    STAND,
    Option,
)
from affray.sim.core.units import NOBODY, Unit


@final
class Basic(Agent):
    def __init__(self) -> None:
        super().__init__("basic", 1)
        self.takes_defaults = True

    def choose(self, decision: Decision) -> Option:
        if decision.kind != ACTION:
            return decision.find(OPPORTUNITY) or decision.options()[0]
        option = decision.find(RECOVER) or _engage(decision) or decision.find(PASS)
        assert option is not None
        return option


def _engage(decision: Decision) -> Option | None:
    foe = _declared_foe(decision) or _nearest_foe(decision.battle, decision.unit)
    if foe is None:
        return None
    attack = decision.find(BASIC | ATTACK, foe)
    if attack is not None:
        return attack
    approach = decision.find(BASIC | APPROACH, foe)
    return None if approach is None else decision.find(STAND) or approach


def _declared_foe(decision: Decision) -> Unit | None:
    for option in decision.declared:
        if option.target != NOBODY:
            return decision.battle.units[option.target]
    return None


def _nearest_foe(battle: Battle, unit: Unit) -> Unit | None:
    """The nearest foe. Ties go to the first listed within a side, and by chance between sides.

    A hidden foe comes after all the others, and is sought where it was last seen.
    """
    nearest = unit
    least: i64 = 2 * UNREACHABLE + 1
    board, side, cell = battle.board, unit.side, i64(unit.position)
    is_picky = battle.encounter.has_restrictions
    for other in battle.units:
        if (
            other.side == side
            or not other.is_fighting()
            or (is_picky and not unit.may_target(other))
        ):
            continue
        distance: i64 = board.distance(cell, other.position_known_to(side))
        if other.is_hidden():
            distance += UNREACHABLE
        if distance < least or (
            distance == least
            and other.side != nearest.side
            and _tiebreak(battle, unit, other) < _tiebreak(battle, unit, nearest)
        ):
            nearest = other
            least = distance
    return None if nearest is unit else nearest


def _tiebreak(battle: Battle, unit: Unit, foe: Unit) -> int:
    # Drawn anew for each attack, and by the side's own key rather than its place in the file.
    occasion = battle.agent_rng.tiebreak(unit.index, battle.round, unit.attacks)
    return battle.agent_rng.tiebreak(battle.side_owner(foe.side), occasion, 0)
