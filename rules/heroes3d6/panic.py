"""The enemy ranks' leaders and Panic (§5.11, §5.12.1)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.hooks import ANY_ROLL, DAMAGE_SUFFERED, PANIC, Damage, Roll
from affray.rules.heroes3d6.rolls import chance_to_pass, check
from affray.rules.heroes3d6.unit import (
    HEROIC,
    LEADER,
    MUNDANE,
    SKILL_BONUSES,
    HeroesUnit,
    unit_at,
    units_of,
)
from affray.sim.core.battle import Battle
from affray.sim.core.events import STATUS_CHANGED, Event
from affray.sim.core.restrictions import FEARLESS
from affray.sim.core.traits import Trait
from affray.sim.core.units import FLEEING, NOBODY, Unit
from affray.sim.dice.streams import MORALE
from affray.sim.kit.itemising import (
    credit,
)

BASE_DIFFICULTY: Final = 10
DIFFICULTY_A_WOUND: Final = 2


def find_leader(battle: Battle, follower: HeroesUnit, lowest_rank: int = LEADER) -> int:
    """A follower's first listed ally that is fighting, a leader or heroic, and of higher rank."""
    for unit in units_of(battle):
        rank = unit.creature.rank
        if (
            unit.side == follower.side
            and unit.is_fighting()
            and lowest_rank <= rank <= HEROIC
            and rank > follower.creature.rank
        ):
            return unit.index
    return NOBODY


def _lose_leader(battle: Battle, owner: HeroesUnit, change: Event[Unit]) -> None:
    if change.actor.index == owner.leader:
        owner.is_shaken = True
        owner.leader = find_leader(battle, owner)


def _flinch_at_any_harm(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    owner.is_shaken = True


def _flinch_at_wounds(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    owner.is_shaken = owner.is_shaken or damage.wounds > 0


MUNDANE_NERVE: Final = Trait(
    "mundane_nerve",
    DAMAGE_SUFFERED.as_target(_flinch_at_any_harm),
    STATUS_CHANGED.as_anyone(_lose_leader),
)
ELITE_NERVE: Final = Trait(
    "elite_nerve",
    DAMAGE_SUFFERED.as_target(_flinch_at_wounds),
    STATUS_CHANGED.as_anyone(_lose_leader),
)


def _panic_roll(battle: Battle, unit: HeroesUnit) -> Roll:
    roll = Roll(PANIC, unit, unit, unit.sheet.resolve, MORALE)
    credit(battle, roll, "Resolve")
    roll.is_own_action = False
    roll.needed = BASE_DIFFICULTY + DIFFICULTY_A_WOUND * unit.wounds
    if unit.leader != NOBODY:
        leader = unit_at(battle, unit.leader)
        roll.bonus += 1 + leader.sheet.resolve
        if unit.creature.rank != MUNDANE:
            roll.bonus += SKILL_BONUSES[leader.skill_rank("leadership")]
        credit(battle, roll, "leader")
    if find_leader(battle, unit, HEROIC) != NOBODY:
        roll.bonus += 1
        credit(battle, roll, "heroic leader")
    ANY_ROLL.ask(battle, roll)
    return roll


def can_panic(unit: HeroesUnit) -> bool:
    has_nerves = unit.has(MUNDANE_NERVE) or unit.has(ELITE_NERVE)
    return has_nerves and unit.sheet.heroism == 0 and not unit.is_flagged(FEARLESS)


def holds_its_nerve(battle: Battle, unit: HeroesUnit) -> bool:
    return not can_panic(unit) or check(battle, _panic_roll(battle, unit)) >= 0


def chance_to_hold_its_nerve(battle: Battle, unit: HeroesUnit) -> float:
    return chance_to_pass(_panic_roll(battle, unit)) if can_panic(unit) else 1.0


def check_panic(battle: Battle) -> None:
    """Roll Panic for each unit with cause. Leaders go first, since their flight is a cause too."""
    outer = battle.cause
    for rank in range(HEROIC, MUNDANE - 1, -1):
        for unit in units_of(battle):
            if not unit.is_shaken or unit.creature.rank != rank:
                continue
            unit.is_shaken = False
            if unit.is_fighting() and not holds_its_nerve(battle, unit):
                battle.set_status(unit, FLEEING, PANIC)
            battle.cause = outer
