"""From a scenario's models to the objects that a battle uses."""

from __future__ import annotations

from affray.rules.shroud import conditions
from affray.rules.shroud.actions.support import AID, DISTRACT, FINISH_OFF, UseRemedy
from affray.rules.shroud.attack import HEROIC_ATTACKS, WeaponAttack
from affray.rules.shroud.checks import HEROIC, POOL
from affray.rules.shroud.damage import flees_near_death
from affray.rules.shroud.mechanics import ShroudMechanics
from affray.rules.shroud.opportunity import OPPORTUNIST
from affray.rules.shroud.spec import schema
from affray.rules.shroud.spec.card import CARD
from affray.rules.shroud.turns import Shroud
from affray.rules.shroud.unit import Creature, Weapon
from affray.sim.board.board import Board
from affray.sim.core.encounter import Rules
from affray.sim.core.options import END_TURN
from affray.sim.core.resources import LONG_REST, Cost, Resource, one_of_each
from affray.sim.core.traits import those_that_apply
from affray.sim.dice.notation import parse
from affray.sim.kit.moves import (
    CELLS_A_MOVE,
    FINER_TERRAIN,
    MOVE_ACTION,
    Approach,
    ReachTheFallen,
    range_by_moves,
    router_by_moves,
)
from affray.sim.spec.graphs import Graph, flatten
from affray.sim.spec.schema import System


def build_rules(graph: Graph, rulings: schema.Rulings) -> Rules:
    board = flatten(graph)
    return Shroud(board, router_by_moves(board), ShroudMechanics(board))


def build_creature(model: schema.Creature, rules: Rules, rulings: schema.Rulings) -> Creature:
    board = rules.board
    creature = Creature(model.formulas("hp", "ac", "sw", "sa", "wt"), dict(model.skills))
    creature.traits = those_that_apply(
        (HEROIC, True),
        (HEROIC_ATTACKS, rulings.heroic_attacks),
        (OPPORTUNIST, rulings.opportunity_attacks),
        (flees_near_death(rulings.flee_at), model.wt is not None and not model.fearless),
        (conditions.SURROUNDINGS, board.has_cover or board.has_odd_light),
    )
    creature.weaknesses = list(model.weaknesses)
    creature.is_fearless = model.fearless
    creature.menu = [END_TURN]
    uses: dict[tuple[str, int], Cost] = {}  # a weapon's modes share its uses
    for main, written in model.every_weapon():
        weapon = _build_weapon(written, board)
        if written.uses is not None:
            key = (main.name, written.uses)
            uses[key] = weapon.spends = uses.get(key) or _limited(
                creature, weapon.name, "attacks", written.uses
            )
        is_first = not creature.weapons
        creature.weapons.append(weapon)
        if not (weapon.is_ranged or weapon.is_scarce() or written.spend):
            creature.melee_weapons.append(weapon)
        attack = WeaponAttack(weapon, is_first)
        attack.is_scarce = attack.is_scarce or _drains_a_pool(written, model)
        creature.menu += [attack, Approach(weapon.name, is_first, weapon.reach)]
    for remedy in model.remedies:
        reach = range_by_moves(board, remedy.range)
        healing = UseRemedy(remedy.name, parse(remedy.heals), remedy.calms, reach, remedy.everyone)
        healing.spends = _limited(creature, remedy.name, "uses", remedy.uses)
        creature.menu.append(healing)
    creature.menu += [MOVE_ACTION, DISTRACT, ReachTheFallen(board), AID, FINISH_OFF]
    return creature


def _drains_a_pool(weapon: schema.Weapon, model: schema.Creature) -> bool:
    """Whether a weapon spends a resource that does not return during a fight."""
    pools = model.resources or {}
    return any(
        pools[name].returns not in ("turn_start", "round_start") for name in weapon.spend or ()
    )


def _limited(creature: Creature, name: str, what: str, uses: int) -> Cost:
    resource = Resource(f"{name} {what}", uses, LONG_REST, limits=name)
    return one_of_each(creature.resources.declare(resource))


def _build_weapon(model: schema.Weapon, board: Board) -> Weapon:
    weapon = Weapon(
        model.name, model.bonus, parse(model.damage), range_by_moves(board, model.range or 1)
    )
    weapon.is_ranged = model.range is not None
    weapon.targets = model.targets
    weapon.damage_type = model.damage_type or ""
    if model.area is not None:
        weapon.radius = range_by_moves(board, model.area)
    skill = model.resist or ("willpower" if model.afflictions else "fortitude")
    weapon.tags = those_that_apply(
        (conditions.UNTRAINED, model.untrained),
        (
            conditions.inflicts(skill, model.afflictions, model.wounds),
            bool(model.afflictions or model.wounds),
        ),
    )
    return weapon


SYSTEM = System(
    name="shroud",
    title="Shroud",
    author="(not named in its rules)",
    version=2,
    creature=schema.Creature,
    side=schema.Side,
    pool=POOL,
    rulings=schema.Rulings,
    build_rules=build_rules,
    build_creature=build_creature,
    card=CARD,
    walking_speed=lambda creature, rulings: CELLS_A_MOVE,
    idle_ground=(*FINER_TERRAIN, "low light", "blinding light", "lack of air", "high ground"),
)
