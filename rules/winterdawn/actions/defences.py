"""The defensive stance, shield walls, and letting go of a grapple."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.attack import ON_GUARD, guard_of
from affray.rules.winterdawn.conditions import MOUNTED
from affray.rules.winterdawn.damage import add_basic_damage
from affray.rules.winterdawn.dice_allocation import attempt
from affray.rules.winterdawn.holds import let_go
from affray.rules.winterdawn.hooks import (
    ACTION,
    ANY_TEST,
    OUTFOUGHT,
    PRUDENT,
    SHIELD,
    SPEED,
    Exchange,
    Test,
)
from affray.rules.winterdawn.pools import new_test, ready, result_odds
from affray.rules.winterdawn.positions import arc_of_attack, ranges_off
from affray.rules.winterdawn.unit import WinterDawnUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import offer_reaction
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import MOVED, STATUS_CHANGED, TURN_STARTS, Event, Value
from affray.sim.core.options import BASIC, DEFEND, PREPARE, Action, Forecast, Option
from affray.sim.core.units import NOBODY, Unit
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.actions import is_fighting_ally
from affray.sim.kit.facing import FRONT
from affray.sim.kit.moves import touch
from affray.sim.kit.reactions import SimpleReaction

_CHANCE_OF_AN_OPPORTUNITY: Final = 0.5


def _forecast_spending_guard(battle: Battle, unit: WinterDawnUnit, event: Exchange) -> Forecast:
    unguarded = Forecast()
    add_basic_damage(battle, unguarded, event, event.hits, 1.0)
    guarded = Forecast()
    add_basic_damage(battle, guarded, event, event.hits - unit.stacks(ON_GUARD), 1.0)
    forecast = Forecast()
    forecast.taken = guarded.harm - unguarded.harm
    return forecast


SPEND_GUARD: Final = SimpleReaction("spend_guard", _forecast_spending_guard, 0, DEFEND | BASIC)


def _parry(battle: Battle, owner: WinterDawnUnit, exchange: Exchange) -> None:
    if guard_of(owner) > 0 and offer_reaction(battle, owner, SPEND_GUARD, exchange):
        spent = min(exchange.hits, owner.stacks(ON_GUARD))
        exchange.hits -= spent
        battle.lift(owner, ON_GUARD, spent)


def _drop_guard(battle: Battle, owner: WinterDawnUnit, turn: Event[Unit]) -> None:
    battle.lift(owner, ON_GUARD)


ON_GUARD.add_handlers(OUTFOUGHT.as_target(_parry), TURN_STARTS.as_actor(_drop_guard))


def _stance_test(battle: Battle, unit: WinterDawnUnit) -> Test:
    return ready(battle, new_test(unit, unit, unit.melee_weapon().skill, ACTION, leaning=PRUDENT))


@final
class DefensiveStance(Action[WinterDawnUnit]):
    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return not unit.has_rolled_an_action and _stance_test(battle, unit).committed > 0

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        # It gives up all offence: a second action, and attacks of opportunity.
        unit.can_hold = False
        unit.is_in_stance = True
        mos = attempt(battle, _stance_test(battle, unit))
        if mos > 0:
            battle.impose(unit, ON_GUARD, mos)
        return mos > 0

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        results = result_odds(_stance_test(battle, unit))
        forecast = Forecast(results.at_least(1))
        preview = unit.clone()
        preview.set_stacks(ON_GUARD, round(results.mean()))
        score_change(battle, unit.side, unit, preview, 1.0, forecast)
        forecast.dealt -= _CHANCE_OF_AN_OPPORTUNITY * _best_opportunity(battle, unit)
        return forecast


def _best_opportunity(battle: Battle, unit: WinterDawnUnit) -> float:
    """The most that an attack of opportunity could do to a foe that has yet to close."""
    most = 0.0
    if not unit.weapon.is_far():
        for foe in units_of(battle):
            is_coming = foe.side != unit.side and foe.is_fighting() and not foe.weapon.is_far()
            if is_coming and ranges_off(battle, unit.weapon, unit.position, foe.position) > 0:
                most = max(most, battle.threat(unit, foe))
    return most


def _shield_mates(battle: Battle, unit: WinterDawnUnit) -> list[WinterDawnUnit]:
    return [
        ally
        for ally in units_of(battle)
        if is_fighting_ally(unit, ally)
        and _can_lock_shields(ally)
        and battle.board.distance(ally.position, unit.position) <= touch(battle.board)
    ]


def _can_lock_shields(unit: WinterDawnUnit) -> bool:
    return unit.creature.forms_shield_walls and unit.is_fighting() and not unit.has(MOUNTED)


def _locked_with(battle: Battle, unit: WinterDawnUnit) -> list[WinterDawnUnit]:
    return [mate for mate in _shield_mates(battle, unit) if mate.has(IN_SHIELD_WALL)]


def _behind_the_wall(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
    if (
        test.is_attack
        and arc_of_attack(battle, test.actor, owner) == FRONT
        and _locked_with(battle, owner)
    ):
        test.malus += 1


def _shield_is_locked(battle: Battle, owner: WinterDawnUnit, shield: Value) -> None:
    if _locked_with(battle, owner):
        shield.amount = 0


def _keep_step(battle: Battle, owner: WinterDawnUnit, speed: Value) -> None:
    for mate in _locked_with(battle, owner):
        speed.amount = min(speed.amount, mate.creature.speed)


def _break_ranks(battle: Battle, owner: WinterDawnUnit, change: Event[Unit]) -> None:
    if not _shield_mates(battle, owner):
        battle.lift(owner, IN_SHIELD_WALL)


# Each joins on its own turn; it is a wall once two neighbours have.
IN_SHIELD_WALL: Final[EffectDef] = EffectDef(
    "in_a_shield_wall",
    ANY_TEST.as_target(_behind_the_wall),
    SHIELD.as_actor(_shield_is_locked),
    SPEED.as_actor(_keep_step),
    MOVED.as_anyone(_break_ranks),
    STATUS_CHANGED.as_anyone(_break_ranks),
)


@final
class FormShieldWall(Action[WinterDawnUnit]):
    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return (
            _can_lock_shields(unit)
            and not unit.has(IN_SHIELD_WALL)
            and len(_shield_mates(battle, unit)) > 0
        )

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        battle.impose(unit, IN_SHIELD_WALL)
        return True

    def apply_preview(self, battle: Battle, preview: WinterDawnUnit, option: Option) -> None:
        preview.set_stacks(IN_SHIELD_WALL, 1)

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        """Forecast the wall as if the neighbours joined too, since one gains nothing alone."""
        units = battle.units
        battle.units = units.copy()
        for mate in _shield_mates(battle, unit):
            preview = battle.units[mate.index] = mate.clone()
            self.apply_preview(battle, preview, option)
        forecast = super().forecast(battle, unit, option)
        battle.units = units
        return forecast


@final
class Release(Action[WinterDawnUnit]):
    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return unit.grappling != NOBODY

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        let_go(battle, unit, battle.units[unit.grappling])
        return True


DEFENCES: Final = (
    DefensiveStance("defensive_stance", DEFEND, 1),
    FormShieldWall("shield_wall", DEFEND, 0),
    Release("release", PREPARE, 0),
)
