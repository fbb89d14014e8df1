"""Rolling under an ability: saves, contests, Impaired and Enhanced."""

from __future__ import annotations

from typing import Final

from affray.rules.terra.character import ABILITIES, Character
from affray.rules.terra.hooks import ABOUT_TO_ROLL, ANY_ROLL, Roll
from affray.sim.battle import Battle
from affray.sim.dice import CHECK
from affray.sim.odds import Distribution, certain

FAILURE: Final = 0
_D20: Final = [20]


def _result(roll: Roll, face: int) -> int:
    return face if face <= roll.limit else FAILURE


def _throw_once(battle: Battle, roll: Roll) -> int:
    best = 0
    for sides in roll.dice:
        face = battle.roll(roll.actor.index, roll.purpose, sides)
        if best == 0 or _result(roll, face) > _result(roll, best):
            best = face
    return best


def throw(battle: Battle, roll: Roll) -> int:
    """The successful die that counts, or FAILURE. Better is higher, so long as it succeeds."""
    if not ABOUT_TO_ROLL.announce(battle, roll):
        return FAILURE
    roll.face = _throw_once(battle, roll)
    if roll.is_enhanced != roll.is_impaired:
        second = _throw_once(battle, roll)
        if (_result(roll, second) > _result(roll, roll.face)) == roll.is_enhanced:
            roll.face = second
    roll.faces = battle.take_faces()
    return _result(roll, roll.face)


def results(roll: Roll) -> Distribution:
    """The odds of what `throw` returns."""
    once = certain(FAILURE)
    for sides in roll.dice:
        successes = min(sides, roll.limit)
        once = once.higher_of(
            Distribution(FAILURE, [1.0 - successes / sides] + [1.0 / sides] * successes)
        )
    if roll.is_enhanced == roll.is_impaired:
        return once
    return (
        once.higher_of(once)
        if roll.is_enhanced
        else once.negated().higher_of(once.negated()).negated()
    )


def save_roll(battle: Battle, character: Character, limit: int, purpose: int = CHECK) -> Roll:
    roll = Roll(character, character, _D20, limit, purpose)
    ANY_ROLL.ask(battle, roll)
    return roll


def make(battle: Battle, roll: Roll, ability: int, reason: str) -> int:
    """Throw a save and log it."""
    result = throw(battle, roll)
    if roll.face > 0:
        battle.record(
            "roll",
            roll.actor.index,
            ABILITIES[ability],
            detail=reason,
            outcome="failure" if result == FAILURE else "success",
            total=roll.face,
            against=roll.limit,
            faces=roll.faces,
        )
    return result


def save(
    battle: Battle, character: Character, ability: int, reason: str, purpose: int = CHECK
) -> int:
    return make(
        battle, save_roll(battle, character, character.abilities[ability], purpose), ability, reason
    )


def chance_to_save(battle: Battle, character: Character, limit: int) -> float:
    return results(save_roll(battle, character, limit)).at_least(1)


def contest(battle: Battle, challenger: Character, rival: Character, ability: int) -> bool:
    """Whether the challenger has the higher successful roll."""
    return save(battle, challenger, ability, "contest") > save(battle, rival, ability, "contest")


def chance_to_win(battle: Battle, challenger: Character, rival: Character, ability: int) -> float:
    own = results(save_roll(battle, challenger, challenger.abilities[ability]))
    return own.plus(results(save_roll(battle, rival, rival.abilities[ability])).negated()).at_least(
        1
    )
