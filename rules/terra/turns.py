"""Initiative, and the phases of a round."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.terra.attack import WeaponAttack, resolve_attacks
from affray.rules.terra.conditions import LAST_SCENE
from affray.rules.terra.forecast import threat
from affray.rules.terra.hooks import ACTIONS, MOVEMENT
from affray.rules.terra.mechanics import TerraMechanics
from affray.rules.terra.morale import roll_reaction, settle_morale
from affray.rules.terra.rolls import FAILURE, save
from affray.rules.terra.unit import INSIGHT, TerraUnit, units_of
from affray.sim.board.board import Board
from affray.sim.board.cells import STEP
from affray.sim.core.agenda import FIRST_OF_RULES, Entry
from affray.sim.core.battle import Battle
from affray.sim.core.events import TURN_STARTS, signal
from affray.sim.core.units import DEAD, NOBODY, Unit
from affray.sim.dice.streams import ORDER
from affray.sim.forecast.caching_rules import CachingRules
from affray.sim.kit.moves import A_MOVE, pace_by_moves, router_by_moves, run_if_fleeing
from affray.sim.kit.turns import end_turn, next_action, repeat_next_round

PHASE: Final = FIRST_OF_RULES
_FIRST: Final = -1
_LAST: Final = 2**59


@final
class Terra(CachingRules):
    def __init__(self, board: Board, rolls_reactions: bool) -> None:
        super().__init__(board, router_by_moves(board), TerraMechanics(board))
        self.rolls_reactions = rolls_reactions

    def start_round(self, battle: Battle) -> None:
        for unit in battle.units:
            unit.reaction_points = 1  # for abilities; the book has no reactions
        if battle.round > 1:
            return
        units = units_of(battle)
        parties = sorted({unit.side for unit in units if unit.creature.is_pc})
        for side in range(len(battle.fighting)) if self.rolls_reactions and parties else range(0):
            if side not in parties:
                roll_reaction(battle, side)
        if battle.is_decided():
            return
        phases: set[int] = set()
        for unit in units:
            if parties != [unit.side]:
                tiebreak = battle.tiebreak(battle.side_owner(unit.side), -1)
                unit.phase = tiebreak * len(battle.fighting) + unit.side
            else:
                unit.phase = _LAST
                if unit.is_fighting():
                    _roll_initiative(battle, unit)
                else:
                    phases.add(_FIRST)  # in case it comes later, and passes
            phases.add(unit.phase)
        for phase in sorted(phases):
            battle.agenda.schedule(Entry(1, phase, PHASE))

    def on_arrival(self, battle: Battle, unit: Unit) -> None:
        _roll_initiative(battle, cast(TerraUnit, unit))

    def play(self, battle: Battle, entry: Entry) -> None:
        members = [unit for unit in units_of(battle) if unit.phase == entry.tick]
        if any(member.is_active() and not battle.is_surprised(member) for member in members):
            _play_phase(battle, members)
        repeat_next_round(battle, entry)

    def close(self, battle: Battle) -> None:
        for unit in battle.units:
            if unit.has(LAST_SCENE):
                battle.set_status(unit, DEAD, "sayonara")

    def pace(self, battle: Battle, unit: Unit) -> float:
        return pace_by_moves(battle, unit, MOVEMENT.of(battle, unit, A_MOVE) // STEP)

    def threat(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        return threat(battle, cast(TerraUnit, attacker), cast(TerraUnit, target))


def _roll_initiative(battle: Battle, unit: TerraUnit) -> None:
    """Roll initiative for a PC of the only party, who goes last unless the save passes."""
    saves = unit.creature.is_pc and unit.phase == _LAST
    if saves and save(battle, unit, INSIGHT, "initiative", ORDER) != FAILURE:
        unit.phase = _FIRST


def _play_phase(battle: Battle, members: list[TerraUnit]) -> None:
    side = battle.encounter.slots[members[0].index].side  # a thrall keeps its phase
    phase = battle.record("phase", NOBODY, "phase", detail=battle.encounter.sides[side])
    acted: list[TerraUnit] = []
    for member in members:
        battle.cause = phase
        if member.is_active() and not battle.is_decided():
            _take_turn(battle, member, phase)
            acted.append(member)
    battle.cause = phase
    resolve_attacks(battle, members)
    for member in acted:  # a turn lasts until its attack has landed
        end_turn(battle, member, phase)
    settle_morale(battle)


def _take_turn(battle: Battle, unit: TerraUnit, phase: int) -> None:
    """Play a move and an action. Declaring an attack ends the turn, to keep the target in range."""
    battle.note_acting(unit.side)
    signal(TURN_STARTS, battle, unit)
    unit.action_points = ACTIONS.of(battle, unit, 1)
    unit.movement = MOVEMENT.of(battle, unit, A_MOVE)
    while (option := next_action(battle, unit, phase)) is not None:
        if isinstance(option.action, WeaponAttack):
            option.action.apply_preview(battle, unit, option)
            break
        option.action.perform(battle, unit, option)
    run_if_fleeing(battle, unit)
    unit.action_points = unit.movement = 0
