"""The melee exchange, and its forecast."""

from __future__ import annotations

from typing import Final

from affray.rules.winterdawn.actions.control import spend_hits
from affray.rules.winterdawn.damage import add_likely_damage, can_damage
from affray.rules.winterdawn.dice_allocation import DiceChoices, commit
from affray.rules.winterdawn.hooks import ACTION, DARING, OUTFOUGHT, REACTION, Exchange, Test
from affray.rules.winterdawn.injuries import aggravate
from affray.rules.winterdawn.interruptions import (
    announce_outcome,
    declare,
    roll_added_dice,
    throw_attack,
)
from affray.rules.winterdawn.pools import (
    available,
    list_test,
    log,
    malus_note,
    mos_of,
    net_odds,
    new_test,
    number_for,
    ready,
    whole_pool,
)
from affray.rules.winterdawn.positions import (
    arc_of_attack,
    arc_of_sight,
    face,
    ranges_off,
)
from affray.rules.winterdawn.spirit import (
    break_the_spent,
    change_spirit,
    punish_if_complete_failure,
    reward_if_flawless,
)
from affray.rules.winterdawn.unit import Weapon, WinterDawnUnit
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import offer_reaction
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.options import DEFEND, Forecast
from affray.sim.core.restrictions import NO_REACTIONS
from affray.sim.dice import streams
from affray.sim.dice.distribution import Distribution
from affray.sim.kit.actions import forecast_change
from affray.sim.kit.facing import FRONT
from affray.sim.kit.itemising import (
    add_item,
    credit,
)
from affray.sim.kit.log_entries import record_attack, settle_attack
from affray.sim.kit.reactions import SimpleReaction

# Its stacks are the MoS that it has kept. `defences` gives it its handlers.
ON_GUARD: Final = EffectDef("on_guard", stacking=ADD)

_CHANCE_TO_BE_SOUGHT: Final = 0.7  # by a foe who walks through its range with an action in hand
_LEADS: Final[dict[int, Distribution]] = {}


def guard_of(unit: WinterDawnUnit) -> int:
    """The MoS of a defensive stance that a unit could spend now."""
    return 0 if unit.is_flagged(NO_REACTIONS) else unit.stacks(ON_GUARD)


def grant_pool(test: Test) -> Test:
    """Give an attack that an ability makes a pool of its own, unless it is a second action."""
    test.has_own_pool = not test.actor.is_in_second_action
    test.committed = available(test, 0)
    return test


def attack_test(
    battle: Battle, attacker: WinterDawnUnit, target: WinterDawnUnit, weapon: Weapon, source: int
) -> Test:
    """A melee attack's test. One from the reaction pool is an attack of opportunity."""
    test = new_test(attacker, target, weapon.skill, source, streams.ATTACK, DARING)
    test.weapon = weapon
    test.is_attack = True
    if weapon.malus > 0:
        test.malus += weapon.malus
        add_item(battle, test, weapon.name, -weapon.malus)
    test.malus += ranges_off(battle, weapon, attacker.position, target.position)
    credit(battle, test, "range")
    if source == REACTION:
        test.is_opportunity = True
        test.bonus += 1
        credit(battle, test, "opportunity")
        test.malus += arc_of_sight(battle, attacker, target.position)
        credit(battle, test, "facing")
    return ready(battle, test)


def defence_test(battle: Battle, attack: Test) -> Test:
    defender = attack.target
    weapon = defender.melee_weapon()
    test = new_test(defender, attack.actor, weapon.skill, REACTION, streams.DEFENCE)
    test.weapon = weapon
    test.rival = attack
    if not attack.reaches_regardless:
        test.malus += ranges_off(battle, weapon, defender.position, attack.actor.position)
        credit(battle, test, "range")
        test.malus += arc_of_attack(battle, attack.actor, defender)
        credit(battle, test, "facing")
    return ready(battle, test)


def _won_by(battle: Battle, winner: Test, attack: Test, hits: int) -> Exchange:
    assert winner.weapon is not None
    exchange = Exchange(battle, winner.actor, winner.target, winner.weapon, hits)
    both_attack = attack.is_charge or winner.actor.initiative == winner.target.initiative
    exchange.hits_a_die = 1 if winner is attack or both_attack else 2
    exchange.reaches_regardless = winner.reaches_regardless
    exchange.can_damage = can_damage(battle, exchange)
    exchange.can_disarm = not (attack.is_charge and winner is attack and not attack.is_opportunity)
    return exchange


def fight(battle: Battle, attack: Test) -> bool:
    """Play an exchange, and return whether the attacker won it."""
    if not declare(battle, attack):
        return False
    attacker = attack.actor
    defender = attack.target
    assert attack.weapon is not None
    if not commit(battle, attack, TO_ATTACK):
        battle.record("lapse", attacker.index, "attack", defender.index, "no_dice")
        return False
    if attacker.is_acting:
        face(battle, attacker, defender.position)
    if defender.is_acting:
        face(battle, defender, attacker.position)
    attacker.pay(attack.weapon.shared_cost)
    review = roll_added_dice(battle, attack)
    seq = record_attack(battle, attacker, attack.weapon.name, defender, malus_note(attack))
    defence = defence_test(battle, attack)
    defender.note_attacker(attacker)
    commit(battle, defence, TO_DEFEND)
    attack_result, defence_result = throw_attack(battle, attack, defence, review, True)
    if defence.faces:
        log(battle, defence, defence_result)
    winner = attack if attack_result > defence_result else defence
    exchange = _won_by(battle, winner, attack, abs(attack_result - defence_result))
    if winner is attack:
        OUTFOUGHT.announce(battle, exchange)
    is_hit = winner is attack and exchange.hits > 0
    settle_attack(battle, seq, attacker, is_hit, attack_result, defence_result, attack.faces)
    list_test(battle, seq, attack, attack_result)
    change_spirit(battle, exchange.target, -exchange.hits, "hits")
    if exchange.hits > 0:
        reward_if_flawless(battle, winner)
    for test in (attack, defence):
        punish_if_complete_failure(battle, test)
    if exchange.hits > 0:
        _offer_pivot(battle, exchange)
        spend_hits(battle, exchange)
    announce_outcome(battle, attack, exchange if is_hit else None)
    for test in (attack, defence):
        aggravate(battle, test.actor, test.strained)
    break_the_spent(battle)
    return is_hit


def _forecast_pivot(battle: Battle, unit: WinterDawnUnit, event: Exchange) -> Forecast:
    preview = unit.clone()
    face(battle, preview, event.target.position)
    return forecast_change(battle, unit.side, unit, preview)


PIVOT: Final = SimpleReaction("pivot", _forecast_pivot, 0, DEFEND)


def _offer_pivot(battle: Battle, exchange: Exchange) -> None:
    winner = exchange.actor
    if (
        battle.board.kind != AREAS
        and not winner.is_flagged(NO_REACTIONS)
        and arc_of_sight(battle, winner, exchange.target.position) != FRONT
    ):
        cause = battle.cause
        if offer_reaction(battle, winner, PIVOT, exchange, exchange.target.index):
            face(battle, winner, exchange.target.position)
        battle.cause = cause


def leads(attack: Test, defence: Test) -> Distribution:
    """The odds of the attacker's result less the defender's, overflowing maluses included."""
    key = number_for(attack, defence)
    odds = _LEADS.get(key)
    if odds is None:
        odds = _LEADS[key] = _compute_leads(attack, defence)
    return odds


def _compute_leads(attack: Test, defence: Test) -> Distribution:
    attacks = net_odds(attack)
    defences = net_odds(defence)
    most = max(0, attacks.high) + mos_of(max(0, -defences.low), attack.sides).high
    least = -max(0, defences.high) - mos_of(max(0, -attacks.low), defence.sides).high
    chances = [0.0] * (most - least + 1)
    for attack_net in range(attacks.low, attacks.high + 1):
        for defence_net in range(defences.low, defences.high + 1):
            weight = attacks.exactly(attack_net) * defences.exactly(defence_net)
            place = max(0, attack_net) - max(0, defence_net) - least
            if attack_net >= 0 and defence_net >= 0:
                chances[place] += weight
                continue
            against = mos_of(max(0, -attack_net), defence.sides).negated()
            extra = mos_of(max(0, -defence_net), attack.sides).plus(against)
            for more in range(extra.low, extra.high + 1):
                chances[place + more] += weight * extra.exactly(more)
    return Distribution(least, chances)


def forecast_exchange(battle: Battle, attack: Test, defence: Test) -> Forecast:
    """The attacker's forecast, with all hits on damage. Spirit lost is in `dealt` and `taken`."""
    forecast = Forecast(0.0)
    if attack.dice() == 0:
        return forecast
    odds = leads(attack, defence)
    won = _won_by(battle, attack, attack, 0)
    guard = guard_of(attack.target)
    forecast.chance = odds.at_least(guard + 1)
    forecast.dealt = _likely_spirit_share(attack.target, odds, guard)
    add_likely_damage(battle, forecast, won, odds, guard)
    riposte = forecast_riposte(battle, attack, defence, odds)
    forecast.risk = riposte.harm
    forecast.taken = riposte.dealt
    return forecast


def forecast_riposte(battle: Battle, attack: Test, defence: Test, odds: Distribution) -> Forecast:
    """The defender's forecast: what winning the exchange does to the attacker."""
    riposte = Forecast(1.0 - odds.at_least(0))
    won = _won_by(battle, defence, attack, 0)
    hits = odds.negated()
    riposte.dealt = _likely_spirit_share(attack.actor, hits, 0)
    add_likely_damage(battle, riposte, won, hits)
    return riposte


def _likely_spirit_share(unit: WinterDawnUnit, hits: Distribution, parried: int) -> float:
    last = max(1, unit.spirit) - 1
    breaks = hits.at_least(parried + last + 1)
    lost = hits.mean_within(parried, parried + last) - breaks * float(last)
    return lost / float(unit.sheet.spirit) + breaks * unit.health()


def spirit_share(unit: WinterDawnUnit, lost: int) -> float:
    """The staying power that a loss of Spirit is worth: for the last point, all that is left."""
    return unit.health() if lost >= unit.spirit else lost / unit.sheet.spirit


def forecast_attack(battle: Battle, attack: Test) -> Forecast:
    return forecast_exchange(battle, attack, defence_test(battle, attack))


def forecast_committed(battle: Battle, attack: Test) -> Forecast:
    """`forecast_attack`, with what the dice of an attack of opportunity would have fended off."""
    forecast = forecast_attack(battle, attack)
    guard, foe = attack.actor, attack.target
    is_about_to_strike = attack.is_charge or (foe.is_acting and foe.action_points > 0)
    if not (attack.is_opportunity and is_about_to_strike) or foe.weapon.is_far():
        return forecast
    spent = guard.clone()
    spent.reaction_dice += attack.committed
    spent.reaction_pool = max(spent.reaction_pool, whole_pool(attack, attack.strained))
    chance = (1.0 - forecast.finish) * (1.0 if attack.is_charge else _CHANCE_TO_BE_SOUGHT)
    before, after = _blow_to_come(battle, foe, guard), _blow_to_come(battle, foe, spent)
    forecast.risk += chance * (after.harm - before.harm)
    forecast.taken += chance * (after.dealt - before.dealt)
    return forecast


def _blow_to_come(battle: Battle, foe: WinterDawnUnit, guard: WinterDawnUnit) -> Forecast:
    """A foe's attack on a guard, once it has come into range."""
    blow = attack_test(battle, foe, guard, foe.weapon, ACTION)
    blow.malus -= ranges_off(battle, foe.weapon, foe.position, guard.position)
    blow.reaches_regardless = True
    return forecast_attack(battle, blow)


def as_its_target_sees_it(attack: Forecast) -> Forecast:
    forecast = Forecast(1.0 - attack.chance)
    forecast.harm = attack.risk
    forecast.risk = attack.harm
    forecast.dealt = attack.taken
    forecast.taken = attack.dealt
    return forecast


def _forecast_defence(battle: Battle, defence: Test) -> Forecast:
    assert defence.rival is not None
    return as_its_target_sees_it(forecast_exchange(battle, defence.rival, defence))


TO_ATTACK: Final = DiceChoices(forecast_committed)
TO_DEFEND: Final = DiceChoices(_forecast_defence)
