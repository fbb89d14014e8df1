"""A cache of single attacks' forecasts, under the same keys as threats."""

from __future__ import annotations

from typing import Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit
from affray.sim.forecast.threats import UNCACHEABLE, ThreatCache, hash_key

FIGURES: Final = 5
_PLACES: Final = 1 << 15


@final
class AttackForecastCache:
    """Caches attacks' forecasts. It must not be used while an aura could change the attack."""

    def __init__(self, threats: ThreatCache) -> None:
        self._threats = threats
        self._keys = vec[i64]()  # three for each place
        self.figures = vec[float]()
        self.is_known = False

    def find(self, battle: Battle, attacker: Unit, target: Unit, manner: i64) -> i64:
        """Where an attack's figures start, or -1. Unless `is_known`, the caller writes them."""
        self.is_known = False
        situation = self._threats.situation(battle, attacker, target)
        if situation == UNCACHEABLE:
            return -1
        if len(self._keys) == 0:
            self._keys = vec[i64]([0] * (3 * _PLACES))
            self.figures = vec[float]([0.0] * (FIGURES * _PLACES))
        unit_keys = self._threats.unit_keys(battle, attacker, target)
        place = (hash_key(unit_keys, situation) + manner % 65_521 * 7_919) & (_PLACES - 1)
        keys = self._keys
        first = 3 * place
        self.is_known = (
            keys[first] == unit_keys and keys[first + 1] == situation and keys[first + 2] == manner
        )
        keys[first] = unit_keys
        keys[first + 1] = situation
        keys[first + 2] = manner
        return FIGURES * place
