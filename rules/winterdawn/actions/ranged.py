"""Range attacks, dodging them, and throwing what is in the hand."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.actions.attack import attack_option
from affray.rules.winterdawn.actions.control import drop_weapon
from affray.rules.winterdawn.attack import as_its_target_sees_it, defence_test, grant_pool
from affray.rules.winterdawn.conditions import increments_passed
from affray.rules.winterdawn.damage import add_likely_damage, damage_options, deal_damage
from affray.rules.winterdawn.dice_allocation import DiceChoices, commit, settle
from affray.rules.winterdawn.holds import is_open_to_attack
from affray.rules.winterdawn.hooks import ACTION, DARING, PRUDENT, REACTION, Exchange, Test
from affray.rules.winterdawn.interruptions import (
    announce_outcome,
    declare,
    roll_added_dice,
    throw_attack,
)
from affray.rules.winterdawn.opportunity import after_provoking, forecast_opportunities, provoke
from affray.rules.winterdawn.pools import (
    list_test,
    log,
    malus_note,
    net_odds,
    new_test,
    number_for,
    ready,
    result_odds,
)
from affray.rules.winterdawn.positions import face
from affray.rules.winterdawn.unit import Weapon, WinterDawnUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose
from affray.sim.core.options import Forecast, Option
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice import streams
from affray.sim.dice.distribution import Distribution
from affray.sim.forecast.scoring import score_change, score_finish
from affray.sim.kit.bodies import nearest_cell
from affray.sim.kit.itemising import (
    add_item,
    credit,
)
from affray.sim.kit.log_entries import record_attack, settle_attack
from affray.sim.kit.weapons import AttackAction

_THROWING: Final = ("thrown", "javelins_spears")
_HITS: Final[dict[int, Distribution]] = {}


def shot_test(
    battle: Battle, shooter: WinterDawnUnit, target: WinterDawnUnit, weapon: Weapon
) -> Test:
    test = new_test(shooter, target, weapon.skill, ACTION, streams.ATTACK, DARING)
    test.weapon = weapon
    test.is_attack = True
    test.malus += weapon.malus + increments_passed(battle, shooter, target, weapon.increment)
    add_item(battle, test, weapon.name, -weapon.malus)
    credit(battle, test, "range")
    return ready(battle, test)


def dodge_test(battle: Battle, dodger: WinterDawnUnit, attack: Test | None) -> Test:
    if attack is not None and attack.is_parried:
        return defence_test(battle, attack)
    test = new_test(dodger, dodger, dodger.skill("reflex"), REACTION, streams.DEFENCE, PRUDENT)
    test.rival = attack
    return ready(battle, test)


def _hits(shot: Test, dodge: Test) -> Distribution:
    key = number_for(shot, dodge)
    hits = _HITS.get(key)
    if hits is None:
        hits = _HITS[key] = net_odds(shot).plus(result_odds(dodge).negated())
    return hits


def _forecast_against(battle: Battle, shot: Test, dodge: Test) -> Forecast:
    if shot.dice() == 0 or shot.weapon is None:
        return Forecast(0.0)
    hits = _hits(shot, dodge)
    forecast = Forecast(hits.at_least(1))
    exchange = Exchange(battle, shot.actor, shot.target, shot.weapon, 0)
    add_likely_damage(battle, forecast, exchange, hits)
    return forecast


def forecast_shot(battle: Battle, shot: Test) -> Forecast:
    return _forecast_against(battle, shot, dodge_test(battle, shot.target, shot))


def forecast_opening(battle: Battle, shot: Test) -> Forecast:
    """What a dodge provokes before the shot lands. `chance` is that its target still stands."""
    target = shot.target.clone()
    dodge = dodge_test(battle, target, shot)
    if shot.dice() == 0 or dodge.dice() == 0 or shot.is_parried:
        return Forecast()
    target.reaction_dice += dodge.committed
    exposed = Forecast()
    _, standing = forecast_opportunities(battle, target, [], exposed, first=shot.actor)
    opening = Forecast(standing)
    opening.harm = exposed.risk
    opening.finish = 1.0 - standing
    return opening


def _forecast_dodge(battle: Battle, dodge: Test) -> Forecast:
    assert dodge.rival is not None
    forecast = as_its_target_sees_it(_forecast_against(battle, dodge.rival, dodge))
    return after_provoking(battle, dodge.actor, forecast) if dodge.dice() > 0 else forecast


TO_SHOOT: Final = DiceChoices(forecast_shot)
TO_DODGE: Final = DiceChoices(_forecast_dodge)


def roll_shot(battle: Battle, shot: Test, weapon: Weapon) -> int:
    """Roll and log a range attack whose dice are committed, and return its hits."""
    shooter = shot.actor
    target = shot.target
    review = roll_added_dice(battle, shot)
    seq = record_attack(battle, shooter, weapon.name, target, malus_note(shot))
    dodge = dodge_test(battle, target, shot)
    if commit(battle, dodge, TO_DODGE) and not shot.is_parried:
        provoke(battle, target)
    result, dodged = throw_attack(battle, shot, dodge, review, False)
    if dodge.dice() > 0:
        log(battle, dodge, dodged)
    is_hit = result > dodged and target.is_active()
    settle_attack(battle, seq, shooter, is_hit, result, dodged, shot.faces)
    list_test(battle, seq, shot, result)
    settle(battle, shot, is_hit)
    settle(battle, dodge, not is_hit)
    return result - dodged if is_hit else 0


def _shoot(battle: Battle, shot: Test, weapon: Weapon) -> bool:
    hits = roll_shot(battle, shot, weapon)
    exchange = Exchange(battle, shot.actor, shot.target, weapon, hits) if hits > 0 else None
    if exchange is not None and shot.target.is_active():
        choice = choose(battle, shot.actor, DETAIL, damage_options(exchange), exchange).amount
        deal_damage(battle, exchange, choice)
    announce_outcome(battle, shot, exchange)
    return hits > 0


@final
class RangeAttack(AttackAction[WinterDawnUnit, Weapon]):
    """A shot or a throw. `missile` is the weapon held, a mode of it, or what it is when thrown."""

    def __init__(
        self, held: Weapon, missile: Weapon, is_basic: bool, is_granted: bool = False
    ) -> None:
        is_improvised = not held.is_one_with(missile)
        super().__init__(held, is_basic, name="throw_weapon" if is_improvised else "attack")
        self.detail = missile.name
        self.missile = missile
        self.is_granted = is_granted  # by an ability
        self.is_thrown = is_improvised or (
            held.hands > 0 and not held.is_far() and missile.skill.name in _THROWING
        )

    def inflicts(self, damage_type: str) -> bool:
        return self.missile.inflicts(damage_type)

    def weapon_used(self) -> WeaponBase | None:
        return self.missile

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        is_held = self.weapon.is_carried(unit) if self.is_granted else unit.weapon is self.weapon
        is_loaded = self.is_thrown or self.weapon.is_loaded(unit)
        return is_held and is_loaded and unit.can_pay(self.missile.shared_cost)

    def _test(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Test:
        shot = shot_test(battle, unit, target, self.missile)
        return grant_pool(shot) if self.is_granted else shot

    def _let_go(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> None:
        cell = nearest_cell(battle, unit, target.position)
        if unit.weapon is self.weapon:
            drop_weapon(unit, cell)
        else:
            unit.set_amount(self.weapon.dropped, cell + 1)

    def aim(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Option | None:
        if not is_open_to_attack(battle, unit, target):
            return None
        shot = self._test(battle, unit, target)
        option = attack_option(self, shot)
        if option is not None and net_odds(shot).high < 1:
            option.is_default = False
        return option

    def perform_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        face(battle, unit, target.position)
        provoke(battle, unit)
        if not (unit.is_fighting() and target.is_active() and self.is_ready(battle, unit)):
            return False
        shot = self._test(battle, unit, target)
        if not declare(battle, shot):
            return False
        if not commit(battle, shot, TO_SHOOT):
            battle.record("lapse", unit.index, self.name, target.index, "no_dice")
            return False
        unit.pay(self.missile.shared_cost)
        if self.is_thrown:
            self._let_go(battle, unit, shot.target)
        else:
            self.missile.fire(unit)
        return _shoot(battle, shot, self.missile)

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        target = unit_at(battle, option.target).clone()
        provoked = Forecast()
        forecast_opportunities(battle, unit, [], provoked, target)
        shot = self._test(battle, unit, target)
        forecast = forecast_shot(battle, shot)
        forecast = forecast.after(forecast_opening(battle, shot))
        score_finish(battle, unit.side, target, forecast)
        if self.is_thrown:
            preview = unit.clone()
            self._let_go(battle, preview, target)
            score_change(battle, unit.side, unit, preview, 1.0, forecast)
        forecast = forecast.after(provoked)
        forecast.harm = min(forecast.harm, target.health())
        return forecast
