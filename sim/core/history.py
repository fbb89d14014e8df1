"""What a fork is rebuilt from. A fork can always have its foes' secret choices made again."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from affray.sim.core.options import Option
from affray.sim.dice.streams import Dice

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle


@final
class PastChoice:
    def __init__(self, unit: int, option: Option, is_secret: bool) -> None:
        self.unit = unit
        self.option = option
        self.is_secret = is_secret


@final
class History:
    """A snapshot and the choices since. None is taken while a declaration is secret."""

    def __init__(self, snapshot: Battle) -> None:
        self.snapshot = snapshot
        self.choices: list[PastChoice] = []
        self.undisclosed: list[int] = []  # the units whose declarations are not yet revealed

    def note(self, unit: int, option: Option, is_secret: bool) -> None:
        self.choices.append(PastChoice(unit, option, is_secret))
        if is_secret and unit not in self.undisclosed:
            self.undisclosed.append(unit)


@final
class ForkScript:
    """The choices that lead from a snapshot to a fork's decision, and what changes there."""

    def __init__(
        self, options: list[Option], redecided: list[int], side: int, dice: Dice | None
    ) -> None:
        self.options = options  # the next one is last
        self.redecided = redecided  # the units whose secret choices go to their stand-in agents
        self.side = side  # who forks
        self.dice = dice  # for the future; None keeps the parent's, and its secrets
