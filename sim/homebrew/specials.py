"""What a user's system supplies to abilities, vetted and wrapped for compiled code to call."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from affray.sim.core.battle import Battle
from affray.sim.core.mechanics import CRITICAL, HIT, MISS
from affray.sim.core.units import Unit
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.homebrew import calls, vetting
from affray.sim.homebrew.attack_rolls import AbilityAttack
from affray.sim.homebrew.bases import System
from affray.sim.homebrew.calls import Method
from affray.sim.homebrew.compiled.mechanics import HomebrewMechanics
from affray.sim.homebrew.extensions import AttackRolls, Concentration, Drain, Morale
from affray.sim.homebrew.table import Table
from affray.sim.spec.errors import InputError
from affray.sim.spec.plugins import describe_error, user_traceback

_OUTCOMES = {"miss": MISS, "hit": HIT, "critical": CRITICAL}


class Specials:
    """Load refuses the abilities that would call a method which the system has not supplied."""

    def __init__(self, system: System) -> None:
        self._system = system
        kind = type(system)
        self._own = [
            name
            for base in (AttackRolls, Morale, Drain)
            if issubclass(kind, base)
            for name in vetting.overridden(kind, base)
        ]

    def declare(self, mechanics: HomebrewMechanics) -> None:
        system = self._system
        mechanics.has_criticals = "chance_of_critical" in self._own
        mechanics.has_morale = isinstance(system, Morale)
        mechanics.lacks = dict(self._lacks())
        if isinstance(system, AttackRolls):
            mechanics.attack_rolls = list(system.attack_rolls)
            mechanics.defences = list(system.defences)
        if isinstance(system, Drain):
            mechanics.drainable = [*mechanics.drainable, *system.drainable]
        if isinstance(system, Concentration):
            mechanics.concentration_save = system.concentration_save

    def _lacks(self) -> Iterator[tuple[str, str]]:
        def needs(base: type, method: str = "") -> str:
            text = f"needs a system with affray.homebrew.{base.__name__} among its base classes"
            return f"{text}, and its `{method}`" if method else text

        if not isinstance(self._system, AttackRolls):
            yield from ((each, f"this {needs(AttackRolls)}") for each in ("advantage", "reroll"))
        for need, method in (("attack", "ability_attack"), ("criticals", "chance_of_critical")):
            if method not in self._own:
                yield need, f"this {needs(AttackRolls, method)}"
        if not isinstance(self._system, Concentration):
            fix = "write the check that keeps it, as a 'roll' and a 'difficulty'"
            yield "concentration", f"{fix}; true {needs(Concentration)}"
        if not isinstance(self._system, Drain):
            yield "drain", f" (a stat {needs(Drain)})"

    def attack(self, battle: Battle, unit: Unit, target: Unit, test: AttackTest) -> int:
        table = Table(battle)
        table._open(unit, "")
        table._wield(unit, test.weapon)

        def outcome(answer: Any) -> int:
            if not (isinstance(answer, str) and answer in _OUTCOMES):
                raise ValueError(f"'miss', 'hit' or 'critical', not {answer!r:.100}")
            if table._attempt is None:
                raise ValueError("the outcome of a `table.roll_to_hit`, and call no `table.attack`")
            return _OUTCOMES[answer]

        method = Method(self._system, "ability_attack", outcome)
        result = int(method.call(table, unit, target, _written(test)))
        assert table._attempt is not None
        table._conclude(table._attempt, test.weapon.name, result != MISS)
        table._close(test.weapon.name)
        return result

    def chance_to_hit(self, battle: Battle, unit: Unit, target: Unit, test: AttackTest) -> float:
        name = "chance_of_ability_attack"
        return self._chance(name, battle, unit, test.weapon, target, _written(test))

    def chance_of_critical(
        self, battle: Battle, unit: Unit, target: Unit, weapon: WeaponBase | None, hits: float
    ) -> float:
        return min(hits, self._chance("chance_of_critical", battle, unit, weapon, target, hits))

    def holds_morale(self, battle: Battle, unit: Unit) -> bool:
        method = Method(self._system, "holds_morale", calls.yes_or_no)
        return bool(method.play(battle, "morale", unit))

    def chance_to_hold_morale(self, battle: Battle, unit: Unit) -> float:
        return self._chance("chance_to_hold_morale", battle, unit, None)

    def rally(self, battle: Battle, unit: Unit) -> None:
        if "on_rally" in self._own:
            Method(self._system, "on_rally").play(battle, "morale", unit)

    def is_drained_to_death(self, unit: Unit) -> bool:
        name = "is_drained_to_death"
        return name in self._own and bool(self._ask(name, calls.yes_or_no, unit))

    def concentration_difficulty(self, damage: int) -> int:
        return int(self._ask("concentration_difficulty", calls.whole_number, damage))

    def _chance(
        self, name: str, battle: Battle, unit: Unit, weapon: WeaponBase | None, *others: Any
    ) -> float:
        table = Table(battle)
        table._wield(unit, weapon)
        return float(Method(self._system, name, calls.chance).ask(table, unit, *others))

    def _ask(self, name: str, check: Callable[[Any], Any], given: Any) -> Any:
        """Call a method that takes no table."""
        title = f"{type(self._system).__name__}.{name}"
        try:
            answer = getattr(self._system, name)(given)
        except Exception as error:
            told = f"{describe_error(error)}{user_traceback(error)}"
            raise InputError(f"{title} raised {told}") from error
        try:
            return check(answer)
        except ValueError as error:
            raise InputError(f"{title} must return {error}") from None


def _written(test: AttackTest) -> AbilityAttack:
    weapon = test.weapon
    return AbilityAttack(weapon.name, test.bonus, test.roll, test.against, weapon.is_ranged)
