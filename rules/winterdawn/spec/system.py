"""From a scenario's models to the objects that a battle uses."""

from __future__ import annotations

from typing import Any

from affray.rules.winterdawn.actions.attack import (
    FINISH_OFF,
    GrantedAttack,
    MeleeAttack,
    OffHandAttack,
    WeaponApproach,
)
from affray.rules.winterdawn.actions.defences import DEFENCES
from affray.rules.winterdawn.actions.fireball import Fireball
from affray.rules.winterdawn.actions.first_aid import FIRST_AID_ACTIONS
from affray.rules.winterdawn.actions.movement import RUN, TUMBLING_ACTIONS, Charge, step_cost
from affray.rules.winterdawn.actions.outflanking import Outflank
from affray.rules.winterdawn.actions.ranged import RangeAttack
from affray.rules.winterdawn.actions.social import SOCIAL_ACTIONS
from affray.rules.winterdawn.actions.virtues import IS_DARING, IS_PRUDENT, CallOnVirtue
from affray.rules.winterdawn.actions.weapon_handling import Draw, Fetch, PickUp, Reload
from affray.rules.winterdawn.conditions import MOUNTED, ODD_SIZED, SURROUNDINGS
from affray.rules.winterdawn.initiative import REASSESS
from affray.rules.winterdawn.mechanics import WinterDawnMechanics
from affray.rules.winterdawn.mounts import DISMOUNT, RIDER, UNTRAINED_MOUNT
from affray.rules.winterdawn.opportunity import OPPORTUNIST
from affray.rules.winterdawn.pools import die_for
from affray.rules.winterdawn.spec import schema, skills
from affray.rules.winterdawn.spec.card import CARD
from affray.rules.winterdawn.spirit import BREAKS, MOURNS
from affray.rules.winterdawn.turns import HOLD, WinterDawn
from affray.rules.winterdawn.unit import (
    ATTRIBUTES,
    DAMAGE_TYPES,
    METRE,
    METRES_BETWEEN_AREAS,
    Creature,
    Mount,
    Skill,
    Spell,
    Weapon,
)
from affray.sim.board.board import Board
from affray.sim.board.cells import AREAS
from affray.sim.core.encounter import Rules
from affray.sim.core.options import END_TURN, Action
from affray.sim.core.router import Router
from affray.sim.core.traits import those_that_apply
from affray.sim.kit.moves import MOVE_ACTION, ReachTheFallen
from affray.sim.spec.graphs import Graph, flatten
from affray.sim.spec.schema import System

DARING_DICE = (4, 6, 8, 10, 12)  # by step of courage; prudence has them the other way round
THROWN_INCREMENTS = (5, 4, 3)  # by bulk
SPELL_TAGS = ["magic", "spell"]
ANY_DISTANCE = 10_000
DOOR_DETOUR = 4  # in half metres: a unit walks a little further to keep its action


def build_rules(graph: Graph, rulings: schema.Rulings) -> Rules:
    board = flatten(graph)
    router = Router(
        board, step_cost, board.kind == AREAS, DOOR_DETOUR, METRES_BETWEEN_AREAS * METRE
    )
    rules = WinterDawn(board, router, WinterDawnMechanics(board))
    rules.door_cost = 1  # to use or interact with an object is the turn's action
    return rules


def _size(name: str) -> int:
    return schema.SIZES.index(name) - schema.SIZES.index("medium")


def build_creature(model: schema.Creature, rules: Rules, rulings: schema.Rulings) -> Creature:
    board = rules.board
    creature = Creature(model.formulas(*ATTRIBUTES, "spirit"), skills.with_groups(model.skills))
    creature.speed = model.speed or max(model.other_speeds().values(), default=0)
    creature.size = _size(model.size)
    creature.minor, creature.major = model.injuries.minor, model.injuries.major
    creature.unhurt = [0] * model.injuries.lines
    creature.armour = [halves for piece in model.armour for halves in piece.halves()]
    creature.natural_armour = model.natural_armour.halves()
    creature.shield = model.shield
    creature.forms_shield_walls = model.shield_wall
    mount = model.mount
    if mount is not None:
        creature.mount = Mount(mount.speed, mount.strength, mount.running, _size(mount.size))
    creature.traits = those_that_apply(
        (OPPORTUNIST, True),
        (BREAKS, rulings.spirit_breaks),
        (MOURNS, rulings.ally_falls),
        (
            SURROUNDINGS,
            board.has_cover or board.has_heights or board.has_layers or mount is not None,
        ),
        (ODD_SIZED, creature.size != 0),
        (RIDER, mount is not None),
        (UNTRAINED_MOUNT, mount is not None and not mount.trained),
    )
    if mount is not None:
        creature.start_with(MOUNTED)
    creature.menu = [END_TURN]
    # The first weapon that cannot run out, which may be the fists: `basic` falls back on it.
    sure = next((at for at, each in enumerate(model.weapons) if not each.spend), len(model.weapons))
    for place, weapon in enumerate(model.weapons):
        is_off_hand = weapon.name == model.off_hand
        creature.menu += _arm(creature, weapon, board, place in (0, sure), is_off_hand)
    if sure > 0:
        creature.menu.append(Draw([*creature.weapons, creature.fists][sure], is_last_resort=True))
    creature.spells = [
        Spell(creature.skills[spell.skill], die_for(spell.damage)) for spell in model.spells
    ]
    for written, spell in zip(model.spells, creature.spells, strict=True):
        spell.weapon.written_tags = SPELL_TAGS if written.tags is None else written.tags
    courage = schema.COURAGE.index(model.courage)
    virtues = [
        CallOnVirtue(IS_DARING, DARING_DICE[courage]),
        CallOnVirtue(IS_PRUDENT, DARING_DICE[-1 - courage]),
    ]
    creature.menu += [
        *_ways_to_strike(
            creature, creature.fists, creature.fists, board, sure == len(model.weapons)
        ),
        *(Fireball(spell) for spell in creature.spells),
        MOVE_ACTION,
        RUN,
        *_charges(creature),
        *TUMBLING_ACTIONS,
        *DEFENCES,
        *SOCIAL_ACTIONS,
        *FIRST_AID_ACTIONS,
        ReachTheFallen(board),
        *(virtues if rulings.virtues else []),
        *(FINISH_OFF, DISMOUNT, REASSESS, HOLD),
    ]
    return creature


def _build_weapon(model: schema.Weapon, skill: Skill) -> Weapon:
    if model.attribute is not None:
        skill = Skill(skill.name, skill.rank, [ATTRIBUTES.index(model.attribute)])
    weapon = Weapon(model.name, skill)
    bands = [schema.BANDS.index(band) + 1 for band in model.range]
    weapon.nearest, weapon.farthest = min(bands), max(bands)
    weapon.increment = model.increment or 0
    attribute, weapon.damage_bonus = schema.split_damage(model.damage)
    if attribute is not None:
        weapon.damage_attribute = ATTRIBUTES.index(attribute)
    types = [schema.split_damage_type(written) for written in model.damage_type]
    weapon.damage_types = [DAMAGE_TYPES.index(name) for name, _ in types]
    weapon.damage_type, weapon.is_ranged = types[0][0], weapon.is_far()
    weapon.damage_maluses = [malus for _, malus in types]
    weapon.hands = model.hands if model.hands is not None else 2 if weapon.farthest > 2 else 1
    weapon.reload = model.reload
    weapon.malus = model.malus or 0
    return weapon


def _ways_to_strike(
    creature: Creature, held: Weapon, weapon: Weapon, board: Board, is_basic: bool
) -> list[Action[Any]]:
    """The actions of `weapon`, which is the one `held` or a mode of it."""
    metres = 2 * weapon.increment or weapon.farthest
    weapon.reach = metres // METRES_BETWEEN_AREAS if board.kind == AREAS else metres
    if weapon.is_far():
        creature.granted_attacks[weapon.name] = RangeAttack(held, weapon, False, is_granted=True)
        return [
            RangeAttack(held, weapon, is_basic),
            WeaponApproach(weapon, is_basic, ANY_DISTANCE, 0),
        ]
    creature.granted_attacks.setdefault(weapon.name, GrantedAttack(weapon))
    reach, gap = (0, 0) if board.kind == AREAS else (weapon.farthest, weapon.nearest)
    return [
        MeleeAttack(weapon, is_basic),
        MeleeAttack(weapon, is_basic=False, is_feint=True),
        WeaponApproach(weapon, is_basic, reach, gap),
        *([] if board.kind == AREAS else [Outflank(weapon)]),
    ]


def _arm(
    creature: Creature, model: schema.Weapon, board: Board, is_basic: bool, is_off_hand: bool
) -> list[Action[Any]]:
    """Give a creature a weapon, and return the actions that come with it."""
    is_first = not creature.weapons
    weapon, *modes = (
        _build_weapon(mode, creature.skills[mode.skill]) for mode in model.in_every_mode()
    )
    creature.weapons.append(weapon)
    weapon.declare(creature.resources)
    weapon.number = len(creature.weapons)
    actions = _ways_to_strike(creature, weapon, weapon, board, is_basic)
    for mode in modes:
        weapon.add_mode(mode)
        actions += _ways_to_strike(creature, weapon, mode, board, False)
    actions.append(Draw(weapon))
    if any(each.reload for each in (weapon, *modes)):
        actions.append(Reload(weapon))
    if is_off_hand:
        creature.off_hand = weapon
        actions += [
            OffHandAttack(w)
            for w in (weapon, *modes)
            if w is weapon or (w.hands < 2 and not w.is_far())
        ]
    if weapon.hands:
        actions += [PickUp(weapon, is_first), Fetch(weapon, is_first)]
    if weapon.hands and not weapon.is_far():
        bulk = schema.BULKS.index(model.bulk) if model.bulk else weapon.farthest - 1
        missile = _build_weapon(model, creature.skills["thrown"])
        missile.increment, missile.malus = THROWN_INCREMENTS[bulk], weapon.malus + bulk + 1
        missile.is_ranged = True
        actions.append(RangeAttack(weapon, missile, is_basic=False))
    return actions


def _charges(creature: Creature) -> list[Charge]:
    """A charge for each melee weapon, of which only the one in hand is ever ready."""
    return [
        Charge(mode, "" if mode is weapon else mode.name)
        for weapon in (*creature.weapons, creature.fists)
        for mode in (weapon, *weapon.modes)
        if not mode.is_far()
    ]


def find_idle_stats(model: schema.Creature) -> dict[str, str]:
    return {
        f"skills.{name}": "no fight rolls this skill"
        for name in skills.UNROLLED
        if model.skills.get(name)
    }


SYSTEM = System(
    name="winterdawn",
    title="WinterDawn",
    author="Max Boivin",
    version=2,
    creature=schema.Creature,
    rulings=schema.Rulings,
    build_rules=build_rules,
    build_creature=build_creature,
    card=CARD,
    find_idle_stats=find_idle_stats,
    walking_speed=lambda creature, rulings: creature.speed,
    idle_ground=(
        "water",
        "a capacity",
        "an environment",
        "the danger of terrain",
        "a terrain's difficulty",
        "low light",
        "darkness",
        "blinding light",
        "lack of air",
    ),
)
