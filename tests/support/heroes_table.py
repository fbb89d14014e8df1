"""Plain creatures for Heroes3D6, and dice that give the totals a test wants."""

from tabletop import HALL, Table, scenario, set_up

RED_FIRST = [6, 1]
BLUE_FIRST = [1, 6]
TOGETHER = [3, 3]
BOW = {"name": "bow", "range": 2}


def hero(weapon=None, **fields):
    """No bonuses, 2 Endurance and Toughness 8."""
    return {
        "rank": "heroic",
        "heroism": 1,
        "weapons": [{"name": "sword", **(weapon or {})}],
        **fields,
    }


def enemy(rank, weapon=None, **fields):
    return hero(weapon, **{"rank": rank, "heroism": 0, **fields})


def roll(total, edge=0):
    """Dice whose kept three make `total`. The spare ones are those that Edge drops."""
    kept = [(total + offset) // 3 for offset in range(3)]
    return kept + [1 if edge > 0 else 6] * abs(edge)


def miss(edge=0):
    return roll(3, edge) + roll(18)


def hit(damage, edge=0):
    """A bare hit, with `edge` on Aim, and its Damage Check."""
    return roll(10, edge) + roll(10) + roll(damage)


def duel(ann=None, bob=None, board=HALL, at=("hall", "hall"), rulings=None, **options):
    red, blue = {"ann": (ann or hero(), at[0])}, {"bob": (bob or hero(), at[1])}
    return Table(scenario("heroes3d6", board, rulings, red=red, blue=blue), **options)


def brawl(red, blue):
    """Everyone in one area."""
    return set_up("heroes3d6", red, blue)
