"""Resources: ammunition, uses, points, and the counters that rules keep on a unit."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import mypyc_attr

# The rests between two fights. A resource names the least of them that refreshes it.
NO_REST: Final = 0
SHORT_REST: Final = 1
LONG_REST: Final = 2
RESTS: Final = ("none", "short", "long")
NEVER: Final = 3

_UNDECLARED: Final = 1 << 30
_NO_COUNTS: Final[dict[str, int]] = {}


@final
class Resource:
    """Something that a unit has an amount of. It starts at `maximum`; a counter's is 0.

    The name is for users' rules, which can read and set it if it `is_public`. They see what has
    been spent of one that `shows_spent`. Until it is declared, every unit has none of it.
    """

    def __init__(
        self,
        name: str,
        maximum: int = 0,
        refresh: int = NO_REST,
        bears_on_threat: bool = True,
        is_public: bool = True,
        shows_spent: bool = False,
        limits: str = "",
    ) -> None:
        self.name = name
        self.maximum = maximum
        self.refresh = refresh
        self.bears_on_threat = bears_on_threat
        self.is_public = is_public
        self.shows_spent = shows_spent
        self.limits = limits  # the ability, weapon or item by whose name a file can spend it
        self.slot = _UNDECLARED
        self.is_written = False  # it is among a creature's `resources`
        self.ceiling = maximum  # the most that an ability can bring it to
        self.plenty: int = _UNDECLARED  # more than this changes no threat

    def shown(self, amount: int) -> int:
        """Convert an amount to what users see, or back."""
        return self.maximum - amount if self.shows_spent else amount


@final
@mypyc_attr(acyclic=True)
class Stock:
    """How much a unit or a side has of each resource. It never changes, so clones share it."""

    def __init__(
        self, declared: list[Resource], amounts: list[int], own_counts: dict[str, int]
    ) -> None:
        self.declared = declared
        self.amounts = amounts  # by slot
        self.own_counts = own_counts  # what users' rules keep, apart from all that is declared
        self._threat_key: object = None

    def amount(self, resource: Resource) -> int:
        return self.amounts[resource.slot] if resource.slot < len(self.amounts) else 0

    def with_amount(self, resource: Resource, amount: int) -> Stock:
        if amount == self.amount(resource):
            return self
        amounts = self.amounts.copy()
        amounts[resource.slot] = amount
        changed = Stock(self.declared, amounts, self.own_counts)
        if min(amount, self.amount(resource)) >= resource.plenty or not resource.bears_on_threat:
            changed._threat_key = self._threat_key
        return changed

    def with_count(self, name: str, count: int) -> Stock:
        for resource in self.declared:
            if resource.is_public and resource.name == name:
                return self.with_amount(resource, resource.shown(count))
        return Stock(self.declared, self.amounts, {**self.own_counts, name: count})

    def count(self, name: str) -> int:
        """The total of the public resources of that name."""
        count = 0
        for resource in self.declared:
            if resource.is_public and resource.name == name:
                count += resource.shown(self.amount(resource))
        return count

    def size(self) -> int:
        """How many of the stock's numbers are not 0, as users would see them."""
        size = 0
        for resource in self.declared:
            size += 1 if resource.shown(self.amount(resource)) != 0 else 0
        if len(self.own_counts) > 0:
            for count in self.own_counts.values():
                size += 1 if count != 0 else 0
        return size

    def threat_key(self) -> object:
        if self._threat_key is None:
            bearing = [each for each in self.declared if each.bears_on_threat]
            amounts = [min(each.plenty, self.amount(each)) for each in bearing]
            self._threat_key = repr((amounts, sorted(self.own_counts.items())))  # hashed only once
        return self._threat_key

    def has_threat_key_of(self, other: Stock) -> bool:
        """A quick test, which may miss that two stocks have the same key."""
        return self._threat_key is not None and self._threat_key is other._threat_key

    def after_rest(self, earlier: Stock, rest: int) -> Stock:
        """A fresh stock, less what its `earlier` self had spent and the rest does not refresh."""
        amounts = [
            earlier.amounts[each.slot] if rest < each.refresh else self.amounts[each.slot]
            for each in self.declared
        ]
        return Stock(self.declared, amounts, self.own_counts)


NO_STOCK: Final = Stock([], [], _NO_COUNTS)


@final
class Resources:
    """What a system declares for all its units, or a creature for its own, each in a slot."""

    def __init__(self) -> None:
        self.full = NO_STOCK
        self._is_extended = False

    def declare(self, resource: Resource) -> Resource:
        if self._is_extended or resource.slot != _UNDECLARED:
            raise ValueError(f"{resource.name!r} is declared twice, or after a creature was built")
        full = self.full
        resource.slot = len(full.declared)
        self.full = Stock([*full.declared, resource], [*full.amounts, resource.maximum], _NO_COUNTS)
        return resource

    def counter(self, name: str) -> Resource:
        """Declare a number that a rule keeps for itself, hidden from users' counts."""
        return self.declare(Resource(name, is_public=False))

    def extended(self) -> Resources:
        """A copy, whose further resources take the slots after these."""
        self._is_extended = True
        copy = Resources()
        copy.full = self.full
        return copy


@final
class Cost:
    """An amount of each of some resources. Action points are not among them."""

    def __init__(self, amounts: list[tuple[Resource, int]]) -> None:
        self.amounts = amounts

    def is_met_by(self, stock: Stock) -> bool:
        for resource, amount in self.amounts:
            if stock.amount(resource) < amount:
                return False
        return True

    def taken_from(self, stock: Stock) -> Stock:
        for resource, amount in self.amounts:
            stock = stock.with_amount(resource, stock.amount(resource) - amount)
        return stock


FREE_OF_COST: Final = Cost([])


def one_of_each(*resources: Resource) -> Cost:
    return Cost([(resource, 1) for resource in resources])
