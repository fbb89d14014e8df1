"""Boards of areas: a way from one side's rear to the other's, with flanks and dead ends."""

from __future__ import annotations

from itertools import pairwise
from random import Random

from affray.generation.fields import RED, Place
from affray.generation.survey import Vocabulary
from affray.generation.teams import Team
from affray.runner.lineup import Document

_BORDERS = {"contact": (0,), "near": (1,), "usual": (2, 2, 3), "far": (4,)}
_COVER: Document = {"cover": "medium"}
_ROUGH: Document = {"terrain": "rough"}
_HIGH: Document = {"height": 2}
# Each setting's rear, front, approach and middle, and then its flanks.
_SETTINGS: dict[str, tuple[tuple[str, str, str, str], dict[str, Document]]] = {
    "in open country": (("camp", "field", "track", "crossroads"), {"copse": _COVER, "hill": _HIGH}),
    "at a river": (("road", "meadow", "bank", "bridge"), {"ford": _ROUGH, "mill": _COVER}),
    "in a keep": (("stair", "hall", "passage", "gate"), {"gallery": _HIGH, "cellar": _COVER}),
    "in a town": (("yard", "street", "arch", "square"), {"alley": _ROUGH, "roofs": _HIGH}),
    "in caves": (("den", "cavern", "tunnel", "grotto"), {"scree": _ROUGH, "ledge": _HIGH}),
}
_NARROW = ("bridge", "gate")
_ENDS = ("west", "east")


class AreaField:
    def __init__(self, gap: str, is_mirror: bool, terms: Vocabulary, rng: Random) -> None:
        self.setting = rng.choice(list(_SETTINGS))
        self.moves_apart = borders = rng.choice(_BORDERS[gap])
        (rear, front, approach, middle), flanks = _SETTINGS[self.setting]
        half = [rear, front, approach][: 1 + (borders > 0) + (borders > 2)]
        west, east = ([f"{end}_{name}" for name in half] for end in _ENDS)
        self._way = way = [*west, *[middle] * (borders % 2 == 0), *reversed(east)]
        self._areas: dict[str, Document] = {name: {} for name in way}
        for name, onward in pairwise(way):
            self._areas[name]["links"] = [onward]
        for place, name in enumerate(way):
            ground = rng.choice([{}, {}, {}, {"cover": "soft"}, _COVER, _ROUGH])
            is_copied = is_mirror and place > len(way) - 1 - place
            twin = {
                key: each for key, each in self._areas[way[-1 - place]].items() if key != "links"
            }
            self._areas[name] |= twin if is_copied else ground
        for name in rng.sample(list(flanks), rng.randint(0, 2)):
            is_idle = flanks[name] is _HIGH and "high ground" in terms.idle_ground
            self._add_flank(name, _COVER if is_idle else flanks[name], is_mirror, rng)
        # Only where there is a way round, so that a creature too large for it is not shut out.
        sides_of_it = {west[-1], east[-1]}
        has_way_round = any(
            sides_of_it <= set(self._areas.get(n, {}).get("links", ())) for n in flanks
        )
        is_narrow = middle in _NARROW and middle in way and borders > 0
        if is_narrow and has_way_round and "a capacity" not in terms.idle_ground:
            self._areas[middle]["capacity"] = 4

    def _add_flank(self, name: str, ground: Document, is_mirror: bool, rng: Random) -> None:
        way = self._way
        last_western = len(way) // 2 - 1
        if is_mirror or rng.random() < 0.5:
            links = [way[last_western], way[-1 - last_western]]
        else:
            first = rng.randrange(len(way) - 1)
            links = way[first : first + rng.randint(1, 2)]
        self._areas[name] = {"links": links, **ground}

    def board(self) -> Document:
        return {"kind": "areas", "areas": self._areas}

    def starts(self, team: Team, side: int) -> list[Document]:
        rear, front = (self._way if side == RED else self._way[::-1])[:2]
        has_front = any(not (each.fighter.stands_back or each.arrives) for each in team.squads)
        return [
            {"at": rear if each.arrives or (has_front and each.fighter.stands_back) else front}
            for each in team.squads
        ]

    def middle(self) -> list[Place]:
        return [*self._way[(len(self._way) - 1) // 2 : len(self._way) // 2 + 1]]

    def rear(self, side: int) -> list[Place]:
        return [self._way[0 if side == RED else -1]]
