"""A cache of what one unit should do to another in a round, which forecasts ask very often.

An entry is keyed by all that it depends on, so no battle can tell which came before it.
"""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.board.cells import FULL_COVER
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import THREAT, Threat
from affray.sim.core.units import Unit, UnitKey

# What `Rules.pair_key` returns: one of so many cases, or this if third parties matter.
PAIR_KEYS: Final = 64
UNCACHEABLE: Final = -1

_PLACES: Final = 1 << 16  # in the table, where a new entry replaces whatever was in its place
_MOST_UNIT_KEYS: Final = 20_000
# Limits that keep a key within 63 bits.
_SERIALS: Final = 1 << 31
_DISTANCES: Final = 1 << 10
_HEALTH_KEYS: Final = 1 << 20
_GROUNDS: Final = 1 << 8
_COVERS: Final = FULL_COVER + 1


@final
class ThreatCache:
    def __init__(self) -> None:
        self._unit_keys: dict[object, UnitKey] = {}
        self._serials: i64 = 0
        self._keys = vec[i64]()  # two for each place: the units' keys, and the situation
        self._threats = vec[float]()

    def remember_nothing(self) -> None:
        """Turn the cache off, for rules in users' own Python, which may depend on anything."""
        self._serials = _SERIALS

    def between(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        situation = self.situation(battle, attacker, target)
        if situation == UNCACHEABLE:
            return compute_threat(battle, attacker, target)
        unit_keys = self.unit_keys(attacker, target)
        place = hash_key(unit_keys, situation) & (_PLACES - 1)
        if self._keys[2 * place] != unit_keys or self._keys[2 * place + 1] != situation:
            threat = compute_threat(battle, attacker, target)
            self._keys[2 * place] = unit_keys
            self._keys[2 * place + 1] = situation
            self._threats[place] = threat
        return self._threats[place]

    def situation(self, battle: Battle, attacker: Unit, target: Unit) -> i64:
        """A key for what a threat depends on besides the `unit_keys`, or UNCACHEABLE."""
        if self._serials >= _SERIALS - 2:
            return UNCACHEABLE
        return _situation(battle, attacker, target)

    def unit_keys(self, attacker: Unit, target: Unit) -> i64:
        return self._key_of(attacker).serial * _SERIALS + self._key_of(target).serial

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
        stacks: object = None
        if unit.effects:
            stacks = frozenset([(each.id, unit.stacks(each)) for each in unit.definitions()])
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
    return (unit_keys >> 31) * 40_503 + (unit_keys & (_SERIALS - 1)) * 2_731 + situation % 65_521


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


def _situation(battle: Battle, attacker: Unit, target: Unit) -> i64:
    board = battle.board
    one = attacker.position
    other = target.position
    pair_key = battle.rules.pair_key(battle, attacker, target)
    distance = board.distance(one, other)
    health_key = target.health_key()
    if pair_key == UNCACHEABLE or distance >= _DISTANCES or health_key >= _HEALTH_KEYS:
        return UNCACHEABLE
    key = (i64(health_key) * PAIR_KEYS + i64(pair_key)) * _DISTANCES + i64(distance)
    key = 2 * key + (1 if board.sees(one, other) else 0)
    if not (board.has_cover or board.has_heights or board.has_odd_light or board.has_layers):
        return key
    key = (key * _COVERS + board.cover_from(one, other)) * _COVERS + board.cover_from(other, one)
    own_ground = board.positions[one].ground_number
    other_ground = board.positions[other].ground_number
    if own_ground >= _GROUNDS or other_ground >= _GROUNDS:
        return UNCACHEABLE
    return (key * _GROUNDS + own_ground) * _GROUNDS + other_ground
