"""Damage, falling, healing, saves, rests and what abilities ask, in a user's system."""

from __future__ import annotations

from types import MappingProxyType
from typing import Any, final

from affray.sim.board.board import Board
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import announce_damage
from affray.sim.core.effects import EffectDef
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.mechanics import CRITICAL, HIT, Mechanics
from affray.sim.core.options import Action, Forecast
from affray.sim.core.resources import LONG_REST
from affray.sim.core.restrictions import NO_CRITICALS
from affray.sim.core.starts import points_lost
from affray.sim.core.units import DOWN, FIGHTING
from affray.sim.core.weapons import AttackTest, WeaponBase
from affray.sim.dice.distribution import Distribution
from affray.sim.homebrew.compiled.dying import A_BLOW, A_DOWNED_ALLY
from affray.sim.homebrew.compiled.unit import HomebrewTemplate, HomebrewUnit
from affray.sim.kit.log_entries import record_damage
from affray.sim.kit.moves import CELLS_A_MOVE
from affray.sim.kit.resistance import absorb, changes_damage, felt
from affray.sim.words import plain_word


@final
class HomebrewMechanics(Mechanics[HomebrewUnit]):
    def __init__(self, board: Board, system: Any, table: Any) -> None:
        """`system` is a `SystemAdapter`, and `table` makes a `Table` of a battle."""
        super().__init__(board, 1, CELLS_A_MOVE)
        self.system = system
        self.table = table
        self.dying: Any = system.dying  # a `CheckedDying`, if the system has `Dying`
        self.blasts_harm_the_down = system.dying is not None
        self.knocking_down: list[EffectDef] = []
        self.specials: Any = system.specials
        self.drainable = ["max_health"]

    def is_knocked_down(self, battle: Battle, unit: HomebrewUnit) -> bool:
        return any(unit.has(condition) for condition in self.knocking_down)

    def most_points(self, creature: Any, to_react: bool) -> int:
        stat = creature.stats.get("reactions" if to_react else "actions")
        return 1 if stat is None else int(stat.highest)

    def _taken(self, battle: Battle, target: HomebrewUnit, amount: int, damage_type: str) -> int:
        table = self.table(battle)
        return max(0, int(self.system.damage_taken(table, target, max(0, amount), damage_type)))

    def hurt(
        self,
        battle: Battle,
        source: HomebrewUnit,
        target: HomebrewUnit,
        amount: int,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> None:
        is_downed = self._is_downed(target)
        if not (target.is_active() or is_downed):
            return
        taken = self._taken(battle, target, amount, damage_type)
        taken = absorb(battle, source, target, taken, _word(target, damage_type), weapon)
        excess = taken - target.hp
        target.hp = max(0, -excess)
        outer = record_damage(battle, source, target, damage_type, amount, taken)
        if not is_downed:
            if target.hp == 0 and (taken > 0 or self.dying is None):
                self._meet_fate(battle, source, target, excess, damage_type)
            announce_damage(battle, source, target, taken, damage_type, weapon)
        elif taken > 0:
            self.dying.on_downed_hurt(battle, target, source, taken, damage_type)
        battle.cause = outer

    def _is_downed(self, unit: HomebrewUnit) -> bool:
        return unit.status == DOWN and self.dying is not None

    def _meet_fate(
        self,
        battle: Battle,
        source: HomebrewUnit,
        unit: HomebrewUnit,
        excess: int,
        damage_type: str,
    ) -> None:
        status = DOWN
        if self.dying is not None:
            cause = battle.cause
            status = int(self.dying.at_zero_hp(battle, unit, source, excess, damage_type))
            battle.cause = cause
        if status != FIGHTING:
            unit.hp = 0
            battle.set_status(unit, status, "no_hp")
        elif unit.is_active():
            battle.record("effect", unit.index, "still_standing")

    def forecast_hurt(
        self,
        battle: Battle,
        target: HomebrewUnit,
        amounts: Distribution,
        damage_type: str,
        weapon: WeaponBase | None = None,
    ) -> Forecast:
        """For the downed, `harm` is what their own side stands to lose by it."""
        forecast = Forecast()
        left = max(1, target.hp) if target.is_active() else target.hp
        word = _word(target, damage_type)
        for amount in range(amounts.low, amounts.high + 1):
            odds = amounts.exactly(amount)
            taken = felt(target, self._taken(battle, target, amount, damage_type), word, weapon)
            if self._is_downed(target):
                forecast.harm += odds * A_BLOW * A_DOWNED_ALLY if taken > 0 else 0.0
            elif taken < left:
                forecast.harm += odds * taken / target.full_hp
            elif self.dying is None:
                forecast.harm += odds * left / target.full_hp
                forecast.finish += odds
            elif target.is_active():
                excess = taken - target.hp
                falls = float(
                    self.dying.chance_to_fall(self.table(battle), target, excess, damage_type)
                )
                forecast.harm += odds * (left - 1 + falls) / target.full_hp
                forecast.finish += odds * falls
                if left == 1:  # or agents would not strike one that several blows must fell
                    forecast.dealt += (
                        odds * (1.0 - falls) * A_BLOW * min(1.0, taken / target.full_hp)
                    )
        return forecast

    def heal(self, unit: HomebrewUnit, amount: int) -> int:
        gain = min(amount, max(0, unit.most_hp() - unit.hp)) if unit.is_active() else 0
        unit.hp += gain
        return gain

    def attack(
        self, battle: Battle, attacker: HomebrewUnit, target: HomebrewUnit, test: AttackTest
    ) -> int:
        outcome = int(self.specials.attack(battle, attacker, target, test))
        return HIT if outcome == CRITICAL and target.is_flagged(NO_CRITICALS) else outcome

    def chance_to_hit(
        self, battle: Battle, attacker: HomebrewUnit, target: HomebrewUnit, test: AttackTest
    ) -> float:
        return float(self.specials.chance_to_hit(battle, attacker, target, test))

    def chance_of_critical(
        self,
        battle: Battle,
        attacker: HomebrewUnit,
        target: HomebrewUnit,
        weapon: WeaponBase | None,
        attack: Forecast,
    ) -> float:
        if not self.has_criticals or target.is_flagged(NO_CRITICALS):
            return 0.0
        hits = attack.chance
        return float(self.specials.chance_of_critical(battle, attacker, target, weapon, hits))

    def attack_with(self, creature: UnitTemplate, weapon: str) -> Action[Any] | None:
        attack = super().attack_with(creature, weapon)
        if attack is None and isinstance(creature, HomebrewTemplate):
            attack = creature.opportunity
            used = None if attack is None else attack.weapon_used()
            return attack if used is not None and used.name == weapon else None
        return attack

    def set_health(self, unit: HomebrewUnit, share: float) -> None:
        unit.hp = max(1, min(unit.most_hp(), unit.full_hp - points_lost(unit.full_hp, share)))

    def revive(self, battle: Battle, unit: HomebrewUnit) -> None:
        unit.drained_hp = min(unit.drained_hp, unit.full_hp - 1)
        if self.dying is not None:
            self.dying.on_rise(battle, unit)

    def take_form(self, unit: HomebrewUnit, model: HomebrewUnit) -> None:
        unit.template = model.template
        unit.creature = model.creature
        unit.stats = model.stats
        unit.undrained_stats = model.undrained_stats
        unit.full_hp = model.full_hp
        unit.drained_hp = model.drained_hp

    def drain(self, unit: HomebrewUnit, name: str, points: int) -> int:
        if name == "max_health":
            points = min(points, unit.most_hp())
            unit.drained_hp += points
            unit.hp = min(unit.hp, unit.most_hp())
            return points
        had: int = unit.stats.get(name, 0)
        points = min(points, max(0, had))
        if points > 0:
            stats: dict[str, int] = dict(unit.stats)
            stats[name] = had - points
            unit.stats = MappingProxyType(stats)
        return points

    def is_drained_to_death(self, unit: HomebrewUnit) -> bool:
        return unit.most_hp() == 0 or bool(self.specials.is_drained_to_death(unit))

    def concentration_difficulty(self, damage: int) -> int:
        return int(self.specials.concentration_difficulty(damage))

    def holds_morale(self, battle: Battle, unit: HomebrewUnit) -> bool:
        return bool(self.specials.holds_morale(battle, unit))

    def chance_to_hold_morale(self, battle: Battle, unit: HomebrewUnit) -> float:
        return float(self.specials.chance_to_hold_morale(battle, unit))

    def rally(self, battle: Battle, unit: HomebrewUnit) -> None:
        self.specials.rally(battle, unit)

    def save(self, battle: Battle, unit: HomebrewUnit, name: str, difficulty: int) -> bool:
        return bool(self.system.save(self.table(battle), unit, name, difficulty))

    def chance_to_save(
        self, battle: Battle, unit: HomebrewUnit, name: str, difficulty: int
    ) -> float:
        return float(self.system.chance_to_save(self.table(battle), unit, name, difficulty))

    def start_worn(self, unit: HomebrewUnit, health: float, spent: dict[str, int]) -> None:
        unit.hp -= points_lost(unit.hp, health)

    def carry(self, battle: Battle, unit: HomebrewUnit, earlier: HomebrewUnit, rest: int) -> bool:
        unit.undrained_stats = earlier.undrained_stats
        unit.stats = earlier.undrained_stats if rest == LONG_REST else earlier.stats
        unit.drained_hp = 0 if rest == LONG_REST else earlier.drained_hp
        unit.full_hp = earlier.full_hp
        unit.hp = earlier.full_hp if rest == LONG_REST else earlier.hp
        return unit.hp > 0 or (self.dying is not None and not earlier.has_fallen())


def _word(target: HomebrewUnit, damage_type: str) -> str:
    """A user's name for a type of damage, as a resistance would spell it."""
    return plain_word(damage_type) if changes_damage(target) else damage_type
