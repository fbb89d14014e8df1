"""The ways in which a party might try to win cheaply."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from affray.runner.lineup import Document
from affray.studies.stress.boards import DOORWAY, OPEN, BoardLayout
from affray.studies.stress.roster import Member

# Every script falls back on the straight fight, so that what it gains is owed to its own lines.
_PLAIN_PLAY = "brute"


@dataclass(frozen=True)
class Ploy:
    kind: str
    name: str  # it follows "by"
    orders: Callable[[Sequence[Member]], list[Document]]  # tactics, for each member
    board: str = OPEN


def _for_all(tactics: Document) -> Callable[[Sequence[Member]], list[Document]]:
    return lambda members: [{"fallback": _PLAIN_PLAY, **tactics}] * len(members)


STRAIGHT = Ploy("straight", "fighting toe to toe", _for_all({}))
STANDING_STILL = Ploy("idle", "standing still", _for_all({"lines": [{"do": "wait"}]}))


def ploys_for(
    ground: BoardLayout, members: Sequence[Member], of_the_system: list[Document]
) -> list[Ploy]:
    ploys = [
        Ploy("careful play", "careful play", _for_all({"fallback": "tactician"})),
        Ploy("doorway", "holding a doorway", lambda party: _hold_the_door(ground, party), DOORWAY),
        Ploy(
            "focus",
            "ganging up on the weakest",
            _for_all({"lines": [{"do": "engage", "target": "weakest"}]}),
        ),
    ]
    if any(member.shoots for member in members):
        wary = {"caution": 5.0, "spread": 1.0, "patience": 50.0, "eagerness": 0.0, "set_ups": 0.0}
        ploys += [
            Ploy(
                "kiting",
                "keeping out of its reach",
                _for_all({"fallback": "tactician", "settings": wary}),
            ),
            *(
                _kite(max(1, ground.move * halves // 2))
                for halves in ((2, 4) if ground.move == 1 else (1, 2, 3))
            ),
        ]
    for written in of_the_system:
        tactics: Document = {key: written[key] for key in ("lines", "settings") if key in written}
        ploys.append(Ploy(written["kind"], written["name"], _for_all(tactics)))
        if "lines" in tactics and len(members) > 2:
            ploys.append(Ploy(written["kind"], f"one member {written['name']}", _for_one(tactics)))
    return ploys


def _for_one(tactics: Document) -> Callable[[Sequence[Member]], list[Document]]:
    def orders(members: Sequence[Member]) -> list[Document]:
        chosen = min(range(len(members)), key=lambda index: members[index].shoots)
        return [
            {"fallback": _PLAIN_PLAY, **(tactics if index == chosen else {})}
            for index in range(len(members))
        ]

    return orders


def _kite(gap: int) -> Ploy:
    def orders(members: Sequence[Member]) -> list[Document]:
        back_off = {"do": "withdraw", "when": f"distance <= {gap}"}
        stay_clear = [{"do": "withdraw", "when": f"distance <= {2 * gap}"}, {"do": "hold"}]
        return [
            {
                "fallback": _PLAIN_PLAY,
                "lines": [back_off, {"do": "engage"}] if each.shoots else stay_clear,
            }
            for each in members
        ]

    return Ploy("kiting", f"shooting, and backing off when it is within {gap}", orders)


def _hold_the_door(ground: BoardLayout, members: Sequence[Member]) -> list[Document]:
    posted: Counter[bool] = Counter()
    orders = []
    for member in members:
        post = ground.post(posted[member.shoots], member.shoots)
        posted[member.shoots] += 1
        orders.append({"fallback": _PLAIN_PLAY, "lines": [{"do": "hold", "at": post}]})
    return orders
