"""Plain creatures for Roll High or Die: every modifier is +0 unless a test says otherwise."""

from tabletop import Table, grid, scenario

from affray.rules.rhod.turns import take_turn

FLOOR = grid(*["." * 12] * 5)
SWORD = {
    "name": "sword",
    "skill": "long_blade",
    "ability": "strength",
    "ap": 3,
    "damage": "1d12",
    "damage_type": "slashing",
}
BOW = SWORD | {"name": "bow", "skill": "bow", "ability": "dexterity", "range": 60, "ammunition": 9}


def fighter(weapon=SWORD, **fields):
    """5 AP, 10 Vitality, 5 Hit Dice, defences of 8, and +2 to attack from High Ready."""
    return {"tmk": 10, "weapons": [weapon], **fields}


class RhodTable(Table):
    def turn(self, name, *wishes, dice=(), **others):
        with self.script(dice, **{name: wishes}, **others):
            take_turn(self.battle, self[name])
        return self

    def last_attack(self):
        attack = self.events("attack")[-1]
        return attack.total, attack.against, attack.outcome


def duel(ann=None, bob=None, board=FLOOR, at=([1, 1], [2, 1]), rulings=None, **options):
    red, blue = {"ann": (ann or fighter(), at[0])}, {"bob": (bob or fighter(), at[1])}
    return RhodTable(scenario("rhod", board, rulings, red=red, blue=blue), **options)


def melee(red, blue, board=FLOOR, rulings=None, **options):
    return RhodTable(scenario("rhod", board, rulings, red=red, blue=blue), **options)
