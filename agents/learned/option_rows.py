"""A row for each option: what it is, its forecast, its target, and where it leaves the unit."""

from __future__ import annotations

from typing import Final

from librt.vecs import vec
from mypy_extensions import i64

from affray.agents.evaluation.attacks import attack_sequence
from affray.agents.learned.columns import Columns, flag
from affray.agents.learned.context import FeatureContext
from affray.sim.board.cells import FULL_COVER, NO_DOOR
from affray.sim.core.options import ATTACK, MOVE, TAG_NAMES, Forecast, Option
from affray.sim.core.units import NOBODY, Unit
from affray.sim.dice.streams import Key
from affray.sim.kit.doors import look_through

_NAME_GROUPS: Final = 24
_DETAIL_GROUPS: Final = 12

OPTION: Final = Columns()
_TAGS: Final = OPTION.add(*[f"is_{tag}" for tag in TAG_NAMES])
IS_OPEN: Final = OPTION.add("is_open")
IS_MORE: Final = OPTION.add("is_more")
_IS_SCARCE: Final = OPTION.add("is_scarce")
_COST: Final = OPTION.add("cost", "is_free", "amount")
_FORECAST: Final = OPTION.add("chance", "harm", "finish", "risk", "dealt", "taken")
_WORTH: Final = OPTION.add("harm_worth", "finish_worth", "risk_worth", "dealt_worth", "taken_worth")
_ATTACKS: Final = OPTION.add("attacks_after", "turn_gain")
_TARGET: Final = OPTION.add("on_self", "on_ally", "on_foe")
_OF_TARGET: Final = OPTION.add(
    *[
        f"target_{name}"
        for name in ("staying_power", "price", "distance", "is_due", "threat", "doom")
    ]
)
_STEPS: Final = OPTION.add("steps")
_GAP: Final = OPTION.add("foe_gap", "foe_gap_change", "ally_gap_change", "objective_gap_change")
_ADJACENT: Final = OPTION.add("adjacent_foes")
_SHELTER: Final = OPTION.add("cover", "is_out_of_sight", "height_change")
_STANDING: Final = OPTION.add("exposure_change", "prospect_change")
_NAME: Final = OPTION.add(*[f"name_{group}" for group in range(_NAME_GROUPS)])
_DETAIL: Final = OPTION.add(*[f"detail_{group}" for group in range(_DETAIL_GROUPS)])

_hashes: Final[dict[str, int]] = {}


def _hash(word: str) -> int:
    found = _hashes.get(word, -1)
    if found < 0:
        found = _hashes[word] = int(Key(word).a)
    return found


def option_row(context: FeatureContext, option: Option, forecast: Forecast) -> vec[float]:
    unit = context.unit
    action = option.action
    row = OPTION.blank()
    tags: i64 = action.tags
    place: i64 = _TAGS
    while tags > 0:
        row[place] = flag(tags & 1 != 0)
        tags >>= 1
        place += 1
    row[_IS_SCARCE] = flag(action.is_scarce)
    row[_COST] = 0.25 * option.cost
    row[_COST + 1] = flag(option.cost == 0)
    row[_COST + 2] = 0.25 * option.amount
    row[_NAME + _hash(action.name) % _NAME_GROUPS] = 1.0
    if option.detail:
        row[_DETAIL + _hash(option.detail) % _DETAIL_GROUPS] = 1.0
    _price(context, row, option, forecast)
    if option.route and action.tags & MOVE:
        _describe_move(context, row, option, option.route)
    elif option.door != NO_DOOR:
        _describe_opening(context, row, option)
    elif action.tags & ATTACK or option.cost > 0:
        row[_ATTACKS] = context.attacks_with(unit.action_points - option.cost)
    row[_ATTACKS + 1] = row[_WORTH] + row[_ATTACKS] - context.attacks_with(unit.action_points)
    return row


def _price(context: FeatureContext, row: vec[float], option: Option, forecast: Forecast) -> None:
    view = context.view
    foe_price = view.foe_price
    own_price = view.own_price
    row[_FORECAST] = forecast.chance
    row[_FORECAST + 1] = forecast.harm
    row[_FORECAST + 2] = forecast.finish
    row[_FORECAST + 3] = forecast.risk
    row[_FORECAST + 4] = forecast.dealt
    row[_FORECAST + 5] = forecast.taken
    if option.target != NOBODY:
        target = context.battle.units[option.target]
        _describe_target(context, row, target)
        if target.side != context.unit.side:
            foe_price = view.price(target)
            row[_WORTH + 1] = context.scale * foe_price * forecast.finish * target.staying_power()
        elif target.is_fighting():
            own_price = view.price(target)
    row[_WORTH] = context.scale * foe_price * forecast.harm
    row[_WORTH + 2] = context.scale * view.own_price * forecast.risk
    row[_WORTH + 3] = context.scale * foe_price * forecast.dealt
    row[_WORTH + 4] = context.scale * own_price * forecast.taken


def _describe_target(context: FeatureContext, row: vec[float], target: Unit) -> None:
    battle = context.battle
    unit = context.unit
    is_foe = target.side != unit.side
    row[_TARGET + (2 if is_foe else 0 if target.index == unit.index else 1)] = 1.0
    row[_OF_TARGET] = target.staying_power()
    row[_OF_TARGET + 1] = context.view.price(target)
    if target.index != unit.index and target.position >= 0:
        row[_OF_TARGET + 2] = context.pace * context.distance(unit.position, target)
    row[_OF_TARGET + 3] = flag(context.due[target.index])
    if is_foe and target.is_fighting() and not target.is_hidden():
        row[_OF_TARGET + 4] = battle.threat(target, unit)
    for declaration in context.decision.coming:
        if declaration.option.target == target.index:
            row[_OF_TARGET + 5] += declaration.forecast(battle).harm


def _describe_opening(context: FeatureContext, row: vec[float], option: Option) -> None:
    """Describe opening a door as the move beyond it, which any policy can judge."""
    battle, unit = context.battle, context.unit
    board = battle.board
    route = [
        onward
        for onward in board.beyond_shut_doors(unit.position)
        if board.shut_door(unit.position, onward) == option.door
    ]
    look_through(battle, option)
    if option.target != NOBODY:
        cell = battle.units[option.target].position_known_to(unit.side)
        route = battle.router.toward(battle, unit, cell, unit.reach())[: context.stride]
    _describe_move(context, row, option, route)
    battle.board = board


def _describe_move(
    context: FeatureContext, row: vec[float], option: Option, route: list[int]
) -> None:
    board = context.battle.board
    unit = context.unit
    position = context.position
    foes = context.foes
    cell = route[-1] if route else unit.position
    preview = unit.clone()
    option.action.apply_preview(context.battle, preview, option)
    preview.action_points = max(0, preview.action_points - option.cost)
    preview.position = cell
    row[_STEPS] = context.pace * float(len(route))
    row[_GAP] = context.gap(cell, foes)
    row[_GAP + 1] = row[_GAP] - context.gap(unit.position, foes)
    row[_GAP + 2] = context.gap(cell, position.allies) - context.gap(unit.position, position.allies)
    row[_GAP + 3] = context.to_objective(cell) - context.to_objective(unit.position)
    row[_ADJACENT] = context.adjacent(cell, foes)
    foe = context.nearest(cell, foes)
    if foe is not None:
        origin = foe.position_known_to(unit.side)
        row[_SHELTER] = float(board.cover_from(origin, cell)) / FULL_COVER
        row[_SHELTER + 1] = flag(not board.sees(origin, cell))
    row[_SHELTER + 2] = 0.25 * (board.ground(cell).height - board.ground(unit.position).height)
    context.battle.rules.freeze_preview(preview)
    row[_STANDING] = context.scale * (position.exposure_of(preview) - position.exposure)
    row[_STANDING + 1] = context.scale * (position.prospect_of(preview) - context.prospect)
    context.battle.rules.freeze_preview(None)
    row[_ATTACKS] = context.scale * _best_attacks(context, preview)


def _best_attacks(context: FeatureContext, preview: Unit) -> float:
    if preview.action_points < max(1, context.view.profile.cheapest_attack):
        return 0.0
    for foe in context.in_range(preview)[:1]:
        return attack_sequence(context.view, preview, foe, True).worth(preview.action_points)
    return 0.0
