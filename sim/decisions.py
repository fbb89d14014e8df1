"""Decisions: whatever a player would choose goes to the unit's agent as legal options."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, final

from mypy_extensions import mypyc_attr

from affray.sim.events import Event
from affray.sim.objectives import Objective
from affray.sim.options import (
    DECLINE,
    PASS,
    PLAIN,
    Action,
    Forecast,
    Option,
    Reaction,
    Response,
    best_forecast,
)
from affray.sim.units import NOBODY, Unit

if TYPE_CHECKING:
    from affray.sim.battle import Battle

ACTION: Final = "action"  # what to do
TARGET: Final = "target"  # whom or where
REACTION: Final = "reaction"
EFFECT: Final = "effect"  # what a success does
DETAIL: Final = "detail"  # any other choice within a rule: dice, order, facing

_NO_ACTIONS: Final[list[Action[Any]]] = []
_NO_OPTIONS: Final[list[Option]] = []


@final
@mypyc_attr(acyclic=True)
class Decision:
    """A choice for one unit. Outside a menu of actions, the first option is the plainest.

    The options of a menu are worked out only if asked for: an agent that knows what it wants can
    `find` it, and pays for nothing else.
    """

    def __init__(self, battle: Battle, unit: Unit, kind: str) -> None:
        self.battle = battle
        self.unit = unit  # while it declares ahead, a clone that has done what it declared
        self.kind = kind
        self.menu = _NO_ACTIONS
        self.event: Event[Any] | None = None  # what a reaction would answer
        self.is_secret = False
        self.declared = _NO_OPTIONS  # the unit's earlier declarations this round
        self._options: list[Option] | None = None
        self._found: list[Option] | None = None

    def among(self, options: list[Option]) -> Decision:
        self._options = options
        return self

    def options(self) -> list[Option]:
        if self._options is None:
            options: list[Option] = []
            for action in self.menu:
                if not self._is_usable(action):
                    continue
                if not action.asks_further:
                    options.extend(action.options(self.battle, self.unit))
                elif action.has_options(self.battle, self.unit):
                    option = Option(action, action.cost)
                    option.is_open = True
                    options.append(option)
            self._options = options
        return self._options

    def find(self, tags: int, target: Unit | None = None) -> Option | None:
        """The first legal option with all of `tags`: aimed at `target`, or needing no target."""
        if not self.menu:
            for option in self.options():
                if option.action.tags & tags == tags and (
                    target is None or option.target == target.index
                ):
                    return option
        for action in self.menu:
            if action.tags & tags != tags or action.asks_further == (target is None):
                continue
            if not self._is_usable(action):
                continue
            if target is None:
                listed = action.options(self.battle, self.unit)
                found = listed[0] if listed else None
            else:
                found = action.aim(self.battle, self.unit, target)
            if found is not None and (found.is_plain or not tags & PLAIN):
                if self._found is None:
                    self._found = [found]
                else:
                    self._found.append(found)
                return found
        return None

    def _is_usable(self, action: Action[Any]) -> bool:
        return action.cost <= self.unit.action_points and action.is_ready(self.battle, self.unit)

    def has_offered(self, option: Option) -> bool:
        if self._found is not None:
            for found in self._found:
                if found is option:
                    return True
        if self._options is not None:
            for listed in self._options:
                if listed is option:
                    return True
        return False

    def objectives(self) -> list[Objective]:
        """Its side's, each with its `progress` and its `distance` from a cell."""
        return [each for each in self.battle.encounter.objectives if each.side == self.unit.side]

    def follow_ups(self, option: Option) -> list[Option]:
        """The options that an open one leads to."""
        return option.action.options(self.battle, self.unit) if option.is_open else [option]

    def forecast(self, option: Option) -> Forecast:
        """An open option has the forecast of its best follow-up."""
        action = option.action
        if action.tags & PASS:
            return Forecast()
        if isinstance(action, Response):
            return action.forecast_response(self.battle, self.unit, self.event, option)
        return best_forecast(self.battle, self.unit, self.follow_ups(option))


class Agent:
    """Plays units. This is the engine's own interface, which only compiled code can subclass."""

    def __init__(self, name: str, version: int, forks: bool = False) -> None:
        self.name = name
        self.version = version
        self.forks = forks  # snapshots are taken only for an agent that may fork

    def choose(self, decision: Decision) -> Option:
        raise NotImplementedError


@final
class FunctionAgent(Agent):
    """Lets plain Python choose. A decision with one option is not put to it."""

    def __init__(
        self, name: str, function: Callable[[Decision], Option], forks: bool = False
    ) -> None:
        super().__init__(name, 0, forks)
        self.function = function

    def choose(self, decision: Decision) -> Option:
        options = decision.options()
        return options[0] if len(options) == 1 else self.function(decision)


def choose_action(
    battle: Battle, unit: Unit, menu: list[Action[Any]], declared: list[Option] | None = None
) -> Option:
    """Ask what to do, then whom or where. With `declared`, the choice is a secret declaration."""
    decision = Decision(battle, unit, ACTION)
    decision.menu = menu
    option = _decide_with(battle, decision, declared)
    if option.is_open:
        further = Decision(battle, unit, TARGET).among(option.action.options(battle, unit))
        option = _decide_with(battle, further, declared)
    return option


def _decide_with(battle: Battle, decision: Decision, declared: list[Option] | None) -> Option:
    if declared is not None:
        decision.is_secret = True
        decision.declared = declared
    return battle.decide(decision)


def choose(
    battle: Battle, unit: Unit, kind: str, options: list[Option], event: Event[Any] | None = None
) -> Option:
    """Ask the unit's agent, unless there is only one option. List the plainest first."""
    if len(options) == 1:
        return options[0]
    decision = Decision(battle, unit, kind).among(options)
    decision.event = event
    return battle.decide(decision)


def offer_reaction(
    battle: Battle,
    unit: Unit,
    reaction: Reaction[Any, Any],
    event: Event[Any],
    target: int = NOBODY,
) -> bool:
    """Offer a reaction that the unit can pay for. If taken, it is paid and causes what follows."""
    if reaction.cost > unit.reaction_points:
        return False
    options = [Option(DECLINE, 0), Option(reaction, reaction.cost, target)]
    if reaction.tags & PLAIN:
        options.reverse()
    if choose(battle, unit, REACTION, options, event).action is DECLINE:
        return False
    unit.reaction_points -= reaction.cost
    battle.cause = battle.record("reaction", unit.index, reaction.name, target)
    return True
