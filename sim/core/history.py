"""What a fork is rebuilt from: the last snapshot, and the choices made since."""

from __future__ import annotations

from typing import TYPE_CHECKING, final

from affray.sim.core.options import Option
from affray.sim.dice.streams import Dice

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle


@final
class Choice:
    def __init__(self, unit: int, option: Option, is_secret: bool) -> None:
        self.unit = unit
        self.option = option
        self.is_secret = is_secret


@final
class History:
    """No snapshot is taken while a declaration is secret, so a fork can always make it anew."""

    def __init__(self, snapshot: Battle) -> None:
        self.snapshot = snapshot
        self.choices: list[Choice] = []
        self.secretive: list[int] = []  # the units whose declarations are not yet revealed

    def note(self, unit: int, option: Option, is_secret: bool) -> None:
        self.choices.append(Choice(unit, option, is_secret))
        if is_secret and unit not in self.secretive:
            self.secretive.append(unit)


@final
class ForkScript:
    """The way from a snapshot to the point of a fork, and what changes there."""

    def __init__(
        self, options: list[Option], anew: list[int], side: int, dice: Dice | None
    ) -> None:
        self.options = options  # the next one is last
        self.anew = anew  # the units whose secret choices go to their stand-in agents
        self.side = side  # who forks
        self.dice = dice  # for the future; None keeps the parent's, and its secrets
