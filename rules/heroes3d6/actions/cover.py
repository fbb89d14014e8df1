"""Cover (§5.4.15, §5.8) and light (§5.10.1)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.actions.simple import SimpleAction
from affray.rules.heroes3d6.attack import range_of
from affray.rules.heroes3d6.damage import damage_roll
from affray.rules.heroes3d6.hooks import AIM_ROLL, ANY_ROLL, DEFENCE_ROLL, RANGE, Attack, Roll
from affray.rules.heroes3d6.rolls import chance_to_pass, check
from affray.rules.heroes3d6.unit import HeroesUnit, units_of
from affray.sim.board.cells import DARK, FULL_COVER, LOW_LIGHT, MEDIUM_COVER, NO_COVER, SOFT_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import MOVED, Event, Value
from affray.sim.core.options import CONTROL, DEFEND, Forecast, Option
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.kit.actions import ActionOnFoe, forecast_change
from affray.sim.kit.bodies import is_together
from affray.sim.kit.log_entries import lapse
from affray.sim.kit.senses import sees_in_the_dark

_STURDINESS: Final = (0, 8, 11, 17)  # by grade of cover: the middle of the book's ranges
_ROUNDS_OF_SHOOTING: Final = 2.0


def cover_in(battle: Battle, cell: int) -> int:
    cover = battle.board.ground(cell).cover
    if cover != NO_COVER and battle.broken_cover:
        for broken in battle.broken_cover:
            if battle.board.overlap(broken, cell):
                return NO_COVER
    return cover


def _shelter(battle: Battle, owner: HeroesUnit, defence: Roll) -> None:
    if is_together(battle.board, defence.target.position, owner.position):
        return
    cover = battle.board.ground(owner.position).cover
    if cover == SOFT_COVER:
        defence.bonus += 1
    else:
        defence.edge_bonuses += 1 if cover == MEDIUM_COVER else 2


def _leave_cover(battle: Battle, owner: HeroesUnit, move: Event[Unit]) -> None:
    battle.lift(owner, IN_COVER)


IN_COVER: Final[EffectDef] = EffectDef(
    "in_cover", DEFENCE_ROLL.as_actor(_shelter), MOVED.as_actor(_leave_cover)
)


def _rounds_in_cover(battle: Battle, unit: HeroesUnit) -> float:
    """Cover lasts until the unit moves, which it need not while it has a foe to shoot at."""
    has_a_shot = False
    for foe in battle.units:
        if foe.side == unit.side or not foe.is_fighting() or foe.is_hidden():
            continue
        if is_together(battle.board, foe.position, unit.position):
            return 1.0
        has_a_shot = has_a_shot or battle.board.reaches(unit.position, foe.position, unit.reach())
    return _ROUNDS_OF_SHOOTING if has_a_shot else 1.0


TAKE_COVER: Final = SimpleAction(
    "take_cover",
    DEFEND,
    1,
    lambda battle, unit: cover_in(battle, unit.position) != NO_COVER and not unit.has(IN_COVER),
    lambda battle, unit: unit.set_stacks(IN_COVER, 1),
)
TAKE_COVER.expected_rounds = _rounds_in_cover


@final
class BreakCover(ActionOnFoe[HeroesUnit]):
    """A Damage Check against the cover that a foe has taken. Success leaves its area with none."""

    def can_target(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> bool:
        if not (target.is_fighting() and target.has(IN_COVER)):
            return False
        reach = range_of(battle, unit, target, unit.basic_mode())
        is_breakable = cover_in(battle, target.position) < FULL_COVER and not target.is_hidden()
        return is_breakable and battle.board.reaches(unit.position, target.position, reach)

    def _roll(self, battle: Battle, unit: HeroesUnit, cell: int) -> Roll:
        roll = damage_roll(battle, Attack(unit, unit, unit.basic_mode()), 0)
        roll.name = self.name
        roll.needed = _STURDINESS[cover_in(battle, cell)]
        return roll

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        target = units_of(battle)[option.target]
        if self.aim(battle, unit, target) is None:
            return lapse(battle, unit, option, "out_of_range")
        battle.record_action(unit, option)
        if check(battle, self._roll(battle, unit, target.position)) < 0:
            return False
        battle.broken_cover = [*battle.broken_cover, *battle.board.cells_of(target.position)]
        for other in units_of(battle):
            if battle.board.overlap(other.position, target.position):
                battle.lift(other, IN_COVER)
        return True

    def forecast_on(self, battle: Battle, unit: HeroesUnit, target: HeroesUnit) -> Forecast:
        chance = chance_to_pass(self._roll(battle, unit, target.position))
        preview = target.clone()
        preview.set_stacks(IN_COVER, 0)
        return forecast_change(battle, unit.side, target, preview, chance)


BREAK_COVER: Final = BreakCover("break_cover", CONTROL, 1)


def _gloom(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    light = battle.board.ground(owner.position).light
    if (light == DARK or light == LOW_LIGHT) and not sees_in_the_dark(battle, roll.actor, owner):
        roll.edge_penalties += 2 if light == DARK else 1


def _hard_to_notice(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.name == "awareness":
        _gloom(battle, owner, roll)


def _unseen(battle: Battle, owner: HeroesUnit, reach: Value) -> None:
    is_dark = battle.board.ground(owner.position).light == DARK
    if is_dark and not sees_in_the_dark(battle, reach.actor, owner):
        reach.amount = 0


# The light that counts is the target's.
LIGHTING: Final = Trait(
    "lighting",
    AIM_ROLL.as_target(_gloom),
    ANY_ROLL.as_target(_hard_to_notice),
    RANGE.as_target(_unseen),
)
