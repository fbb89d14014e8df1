"""Hide, the Hidden condition, searching, and sneak attacks (§5.4.11, §5.10.4, §5.12.1)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.actions.cover import IN_COVER, cover_in
from affray.rules.heroes3d6.actions.simple import is_composed
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN
from affray.rules.heroes3d6.durations import SPENT_BY_ATTACKING
from affray.rules.heroes3d6.hooks import (
    ATTACK_ENDED,
    ATTACK_SHAPE,
    DAMAGE_ROLL,
    EXPOSED,
    FORECAST_EXPOSURE,
    NEEDS_COVER,
    OPPOSED_ENDED,
    Attack,
    ForecastEvent,
    OpposedRoll,
    Roll,
)
from affray.rules.heroes3d6.rolls import (
    CRITICAL_STEP,
    chance_to_pass,
    check,
    make_opposed_roll,
    margins,
    skill_roll,
    totals,
)
from affray.rules.heroes3d6.sizes import has_room
from affray.rules.heroes3d6.travel import pace
from affray.rules.heroes3d6.unit import HUGE, LARGE, RUN, HeroesUnit, units_of
from affray.sim.board.cells import HEAVY_COVER, MEDIUM_COVER, NO_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import EFFECT, choose
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import MOVED, Event, signal
from affray.sim.core.options import DECLINE, DEFEND, PREPARE, Action, Forecast, Option
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.bodies import is_together
from affray.sim.kit.itemising import (
    credit,
)

# By grade of cover.
TABLE_DIFFICULTIES: Final = [16, 14, 12, 10]
TEXT_DIFFICULTIES: Final = [16, 13, 11, 9]


def _hiding_roll(battle: Battle, unit: HeroesUnit) -> Roll:
    difficulty = unit.creature.hide_difficulties[min(HEAVY_COVER, cover_in(battle, unit.position))]
    return skill_roll(battle, unit, "stealth", difficulty, "hide")


def reveal(battle: Battle, unit: HeroesUnit) -> None:
    unit.last_seen = -1
    battle.lift(unit, HIDDEN)


def sneak(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    attack.is_sneak = True


def _strike_and_be_seen(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    reveal(battle, owner)


def _act_and_be_seen(battle: Battle, owner: HeroesUnit, opposed: OpposedRoll) -> None:
    if opposed.name != "diversion":
        reveal(battle, owner)


def _creep(battle: Battle, owner: HeroesUnit, move: Event[Unit]) -> None:
    roll = _hiding_roll(battle, owner)
    roll.edge_bonuses += 1 if owner.has(KNOCKED_DOWN) else 0
    if owner.gait == RUN or check(battle, roll) < 0:
        reveal(battle, owner)


HIDDEN: Final[EffectDef] = EffectDef(
    "hidden",
    ATTACK_SHAPE.as_actor(sneak),
    ATTACK_ENDED.as_actor(_strike_and_be_seen),
    OPPOSED_ENDED.as_actor(_act_and_be_seen),
    MOVED.as_actor(_creep),
)
SPENT_BY_ATTACKING.add(HIDDEN)


def _find_the_gap(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    if damage.attack is not None and damage.attack.is_sneak and damage.target.creature.size < HUGE:
        damage.edge_bonuses += 1


SMALL_WEAPON: Final = Trait("small_weapon", DAMAGE_ROLL.as_actor(_find_the_gap))
SLIP_AWAY: Final[Action[Unit]] = Action("slip_away", 0, 0)


@final
class Hide(Action[HeroesUnit]):
    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        if not (unit.has(IN_COVER) or NEEDS_COVER.of(battle, unit, 1) == 0):
            return False
        size = unit.creature.size
        fits = size < LARGE or (size == LARGE and cover_in(battle, unit.position) >= MEDIUM_COVER)
        is_free = unit.grappling < 0 and pace(battle, unit, 1) > 0
        return fits and is_free and is_composed(unit) and not unit.is_hidden()

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        margin = check(battle, _hiding_roll(battle, unit))
        if margin <= -CRITICAL_STEP and not unit.has(IN_COVER):
            signal(EXPOSED, battle, unit)
        if margin < 0:
            return False
        last_seen = unit.position
        if margin >= CRITICAL_STEP:
            self._slip_away(battle, unit)
        unit.last_seen = last_seen
        battle.impose(unit, HIDDEN)
        return True

    def _slip_away(self, battle: Battle, unit: HeroesUnit) -> None:
        options = [Option(DECLINE, 0)] + [
            Option(SLIP_AWAY, 0, route=[cell])
            for cell in battle.board.positions[unit.position].neighbours
            if cover_in(battle, cell) != NO_COVER and has_room(battle, unit, cell)
        ]
        for cell in choose(battle, unit, EFFECT, options).route:
            battle.move(unit, cell, "slip_away")
            battle.impose(unit, IN_COVER)

    def chance(self, battle: Battle, unit: HeroesUnit, option: Option) -> float:
        return chance_to_pass(_hiding_roll(battle, unit))

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        forecast = super().forecast(battle, unit, option)
        if not unit.has(IN_COVER):
            roll = _hiding_roll(battle, unit)
            botch = 1.0 - totals(roll).at_least(roll.needed - CRITICAL_STEP + 1)
            exposure = Forecast()
            FORECAST_EXPOSURE.ask(battle, ForecastEvent(unit, unit, exposure))
            forecast.risk += botch * exposure.risk
        return forecast

    def apply_preview(self, battle: Battle, preview: HeroesUnit, option: Option) -> None:
        preview.last_seen = preview.position
        preview.set_stacks(HIDDEN, 1)


@final
class Search(Action[HeroesUnit]):
    """A search of the unit's area. Allies searching there make one roll, with Edge+ for each."""

    def _sought(self, battle: Battle, unit: HeroesUnit, within: int) -> list[HeroesUnit]:
        return [
            foe
            for foe in units_of(battle)
            if foe.is_active()
            and foe.is_hidden_from(unit.side)
            and battle.board.distance(unit.position, foe.last_seen) <= within
        ]

    def is_ready(self, battle: Battle, unit: HeroesUnit) -> bool:
        for foe in battle.units:
            if foe.is_hidden_from(unit.side) and foe.is_active():
                return True
        return False

    def _rolls(self, battle: Battle, unit: HeroesUnit, hider: HeroesUnit) -> tuple[Roll, Roll]:
        stealth = skill_roll(battle, hider, "stealth", 0, "hide", unit)
        stealth.is_own_action = False
        return skill_roll(battle, unit, "awareness", 0, "search", hider), stealth

    def perform(self, battle: Battle, unit: HeroesUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        searchers = [unit]
        for ally in units_of(battle):
            same = [each for each in ally.plan if each.action is self]
            if (
                same
                and ally is not unit
                and self.is_allowed(ally)
                and ally.side == unit.side
                and is_together(battle.board, ally.position, unit.position)
            ):
                ally.plan = [each for each in ally.plan if each is not same[0]]
                searchers.append(ally)
        has_found = False
        for hider in units_of(battle):
            if (
                hider.is_active()
                and hider.is_hidden_from(unit.side)
                and is_together(battle.board, hider.position, unit.position)
            ):
                awareness, stealth = self._rolls(battle, unit, hider)
                for searcher in searchers[1:]:
                    other, _ = self._rolls(battle, searcher, hider)
                    awareness = (
                        other if totals(other).mean() > totals(awareness).mean() else awareness
                    )
                awareness.edge_bonuses += len(searchers) - 1
                credit(battle, awareness, "other searchers")
                is_found = make_opposed_roll(battle, awareness, stealth) >= 0
                if is_found:
                    reveal(battle, hider)
                has_found = has_found or is_found
        return has_found

    def forecast(self, battle: Battle, unit: HeroesUnit, option: Option) -> Forecast:
        forecast = Forecast(0.0)
        for hider in self._sought(battle, unit, 0):
            unseen = hider.clone()
            unseen.position = hider.last_seen
            seen = unseen.clone()
            seen.last_seen = -1
            seen.set_stacks(HIDDEN, 0)
            awareness, stealth = self._rolls(battle, unit, unseen)
            chance = margins(awareness, stealth).at_least(0)
            forecast.chance += (1.0 - forecast.chance) * chance
            score_change(battle, unit.side, unseen, seen, chance, forecast)
        return forecast


HIDE: Final = Hide("hide", DEFEND, 1)
SEARCH: Final = Search("search", PREPARE | DEFEND, 1)
