"""Cover (§5.4.15, §5.8) and light (§5.10.1)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.combatant import Combatant
from affray.rules.heroes3d6.hooks import AIM_ROLL, DEFENCE_ROLL, RANGE, Roll
from affray.sim.battle import Battle
from affray.sim.board import DARK, LOW_LIGHT, MEDIUM_COVER, NO_COVER, SOFT_COVER
from affray.sim.events import MOVED, Event, Value
from affray.sim.options import DEFEND, Action, Option
from affray.sim.traits import Trait
from affray.sim.units import Unit


def _shelter(battle: Battle, owner: Combatant, defence: Roll) -> None:
    if defence.target.cell == owner.cell:
        return
    cover = battle.board.ground(owner.cell).cover
    if cover == SOFT_COVER:
        defence.bonus += 1
    else:
        defence.edge_bonuses += 1 if cover == MEDIUM_COVER else 2


def _leave_cover(battle: Battle, owner: Combatant, move: Event[Unit]) -> None:
    battle.lift(owner, IN_COVER)


IN_COVER: Final[Trait] = Trait(
    "in_cover", DEFENCE_ROLL.as_actor(_shelter), MOVED.as_actor(_leave_cover)
)


@final
class TakeCover(Action[Combatant]):
    def __init__(self) -> None:
        super().__init__("take_cover", DEFEND, 1)

    def is_ready(self, battle: Battle, unit: Combatant) -> bool:
        return battle.board.ground(unit.cell).cover != NO_COVER and not unit.has(IN_COVER)

    def perform(self, battle: Battle, unit: Combatant, option: Option) -> bool:
        battle.record_action(unit, option)
        battle.impose(unit, IN_COVER)
        return True

    def suppose(self, battle: Battle, ghost: Combatant, option: Option) -> None:
        ghost.set_stacks(IN_COVER, 1)


TAKE_COVER: Final = TakeCover()


def _gloom(battle: Battle, owner: Combatant, aim: Roll) -> None:
    light = battle.board.ground(owner.cell).light
    aim.edge_penalties += 2 if light == DARK else 1 if light == LOW_LIGHT else 0


def _unseen(battle: Battle, owner: Combatant, reach: Value) -> None:
    if battle.board.ground(owner.cell).light == DARK:
        reach.amount = 0


# The light that counts is the target's.
LIGHTING: Final = Trait("lighting", AIM_ROLL.as_target(_gloom), RANGE.as_target(_unseen))
