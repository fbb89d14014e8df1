"""Spending an exchange's hits: on control effects, one at a time, and the rest on damage."""

from __future__ import annotations

from typing import Final, final

from affray.rules.winterdawn.conditions import MOUNTED, PRONE
from affray.rules.winterdawn.damage import (
    DEAL_DAMAGE,
    add_basic_damage,
    can_damage,
    damage_options,
    deal_damage,
)
from affray.rules.winterdawn.holds import CHOKED, CHOKED_SINCE, GRAPPLED, PINNED, let_go, take_hold
from affray.rules.winterdawn.hooks import CONTROL_COST, Exchange, Injury
from affray.rules.winterdawn.injuries import injure
from affray.rules.winterdawn.positions import LEDGE, arc_of_sight, is_a_face
from affray.rules.winterdawn.spirit import can_break
from affray.rules.winterdawn.unit import BLUDGEONING, BRAWLING, RESOURCES, WinterDawnUnit
from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import DETAIL, choose, takes_defaults
from affray.sim.core.effects import ActiveEffect, EffectDef
from affray.sim.core.flight import drop_fliers
from affray.sim.core.options import CONTROL, DECLINE, Forecast, Option, Response
from affray.sim.core.restrictions import IMMOVABLE, NO_MOVING, SWALLOWED
from affray.sim.core.units import NOBODY
from affray.sim.dice.streams import CHECK
from affray.sim.forecast.scoring import score_finish
from affray.sim.kit.actions import forecast_change
from affray.sim.kit.bodies import nearest_cell
from affray.sim.kit.moves import STEPPED, STEPPING, Step, drop_to, touch

# While it takes its step, the one whom it beat gets no attack of opportunity.
SLIPPING_PAST: Final = RESOURCES.counter("slipping past")


class Control(Response[WinterDawnUnit, Exchange]):
    """An effect bought with hits. An option's `amount` is its price."""

    def __init__(self, name: str, price: int) -> None:
        super().__init__(name, CONTROL, 0)
        self.price = price

    def offers(self, battle: Battle, exchange: Exchange, price: int) -> list[Option]:
        return (
            [Option(self, 0, exchange.target.index, amount=price)]
            if self.applies(battle, exchange)
            else []
        )

    def applies(self, battle: Battle, exchange: Exchange) -> bool:
        return True

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        raise NotImplementedError

    def preview_success(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        """Change clones of the two as the effect would."""

    def forecast_response(
        self, battle: Battle, unit: WinterDawnUnit, event: Exchange, option: Option
    ) -> Forecast:
        """Forecast the effect, with the remaining hits spent on damage."""
        forecast = Forecast()
        winner = unit.clone()
        loser = event.target.clone()
        self.preview_success(battle, winner, loser, option)
        rest = Exchange(battle, winner, loser, event.weapon, event.hits - option.amount)
        rest.hits_a_die = event.hits_a_die
        rest.reaches_regardless = event.reaches_regardless
        rest.can_damage = can_damage(battle, rest)
        add_basic_damage(battle, forecast, rest, rest.hits, 1.0)
        score_finish(battle, unit.side, event.target, forecast)
        if option.route and _is_idle_shift(battle, event, winner, loser):
            return forecast
        # A hindrance is wasted on one who then falls, or who is about to break.
        fights_on = 0.0 if loser.spirit == 0 and can_break(loser) else 1.0 - forecast.finish
        for before, after in ((unit, winner), (event.target, loser)):
            if not _is_unchanged(before, after):
                change = forecast_change(battle, unit.side, before, after)
                is_own_loss = before is unit and change.worth() < 0.0
                forecast.dealt += change.dealt * (1.0 if is_own_loss else fights_on)
                forecast.taken += change.taken * (1.0 if is_own_loss else fights_on)
        return forecast


def _is_idle_shift(
    battle: Battle, exchange: Exchange, winner: WinterDawnUnit, loser: WinterDawnUnit
) -> bool:
    """Whether a metre's move leaves clones of the two as far apart, and no further round."""
    board, one, other = battle.board, exchange.actor, exchange.target
    if board.has_heights or board.has_cover or board.has_harm or battle.zones:
        return False
    if board.distance(winner.position, loser.position) != board.distance(
        one.position, other.position
    ):
        return False
    return arc_of_sight(battle, loser, winner.position) <= arc_of_sight(battle, other, one.position)


def _is_unchanged(before: WinterDawnUnit, after: WinterDawnUnit) -> bool:
    is_in_place = after.position == before.position and after.grappling == before.grappling
    return is_in_place and after.is_like(before)


def _free_steps(battle: Battle, unit: WinterDawnUnit) -> list[int]:
    """The free cells a metre from a unit. Among areas, a metre's step changes nothing."""
    if battle.board.kind == AREAS:
        return []
    return [
        cell
        for cell in battle.board.positions[unit.position].neighbours
        if battle.router.holder(battle, unit, cell) is None
    ]


def _can_be_moved(unit: WinterDawnUnit) -> bool:
    return not unit.is_flagged(IMMOVABLE | SWALLOWED)


def _shift(battle: Battle, unit: WinterDawnUnit, cell: int, manner: str) -> None:
    """Move a metre, provoking as any move does."""
    origin = unit.position
    STEPPING.announce(battle, Step(unit, origin, cell, True))
    drop_fliers(battle)
    if (
        unit.is_active()
        and unit.position == origin
        and battle.router.holder(battle, unit, cell) is None
    ):
        battle.move(unit, cell, manner)
        STEPPED.announce(battle, Step(unit, origin, cell, True))


@final
class StepIn(Control):
    def offers(self, battle: Battle, exchange: Exchange, price: int) -> list[Option]:
        winner = exchange.actor
        if winner.grappling != NOBODY or winner.has(GRAPPLED) or winner.is_flagged(NO_MOVING):
            return []
        cells = [
            cell
            for cell in _free_steps(battle, winner)
            if abs(drop_to(battle, winner, cell)) < LEDGE
        ]
        return [Option(self, 0, exchange.target.index, [cell], amount=price) for cell in cells]

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        winner.set_amount(SLIPPING_PAST, loser.index + 1)
        _shift(battle, winner, option.route[0], "step")
        winner.set_amount(SLIPPING_PAST, 0)

    def preview_success(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        winner.position = option.route[0]

    def forecast_response(
        self, battle: Battle, unit: WinterDawnUnit, event: Exchange, option: Option
    ) -> Forecast:
        """Add the attacks of opportunity of all but the loser."""
        forecast = super().forecast_response(battle, unit, event, option)
        if forecast.dealt <= forecast.taken:  # it gains nothing even if nobody strikes
            return forecast
        stepper = unit.clone()
        stepper.set_amount(SLIPPING_PAST, event.target.index + 1)
        way = Forecast()
        battle.rules.forecast_walk(battle, stepper, option.route, way)
        return forecast.after(way)


@final
class Slow(Control):
    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        loser.initiative -= 1


@final
class Push(Control):
    def offers(self, battle: Battle, exchange: Exchange, price: int) -> list[Option]:
        loser = exchange.target
        return [
            Option(
                self,
                0,
                loser.index,
                [cell],
                amount=price + (1 if drop_to(battle, loser, cell) >= LEDGE else 0),
            )
            for cell in _free_steps(battle, loser)
            if drop_to(battle, loser, cell) > -LEDGE and _can_be_moved(loser)
        ]

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        drop = drop_to(battle, loser, option.route[0])
        _shift(battle, loser, option.route[0], "pushed")
        if drop >= LEDGE and loser.position == option.route[0]:
            fall(battle, winner, loser, drop - 1)

    def preview_success(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        if drop_to(battle, loser, option.route[0]) >= LEDGE:
            loser.set_stacks(PRONE, 1)
        loser.position = option.route[0]


def _impose_once(battle: Battle, unit: WinterDawnUnit, condition: EffectDef) -> None:
    """Lay a condition for good, even on a unit that has the condition for a time already."""
    battle.lay(unit, ActiveEffect(condition, NOBODY, 1), not unit.has(condition))


def fall(battle: Battle, source: WinterDawnUnit, unit: WinterDawnUnit, boxes: int) -> None:
    """Land prone, off any mount, with an injury that armour does not stop."""
    battle.lift(unit, MOUNTED)
    _impose_once(battle, unit, PRONE)
    if boxes > 0:
        injure(battle, Injury(source, unit, boxes, BLUDGEONING))


def drop_weapon(unit: WinterDawnUnit, cell: int) -> None:
    unit.set_amount(unit.weapon.dropped, cell + 1)
    unit.weapon = unit.creature.fists


@final
class Disarm(Control):
    """Knocking the loser's weapon away. Each hit beyond the price sends it a metre further."""

    def offers(self, battle: Battle, exchange: Exchange, price: int) -> list[Option]:
        if not exchange.can_disarm or exchange.target.weapon.hands == 0:
            return []
        most = price if battle.board.kind == AREAS else max(price, exchange.hits)
        return [
            Option(self, 0, exchange.target.index, amount=hits) for hits in range(price, most + 1)
        ]

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        cell = start = nearest_cell(battle, winner, loser.position)
        for _ in range(option.amount - CONTROL_COST.between(battle, winner, loser, self.price)):
            further = [
                onward
                for onward in battle.board.positions[cell].neighbours
                if battle.board.span(start, onward) > battle.board.span(start, cell)
            ]
            cell = further[battle.roll(winner.index, CHECK, len(further)) - 1] if further else cell
        battle.record("effect", loser.index, "drops", detail=loser.weapon.name, to_cell=cell)
        drop_weapon(loser, cell)

    def preview_success(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        drop_weapon(loser, nearest_cell(battle, winner, loser.position))


def _holds(exchange: Exchange) -> bool:
    return exchange.actor.grappling == exchange.target.index


@final
class Grapple(Control):
    def applies(self, battle: Battle, exchange: Exchange) -> bool:
        winner = exchange.actor
        is_close = battle.board.distance(winner.position, exchange.target.position) <= touch(
            battle.board
        )
        is_free = winner.grappling == NOBODY and not winner.has(GRAPPLED)
        return is_close and is_free and not exchange.target.is_immune_to(GRAPPLED)

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        take_hold(battle, winner, loser)

    def preview_success(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        winner.grappling = loser.index
        loser.add_stacks(GRAPPLED, 1)


@final
class Reverse(Control):
    """Reversing a grapple, or for a hit more, a pin."""

    def offers(self, battle: Battle, exchange: Exchange, price: int) -> list[Option]:
        winner = exchange.actor
        if (
            exchange.target.grappling != winner.index
            or winner.has(CHOKED)
            or exchange.target.is_immune_to(GRAPPLED)
            or winner.grappling != NOBODY
        ):
            return []
        return [Option(self, 0, exchange.target.index, amount=price + winner.stacks(PINNED))]

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        was_pinned = winner.has(PINNED)
        let_go(battle, loser, winner)
        take_hold(battle, winner, loser)
        if was_pinned:
            _impose_once(battle, loser, PINNED)

    def preview_success(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        winner.add_stacks(GRAPPLED, -1)
        winner.set_stacks(PINNED, 0)
        loser.add_stacks(GRAPPLED, 1)


def _following(battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, cell: int) -> int:
    """Where a grappler ends a drag of the one held to `cell`, or -1 if its body cannot follow."""
    board = battle.board
    if max(winner.position, loser.position) < board.size:
        return loser.position
    others = [
        unit.position
        for unit in battle.units
        if unit.is_active() and unit.index not in (winner.index, loser.index)
    ]
    ranked = [
        (int(board.span(step, loser.position)), battle.tiebreak(winner.index, step), step)
        for step in board.positions[winner.position].neighbours
        if board.reaches(step, cell, 1)
        and not is_a_face(board, winner.position, step)
        and not any(board.overlap(step, other) for other in [cell, *others])
    ]
    return min(ranked)[2] if ranked else -1


@final
class Drag(Control):
    """A metre's drag: the one held moves into a free cell, and the grappler into its place."""

    def offers(self, battle: Battle, exchange: Exchange, price: int) -> list[Option]:
        loser = exchange.target
        cells = (
            _free_steps(battle, loser)
            if _holds(exchange)
            and _can_be_moved(loser)
            and not exchange.actor.is_flagged(NO_MOVING)
            and not exchange.actor.has(GRAPPLED)
            and not is_a_face(battle.board, exchange.actor.position, loser.position)
            and not battle.board.is_window_between(exchange.actor.position, loser.position)
            else []
        )
        return [
            Option(self, 0, loser.index, [cell], amount=price)
            for cell in cells
            if abs(drop_to(battle, loser, cell)) < LEDGE
            and _following(battle, exchange.actor, loser, cell) >= 0
        ]

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        # They move as one, so the hold is not tested in between.
        origin = winner.position
        winner.position = _following(battle, winner, loser, option.route[0])
        battle.record("move", winner.index, "drag", from_cell=origin, to_cell=winner.position)
        battle.move(loser, option.route[0], "dragged")

    def preview_success(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        winner.position = _following(battle, winner, loser, option.route[0])
        loser.position = option.route[0]


@final
class Throw(Control):
    """A throw, after which the grappler lets go, or goes down too and pins."""

    def applies(self, battle: Battle, exchange: Exchange) -> bool:
        loser = exchange.target
        if loser.is_immune_to(PRONE) or (self.name == "pin" and loser.is_immune_to(PINNED)):
            return False
        return _holds(exchange) and _can_be_moved(loser) and not loser.has(PINNED)

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        fall(battle, winner, loser, 0)
        if self.name == "pin":
            fall(battle, winner, winner, 0)
            battle.impose(loser, PINNED)
        else:
            let_go(battle, winner, loser)

    def preview_success(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        loser.set_stacks(PRONE, 1)
        if self.name == "pin":
            winner.set_stacks(PRONE, 1)
            loser.set_stacks(PINNED, 1)
        else:
            loser.add_stacks(GRAPPLED, -1)


@final
class Choke(Control):
    def applies(self, battle: Battle, exchange: Exchange) -> bool:
        if exchange.target.is_immune_to(CHOKED):
            return False
        is_out_of_reach = exchange.target.has(MOUNTED) and not exchange.actor.has(MOUNTED)
        return _holds(exchange) and not (exchange.target.has(CHOKED) or is_out_of_reach)

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        loser.set_amount(CHOKED_SINCE, battle.round)
        battle.impose(loser, CHOKED)

    def forecast_response(
        self, battle: Battle, unit: WinterDawnUnit, event: Exchange, option: Option
    ) -> Forecast:
        """Add the chance that the loser passes out at the first gasp."""
        forecast = super().forecast_response(battle, unit, event, option)
        loser = event.target
        holds_out = battle.rules.mechanics.chance_to_save(battle, loser, "resist_fatigue", 1)
        forecast.dealt += (1.0 - holds_out) * max(0.0, loser.staying_power() - forecast.harm)
        return forecast


@final
class BreakChoke(Control):
    def applies(self, battle: Battle, exchange: Exchange) -> bool:
        return exchange.actor.has(CHOKED) and exchange.target.grappling == exchange.actor.index

    def take_effect(
        self, battle: Battle, winner: WinterDawnUnit, loser: WinterDawnUnit, option: Option
    ) -> None:
        battle.lift(winner, CHOKED)

    def forecast_response(
        self, battle: Battle, unit: WinterDawnUnit, event: Exchange, option: Option
    ) -> Forecast:
        """Add the chance that it would have passed out at the next round's gasp."""
        forecast = super().forecast_response(battle, unit, event, option)
        needed = battle.round + 1 - unit.amount(CHOKED_SINCE)
        holds_out = battle.rules.mechanics.chance_to_save(battle, unit, "resist_fatigue", needed)
        forecast.taken -= (1.0 - forecast.finish) * (1.0 - holds_out) * unit.staying_power()
        return forecast


WITH_ANY_WEAPON: Final[list[Control]] = [
    StepIn("step", 1),
    Slow("slow", 2),
    Push("push", 2),
    Disarm("disarm", 4),
]
WHEN_BRAWLING: Final[list[Control]] = [
    *WITH_ANY_WEAPON,
    Grapple("grapple", 2),
    Reverse("reverse", 1),
    Drag("drag", 1),
    Throw("throw", 2),
    Throw("pin", 2),
    Choke("choke", 3),
    BreakChoke("break_choke", 2),
]


def _control_options(battle: Battle, exchange: Exchange) -> list[Option]:
    options: list[Option] = []
    for control in WHEN_BRAWLING if exchange.weapon.skill.name == BRAWLING else WITH_ANY_WEAPON:
        price = CONTROL_COST.between(battle, exchange.actor, exchange.target, control.price)
        if price <= exchange.hits:
            offers = control.offers(battle, exchange, price)
            options += [each for each in offers if each.amount <= exchange.hits]
    return options


def spend_hits(battle: Battle, exchange: Exchange) -> None:
    winner = exchange.actor
    loser = exchange.target
    cause = battle.cause
    if battle.encounter.has_restrictions and not winner.may_target(loser):
        return
    while exchange.hits > 0 and winner.is_active() and loser.is_active():
        battle.cause = cause
        exchange.can_damage = can_damage(battle, exchange)
        options = [*damage_options(exchange), Option(DECLINE, 0)]
        if not takes_defaults(battle, winner):
            options += _control_options(battle, exchange)
        option = choose(battle, winner, DETAIL, options, exchange)
        action = option.action
        if action is DEAL_DAMAGE:
            deal_damage(battle, exchange, option.amount)
        if not isinstance(action, Control):
            break
        exchange.hits -= option.amount
        battle.cause = battle.record(
            "action", winner.index, action.name, loser.index, amount=option.amount
        )
        action.take_effect(battle, winner, loser, option)
        drop_fliers(battle)
    battle.cause = cause
