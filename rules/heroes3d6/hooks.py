"""The events of Heroes3D6, and the hooks that traits hear them through."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.rules.heroes3d6.unit import NOBODY_YET, HeroesUnit
from affray.rules.heroes3d6.weapons import AttackMode
from affray.sim.core import items
from affray.sim.core.combat_hooks import RollEvent
from affray.sim.core.events import Event, Modifier, Stat, Trigger
from affray.sim.core.log import NO_FACES
from affray.sim.core.options import Forecast
from affray.sim.core.units import Unit
from affray.sim.dice.distribution import certain

AIM: Final = "aim"
DEFENCE: Final = "defence"
DAMAGE_CHECK: Final = "damage_check"
PANIC: Final = "panic"

_NOTHING: Final = certain(0)


@final
@mypyc_attr(free_list_len=1)
class Attack(Event[HeroesUnit]):
    """An attack on one target. Cleave and Blast make one for each, with the same Aim roll."""

    def __init__(self, attacker: HeroesUnit, target: HeroesUnit, mode: AttackMode) -> None:
        super().__init__(attacker, target)
        self.mode = mode
        self.weapon = mode.weapon
        self.gear = mode.gear
        self.is_close = mode.is_close
        self.earlier = attacker.attacks_made  # attacks that came before it this round
        self.damage_checks = 1
        self.most_checks = 1000
        self.cleave = 0
        self.blast = -1
        self.penetration = 0  # off Toughness
        self.free_doublings = 0  # of its range
        self.is_sneak = False
        self.is_at_ease = False  # it has no penalty for shooting at range 0
        self.is_balanced = mode.weapon.throw > 0
        # What reactions add:
        self.defence_bonus = 0
        self.defence_edge = 0
        self.damage_edge = 0
        # What comes of it:
        self.aim_bonus = 0  # before anyone helped
        self.margin = -1
        self.damage = 0
        self.is_critical = False
        # For a forecast:
        self.chance_of_damage = 0.0
        self.chance_of_penetrating = 0.0


@final
@mypyc_attr(free_list_len=1)
class Roll(Event[HeroesUnit]):
    """A roll of 3d6 by the actor, which succeeds on a total of `needed`. The target opposes."""

    def __init__(
        self, name: str, roller: HeroesUnit, opponent: HeroesUnit, bonus: int, purpose: int
    ) -> None:
        super().__init__(roller, opponent)
        self.name = name
        self.bonus = bonus
        self.purpose = purpose
        self.edge_bonuses = 0
        self.edge_penalties = 0
        self.needed = 0
        self.total = 0
        self.margin = 0  # once it is rolled
        self.faces = NO_FACES
        self.attack: Attack | None = None
        self.is_close = False  # it is part of close combat
        self.is_skill = False
        self.is_own_action = True  # and not an answer to another's
        self.is_fixed = False  # no dice: its total is its bonus
        self.is_rerolled = False
        self.review: RollEvent | None = None  # of an Aim roll that abilities may change
        self.added = 0  # by their dice
        self.task = ""  # what a skill is rolled for
        self.stake = 0.0  # what success is worth as staying power, where that is not evident
        # Of a Damage Check:
        self.lethality = 0
        self.penetration = 0  # off Toughness
        self.penetrating_hits = 0  # the Critical Success thresholds of its hit

    def numbers(self) -> dict[str, int]:
        edge = self.edge_bonuses - self.edge_penalties
        return {
            items.TOTAL: self.bonus,
            items.RESULT: self.margin,
            items.EDGE: edge,
            items.AGAINST: self.needed,
        }


@final
class Damage(Event[HeroesUnit]):
    """Damage to a target. Damage with no one behind it has the target as its actor."""

    def __init__(self, source: HeroesUnit, target: HeroesUnit, lethality: int) -> None:
        super().__init__(source, target)
        self.lethality = lethality
        self.criticals = 0
        self.attack: Attack | None = None
        # Once suffered:
        self.absorbed = 0
        self.wounds = 0


@final
class OpposedRoll(Event[HeroesUnit]):
    """An action that is one Opposed Roll. Each rolls the best of its skills or attributes."""

    def __init__(
        self, name: str, actor: HeroesUnit, target: HeroesUnit, skill: str, resisted_by: list[str]
    ) -> None:
        super().__init__(actor, target)
        self.name = name
        self.skills = [skill]
        self.resisted_by = resisted_by
        self.reach = 0
        self.bonus = 0
        self.edge = 0
        self.resistance_edge = 0
        self.more_targets = 0
        self.is_shot = False  # it is made with a shooting weapon
        self.margin = -1


@final
class Journey(Event[HeroesUnit]):
    """One move along a route."""

    def __init__(self, mover: HeroesUnit, gait: int, route: list[int]) -> None:
        super().__init__(mover, mover)
        self.gait = gait
        self.route = route
        self.extra_cost = 0
        self.provokes = False
        self.at_home_in = NOBODY_YET  # the areas whose terrain it ignores


@final
class ForecastEvent(Event[HeroesUnit]):
    """An event that only forecasts ask."""

    def __init__(self, actor: HeroesUnit, target: HeroesUnit, forecast: Forecast) -> None:
        super().__init__(actor, target)
        self.forecast = forecast
        self.attack: Attack | None = None
        self.suffered = _NOTHING  # the Lethality that its actor's exposure has cost so far


ACTION_POINTS: Final = Stat("action_points")
REACTION_POINTS: Final = Stat("reaction_points")
ATTACK_COST: Final = Stat("attack_cost")
RANGE: Final = Stat("range")
WALK_RANGE: Final = Stat("walk_range")
RUN_RANGE: Final = Stat("run_range")
LETHALITY: Final = Stat("lethality")  # of damage, from its source to its target
FELT_WOUNDS: Final = Stat("felt_wounds")
ATTRITION: Final = Stat("attrition")  # Lethality that comes every round
NERVE: Final = Stat("nerve")  # above 0, it is immune to Fear and Terror
STANCES: Final = Stat("stances")  # attacks that an AP of Defensive Stance covers
ANTICIPATION: Final = Stat("anticipation")  # RP for an AP of Anticipate
NEEDS_COVER: Final = Stat("needs_cover")  # to Hide

ANY_ROLL: Final[Modifier[Roll]] = Modifier("any_roll")
AIM_ROLL: Final[Modifier[Roll]] = Modifier("aim_roll")
DEFENCE_ROLL: Final[Modifier[Roll]] = Modifier("defence_roll")
DAMAGE_ROLL: Final[Modifier[Roll]] = Modifier("damage_roll")
ATTACK_SHAPE: Final[Modifier[Attack]] = Modifier("attack_shape")
OPPOSED_SHAPE: Final[Modifier[OpposedRoll]] = Modifier("opposed_shape")
JOURNEY_SHAPE: Final[Modifier[Journey]] = Modifier("journey_shape")
# Its actor and target are clones, to be changed as a win would change them.
FORECAST_OPPOSED_ROLL: Final[Modifier[OpposedRoll]] = Modifier("forecast_opposed_roll")
FORECAST_EXPOSURE: Final[Modifier[ForecastEvent]] = Modifier("forecast_exposure")
FORECAST_STRIKE: Final[Modifier[ForecastEvent]] = Modifier("forecast_strike")

ROUND_ENDS: Final[Trigger[Event[Unit]]] = Trigger("round_ends")
# In the open, before anyone declares.
ROUND_STARTS: Final[Trigger[Event[Unit]]] = Trigger("round_starts")
ATTACK_DECLARED: Final[Trigger[Attack]] = Trigger("attack_declared")
# Once for each target. A handler may change which.
TARGETED: Final[Trigger[Attack]] = Trigger("targeted")
DEFENDING: Final[Trigger[Roll]] = Trigger("defending")
HIT: Final[Trigger[Attack]] = Trigger("hit")
ATTACK_ENDED: Final[Trigger[Attack]] = Trigger("attack_ended")
# After every target of a sweep, with the attack on the first.
STRIKE_ENDED: Final[Trigger[Attack]] = Trigger("strike_ended")
ABOUT_TO_ROLL: Final[Trigger[Roll]] = Trigger("about_to_roll")
ROLL_FAILED: Final[Trigger[Roll]] = Trigger("roll_failed")
# Its margin is known, and may yet be changed.
RESULT: Final[Trigger[Roll]] = Trigger("result")
ROLLED: Final[Trigger[Roll]] = Trigger("rolled")
DAMAGE_LANDING: Final[Trigger[Damage]] = Trigger("damage_landing")
DAMAGE_SUFFERED: Final[Trigger[Damage]] = Trigger("damage_suffered")
# Cancelled, the unit stays up.
MORTAL_WOUND: Final[Trigger[Event[Unit]]] = Trigger("mortal_wound")
# Cancelled, the Opposed Roll has none of its usual effects.
OPPOSED_WON: Final[Trigger[OpposedRoll]] = Trigger("bout_won")
OPPOSED_ENDED: Final[Trigger[OpposedRoll]] = Trigger("bout_ended")
SETTING_OFF: Final[Trigger[Journey]] = Trigger("setting_off")
# Cancelled, the unit stays down.
RISING: Final[Trigger[Event[Unit]]] = Trigger("rising")
# The unit has dropped its guard, and is open to Exploit Weakness.
EXPOSED: Final[Trigger[Event[Unit]]] = Trigger("exposed")
