"""A quick estimate of the harm that a unit could do in its next turn, at any distance."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from affray.agents.evaluation.profile import Armament, Matchup, Profile, longest_pole
from affray.sim.board.cells import UNREACHABLE
from affray.sim.board.sightlines import COVER_BITS, COVER_MASK, IN_SIGHT, RANGE_SHIFT
from affray.sim.core.battle import Battle
from affray.sim.core.restrictions import NO_MOVING
from affray.sim.core.units import Unit

_A_TURN_LATER: Final = 0.3  # of the harm, for a target just beyond this turn's reach
_OUT_OF_SIGHT: Final = 0.6  # of a shot, if the shooter must first find a line
_A_GRADE_OF_COVER: Final = 0.15
_AT_THE_LIMIT: Final = 0.15  # of a shot, lost at its longest range
_ROUNDING: Final = 1e-9
_NEARLY_ONE: Final = 0.999_999  # added, it makes rounding down into rounding up
NO_WAY: Final = UNREACHABLE // 2


@final
@mypyc_attr(acyclic=True)
class Reach:
    """How far a unit can move and still attack."""

    def __init__(self, battle: Battle, unit: Unit, profile: Profile) -> None:
        self.pace = 0.0 if unit.is_flagged(NO_MOVING) else battle.rules.pace(battle, unit)
        self.stride = self.pace * (profile.points if profile.move_cost > 0 else 1)
        self.pole: i64 = longest_pole(battle.board)
        self._weapon_range: i64 = unit.reach()
        self._points = float(profile.points)
        self._move_cost = float(profile.move_cost)
        # Estimates are asked for so often that it pays not to divide.
        attack_cost = min(profile.points, profile.usual_attack)
        self._per_cell = 1.0 / self.pace if self.pace > 0.0 else 0.0
        self._per_point = 1.0 / float(attack_cost)
        self._per_attack = 1.0 / float(profile.points // attack_cost)
        # The furthest that it can go before one attack.
        self.lunge = self.pace
        if profile.move_cost > 0:
            self.lunge *= max(1, (profile.points - profile.usual_attack) // profile.move_cost)
        self._is_spent = len(profile.limited) > 0
        for action in profile.limited:
            self._is_spent = self._is_spent and not action.is_ready(battle, unit)

    def armament(self, matchup: Matchup) -> Armament:
        return matchup.spent if self._is_spent else matchup.fresh

    def strong_range(self, armament: Armament) -> i64:
        far: i64 = armament.strong_range
        return min(far, self._weapon_range) if armament.is_strong_a_weapon else far

    def long_range(self, armament: Armament) -> i64:
        far: i64 = armament.long_range
        return min(far, self._weapon_range) if armament.is_long_a_weapon else far

    def harm(self, armament: Armament, line: i64, detour: i64) -> float:
        """Along a sightline from the unit. The way round is `detour` longer than the range."""
        harm = armament.strong_harm * self._share(self.strong_range(armament), line, detour)
        if armament.long_range > armament.strong_range and harm < armament.long_harm:
            return max(
                harm, armament.long_harm * self._share(self.long_range(armament), line, detour)
            )
        return harm

    def harm_at_once(self, armament: Armament, line: i64) -> float:
        """The same, without moving."""
        distance = line >> RANGE_SHIFT
        if line & IN_SIGHT == 0 or distance > self.long_range(armament):
            return 0.0
        if distance <= self.strong_range(armament):
            return armament.strong_harm * self._share(self.strong_range(armament), line, 0)
        return armament.long_harm * self._share(self.long_range(armament), line, 0)

    def _share(self, reach: i64, line: i64, detour: i64) -> float:
        distance = line >> RANGE_SHIFT
        is_seen = line & IN_SIGHT != 0
        share = 1.0
        if reach > self.pole:
            share -= _A_GRADE_OF_COVER * float(line >> COVER_BITS & COVER_MASK)
            share *= 1.0 - _AT_THE_LIMIT * float(min(distance, reach)) / float(reach)
            share *= 1.0 if is_seen else _OUT_OF_SIGHT
            detour = 0 if is_seen else detour
        if is_seen and distance <= reach:
            return share
        if detour >= NO_WAY or self.pace == 0.0:
            return 0.0
        return share * self._after_closing(gap(reach, line, detour))

    def _after_closing(self, cells: i64) -> float:
        length = float(cells)
        if length > self.lunge + _ROUNDING:
            nearness = self.lunge / length
            return _A_TURN_LATER * nearness * nearness
        if self._move_cost == 0.0:
            return 1.0
        left = self._points - self._move_cost * float(i64(length * self._per_cell + _NEARLY_ONE))
        return max(_A_TURN_LATER, float(i64(left * self._per_point + _ROUNDING)) * self._per_attack)


def gap(reach: i64, line: i64, detour: i64) -> i64:
    """About how far a unit must go to have the other end of a sightline within `reach`."""
    distance = line >> RANGE_SHIFT
    if line & IN_SIGHT != 0 and distance <= reach:
        return 0
    if detour >= NO_WAY:  # then as near as it can get
        return max(i64(1), distance - reach)
    return max(max(i64(1), detour >> 1), distance + detour - reach)


def reversed_line(line: i64) -> i64:
    """The same sightline, from its other end."""
    covers = (line & COVER_MASK) << COVER_BITS | (line >> COVER_BITS & COVER_MASK)
    return line >> 2 * COVER_BITS << 2 * COVER_BITS | covers
