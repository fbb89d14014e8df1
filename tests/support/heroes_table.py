"""Plain creatures for Heroes3D6, and dice that give the totals a test wants."""

from tabletop import HALL, Table, road, scenario, set_up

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


SKILLED = dict.fromkeys(
    [
        *("athletics", "coordination", "sleight_of_hand", "stealth", "deceive", "awareness"),
        *("intimidate", "perform", "healing", "pilot"),
    ],
    "proficient",
)
FISTS = {"name": "unarmed"}
LINE = road("hall", "yard", "gate", "field", "wood")


def adept(*perks, weapon=None, skills=None, **fields):
    """A hero with 9 Endurance and no Edge or bonus in any usual skill."""
    skills = SKILLED | (skills or {})
    usual = {"endurance": 9, "skills": skills, "weapon_skills": {"unarmed": "proficient"}}
    return hero(weapon, **{"perks": list(perks), **usual, **fields})


def versus(ann, bob=None, board=LINE, at=("hall", "hall"), **options):
    return duel(ann, bob or adept(), board, at, **options)


def hit_with(damage=8, aim=0, defence=0, check=0, margin=0):
    """A hit on the dice, with so much Edge on each of its three rolls."""
    return roll(10 + margin, aim) + roll(10, defence) + roll(damage, check)


def opposed(margin=0, edge=0, resistance=0):
    return roll(10 + margin, edge) + roll(10, resistance)


def acts(table, dice, *wishes, **others):
    """A round in which Ann's side goes first."""
    return table.round(RED_FIRST + dice, ann=wishes, **others)


def is_attacked(table, dice, *wishes, bob=("attack ann",), **others):
    """A round in which Bob's side goes first."""
    return table.round(BLUE_FIRST + dice, ann=wishes, bob=bob, **others)


def last_attack(table):
    """Its Aim and Defence."""
    row = table.events("attack")[-1]
    return row.total, row.against


def last_roll(table, name="damage_check"):
    """Its total, and what it needed."""
    row = table.events("roll", name)[-1]
    return row.total, row.against


def has(table, name, condition):
    return table[name].count(condition)


def give(table, name, *conditions):
    for condition in conditions:
        table.battle.impose(table[name], table.battle.rules.mechanics.conditions[condition])
    return table


def cost(table, name, action):
    """The AP of the first action of that name on a unit's menu."""
    return next(each.cost for each in table[name].creature.menu if each.name == action)
