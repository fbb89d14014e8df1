"""The events of Terra, and the hooks that traits hear them through."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.rules.terra.unit import TerraUnit, Weapon
from affray.sim.core.battle import NO_CAUSE
from affray.sim.core.events import Event, Modifier, Stat, Trigger
from affray.sim.core.items import AGAINST
from affray.sim.core.log import NO_FACES
from affray.sim.core.units import Unit


@final
@mypyc_attr(free_list_len=1)
class Roll(Event[TerraUnit]):
    """Dice that succeed at or under `limit`: a save, or an attack with a weapon."""

    def __init__(
        self, roller: TerraUnit, target: TerraUnit, dice: list[int], limit: int, purpose: int
    ) -> None:
        super().__init__(roller, target)
        self.dice = dice
        self.limit = limit
        self.purpose = purpose
        self.weapon: Weapon | None = None
        self.is_impaired = False
        self.is_enhanced = False
        self.allows_effort = True
        self.to_beat = 0  # the highest success already rolled on an attack's target
        self.face = 0  # the die that counted
        self.faces = NO_FACES
        self.cause = NO_CAUSE  # the logged attack, while its Harm waits for the other rolls

    def numbers(self) -> dict[str, int]:
        return {
            AGAINST: self.limit,
            "enhanced": int(self.is_enhanced),
            "impaired": int(self.is_impaired),
        }


MOVEMENT: Final = Stat("movement")
ACTIONS: Final = Stat("actions")

ANY_ROLL: Final[Modifier[Roll]] = Modifier("any_roll")
ATTACK_ROLL: Final[Modifier[Roll]] = Modifier("attack_roll")

ABOUT_TO_ROLL: Final[Trigger[Roll]] = Trigger("about_to_roll")
# The attack's target has failed its save against critical harm.
CRITICAL_HARM: Final[Trigger[Roll]] = Trigger("critical_harm")
HARMED: Final[Trigger[Event[Unit]]] = Trigger("harmed")
