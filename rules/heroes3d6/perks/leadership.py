"""Leadership perks (§6.5)."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from affray.rules.heroes3d6.actions.leadership import (
    COMMANDS,
    INSPIRATION_COST,
    LEADERSHIP,
    can_be_led,
)
from affray.rules.heroes3d6.actions.simple import SimpleAction, with_condition
from affray.rules.heroes3d6.damage import restore_endurance
from affray.rules.heroes3d6.durations import SPENT_BY_ATTACKING, afflict, for_the_round
from affray.rules.heroes3d6.hooks import (
    AIM,
    AIM_ROLL,
    ATTACK_DECLARED,
    DAMAGE_ROLL,
    ROLLED,
    RUN_RANGE,
    STRIKE_ENDED,
    WALK_RANGE,
    Attack,
    Roll,
)
from affray.rules.heroes3d6.perks.registry import PerkRegistry, free_action, has_defeated
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, chance_to_pass, check, skill_roll
from affray.rules.heroes3d6.unit import RESOURCES, Creature, HeroesUnit, unit_at, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.events import STATUS_CHANGED, TURN_STARTS, Event
from affray.sim.core.options import ATTACK, SUPPORT, Action, Option
from affray.sim.core.units import Unit
from affray.sim.kit.modifiers import add_one, set_to_zero

SECTION = PerkRegistry("6.5")

_EARSHOT = 5


def _followers(battle: Battle, leader: HeroesUnit, within: int) -> list[HeroesUnit]:
    return [
        ally
        for ally in units_of(battle)
        if can_be_led(battle, leader, ally)
        and battle.board.distance(leader.position, ally.position) <= within
    ]


def _rally(
    name: str, spur: EffectDef, difficulty: Callable[[HeroesUnit], int] | None = None
) -> Callable[[Creature], list[Action[Any]]]:
    """An action that gives every ally in earshot a condition for the round.

    With no `difficulty` it cannot fail, so they count on it as they declare.
    """

    def chance(battle: Battle, unit: HeroesUnit) -> float:
        needed = difficulty(unit) if difficulty else 0
        return chance_to_pass(skill_roll(battle, unit, LEADERSHIP, needed, name)) if needed else 1.0

    def call(battle: Battle, unit: HeroesUnit) -> bool:
        needed = difficulty(unit) if difficulty else 0
        if needed and check(battle, skill_roll(battle, unit, LEADERSHIP, needed, name)) < 0:
            return False
        for ally in _followers(battle, unit, _EARSHOT):
            afflict(battle, ally, spur, 0, unit.index, 1 + unit.knows("now_for_ruin"))
        return True

    def preview_for_ally(battle: Battle, unit: HeroesUnit, preview: HeroesUnit) -> None:
        if any(ally.index == preview.index for ally in _followers(battle, unit, _EARSHOT)):
            preview.set_stacks(spur, 1)

    def worth(battle: Battle, unit: HeroesUnit) -> float:
        allies = _followers(battle, unit, _EARSHOT)
        stacks = 1 + unit.knows("now_for_ruin")
        return sum(
            round(with_condition(battle, unit.side, ally, spur, stacks).worth(), 9)
            for ally in allies
        )

    has_called = for_the_round(f"called {name}")
    action = SimpleAction(
        name,
        SUPPORT,
        1,
        lambda battle, unit: (
            unit.knows(name)
            and not unit.has(has_called)
            and len(_followers(battle, unit, _EARSHOT)) > 0
        ),
        lambda battle, unit: unit.set_stacks(has_called, 1),
    )
    action.attempt = call
    action.odds = chance
    action.further_worth = lambda battle, unit: chance(battle, unit) * worth(battle, unit)
    action.comes_first = True
    action.preview_for_ally = None if difficulty else preview_for_ally
    return lambda creature: [action]


_HURRYING = for_the_round("hurrying", WALK_RANGE.as_actor(add_one), RUN_RANGE.as_actor(add_one))
SECTION.active("at_the_double", 3).needs("leadership: adept").grants(
    _rally("at_the_double", _HURRYING)
)


_MADE_AN_EXAMPLE = EffectDef("made an example of", stacking=ADD)


def _use_example(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.task == "inspire":
        battle.lift(owner, _EXEMPLARY)


_EXEMPLARY: EffectDef = for_the_round(
    "exemplary", INSPIRATION_COST.as_actor(set_to_zero), ROLLED.as_actor(_use_example)
)


def _set_an_example(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.margin >= CRITICAL_STEP and roll.task != "inspire":
        afflict(battle, owner, _EXEMPLARY)


SECTION.passive("by_example", 3, ROLLED.as_actor(_set_an_example)).needs("leadership: expert")

_DECIDE = free_action("decisive_leadership", list(COMMANDS))
_DEEDS = free_action("deeds_not_words", list(COMMANDS), 0)


def _decide(battle: Battle, owner: HeroesUnit, turn: Event[Unit]) -> None:
    """Offer a command as any other unit's resolution begins."""
    if turn.actor is not owner:
        _DECIDE(battle, owner, None)


def _lead_by_deeds(battle: Battle, owner: HeroesUnit, change: Event[Unit]) -> None:
    if has_defeated(battle, owner, change, _MADE_AN_EXAMPLE):
        _DEEDS(battle, owner, None)


SECTION.active("decisive_leadership", 3, TURN_STARTS.as_anyone(_decide)).needs("leadership: adept")
SECTION.active("deeds_not_words", 3, STATUS_CHANGED.as_anyone(_lead_by_deeds)).needs(
    "leadership: proficient"
)

_HEARTEN: Action[Unit] = Action("hearten", SUPPORT, 0)


def _has_led(roll: Roll) -> bool:
    return roll.name == LEADERSHIP and roll.margin >= 0


def _hearten(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    """Restore an ally's Endurance: by default, that of the one nearest to falling."""
    tired = [ally for ally in _followers(battle, owner, 2) if ally.endurance < ally.sheet.endurance]
    if _has_led(roll) and tired:
        options = [Option(_HEARTEN, 0, ally.index) for ally in sorted(tired, key=HeroesUnit.health)]
        ally = unit_at(battle, choose(battle, owner, DETAIL, options).target)
        restore_endurance(battle, owner, ally, 1, "inspiring_oratory")


SECTION.passive("inspiring_oratory", 4, ROLLED.as_actor(_hearten)).needs("leadership: expert")


def _with_resolve(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.bonus += max(0, owner.sheet.resolve)


def _charge_is_led(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    battle.lift(owner, _LEADING)


_LEADING: EffectDef = EffectDef(
    "leading_the_charge",
    AIM_ROLL.as_actor(_with_resolve),
    DAMAGE_ROLL.as_actor(_with_resolve),
    STRIKE_ENDED.as_actor(_charge_is_led),
)
SPENT_BY_ATTACKING.add(_LEADING)


def _lead(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if _has_led(roll):
        afflict(battle, owner, _LEADING)


SECTION.passive("lead_the_charge", 3, ROLLED.as_actor(_lead)).needs("leadership: proficient")


_ALONE_IN_WRATH = RESOURCES.counter("alone in its wrath")


def _join_in(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    """Note whether an ally has attacked the same foe this round, or has declared to."""
    allies = [ally for ally in units_of(battle) if ally.side == owner.side and ally is not owner]
    index = attack.target.index
    is_shared = any(
        ally.last_target == index
        or any(each.target == index and each.action.tags & ATTACK for each in ally.plan)
        for ally in allies
    )
    owner.set_amount(_ALONE_IN_WRATH, int(not is_shared))


def _wrath(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    needed = 1 if roll.name == AIM else 2
    roll.bonus += owner.stacks(_WRATHFUL) >= needed and owner.amount(_ALONE_IN_WRATH) == 0


_WRATHFUL: EffectDef = for_the_round(
    "wrathful",
    ATTACK_DECLARED.as_actor(_join_in),
    AIM_ROLL.as_actor(_wrath),
    DAMAGE_ROLL.as_actor(_wrath),
)
SECTION.active("now_for_wrath", 4).needs("leadership: expert").grants(
    _rally("now_for_wrath", _WRATHFUL, lambda unit: 12 if unit.knows("now_for_ruin") else 10)
)
SECTION.upgrade("now_for_ruin", 3, "now_for_wrath")
