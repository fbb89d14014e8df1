"""The ways in which a party might try to win cheaply."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from affray.runner.lineup import Document
from affray.studies.stress.boards import DOORWAY, OPEN, BoardLayout
from affray.studies.stress.roster import Member

# Every script falls back on the straight fight, so that any gain is owed to its own lines.
_FALLBACK = "brute"


@dataclass(frozen=True)
class Tactic:
    """A way for the party to fight, as a script for each member."""

    kind: str
    name: str  # worded to follow "by"
    scripts: Callable[[Sequence[Member]], list[Document]]  # one for each member
    board: str = OPEN


def _for_all(script: Document) -> Callable[[Sequence[Member]], list[Document]]:
    return lambda members: [{"fallback": _FALLBACK, **script}] * len(members)


STRAIGHT = Tactic("straight", "fighting toe to toe", _for_all({}))
STANDING_STILL = Tactic("idle", "standing still", _for_all({"lines": [{"do": "wait"}]}))


def tactics_for(
    layout: BoardLayout, members: Sequence[Member], of_the_system: list[Document]
) -> list[Tactic]:
    tactics = [
        Tactic("careful play", "careful play", _for_all({"fallback": "tactician"})),
        Tactic(
            "doorway", "holding a doorway", lambda party: _hold_the_door(layout, party), DOORWAY
        ),
        Tactic(
            "focus",
            "ganging up on the weakest",
            _for_all({"lines": [{"do": "engage", "target": "weakest"}]}),
        ),
    ]
    if any(member.shoots for member in members):
        wary = {"caution": 5.0, "spread": 1.0, "patience": 50.0, "eagerness": 0.0, "screening": 0.0}
        tactics += [
            Tactic(
                "kiting",
                "keeping out of its reach",
                _for_all({"fallback": "tactician", "settings": wary}),
            ),
            *(
                _kite(max(1, layout.move * halves // 2))
                for halves in ((2, 4) if layout.move == 1 else (1, 2, 3))
            ),
        ]
    for written in of_the_system:
        script: Document = {key: written[key] for key in ("lines", "settings") if key in written}
        tactics.append(Tactic(written["kind"], written["name"], _for_all(script)))
        if "lines" in script and len(members) > 2:
            tactics.append(
                Tactic(written["kind"], f"one member {written['name']}", _for_one(script))
            )
    return tactics


def _for_one(script: Document) -> Callable[[Sequence[Member]], list[Document]]:
    def scripts(members: Sequence[Member]) -> list[Document]:
        chosen = min(range(len(members)), key=lambda index: members[index].shoots)
        return [
            {"fallback": _FALLBACK, **(script if index == chosen else {})}
            for index in range(len(members))
        ]

    return scripts


def _kite(gap: int) -> Tactic:
    def scripts(members: Sequence[Member]) -> list[Document]:
        back_off = {"do": "withdraw", "when": f"distance <= {gap}"}
        stay_clear = [{"do": "withdraw", "when": f"distance <= {2 * gap}"}, {"do": "hold"}]
        return [
            {
                "fallback": _FALLBACK,
                "lines": [back_off, {"do": "engage"}] if each.shoots else stay_clear,
            }
            for each in members
        ]

    return Tactic("kiting", f"shooting, and backing off when it is within {gap}", scripts)


def _hold_the_door(layout: BoardLayout, members: Sequence[Member]) -> list[Document]:
    posted: Counter[bool] = Counter()
    scripts = []
    for member in members:
        post = layout.post(posted[member.shoots], member.shoots)
        posted[member.shoots] += 1
        scripts.append({"fallback": _FALLBACK, "lines": [{"do": "hold", "at": post}]})
    return scripts
