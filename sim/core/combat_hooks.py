"""The hooks of an attack that all systems share, so that one ability works in them all."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from affray.sim.core.events import Event, Stat, Trigger
from affray.sim.core.units import Unit

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle


@final
class DamageEvent(Event[Unit]):
    """A hit or damage. If nobody caused it, the target is also its actor."""

    def __init__(self, source: Unit, target: Unit, amount: int, damage_type: str) -> None:
        super().__init__(source, target)
        self.amount = amount
        self.damage_type = damage_type


# From attacker to target, in each system's own points: what is added to the attack and its damage.
ACCURACY: Final = Stat("accuracy")
DAMAGE_BONUS: Final = Stat("force")
# Nothing announces this hook. Its bit is watched while a unit has an aura that covers itself alone.
OWN_AURA: Final = Stat("own_aura")

ON_HIT: Final[Trigger[DamageEvent]] = Trigger("struck")
ON_DAMAGED: Final[Trigger[DamageEvent]] = Trigger("injured")


def announce_hit(battle: Battle, attacker: Unit, target: Unit) -> None:
    if ON_HIT.is_heard(battle, attacker, target):
        ON_HIT.announce(battle, DamageEvent(attacker, target, 0, ""))


def announce_damage(
    battle: Battle, source: Unit, target: Unit, amount: int, damage_type: str
) -> None:
    if amount > 0 and ON_DAMAGED.is_heard(battle, source, target):
        ON_DAMAGED.announce(battle, DamageEvent(source, target, amount, damage_type))
