"""Initiative and turns."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.rhod.actions.grapple import slip_from_idle_grapplers
from affray.rules.rhod.checks import make, skill_check
from affray.rules.rhod.damage import make_death_call_if_dying
from affray.rules.rhod.engaged import release_those_out_of_reach
from affray.rules.rhod.forecast import threat, vigour
from affray.rules.rhod.hooks import ACTION_POINTS, ATTRITION, ATTRITION_SCALE
from affray.rules.rhod.morale import flee
from affray.rules.rhod.travel import BETWEEN_AREAS, pace_of
from affray.rules.rhod.unit import DEXTERITY, RhodUnit, unit_at, units_of
from affray.sim.board.cells import AREAS, STEP
from affray.sim.core.agenda import FIRST_OF_RULES, Entry
from affray.sim.core.battle import Battle
from affray.sim.core.events import TURN_STARTS, signal
from affray.sim.core.options import MOVE
from affray.sim.core.units import ABSENT, FLEEING, Unit
from affray.sim.dice.streams import ORDER
from affray.sim.forecast.caching_rules import CachingRules
from affray.sim.kit.bodies import at_best_speed
from affray.sim.kit.itemising import (
    credit,
)
from affray.sim.kit.turns import begin_turn, end_turn, next_action, repeat_next_round

TURN: Final = FIRST_OF_RULES
SURPRISE_PENALTY: Final = 10
_TIE_BITS: Final = 20


@final
class RollHighOrDie(CachingRules):
    def open(self, battle: Battle) -> None:
        for unit in units_of(battle):
            check = skill_check(battle, unit, "initiative", DEXTERITY)
            check.bonus -= SURPRISE_PENALTY if battle.is_surprised(unit) else 0
            credit(battle, check, "surprise")
            make(battle, check, purpose=ORDER)
            # The low bits of the tick break ties by an even chance.
            tie_break = battle.tiebreak(unit.index, -2) & ((1 << _TIE_BITS) - 1)
            battle.agenda.schedule(
                Entry(1, (-check.total << _TIE_BITS) + tie_break, TURN, unit.index)
            )

    def start_round(self, battle: Battle) -> None:
        for unit in battle.units:
            unit.reaction_points = 1  # for abilities; the book's own reactions are free

    def play(self, battle: Battle, entry: Entry) -> None:
        unit = unit_at(battle, entry.unit)
        if (
            unit.is_active() or unit.status == ABSENT or battle.encounter.has_abilities
        ):  # it may rise
            repeat_next_round(battle, entry)
        if unit.is_active():
            take_turn(battle, unit)

    def pace(self, battle: Battle, unit: Unit) -> float:
        board = battle.board
        pace = at_best_speed(board, unit.position, pace_of(battle, cast(RhodUnit, unit)))
        return float(pace) / (BETWEEN_AREAS if board.kind == AREAS else STEP)

    def threat(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        return threat(battle, cast(RhodUnit, attacker), cast(RhodUnit, target))

    def vigour(self, battle: Battle, unit: Unit) -> float:
        return vigour(cast(RhodUnit, unit))

    def pair_key(self, battle: Battle, attacker: Unit, target: Unit) -> int:
        unit = cast(RhodUnit, attacker)
        return 1 if unit.engaged_by and target.index in unit.engaged_by else 0

    def attrition(self, battle: Battle, unit: Unit) -> float:
        return ATTRITION.of(battle, unit, 0) / ATTRITION_SCALE + super().attrition(battle, unit)


def take_turn(battle: Battle, unit: RhodUnit) -> None:
    turn = begin_turn(battle, unit)
    make_death_call_if_dying(battle, unit)
    if unit.is_active():
        signal(TURN_STARTS, battle, unit)
    if battle.encounter.has_abilities:
        _drop_stale_holds(battle, unit)
    unit.action_points = max(0, ACTION_POINTS.of(battle, unit, unit.sheet.action_points))
    if unit.status == FLEEING:
        flee(battle, unit)
    while unit.action_points > 0 and (option := next_action(battle, unit, turn)) is not None:
        if not option.action.tags & MOVE:
            unit.stride = 0
        option.action.perform(battle, unit, option)
    unit.action_points = 0
    end_turn(battle, unit, turn)


def _drop_stale_holds(battle: Battle, unit: RhodUnit) -> None:
    """End the holds on a unit that a change of side, of form or of condition has undone."""
    slip_from_idle_grapplers(battle, unit)
    for index in unit.engaged_by:
        release_those_out_of_reach(battle, unit_at(battle, index))
