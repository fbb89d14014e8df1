"""From a scenario's models to the objects that a battle uses."""

from __future__ import annotations

from affray.rules.terra import criticals
from affray.rules.terra.actions.effort import MAKES_EFFORTS
from affray.rules.terra.actions.manoeuvres import OUTMANOEUVRE, RETREAT, SAYONARA, STABILISE
from affray.rules.terra.attack import WeaponAttack
from affray.rules.terra.conditions import DETACHMENT, ENHANCED, IMPAIRED, SURROUNDINGS
from affray.rules.terra.morale import DAUNTLESS, HAS_MORALE
from affray.rules.terra.spec import schema
from affray.rules.terra.spec.card import CARD
from affray.rules.terra.turns import Terra
from affray.rules.terra.unit import ABILITIES, HARMS, Creature, Weapon
from affray.sim.board.board import Board
from affray.sim.core.encounter import Rules
from affray.sim.core.options import END_TURN
from affray.sim.core.traits import those_that_apply
from affray.sim.dice.notation import parse
from affray.sim.kit.moves import (
    CELLS_A_MOVE,
    FINER_TERRAIN,
    MOVE_ACTION,
    Approach,
    ReachTheFallen,
    range_by_moves,
)
from affray.sim.spec.graphs import Graph, flatten
from affray.sim.spec.schema import System


def build_rules(graph: Graph, rulings: schema.Rulings) -> Rules:
    return Terra(flatten(graph), rulings.reaction_roll)


def build_creature(model: schema.Creature, rules: Rules, rulings: schema.Rulings) -> Creature:
    board = rules.board
    creature = Creature(
        model.formulas("grit", *ABILITIES, "armour"), model.pc, model.leader, model.detachment
    )
    creature.traits = those_that_apply(
        (MAKES_EFFORTS, model.pc),
        (HAS_MORALE, not (model.pc or model.fearless)),
        (DAUNTLESS, model.fearless and not model.pc),  # the flag would spare a PC the Panic table
        (DETACHMENT, model.detachment),
        (SURROUNDINGS, board.has_cover or board.has_odd_light),
    )
    modes = [mode for _, mode in model.every_weapon()]
    written = modes or [schema.Weapon(name="bare hands", damage="d4", impaired=True)]
    creature.weapons = [_build_weapon(weapon, board) for weapon in written]
    creature.menu = [END_TURN]
    for index, weapon in enumerate(creature.weapons):
        creature.menu += [
            WeaponAttack(weapon, index == 0),
            Approach(weapon.name, index == 0, weapon.reach),
        ]
    creature.menu += [MOVE_ACTION, OUTMANOEUVRE, ReachTheFallen(board), STABILISE, RETREAT]
    if model.pc:
        creature.menu.append(SAYONARA)
    return creature


def _build_weapon(model: schema.Weapon, board: Board) -> Weapon:
    dice = [term.sides for term in parse(model.damage).terms]
    weapon = Weapon(model.name, dice, range_by_moves(board, model.range or 1))
    weapon.is_ranged = model.range is not None
    weapon.ability = ABILITIES.index(model.ability)
    weapon.harms = HARMS.index(model.harm)
    weapon.damage_type = model.damage_type or ""
    weapon.ignores_armour = model.ignores_armour
    if model.blast is not None:
        weapon.radius = range_by_moves(board, model.blast)
    critical = model.on_critical or schema.OnCritical()
    weapon.qualities = those_that_apply(
        (IMPAIRED, model.impaired),
        (ENHANCED, model.enhanced),
        (criticals.KILLS, critical.kills),
        (criticals.feeds(parse(critical.feeds or 0)), bool(critical.feeds)),
        (criticals.horrifies(parse(critical.horrifies or 0)), bool(critical.horrifies)),
    )
    return weapon


SYSTEM = System(
    name="terra",
    title="Terra",
    author="Estevao Alvarenga",
    version=2,
    creature=schema.Creature,
    rulings=schema.Rulings,
    build_rules=build_rules,
    build_creature=build_creature,
    card=CARD,
    walking_speed=lambda creature, rulings: CELLS_A_MOVE,
    idle_ground=(*FINER_TERRAIN, "low light", "blinding light", "lack of air", "high ground"),
)
