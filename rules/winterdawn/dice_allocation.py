"""Choosing the dice of a test: how many of the pool, how many to buy, which wounds to favour."""

from __future__ import annotations

from collections.abc import Callable
from typing import Final, final

from affray.rules.winterdawn.hooks import ACTION, REACTION, Test
from affray.rules.winterdawn.injuries import WORST_BLEEDING, aggravate
from affray.rules.winterdawn.pools import available, itemise_pool, log, net_odds, throw, whole_pool
from affray.rules.winterdawn.spirit import (
    change_spirit,
    punish_if_complete_failure,
    reward_if_flawless,
)
from affray.rules.winterdawn.unit import WinterDawnUnit
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose, takes_defaults
from affray.sim.core.options import Forecast, Option, Response

_COMMIT: Final = "commit_dice"
_BUY: Final = "buy_dice"
_STRAIN: Final = "strain_wounds"


def price_of(pool: int, bought: int) -> int:
    """The Spirit that bought dice cost: for each, as much as the pool has dice so far."""
    return bought * pool + bought * (bought - 1) // 2


def _apply(test: Test, option: Option) -> None:
    name = option.action.name
    test.strained = option.amount if name == _STRAIN else 0
    test.bought = option.amount if name == _BUY else 0
    test.committed = option.amount if name == _COMMIT else available(test, test.strained)


@final
class DiceChoice(Response[WinterDawnUnit, Test]):
    def __init__(self, name: str, forecaster: Callable[[Battle, Test], Forecast]) -> None:
        super().__init__(name, 0, 0)
        self.forecaster = forecaster

    def forecast_response(
        self, battle: Battle, unit: WinterDawnUnit, event: Test, option: Option
    ) -> Forecast:
        _apply(event, option)  # the choice that is made will overwrite this
        forecast = self.forecaster(battle, event)
        forecast.taken += price_of(event.committed, event.bought) / unit.sheet.spirit
        if event.strained > 0:
            is_fatal = unit.bleeding[event.strained - 1] == WORST_BLEEDING
            forecast.taken += unit.health() if is_fatal else unit.share_of(event.strained)
        return forecast


@final
class DiceChoices:
    """The choices of dice for one kind of test, which `forecaster` forecasts."""

    def __init__(self, forecaster: Callable[[Battle, Test], Forecast]) -> None:
        self.commit = DiceChoice(_COMMIT, forecaster)
        self.buy = DiceChoice(_BUY, forecaster)
        self.strain = DiceChoice(_STRAIN, forecaster)


def _chance_to_pass(battle: Battle, test: Test) -> Forecast:
    return Forecast(net_odds(test).at_least(test.difficulty) if test.dice() > 0 else 0.0)


FOR_A_TEST: Final = DiceChoices(_chance_to_pass)


def commit(battle: Battle, test: Test, choices: DiceChoices, usual: int = -1) -> bool:
    """Ask for a test's dice, and take them from its pool. Return whether the test has any.

    The default is `usual` dice, or else all that are left with every wound favoured.
    """
    roller = test.actor
    left = available(test, 0)
    usual = left if usual < 0 else usual
    options = [Option(choices.commit, 0, amount=usual)]
    if not takes_defaults(battle, roller):
        _add_other_dice(test, choices, left, usual, options)
    _apply(test, choose(battle, roller, DETAIL, options, test))
    if battle.is_itemising:
        itemise_pool(battle, test)
    pool = whole_pool(test, test.strained)
    test.is_whole_pool = test.committed == pool
    if test.has_own_pool and roller.is_acting:
        roller.can_hold = False
    if test.source == ACTION and (roller.is_acting or not test.has_own_pool):
        roller.has_rolled_an_action = roller.has_rolled_an_action or test.committed > 0
        roller.action_dice += test.committed
        roller.action_pool = max(roller.action_pool, pool)
    elif test.source == REACTION and test.committed > 0:
        roller.reaction_dice += test.committed
        roller.reaction_pool = max(roller.reaction_pool, pool)
    change_spirit(battle, roller, -price_of(test.committed, test.bought), "bought_dice")
    return test.dice() > 0


def _add_other_dice(
    test: Test, choices: DiceChoices, left: int, usual: int, options: list[Option]
) -> None:
    roller = test.actor
    for dice in range(left, 0 if test.source == ACTION else -1, -1):
        if dice != usual:
            options.append(Option(choices.commit, 0, amount=dice))
    bought = 1
    while bought <= left == whole_pool(test, 0):
        # Bought dice join the pool, so the Spirit left and a stun's limit cap them too.
        if left + bought > min(roller.spirit - price_of(left, bought), roller.stun_limit):
            break
        options.append(Option(choices.buy, 0, amount=bought))
        bought += 1
    for strained in range(1, len(roller.bleeding) + 1):
        if available(test, strained) > available(test, strained - 1):
            options.append(Option(choices.strain, 0, amount=strained))


def settle(battle: Battle, test: Test, has_succeeded: bool) -> None:
    """Reward or punish the roller of a test, and worsen any wounds that were strained."""
    if has_succeeded:
        reward_if_flawless(battle, test)
    punish_if_complete_failure(battle, test)
    aggravate(battle, test.actor, test.strained)


def attempt(battle: Battle, test: Test, usual: int = -1) -> int:
    """Commit, roll and settle an unopposed test, and return its result: at least 0."""
    if not commit(battle, test, FOR_A_TEST, usual):
        return 0
    result = max(0, throw(battle, test))
    log(battle, test, result, "success" if result >= test.difficulty else "failure")
    settle(battle, test, result >= test.difficulty)
    return result if test.actor.is_active() else 0
