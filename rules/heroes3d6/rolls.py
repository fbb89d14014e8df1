"""3d6 with Edge, Difficulty Checks, Opposed Rolls and critical thresholds (§1.2.2)."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from affray.rules.heroes3d6.combatant import MASTER, SKILL_BONUSES, UNTRAINED, Combatant
from affray.rules.heroes3d6.hooks import ANY_ROLL, ROLL_FAILED, Roll
from affray.sim.battle import Battle
from affray.sim.dice import CHECK
from affray.sim.odds import Distribution, pool

CRITICAL_STEP: Final = 3

_BY_EDGE: Final[dict[int, Distribution]] = {}
_BY_EDGES: Final[dict[int, Distribution]] = {}
_MORE_THAN_ANY_EDGE: Final = 100_000


def thresholds(margin: int) -> int:
    """The levels of Critical Success or Failure in a margin that is not negative."""
    return margin // CRITICAL_STEP


def skill_roll(
    battle: Battle, roller: Combatant, skill: str, attribute: int, difficulty: int
) -> Roll:
    rank = roller.skill_rank(skill)
    roll = Roll(skill, roller, roller, attribute + SKILL_BONUSES[rank], CHECK)
    roll.needed = difficulty
    roll.edge_penalties += 1 if rank == UNTRAINED else 0
    roll.edge_bonuses += 1 if rank == MASTER else 0
    ANY_ROLL.ask(battle, roll)
    return roll


def throw(battle: Battle, roll: Roll) -> None:
    edge = edge_of(roll)
    kept = battle.roll_pool(roll.actor.index, roll.purpose, 3 + abs(edge), 6, 3, edge > 0)
    roll.total = kept + roll.bonus
    roll.faces = battle.take_faces()


def log(battle: Battle, roll: Roll) -> int:
    return battle.record(
        "roll",
        roll.actor.index,
        roll.name,
        outcome="success" if roll.total >= roll.needed else "failure",
        total=roll.total,
        against=roll.needed,
        faces=roll.faces,
    )


def check(battle: Battle, roll: Roll) -> int:
    """Make a Difficulty Check, and return its margin: negative for a failure."""
    throw(battle, roll)
    if roll.total < roll.needed:
        ROLL_FAILED.announce(battle, roll)
    battle.cause = log(battle, roll)
    return roll.total - roll.needed


def oppose(battle: Battle, initiator: Roll, opponent: Roll) -> int:
    """Make an Opposed Roll, and return the initiator's margin. It wins a tie."""
    throw(battle, initiator)
    throw(battle, opponent)
    loser = _loser(initiator, opponent)
    ROLL_FAILED.announce(battle, loser)
    # A re-roll can turn the tables, and then the other has failed.
    if _loser(initiator, opponent) is not loser:
        ROLL_FAILED.announce(battle, _loser(initiator, opponent))
        _loser(initiator, opponent)
    return initiator.total - opponent.total


def _loser(initiator: Roll, opponent: Roll) -> Roll:
    """Tell each roll what it needs against the other's total, and return the one that lacks it."""
    initiator.needed = opponent.total
    opponent.needed = initiator.total + 1
    return opponent if initiator.total >= opponent.total else initiator


def edge_of(roll: Roll) -> int:
    return roll.edge_bonuses - roll.edge_penalties


def _kept(edge: int) -> Distribution:
    kept = _BY_EDGE.get(edge)
    if kept is None:
        kept = _BY_EDGE[edge] = pool(3 + abs(edge), 6, 3, edge > 0)
    return kept


def totals(roll: Roll) -> Distribution:
    return _kept(edge_of(roll)).shifted(roll.bonus)


def margins(initiator: Roll, opponent: Roll) -> Distribution:
    """The odds of the initiator's total less the opponent's."""
    key = int(i64(edge_of(initiator)) * _MORE_THAN_ANY_EDGE + edge_of(opponent))
    kept = _BY_EDGES.get(key)
    if kept is None:
        kept = _BY_EDGES[key] = _kept(edge_of(initiator)).plus(_kept(edge_of(opponent)).negated())
    return kept.shifted(initiator.bonus - opponent.bonus)


def chance_to_pass(roll: Roll) -> float:
    return totals(roll).at_least(roll.needed)
