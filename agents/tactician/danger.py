"""One foe, as a unit that is choosing where to stand sees it."""

from __future__ import annotations

from typing import Final, final

from mypy_extensions import i64, mypyc_attr

from affray.agents.evaluation.reach import NO_WAY, Reach
from affray.agents.evaluation.valuation import LEAST_POWER, Valuation
from affray.sim.board.bodies import HIGH
from affray.sim.board.sightlines import COVER_BITS, COVER_MASK, FARTHEST, IN_SIGHT, RANGE_SHIFT
from affray.sim.board.walks import Walk
from affray.sim.core.restrictions import NO_ACTIONS
from affray.sim.core.units import Unit
from affray.sim.forecast.caching_rules import caches_of

_UNSEEN: Final = 0.3  # of its harm, while either unit is hidden
_HELD_UP: Final = 0.2  # of its harm, while it cannot act
_MOST_VIGOUR: Final = 1.5


@final
@mypyc_attr(acyclic=True)
class Ally:
    """One whom the foes might attack instead."""

    def __init__(self, view: Valuation, unit: Unit) -> None:
        self.unit = unit
        self.position: i64 = unit.position
        self.profile = view.encounter_profile.of(unit)
        self.price = view.price(unit)
        self.power = max(LEAST_POWER, unit.staying_power())


@final
@mypyc_attr(acyclic=True)
class Danger:
    def __init__(self, view: Valuation, foe: Unit, own: Reach, allies: list[Ally]) -> None:
        battle, unit = view.battle, view.unit
        board = battle.board
        profile = view.encounter_profile.of(foe)
        self.foe = foe
        self.is_hidden = foe.is_hidden()
        self.position: i64 = foe.position_known_to(unit.side)
        self.price = view.price(foe)
        self.power = max(LEAST_POWER, foe.staying_power())
        self.reach = view.encounter_profile.reach_of(battle, foe, profile)
        self.harm = self.reach.against(view.profile)
        self.own_harm = own.against(profile)
        self.viewpoint = caches_of(battle).threats.sightlines.seen_from(board, self.position)
        walks = battle.rules.router.walks
        self.walk = self.own_walk = walks.starting_at(self.position)
        self.has_layers = board.has_layers
        self._board = board
        if board.has_layers:  # the unit's own way to the foe is taken to be a walker's
            flies = board.body_at(unit.position).fly > 0
            self.own_walk = None if flies else walks.starting_at(board.cell_of(self.position))
        self.vigour = self._vigour(view)
        self.elsewhere = 0.0  # the most that it can gain by attacking someone else
        self.range_to_nearest: i64 = FARTHEST  # of the unit's allies
        self.on_the_nearest = 0.0  # what it gains by attacking that one
        for ally in allies:
            line = self.viewpoint.to(ally.position)
            harm = self.reach.against(ally.profile).in_a_turn(line, self.detour(ally.position))
            harm = ally.price * min(self.vigour * harm, ally.power)
            self.elsewhere = max(self.elsewhere, harm)
            if line >> RANGE_SHIFT < self.range_to_nearest:
                self.range_to_nearest, self.on_the_nearest = line >> RANGE_SHIFT, harm
            elif line >> RANGE_SHIFT == self.range_to_nearest:
                self.on_the_nearest = max(self.on_the_nearest, harm)

    def _vigour(self, view: Valuation) -> float:
        """What the foe's conditions leave of its harm."""
        foe, unit = self.foe, view.unit
        if self.is_hidden or unit.is_hidden():
            return _UNSEEN
        if not foe.effects:
            return 1.0
        if foe.is_flagged(NO_ACTIONS) or not foe.may_target(unit):
            return _HELD_UP
        usual = self.harm.at_once(self.viewpoint.to(unit.position))
        if usual == 0.0 or not self.harm.is_a_weapon:
            return 1.0
        share = view.battle.threat(foe, unit) / min(usual, max(_HELD_UP, unit.staying_power()))
        return min(_MOST_VIGOUR, max(_HELD_UP, share))

    def is_more_exposed(self, position: i64, other: i64) -> bool:
        """Whether a position is nearer to the foe than another, in its sight and with no cover."""
        line = self.viewpoint.to(position)
        is_open = line & (IN_SIGHT | COVER_MASK << COVER_BITS) == IN_SIGHT and not self.has_layers
        return is_open and line >> RANGE_SHIFT < self.viewpoint.to(other) >> RANGE_SHIFT

    def detour(self, position: i64) -> i64:
        """How much longer than the straight line the foe's way to a position is."""
        if self.has_layers and self._is_above(self.position, position):
            return NO_WAY
        return self._by(self.walk, position)

    def own_detour(self, position: i64) -> i64:
        if self.has_layers and self._is_above(position, self.position):
            return NO_WAY
        return self._by(self.own_walk, position)

    def _is_above(self, origin: i64, position: i64) -> bool:
        return self._board.altitude(position) == HIGH and self._board.body_at(origin).fly == 0

    def _by(self, walk: Walk | None, position: i64) -> i64:
        if walk is None:
            return 0
        return i64(walk.detours[position % self._board.size if self.has_layers else position])
