"""What an ability spends, and when it comes back: uses, a recharge, a rhythm, a shared pool."""

from __future__ import annotations

from typing import Final, final

from affray.sim.core.battle import Battle
from affray.sim.core.resources import FREE_OF_COST, LONG_REST, Cost, Resource, Resources
from affray.sim.core.units import Unit
from affray.sim.dice.streams import CHECK

RECHARGE_DIE: Final = 6
MOST_FREE_USES: Final = 30  # in a turn, of a free action that could regain what it spends
RETURNS: Final = ("turn_start", "round_start", "short_rest", "long_rest", "never")


@final
class Limits:
    """The limits of one ability, which all its levels share. 0 means no limit."""

    def __init__(self, name: str, uses: int, recharge: int, every: int, once_a_turn: bool) -> None:
        self.name = name
        self.recharge = recharge  # the least roll that brings its charge back
        self.every = every
        self.once_a_turn = once_a_turn
        self.cost = FREE_OF_COST
        self.is_scarce = uses > 0
        self._left = Resource(f"{name} times used", uses, LONG_REST, False, shows_spent=True)
        self._charge = Resource(f"{name} recharging", 1, bears_on_threat=False, shows_spent=True)
        # It takes all of these rounds, which come back one at a time.
        self._rested = Resource(f"{name} resting", every, bears_on_threat=False, is_public=False)
        self._turn = Resource(f"{name} this turn", 1, bears_on_threat=False, is_public=False)
        self.is_endless = False  # nothing but its `spend` keeps it from being used again at once
        self._free = Resource(
            f"{name} free uses",
            MOST_FREE_USES,
            bears_on_threat=False,
            is_public=False,
            shows_spent=True,
        )

    def declare(self, resources: Resources) -> None:
        kinds = [
            (self._left, self.is_scarce, 1),
            (self._charge, self.recharge > 0, 1),
            (self._rested, self.every > 0, self.every),
            (self._turn, self.once_a_turn, 1),
            (self._free, self.is_endless, 1),
        ]
        amounts = [(resources.declare(each), amount) for each, is_used, amount in kinds if is_used]
        for first, _ in amounts[:1]:
            first.limits = self.name if first.is_public else ""
        self.cost = Cost(amounts)

    def is_at_will(self, spends: Cost) -> bool:
        """Whether an ability with this whole cost can be used in every round."""
        return self.every <= 1 and all(
            each in (self._rested, self._turn) for each, _ in spends.amounts
        )

    def on_round(self, owner: Unit) -> None:
        if owner.amount(self._rested) < self.every:
            owner.add_amount(self._rested, 1)

    def on_any_turn(self, owner: Unit) -> None:
        if self.once_a_turn:
            owner.set_amount(self._turn, 1)

    def on_own_turn(self, battle: Battle, owner: Unit) -> None:
        if self.is_endless:
            owner.set_amount(self._free, MOST_FREE_USES)
        if self.recharge > 0 and owner.amount(self._charge) == 0:
            face = battle.roll(owner.index, CHECK, RECHARGE_DIE)
            outcome = "success" if face >= self.recharge else "failure"
            battle.record(
                "roll",
                owner.index,
                "recharge",
                detail=self.name,
                outcome=outcome,
                total=face,
                against=self.recharge,
            )
            owner.set_amount(self._charge, 1 if face >= self.recharge else 0)


def refill(owner: Unit, resources: list[Resource]) -> None:
    for resource in resources:
        owner.set_amount(resource, max(resource.maximum, owner.amount(resource)))
