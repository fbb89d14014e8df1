"""A cache of what one unit should do to another in a round, which forecasts ask very often.

An entry is keyed by all that it depends on, so no battle can tell which came before it.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.board.board import Board
from affray.sim.board.sightlines import FARTHEST, RANGE_SHIFT, SIGHTLINE_BITS, Sightlines
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import THREAT, Threat
from affray.sim.core.units import Unit, UnitKey
from affray.sim.forecast.nearest import nearest_foes

# What `Rules.pair_key` returns: one of so many cases, or this if third parties matter.
PAIR_KEYS: Final = 64
UNCACHEABLE: Final = -1

_PLACES: Final = 1 << 17  # in the table, where a new entry replaces whatever was in its place
_MOST_UNIT_KEYS: Final = 20_000
# Limits that keep a key within 63 bits.
_SERIALS: Final = 1 << 31
_HEALTH_KEYS: Final = 1 << 20
_GROUNDS: Final = 1 << 8
_MOST_IN_A_MATRIX: Final = 24  # units
_NO_UNITS: Final[list[Unit]] = []


@final
class ThreatCache:
    def __init__(self, board: Board) -> None:
        self.sightlines = Sightlines(board)
        self._unit_keys: dict[object, UnitKey] = {}
        self._serials: i64 = 0
        self._keys = vec[i64]()  # two for each place: the units' keys, and the situation
        self._threats = vec[float]()
        # What is known while a battle is frozen. A figure holds only with the current stamp.
        self._frozen: Battle | None = None
        self._board = board
        self._everyone = _NO_UNITS
        self._units = _NO_UNITS  # the same, with the unit that decides as it sees itself
        self._stamp: i64 = 0
        self._notes = vec[i64]()  # three for each unit: a stamp, its serial and its health key
        self._matrix_stamps = vec[i64]([0] * (_MOST_IN_A_MATRIX * _MOST_IN_A_MATRIX))
        self._matrix = vec[float]([0.0] * (_MOST_IN_A_MATRIX * _MOST_IN_A_MATRIX))
        self._side = 0  # the deciding one
        self._foes: list[list[Unit]] = []  # by unit
        self._foes_stamps = vec[i64]()
        self._preview: Unit | None = None
        self._preview_serial: i64 = 0

    def freeze(self, battle: Battle, decider: Unit) -> None:
        """Promise that no unit of a battle will change until `thaw`, as while an agent chooses."""
        self._frozen = battle
        self._board = battle.board
        self._everyone = self._units = battle.units
        if battle.units[decider.index] is not decider:
            self._units = battle.units.copy()
            self._units[decider.index] = decider
        self._stamp += 1
        self._side = decider.side
        if len(self._notes) < 3 * len(self._units):
            self._notes = vec[i64]([0] * (3 * len(self._units)))
            self._foes = [_NO_UNITS] * len(self._units)
            self._foes_stamps = vec[i64]([0] * len(self._units))

    def thaw(self) -> None:
        self._frozen = self._preview = None
        self._everyone = self._units = _NO_UNITS

    def freeze_preview(self, preview: Unit | None) -> None:
        """The same promise for one clone, until the next call."""
        self._preview = preview
        self._preview_serial = 0

    def remember_nothing(self) -> None:
        """Turn the cache off, for rules in users' own Python, which may depend on anything."""
        self._serials = _SERIALS

    def between(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        is_own_frozen = self._is_frozen(battle, attacker)
        is_other_frozen = self._is_frozen(battle, target)
        if not (
            is_own_frozen
            and is_other_frozen
            and len(self._units) <= _MOST_IN_A_MATRIX
            and battle.board is self._board
            and battle.units is self._everyone
        ):
            return self._by_key(battle, attacker, target, is_own_frozen, is_other_frozen)
        place: i64 = i64(attacker.index) * _MOST_IN_A_MATRIX + i64(target.index)
        if self._matrix_stamps[place] != self._stamp:
            self._matrix[place] = self._by_key(battle, attacker, target, True, True)
            self._matrix_stamps[place] = self._stamp
        return self._matrix[place]

    def foes_of(self, battle: Battle, side: int, unit: Unit) -> list[Unit]:
        is_as_frozen = battle.units is self._everyone and battle.board is self._board
        if not (is_as_frozen and side == self._side and self._is_frozen(battle, unit)):
            return nearest_foes(battle, side, unit)
        if self._foes_stamps[unit.index] != self._stamp:
            self._foes_stamps[unit.index] = self._stamp
            self._foes[unit.index] = nearest_foes(battle, side, unit)
        return self._foes[unit.index]

    def _is_frozen(self, battle: Battle, unit: Unit) -> bool:
        return battle is self._frozen and self._units[i64(unit.index)] is unit

    def _by_key(
        self, battle: Battle, attacker: Unit, target: Unit, is_own_frozen: bool, is_frozen: bool
    ) -> float:
        situation = self._situation(battle, attacker, target, is_frozen)
        if situation == UNCACHEABLE:
            return compute_threat(battle, attacker, target)
        unit_keys = self._serial_of(attacker, is_own_frozen) * _SERIALS
        unit_keys += self._serial_of(target, is_frozen)
        place = hash_key(unit_keys, situation) & (_PLACES - 1)
        if self._keys[2 * place] != unit_keys or self._keys[2 * place + 1] != situation:
            threat = compute_threat(battle, attacker, target)
            self._keys[2 * place] = unit_keys
            self._keys[2 * place + 1] = situation
            self._threats[place] = threat
        return self._threats[place]

    def situation(self, battle: Battle, attacker: Unit, target: Unit) -> i64:
        """A key for what a threat depends on besides the `unit_keys`, or UNCACHEABLE."""
        return self._situation(battle, attacker, target, self._is_frozen(battle, target))

    def _situation(self, battle: Battle, attacker: Unit, target: Unit, is_frozen: bool) -> i64:
        if self._serials >= _SERIALS - 2:
            return UNCACHEABLE
        board = battle.board
        pair_key: i64 = battle.rules.pair_key(battle, attacker, target)
        line = self.sightlines.seen_from(board, attacker.position).to(target.position)
        health_key: i64 = (
            self._notes[self._noted(target) + 2]
            if is_frozen
            else i64(min(_HEALTH_KEYS, target.health_key()))
        )
        if pair_key == UNCACHEABLE or line >> RANGE_SHIFT == FARTHEST or health_key == _HEALTH_KEYS:
            return UNCACHEABLE
        key = (health_key * PAIR_KEYS + pair_key) << SIGHTLINE_BITS | line
        if not (board.has_cover or board.has_heights or board.has_odd_light or board.has_layers):
            return key
        own_ground: i64 = board.positions[attacker.position].ground_number
        other_ground: i64 = board.positions[target.position].ground_number
        if own_ground >= _GROUNDS or other_ground >= _GROUNDS:
            return UNCACHEABLE
        return (key * _GROUNDS + own_ground) * _GROUNDS + other_ground

    def unit_keys(self, battle: Battle, attacker: Unit, target: Unit) -> i64:
        own = self._serial_of(attacker, self._is_frozen(battle, attacker))
        return own * _SERIALS + self._serial_of(target, self._is_frozen(battle, target))

    def _serial_of(self, unit: Unit, is_frozen: bool) -> i64:
        if unit is self._preview:
            if self._preview_serial == 0:
                self._preview_serial = self._key_of(unit).serial
            return self._preview_serial
        if is_frozen:
            return self._notes[self._noted(unit) + 1]
        return self._key_of(unit).serial

    def _noted(self, unit: Unit) -> i64:
        """Where the notes on a frozen unit start."""
        first = 3 * i64(unit.index)
        if self._notes[first] != self._stamp:
            self._notes[first] = self._stamp
            self._notes[first + 1] = self._key_of(unit).serial
            self._notes[first + 2] = min(_HEALTH_KEYS, unit.health_key())
        return first

    def _key_of(self, unit: Unit) -> UnitKey:
        cache_key = unit.cache_key
        state_key = 2 * unit.state_key() + (1 if unit.is_hidden() else 0)
        if (
            cache_key is not None
            and cache_key.state_key == state_key
            and cache_key.traits is unit.traits
        ):
            return cache_key
        return self._new_key_of(unit, state_key)

    def _new_key_of(self, unit: Unit, state_key: int) -> UnitKey:
        cache_key = unit.cache_key
        if cache_key is not None and cache_key.state_key == state_key:
            twin = cache_key.with_other_traits.get(unit.traits)
            if twin is None:
                twin = cache_key.with_other_traits[unit.traits] = self._look_up(unit, state_key)
            unit.cache_key = twin
            return twin
        return self._look_up(unit, state_key)

    def _look_up(self, unit: Unit, state_key: int) -> UnitKey:
        # Its traits say which effects it has, so only further stacks are left to tell.
        stacks: object = None
        for effect in unit.effects:
            if effect.stacks > 1 or unit.effect(effect.definition) is not effect:
                stacks = (stacks, effect.definition.id, unit.stacks(effect.definition))
        key: object = (unit.stat_block(), unit.traits, state_key, stacks, unit.stock.threat_key())
        cache_key = self._unit_keys.get(key)
        if cache_key is None:
            if self._serials == 0:
                self._keys = vec[i64]([0] * (2 * _PLACES))
                self._threats = vec[float]([0.0] * _PLACES)
            if len(self._unit_keys) >= _MOST_UNIT_KEYS:
                self._unit_keys.clear()
            self._serials += 1
            cache_key = self._unit_keys[key] = UnitKey(self._serials, unit.traits, state_key)
        unit.cache_key = cache_key
        return cache_key


def hash_key(unit_keys: i64, situation: i64) -> i64:
    mixed = (unit_keys >> 31) * 40_503 + (unit_keys & (_SERIALS - 1)) * 2_654_435
    mixed = (mixed + situation % 2_147_483_629) & 0x7FFF_FFFF
    return mixed * 2_654_435_761 >> 24


def compute_threat(battle: Battle, attacker: Unit, target: Unit) -> float:
    """A threat, without auras: who will stand where over the next round is not known."""
    watched = battle.watched
    battle.watched = 0
    threat = battle.rules.threat(battle, attacker, target)
    if THREAT.is_heard(battle, attacker, target):
        event = Threat(attacker, target, threat)
        THREAT.ask(battle, event)
        threat = event.share
    battle.watched = watched
    return threat
