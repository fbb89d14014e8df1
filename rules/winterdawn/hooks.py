"""The events of WinterDawn, and the hooks that traits hear them through."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

from affray.rules.winterdawn.unit import Skill, Weapon, WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import DAMAGE_BONUS
from affray.sim.core.events import Event, Modifier, Stat, Trigger
from affray.sim.core.items import DICE, POOL, TOTAL
from affray.sim.core.log import NO_FACES
from affray.sim.core.weapons import WeaponBase

# The pool that a test's dice come from.
FREE: Final = 0
ACTION: Final = 1
REACTION: Final = 2

# How a test bears on courage.
DARING: Final = 1
PRUDENT: Final = -1


@final
@mypyc_attr(free_list_len=1)
class Test(Event[WinterDawnUnit]):
    """A roll of a skill. The event's target is the opponent, if there is one."""

    def __init__(
        self,
        roller: WinterDawnUnit,
        opponent: WinterDawnUnit,
        skill: Skill,
        source: int,
        purpose: int,
    ) -> None:
        super().__init__(roller, opponent)
        self.skill = skill
        self.source = source
        self.purpose = purpose
        self.sides = 4
        self.is_physical = False  # of Strength or Agility
        self.leaning = 0
        self.weapon: Weapon | None = None
        self.is_attack = False
        self.is_opportunity = False
        self.is_charge = False
        self.has_own_pool = False  # it neither needs nor spends the round's dice
        self.is_parried = False  # an ability's attack that is met with a weapon, and not dodged
        self.reaches_regardless = False  # its target has stepped into a blow meant for another
        self.accuracy = 0  # what abilities add: dice, or below 0 a malus
        self.rival: Test | None = None  # the attack that this answers
        self.difficulty = 1
        self.bonus = 0  # dice
        self.malus = 0  # MoS
        self.shrinkage = 0  # dice taken out of the pool
        # What is chosen:
        self.committed = 0
        self.bought = 0
        self.strained = 0  # bleeding wounds that are not favoured
        # What comes of it:
        self.is_whole_pool = False
        self.mos = 0  # before the malus
        self.changed_by = 0  # MoS, by abilities that answered the roll
        self.every_die_scored = False
        self.faces = NO_FACES

    def numbers(self) -> dict[str, int]:
        return {TOTAL: -self.malus, DICE: self.bonus, POOL: -self.shrinkage}

    def dice(self) -> int:
        return (
            self.committed
            + self.bought
            + (self.bonus if self.committed > 0 or self.is_opportunity else 0)
        )


@final
@mypyc_attr(free_list_len=1)
class Exchange(Event[WinterDawnUnit]):
    """A won exchange. The actor is the winner, and has `hits` to spend on the target."""

    def __init__(
        self,
        battle: Battle,
        winner: WinterDawnUnit,
        loser: WinterDawnUnit,
        weapon: Weapon,
        hits: int,
    ) -> None:
        super().__init__(winner, loser)
        self.weapon = weapon
        self.hits = hits
        self.hits_a_die = 1
        self.damage_bonus = DAMAGE_BONUS.of_attack(battle, winner, loser, weapon, 0)  # in MoS
        self.can_damage = True
        self.reaches_regardless = False
        self.dealt = 0  # boxes
        self.damage_type = weapon.damage_type
        self.can_disarm = True


@final
class Injury(Event[WinterDawnUnit]):
    def __init__(
        self,
        source: WinterDawnUnit,
        target: WinterDawnUnit,
        boxes: int,
        damage_type: int,
        weapon: WeaponBase | None = None,
    ) -> None:
        super().__init__(source, target)
        self.boxes = boxes
        self.damage_type = damage_type
        self.weapon = weapon


@final
class Exposure(Event[WinterDawnUnit]):
    """A moment in which a unit takes its attention off those around it."""

    def __init__(self, unit: WinterDawnUnit) -> None:
        super().__init__(unit, unit)
        self.is_hit = False


SPEED: Final = Stat("speed")  # in metres
SHIELD: Final = Stat("shield")
CONTROL_COST: Final = Stat("control_cost")
HEIGHT: Final = Stat("height")

ANY_TEST: Final[Modifier[Test]] = Modifier("any_test")

EXPOSED: Final[Trigger[Exposure]] = Trigger("exposed")
# An attacker leads by the exchange's hits, which the target may yet bring down.
OUTFOUGHT: Final[Trigger[Exchange]] = Trigger("outfought")
MAJOR_INJURY: Final[Trigger[Injury]] = Trigger("major_injury")
