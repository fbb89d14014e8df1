"""The events of Shroud, and the hooks that traits hear them through."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.rules.shroud.unit import ShroudUnit, Weapon
from affray.sim.core.events import Event, Modifier, Trigger
from affray.sim.core.items import AGAINST, TOTAL
from affray.sim.core.units import Unit


@final
@mypyc_attr(free_list_len=1)
class Attack(Event[ShroudUnit]):
    def __init__(self, attacker: ShroudUnit, target: ShroudUnit, weapon: Weapon) -> None:
        super().__init__(attacker, target)
        self.weapon = weapon
        self.gear = weapon.tags
        self.bonus = weapon.bonus
        self.ac = target.sheet.ac
        self.wounds = target.wounds_from(weapon.damage_type)  # that a hit inflicts outright
        self.side_effects = 0.0  # of a hit, for forecasts, as staying power
        self.edge = 0  # 1 with advantage, and -1 with disadvantage
        self.is_hit = False

    def numbers(self) -> dict[str, int]:
        return {TOTAL: self.bonus, AGAINST: self.ac}


@final
class Check(Event[ShroudUnit]):
    def __init__(self, unit: ShroudUnit, stake: float) -> None:
        super().__init__(unit, unit)
        self.stake = stake  # roughly, the staying power that failure costs
        self.is_passed = False


ATTACK_ROLL: Final[Modifier[Attack]] = Modifier("attack_roll")

ATTACK_MISSED: Final[Trigger[Attack]] = Trigger("attack_missed")
HIT: Final[Trigger[Attack]] = Trigger("hit")
CHECK_FAILED: Final[Trigger[Check]] = Trigger("check_failed")
HURT: Final[Trigger[Event[Unit]]] = Trigger("hurt")
