"""Playing an option out in an imagined future, and judging how that leaves the battle."""

from __future__ import annotations

from math import sqrt
from typing import Final

from affray.agents.evaluation.encounter_profile import profile_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import Agent, Decision
from affray.sim.core.endings import ONGOING
from affray.sim.core.options import Option
from affray.sim.core.units import NOBODY, Unit
from affray.sim.dice.streams import Dice, Key
from affray.sim.forecast.nearest import MOST_HEEDED
from affray.sim.play.forks import fork

# Where everyone declares ahead, that is most of a rollout's work, so its dice are thrown often.
THROWS: Final = 16
_THROWN_AGAIN: Final = Key("thrown again")
_OUT_OF_REACH: Final = 0.05  # what is left of a unit's readiness
_TRACE: Final = 1e-9


def roll_out(
    decision: Decision, option: Option, agents: list[Agent], future: int, horizon: int
) -> list[float]:
    """The side's chance to win `horizon` rounds on, for each throw of the future's dice."""
    battle = fork(decision, option, agents, future)
    if not decision.is_secret or battle.encounter.objectives:
        return [_play_on(decision, battle, horizon)]
    while battle.fork_script is not None:
        battle.advance()
    results: list[float] = []
    for throw in range(THROWS):
        twin = battle.clone()
        twin.dice = Dice(_THROWN_AGAIN, future + throw, battle.dice.owners)
        results.append(_play_on(decision, twin, horizon))
    return results


def _play_on(decision: Decision, battle: Battle, horizon: int) -> float:
    parent = decision.battle
    if parent.encounter.objectives:  # strength says nothing of who will achieve them
        battle.run()
    last = parent.round + horizon
    while battle.end == ONGOING:
        due = battle.agenda.entries[-1]
        if due.round > last or (due.round == last and due.tick >= parent.tick):
            break
        battle.advance()
    return prospects(battle, decision.unit.side)


def prospects(battle: Battle, side: int) -> float:
    """Roughly, the side's chance to win from here."""
    if battle.end != ONGOING:
        return 0.5 if battle.winner == NOBODY else 1.0 if battle.winner == side else 0.0
    slots = battle.encounter.slots
    own: list[Unit] = []
    foes: list[Unit] = []
    for unit in battle.units:
        if unit.is_fighting() or slots[unit.index].arrives > battle.round:
            (own if unit.side == side else foes).append(unit)
    ours = _might(battle, own, foes)
    return ours / (ours + _might(battle, foes, own))


def _might(battle: Battle, units: list[Unit], foes: list[Unit]) -> float:
    """A side's strength, which sets its odds. The powers are a logistic fit to tacticians' play.

    With flatter odds, the side that is behind would seem to gain by putting off its defeat.
    """
    profiles = profile_of(battle.encounter)
    offence = toughness = readiness = _TRACE
    heeded = foes[:MOST_HEEDED]
    for unit in units:
        profile = profiles.of(unit)
        power = unit.staying_power()
        offence += profile.offence * (1.0 + power)
        toughness += profile.toughness * power
        readiness += _OUT_OF_REACH * profile.offence
        for foe in heeded if unit.is_fighting() else []:
            readiness += battle.threat(unit, foe) * profiles.of(foe).toughness / len(heeded)
    strength = offence * toughness
    return strength * strength * sqrt(readiness)
