"""The melee attack actions: with the weapon in hand, the other hand, a fist, and on the fallen."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.winterdawn.attack import (
    attack_test,
    defence_test,
    fight,
    forecast_attack,
    forecast_exchange,
    grant_pool,
)
from affray.rules.winterdawn.holds import is_open_to_attack, may_attack
from affray.rules.winterdawn.hooks import ACTION, Test
from affray.rules.winterdawn.initiative import acts_later
from affray.rules.winterdawn.mounts import forecast_balking
from affray.rules.winterdawn.opportunity import forecast_opportunities
from affray.rules.winterdawn.pools import has_dice, whole_pool
from affray.rules.winterdawn.positions import ranges_off
from affray.rules.winterdawn.unit import (
    LONG_RANGE,
    METRES_BETWEEN_AREAS,
    Weapon,
    WinterDawnUnit,
    unit_at,
    units_of,
)
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.core.options import CONTROL, Action, Forecast, Option
from affray.sim.core.units import DEAD, DOWN, NOBODY, Unit
from affray.sim.core.zones import forecast_crossing
from affray.sim.forecast.scoring import score_finish
from affray.sim.kit.actions import ActionOnFoe, is_anyone_down, is_fighting_ally
from affray.sim.kit.itemising import (
    credit,
)
from affray.sim.kit.moves import Approach, is_beside
from affray.sim.kit.weapons import AttackAction

_CHANCE_TO_FOLLOW: Final = 0.5  # that an ally attacks the same foe


def is_wielded(unit: WinterDawnUnit, weapon: Weapon) -> bool:
    if weapon is not unit.creature.fists:
        return unit.weapon.is_one_with(weapon) and unit.can_pay(weapon.shared_cost)
    other = unit.creature.off_hand
    if other is not None and other is not unit.weapon and other.is_carried(unit):
        return unit.weapon.hands + other.hands < 2 or unit.weapon is weapon
    return unit.weapon.hands + (1 if unit.creature.shield > 0 else 0) < 2


def is_at_hand(unit: WinterDawnUnit, weapon: Weapon) -> bool:
    """Whether a unit could attack with a weapon that it need not be holding."""
    return weapon.is_carried(unit) and unit.can_pay(weapon.shared_cost)


def attack_option(action: Action[WinterDawnUnit], test: Test) -> Option | None:
    """The option of an attack. One that has dice only by straining wounds is not a default."""
    if not has_dice(test):
        return None
    option = Option(action, action.cost, test.target.index)
    option.is_default = test.committed > 0
    return option


class MeleeAttack(AttackAction[WinterDawnUnit, Weapon]):
    """An attack within the weapon's range of attack, or outside it a feint for control alone."""

    def __init__(self, weapon: Weapon, is_basic: bool, is_feint: bool = False) -> None:
        super().__init__(weapon, is_basic, name="feint" if is_feint else "attack")
        self.is_feint = is_feint

    def inflicts(self, damage_type: str) -> bool:
        return not self.is_feint and self.weapon.inflicts(damage_type)

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return is_wielded(unit, self.weapon)

    def test(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Test:
        return attack_test(battle, unit, target, self.weapon, ACTION)

    def aim(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Option | None:
        reach = 0 if battle.board.kind == AREAS else LONG_RANGE
        if (
            target.side == unit.side
            or battle.board.distance(unit.position, target.position) > reach
        ):
            return None
        is_off_range = ranges_off(battle, self.weapon, unit.position, target.position) > 0
        if is_off_range != self.is_feint or not is_open_to_attack(battle, unit, target):
            return None
        return attack_option(self, self.test(battle, unit, target))

    def perform_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        unit.can_follow_up = self.cost > 0
        return fight(battle, self.test(battle, unit, target))

    def forecast_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Forecast:
        attack = self.test(battle, unit, target)
        defence = defence_test(battle, attack)
        forecast = forecast_exchange(battle, attack, defence)
        score_finish(battle, unit.side, target, forecast)
        if defence.committed > 0 and attack.dice() > 0:
            share = float(defence.committed) / float(whole_pool(defence, 0))
            forecast.dealt += share * (1.0 - forecast.finish) * _opening(battle, unit, target)
        return forecast


def _opening(battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> float:
    """What the nearest ally who is yet to act gains if a target has no reaction dice left."""
    follower: WinterDawnUnit | None = None
    least = 0
    for ally in units_of(battle):
        if is_fighting_ally(unit, ally) and acts_later(ally, unit):
            distance = battle.board.distance(ally.position, target.position)
            if follower is None or distance < least:
                follower, least = ally, distance
    if follower is None:
        return 0.0
    spent = target.clone()
    spent.stun_limit = 0  # which a threat heeds, as it does not the dice that are spent
    gain = battle.threat(follower, spent) - battle.threat(follower, target)
    return _CHANCE_TO_FOLLOW * min(max(0.0, gain), target.health())


@final
class OffHandAttack(MeleeAttack):
    def __init__(self, weapon: Weapon) -> None:
        super().__init__(weapon, False)
        self.name = "off_hand_attack"
        self.cost = 0

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return (
            unit.can_follow_up
            and not unit.weapon.is_one_with(self.weapon)
            and is_at_hand(unit, self.weapon)
        )

    def test(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Test:
        test = super().test(battle, unit, target)
        test.malus += 1
        credit(battle, test, "second weapon")
        return test


@final
class GrantedAttack(MeleeAttack):
    """A melee attack that an ability makes."""

    def __init__(self, weapon: Weapon) -> None:
        super().__init__(weapon, False)
        self.cost = 0

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return is_at_hand(unit, self.weapon)

    def test(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Test:
        return grant_pool(super().test(battle, unit, target))


@final
class WeaponApproach(Approach):
    """A move into the weapon's range of attack, which may mean backing away."""

    def __init__(self, weapon: Weapon, is_basic: bool, reach: int, gap: int) -> None:
        super().__init__(weapon.name, is_basic, reach, gap)
        self.weapon = weapon

    def reach_for(self, battle: Battle, unit: Unit, target: Unit) -> int:
        """The range that a unit seeks. A shooter seeks sight, and then its first increment."""
        if not (self.weapon.is_far() and battle.board.sees(unit.position, target.position)):
            return self.reach
        return self.weapon.increment // (METRES_BETWEEN_AREAS if battle.board.kind == AREAS else 1)

    def is_ready(self, battle: Battle, unit: Unit) -> bool:
        mover = cast(WinterDawnUnit, unit)
        can_move = super().is_ready(battle, unit) or _is_going_through_a_door(battle, mover)
        return can_move and is_wielded(mover, self.weapon)

    def forecast_way(self, battle: Battle, unit: Unit, option: Option) -> Forecast:
        return forecast_closing(battle, cast(WinterDawnUnit, unit), self.weapon, option)


def forecast_closing(
    battle: Battle, unit: WinterDawnUnit, weapon: Weapon, option: Option
) -> Forecast:
    """The way to a foe, who has fewer dice to defend with once it has struck at the comer."""
    forecast = Forecast()
    forecast_balking(battle, unit, option.route, forecast)
    target = None if option.target == NOBODY else unit_at(battle, option.target)
    spent = None if target is None or weapon.is_far() else target.clone()
    forecast_opportunities(battle, unit, option.route, forecast, spent)
    forecast_crossing(battle, unit, option.route, forecast)
    if target is None or spent is None or spent.reaction_dice == target.reaction_dice:
        return forecast
    striker = unit.clone()
    striker.position = option.route[-1] if option.route else unit.position
    if unit.action_points > 0 and ranges_off(battle, weapon, striker.position, spent.position) == 0:
        before = forecast_attack(battle, attack_test(battle, striker, target, weapon, ACTION))
        after = forecast_attack(battle, attack_test(battle, striker, spent, weapon, ACTION))
        forecast.dealt += forecast.chance * (after.harm + after.dealt - before.harm - before.dealt)
    return forecast


def _is_going_through_a_door(battle: Battle, unit: WinterDawnUnit) -> bool:
    """Whether a unit has spent its action on opening a door, and still has some of its move."""
    if not battle.board.has_doors or unit.has_rolled_an_action or unit.movement == 0:
        return False
    here = battle.board.positions[unit.position]
    return any(onward in here.neighbours for onward in here.doors)


@final
class FinishOff(ActionOnFoe[WinterDawnUnit]):
    """Killing an incapacitated foe, who cannot defend and dies of any damage."""

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return is_anyone_down(battle)

    def can_target(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        is_helpless = target.status == DOWN and may_attack(battle, unit, target)
        return is_helpless and is_beside(battle, unit, target)

    def perform_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        battle.set_status(target, DEAD, "finished_off")
        return True


FINISH_OFF: Final = FinishOff("finish_off", CONTROL, 1)
