"""From a scenario's models to the objects that a battle uses."""

from __future__ import annotations

from functools import partial

from affray.rules.heroes3d6 import models, weapon_effects
from affray.rules.heroes3d6.attack import REPEATED_ATTACKS, attacks_with
from affray.rules.heroes3d6.combatant import RANKS, SKILL_RANKS, Creature, Weapon
from affray.rules.heroes3d6.conditions import MINDLESS
from affray.rules.heroes3d6.cover import LIGHTING, TAKE_COVER
from affray.rules.heroes3d6.mechanics import HeroesMechanics
from affray.rules.heroes3d6.movement import MOVES, step_cost
from affray.rules.heroes3d6.panic import ELITE_NERVE, MUNDANE_NERVE
from affray.rules.heroes3d6.reactions import REACTIONS
from affray.rules.heroes3d6.rounds import Heroes3D6
from affray.rules.heroes3d6.weapon_handling import ChangeWeapon, Reload
from affray.sim.encounter import Rules
from affray.sim.graphs import Graph, flatten
from affray.sim.notation import parse
from affray.sim.options import END_TURN
from affray.sim.routes import Router
from affray.sim.schema import System
from affray.sim.traits import those_that_apply

STATS = ("might", "cunning", "wit", "resolve", "heroism", "endurance", "toughness", "defence_bonus")


def build_rules(graph: Graph, rulings: models.Rulings) -> Rules:
    board = flatten(graph)
    return Heroes3D6(
        board, Router(board, partial(step_cost, board), shared=True), HeroesMechanics(board)
    )


def build_creature(model: models.Creature, rules: Rules, rulings: models.Rulings) -> Creature:
    stats = model.formulas(*STATS)
    stats.setdefault("heroism", parse(1 if model.rank == "heroic" else 0))
    skills = {skill: SKILL_RANKS.index(rank) for skill, rank in model.skills.items()}
    if model.rank == "leader":
        skills.setdefault("leadership", SKILL_RANKS.index("proficient"))
    creature = Creature(stats, RANKS.index(model.rank), skills)
    can_panic = not (model.mindless or model.fearless)
    creature.traits = those_that_apply(
        *((reaction, True) for reaction in REACTIONS),
        (REPEATED_ATTACKS, model.rank != "monster"),
        (MUNDANE_NERVE, can_panic and model.rank == "mundane"),
        (ELITE_NERVE, can_panic and model.rank in ("elite", "leader", "heroic")),
        (MINDLESS, model.mindless),
        (LIGHTING, rules.board.has_odd_light),
    )
    creature.weapons = [_build_weapon(weapon, rulings) for weapon in model.weapons]
    creature.menu = [END_TURN]
    for number, weapon in enumerate(creature.weapons):
        weapon.number = number
        creature.menu += attacks_with(weapon, number == 0)
        if weapon.reload:
            creature.menu.append(Reload(weapon))
        if len(creature.weapons) > 1:
            creature.menu.append(ChangeWeapon(weapon))
    creature.menu += [*MOVES, TAKE_COVER]
    return creature


def _build_weapon(model: models.Weapon, rulings: models.Rulings) -> Weapon:
    weapon = Weapon(model.name)
    weapon.aim = model.aim
    weapon.power = model.power
    weapon.lethality = model.lethality
    weapon.reload = model.reload
    weapon.damage_type = model.damage_type or ""
    if model.range is not None:
        weapon.is_shooting = True
        weapon.reach = model.range - 1 if rulings.strict_range else model.range
    weapon.effects = those_that_apply(
        (weapon_effects.burst(model.burst), model.burst > 0),
        (weapon_effects.penetration(model.penetration), model.penetration > 0),
        (weapon_effects.rending(model.rending), model.rending > 0),
        (weapon_effects.SHOOTING, weapon.is_shooting),
        (weapon_effects.UNFAMILIAR, not model.proficient),
    )
    return weapon


SYSTEM = System(
    name="heroes3d6",
    title="Heroes3D6",
    author="Geoff Beck",
    version=1,
    creature=models.Creature,
    rulings=models.Rulings,
    build_rules=build_rules,
    build_creature=build_creature,
    idle_ground=("high ground", "blinding light", "lack of air"),
)
