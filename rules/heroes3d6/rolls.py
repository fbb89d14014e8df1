"""3d6 with Edge, Difficulty Checks, Opposed Rolls and critical thresholds (§1.2.2)."""

from __future__ import annotations

from typing import Final

from mypy_extensions import i64

from affray.rules.heroes3d6.hooks import ABOUT_TO_ROLL, ANY_ROLL, RESULT, ROLL_FAILED, ROLLED, Roll
from affray.rules.heroes3d6.unit import (
    HEAVY_ARMOUR,
    LIGHT_ARMOUR,
    MASTER,
    SKILL_BONUSES,
    UNTRAINED,
    HeroesUnit,
)
from affray.sim.core.battle import Battle
from affray.sim.core.combat_hooks import ATTACK_ROLLED, DICE_ADDED, RollEvent
from affray.sim.core.events import Trigger
from affray.sim.dice.distribution import Distribution, pool
from affray.sim.dice.streams import CHECK
from affray.sim.kit.attacks import credit_review
from affray.sim.kit.itemising import (
    credit,
    list_items,
)
from affray.sim.kit.log_entries import record_check

CRITICAL_STEP: Final = 3
# With the attribute of each.
SKILLS: Final = {
    **dict.fromkeys(("athletics", "intimidate"), "might"),
    **dict.fromkeys(("coordination", "sleight_of_hand", "stealth", "survival"), "cunning"),
    **dict.fromkeys(("deceive", "disguise", "pilot"), "cunning"),
    **dict.fromkeys(("awareness", "mechanical", "animals", "arcana", "history"), "wit"),
    **dict.fromkeys(("plants", "religion"), "wit"),
    **dict.fromkeys(("healing", "insight", "leadership", "perform", "persuade"), "resolve"),
}

_BY_EDGE: Final[dict[int, Distribution]] = {}
_BY_EDGES: Final[dict[int, Distribution]] = {}
_MORE_THAN_ANY_EDGE: Final = 100_000


def thresholds(margin: int) -> int:
    """The levels of Critical Success or Failure in a margin that is not negative."""
    return margin // CRITICAL_STEP


def skill_roll(
    battle: Battle,
    roller: HeroesUnit,
    skill: str,
    difficulty: int,
    task: str = "",
    opponent: HeroesUnit | None = None,
) -> Roll:
    """A roll of a skill, or of a bare attribute."""
    attribute = SKILLS.get(skill)
    roll = Roll(skill, roller, opponent or roller, roller.attribute(attribute or skill), CHECK)
    if battle.is_itemising:
        credit(battle, roll, (attribute or skill).capitalize())
    if attribute is not None:
        rank = roller.skill_rank(skill)
        roll.is_skill = True
        roll.bonus += SKILL_BONUSES[rank]
        roll.edge_penalties += 1 if rank == UNTRAINED else 0
        roll.edge_bonuses += 1 if rank == MASTER else 0
        credit(battle, roll, "untrained" if rank == UNTRAINED else "training")
    armour = roller.creature.armour_class
    is_clambering = armour == HEAVY_ARMOUR and task in ("climb", "jump", "swim")
    roll.edge_penalties += (
        1 if is_clambering or (armour > LIGHT_ARMOUR and skill == "stealth") else 0
    )
    credit(battle, roll, "armour")
    roll.needed = difficulty
    roll.task = task
    ANY_ROLL.ask(battle, roll)
    return roll


def throw(battle: Battle, roll: Roll) -> None:
    edge = edge_of(roll)
    roll.total = roll.bonus
    if not roll.is_fixed:
        roll.total += battle.roll_pool(
            roll.actor.index, roll.purpose, 3 + abs(edge), 6, 3, edge > 0
        )
    roll.faces = battle.take_faces()
    if roll.review is not None:
        _add_dice(battle, roll, roll.review)


def _add_dice(battle: Battle, roll: Roll, review: RollEvent) -> None:
    """Add abilities' dice as the roll is made, so that nobody re-rolls what they would save."""
    review.margin = 0
    DICE_ADDED.announce(battle, review)
    credit_review(battle, roll, review.margin - roll.added)
    roll.added = review.margin
    roll.total += roll.added


def reroll(battle: Battle, roll: Roll) -> None:
    seq = battle.record(
        "roll",
        roll.actor.index,
        roll.name,
        outcome="discarded",
        total=roll.total,
        against=roll.needed,
        faces=roll.faces,
    )
    list_items(battle, seq, roll)
    roll.is_rerolled = True
    throw(battle, roll)


def review_aim(battle: Battle, aim: Roll, defence: Roll, review: RollEvent) -> int:
    """Give abilities the last word on an attack's Opposed Roll, and return what they add."""
    while True:
        review.margin = aim.margin
        review.is_rolled_again = False
        ATTACK_ROLLED.announce(battle, review)
        if not review.is_rolled_again:
            break
        reroll(battle, aim)
        _loser(aim, defence)
    change = review.margin - aim.margin
    credit_review(battle, aim, change)
    aim.total += change
    _loser(aim, defence)
    return change


def _announce(trigger: Trigger[Roll], battle: Battle, roll: Roll) -> None:
    if trigger.is_heard(battle, roll.actor, roll.target):
        trigger.announce(battle, roll)


def log(battle: Battle, roll: Roll) -> int:
    passed = roll.total >= roll.needed
    seq = record_check(battle, roll.actor, roll.name, passed, roll.total, roll.needed, roll.faces)
    list_items(battle, seq, roll)
    return seq


def check(battle: Battle, roll: Roll) -> int:
    """Make a Difficulty Check, and return its margin: negative for a failure."""
    _announce(ABOUT_TO_ROLL, battle, roll)
    throw(battle, roll)
    if roll.total < roll.needed:
        roll.margin = roll.total - roll.needed
        _announce(ROLL_FAILED, battle, roll)
    roll.margin = roll.total - roll.needed
    _announce(RESULT, battle, roll)
    roll.total = roll.needed + roll.margin
    battle.cause = log(battle, roll)
    _announce(ROLLED, battle, roll)
    return roll.margin


def oppose(battle: Battle, initiator: Roll, opponent: Roll, is_thrown: bool = False) -> int:
    """Make an Opposed Roll, and return the initiator's margin. The initiator wins a tie.

    If the initiator's roll `is_thrown` already, it stands. `conclude` the two once they are logged.
    """
    if not is_thrown:
        _announce(ABOUT_TO_ROLL, battle, initiator)
    _announce(ABOUT_TO_ROLL, battle, opponent)
    if not is_thrown:
        throw(battle, initiator)
    throw(battle, opponent)
    initiator.is_rerolled = initiator.is_rerolled or is_thrown
    loser = _loser(initiator, opponent)
    _announce(ROLL_FAILED, battle, loser)
    # A re-roll can turn the tables, and then the other has failed.
    if _loser(initiator, opponent) is not loser:
        _announce(ROLL_FAILED, battle, _loser(initiator, opponent))
    _settle_result(battle, opponent, initiator, opponent)
    if not is_thrown:
        _settle_result(battle, initiator, initiator, opponent)
    _loser(initiator, opponent)
    return initiator.margin


def _settle_result(battle: Battle, roll: Roll, initiator: Roll, opponent: Roll) -> None:
    if RESULT.is_heard(battle, roll.actor, roll.target):
        _loser(initiator, opponent)
        margin = roll.margin
        RESULT.announce(battle, roll)
        roll.total += roll.margin - margin


def conclude(battle: Battle, initiator: Roll, opponent: Roll, is_thrown: bool = False) -> None:
    if not is_thrown:
        _announce(ROLLED, battle, initiator)
    _announce(ROLLED, battle, opponent)


def make_opposed_roll(battle: Battle, initiator: Roll, opponent: Roll) -> int:
    """Make and log an Opposed Roll, and return the initiator's margin."""
    margin = oppose(battle, initiator, opponent)
    log(battle, initiator)
    log(battle, opponent)
    conclude(battle, initiator, opponent)
    return margin


def resistance_roll(battle: Battle, unit: HeroesUnit, attribute: str, difficulty: int) -> Roll:
    """A Difficulty Check to resist something that would cost about a point of Endurance."""
    roll = skill_roll(battle, unit, attribute, difficulty, "resist")
    roll.is_own_action = False
    roll.stake = unit.share_of(1)
    return roll


def resist(
    battle: Battle, victim: HeroesUnit, attribute: str, source: HeroesUnit, power: int
) -> int:
    """Roll Resist(X), §5.10.3. Return the margin of the effect's Power: negative if resisted."""
    force = Roll("power", source, victim, power, CHECK)
    credit(battle, force, "Power")
    resistance = skill_roll(battle, victim, attribute, 0, "resist", source)
    resistance.is_own_action = False
    return make_opposed_roll(battle, force, resistance)


def _loser(initiator: Roll, opponent: Roll) -> Roll:
    """Tell each roll what it needs against the other's total, and return the one that lacks it."""
    initiator.needed = opponent.total
    opponent.needed = initiator.total + 1
    initiator.margin = initiator.total - opponent.total
    opponent.margin = -initiator.margin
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
    if opponent.is_fixed:
        return totals(initiator).shifted(-opponent.bonus)
    key = int(i64(edge_of(initiator)) * _MORE_THAN_ANY_EDGE + edge_of(opponent))
    kept = _BY_EDGES.get(key)
    if kept is None:
        kept = _BY_EDGES[key] = _kept(edge_of(initiator)).plus(_kept(edge_of(opponent)).negated())
    return kept.shifted(initiator.bonus - opponent.bonus)


def margins_against(total: int, opponent: Roll) -> Distribution:
    """The odds of a total that is known, less the opponent's."""
    return _kept(edge_of(opponent)).negated().shifted(total - opponent.bonus)


def chance_to_pass(roll: Roll) -> float:
    return totals(roll).at_least(roll.needed)
