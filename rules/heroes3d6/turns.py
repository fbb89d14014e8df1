"""The round: secret declarations and side initiative (§5.1)."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.heroes3d6.conditions import STUNNED
from affray.rules.heroes3d6.declaring import declare_together, note_declaring
from affray.rules.heroes3d6.forecast import action_points, attrition, pair_key, threat
from affray.rules.heroes3d6.hooks import REACTION_POINTS, ROUND_ENDS, ROUND_STARTS
from affray.rules.heroes3d6.panic import find_leader
from affray.rules.heroes3d6.resolution import lie_in_wait, resolve, settle_all_wounds
from affray.rules.heroes3d6.travel import most_steps
from affray.rules.heroes3d6.unit import NOBODY_YET, STILL, WALK, HeroesUnit, unit_at, units_of
from affray.sim.core.agenda import FIRST_OF_RULES, Entry
from affray.sim.core.battle import Battle
from affray.sim.core.events import Stat, signal
from affray.sim.core.units import NOBODY, Unit
from affray.sim.dice.streams import ORDER
from affray.sim.forecast.caching_rules import CachingRules

DECLARATION: Final = FIRST_OF_RULES
INITIATIVE: Final = FIRST_OF_RULES + 1
RESOLUTION: Final = FIRST_OF_RULES + 2

INITIATIVE_DIE: Final = 6
SEIZED: Final = INITIATIVE_DIE + 1
SEIZES_INITIATIVE: Final = Stat("seizes_initiative")


@final
class Heroes3D6(CachingRules):
    def open(self, battle: Battle) -> None:
        for unit in units_of(battle):
            unit.leader = find_leader(battle, unit)

    def on_arrival(self, battle: Battle, unit: Unit) -> None:
        self.open(battle)

    def start_round(self, battle: Battle) -> None:
        if battle.encounter.has_abilities:  # a leader may have returned, or changed sides
            self.open(battle)
        for unit in units_of(battle):
            signal(ROUND_ENDS, battle, unit)
            _refresh(battle, unit)
        battle.agenda.schedule(Entry(battle.round, 0, DECLARATION))
        battle.agenda.schedule(Entry(battle.round, 0, INITIATIVE))

    def play(self, battle: Battle, entry: Entry) -> None:
        if entry.kind == RESOLUTION:
            resolve(battle, entry.amount)
        elif entry.kind == INITIATIVE:
            _roll_initiative(battle)
            lie_in_wait(battle)
        else:
            _declare_all(battle)

    def settle(self, battle: Battle) -> None:
        settle_all_wounds(battle)

    def pace(self, battle: Battle, unit: Unit) -> float:
        return float(most_steps(battle, cast(HeroesUnit, unit), WALK))

    def threat(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        return threat(battle, cast(HeroesUnit, attacker), cast(HeroesUnit, target))

    def pair_key(self, battle: Battle, attacker: Unit, target: Unit) -> int:
        return pair_key(battle, cast(HeroesUnit, attacker), cast(HeroesUnit, target))

    def attrition(self, battle: Battle, unit: Unit) -> float:
        return attrition(battle, cast(HeroesUnit, unit)) + super().attrition(battle, unit)


def _refresh(battle: Battle, unit: HeroesUnit) -> None:
    kept = min(unit.reaction_points, unit.reactions_to_keep)
    unit.reaction_points = kept + REACTION_POINTS.of(battle, unit, 1)
    unit.reactions_to_keep = 0
    unit.initiative = 0
    unit.attacks_made = 0
    unit.last_target = NOBODY
    unit.gait = STILL
    unit.exploited = NOBODY_YET
    unit.has_braved_terrain = False


def _declare_all(battle: Battle) -> None:
    stirring = [
        unit.index
        for unit in battle.units
        if unit.is_fighting() and ROUND_STARTS.is_heard(battle, unit, unit)
    ]
    for unit in battle.in_fair_order(stirring):
        signal(ROUND_STARTS, battle, unit)
    # No plan is on its unit until all are made.
    for index, plan in enumerate(declare_together(battle)):
        unit = unit_at(battle, index)
        unit.plan = plan
        unit.budget = action_points(battle, unit)
        if battle.encounter.has_abilities:
            note_declaring(unit)
        if unit.effects and unit.has(STUNNED):
            battle.lift(unit, STUNNED)


def _roll_initiative(battle: Battle) -> None:
    """Roll each side's initiative. Sides that roll the same share one resolution."""
    rolls = [0] * len(battle.fighting)
    seizing = [unit.side for unit in battle.units if SEIZES_INITIATIVE.of(battle, unit, 0) > 0]
    has_abilities = battle.encounter.has_abilities
    for unit in units_of(battle):
        if not (unit.is_active() or (has_abilities and _is_returning(unit))):
            continue
        if rolls[unit.side] == 0:
            owner = battle.side_owner(unit.side)
            face = SEIZED if unit.side in seizing else battle.roll(owner, ORDER, INITIATIVE_DIE)
            battle.record(
                "roll", NOBODY, "initiative", detail=battle.encounter.sides[unit.side], total=face
            )
            if face not in rolls:
                battle.agenda.schedule(
                    Entry(battle.round, 1 + SEIZED - face, RESOLUTION, amount=face)
                )
            rolls[unit.side] = face
        unit.initiative = rolls[unit.side]
    if has_abilities:  # the fallen may be back before their side acts
        for unit in units_of(battle):
            if unit.has_fallen():
                unit.initiative = rolls[unit.side]


def _is_returning(unit: HeroesUnit) -> bool:
    return any(effect.definition.is_a_return for effect in unit.effects)
