"""Defence perks (§6.3)."""

from __future__ import annotations

from affray.rules.heroes3d6.attack import forecast_strike, shape_attack
from affray.rules.heroes3d6.conditions import HARDENED
from affray.rules.heroes3d6.damage import restore_endurance
from affray.rules.heroes3d6.durations import for_the_round, mark
from affray.rules.heroes3d6.hooks import (
    DAMAGE_CHECK,
    DAMAGE_ROLL,
    DAMAGE_SUFFERED,
    DEFENCE_ROLL,
    HIT,
    ROLLED,
    ROUND_STARTS,
    STANCES,
    TARGETED,
    Attack,
    Damage,
    Roll,
)
from affray.rules.heroes3d6.perks.registry import PerkRegistry, changing_attack
from affray.rules.heroes3d6.rolls import CRITICAL_STEP, thresholds
from affray.rules.heroes3d6.unit import LIGHT_ARMOUR, HeroesUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose
from affray.sim.core.effects import REPLACE
from affray.sim.core.events import Event
from affray.sim.core.options import SUPPORT, Action, Forecast, Option
from affray.sim.core.units import Unit
from affray.sim.kit.actions import gain, is_fighting_ally
from affray.sim.kit.bodies import is_together
from affray.sim.kit.modifiers import add_one
from affray.sim.kit.reactions import SimpleReaction

SECTION = PerkRegistry("6.3")

_SECOND_WIND = SimpleReaction(
    "bastion_of_confidence", lambda battle, unit, roll: gain(0.0, unit.share_of(1))
)


def _take_heart(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    is_shrugged_off = roll.name == DAMAGE_CHECK and roll.margin <= -CRITICAL_STEP
    if (
        is_shrugged_off
        and owner.endurance < owner.sheet.endurance
        and _SECOND_WIND.offer(battle, owner, roll)
    ):
        restore_endurance(battle, owner, owner, 1, _SECOND_WIND.name)


SECTION.active("bastion_of_confidence", 4, ROLLED.as_target(_take_heart))


def _evade(battle: Battle, owner: HeroesUnit, defence: Roll) -> None:
    defence.bonus += owner.creature.armour_class <= LIGHT_ARMOUR


SECTION.passive("evasive", 3, DEFENCE_ROLL.as_actor(_evade))

_GRIN = SimpleReaction(
    "grin_and_bear_it", lambda battle, unit, damage: gain(0.0, unit.share_of(1) * 1.5)
)


def _grin(battle: Battle, owner: HeroesUnit, damage: Damage) -> None:
    is_drained = damage.absorbed > 0 and owner.endurance == 0 and owner.lethality_to_fall() > 0
    if is_drained and _GRIN.offer(battle, owner, damage):
        restore_endurance(battle, owner, owner, 1, _GRIN.name)
        battle.impose(owner, HARDENED)


SECTION.active("grin_and_bear_it", 3, DAMAGE_SUFFERED.as_target(_grin))
SECTION.passive("hardy", 5)  # a point of Endurance, on the sheet


def _harden(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    if roll.name == DAMAGE_CHECK and roll.margin <= -CRITICAL_STEP:
        battle.impose(owner, HARDENED, thresholds(-roll.margin))


def _roll_on(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    damage.bonus += owner.stacks(HARDENED) if damage.is_close else 0


SECTION.passive("indomitable", 3, ROLLED.as_target(_harden))
SECTION.upgrade("juggernaut", 3, "indomitable", DAMAGE_ROLL.as_actor(_roll_on))

_GUARDING = for_the_round("guarding", stacking=REPLACE)
_GUARD: Action[Unit] = Action("guard", SUPPORT, 0)


def _forecast_stepping_in(battle: Battle, unit: HeroesUnit, attack: Attack) -> Forecast:
    spared = forecast_strike(battle, attack.actor, attack.target, attack.mode)
    borne = forecast_strike(battle, attack.actor, unit, attack.mode)
    return gain(0.0, spared.harm + spared.finish - borne.harm - borne.finish)


_INTERDICT = [SimpleReaction("interdiction", _forecast_stepping_in, cost) for cost in (0, 1)]


def _step_in(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    ally = attack.target
    if (
        ally is owner
        or ally.side != owner.side
        or not is_together(battle.board, ally.position, owner.position)
        or owner.is_hidden()
        or not attack.actor.may_target(owner)
    ):
        return
    is_free = owner.has_marked(_GUARDING, ally)
    if _INTERDICT[not is_free].offer(battle, owner, attack):
        attack.target = owner
        attack.is_sneak = shape_attack(battle, attack.actor, owner, attack.mode).is_sneak
        attack.defence_edge = 0
        attack.defence_bonus += owner.knows("all_out_interdiction")
        if is_free:
            battle.lift(owner, _GUARDING)


def _choose_whom_to_guard(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
    """Ask which ally to guard. The default is the frailest of those beside the owner."""
    allies = [ally for ally in units_of(battle) if is_fighting_ally(owner, ally)]
    allies.sort(
        key=lambda ally: (
            not is_together(battle.board, ally.position, owner.position),
            ally.lethality_to_fall(),
            ally.sheet.toughness,
        )
    )
    if allies:
        guarded = choose(
            battle, owner, DETAIL, [Option(_GUARD, 0, ally.index) for ally in allies]
        ).target
        mark(battle, owner, _GUARDING, battle.units[guarded])


SECTION.active("interdiction", 3, TARGETED.as_anyone(_step_in))
SECTION.upgrade("bodyguard", 2, "interdiction", ROUND_STARTS.as_actor(_choose_whom_to_guard))
SECTION.upgrade("all_out_interdiction", 2, "interdiction")


def _brace(attack: Attack) -> None:
    attack.defence_edge += 1


def _blunt(attack: Attack) -> None:
    attack.damage_edge -= 1


_REACT = changing_attack("reactive_defence", _brace)
_GRIT = changing_attack("true_grit", _blunt)


def _react(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    _REACT(battle, owner, attack)


def _sense(battle: Battle, owner: HeroesUnit, defence: Roll) -> None:
    defence.edge_penalties -= defence.attack is not None and defence.attack.is_sneak


def _grit(battle: Battle, owner: HeroesUnit, attack: Attack) -> None:
    if owner.endurance > 0:
        _GRIT(battle, owner, attack)


SECTION.active("reactive_defence", 4, TARGETED.as_target(_react))
SECTION.passive("set_to_defend", 3, STANCES.as_actor(add_one))
SECTION.passive("sixth_sense", 2, DEFENCE_ROLL.as_actor(_sense))
SECTION.active("true_grit", 5, HIT.as_target(_grit))
