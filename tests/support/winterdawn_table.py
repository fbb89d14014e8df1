"""Plain creatures for WinterDawn. Their dice are d8s, on which 1, 4 and 8 give 0, 1 and 2 MoS."""

from tabletop import grid, set_up

from affray.rules.winterdawn.turns import take_turn
from affray.rules.winterdawn.unit import ATTRIBUTES

FIELD = grid(*["." * 24] * 7, kind="hex")
SWORD = {
    "name": "sword",
    "skill": "one_handed_swords",
    "range": "medium",
    "damage": "d8",
    "damage_type": "cutting",
}
KNIFE = SWORD | {"name": "knife", "skill": "brawling", "range": "close", "damage_type": "piercing"}
BOW = SWORD | {"name": "bow", "skill": "bows", "range": "far", "increment": 5}


def warrior(weapon=SWORD, rank=2, **fields):
    """24 Spirit, and 3d8 with any weapon."""
    skills = {"melee_combat": rank, "range_combat": rank, **fields.pop("skills", {})}
    return {
        **dict.fromkeys(ATTRIBUTES, 8),
        "skills": skills,
        "weapons": [weapon] if weapon else [],
        **fields,
    }


def mos(total, dice=3):
    """Faces for a total of MoS, with a blank among them where there is room."""
    faces = [8] * (total // 2) + [4] * (total % 2)
    return faces + [1] * (dice - len(faces))


def skirmish(red, blue, board=FIELD, **options):
    """In round 1, before anyone's turn, with initiative falling in the order listed."""
    table = set_up("winterdawn", red, blue, board, **options)
    counts = [
        1 + unit.skill(skill).rank
        for unit in table.battle.units
        for skill in ("reflex", "perception")
    ]
    with table.script([1] * sum(counts)):
        table.battle.advance()
        for place, unit in enumerate(table.battle.units):
            unit.initiative = 9 - place
        table.battle.advance()
    return table


def duel(ann=None, bob=None, apart=2, **options):
    return skirmish(
        {"ann": (ann or warrior(), [2, 2])}, {"bob": (bob or warrior(), [2 + apart, 2])}, **options
    )


def turn(table, name, *wishes, dice=(), **others):
    with table.script(dice, **{name: wishes}, **others):
        take_turn(table.battle, table[name])
    return table


def new_round(table):
    """Refill the pools, and let stuns take hold."""
    table.battle.round += 1
    table.battle.rules.start_round(table.battle)
    return table


def results(table):
    attack = table.events("attack")[-1]
    return attack.total, attack.against


def strike(table, attack, defence, *more, wishes=(), **others):
    """A fresh round in which Ann attacks Bob, for so many MoS on three dice each."""
    dice = mos(attack) + mos(defence) + [face for faces in more for face in faces]
    return turn(new_round(table), "ann", "attack bob", *wishes, dice=dice, **others)
