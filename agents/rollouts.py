"""Playing an option out in an imagined future, and judging how that leaves the battle."""

from __future__ import annotations

from typing import Final

from affray.agents.tactician.dossier import dossier_on
from affray.sim.battle import Battle
from affray.sim.decisions import Agent, Decision
from affray.sim.dice import Dice, Key
from affray.sim.endings import ONGOING
from affray.sim.forks import fork
from affray.sim.options import Option
from affray.sim.units import NOBODY

# Where everyone declares ahead, that is most of a rollout's work, so its dice are thrown often.
THROWS: Final = 24
_THROWN_AGAIN: Final = Key("thrown again")
_TRACE: Final = 1e-9


def roll_out(
    decision: Decision, option: Option, agents: list[Agent], future: int, horizon: int
) -> list[float]:
    """The side's prospects so many rounds on, for each throw of the future's dice."""
    battle = fork(decision, option, agents, future)
    if not decision.is_secret or battle.encounter.objectives:
        return [_play_on(decision, battle, horizon)]
    while battle.replay is not None:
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
    """From 0 for a loss to 1 for a win: the side's share of all the strength that is left."""
    if battle.end != ONGOING:
        return 0.5 if battle.winner == NOBODY else 1.0 if battle.winner == side else 0.0
    profiles = dossier_on(battle.encounter).profiles
    own_offence = own_toughness = foe_offence = foe_toughness = _TRACE
    for unit in battle.units:
        is_awaited = battle.encounter.slots[unit.index].arrives > battle.round
        if not (unit.is_fighting() or is_awaited):
            continue
        profile = profiles[unit.index]
        power = 1.0 if is_awaited else unit.staying_power()
        offence = profile.offence * (1.0 + power)  # the hurt fight worse, and less long
        if unit.side == side:
            own_offence += offence
            own_toughness += profile.toughness * power
        else:
            foe_offence += offence
            foe_toughness += profile.toughness * power
    own = own_offence * own_toughness
    return own / (own + foe_offence * foe_toughness)
