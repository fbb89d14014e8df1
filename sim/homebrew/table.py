"""What users' own rules can see of a battle and do to it, in terms common to all systems."""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache

from affray.sim.abilities import saves
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import NO_CAUSE, Battle
from affray.sim.core.combat_hooks import ACCURACY, DAMAGE_BONUS, announce_hit, announce_miss
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import Event
from affray.sim.core.items import TOTAL, Item, sum_of
from affray.sim.core.log import NO_FACES, NO_NUMBER
from affray.sim.core.options import Forecast
from affray.sim.core.restrictions import (
    FEARLESS,
    IMMUNITIES,
    NO_ACTIONS,
    NO_CRITICALS,
    NO_MOVING,
    NO_REACTIONS,
)
from affray.sim.core.units import DOWN, FLEEING, NOBODY, Unit
from affray.sim.core.weapons import WeaponBase
from affray.sim.dice import streams as purposes
from affray.sim.dice.distribution import Distribution
from affray.sim.dice.notation import check_odds_are_quick, parse
from affray.sim.forecast.scoring import score_condition
from affray.sim.homebrew.attack_rolls import AttackRoll, Attempt, cannot_roll_again, of_type
from affray.sim.homebrew.compiled import dying
from affray.sim.homebrew.compiled.mechanics import HomebrewMechanics
from affray.sim.kit.actions import is_fighting_ally
from affray.sim.kit.attacks import edge, start_attack
from affray.sim.kit.healing import heal, score_healing
from affray.sim.kit.itemising import (
    itemise_damage,
    log_items,
)
from affray.sim.kit.log_entries import record_check
from affray.sim.kit.moves import CELLS_A_MOVE
from affray.sim.kit.reactions import SimpleReaction
from affray.sim.spec.schema import suggest
from affray.sim.words import plain_word

Dice = str | int
NEEDS_DYING = "needs a system with affray.homebrew.Dying among its base classes"
_formula = lru_cache(4096)(parse)
_NO_WEAPON = WeaponBase("", 0)
_PREVENTABLE = {"actions": NO_ACTIONS, "reactions": NO_REACTIONS, "moving": NO_MOVING}


class Table:
    """A battle as users' rules see it. Only `perform` and the `on_` methods may change anything."""

    def __init__(self, battle: Battle, is_weighing_threat: bool = False) -> None:
        self._battle = battle
        self._mechanics = battle.rules.mechanics
        self._is_weighing_threat = is_weighing_threat
        self._is_open = False  # until it is, nothing may change
        self._actor = NOBODY
        self._unannounced = ""
        self._last_roll = (NOBODY, 0)
        self._natural: int | None = None  # the dice of the last roll, if no others await the log
        self._accuracies: dict[tuple[int, int], list[Item]] = {}  # asked while itemising
        self._wielder = NOBODY
        self._weapon: WeaponBase | None = None
        self._is_an_area = False
        self._attempt: Attempt | None = None  # from `roll_to_hit`, for the next `attack`
        self._knows_of_edge = False
        self._is_saving = False

    @property
    def round(self) -> int:
        return self._battle.round

    def name_of(self, unit: Unit) -> str:
        return self._battle.encounter.slots[unit.index].name

    def foes(self, unit: Unit) -> list[Unit]:
        """A unit's foes that are fighting."""
        units = self._battle.units
        foes = [each.index for each in units if each.side != unit.side and each.is_fighting()]
        return self._battle.in_fair_order(foes)

    def allies(self, unit: Unit) -> list[Unit]:
        """The other units of a unit's side that are fighting."""
        return [each for each in self._battle.units if is_fighting_ally(unit, each)]

    def distance(self, unit: Unit, other: Unit) -> int:
        """The distance in cells. Two in one area are 1 apart, and each border counts as 6."""
        board = self._battle.board
        steps = board.distance(unit.position, other.position)
        return max(1, CELLS_A_MOVE * steps) if board.kind == AREAS else steps

    def sees(self, unit: Unit, other: Unit) -> bool:
        return self._battle.board.sees(unit.position, other.position)

    def cover(self, unit: Unit, target: Unit) -> int:
        """The target's cover against this unit, from 0 for none to 3 for heavy."""
        return self._battle.board.cover_from(unit.position, target.position)

    def has(self, unit: Unit, condition: str) -> bool:
        return unit.has(self._condition(condition))

    def is_down(self, unit: Unit) -> bool:
        """Whether a unit has fallen, but is not dead."""
        return unit.status == DOWN

    def accuracy(self, unit: Unit, target: Unit) -> int:
        """What traits, conditions and abilities add to an attack."""
        battle, weapon = self._battle, self._wielded_by(unit)
        if battle.is_itemising:
            self._accuracies[unit.index, target.index] = ACCURACY.items(
                battle, unit, target, 0, TOTAL, weapon
            )
        return ACCURACY.of_attack(battle, unit, target, weapon, 0)

    def edge(self, unit: Unit, target: Unit) -> int:
        """1 if abilities give an attack advantage, -1 if disadvantage, and 0 if both or neither."""
        self._knows_of_edge = True
        return edge(self._battle, unit, target, self._weapon_of(unit))

    def chance_to_hit(
        self, unit: Unit, target: Unit, dice: Dice, bonus: int, against: int
    ) -> float:
        """The chance that `roll_to_hit` reaches `against`, before abilities change the roll."""
        once = self.odds(dice).at_least(against - bonus)
        return once + self.edge(unit, target) * once * (1.0 - once)

    def is_immune(self, unit: Unit, word: str) -> bool:
        """Whether a unit is immune to a condition, or to a rule such as "fear" or "criticals"."""
        known = self._mechanics.conditions
        if word not in IMMUNITIES and word not in known:
            raise ValueError(f"unknown immunity {word!r}; {suggest(word, [*IMMUNITIES, *known])}")
        is_proof = word in known and unit.is_immune_to(known[word])
        return is_proof or unit.is_flagged(IMMUNITIES.get(word, 0))

    def is_prevented(self, unit: Unit, what: str) -> bool:
        """Whether a condition prevents a unit's "actions", "reactions" or "moving"."""
        if what not in _PREVENTABLE:
            raise ValueError(f"nothing prevents {what!r}; {suggest(what, _PREVENTABLE)}")
        return unit.is_flagged(_PREVENTABLE[what])

    def odds(self, dice: Dice) -> Distribution:
        """The distribution of dice, with `at_least(n)`, `exactly(n)` and `mean()`."""
        check_odds_are_quick(dice, _formula(dice))
        return _formula(dice).distribution()

    def chance_to_save(self, unit: Unit, name: str, difficulty: int = 0) -> float:
        name, difficulty = self._save(name), self._difficulty(difficulty)
        if self._has_shared_saves():
            return saves.chance_to_save(
                self._battle, unit, name, difficulty, self._source_for(unit)
            )
        return self._mechanics.chance_to_save(self._battle, unit, name, difficulty)

    def foresee_attack(
        self, unit: Unit, target: Unit, chance: float, damage: Dice, damage_type: str = ""
    ) -> Forecast:
        """The forecast of an `attack` that hits with this chance."""
        bonus = DAMAGE_BONUS.of_attack(self._battle, unit, target, self._wielded_by(unit), 0)
        amounts = self.odds(damage).shifted(bonus)
        hit = self._foresee_damage(unit, target, amounts, damage_type)
        return hit.after(Forecast(float(chance)))

    def foresee_hurt(
        self, unit: Unit, target: Unit, chance: float, damage: Dice, damage_type: str = ""
    ) -> Forecast:
        """The forecast of `hurt` with this chance. Harm to the unit's own side counts against."""
        hit = self._foresee_damage(unit, target, self.odds(damage), damage_type)
        if target.side == unit.side and not self._is_downed(target):
            harm, hit = hit.harm, Forecast()
            hit.risk, hit.taken = (harm, 0.0) if target.index == unit.index else (0.0, harm)
        return hit.after(Forecast(float(chance)))

    def foresee_heal(self, unit: Unit, target: Unit, chance: float, amount: Dice) -> Forecast:
        """The forecast of `heal` with this chance."""
        forecast = Forecast(float(chance))
        score_healing(self._battle, unit.side, target, target.clone(), self.odds(amount), forecast)
        return forecast

    def foresee_condition(
        self, unit: Unit, target: Unit, chance: float, condition: str
    ) -> Forecast:
        """The forecast of `impose` with this chance."""
        forecast = Forecast(float(chance))
        if not self._is_weighing_threat:  # a condition's worth is itself a change of threat
            score_condition(self._battle, unit.side, target, self._condition(condition), forecast)
        return forecast

    def foresee_revive(self, unit: Unit, target: Unit, chance: float, amount: Dice) -> Forecast:
        """The forecast of `revive` with this chance."""
        self._require_dying("foresee_revive")
        forecast = Forecast(float(chance))
        if dying.can_rise(self._battle, target):
            dying.score_revival(self._battle, unit.side, target, self.odds(amount), forecast)
        return forecast

    def foresee_kill(self, unit: Unit, target: Unit, chance: float) -> Forecast:
        """The forecast of `kill` with this chance."""
        self._require_dying("foresee_kill")
        blow = Forecast()
        if self.is_down(target):
            dying.score_death(unit.side, target, 1.0, blow)
        elif target.is_active() and target.side != unit.side:
            blow.harm, blow.finish = target.staying_power(), 1.0
        elif target.is_active() and target.index == unit.index:
            blow.risk = target.staying_power()
        elif target.is_active():
            blow.taken = target.staying_power()
        return blow.after(Forecast(float(chance)))

    def foresee_first_aid(self, unit: Unit, target: Unit, chance: float) -> Forecast:
        """The forecast of keeping a downed unit from dying, with this chance. It stays down."""
        self._require_dying("foresee_first_aid")
        forecast = Forecast(float(chance))
        if self.is_down(target):
            dying.score_death(unit.side, target, -forecast.chance, forecast)
        return forecast

    def roll(self, unit: Unit, dice: Dice) -> int:
        """Roll the unit's own dice, which repeat with the seed. The next event logs them."""
        self._require_open()
        is_alone = self._battle.log is not None and not self._battle.log.rolled
        total = self._battle.roll_formula(unit.index, purposes.CHECK, _formula(dice))
        self._last_roll = (unit.index, total)
        self._natural = total - _formula(dice).constant if is_alone else None
        return total

    def check(self, unit: Unit, name: str, total: int, against: int | None = None) -> bool:
        """Log a roll, and return whether it is at least `against`."""
        self._require_open()
        is_passed = against is None or total >= against
        needed = NO_NUMBER if against is None else against
        seq = record_check(self._battle, unit, name, bool(is_passed), total, needed)
        if self._battle.is_itemising:
            self._itemise(seq, total, self._natural, [])
        return is_passed

    def intercept(self, unit: Unit, target: Unit) -> Unit:
        """The unit on whom an attack falls: its target, or an ally who steps in."""
        self._require_open()
        if not (self._battle.encounter.has_abilities and target.is_active()):
            return target
        return start_attack(self._battle, unit, target, self._weapon_of(unit))

    def roll_to_hit(
        self, unit: Unit, target: Unit, dice: Dice | Callable[[], int], bonus: int, against: int
    ) -> AttackRoll:
        """Roll an attack that must reach `against`, and let abilities change the roll.

        Advantage is the better of two rolls, but a function that rolls must apply `edge` itself.
        """
        self._require_open()
        battle = self._battle
        attempt = Attempt(unit, target, self._weapon_of(unit), operator.index(against))
        bonus = operator.index(bonus)

        def roll() -> None:
            edge = 0 if callable(dice) else self.edge(unit, target)
            natural = operator.index(dice()) if callable(dice) else self.roll(unit, dice)
            attempt.natural = self._natural
            if edge != 0 and not callable(dice):
                natural = (max if edge > 0 else min)(natural, self.roll(unit, dice))
                attempt.natural = natural - _formula(dice).constant
            attempt.total, attempt.faces = natural + bonus, battle.take_faces()

        roll()
        attempt.review(battle, roll)
        if attempt.seq == NO_CAUSE:
            battle.put_back_faces(attempt.faces)
            attempt.faces = []
        self._attempt = attempt
        return AttackRoll(attempt.total - bonus, attempt.total + attempt.change)

    def attack(
        self,
        unit: Unit,
        target: Unit,
        weapon: str,
        total: int,
        against: int,
        damage: Dice,
        damage_type: str = "",
        hits: bool | None = None,
        is_critical: bool = False,
    ) -> bool:
        """Log an attack, and deal its damage if it `hits`: by default, on `against` or more."""
        self._require_open()
        attempt, self._attempt = self._attempt, None
        if not (self._is_there(target) and self._can_reach(unit, target)):
            return False
        self._begin_effect()
        battle, outer = self._battle, self._battle.cause
        used = self._weapon_of(unit, weapon)
        if battle.encounter.has_abilities:
            used = of_type(used, plain_word(damage_type))
        if attempt is not None and (attempt.unit, attempt.target) == (unit, target):
            attempt.total, attempt.against = total - attempt.change, against
        else:
            attempt = Attempt(unit, target, used, against)
            attempt.total, attempt.natural = total, self._natural
            hits = self._review(attempt, weapon, hits)
        hits = attempt.total + attempt.change >= against if hits is None else hits
        self._conclude(attempt, weapon, bool(hits))
        if hits:
            rolled = self._amount(unit, damage)
            if battle.is_itemising:
                fixed = _formula(damage).constant if isinstance(damage, str) else rolled
                itemise_damage(battle, unit, target, rolled, [Item(weapon, fixed)], used)
            before = target.damage_taken
            rolled = DAMAGE_BONUS.of_attack(battle, unit, target, used, rolled)
            self._hurt(unit, target, rolled, damage_type, used)
            is_critical = bool(is_critical) and not target.is_flagged(NO_CRITICALS)
            announce_hit(battle, unit, target, used, target.damage_taken - before, is_critical)
        else:
            announce_miss(battle, unit, target, used)
        battle.cause = outer
        return hits

    def hurt(self, unit: Unit, target: Unit, damage: Dice, damage_type: str = "") -> None:
        """Deal damage with no attack, so traits' `damage` and `resistance` are not asked."""
        self._require_open()
        if target.is_exposed_to(unit):
            self._hurt(unit, target, damage, damage_type, self._wielded_by(unit))

    def heal(self, unit: Unit, target: Unit, amount: Dice) -> None:
        """Heal a target that has not fallen."""
        self._require_open()
        if target.is_active():
            self._begin_effect()
            heal(self._battle, unit, target, "healing", self._amount(unit, amount))

    def revive(self, unit: Unit, target: Unit, amount: Dice) -> bool:
        """Bring a downed target back with so many hp, and at least 1. Return whether it rose."""
        self._require_dying("revive")
        self._require_open()
        if not dying.can_rise(self._battle, target):
            return False
        self._begin_effect()
        dying.revive(self._battle, unit, target, self._amount(unit, amount))
        return True

    def kill(self, unit: Unit, reason: str = "") -> None:
        """Kill a unit that is standing or down. The log gives the reason."""
        self._require_dying("kill")
        self._require_open()
        if not isinstance(reason, str):
            raise TypeError("`kill` takes the unit that dies, and then a reason that is text")
        if self._is_there(unit):
            self._begin_effect()
            dying.kill(self._battle, unit, reason)

    def save(self, unit: Unit, name: str, difficulty: int = 0) -> bool:
        self._begin_effect()
        battle, name, difficulty = self._battle, self._save(name), self._difficulty(difficulty)
        if not self._has_shared_saves():
            return bool(self._mechanics.save(battle, unit, name, difficulty))
        cause = battle.cause
        is_made = saves.make_save(battle, unit, name, difficulty, self._source_for(unit))
        battle.cause = cause
        return is_made

    def impose(self, unit: Unit, condition: str, rounds: int = 0) -> None:
        """Give a unit a condition for so many rounds, or for good."""
        self._require_open()
        trait = self._condition(condition)
        if self._is_there(unit):
            self._begin_effect()
            self._battle.impose(unit, trait, 1, rounds, self._actor)

    def lift(self, unit: Unit, condition: str) -> None:
        self._require_open()
        if self.has(unit, condition):
            self._begin_effect()
            self._battle.lift(unit, self._condition(condition))

    def rout(self, unit: Unit) -> None:
        self._require_open()
        if unit.is_fighting():
            self._begin_effect()
            if unit.is_flagged(FEARLESS):
                self._battle.record("effect", unit.index, "immune", detail="fear")
            else:
                self._battle.set_status(unit, FLEEING, "morale")

    def offer(self, unit: Unit, target: Unit, name: str, forecast: Forecast, cost: int = 1) -> bool:
        """Ask the unit's agent whether it reacts, if it has the reaction points."""
        self._require_open()
        if not isinstance(forecast, Forecast):
            raise TypeError(f"a reaction needs a Forecast, not {forecast!r:.100}")
        reaction = SimpleReaction(name, lambda *_: forecast.after(Forecast()), cost)
        is_taken = reaction.offer(self._battle, unit, Event(target, unit), target.index)
        self._unannounced = "" if is_taken else self._unannounced
        return is_taken

    def _hurt(
        self, unit: Unit, target: Unit, damage: Dice, damage_type: str, weapon: WeaponBase | None
    ) -> None:
        if self._is_there(target):
            self._begin_effect()
            amount = max(0, self._amount(unit, damage))
            self._mechanics.hurt(
                self._battle, unit, target, amount, self._type(damage_type), weapon
            )

    def _review(self, attempt: Attempt, name: str, hits: bool | None) -> bool | None:
        """Let abilities change an attack that `roll_to_hit` did not roll. Return its `hits`."""
        battle, unit, target = self._battle, attempt.unit, attempt.target
        attempt.faces = battle.take_faces()
        attempt.declare(battle, name)
        is_certain = hits is not None and self._last_roll[0] == NOBODY
        if is_certain or not battle.encounter.has_abilities:
            return hits
        ignores_edge = self._wielded_by(unit) is not None and not self._knows_of_edge
        if ignores_edge and edge(battle, unit, target, attempt.weapon) != 0:
            raise ValueError(
                "this attack has advantage or disadvantage, "
                "so roll it with `table.roll_to_hit`, or apply `table.edge`"
            )
        if hits is not None:
            return attempt.overrule(battle, bool(hits))
        attempt.review(battle, cannot_roll_again)
        return None

    def _conclude(self, attempt: Attempt, name: str, hits: bool) -> None:
        """Count an attack and complete its row of the log, which is the cause of what follows."""
        battle, unit = self._battle, attempt.unit
        attempt.faces = attempt.faces + battle.take_faces()
        attempt.declare(battle, name)
        attempt.settle(battle, hits)
        unit.attacks += 1
        unit.hits += int(hits)
        if battle.is_itemising:
            items = self._accuracies.get((unit.index, attempt.target.index), [])
            self._itemise(
                attempt.seq, attempt.total, attempt.natural, items + attempt.items(battle)
            )

    def _itemise(self, seq: int, total: int, natural: int | None, items: list[Item]) -> None:
        """Log a roll's items. If it is of one `roll`, the rest of its total is a "bonus"."""
        log = self._battle.log
        if log is not None and log.rows[seq].faces and natural is not None:
            items = [Item("bonus", int(total) - natural - sum_of(items, TOTAL)), *items]
        log_items(self._battle, seq, items)

    def _wield(self, unit: Unit, weapon: WeaponBase | None, is_an_area: bool = False) -> None:
        """Name the weapon of the action that is being played or forecast."""
        self._wielder, self._weapon, self._is_an_area = unit.index, weapon, is_an_area

    def _wielded_by(self, unit: Unit) -> WeaponBase | None:
        return self._weapon if unit.index == self._wielder else None

    def _weapon_of(self, unit: Unit, name: str = "") -> WeaponBase:
        """The unit's weapon of that name, or else that of its action, or else a bare name."""
        wielded = self._wielded_by(unit)
        if wielded is not None and name in ("", wielded.name):
            return wielded
        if not self._battle.encounter.has_abilities:
            return _NO_WEAPON
        for weapon in self._battle.template_of(unit).every_weapon():
            if weapon.name == name:
                return weapon
        return wielded or WeaponBase(name, 0)

    def _can_reach(self, unit: Unit, target: Unit) -> bool:
        """Whether no effect keeps an attack from its target."""
        return target.is_exposed_to(unit) if self._is_an_area else unit.may_target(target)

    def _has_shared_saves(self) -> bool:
        """Whether abilities may change a save: once only, though one save calls for another."""
        return self._battle.encounter.has_abilities and not self._is_saving

    def _source_for(self, unit: Unit) -> Unit:
        """Whoever calls for a unit's save: the unit itself, outside another's action."""
        return unit if self._wielder in (NOBODY, unit.index) else self._battle.units[self._wielder]

    def _difficulty(self, given: int) -> int:
        return given if self._mechanics.saves_need_difficulty else 0

    def _open(self, actor: Unit | None, announced_as: str) -> None:
        self._is_open = True
        self._actor = NOBODY if actor is None else actor.index
        self._unannounced = announced_as

    def _close(self, name: str) -> None:
        """End a call, and log any dice that no event has claimed, lest the next event take them."""
        log, (roller, total) = self._battle.log, self._last_roll
        if log is not None and log.rolled and roller != NOBODY:
            self._battle.record("roll", roller, name, total=total)
        self._is_open = False

    def _require_open(self) -> None:
        if not self._is_open:
            raise RuntimeError(
                "forecasts ask this method too, so it cannot roll or change anything; "
                "do that in `perform` or an `on_` method"
            )

    def _has_dying(self) -> bool:
        return isinstance(self._mechanics, HomebrewMechanics) and self._mechanics.dying is not None

    def _require_dying(self, name: str) -> None:
        if not self._has_dying():
            raise ValueError(f"`table.{name}` {NEEDS_DYING}")

    def _is_downed(self, unit: Unit) -> bool:
        return unit.status == DOWN and self._has_dying()

    def _is_there(self, unit: Unit) -> bool:
        """Whether anything can still be done to a unit."""
        return unit.is_active() or self._is_downed(unit)

    def _foresee_damage(
        self, unit: Unit, target: Unit, amounts: Distribution, damage_type: str
    ) -> Forecast:
        hit = self._mechanics.forecast_hurt(
            self._battle, target, amounts, self._type(damage_type), self._wielded_by(unit)
        )
        if self._is_downed(target):
            share, hit = hit.harm / dying.A_DOWNED_ALLY, Forecast()
            dying.score_death(unit.side, target, share, hit)
        elif target.side == unit.side and self._has_dying():
            hit.dealt = -hit.dealt
        return hit

    def _begin_effect(self) -> None:
        self._require_open()
        if self._unannounced:
            battle, name, self._unannounced = self._battle, self._unannounced, ""
            battle.cause = battle.record("ability", self._actor, name, faces=NO_FACES)

    def _amount(self, unit: Unit, dice: Dice) -> int:
        if isinstance(dice, str):
            return self._battle.roll_formula(unit.index, purposes.DAMAGE, _formula(dice))
        return int(operator.index(dice))

    def _type(self, damage_type: str) -> str:
        known = self._mechanics.damage_types
        if damage_type and known and damage_type not in known:
            raise ValueError(f"unknown damage type {damage_type!r}; {suggest(damage_type, known)}")
        return damage_type

    def _save(self, name: str) -> str:
        if name not in self._mechanics.saves:
            raise ValueError(f"unknown save {name!r}; {suggest(name, self._mechanics.saves)}")
        return name

    def _condition(self, name: str) -> EffectDef:
        known = self._mechanics.conditions
        if name not in known:
            raise ValueError(f"unknown condition {name!r}; {suggest(name, known)}")
        return known[name]
