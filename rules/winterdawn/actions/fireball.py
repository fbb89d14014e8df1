"""Casting, and the book's one spell."""

from __future__ import annotations

from typing import Final, cast, final

from affray.rules.winterdawn.actions.ranged import dodge_test
from affray.rules.winterdawn.dice_allocation import attempt
from affray.rules.winterdawn.holds import is_open_to_attack
from affray.rules.winterdawn.hooks import ACTION, DARING, Injury, Test
from affray.rules.winterdawn.injuries import add_harm, injure
from affray.rules.winterdawn.opportunity import forecast_opportunities, provoke
from affray.rules.winterdawn.pools import (
    DIE_SIZES,
    mos_of,
    new_test,
    number_of,
    ready,
    result_odds,
    roll_dice,
)
from affray.rules.winterdawn.positions import is_a_face
from affray.rules.winterdawn.unit import (
    BURNING,
    DAMAGE_TYPES,
    Spell,
    WinterDawnUnit,
    unit_at,
    units_of,
)
from affray.sim.abilities.ability import Ability
from affray.sim.abilities.effects import Effect
from affray.sim.abilities.expressions import EvalContext
from affray.sim.board.cells import AREAS
from affray.sim.board.shapes import cells_near
from affray.sim.core.battle import Battle
from affray.sim.core.options import ATTACK, Forecast
from affray.sim.core.restrictions import NO_MOVING
from affray.sim.core.units import DOWN, Unit
from affray.sim.dice import streams
from affray.sim.dice.distribution import Distribution
from affray.sim.forecast.scoring import score_bystander, score_finish
from affray.sim.kit.actions import ActionOnFoe
from affray.sim.kit.bodies import Blast

_FAR_AWAY: Final = 1000
_BLASTS: Final[dict[int, Distribution]] = {}


def _metres_out(battle: Battle, centre: Blast, cell: int) -> int:
    """A cell's metres from a blast's centre, at least 1. A blast fills one area and no other."""
    if not centre.sees(cell) or (battle.board.kind == AREAS and centre.distance(cell) > 0):
        return _FAR_AWAY
    return max(1, centre.distance(cell))


def _leap(battle: Battle, unit: WinterDawnUnit) -> Test:
    test = dodge_test(battle, unit, None)
    test.committed = 0 if unit.is_flagged(NO_MOVING) else test.committed
    return test


def _way_out(battle: Battle, unit: WinterDawnUnit, centre: Blast, metres: int) -> list[int]:
    """The cells of a leap straight away from the centre, for as far as there is room."""
    board = battle.board
    way: list[int] = []
    here = unit.position
    for _ in range(0 if board.kind == AREAS else metres):
        further = [
            (battle.tiebreak(unit.index, cell), cell)
            for cell in board.positions[here].neighbours
            if centre.distance(cell) > centre.distance(here)
            and battle.router.holder(battle, unit, cell) is None
            and not is_a_face(board, here, cell)
        ]
        if not further:
            break
        here = min(further)[1]
        way.append(here)
    return way


def _lands_at(battle: Battle, centre: Blast, out: int, way: list[int], metres: int) -> int:
    """How far out a leap of so many metres ends."""
    if battle.board.kind == AREAS:
        return out + metres
    steps = min(metres, len(way))
    return centre.distance(way[steps - 1]) if steps > 0 else out


def _burn(
    battle: Battle,
    caster: WinterDawnUnit,
    victim: WinterDawnUnit,
    spell: Spell,
    centre: Blast,
    mos: int,
) -> None:
    out = _metres_out(battle, centre, victim.position)
    if out > mos or not victim.is_exposed_to(caster):
        return
    if victim.is_active() and not victim.is_flagged(NO_MOVING):
        metres = attempt(battle, _leap(battle, victim))
        way = _way_out(battle, victim, centre, metres)
        out = _lands_at(battle, centre, out, way, metres)
        for cell in way:
            battle.move(victim, cell, "leap")
    if victim.is_active() or victim.status == DOWN:
        boxes = max(0, mos + 1 - out - victim.protection(BURNING))
        injure(battle, Injury(caster, victim, boxes, BURNING, spell.weapon))


def _add_burn(
    battle: Battle,
    forecast: Forecast,
    victim: WinterDawnUnit,
    spell: Spell,
    centre: Blast,
    mos: Distribution,
) -> None:
    out = _metres_out(battle, centre, victim.position)
    leaps = result_odds(_leap(battle, victim))
    way = _way_out(battle, victim, centre, leaps.high)
    for metres in range(leaps.high + 1):
        spared = _lands_at(battle, centre, out, way, metres) - 1 + victim.protection(BURNING)
        add_harm(forecast, victim, mos, leaps.exactly(metres), spared, BURNING, spell.weapon)


def _blast_odds(casting: Test, sides: int) -> Distribution:
    """The odds of the MoS of a fireball's damage roll."""
    key = number_of(casting) * DIE_SIZES + sides
    odds = _BLASTS.get(key)
    if odds is None:
        odds = _BLASTS[key] = _compute_blast_odds(result_odds(casting), sides)
    return odds


def _compute_blast_odds(castings: Distribution, sides: int) -> Distribution:
    chances = [0.0] * (mos_of(castings.high, sides).high + 1)
    for count in range(castings.high + 1):
        rolls = mos_of(count, sides)
        for mos in range(rolls.high + 1):
            chances[mos] += castings.exactly(count) * rolls.exactly(mos)
    return Distribution(0, chances)


def _casting(battle: Battle, caster: WinterDawnUnit, target: WinterDawnUnit, spell: Spell) -> Test:
    return ready(battle, new_test(caster, target, spell.skill, ACTION, streams.ATTACK, DARING))


def spell_harm(
    battle: Battle, caster: WinterDawnUnit, target: WinterDawnUnit, spell: Spell
) -> float:
    """A spell's harm to its target alone, with room to leap and nobody to spoil the casting."""
    mos = _blast_odds(_casting(battle, caster, target, spell), spell.sides)
    leaps = result_odds(_leap(battle, target))
    forecast = Forecast()
    for metres in range(leaps.high + 1):
        spared = metres if battle.board.kind == AREAS else max(0, metres - 1)
        spared += target.protection(BURNING)
        add_harm(forecast, target, mos, leaps.exactly(metres), spared, BURNING, spell.weapon)
    return forecast.harm


@final
class Explosion(Effect):
    """The book's own rolls for a fireball: each MoS of the casting test is a die of damage."""

    def __init__(self, spell: Spell) -> None:
        super().__init__()
        self.spell = spell

    def apply(self, context: EvalContext, target: Unit) -> None:
        battle = context.battle
        unit, foe = cast(WinterDawnUnit, context.own), cast(WinterDawnUnit, target)
        damage_dice = attempt(battle, _casting(battle, unit, foe, self.spell))
        if damage_dice == 0:
            context.has_failed = True
            return
        mos = roll_dice(battle, unit.index, streams.DAMAGE, damage_dice, self.spell.sides)
        centre = Blast(battle, unit, foe)
        blast = battle.record("roll", unit.index, "fireball", total=mos, to_cell=centre.cell)
        if battle.is_itemising:
            near = cells_near(battle.board, centre.cell, mos)
            battle.note_shape(blast, [at for at in near if _metres_out(battle, centre, at) <= mos])
        for victim in battle.in_fair_order([each.index for each in battle.units]):
            battle.cause = blast
            _burn(battle, unit, unit_at(battle, victim.index), self.spell, centre, mos)

    def forecast(self, context: EvalContext, target: Unit, forecast: Forecast) -> None:
        forecast.add(
            self.odds(
                context.battle, cast(WinterDawnUnit, context.own), cast(WinterDawnUnit, target)
            ),
            1.0,
        )

    def odds(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Forecast:
        casting = _casting(battle, unit, target, self.spell)
        mos = _blast_odds(casting, self.spell.sides)
        blast = Forecast(result_odds(casting).at_least(1))
        centre = Blast(battle, unit, target)
        for victim in units_of(battle):
            if not victim.is_exposed_to(unit):
                continue
            out = _metres_out(battle, centre, victim.position)
            if victim.status == DOWN and victim.side == unit.side:
                # It is out of this fight, but any burn kills it, and that is a whole life lost.
                blast.taken += mos.at_least(out + victim.protection(BURNING))
            elif victim.is_active() and out <= mos.high:
                burn = blast if victim is target else Forecast()
                _add_burn(battle, burn, victim, self.spell, centre, mos)
                if victim is not target:  # the caster too, whose fall is as bad as an ally's
                    score_bystander(unit.side, victim, burn, blast)
        return blast


@final
class Fireball(ActionOnFoe[WinterDawnUnit]):
    """Casting the fireball, an ability whose one effect is an `Explosion` centred on a foe."""

    def __init__(self, spell: Spell) -> None:
        super().__init__("cast", ATTACK, 1)
        self.spell = spell
        self.detail = "fireball"
        self.explosion = Explosion(spell)
        self.ability = Ability(self.name, "action", "foe")
        self.ability.weapon = spell.weapon
        self.ability.effects = [self.explosion]

    def inflicts(self, damage_type: str) -> bool:
        return damage_type == DAMAGE_TYPES[BURNING]

    def aiming_range(self) -> int:
        return _FAR_AWAY  # it needs only sight

    def can_target(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        is_open = is_open_to_attack(battle, unit, target)
        return is_open and _casting(battle, unit, target, self.spell).committed > 0

    def perform_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> bool:
        if provoke(battle, unit).is_hit or not unit.is_fighting():
            battle.record("lapse", unit.index, self.name, target.index, "interrupted")
            return False
        return self.ability.use(EvalContext(battle, unit, target))

    def forecast_on(self, battle: Battle, unit: WinterDawnUnit, target: WinterDawnUnit) -> Forecast:
        blast = self.explosion.odds(battle, unit, target)
        score_finish(battle, unit.side, target, blast)
        provoked = Forecast()
        provoked.chance, _ = forecast_opportunities(battle, unit, [], provoked, target.clone())
        forecast = blast.after(provoked)
        forecast.harm = min(forecast.harm, target.health())
        return forecast
