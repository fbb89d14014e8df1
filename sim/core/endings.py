"""Deciding whether a battle is over, who has won, and why."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from affray.sim.core.objectives import KINDS, LOST, WON, Objective
from affray.sim.core.units import NOBODY, SURRENDERED

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle

ONGOING: Final = -1
LAST_SIDE_STANDING: Final = 0
NO_SIDE_LEFT: Final = 1
ROUND_LIMIT: Final = 2
OBJECTIVES_TIED: Final = 3
END_NAMES: Final = (
    "last_side_standing",
    "no_side_left",
    "round_limit",
    "objectives_tied",
    *[f"{kind}_{verdict}" for kind in KINDS for verdict in ("won", "lost")],
)


def _end_for(objective: Objective, verdict: str) -> int:
    return END_NAMES.index(f"{objective.kind}_{verdict}")


def judge(battle: Battle, is_round_over: bool) -> None:
    """Finish the battle if it is over."""
    if battle.encounter.objectives:
        _judge_objectives(battle, is_round_over)
    if battle.end != ONGOING or not battle.is_decided():
        return
    standing = [side for side in range(len(battle.fighting)) if battle.is_in(side)]
    if not standing:
        battle.finish(NOBODY, NO_SIDE_LEFT)
        return
    end = LAST_SIDE_STANDING
    for objective in battle.encounter.objectives:
        if objective.side == standing[0] and objective.kind == "protect":
            end = _end_for(objective, "won")
            break
        if objective.side != standing[0] and objective.kind != "protect":
            end = _end_for(objective, "lost")
    battle.finish(standing[0], end)


def _judge_objectives(battle: Battle, is_round_over: bool) -> None:
    """End the battle by objectives: a side loses by any it fails, else wins by any it achieves."""
    live = [
        objective
        for objective in battle.encounter.objectives
        if battle.is_in(objective.side) or battle.is_decided()
    ]
    if is_round_over:
        for objective in live:
            objective.end_round(battle)
    lost = [objective for objective in live if objective.verdict(battle, is_round_over) == LOST]
    losers = [objective.side for objective in lost]
    won = [
        objective
        for objective in live
        if objective.side not in losers
        and battle.is_in(objective.side)
        and objective.verdict(battle, is_round_over) == WON
    ]
    if won:
        is_tied = any(objective.side != won[0].side for objective in won)
        battle.finish(
            NOBODY if is_tied else won[0].side,
            OBJECTIVES_TIED if is_tied else _end_for(won[0], "won"),
        )
        return
    if not lost:
        return
    left = [
        side for side in range(len(battle.fighting)) if battle.is_in(side) and side not in losers
    ]
    if len(left) == 1:
        battle.finish(left[0], _end_for(lost[0], "lost"))
    elif not left:
        battle.finish(NOBODY, OBJECTIVES_TIED)
    else:
        for side in losers:
            battle.call_off_reinforcements(side)
        for unit in battle.units:
            if unit.side in losers and unit.is_fighting():
                battle.set_status(unit, SURRENDERED, "objective_lost")
