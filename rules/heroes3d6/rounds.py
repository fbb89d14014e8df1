"""The round: secret declarations, side initiative, and resolutions (§5.1)."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.heroes3d6.combatant import NO_PLAN, NOBODY_YET, Combatant, combatant_at
from affray.rules.heroes3d6.damage import settle_wounds
from affray.rules.heroes3d6.movement import FLEE
from affray.rules.heroes3d6.panic import check_panic, find_leader
from affray.rules.heroes3d6.terrain import brave_terrain, peril
from affray.rules.heroes3d6.threat import action_points, threat
from affray.sim.agenda import FIRST_OF_RULES, Entry
from affray.sim.battle import Battle
from affray.sim.decisions import Declaration, choose_action
from affray.sim.dice import ORDER
from affray.sim.encounter import Rules
from affray.sim.events import TURN_STARTS, signal
from affray.sim.options import ATTACK, CONTROL, DEFEND, END_TURN, MOVE, SUPPORT, Option
from affray.sim.units import FLEEING, NOBODY, Unit

DECLARATION: Final = FIRST_OF_RULES
INITIATIVE: Final = FIRST_OF_RULES + 1
RESOLUTION: Final = FIRST_OF_RULES + 2

INITIATIVE_DIE: Final = 6
_SETS_UP: Final = CONTROL | SUPPORT | DEFEND


@final
class Heroes3D6(Rules):
    def open(self, battle: Battle) -> None:
        for unit in battle.units:
            cast(Combatant, unit).leader = find_leader(battle, cast(Combatant, unit))

    def welcome(self, battle: Battle, unit: Unit) -> None:
        self.open(battle)

    def start_round(self, battle: Battle) -> None:
        for unit in battle.units:
            _refresh(cast(Combatant, unit))
        battle.agenda.schedule(Entry(battle.round, 0, DECLARATION))
        battle.agenda.schedule(Entry(battle.round, 0, INITIATIVE))

    def play(self, battle: Battle, entry: Entry) -> None:
        if entry.kind == RESOLUTION:
            _resolve(battle, entry.amount)
            return
        if entry.kind == INITIATIVE:
            _roll_initiative(battle)
            return
        # No plan is on its unit until all are made.
        coming: list[list[Declaration]] = [[] for _ in battle.fighting]
        plans = [
            _declare(battle, cast(Combatant, unit), coming[unit.side]) for unit in battle.units
        ]
        for index, plan in enumerate(plans):
            combatant_at(battle, index).plan = plan

    def threat(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        return threat(battle, cast(Combatant, attacker), cast(Combatant, target))

    def attrition(self, battle: Battle, unit: Unit) -> float:
        return peril(battle, cast(Combatant, unit))


def _refresh(combatant: Combatant) -> None:
    combatant.reaction_points = 1
    combatant.initiative = 0
    combatant.attacks_made = 0
    combatant.exploited = NOBODY_YET
    combatant.has_braved_terrain = False


def _declare(battle: Battle, combatant: Combatant, coming: list[Declaration]) -> list[Option]:
    if not combatant.is_active() or battle.is_surprised(combatant):
        return NO_PLAN
    points = action_points(battle, combatant)
    if combatant.status == FLEEING:
        return [Option(FLEE, points)]
    # A clone tries out each declaration, so that the unit itself gives nothing away.
    ghost = combatant.clone()
    ghost.action_points = points
    plan: list[Option] = []
    while ghost.action_points > 0:
        option = choose_action(battle, ghost, ghost.creature.menu, plan, coming)
        if option.action is END_TURN:
            break
        plan.append(option)
        if option.action.tags & ATTACK and option.target != NOBODY:
            coming.append(Declaration(ghost.clone(), option))
        ghost.action_points -= option.cost
        option.action.suppose(battle, ghost, option)
    return plan


def _roll_initiative(battle: Battle) -> None:
    """Sides that roll the same share one resolution."""
    rolls = [0] * len(battle.fighting)
    for unit in battle.units:
        if not unit.is_active():
            continue
        if rolls[unit.side] == 0:
            face = battle.roll(battle.side_owner(unit.side), ORDER, INITIATIVE_DIE)
            battle.record(
                "roll", NOBODY, "initiative", detail=battle.encounter.sides[unit.side], total=face
            )
            if face not in rolls:
                battle.agenda.schedule(
                    Entry(battle.round, 1 + INITIATIVE_DIE - face, RESOLUTION, amount=face)
                )
            rolls[unit.side] = face
        cast(Combatant, unit).initiative = rolls[unit.side]


def _resolve(battle: Battle, initiative: int) -> None:
    cause = battle.cause = battle.record("phase", NOBODY, "resolution", total=initiative)
    indices = [
        unit.index for unit in battle.units if cast(Combatant, unit).initiative == initiative
    ]
    actors = [cast(Combatant, unit) for unit in battle.in_fair_order(indices)]
    for actor in actors:
        battle.reveal(actor)
        if not (
            actor.is_fighting()
            or (actor.is_active() and actor.plan and actor.plan[0].action is FLEE)
        ):
            actor.plan = NO_PLAN
    for actor in actors:
        if actor.is_active():
            signal(TURN_STARTS, battle, actor)
    # Everyone moves, then sets up, then attacks; what was declared after that is another wave.
    while _has_plans(actors):
        while _move_once_each(battle, actors, cause):
            pass
        for actor in actors:
            _act_until_next_move(battle, actor, cause, True)
        for actor in actors:
            _act_until_next_move(battle, actor, cause, False)
    battle.cause = cause
    for actor in actors:
        if actor.is_active() and not actor.has_braved_terrain:
            brave_terrain(battle, actor)
    # One who falls may hurt others as it does.
    while any(
        cast(Combatant, unit).wounds != cast(Combatant, unit).settled_wounds
        for unit in battle.units
    ):
        for unit in battle.in_fair_order([each.index for each in battle.units]):
            settle_wounds(battle, cast(Combatant, unit))
    check_panic(battle)


def _has_plans(actors: list[Combatant]) -> bool:
    return any(len(actor.plan) > 0 for actor in actors)


def _move_once_each(battle: Battle, actors: list[Combatant], cause: int) -> bool:
    """One move at a time, so that units closing on each other meet between their starts."""
    moved = False
    for actor in actors:
        if actor.plan and actor.plan[0].action.tags & MOVE:
            _carry_out(battle, actor, 0, cause)
            moved = True
    return moved


def _act_until_next_move(battle: Battle, actor: Combatant, cause: int, set_ups_only: bool) -> None:
    position = 0
    while position < len(actor.plan) and not actor.plan[position].action.tags & MOVE:
        if set_ups_only and not actor.plan[position].action.tags & _SETS_UP:
            position += 1
        else:
            _carry_out(battle, actor, position, cause)


def _carry_out(battle: Battle, actor: Combatant, position: int, cause: int) -> None:
    plan = actor.plan.copy()
    option = plan.pop(position)
    actor.plan = plan
    battle.cause = cause
    if option.action.is_ready(battle, actor):
        option.action.perform(battle, actor, option)
    else:
        battle.record("lapse", actor.index, option.action.name, option.target, "unable")
