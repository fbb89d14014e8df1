"""Zones: regions of the board that change its ground for a time, or harm whoever is in them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from affray.sim.board.bodies import IN_REACH, ON_GROUND
from affray.sim.board.patches import GroundChange, Patch
from affray.sim.core.agenda import BEFORE_ALL, EXPIRY, Entry
from affray.sim.core.events import Event
from affray.sim.core.options import Forecast
from affray.sim.core.units import DOWN, NOBODY, Unit

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle


class ZoneDef:
    """A kind of zone. `sim.abilities` supplies its harm. The board's own has no `change`."""

    def __init__(self, name: str, number: int, change: GroundChange | None) -> None:
        self.name = name
        self.number = number  # among the encounter's kinds of zone and hazards
        self.change = change
        self.has_effects = False
        self.reaches_fliers = change is not None and change.harms_fliers

    def strike(self, battle: Battle, unit: Unit, owner: int, parent: int) -> None:
        """Apply the zone's effects to a unit. Those that last end with the effect `parent`."""

    def forecast(self, battle: Battle, unit: Unit) -> Forecast:
        """The `harm` and `finish` of one strike, with any other hindrance as `taken`."""
        return Forecast()


class Hazard:
    """Something that the place does. `sim.abilities` supplies what."""

    def start_round(self, battle: Battle) -> None:
        """Act, if it is due."""

    def notice(self, battle: Battle, unit: Unit) -> None:
        """Act, if a unit's step has set it off."""


@final
class Zone:
    """One laying of a zone. It never changes, so clones of a battle share it."""

    def __init__(self, definition: ZoneDef, cells: list[int], owner: int, serial: int) -> None:
        self.definition = definition
        self.cells = cells
        self.owner = owner
        self.serial = serial
        self.parent = 0  # the serial of the concentration that it ends with
        self._mask = set(cells)

    def holds(self, battle: Battle, position: int) -> bool:
        board = battle.board
        if position < board.size:
            return position in self._mask
        altitude = board.altitude(position)
        if altitude != ON_GROUND and not (altitude == IN_REACH and self.definition.reaches_fliers):
            return False
        return not self._mask.isdisjoint(board.cells_of(position))


NO_ZONES: Final[list[Zone]] = []


def free_of_units(battle: Battle, cells: list[int]) -> list[int]:
    taken: set[int] = set()
    for unit in battle.units:
        if unit.position >= 0 and (unit.is_active() or unit.status == DOWN):
            taken.update(battle.board.cells_of(unit.position))
    return [cell for cell in cells if cell not in taken]


def lay_zone(
    battle: Battle, definition: ZoneDef, cells: list[int], owner: int, rounds: int, parent: int = 0
) -> None:
    """Lay a zone: for the rest of the fight, or until this moment so many `rounds` later."""
    if definition.change is not None and definition.change.wall:
        cells = free_of_units(battle, cells)
    if not cells:
        return
    battle.zones_laid += 1
    zone = Zone(definition, cells, owner, battle.zones_laid)
    zone.parent = parent
    _set_zones(battle, [*battle.zones, zone])
    _record(battle, zone, "started")
    if rounds > 0:
        # One that came with a round is gone before that later round's hazards and declarations.
        tick = BEFORE_ALL - 1 if battle.tick == BEFORE_ALL else battle.tick
        battle.agenda.schedule(Entry(battle.round + rounds, tick, EXPIRY, NOBODY, zone.serial))


def spread_zone(battle: Battle, zone: Zone, cells: list[int]) -> None:
    """Add cells to a zone."""
    if zone.definition.change is not None and zone.definition.change.wall:
        cells = free_of_units(battle, cells)
    whole = sorted(set(zone.cells + cells))
    if len(whole) > len(zone.cells):
        grown = Zone(zone.definition, whole, zone.owner, zone.serial)
        _set_zones(battle, [grown if each is zone else each for each in battle.zones])
        _record(battle, grown, "spread")


def end_zone(battle: Battle, serial: int) -> None:
    for zone in battle.zones:
        if zone.serial == serial:
            _set_zones(battle, [each for each in battle.zones if each is not zone])
            _record(battle, zone, "ended")
            return


def _set_zones(battle: Battle, zones: list[Zone]) -> None:
    battle.zones = zones
    patches: list[Patch] = []
    for zone in zones:
        if zone.definition.change is not None:
            patches.append(Patch(zone.cells, zone.definition.change))
    battle.board = battle.board.with_patches(patches)


def _record(battle: Battle, zone: Zone, outcome: str) -> None:
    name = zone.definition.name
    battle.record("zone", zone.owner, name, outcome=outcome, amount=zone.serial, faces=zone.cells)


def was_struck(battle: Battle, number: int, unit: Unit) -> bool:
    """Whether a kind of zone, or a trap, has already caught a unit in this round."""
    return number * len(battle.encounter.slots) + unit.index in battle.struck


def note_struck(battle: Battle, number: int, unit: Unit) -> None:
    battle.struck = [*battle.struck, number * len(battle.encounter.slots) + unit.index]


def suffer_zones(battle: Battle, unit: Unit, event: Event[Unit]) -> None:
    """Apply the zones that a unit is in, as it steps or starts its turn."""
    cause = battle.cause
    for zone in battle.zones:
        kind = zone.definition
        is_inside = kind.has_effects and unit.is_active() and zone.holds(battle, unit.position)
        if is_inside and zone in battle.zones and not was_struck(battle, kind.number, unit):
            note_struck(battle, kind.number, unit)
            battle.cause = battle.record("effect", unit.index, kind.name, detail="zone")
            kind.strike(battle, unit, zone.owner, zone.parent)
            battle.cause = cause


def spring_traps(battle: Battle, unit: Unit, event: Event[Unit]) -> None:
    cause = battle.cause
    for hazard in battle.encounter.hazards:
        hazard.notice(battle, unit)
        battle.cause = cause


def harm_of_standing(battle: Battle, unit: Unit) -> float:
    """The staying power that zones should cost a unit that starts a turn where it is."""
    harm = 0.0
    met: list[ZoneDef] = []
    for zone in battle.zones:
        kind = zone.definition
        if kind.has_effects and kind not in met and zone.holds(battle, unit.position):
            met.append(kind)
            strike = kind.forecast(battle, unit)
            harm += strike.harm + strike.taken
    return min(harm, unit.staying_power())


def forecast_crossing(battle: Battle, unit: Unit, route: list[int], forecast: Forecast) -> None:
    """Add to a move's forecast the harm of the zones on its way. Nobody knows of traps."""
    if not battle.zones:
        return
    met: list[ZoneDef] = []
    harm = 0.0  # so far
    for position in route:
        for zone in battle.zones:
            kind = zone.definition
            if kind.has_effects and kind not in met and zone.holds(battle, position):
                met.append(kind)
                if not was_struck(battle, kind.number, unit):
                    strike = kind.forecast(battle, unit)
                    if harm > 0.0:
                        finish = kind.forecast(battle, _worn(battle, unit, harm)).finish
                        strike.finish = max(strike.finish, finish)
                    harm += strike.harm
                    risk = forecast.risk + forecast.chance * strike.harm
                    forecast.risk = min(risk, unit.staying_power())
                    forecast.taken += forecast.chance * strike.taken
                    forecast.chance *= 1.0 - strike.finish


def _worn(battle: Battle, unit: Unit, harm: float) -> Unit:
    """A clone of a unit that has lost some of its staying power."""
    preview = unit.clone()
    left = 1.0 - harm / max(harm, unit.staying_power())
    battle.rules.mechanics.set_health(preview, left * unit.health())
    return preview


def forecast_pushing(battle: Battle, target: Unit, route: list[int], forecast: Forecast) -> None:
    """Add to a push's forecast what the zones on its way do to its target."""
    if battle.zones:
        crossing = Forecast()
        forecast_crossing(battle, target, route, crossing)
        forecast.harm = min(target.staying_power(), forecast.harm + crossing.risk)
        forecast.finish += (1.0 - forecast.finish) * (1.0 - crossing.chance)
