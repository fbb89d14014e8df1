"""Who is holding whom."""

from __future__ import annotations

from affray.sim.core.battle import Battle
from affray.sim.core.units import Unit
from affray.sim.kit.moves import touch


def grapplers_of(battle: Battle, held: Unit) -> list[Unit]:
    return [unit for unit in battle.units if unit.grappling == held.index]


def slipping_grapplers(battle: Battle, held: Unit) -> list[Unit]:
    """The grapplers whose hold has just ended: one of the two is out of the fight or of touch."""
    return [
        grappler
        for grappler in grapplers_of(battle, held)
        if not (grappler.is_fighting() and held.is_active())
        or battle.board.distance(grappler.position, held.position) > touch(battle.board)
    ]
