"""Suppression: a damage type that stops a start-of-turn ability, as fire does regeneration."""

from __future__ import annotations

from typing import Any, final

from affray.sim.abilities.ability import Ability
from affray.sim.abilities.expressions import EvalContext
from affray.sim.core.battle import Battle
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.options import FORECAST_ATTACK, AttackForecast
from affray.sim.core.traits import Trait
from affray.sim.core.units import Unit


@final
class Suppression:
    def __init__(self, ability: Ability, damage_type: str) -> None:
        self.ability = ability
        self.damage_type = damage_type

    def trait(self) -> Trait:
        return Trait("bane", FORECAST_ATTACK.as_target(self._forecast))

    def worth(self, battle: Battle, owner: Unit) -> float:
        """What the ability's owner loses in a round in which it takes this type of damage."""
        applies: list[int] = []
        others = [each for each in owner.hurt_by if each != self.damage_type]
        for hurt_by in (others, [*others, self.damage_type]):
            preview = owner.clone()
            preview.hurt_by = tuple(hurt_by)
            applies.append(int(self.ability.applies(EvalContext(battle, preview, preview))))
        return (applies[0] - applies[1]) * self.ability.forecast(
            EvalContext(battle, owner, owner)
        ).worth()

    def _forecast(self, battle: Battle, owner: Unit, attack: AttackForecast) -> None:
        if attack.action.inflicts(self.damage_type) and self.damage_type not in owner.hurt_by:
            forecast = attack.forecast
            chance = max(0.0, forecast.chance - forecast.finish)
            forecast.dealt += chance * self.worth(battle, owner)


def suppressions_of(abilities: list[Ability], mechanics: Mechanics[Any]) -> list[Suppression]:
    return [
        Suppression(ability, damage_type)
        for ability in abilities
        if ability.trigger == "turn_start" and ability.condition is not None
        for damage_type in sorted(
            {mechanics.type_called(w) for w in ability.condition.words("hurt_by")}
        )
    ]
