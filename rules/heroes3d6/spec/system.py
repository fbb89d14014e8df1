"""From a scenario's models to the objects that a battle uses."""

from __future__ import annotations

from typing import Any

from affray.rules.heroes3d6 import sizes, weapon_effects
from affray.rules.heroes3d6.actions import leadership, prepare, tricks, wrestling
from affray.rules.heroes3d6.actions.attack import GrantedAttack, attacks_with
from affray.rules.heroes3d6.actions.cover import BREAK_COVER, LIGHTING, TAKE_COVER
from affray.rules.heroes3d6.actions.movement import MOVES
from affray.rules.heroes3d6.actions.reactions import COMMON_REACTIONS
from affray.rules.heroes3d6.actions.simple import SimpleAction
from affray.rules.heroes3d6.actions.stealth import (
    HIDE,
    SEARCH,
    SMALL_WEAPON,
    TABLE_DIFFICULTIES,
    TEXT_DIFFICULTIES,
)
from affray.rules.heroes3d6.actions.weapon_handling import ways_to_handle
from affray.rules.heroes3d6.attack import REPEATED_ATTACKS
from affray.rules.heroes3d6.conditions import MOUNTED
from affray.rules.heroes3d6.heroism import EARNS_GLORY, HEROISM, borrowing
from affray.rules.heroes3d6.mechanics import HeroesMechanics
from affray.rules.heroes3d6.panic import ELITE_NERVE, MUNDANE_NERVE
from affray.rules.heroes3d6.perks import PERKS
from affray.rules.heroes3d6.poisons import poisoned
from affray.rules.heroes3d6.spec import builds, schema
from affray.rules.heroes3d6.spec.card import CARD
from affray.rules.heroes3d6.travel import step_cost
from affray.rules.heroes3d6.turns import Heroes3D6
from affray.rules.heroes3d6.unit import (
    ARMOUR_CLASSES,
    HUGE,
    LARGE,
    RANKS,
    SIZES,
    SKILL_RANKS,
    SMALL,
    TITANIC,
    Creature,
)
from affray.rules.heroes3d6.weapons import UNARMED, AttackMode, Weapon, any_range
from affray.sim.board.board import Board
from affray.sim.board.cells import STEP
from affray.sim.core.encounter import Rules
from affray.sim.core.options import END_TURN, Action
from affray.sim.core.router import Router
from affray.sim.core.traits import Trait, TraitSet
from affray.sim.dice.notation import Formula, parse
from affray.sim.spec.graphs import Graph, flatten
from affray.sim.spec.schema import System

STATS = ("might", "cunning", "wit", "resolve", "heroism", "endurance", "toughness", "defence_bonus")
USUALLY_BORROWED = ["evasive", "executioner"]
_TOUGHEST_OF_CLASS = (8, 10, 12)
_AGENTS = {"mundane": "brute", "elite": "pack", "leader": "skirmisher", "monster": "predator"}


def build_rules(graph: Graph, rulings: schema.Rulings) -> Rules:
    board = flatten(graph, high=1)
    router = Router(board, step_cost, shared=True, door_detour=STEP)
    rules = Heroes3D6(board, router, HeroesMechanics(board))
    rules.door_cost = 1  # Use an item (§5.4.20)
    return rules


def build_creature(model: schema.Creature, rules: Rules, rulings: schema.Rulings) -> Creature:
    size = SIZES.index(model.size)
    perks = [name for name, _ in map(schema.split_perk, model.perks)]
    skills = {skill: SKILL_RANKS.index(rank) for skill, rank in model.skills.items()}
    if model.rank == "leader":
        skills.setdefault("leadership", SKILL_RANKS.index("proficient"))
    ranks = builds.weapon_ranks(model)
    in_every_mode = _build_weapons(model, size, perks, rulings)
    weapons = [weapon for weapon in in_every_mode if weapon.mode_of is None]
    fists = next((weapon for weapon in weapons if weapon.is_unarmed()), None) or _build_weapon(
        schema.Weapon(name=UNARMED), ranks.get(UNARMED, 0), size, perks, rulings, UNARMED
    )
    creature = Creature(_stats(model, size, perks), RANKS.index(model.rank), skills, fists)
    creature.size = size
    toughness = creature.stats["toughness"].lowest
    by_toughness = sum(toughness > limit for limit in _TOUGHEST_OF_CLASS)
    creature.armour_class = (
        ARMOUR_CLASSES.index(model.armour_class) if model.armour_class else by_toughness
    )
    creature.species = list(model.species)
    creature.regions = [region.name for region in model.regions]
    creature.vital_regions = [index for index, region in enumerate(model.regions) if region.vital]
    creature.can_evade = model.evades
    creature.usual_capacity = rulings.capacity
    creature.hide_difficulties = (
        TABLE_DIFFICULTIES if rulings.hide_difficulties == "table" else TEXT_DIFFICULTIES
    )
    creature.supplies.maximum = model.supplies
    creature.resources.declare(creature.supplies)
    creature.weapons = weapons
    creature.in_every_mode = in_every_mode
    creature.off_hand = next((weapon for weapon in weapons if weapon.name == model.off_hand), None)
    creature.swaps_two_at_once = model.two_weapon_fighting
    for number, weapon in enumerate(dict.fromkeys([fists, *in_every_mode])):
        weapon.number = number
        if weapon.mode_of is None:
            weapon.declare(creature.resources)
        creature.basic_modes.append(AttackMode(weapon, []))
        creature.far_modes.append(any_range(weapon, []))
        creature.granted_attacks[weapon.name] = GrantedAttack(creature.basic_modes[-1])
    is_hero = model.rank == "heroic" or creature.stats["heroism"].highest > 0
    borrows = (USUALLY_BORROWED if model.borrows is None else model.borrows) if is_hero else []
    for name, choice in map(schema.split_perk, [*model.perks, *borrows]):
        creature.choices.setdefault(name, []).append(choice)
    lent = [PERKS[name].trait for name in creature.choices if name not in perks]
    creature.traits = TraitSet(
        [
            *_traits(model, creature, rules.board),
            *(PERKS[name].trait for name in perks),
            *([HEROISM, EARNS_GLORY] if is_hero else []),
            *([borrowing(lent)] if lent else []),
        ]
    )
    if model.mounted:
        creature.start_with(MOUNTED)
    creature.menu = _menu(model, creature, rules.board)
    creature.declares_first = any(
        isinstance(each, SimpleAction) and each.preview_for_ally for each in creature.menu
    )
    return creature


def _stats(model: schema.Creature, size: int, perks: list[str]) -> dict[str, Formula]:
    stats = model.formulas(*STATS, "defence")
    stats.setdefault("heroism", parse(1 if model.rank == "heroic" else 0))
    stats["least_endurance"] = parse(sizes.LEAST_ENDURANCE[size])
    stats["extra_endurance"] = parse(int("hardy" in perks))
    return stats


def _traits(model: schema.Creature, creature: Creature, board: Board) -> list[Trait]:
    can_panic = not (model.mindless or model.fearless)
    wanted = [
        *((reaction, True) for reaction in COMMON_REACTIONS),
        (REPEATED_ATTACKS, model.rank != "monster"),
        (MUNDANE_NERVE, can_panic and model.rank == "mundane"),
        (ELITE_NERVE, can_panic and model.rank in ("elite", "leader", "heroic")),
        (sizes.MINDLESS, model.mindless),
        (sizes.FEARLESS, model.rank == "monster"),
        (sizes.SMALL_CREATURE, creature.size == SMALL),
        (sizes.BIG_CREATURE, creature.size >= LARGE),
        (sizes.TITANIC_CREATURE, creature.size == TITANIC),
        (sizes.LADEN, model.laden),
        (leadership.INSPIRES, "leadership" in creature.skills and not model.mindless),
        (LIGHTING, board.has_odd_light),
    ]
    return [trait for trait, applies in wanted if applies]


def _menu(model: schema.Creature, creature: Creature, board: Board) -> list[Action[Any]]:
    menu: list[Action[Any]] = [END_TURN]
    for weapon in dict.fromkeys([*creature.in_every_mode, creature.fists]):
        menu += attacks_with(creature, weapon)
    menu += MOVES
    for weapon in creature.weapons:
        menu += ways_to_handle(creature, weapon)
    menu += [wrestling.SHOVE, wrestling.GRAPPLE, wrestling.ESCAPE]
    for name in creature.choices:
        grant = PERKS[name].actions
        menu += grant(creature) if grant else []
    if model.mindless:
        return menu
    menu += [
        *(TAKE_COVER, BREAK_COVER, HIDE, SEARCH, wrestling.TRIP, wrestling.DISARM),
        *(tricks.DIRTY_TRICK, tricks.DIVERSION, tricks.FEINT, tricks.INTIMIDATE, tricks.TAUNT),
        *(prepare.ANTICIPATE, prepare.DEFENSIVE_STANCE, prepare.CONCENTRATE),
        *prepare.WAITING,
        *prepare.REMEDIES,
        *(leadership.COMMANDS if "leadership" in creature.skills else []),
        *([leadership.TRIAGE] if model.supplies else []),
    ]
    return menu


def _build_weapons(
    model: schema.Creature, size: int, perks: list[str], rulings: schema.Rulings
) -> list[Weapon]:
    """Each weapon, followed by its modes, which are of its class unless they say otherwise."""
    ranks = builds.weapon_ranks(model)
    built: list[Weapon] = []
    for main, written in model.every_weapon():
        kind = written.kind or main.weapon_class()
        goes_by_class = kind in model.weapon_skills or (
            kind in ranks and written.proficient == main.proficient
        )
        rank = ranks[kind] if goes_by_class else int(written.proficient)
        weapon = _build_weapon(written, rank, size, perks, rulings, kind)
        if written is not main:
            weapon.become_mode_of(built[-1].main())
        built.append(weapon)
    return built


def _build_weapon(
    model: schema.Weapon, rank: int, size: int, perks: list[str], rulings: schema.Rulings, kind: str
) -> Weapon:
    weapon = Weapon(model.name)
    weapon.kind = kind
    weapon.is_shooting = weapon.is_ranged = model.range is not None
    weapon.adds_wit, weapon.adds_might = model.total_aim is None, model.total_power is None
    weapon.aim = model.aim + max(0, rank - 1) if model.total_aim is None else model.total_aim
    weapon.power = model.power if model.total_power is None else model.total_power
    weapon.lethality = model.lethality or (2 if size >= HUGE and not weapon.is_shooting else 1)
    weapon.reload = model.reload
    weapon.damage_type = model.damage_type or ""
    weapon.is_small = model.small
    weapon.throw = model.throw
    weapon.falls_short = int(rulings.strict_range)
    weapon.is_cumbersome = model.cumbersome and (weapon.is_shooting or "brute_force" not in perks)
    usual_hands = 0 if weapon.is_unarmed() else 2 if weapon.is_shooting and not model.small else 1
    weapon.hands = usual_hands if model.hands is None else model.hands
    if model.range is None:
        weapon.reach = max(model.reach, sizes.TITANIC_REACH if size == TITANIC else 0)
    else:
        weapon.reach = model.range - weapon.falls_short
    effects = [
        (weapon_effects.blast(model.blast or 0), model.blast is not None),
        (weapon_effects.burst(model.burst), model.burst > 0),
        (weapon_effects.cleave(model.cleave), model.cleave > 0),
        (weapon_effects.penetration(model.penetration), model.penetration > 0),
        (weapon_effects.rending(model.rending), model.rending > 0),
        (weapon_effects.SHOOTING, weapon.is_shooting),
        (weapon_effects.UNFAMILIAR, rank == 0),
        (SMALL_WEAPON, model.small),
    ]
    weapon.effects = [effect for effect, applies in effects if applies]
    if model.poison is not None:
        weapon.effects.append(poisoned(model.poison.kind, model.poison.concentration))
    return weapon


def default_agent(model: schema.Creature, side: list[schema.Creature]) -> str | None:
    """The agent for a creature's rank (§5.11). A leader's presence overrides the mundane's."""
    is_led = any(other.rank in ("leader", "heroic") for other in side)
    return (
        "pack"
        if model.rank == "mundane" and is_led and not model.mindless
        else _AGENTS.get(model.rank)
    )


SYSTEM = System(
    name="heroes3d6",
    title="Heroes3D6",
    author="Geoff Beck",
    version=2,
    creature=schema.Creature,
    rulings=schema.Rulings,
    build_rules=build_rules,
    build_creature=build_creature,
    card=CARD,
    walking_speed=lambda creature, rulings: 1,
    idle_ground=("blinding light", "lack of air"),
    find_idle_stats=builds.find_doubts,
    describe_build=builds.describe_build,
    default_agent=default_agent,
)
