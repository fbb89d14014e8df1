"""For each system, plain creatures and the dice for a hit or a save, so one test serves all."""

from typing import NamedTuple

import heroes_table
import rhod_table
import winterdawn_table
from tabletop import HALL, set_up


class Kit(NamedTuple):
    """One hit deals `blow`: little of a sturdy creature, half of a frail, all of a fragile one."""

    system: str
    sturdy: dict
    frail: dict
    fragile: dict
    blow: int
    hit: list
    saved: list
    failed: list
    fire: str = "fire"

    def wielding(self, damage_type):
        return self.sturdy | {"weapons": [self.sturdy["weapons"][0] | {"damage_type": damage_type}]}

    def table(self, red, blue, board=HALL, **options):
        if self.system == "terra":  # the side with a PC that saves goes first
            red = {name: _as_pc(unit) for name, unit in red.items()}
        return set_up(self.system, red, blue, board, **options)

    def round(self, table, dice=(), **wishes):
        """Red goes first, in listed order."""
        return table.round([*self.initiative(table), *dice], **wishes)

    def victory(self, winners=1):
        """The dice that the winners roll."""
        return [1] * winners if self.system == "winterdawn" else []

    def initiative(self, table):
        units = table.battle.units
        if self.system == "heroes3d6":
            return heroes_table.RED_FIRST
        if table.battle.round > 0:
            return []
        if self.system == "rhod":
            return [20 - unit.index for unit in units]
        if self.system == "shroud":
            forces = {(unit.side, unit.is_active()) for unit in units}
            return [6 - place for place in range(len(forces))]
        if self.system == "terra":
            return [1 for unit in units if unit.side == 0]
        return [
            face
            for unit in units
            for face in ([8, 8] if unit.index == 0 else [4, 1 + 3 * (unit.side == 0)])
        ]


def _as_pc(unit):
    return (unit[0] | {"pc": True}, unit[1]) if isinstance(unit, tuple) else unit | {"pc": True}


_RHOD = rhod_table.fighter(tmk=60)
_HERO = heroes_table.hero({"lethality": 5}, endurance=57)
_SHROUD = {"hp": 60, "ac": 3, "sw": 3, "weapons": [{"name": "axe", "damage": 5}]}
_TERRA = {"grit": 50, "fearless": True, "weapons": [{"name": "axe", "damage": "d6"}]}
_WARRIOR = winterdawn_table.warrior(
    winterdawn_table.KNIFE | {"damage_type": "bludgeoning"}, injuries={"lines": 1, "minor": 29}
)

KITS = [
    Kit("rhod", _RHOD, _RHOD | {"tmk": 10}, _RHOD | {"tmk": 2}, 5, [15, 5], [20], [1]),
    Kit(
        "heroes3d6",
        _HERO,
        _HERO | {"endurance": 7},
        _HERO | {"endurance": 0},
        5,
        heroes_table.hit(10),
        [6, 6, 6],
        [1, 1, 1],
    ),
    Kit("shroud", _SHROUD, _SHROUD | {"hp": 10}, _SHROUD | {"hp": 1}, 5, [6], [6], [1]),
    Kit(
        "terra",
        _TERRA,
        _TERRA | {"grit": 5, "prowess": 5},
        _TERRA | {"grit": 0, "prowess": 2},
        5,
        [5],
        [1],
        [20],
    ),
    Kit(
        "winterdawn",
        _WARRIOR,
        _WARRIOR | {"injuries": {"lines": 1, "minor": 3}},
        _WARRIOR | {"injuries": {"lines": 1, "minor": 0}},
        2,
        [*winterdawn_table.mos(2), *winterdawn_table.mos(1), 8],
        [8],
        [1],
        "burning",
    ),
]
