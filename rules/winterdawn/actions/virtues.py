"""Calling upon courage, or upon the lack of it."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.dice_allocation import price_of
from affray.rules.winterdawn.hooks import ANY_TEST, DARING, PRUDENT, Test
from affray.rules.winterdawn.pools import mos_of, roll_dice
from affray.rules.winterdawn.spirit import change_spirit
from affray.rules.winterdawn.unit import RESOURCES, WinterDawnUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.effects import ADD, EffectDef
from affray.sim.core.options import PREPARE, Action, Forecast, Option
from affray.sim.dice.streams import MORALE
from affray.sim.forecast.scoring import score_change

# Prudence spoils every attack for the rest of the fight, and helps only until the shooting stops.
_ROUNDS_OF_REGRET: Final = 3.0

_DIE_CALLED: Final = RESOURCES.counter("virtue die")
_LEANING_CALLED: Final = RESOURCES.counter("called on daring")


def _conviction(name: str, leaning: int) -> EffectDef:
    conviction = EffectDef(name, stacking=ADD)

    def commit_to(battle: Battle, owner: WinterDawnUnit, test: Test) -> None:
        if test.leaning == leaning:
            test.bonus += owner.stacks(conviction)
        elif test.leaning == -leaning:
            test.malus += owner.stacks(conviction)

    conviction.add_handlers(ANY_TEST.as_actor(commit_to))
    return conviction


# Their stacks are the MoS of the virtue roll.
IS_DARING: Final = _conviction("daring", DARING)
IS_PRUDENT: Final = _conviction("prudent", PRUDENT)


def _is_overwhelmed(battle: Battle, unit: WinterDawnUnit) -> bool:
    """Whether a unit faces foes twice as many as its side, or a foe larger than itself."""
    own = battle.fighting[unit.side]
    if sum(battle.fighting) - own >= 2 * own:
        return True
    for foe in units_of(battle):
        if foe.side != unit.side and foe.is_fighting() and foe.creature.size > unit.creature.size:
            return True
    return False


@final
class CallOnVirtue(Action[WinterDawnUnit]):
    """A free call upon a virtue, once a fight. An option's `amount` is the dice bought."""

    def __init__(self, conviction: EffectDef, sides: int) -> None:
        super().__init__("call_on_virtue", PREPARE, 0, True)
        self.conviction = conviction
        self.sides = sides
        self.detail = conviction.name

    def is_ready(self, battle: Battle, unit: WinterDawnUnit) -> bool:
        return (
            unit.amount(_DIE_CALLED) == 0
            and unit.spirit > 0
            and (self.conviction is IS_PRUDENT or _is_overwhelmed(battle, unit))
        )

    def options(self, battle: Battle, unit: WinterDawnUnit) -> list[Option]:
        options: list[Option] = []
        while price_of(1, len(options)) < unit.spirit:
            options.append(Option(self, 0, amount=len(options)))
        return options

    def perform(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> bool:
        battle.record_action(unit, option)
        unit.set_amount(_DIE_CALLED, self.sides)
        unit.set_amount(_LEANING_CALLED, 1 if self.conviction is IS_DARING else 0)
        change_spirit(battle, unit, -price_of(1, option.amount), "bought_dice")
        mos = roll_dice(battle, unit.index, MORALE, 1 + option.amount, self.sides)
        battle.record("roll", unit.index, "courage", total=mos)
        if mos > 0:
            battle.impose(unit, self.conviction, mos)
        return mos > 0

    def forecast(self, battle: Battle, unit: WinterDawnUnit, option: Option) -> Forecast:
        results = mos_of(1 + option.amount, self.sides)
        forecast = Forecast(results.at_least(1))
        preview = unit.clone()
        preview.set_stacks(self.conviction, round(results.mean()))
        preview.spirit -= price_of(1, option.amount)
        score_change(battle, unit.side, unit, preview, 1.0, forecast)
        if self.conviction is IS_PRUDENT:
            forecast.dealt *= _ROUNDS_OF_REGRET
        forecast.taken += price_of(1, option.amount) / unit.sheet.spirit
        return forecast


def reckon_virtue(battle: Battle, unit: WinterDawnUnit) -> None:
    """Settle a virtue after the fight: daring is borne out by a win, and prudence by escape."""
    sides = unit.amount(_DIE_CALLED)
    has_won = unit.side == battle.winner and unit.is_fighting()
    has_got_away = not (unit.is_fighting() or unit.has_fallen())
    is_borne_out = has_won if unit.amount(_LEANING_CALLED) else has_got_away
    change_spirit(battle, unit, sides if is_borne_out else -sides, "virtue")
