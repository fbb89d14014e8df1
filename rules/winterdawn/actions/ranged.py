"""Range attacks, dodging them, and throwing what is in the hand."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.actions.attack import attack_option
from affray.rules.winterdawn.actions.control import drop_weapon
from affray.rules.winterdawn.attack import as_its_target_sees_it
from affray.rules.winterdawn.conditions import increments_passed
from affray.rules.winterdawn.damage import add_likely_damage, damage_options, deal_damage
from affray.rules.winterdawn.dice_allocation import DiceChoices, commit, settle
from affray.rules.winterdawn.holds import is_open_to_attack
from affray.rules.winterdawn.hooks import ACTION, DARING, PRUDENT, REACTION, Exchange, Test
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
    throw,
)
from affray.rules.winterdawn.positions import face
from affray.rules.winterdawn.unit import Weapon, WinterDawnUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_hit
from affray.sim.core.decisions import DETAIL, choose
from affray.sim.core.options import Forecast, Option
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


def _forecast_dodge(battle: Battle, dodge: Test) -> Forecast:
    assert dodge.rival is not None
    forecast = as_its_target_sees_it(_forecast_against(battle, dodge.rival, dodge))
    return after_provoking(battle, dodge.actor, forecast) if dodge.dice() > 0 else forecast


TO_SHOOT: Final = DiceChoices(forecast_shot)
TO_DODGE: Final = DiceChoices(_forecast_dodge)


def _shoot(battle: Battle, shot: Test, weapon: Weapon) -> bool:
    shooter = shot.actor
    target = shot.target
    seq = record_attack(battle, shooter, weapon.name, target, malus_note(shot))
    dodge = dodge_test(battle, target, shot)
    if commit(battle, dodge, TO_DODGE):
        provoke(battle, target)
    result = max(0, throw(battle, shot))
    dodged = max(0, throw(battle, dodge))
    if dodge.dice() > 0:
        log(battle, dodge, dodged)
    is_hit = result > dodged and target.is_active()
    settle_attack(battle, seq, shooter, is_hit, result, dodged, shot.faces)
    list_test(battle, seq, shot, result)
    settle(battle, shot, is_hit)
    settle(battle, dodge, not is_hit)
    if is_hit and target.is_active():
        exchange = Exchange(battle, shooter, target, weapon, result - dodged)
        deal_damage(
            battle,
            exchange,
            choose(battle, shooter, DETAIL, damage_options(exchange), exchange).amount,
        )
    if is_hit:
        announce_hit(battle, shooter, target)
    return is_hit


@final
class RangeAttack(AttackAction[WinterDawnUnit, Weapon]):
    """A shot with the weapon held, or a throw of that weapon if `missile` is another."""

    def __init__(self, held: Weapon, missile: Weapon, is_basic: bool) -> None:
        super().__init__(held, is_basic, name="attack" if missile is held else "throw_weapon")
        self.missile = missile

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return unit.weapon is self.weapon and self.weapon.is_loaded(unit)

    def aim(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Option | None:
        if not is_open_to_attack(battle, unit, target):
            return None
        shot = shot_test(battle, unit, target, self.missile)
        option = attack_option(self, shot)
        if option is not None and net_odds(shot).high < 1:
            option.is_default = False
        return option

    def perform_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        face(battle, unit, target.position)
        provoke(battle, unit)
        if not (unit.is_fighting() and target.is_active() and unit.weapon is self.weapon):
            return False
        shot = shot_test(battle, unit, target, self.missile)
        if not commit(battle, shot, TO_SHOOT):
            battle.record("lapse", unit.index, self.name, target.index, "no_dice")
            return False
        if self.missile is not self.weapon:
            drop_weapon(unit, nearest_cell(battle, unit, target.position))
        else:
            self.weapon.fire(unit)
        return _shoot(battle, shot, self.missile)

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        target = unit_at(battle, option.target).clone()
        provoked = Forecast()
        forecast_opportunities(battle, unit, [], provoked, target)
        shot = shot_test(battle, unit, target, self.missile)
        forecast = forecast_shot(battle, shot)
        dodge = dodge_test(battle, target, shot)
        if shot.dice() > 0 and dodge.dice() > 0:
            target.reaction_dice += dodge.committed
            exposed = Forecast()
            _, standing = forecast_opportunities(battle, target, [], exposed, first=unit)
            opening = Forecast(standing)
            opening.harm = exposed.risk
            opening.finish = 1.0 - standing
            forecast = forecast.after(opening)
        score_finish(battle, unit.side, target, forecast)
        if self.missile is not self.weapon:
            preview = unit.clone()
            drop_weapon(preview, nearest_cell(battle, unit, target.position))
            score_change(battle, unit.side, unit, preview, 1.0, forecast)
        forecast = forecast.after(provoked)
        forecast.harm = min(forecast.harm, target.health())
        return forecast
