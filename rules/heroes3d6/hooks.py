"""The events of Heroes3D6, and the hooks that traits hear them through."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.combatant import UNARMED, Combatant, Weapon
from affray.sim.events import Event, Modifier, Stat, Trigger
from affray.sim.log import NO_FACES
from affray.sim.options import Forecast
from affray.sim.units import Unit

AIM: Final = "aim"
DEFENCE: Final = "defence"
DAMAGE_CHECK: Final = "damage_check"
PANIC: Final = "panic"


@final
class Attack(Event[Combatant]):
    def __init__(
        self, attacker: Combatant, target: Combatant, weapon: Weapon, all_out: int
    ) -> None:
        super().__init__(attacker, target)
        self.weapon = weapon
        self.gear = weapon.effects
        self.all_out = all_out  # the extra AP spent on it
        self.damage_checks = 1
        self.earlier = attacker.attacks_made  # attacks that came before it this round


@final
class Roll(Event[Combatant]):
    """3d6 rolled by its actor, who succeeds on a total of `needed`. Its target is the opponent."""

    def __init__(
        self, name: str, roller: Combatant, opponent: Combatant, bonus: int, purpose: int
    ) -> None:
        super().__init__(roller, opponent)
        self.name = name
        self.bonus = bonus
        self.purpose = purpose
        self.edge_bonuses = 0
        self.edge_penalties = 0
        self.needed = 0
        self.total = 0
        self.faces = NO_FACES
        self.attack: Attack | None = None
        self.weapon = UNARMED
        self.penetration = 0  # of a Damage Check: the Critical Success thresholds of its hit
        self.is_rerolled = False


@final
class Damage(Event[Combatant]):
    """Harm with no one behind it has the target as its actor."""

    def __init__(self, source: Combatant, target: Combatant, lethality: int) -> None:
        super().__init__(source, target)
        self.lethality = lethality
        self.wounds = 0  # once suffered, how much of it got past Endurance


@final
class Foresight(Event[Combatant]):
    """Asked by forecasts alone, about a clone of the unit."""

    def __init__(self, ghost: Combatant, forecast: Forecast) -> None:
        super().__init__(ghost, ghost)
        self.forecast = forecast


ACTION_POINTS: Final = Stat("action_points")
RANGE: Final = Stat("range")
FELT_WOUNDS: Final = Stat("felt_wounds")

ANY_ROLL: Final[Modifier[Roll]] = Modifier("any_roll")
AIM_ROLL: Final[Modifier[Roll]] = Modifier("aim_roll")
DEFENCE_ROLL: Final[Modifier[Roll]] = Modifier("defence_roll")
DAMAGE_ROLL: Final[Modifier[Roll]] = Modifier("damage_roll")
ATTACK_SHAPE: Final[Modifier[Attack]] = Modifier("attack_shape")
FORESEEN_EXPOSURE: Final[Modifier[Foresight]] = Modifier("foreseen_exposure")

ATTACK_DECLARED: Final[Trigger[Attack]] = Trigger("attack_declared")
DEFENDING: Final[Trigger[Roll]] = Trigger("defending")
ROLL_FAILED: Final[Trigger[Roll]] = Trigger("roll_failed")
DAMAGE_LANDING: Final[Trigger[Damage]] = Trigger("damage_landing")
DAMAGE_SUFFERED: Final[Trigger[Damage]] = Trigger("damage_suffered")
# The unit has dropped its guard, and is open to Exploit Weakness.
EXPOSED: Final[Trigger[Event[Unit]]] = Trigger("exposed")
