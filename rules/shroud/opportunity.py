"""Attacks of opportunity, which the book does not have but a scenario can switch on."""

from __future__ import annotations

from typing import Final, final

from affray.rules.shroud.attack import forecast_attack, forecast_strike, strike
from affray.rules.shroud.unit import ShroudUnit, Weapon, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import offer_reaction
from affray.sim.core.options import ATTACK, OPPORTUNITY, Forecast, Reaction
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit
from affray.sim.kit.moves import OFF_THE_BOARD, STEPPING, Step


def _provoked_weapon(
    battle: Battle, guard: ShroudUnit, mover: Unit, origin: int, cell: int
) -> Weapon | None:
    """The guard's first plain melee weapon, if this step leaves its reach."""
    if (
        guard.side == mover.side
        or not guard.is_fighting()
        or guard.is_insane()
        or guard.reaction_points == 0
    ):
        return None
    for weapon in guard.creature.weapons:
        if not (weapon.is_ranged or weapon.is_scarce()):
            stays = cell != OFF_THE_BOARD and battle.board.reaches(guard.cell, cell, weapon.reach)
            return (
                weapon
                if battle.board.reaches(guard.cell, origin, weapon.reach) and not stays
                else None
            )
    return None


@final
class AttackOfOpportunity(Reaction[ShroudUnit, Step]):
    def __init__(self) -> None:
        super().__init__("attack_of_opportunity", ATTACK | OPPORTUNITY, 1)

    def forecast_reaction(self, battle: Battle, unit: ShroudUnit, event: Step) -> Forecast:
        weapon = _provoked_weapon(battle, unit, event.actor, event.origin, event.destination)
        assert weapon is not None
        return forecast_attack(battle, unit, unit_at(battle, event.actor.index), weapon)


ATTACK_OF_OPPORTUNITY: Final = AttackOfOpportunity()


def _seize(battle: Battle, owner: ShroudUnit, step: Step) -> None:
    mover = unit_at(battle, step.actor.index)
    weapon = _provoked_weapon(battle, owner, mover, step.origin, step.destination)
    if weapon is None or not mover.is_active() or battle.is_decided():
        return
    if offer_reaction(battle, owner, ATTACK_OF_OPPORTUNITY, step, mover.index):
        strike(battle, owner, [mover], weapon)


OPPORTUNIST: Final = Trait("opportunist", STEPPING.as_guard(_seize))


def forecast_opportunities(
    battle: Battle, mover: ShroudUnit, route: list[int], forecast: Forecast
) -> None:
    for unit in battle.units:
        if unit.side == mover.side or not unit.has(OPPORTUNIST):
            continue
        guard = unit_at(battle, unit.index)
        preview = mover.clone()
        for cell in route:
            weapon = _provoked_weapon(battle, guard, mover, preview.cell, cell)
            if weapon is not None:
                blow = forecast_strike(battle, guard, preview, weapon)
                forecast.risk += forecast.chance * blow.harm
                forecast.chance *= 1.0 - blow.finish
                break
            preview.cell = cell
