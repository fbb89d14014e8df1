"""An event as a sentence, such as a player would say at the table."""

from __future__ import annotations

from collections.abc import Callable

from affray.results.rows import Row, words
from affray.results.sentences import actions, conditions, effects, health, rolls
from affray.results.sentences.parts import health_after

ENDS = {
    "last_side_standing": "no other side is left standing",
    "no_side_left": "no side is left standing",
    "round_limit": "time has run out",
    "objectives_tied": "the objectives favour no one side",
    "hold_won": "it has held its ground",
    "hold_lost": "its foes have failed to hold their ground",
    "reach_won": "it has reached its goal",
    "reach_lost": "its foes have failed to reach their goal",
    "kill_won": "it has felled its target",
    "kill_lost": "its foes have failed to fell their target",
    "protect_won": "it has kept its ward safe",
    "protect_lost": "the ward of its foes has fallen",
    "survive_won": "it has held out to the end",
    "survive_lost": "its foes have failed to hold out",
}


def phrase(event: Row) -> str:
    return FORMATTERS[event["kind"]](event)


def _place(event: Row) -> str:
    size = f", {event['amount']} cells across" if event["amount"] else ""
    if event["detail"] == "form":
        return f"{event['actor']} takes the form of {words(event['name'])}{size}"
    verb = "joins" if event["round"] else "starts for"
    hurt = health_after(event) if event["health"] < 1 else ""
    return f"{event['actor']} {verb} {event['actor_side']} at {event['to_cell']}{size}{hurt}"


def _phase(event: Row) -> str:
    if event["detail"]:
        return f"It is the {words(event['name'])} of {event['detail']}"
    at = "" if event["total"] is None else f" at initiative {event['total']}"
    return f"{words(event['name']).capitalize()}{at}"


def _end(event: Row) -> str:
    verdict = "A draw" if event["name"] is None else f"Won by {event['name']}"
    return f"{verdict} in round {event['round']}: {ENDS[event['outcome']]}."


FORMATTERS: dict[str, Callable[[Row], str]] = {
    "place": _place,
    "round": lambda event: f"Round {event['round']}",
    "turn": lambda event: f"{event['actor']}'s turn",
    "phase": _phase,
    "action": actions.action,
    "reaction": actions.reaction,
    "ability": actions.ability,
    "lapse": actions.lapse,
    "move": actions.move,
    "altitude": actions.altitude,
    "facing": lambda event: f"{event['actor']} turns to face {event['amount']} degrees",
    "door": actions.door,
    "attack": rolls.attack,
    "roll": rolls.roll,
    "stat": rolls.stat,
    "damage": health.damage,
    "wound": health.wound,
    "heal": health.heal,
    "drain": health.drain,
    "status": health.status,
    "condition": conditions.condition,
    "stance": conditions.stance,
    "resource": conditions.resource,
    "side": conditions.side,
    "effect": effects.effect,
    "shape": effects.shape,
    "zone": effects.zone,
    "hazard": effects.hazard,
    "chain_cut": lambda event: f"The chain of reactions is cut, {event['amount']} deep",
    "end": _end,
}
