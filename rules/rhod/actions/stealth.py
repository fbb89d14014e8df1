"""Hide, Detect and the Hidden condition."""

from __future__ import annotations

from typing import Final, final

from affray.rules.rhod.actions.grapple import GRAPPLED
from affray.rules.rhod.checks import chance_to_lead, chance_to_reach, make, skill_check, totals
from affray.rules.rhod.distances import can_see, cells_in
from affray.rules.rhod.hooks import CHECK_MADE, Check
from affray.rules.rhod.unit import DEXTERITY, WISDOM, RhodUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import ON_DAMAGED, DamageEvent
from affray.sim.core.effects import EffectDef
from affray.sim.core.options import DEFEND, PREPARE, Action, Forecast, Option
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.itemising import (
    credit,
)

HIDE_DC: Final = 14
DETECT_FEET: Final = 30


def reveal(battle: Battle, unit: RhodUnit) -> None:
    unit.last_seen = -1
    battle.lift(unit, HIDDEN)


def _give_away(battle: Battle, owner: RhodUnit, check: Check) -> None:
    if check.target.side != owner.side:
        reveal(battle, owner)


def _give_away_by_harm(battle: Battle, owner: RhodUnit, damage: DamageEvent) -> None:
    """Reveal a unit that hurts a foe with an ability, which makes no check."""
    if damage.target.side != owner.side:
        reveal(battle, owner)


HIDDEN: Final[EffectDef] = EffectDef(
    "hidden", CHECK_MADE.as_actor(_give_away), ON_DAMAGED.as_actor(_give_away_by_harm)
)


def _hiding_check(battle: Battle, unit: RhodUnit, as_known: bool) -> Check:
    check = skill_check(battle, unit, "stealth", DEXTERITY)
    for foe in units_of(battle):
        if foe.side != unit.side and foe.is_active():
            cell = foe.position_known_to(unit.side) if as_known else foe.position
            if battle.board.sees(cell, unit.position) and can_see(battle, foe):
                check.disadvantage = True
    credit(battle, check, "being watched")
    return check


@final
class Hide(Action[RhodUnit]):
    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return not unit.is_hidden() and not unit.has(GRAPPLED) and unit.grappling < 0

    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        if not make(battle, _hiding_check(battle, unit, False), HIDE_DC):
            return False
        unit.last_seen = unit.position
        battle.impose(unit, HIDDEN)
        return True

    def chance(self, battle: Battle, unit: RhodUnit, option: Option) -> float:
        return chance_to_reach(_hiding_check(battle, unit, True), HIDE_DC)

    def apply_preview(self, battle: Battle, preview: RhodUnit, option: Option) -> None:
        preview.last_seen = preview.position

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        forecast = Forecast(self.chance(battle, unit, option))
        preview = unit.clone()
        self.apply_preview(battle, preview, option)
        spared = forecast.chance * _share_spared(battle, unit)
        score_change(battle, unit.side, unit, preview, spared, forecast)
        return forecast


def _share_spared(battle: Battle, hider: RhodUnit) -> float:
    """The share of attacks that hiding spares, if near foes Detect until one finds the hider."""
    stealth = skill_check(battle, hider, "stealth", DEXTERITY)
    near = cells_in(battle.board, DETECT_FEET)
    unfound = 1.0
    spared = 0.0
    total = 0.0
    for foe in units_of(battle):
        if foe.side == hider.side or not foe.is_fighting() or foe.is_hidden():
            continue
        threat = battle.threat(foe, hider)
        total += threat
        if (
            threat > 0.0
            and min(foe.reach(), battle.board.distance(foe.position, hider.position)) <= near
        ):
            finds = chance_to_lead(skill_check(battle, foe, "perception", WISDOM), stealth, 1)
            points = foe.sheet.action_points
            for _ in range(points):
                spared += unfound * threat / points
                unfound *= 1.0 - finds
        else:
            spared += unfound * threat
    return spared / total if total > 0.0 else 1.0


def _hidden_nearby(battle: Battle, seeker: RhodUnit, as_known: bool) -> list[RhodUnit]:
    reach = cells_in(battle.board, DETECT_FEET)
    return [
        foe
        for foe in units_of(battle)
        if foe.is_active()
        and foe.is_hidden_from(seeker.side)
        and battle.board.distance(seeker.position, foe.last_seen if as_known else foe.position)
        <= reach
    ]


@final
class Detect(Action[RhodUnit]):
    """A search for hidden foes nearby, which succeeds if anyone is found."""

    def is_ready(self, battle: Battle, unit: RhodUnit) -> bool:
        return any(foe.is_hidden_from(unit.side) and foe.is_active() for foe in battle.units)

    def perform(self, battle: Battle, unit: RhodUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        perception = skill_check(battle, unit, "perception", WISDOM)
        make(battle, perception)
        found = False
        for foe in _hidden_nearby(battle, unit, False):
            if not make(battle, skill_check(battle, foe, "stealth", DEXTERITY), perception.total):
                reveal(battle, foe)
                found = True
        return found

    def forecast(self, battle: Battle, unit: RhodUnit, option: Option) -> Forecast:
        forecast = Forecast(0.0)
        perception = skill_check(battle, unit, "perception", WISDOM)
        stealths: list[Check] = []
        for foe in _hidden_nearby(battle, unit, True):
            unseen = foe.clone()
            unseen.position = foe.last_seen
            stealths.append(skill_check(battle, unseen, "stealth", DEXTERITY))
            seen = unseen.clone()
            seen.last_seen = -1
            chance = chance_to_lead(perception, stealths[-1], 1)
            score_change(battle, unit.side, unseen, seen, chance, forecast)
        results = totals(perception)
        for total in range(results.low, results.high + 1):
            all_stay_hidden = 1.0
            for stealth in stealths:
                all_stay_hidden *= chance_to_reach(stealth, total)
            forecast.chance += results.exactly(total) * (1.0 - all_stay_hidden)
        return forecast


HIDE: Final = Hide("hide", DEFEND, 2)
DETECT: Final = Detect("detect", PREPARE, 1)
