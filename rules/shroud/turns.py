"""Groups, their initiative, and turns."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.shroud.attack import can_strike, strike
from affray.rules.shroud.damage import LAST_BREATH, die_unless_aided
from affray.rules.shroud.forecast import threat
from affray.rules.shroud.opportunity import forecast_opportunities
from affray.rules.shroud.unit import ShroudUnit, unit_at, units_of
from affray.sim.core.agenda import Entry
from affray.sim.core.battle import NO_CAUSE, Battle
from affray.sim.core.decisions import DETAIL, choose
from affray.sim.core.events import TURN_STARTS, signal
from affray.sim.core.options import PASS, Action, Forecast, Option
from affray.sim.core.restrictions import FEARLESS, NO_ACTIONS
from affray.sim.core.units import ABSENT, FLEEING, NOBODY, Unit
from affray.sim.dice.streams import MORALE, ORDER
from affray.sim.forecast.caching_rules import CachingRules
from affray.sim.kit.moves import A_MOVE, CELLS_A_MOVE, pace_by_moves, run_if_fleeing
from affray.sim.kit.turns import begin_turn, end_turn, next_action, repeat_next_round

GROUP_TURN: Final = LAST_BREATH + 1
LARGEST_GROUP: Final = 4

GO_NEXT: Final[Action[Unit]] = Action("go_next", PASS, 0)
_MADNESS: Final = ("flees", "cowers", "lashes_out")


@final
class Shroud(CachingRules):
    def open(self, battle: Battle) -> None:
        for place, group in enumerate(_by_initiative(battle, _form_groups(battle))):
            # Odd ticks are left for what falls due just after a turn.
            battle.agenda.schedule(Entry(1, 2 * place, GROUP_TURN, group))

    def start_round(self, battle: Battle) -> None:
        for unit in battle.units:
            unit.reaction_points = 1

    def play(self, battle: Battle, entry: Entry) -> None:
        if entry.kind == LAST_BREATH:
            die_unless_aided(battle, unit_at(battle, entry.unit), entry.amount)
            return
        _take_group_turn(battle, entry.unit)
        repeat_next_round(battle, entry)

    def forecast_walk(
        self, battle: Battle, unit: Unit, route: list[int], forecast: Forecast
    ) -> None:
        forecast_opportunities(battle, cast(ShroudUnit, unit), route, forecast)

    def pace(self, battle: Battle, unit: Unit) -> float:
        return pace_by_moves(battle, unit, CELLS_A_MOVE)

    def threat(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        return threat(battle, cast(ShroudUnit, attacker), cast(ShroudUnit, target))


def _form_groups(battle: Battle) -> list[int]:
    """Split each side as evenly as may be. A group goes by the index of its first member."""
    forces: dict[tuple[int, int, int], list[int]] = {}
    for unit in battle.units:
        slot = battle.encounter.slots[unit.index]
        if unit.status != ABSENT or slot.arrives > 0 or slot.summoner != NOBODY:
            # Those who come later form groups with those who come with them.
            wave = (unit.side, max(1, slot.arrives), slot.summoner)
            forces.setdefault(wave, []).append(unit.index)
    groups: list[int] = []
    for members in forces.values():
        for left in range((len(members) + LARGEST_GROUP - 1) // LARGEST_GROUP, 0, -1):
            size = (len(members) + left - 1) // left
            groups.append(members[0])
            for index in members[:size]:
                unit_at(battle, index).group = members[0]
            members = members[size:]
    return groups


def _by_initiative(battle: Battle, groups: list[int]) -> list[int]:
    """Order groups by a d6 each, highest first. Groups that tie roll again among themselves."""
    if len(groups) < 2:
        return groups
    rolls: list[int] = []
    for group in groups:
        rolls.append(battle.roll(group, ORDER, 6))
        battle.record("roll", group, "initiative", total=rolls[-1])
    ordered: list[int] = []
    for face in range(6, 0, -1):
        ordered += _by_initiative(
            battle, [groups[at] for at in range(len(groups)) if rolls[at] == face]
        )
    return ordered


def _take_group_turn(battle: Battle, group: int) -> None:
    for unit in units_of(battle):
        unit.damage_this_turn = 0
        unit.has_acted = False
    waiting = [unit for unit in units_of(battle) if unit.group == group]
    while not battle.is_decided():
        options = [Option(GO_NEXT, 0, unit.index) for unit in waiting if unit.is_active()]
        if not options:
            return
        index = choose(battle, battle.units[options[0].target], DETAIL, options).target
        waiting = [unit for unit in waiting if unit.index != index]
        take_turn(battle, unit_at(battle, index))


def take_turn(battle: Battle, unit: ShroudUnit) -> None:
    if battle.is_surprised(unit):
        return
    battle.cause = NO_CAUSE
    turn = begin_turn(battle, unit)
    unit.has_acted = True
    unit.action_points = 1
    unit.movement = A_MOVE
    signal(TURN_STARTS, battle, unit)
    if unit.is_fighting() and unit.is_insane() and not unit.is_flagged(NO_ACTIONS):
        _rave(battle, unit)
    run_if_fleeing(battle, unit)
    while not unit.is_insane() and (option := next_action(battle, unit, turn)) is not None:
        option.action.perform(battle, unit, option)
    unit.action_points = unit.movement = 0
    end_turn(battle, unit, turn)


def _rave(battle: Battle, unit: ShroudUnit) -> None:
    impulse = _MADNESS[battle.roll(unit.index, MORALE, len(_MADNESS)) - 1]
    if impulse == "flees" and unit.is_flagged(FEARLESS):
        impulse = "cowers"
    battle.cause = battle.record("effect", unit.index, "insanity", detail=impulse)
    weapons = [weapon for weapon in unit.creature.weapons if not weapon.is_scarce()]
    if impulse == "flees":
        battle.set_status(unit, FLEEING, "insanity")
    elif impulse == "lashes_out" and weapons:
        near = [
            each.index
            for each in units_of(battle)
            if can_strike(battle, unit, each, weapons[0]) and unit.may_target(each)
        ]
        victim = battle.in_fair_order(near)[battle.roll(unit.index, MORALE, len(near)) - 1]
        battle.record("effect", unit.index, "lashes_out", victim.index)
        strike(battle, unit, [cast(ShroudUnit, victim)], weapons[0])
