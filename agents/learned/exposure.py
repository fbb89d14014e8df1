"""The harm that a unit would draw and could deal in a place, as a policy's features count it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.agents.evaluation.valuation import Valuation
from affray.sim.core.units import Unit

_SLIGHT: Final = 1e-9


@final
@mypyc_attr(acyclic=True)
class Danger:
    """A foe, and the most that it can gain by attacking someone else."""

    def __init__(self, foe: Unit, price: float) -> None:
        self.foe = foe
        self.power = foe.staying_power()
        self.price = price
        self.elsewhere = 0.0
        self.allies_tried = 0


@final
@mypyc_attr(acyclic=True)
class Exposure:
    def __init__(self, view: Valuation, foes: list[Unit], allies: list[Unit]) -> None:
        self.view = view
        self.allies = allies
        self.dangers = [
            Danger(foe, view.price(foe))
            for foe in foes
            if foe.is_fighting() and not foe.is_hidden()
        ]
        self.exposure = self.exposure_of(view.unit)

    def exposure_of(self, unit: Unit) -> float:
        """The harm that a unit draws. Foes pick their best target, so not all threat counts."""
        view = self.view
        exposure = 0.0
        power = unit.staying_power()
        for danger in self.dangers:
            own = view.own_price * min(power, view.battle.threat(danger.foe, unit))
            shared = self._gained_elsewhere(danger, own)
            exposure += own - shared + view.weights.spread * shared
        most = view.own_price * power + _SLIGHT
        return exposure * most / (exposure + most)

    def _gained_elsewhere(self, danger: Danger, most: float) -> float:
        while danger.elsewhere < most and danger.allies_tried < len(self.allies):
            ally = self.allies[danger.allies_tried]
            danger.allies_tried += 1
            threat = min(ally.staying_power(), self.view.battle.threat(danger.foe, ally))
            if threat > 0.0:
                danger.elsewhere = max(danger.elsewhere, self.view.price(ally) * threat)
        return min(most, danger.elsewhere)

    def prospect_of(self, unit: Unit) -> float:
        """What a unit's next round of attacks would be worth, from where it stands."""
        prospect = 0.0
        for danger in self.dangers:
            threat = self.view.battle.threat(unit, danger.foe)
            prospect = max(prospect, danger.price * min(danger.power, threat))
        return prospect
