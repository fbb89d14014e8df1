"""The reactions that every combatant has (§5.6)."""

from __future__ import annotations

from typing import Final, final

from affray.rules.heroes3d6.attack import aim_roll, forecast_margins
from affray.rules.heroes3d6.combatant import UNARMED, Combatant, combatant_at
from affray.rules.heroes3d6.damage import damage_roll, forecast_damage_check, make_damage_check
from affray.rules.heroes3d6.hooks import (
    AIM,
    DAMAGE_CHECK,
    DEFENDING,
    EXPOSED,
    FORESEEN_EXPOSURE,
    PANIC,
    ROLL_FAILED,
    Foresight,
    Roll,
)
from affray.rules.heroes3d6.rolls import chance_to_pass, margins, throw, totals
from affray.sim.battle import Battle
from affray.sim.decisions import offer_reaction
from affray.sim.events import Event
from affray.sim.odds import certain
from affray.sim.options import (
    ATTACK,
    DEFEND,
    OPPORTUNITY,
    Forecast,
    Reaction,
    weigh_change,
    weigh_finish,
)
from affray.sim.traits import Trait
from affray.sim.units import FLEEING, Unit


@final
class AllOutDefence(Reaction[Combatant, Roll]):
    """It succeeds if the attack misses."""

    def __init__(self) -> None:
        super().__init__("all_out_defence", DEFEND, 1)

    def forecast_reaction(self, battle: Battle, unit: Combatant, event: Roll) -> Forecast:
        assert event.attack is not None
        odds = margins(aim_roll(battle, event.attack), event)
        guarded = forecast_margins(battle, event.attack, odds.shifted(-1))
        forecast = Forecast(1.0 - guarded.chance)
        forecast.taken = guarded.harm - forecast_margins(battle, event.attack, odds).harm
        return forecast


ALL_OUT_DEFENCE: Final = AllOutDefence()


def _defend_all_out(battle: Battle, owner: Combatant, defence: Roll) -> None:
    if offer_reaction(battle, owner, ALL_OUT_DEFENCE, defence):
        defence.bonus += 1


@final
class DesperateEffort(Reaction[Combatant, Roll]):
    def __init__(self) -> None:
        super().__init__("desperate_effort", 0, 1)

    def forecast_reaction(self, battle: Battle, unit: Combatant, event: Roll) -> Forecast:
        if event.name == DAMAGE_CHECK:
            return forecast_damage_check(event)
        if event.attack is not None and event.name == AIM:
            return forecast_margins(battle, event.attack, totals(event).shifted(-event.needed))
        forecast = Forecast(chance_to_pass(event))
        if event.attack is not None:
            aim = event.needed - 1
            forecast.taken = (
                forecast_margins(battle, event.attack, totals(event).negated().shifted(aim)).harm
                - forecast_margins(battle, event.attack, certain(aim - event.total)).harm
            )
        elif event.name == PANIC:
            routed = unit.clone()
            routed.status = FLEEING
            weigh_change(battle, unit.side, routed, unit, forecast.chance, forecast)
        return forecast


DESPERATE_EFFORT: Final = DesperateEffort()


def _try_again(battle: Battle, owner: Combatant, roll: Roll) -> None:
    if roll.edge_bonuses > 0 or roll.is_rerolled:
        return
    if offer_reaction(battle, owner, DESPERATE_EFFORT, roll):
        battle.record(
            "roll",
            owner.index,
            roll.name,
            outcome="discarded",
            total=roll.total,
            against=roll.needed,
            faces=roll.faces,
        )
        roll.is_rerolled = True
        throw(battle, roll)


def _opening_roll(battle: Battle, exploiter: Combatant, victim: Combatant) -> Roll:
    # A shooting weapon loses its bonuses in close combat (§5.3.4).
    weapon = UNARMED if exploiter.weapon.is_shooting else exploiter.weapon
    return damage_roll(battle, exploiter, victim, weapon, 0, 0)


@final
class ExploitWeakness(Reaction[Combatant, Event[Combatant]]):
    def __init__(self) -> None:
        super().__init__("exploit_weakness", ATTACK | OPPORTUNITY, 1)

    def forecast_reaction(
        self, battle: Battle, unit: Combatant, event: Event[Combatant]
    ) -> Forecast:
        forecast = forecast_damage_check(_opening_roll(battle, unit, event.actor))
        weigh_finish(battle, unit.side, event.actor, forecast)
        return forecast


EXPLOIT_WEAKNESS: Final = ExploitWeakness()


def _can_exploit(owner: Combatant, victim: Unit) -> bool:
    return (
        owner.cell == victim.cell
        and owner.side != victim.side
        and owner.is_fighting()
        and owner.reaction_points >= EXPLOIT_WEAKNESS.cost
        and victim.index not in owner.exploited
    )


def _exploit(battle: Battle, owner: Combatant, exposure: Event[Unit]) -> None:
    victim = combatant_at(battle, exposure.actor.index)
    if _can_exploit(owner, victim) and offer_reaction(
        battle, owner, EXPLOIT_WEAKNESS, exposure, victim.index
    ):
        owner.exploited = [*owner.exploited, victim.index]
        make_damage_check(battle, _opening_roll(battle, owner, victim))


def _foresee_exploiting(battle: Battle, owner: Combatant, foresight: Foresight) -> None:
    if _can_exploit(owner, foresight.actor):
        foresight.forecast.risk += forecast_damage_check(
            _opening_roll(battle, owner, foresight.actor)
        ).harm


REACTIONS: Final = (
    Trait("all_out_defence", DEFENDING.as_actor(_defend_all_out)),
    Trait("desperate_effort", ROLL_FAILED.as_actor(_try_again)),
    Trait(
        "exploit_weakness",
        EXPOSED.as_anyone(_exploit),
        FORESEEN_EXPOSURE.as_anyone(_foresee_exploiting),
    ),
)
