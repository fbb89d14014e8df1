"""Tallow, a sixth rule system, and a house rule that works in any.

pip install ./examples/tallow
affray new tallow --out vigil.toml
affray run vigil.toml
"""

from collections.abc import Sequence
from typing import Annotated, Any

from pydantic import Field

from affray import homebrew
from affray.homebrew import Forecast, Notation, Table

THROW = "2d6"
STEADY = 7  # what nerve must reach, and what it takes to throw soot
FLARE = 12  # a throw that is critical, if it hits


class Weapon(homebrew.Weapon):
    damage: Notation
    reach: Annotated[int, Field(ge=1, le=60)] = 1


class Creature(homebrew.Creature):
    wax: Notation
    skill: Notation = 0
    guard: Notation = 7
    nerve: Notation = 0
    crust: Annotated[int, Field(ge=0)] = 0
    weapons: Annotated[list[Weapon], Field(min_length=1)]


class Rulings(homebrew.Model):
    morale: bool = Field(True, description="Seeing an ally snuffed out calls for a throw of nerve.")


def keeps_nerve(table: Table, unit: Any) -> bool:
    return table.check(unit, "nerve", table.roll(unit, THROW) + unit.stats["nerve"], STEADY)


def terms(table: Table, unit: Any, target: Any, is_ranged: bool, extra: int = 0) -> tuple[int, int]:
    """An attack's bonus, and what it must reach. The roll and the forecast share them."""
    bonus = unit.stats["skill"] + extra + table.accuracy(unit, target)
    return bonus, target.stats["guard"] + (table.cover(unit, target) if is_ranged else 0)


class Guttering(homebrew.Trait):
    def accuracy(self, table: Table, unit: Any, target: Any) -> int:
        return -2

    def defence(self, table: Table, unit: Any, attacker: Any) -> int:
        return -2


class Timid(homebrew.Trait):
    def on_fall(self, table: Table, unit: Any, fallen: Any) -> None:
        is_shaken = fallen.side == unit.side and unit.is_fighting() and table.sees(unit, fallen)
        if is_shaken and not table.is_immune(unit, "fear") and not keeps_nerve(table, unit):
            table.rout(unit)


class LastGleam(homebrew.Trait):
    """Below half health, it hits harder."""

    def __init__(self, bonus: int = 2) -> None:
        self.bonus = bonus

    def damage(self, table: Table, unit: Any, target: Any) -> int:
        return self.bonus if unit.health() < 0.5 else 0


class Strike(homebrew.Action):
    name = "attack"

    def __init__(self, weapon: Weapon) -> None:
        self.weapon = weapon
        self.detail = weapon.name
        self.reach = weapon.reach

    def terms(self, table: Table, unit: Any, target: Any) -> tuple[int, int]:
        return terms(table, unit, target, self.reach > 1)

    def perform(self, table: Table, unit: Any, target: Any) -> bool:
        bonus, guard = self.terms(table, unit, target)
        natural, total = table.roll_to_hit(unit, target, THROW, bonus, guard)
        return table.attack(
            unit,
            target,
            self.detail,
            total,
            guard,
            self.weapon.damage,
            is_critical=natural == FLARE,
        )

    def forecast(self, table: Table, unit: Any, target: Any) -> Forecast:
        bonus, guard = self.terms(table, unit, target)
        chance = table.chance_to_hit(unit, target, THROW, bonus, guard)
        return table.foresee_attack(unit, target, chance, self.weapon.damage)


class Soot(homebrew.Action):
    name = "soot"
    kind = "control"
    reach = 2

    def can_target(self, table: Table, unit: Any, target: Any) -> bool:
        return not table.has(target, "guttering")

    def perform(self, table: Table, unit: Any, target: Any) -> bool:
        lands = table.check(unit, "soot", table.roll(unit, THROW) + unit.stats["skill"], STEADY)
        if lands:
            table.impose(target, "guttering", rounds=2)
        return lands

    def forecast(self, table: Table, unit: Any, target: Any) -> Forecast:
        chance = table.odds(THROW).at_least(STEADY - unit.stats["skill"])
        return table.foresee_condition(unit, target, chance, "guttering")


class Tallow(homebrew.AttackRolls, homebrew.Morale, homebrew.Drain, homebrew.System):
    """Everyone is a candle, with two actions a turn. Those with the least wax left act first.

    An attack is 2d6 plus skill against guard, and melts wax, less the target's crust.
    A double six that hits is a critical, which only abilities make anything of.

    Soot leaves a foe guttering for two rounds: 2 worse at attack and at guard.

    Leaving a foe's reach invites a free blow.
    """

    title = "Tallow"
    author = "the Affray project"
    creature = Creature
    rulings = Rulings
    conditions = (Guttering,)
    drainable = ("skill", "guard", "nerve", "armour")
    bestiary = """
    party = ["taper", "rushlight"]

    [creatures]
    stub = { wax = "1d4+4", weapons = [{ name = "pin", damage = "1d4" }] }
    pillar = { wax = 24, crust = 2, guard = 6, weapons = [{ name = "snuffer", damage = "2d4" }] }
    taper = { wax = 14, skill = 2, nerve = 2, weapons = [{ name = "shears", damage = "1d6+1" }] }
    rushlight = { wax = 9, skill = 1, weapons = [{ name = "sparks", damage = "1d6", reach = 8 }] }
    """

    def stats(self, creature: Creature) -> dict[str, int | str]:
        own = {name: getattr(creature, name) for name in ("skill", "guard", "nerve")}
        return {"hp": creature.wax, "actions": 2, "armour": creature.crust, **own}

    def actions(self, creature: Creature) -> Sequence[homebrew.Action]:
        return [*map(Strike, creature.weapons), Soot()]

    def traits(self, creature: Creature) -> Sequence[homebrew.Trait]:
        return [Timid()] if self.switches.morale else []

    def opportunity(self, creature: Creature) -> homebrew.Action | None:
        return next((Strike(weapon) for weapon in creature.weapons if weapon.reach == 1), None)

    def initiative(self, table: Table, unit: Any) -> int:
        return -int(unit.hp)

    def damage_taken(self, table: Table, unit: Any, amount: int, damage_type: str) -> int:
        return int(amount - unit.stats.get("armour", unit.creature.crust))

    def ability_attack(self, table: Table, unit: Any, target: Any, attack: Any) -> str:
        bonus, guard = terms(table, unit, target, attack.is_ranged, attack.bonus)
        natural, total = table.roll_to_hit(unit, target, THROW, bonus, guard)
        return "miss" if total < guard else "critical" if natural == FLARE else "hit"

    def chance_of_ability_attack(self, table: Table, unit: Any, target: Any, attack: Any) -> float:
        bonus, guard = terms(table, unit, target, attack.is_ranged, attack.bonus)
        return table.chance_to_hit(unit, target, THROW, bonus, guard)

    def chance_of_critical(self, table: Table, unit: Any, target: Any, chance: float) -> float:
        return min(chance, table.chance_to_hit(unit, target, THROW, 0, FLARE))

    def holds_morale(self, table: Table, unit: Any) -> bool:
        return keeps_nerve(table, unit)

    def chance_to_hold_morale(self, table: Table, unit: Any) -> float:
        return table.odds(THROW).at_least(STEADY - unit.stats["nerve"])
