"""What every system's units have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64, mypyc_attr

from affray.sim.core import effects as lasting
from affray.sim.core.effects import NO_EFFECTS, ActiveEffect, EffectDef, Effects
from affray.sim.core.resources import NO_STOCK, Cost, Resource, Stock
from affray.sim.core.restrictions import BLOCKS_EFFECTS, CUT_OFF, SPARES_SOURCE, SWALLOWED
from affray.sim.core.traits import Trait, TraitSet
from affray.sim.core.weapons import Blow

if TYPE_CHECKING:
    from affray.sim.core.encounter import UnitTemplate

NOBODY: Final = -1

FIGHTING: Final = 0
FLEEING: Final = 1
FLED: Final = 2
SURRENDERED: Final = 3
ABSENT: Final = 4  # yet to arrive or be summoned, or left behind after an earlier fight
DOWN: Final = 5
DEAD: Final = 6
STATUS_NAMES: Final = ("fighting", "fleeing", "fled", "surrendered", "absent", "down", "dead")

UNHURT: Final[tuple[str, ...]] = ()


@final
class UnitKey:
    """A cache key for all units that are alike, apart from their place and `health_key`."""

    def __init__(self, serial: int, traits: TraitSet, state_key: int) -> None:
        self.serial: i64 = serial
        self.traits = traits
        self.state_key = state_key
        self.with_other_traits: dict[TraitSet, UnitKey] = {}


@final
class Form:
    """The creature that a unit has become, and the unit as it was when it `left` each form."""

    def __init__(self, template: UnitTemplate, left: dict[UnitTemplate, Unit]) -> None:
        self.template = template
        self.left = left
        # The share of health that it brought to this form, and what its whole points made of that.
        self.brought = 1.0
        self.rounded = 1.0
        self.has_its_own_health = False  # so the unit leaves it with the health that it brought

    def true_share(self, health: float) -> float:
        """A share of health in this form, without what rounding gave or took on the way in."""
        if self.has_its_own_health:
            return self.brought
        if health > self.rounded:
            return 1.0 - (1.0 - self.brought) * (1.0 - health) / (1.0 - self.rounded)
        return self.brought if health == self.rounded else self.brought * health / self.rounded


@mypyc_attr(acyclic=True)
class Unit:
    """A creature in one battle.

    It refers to other units by index, and its containers are replaced, never changed in place:
    that is what makes a clone cheap.
    """

    def __init__(self, index: int, side: int, traits: TraitSet) -> None:
        self.index = index
        self.side = side
        self.traits = traits
        self.effects = NO_EFFECTS
        self.stock = NO_STOCK
        self.hurt_by = UNHURT  # the types of damage since its last turn began, where abilities ask
        self.last_blow: Blow | None = None  # kept only in a fight with abilities
        self.turn_origin: i64 = -1  # where its turn began, while it lasts, if it has abilities
        self.laid_before_turn: i64 = 0  # the last effect's serial when its latest turn began
        self.form: Form | None = None
        self.status = FIGHTING
        self.position = -1  # its cell, body and altitude in one number: see `bodies`
        self.board_size: i64 = 1
        self.size_rank: i64 = 0  # foes two or more apart pass through each other's cells
        self.last_seen = -1  # while it is hidden, the cell where its foes lost sight of it
        self.action_points = 0
        self.reaction_points = 0
        self.movement = 0  # half cells left this turn, where moving is not paid in action points
        self.grappling = NOBODY  # whom it holds
        self.damage_dealt = 0
        self.damage_taken = 0
        self.attacks = 0
        self.hits = 0
        self.fell_in = -1  # the round in which it first fell
        self.cache_key: UnitKey | None = None  # as last worked out by `ThreatCache`

    @property
    def cell(self) -> int:
        """The cell where it stands, the top left one if it covers several. For users' code."""
        return self.position % self.board_size if self.position >= 0 else self.position

    def health(self) -> float:
        """The share left of what the character sheet tracks, from 0 to 1."""
        raise NotImplementedError

    def staying_power(self) -> float:
        """The share left of all that keeps the unit fighting. Forecasts count harm in this."""
        return self.health()

    def reach(self) -> int:
        """The range of the weapon that the unit would use, in cells or areas."""
        raise NotImplementedError

    def guarded_reach(self) -> int:
        """The distance beyond which a foe provokes nothing from the unit."""
        return self.reach()

    # With traits, effects and stock, these three hold all of a unit that `Rules.threat` may read.

    def stat_block(self) -> object:
        """The unit's character sheet, which like units share."""
        raise NotImplementedError

    def state_key(self) -> int:
        """A key for the unit's seldom-changing state as an attacker or a target."""
        return 0

    def health_key(self) -> int:
        """A key, not below 0, for the rest of the unit's state as a target."""
        return 0

    def resources(self) -> dict[str, int]:
        """Everything that the unit can run out of, by name."""
        stock = self.stock
        names = [effect.definition.name for effect in self.effects]
        names += [each.name for each in stock.declared if each.is_public]
        counts = {name: self.count(name) for name in [*names, *stock.own_counts]}
        return {
            **{name: count for name, count in counts.items() if count != 0},
            "action_points": self.action_points,
            "reaction_points": self.reaction_points,
            "movement": self.movement,
        }

    def clone(self) -> Unit:
        raise NotImplementedError

    def copy_into(self, twin: Unit) -> None:
        twin.traits = self.traits
        twin.effects = self.effects
        twin.stock = self.stock
        twin.hurt_by = self.hurt_by
        twin.last_blow = self.last_blow
        twin.turn_origin = self.turn_origin
        twin.laid_before_turn = self.laid_before_turn
        twin.form = self.form
        twin.status = self.status
        twin.position = self.position
        twin.board_size = self.board_size
        twin.last_seen = self.last_seen
        twin.action_points = self.action_points
        twin.reaction_points = self.reaction_points
        twin.movement = self.movement
        twin.grappling = self.grappling
        twin.damage_dealt = self.damage_dealt
        twin.damage_taken = self.damage_taken
        twin.attacks = self.attacks
        twin.hits = self.hits
        twin.fell_in = self.fell_in
        twin.cache_key = self.cache_key

    def is_fighting(self) -> bool:
        return self.status == FIGHTING

    def is_active(self) -> bool:
        """Whether the unit is fighting or fleeing, and so takes up room and can be attacked."""
        return self.status <= FLEEING

    def has_fallen(self) -> bool:
        return self.status >= DOWN

    def is_gone(self) -> bool:
        """Whether the unit has fallen, and is not due to rise."""
        return self.has_fallen() and not any(each.definition.is_a_return for each in self.effects)

    def is_hidden(self) -> bool:
        return self.last_seen >= 0

    def is_hidden_from(self, side: int) -> bool:
        return self.last_seen >= 0 and side != self.side

    def position_known_to(self, side: int) -> int:
        return self.last_seen if self.is_hidden_from(side) else self.position

    def has(self, trait: Trait) -> bool:
        return self.traits.has(trait)

    def is_flagged(self, flags: i64) -> bool:
        """Whether the unit has any of these `restrictions` or immunities."""
        return self.traits.flags & flags != 0

    def is_immune_to(self, definition: EffectDef) -> bool:
        return self.is_flagged(BLOCKS_EFFECTS) and definition in self.traits.blocked

    def may_target(self, other: Unit) -> bool:
        """Whether no effect on either of two units keeps this one from aiming at the other."""
        if (self.traits.flags | other.traits.flags) & (SPARES_SOURCE | SWALLOWED | CUT_OFF) == 0:
            return True
        if self.index == other.index:
            return True
        for effect in self.effects:
            flags = effect.definition.flags
            is_source = effect.source == other.index
            if flags & SPARES_SOURCE != 0 and is_source and other.side != self.side:
                return False
        return self.is_exposed_to(other) and other.is_exposed_to(self)

    def is_exposed_to(self, other: Unit) -> bool:
        """False if the unit is inside some third unit, or cut off from all."""
        if self.is_flagged(SWALLOWED | CUT_OFF) and other.index != self.index:
            if self.is_flagged(CUT_OFF):
                return False
            for effect in self.effects:
                if effect.definition.flags & SWALLOWED != 0 and effect.source != other.index:
                    return False
        return True

    def is_like(self, other: Unit) -> bool:
        """Whether a clone still has the effects and the stock of the unit that it was made from."""
        return self.effects is other.effects and self.stock is other.stock

    # Effects. These change a unit silently, as a forecast does a preview; rules ask the `Battle`.

    def stacks(self, definition: EffectDef) -> int:
        return lasting.stacks_of(self.effects, definition)

    def effect(self, definition: EffectDef) -> ActiveEffect | None:
        """The unit's earliest instance of an effect, if any."""
        for effect in self.effects:
            if effect.definition is definition:
                return effect
        return None

    def set_effects(self, effects: Effects, changed: EffectDef) -> None:
        self.effects = effects
        self.cache_key = None
        is_held = self.effect(changed) is not None
        self.traits = self.traits.plus(changed) if is_held else self.traits.minus(changed)

    def add_effect(self, effect: ActiveEffect) -> None:
        if not self.is_immune_to(effect.definition):
            self.set_effects(lasting.with_effect(self.effects, effect), effect.definition)

    def set_stacks(self, definition: EffectDef, stacks: int) -> None:
        """Give the unit so many permanent stacks of an effect, in place of any that it has."""
        self.set_effects(lasting.without(self.effects, definition), definition)
        self.add_stacks(definition, max(0, stacks))

    def add_stacks(self, definition: EffectDef, stacks: int) -> None:
        if stacks > 0:
            self.add_effect(ActiveEffect(definition, NOBODY, stacks))
        elif stacks < 0:
            fewer = lasting.with_fewer_stacks(self.effects, definition, -stacks)
            self.set_effects(fewer, definition)

    # Resources

    def amount(self, resource: Resource) -> int:
        return self.stock.amount(resource)

    def set_amount(self, resource: Resource, amount: int) -> None:
        self._restock(self.stock.with_amount(resource, amount))

    def add_amount(self, resource: Resource, amount: int) -> None:
        self.set_amount(resource, self.amount(resource) + amount)

    def can_pay(self, cost: Cost) -> bool:
        return cost.is_met_by(self.stock)

    def pay(self, cost: Cost) -> None:
        self._restock(cost.taken_from(self.stock))

    def _restock(self, stock: Stock) -> None:
        if stock is not self.stock:
            self.cache_key = self.cache_key if stock.has_threat_key_of(self.stock) else None
            self.stock = stock

    # By name, for users' rules and agents. The engine's own rules never ask by name.

    def count(self, name: str) -> int:
        """A number that users' rules have set, or else the resources and stacks of that name."""
        if name in self.stock.own_counts:
            return self.stock.own_counts[name]
        return self.stock.count(name) + self.stacks_called(name)

    def set_count(self, name: str, amount: int) -> None:
        for effect in self.effects:
            if effect.definition.is_homebrew and effect.definition.name == name:
                self.add_stacks(effect.definition, amount - self.stacks(effect.definition))
                return
        self._restock(self.stock.with_count(name, amount))

    def stacks_called(self, name: str) -> int:
        stacks = 0
        for definition in self.definitions():
            stacks += self.stacks(definition) if definition.name == name else 0
        return stacks

    def definitions(self) -> list[EffectDef]:
        """The definitions of the unit's effects, each once."""
        definitions: list[EffectDef] = []
        for effect in self.effects:
            if effect.definition not in definitions:
                definitions.append(effect.definition)
        return definitions

    def counters(self) -> int:
        """How many conditions, counts and the like the unit has."""
        effects = len(self.definitions()) if self.effects else 0
        return effects + self.stock.size() + len(self.hurt_by)
