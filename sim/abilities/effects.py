"""What an ability does to each unit that it affects."""

from __future__ import annotations

from typing import Final, final

from affray.sim.board.board import Board
from affray.sim.board.shapes import gap_squared
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import ACCURACY, DAMAGE_BONUS
from affray.sim.core.events import Stat
from affray.sim.core.options import Forecast
from affray.sim.core.units import ABSENT, FIGHTING, Unit
from affray.sim.core.zones import forecast_pushing
from affray.sim.dice.distribution import Distribution
from affray.sim.dice.notation import Formula
from affray.sim.dice.streams import DAMAGE
from affray.sim.forecast.scoring import score_change
from affray.sim.kit.healing import heal, score_healing

MODIFIERS: Final = ("attack", "defence", "damage", "armour")
# A summoned unit is worth more than the next round, which is all that other forecasts count.
_ROUNDS_IT_FIGHTS: Final = 4.0
_HARM_IT_DRAWS: Final = 0.3


class Effect:
    def __init__(self) -> None:
        self.is_own = False  # applied once to the ability's owner, whatever the targets

    def source_at(self, owner: Unit, centre: int) -> Unit:
        """The owner, or a stand-in for it, of an effect that spreads from a centre, if any."""
        return owner

    def apply(self, battle: Battle, owner: Unit, target: Unit) -> None:
        raise NotImplementedError

    def apply_preview(self, battle: Battle, owner: Unit, preview: Unit) -> None:
        """Change a preview of the target as the effect would change the target."""

    def forecast(self, battle: Battle, owner: Unit, target: Unit, forecast: Forecast) -> None:
        """Add the effect's worth to the owner's side. `harm` and `finish` are the target's loss."""
        preview = target.clone()
        self.apply_preview(battle, owner, preview)
        score_change(battle, owner.side, target, preview, 1.0, forecast)


@final
class Damage(Effect):
    def __init__(self, formula: Formula, damage_type: str, divisor: int = 1) -> None:
        super().__init__()
        self.formula = formula
        self.damage_type = damage_type
        self.divisor = divisor  # 2 for one who saves against half of it

    def size(self) -> float:
        return mean_of(self.formula) / self.divisor

    def apply(self, battle: Battle, owner: Unit, target: Unit) -> None:
        amount = max(0, battle.roll_formula(owner.index, DAMAGE, self.formula)) // self.divisor
        battle.rules.mechanics.hurt(battle, owner, target, amount, self.damage_type)

    def forecast(self, battle: Battle, owner: Unit, target: Unit, forecast: Forecast) -> None:
        rolls = self.formula.distribution()
        least = max(0, rolls.low) // self.divisor
        chances = [0.0] * (max(0, rolls.high) // self.divisor - least + 1)
        for rolled in range(rolls.low, rolls.high + 1):
            chances[max(0, rolled) // self.divisor - least] += rolls.exactly(rolled)
        hit = battle.rules.mechanics.forecast_hurt(
            battle, target, Distribution(least, chances), self.damage_type
        )
        most = target.staying_power() if target.is_active() else 1.0
        forecast.harm = min(most, forecast.harm + hit.harm)
        forecast.finish += (1.0 - forecast.finish) * hit.finish


@final
class Healing(Effect):
    def __init__(self, name: str, formula: Formula) -> None:
        super().__init__()
        self.name = name
        self.formula = formula

    def size(self) -> float:
        return mean_of(self.formula)

    def apply(self, battle: Battle, owner: Unit, target: Unit) -> None:
        rolled = battle.roll_formula(owner.index, DAMAGE, self.formula)
        heal(battle, owner, target, self.name, rolled)

    def forecast(self, battle: Battle, owner: Unit, target: Unit, forecast: Forecast) -> None:
        rolls = self.formula.distribution()
        score_healing(battle, owner.side, target, target.clone(), rolls, forecast)


def gain(forecast: Forecast, owner: Unit, target: Unit, staying_power: float) -> None:
    if target.side == owner.side:
        forecast.taken -= staying_power
    else:
        forecast.dealt -= staying_power


def is_offence(modifier: str) -> bool:
    return modifier in ("attack", "damage")


def stat_of(modifier: str) -> Stat:
    return ACCURACY if modifier in ("attack", "defence") else DAMAGE_BONUS


def mean_of(formula: Formula) -> float:
    """A formula's mean, for telling which of two effects is the stronger."""
    return round(formula.distribution().mean(), 6)


@final
class Push(Effect):
    """Pushes a unit straight away from the owner until it is blocked. This provokes nothing."""

    def __init__(self, cells: int) -> None:
        super().__init__()
        self.cells = cells

    def source_at(self, owner: Unit, centre: int) -> Unit:
        if centre < 0:
            return owner
        source = owner.clone()
        source.position = centre
        return source

    def _route(self, battle: Battle, owner: Unit, target: Unit) -> list[int]:
        board = battle.board
        route: list[int] = []
        cell = target.position
        for _ in range(self.cells):
            further = [
                (
                    board.off_line(owner.position, target.position, onward),
                    battle.tiebreak(target.index, onward),
                    onward,
                )
                for onward in board.positions[cell].touching
                if _is_further(board, owner.position, cell, onward)
            ]
            onward = min(further)[2] if further else cell
            if (
                onward not in board.positions[cell].neighbours
                or battle.router.holder(battle, target, onward) is not None
                or battle.rules.mechanics.stops_a_push(battle, target, cell, onward)
            ):
                break
            cell = onward
            route.append(cell)
        return route

    def apply(self, battle: Battle, owner: Unit, target: Unit) -> None:
        for cell in self._route(battle, owner, target):
            origin = target.position
            if battle.encounter.has_zones and not (
                target.is_active() and cell in battle.board.positions[origin].neighbours
            ):
                break  # a zone or a trap has felled it, moved it or walled it in
            battle.move(target, cell, "pushed")

    def apply_preview(self, battle: Battle, owner: Unit, preview: Unit) -> None:
        preview.position = [preview.position, *self._route(battle, owner, preview)][-1]

    def forecast(self, battle: Battle, owner: Unit, target: Unit, forecast: Forecast) -> None:
        if battle.zones:
            forecast_pushing(battle, target, self._route(battle, owner, target), forecast)
        change = Forecast()
        super().forecast(battle, owner, target, change)
        # Attacks that no longer reach a pushed foe fall on another, or when it comes back.
        if target.side == owner.side or change.dealt > change.taken:
            forecast.dealt += change.dealt
            forecast.taken += change.taken


def _is_further(board: Board, origin: int, position: int, onward: int) -> bool:
    if board.has_layers and board.span(origin, position) == 0:  # a body over a burst's centre
        return gap_squared(board, origin, onward) > gap_squared(board, origin, position)
    return board.span(origin, onward) > board.span(origin, position)


@final
class Summons(Effect):
    """Calls units that the encounter holds in reserve for the owner."""

    def __init__(self, creature: str, count: int) -> None:
        super().__init__()
        self.is_own = True
        self.creature = creature
        self.count = count

    def _called(self, battle: Battle, owner: Unit) -> list[Unit]:
        slots = battle.encounter.slots
        return [
            unit
            for unit in battle.units
            if unit.status == ABSENT
            and slots[unit.index].summoner == owner.index
            and slots[unit.index].creature == self.creature
        ][: self.count]

    def apply(self, battle: Battle, owner: Unit, target: Unit) -> None:
        for unit in self._called(battle, owner):
            battle.bring_in(unit, owner.position)

    def forecast(self, battle: Battle, owner: Unit, target: Unit, forecast: Forecast) -> None:
        for unit in self._called(battle, owner):
            preview = unit.clone()
            preview.position = owner.position
            preview.status = FIGHTING
            arrival = Forecast()
            score_change(battle, owner.side, unit, preview, 1.0, arrival)
            forecast.dealt += _ROUNDS_IT_FIGHTS * arrival.dealt
            forecast.taken -= _HARM_IT_DRAWS
