"""The reactions that every unit has (§5.6)."""

from __future__ import annotations

from typing import Final

from affray.rules.heroes3d6.actions.simple import with_condition
from affray.rules.heroes3d6.actions.stealth import reveal
from affray.rules.heroes3d6.attack import aim_roll, change_in_harm, forecast_margins
from affray.rules.heroes3d6.conditions import KNOCKED_DOWN
from affray.rules.heroes3d6.damage import (
    damage_roll,
    forecast_damage_check,
    lethalities,
    make_damage_check,
)
from affray.rules.heroes3d6.hooks import (
    AIM,
    DAMAGE_CHECK,
    DEFENCE,
    DEFENDING,
    EXPOSED,
    FORECAST_EXPOSURE,
    PANIC,
    RISING,
    ROLL_FAILED,
    Attack,
    ForecastEvent,
    Roll,
)
from affray.rules.heroes3d6.rolls import (
    chance_to_pass,
    make_opposed_roll,
    margins,
    margins_against,
    reroll,
    skill_roll,
    totals,
)
from affray.rules.heroes3d6.unit import STEPPING_TO, HeroesUnit, unit_at
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import may_react, offer_reaction
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import REACTIONS, Event
from affray.sim.core.options import ATTACK, CONTROL, DEFEND, OPPORTUNITY, Forecast
from affray.sim.core.traits import Trait
from affray.sim.core.units import FLEEING, Unit
from affray.sim.dice.distribution import certain
from affray.sim.forecast.scoring import score_change, score_finish
from affray.sim.kit.bodies import is_together
from affray.sim.kit.reactions import SimpleReaction

DIVERTED: Final = EffectDef("diverted")  # it cannot Exploit Weakness


def _forecast_all_out_defence(battle: Battle, unit: HeroesUnit, defence: Roll) -> Forecast:
    """Forecast All-out Defence, which succeeds if the attack misses."""
    assert defence.attack is not None
    odds = margins(aim_roll(battle, defence.attack), defence)
    guarded = odds.shifted(-1)
    forecast = Forecast(1.0 - guarded.at_least(0))
    forecast.taken = change_in_harm(battle, defence.attack, odds, guarded)
    return forecast


ALL_OUT_DEFENCE: Final = SimpleReaction("all_out_defence", _forecast_all_out_defence, 1, DEFEND)


def _defend_all_out(battle: Battle, owner: HeroesUnit, defence: Roll) -> None:
    has_it_free = defence.attack is not None and defence.attack.defence_bonus > 0
    if not has_it_free and offer_reaction(battle, owner, ALL_OUT_DEFENCE, defence):
        defence.bonus += 1


def forecast_reroll(battle: Battle, unit: HeroesUnit, roll: Roll) -> Forecast:
    if roll.name == DAMAGE_CHECK:
        return forecast_damage_check(battle, roll)
    if roll.attack is not None and roll.name == AIM:
        return forecast_margins(battle, roll.attack, totals(roll).shifted(-roll.needed))
    forecast = Forecast(chance_to_pass(roll))
    if roll.attack is not None and roll.name == DEFENCE:
        aim = roll.needed - 1
        forecast.taken = change_in_harm(
            battle, roll.attack, certain(aim - roll.total), margins_against(aim, roll)
        )
    elif roll.name == PANIC:
        routed = unit.clone()
        routed.status = FLEEING
        score_change(battle, unit.side, routed, unit, forecast.chance, forecast)
    else:
        forecast.dealt = forecast.chance * roll.stake
    return forecast


DESPERATE_EFFORT: Final = SimpleReaction("desperate_effort", forecast_reroll)


def _try_again(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    may_try = roll.edge_bonuses == 0 and not roll.is_rerolled
    if may_try and offer_reaction(battle, owner, DESPERATE_EFFORT, roll):
        reroll(battle, roll)


def opening_roll(battle: Battle, exploiter: HeroesUnit, victim: HeroesUnit) -> Roll:
    """One close-combat Damage Check, with no Aim roll."""
    return damage_roll(battle, Attack(exploiter, victim, exploiter.close_mode()), 0)


def forecast_opening(battle: Battle, unit: HeroesUnit, exposure: Event[HeroesUnit]) -> Forecast:
    forecast = forecast_damage_check(battle, opening_roll(battle, unit, exposure.actor))
    score_finish(battle, unit.side, exposure.actor, forecast)
    return forecast


EXPLOIT_WEAKNESS: Final = SimpleReaction(
    "exploit_weakness", forecast_opening, 1, ATTACK | OPPORTUNITY
)


def can_exploit(battle: Battle, owner: HeroesUnit, victim: Unit) -> bool:
    return (
        owner.side != victim.side
        and owner.is_fighting()
        and REACTIONS.of(battle, owner, owner.reaction_points) >= EXPLOIT_WEAKNESS.cost
        and victim.index not in owner.exploited
        and not (owner.has(DIVERTED) or victim.is_hidden())
        and (
            not battle.encounter.has_abilities
            or may_react(battle, owner, EXPLOIT_WEAKNESS, victim.index)
        )
    )


def offer_to_exploit(battle: Battle, owner: HeroesUnit, victim: HeroesUnit) -> None:
    outer = battle.cause
    if can_exploit(battle, owner, victim) and EXPLOIT_WEAKNESS.offer(
        battle, owner, Event(victim, victim), victim.index
    ):
        owner.exploited = [*owner.exploited, victim.index]
        reveal(battle, owner)
        make_damage_check(battle, opening_roll(battle, owner, victim))
    battle.cause = outer


def risk_of_exposure(battle: Battle, foe: HeroesUnit, victim: HeroesUnit) -> float:
    if foe.is_hidden() or not can_exploit(battle, foe, victim):
        return 0.0
    return forecast_damage_check(battle, opening_roll(battle, foe, victim)).harm


def _is_exposed_to(battle: Battle, victim: Unit, foe: HeroesUnit) -> bool:
    """A body that takes several steps to leave a foe's area is exposed only on the last."""
    board = battle.board
    return is_together(board, foe.position, victim.position) and not (
        board.has_layers and is_together(board, foe.position, victim.amount(STEPPING_TO) - 1)
    )


def _exploit(battle: Battle, owner: HeroesUnit, exposure: Event[Unit]) -> None:
    if _is_exposed_to(battle, exposure.actor, owner):
        offer_to_exploit(battle, owner, unit_at(battle, exposure.actor.index))


def _forecast_exploiting(battle: Battle, owner: HeroesUnit, event: ForecastEvent) -> None:
    """Add a foe's Exploit Weakness. Several add up, but take no more than the victim has left."""
    victim = event.actor
    if (
        not _is_exposed_to(battle, victim, owner)
        or owner.is_hidden()
        or not can_exploit(battle, owner, victim)
    ):
        return
    left = victim.lethality_to_fall()
    before = event.suffered
    event.suffered = before.plus(lethalities(battle, opening_roll(battle, owner, victim)))
    more = event.suffered.mean_within(0, left) - before.mean_within(0, left)
    event.forecast.risk += more * victim.share_of(1)


def _pinning_rolls(battle: Battle, holder: HeroesUnit, riser: HeroesUnit) -> tuple[Roll, Roll]:
    resistance = skill_roll(battle, riser, "athletics", 0, "keep_em_down", holder)
    resistance.is_own_action = False
    return skill_roll(battle, holder, "athletics", 0, "keep_em_down", riser), resistance


def _forecast_keeping_down(battle: Battle, unit: HeroesUnit, rising: Event[HeroesUnit]) -> Forecast:
    hold, resistance = _pinning_rolls(battle, unit, rising.actor)
    risen = rising.actor.clone()
    risen.set_stacks(KNOCKED_DOWN, 0)
    kept_down = with_condition(battle, unit.side, risen, KNOCKED_DOWN)
    return kept_down.after(Forecast(margins(hold, resistance).at_least(0)))


KEEP_EM_DOWN: Final = SimpleReaction("keep_em_down", _forecast_keeping_down, 1, CONTROL)


def _keep_down(battle: Battle, owner: HeroesUnit, rising: Event[Unit]) -> None:
    riser = unit_at(battle, rising.actor.index)
    is_over_it = (
        owner.side != riser.side
        and is_together(battle.board, owner.position, riser.position)
        and not riser.is_hidden()
    )
    if is_over_it and KEEP_EM_DOWN.offer(battle, owner, rising, riser.index):
        reveal(battle, owner)
        hold, resistance = _pinning_rolls(battle, owner, riser)
        rising.cancelled = make_opposed_roll(battle, hold, resistance) >= 0


COMMON_REACTIONS: Final = [
    Trait(
        "all_out_defence", DEFENDING.as_actor(_defend_all_out).called("all-out defence")
    ).optional(),
    Trait("desperate_effort", ROLL_FAILED.as_actor(_try_again)).optional(),
    Trait(
        "exploit_weakness",
        EXPOSED.as_anyone(_exploit),
        FORECAST_EXPOSURE.as_anyone(_forecast_exploiting),
    ),
    Trait("keep_em_down", RISING.as_anyone(_keep_down)).optional(),
]
