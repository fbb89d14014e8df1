"""Attacks of opportunity, which the book does not have but a scenario can switch on."""

from __future__ import annotations

from typing import Final, final

from affray.rules.shroud.attack import forecast_strike, strike
from affray.rules.shroud.unit import ShroudUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.options import Forecast
from affray.sim.core.traits import Trait
from affray.sim.forecast.scoring import score_finish
from affray.sim.kit.moves import STEPPING, Step
from affray.sim.kit.reactions import PartingAttack


@final
class AttackOfOpportunity(PartingAttack[ShroudUnit]):
    """An attack with the guard's first melee weapon that has no limit on its uses."""

    def reach(self, guard: ShroudUnit) -> int:
        weapons = guard.creature.melee_weapons
        return weapons[0].reach if weapons and not guard.is_insane() else -1

    def attack(self, battle: Battle, guard: ShroudUnit, mover: ShroudUnit) -> None:
        strike(battle, guard, [mover], guard.creature.melee_weapons[0])

    def forecast_attack(self, battle: Battle, guard: ShroudUnit, mover: ShroudUnit) -> Forecast:
        return forecast_strike(battle, guard, mover, guard.creature.melee_weapons[0])

    def forecast_reaction(self, battle: Battle, unit: ShroudUnit, event: Step) -> Forecast:
        forecast = super().forecast_reaction(battle, unit, event)
        score_finish(battle, unit.side, event.actor, forecast)
        return forecast


ATTACK_OF_OPPORTUNITY: Final = AttackOfOpportunity()
OPPORTUNIST: Final = Trait("opportunist", STEPPING.as_guard(ATTACK_OF_OPPORTUNITY.on_step))


def forecast_opportunities(
    battle: Battle, mover: ShroudUnit, route: list[int], forecast: Forecast
) -> None:
    for guard in units_of(battle):
        if guard.side != mover.side and guard.has(OPPORTUNIST):
            ATTACK_OF_OPPORTUNITY.forecast_route(battle, [guard], mover, route, forecast)
