"""One battle: its state, and the few things that any rule can do to it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from mypy_extensions import i64

from affray.sim.board.bodies import ALTITUDES
from affray.sim.core.agenda import BEFORE_ALL, EXPIRY, OPENING, ROUND, Agenda, Entry
from affray.sim.core.decision_trace import DecisionTrace
from affray.sim.core.decisions import Agent, Decision
from affray.sim.core.effects import (
    NO_SERIAL,
    ActiveEffect,
    EffectDef,
    Effects,
    Expiry,
    with_change,
    with_effect,
    with_fewer_stacks,
    without,
)
from affray.sim.core.endings import END_NAMES, ONGOING, ROUND_LIMIT, judge
from affray.sim.core.events import (
    ARRIVED,
    MOVED,
    ROUND_BEGINS,
    STATUS_CHANGED,
    WOULD_FALL,
    Event,
    Trigger,
    signal,
)
from affray.sim.core.flight import drop_fliers
from affray.sim.core.history import ForkScript, History, Resampling
from affray.sim.core.log import HEALTH_SCALE, NO_FACES, NO_NUMBER, EventRow, Log
from affray.sim.core.options import Option
from affray.sim.core.placement import (
    afflict_on_arrival,
    call_reinforcements,
    forget_hidden_foes,
    is_free_for,
    record_placing,
    room_near,
    spawn_units,
)
from affray.sim.core.resources import Cost, Stock
from affray.sim.core.restrictions import NO_ACTIONS, NO_MOVING
from affray.sim.core.units import DOWN, FIGHTING, NOBODY, STATUS_NAMES, Unit
from affray.sim.core.zones import end_zone
from affray.sim.dice.notation import Formula
from affray.sim.dice.streams import Dice

if TYPE_CHECKING:
    from affray.sim.core.encounter import Encounter, UnitTemplate

NO_CAUSE: Final = -1
_NOT_YET: Final = -2
_NONE_YET: Final[list[int]] = []


@final
class Battle:
    def __init__(
        self,
        encounter: Encounter,
        agents: list[Agent],
        dice: Dice,
        agent_rng: Dice,
        log: Log | None,
    ) -> None:
        self.encounter = encounter
        self.rules = encounter.rules
        self.board = encounter.rules.board  # replaced whenever a door is opened
        self.router = encounter.rules.router
        self.agents = agents  # one for each unit
        self.dice = dice
        self.agent_rng = agent_rng  # the agents' own dice
        self.log = log
        self.is_itemising = log is not None and log.items is not None
        self.units: list[Unit] = []
        self.watchers: list[int] = []  # the units with a trait that listens to other units' events
        self.watched: i64 = 0  # the bits of the hooks that they watch
        self.fighting = [0] * len(encounter.sides)
        self.awaited = [0] * len(encounter.sides)  # reinforcements, which keep their side in
        self.sides_left = len(encounter.sides)
        self.pools = encounter.pools
        self.rounds_held = _NONE_YET  # by each of the encounter's objectives
        self.broken_cover = _NONE_YET  # cells
        self.effects_laid = 0
        self.zones = encounter.zones
        self.zones_laid = 0
        self.struck = _NONE_YET  # whom each zone and trap has caught in this round
        self.hazard_uses = encounter.hazard_uses
        self.damage_source = NOBODY  # the source of a lasting effect that is about to do damage
        self.agenda = Agenda([])
        self.round = 0
        self.tick = BEFORE_ALL
        self.last_damage_round = 0  # of those that are over
        self.damage_by_then = 0
        self.end = ONGOING
        self.winner = NOBODY
        self.first_side = _NOT_YET
        self.cause = NO_CAUSE  # the seq of the event that set off what happens now
        self.depth = 0
        self.chain_is_cut = False
        self.forecast_depth = 0  # of abilities that forecast each other
        self.turn_plan: object = None  # an agent's own, until the agenda's next entry
        self.takes_snapshots = False
        self.history: History | None = None
        self.fork_script: ForkScript | None = None
        self.traces: list[DecisionTrace] | None = None  # kept only to explain a battle

    def begin(self, earlier: Battle | None = None) -> None:
        """Put the units on the board: the party as it left the `earlier` fight of its day."""
        spawn_units(self, earlier)
        self.fighting = [0] * len(self.fighting)  # a starting condition may have felled some
        for unit in self.units:
            if unit.status == FIGHTING:
                self.fighting[unit.side] += 1
            elif self.encounter.slots[unit.index].arrives > 0:
                self.awaited[unit.side] += 1
        self._count_sides()
        self.note_watchers()
        self.agenda.schedule(Entry(0, BEFORE_ALL, OPENING))
        self.agenda.schedule(Entry(1, BEFORE_ALL, ROUND))

    def run(self) -> None:
        for agent in self.agents:
            self.takes_snapshots = self.takes_snapshots or agent.forks
        if not (self.takes_snapshots or self.needs_every_choice()):
            self._drop_what_would_be_declined()
        while self.end == ONGOING:
            if self.takes_snapshots and (self.history is None or not self.history.undisclosed):
                self.history = History(self.clone())
            self.advance()
        self.history = None

    def _drop_what_would_be_declined(self) -> None:
        for unit in self.units:
            if self.agents[unit.index].takes_defaults:
                unit.traits = unit.traits.essential()
        self.note_watchers()

    def advance(self) -> None:
        """Play the next entry of the agenda."""
        entry = self.agenda.pop()
        self.tick = entry.tick
        self.cause = NO_CAUSE
        if entry.kind == ROUND:
            self._start_round()
        elif entry.kind == OPENING:
            self.rules.open(self)
        elif entry.kind == EXPIRY and entry.unit == NOBODY:
            end_zone(self, entry.amount)
        elif entry.kind == EXPIRY:
            self.wear_off(self.units[entry.unit], entry.amount)
        else:
            self.rules.play(self, entry)
        self.turn_plan = None
        drop_fliers(self)
        if (
            self.end == ONGOING
            and self.round > 0
            and (self.is_decided() or self.encounter.objectives)
        ):
            judge(self, False)

    def is_in(self, side: int) -> bool:
        return self.fighting[side] + self.awaited[side] > 0

    def _count_sides(self) -> None:
        self.sides_left = 0
        for side in range(len(self.fighting)):
            self.sides_left += 1 if self.is_in(side) else 0

    def note_acting(self, side: int) -> None:
        """Note the first side to get a chance to act, or NOBODY if several do at once."""
        if self.first_side == _NOT_YET:
            self.first_side = side

    def is_surprised(self, unit: Unit) -> bool:
        return self.round <= 1 and self.encounter.surprised[unit.side]

    def threat(self, attacker: Unit, target: Unit) -> float:
        """The staying power that one round of closing in and basic attacks should remove."""
        if not target.is_active():
            return 0.0
        if self.encounter.has_restrictions and not self._can_threaten(attacker, target):
            return 0.0
        return self.rules.cached_threat(self, attacker, target)

    def _can_threaten(self, attacker: Unit, target: Unit) -> bool:
        if attacker.is_flagged(NO_ACTIONS) or not attacker.may_target(target):
            return False
        return not attacker.is_flagged(NO_MOVING) or self.board.reaches(
            attacker.position, target.position, attacker.reach()
        )

    def template_of(self, unit: Unit) -> UnitTemplate:
        """The creature that a unit is now."""
        form = unit.form
        return self.encounter.slots[unit.index].template if form is None else form.template

    def is_decided(self) -> bool:
        return self.sides_left < 2

    def result_for(self, side: str) -> float:
        """A side's result in a finished battle: 1 for a win, -1 for a loss and 0 for a draw."""
        if self.winner == NOBODY:
            return 0.0
        return 1.0 if self.encounter.sides[self.winner] == side else -1.0

    def _start_round(self) -> None:
        if self.round > 0 and self.encounter.objectives:
            judge(self, True)
        if self.end == ONGOING and self.round == self.encounter.max_rounds:
            self.finish(NOBODY, ROUND_LIMIT)
        if self.end != ONGOING:
            return
        damage = 0
        for unit in self.units:
            damage += unit.damage_taken
        if damage > self.damage_by_then:
            self.damage_by_then = damage
            self.last_damage_round = self.round
        self.round += 1
        self.record("round", NOBODY)
        self.agenda.schedule(Entry(self.round + 1, BEFORE_ALL, ROUND))
        if self.encounter.has_abilities and self.round == 1:
            self._tell_everyone(ARRIVED)
        call_reinforcements(self)
        self.struck = _NONE_YET
        if self.encounter.has_abilities and self._tell_everyone(ROUND_BEGINS) and self.is_decided():
            return
        if not self.encounter.hazards or self._outlasts_hazards():
            self.rules.start_round(self)

    def _tell_everyone(self, trigger: Trigger[Event[Unit]]) -> bool:
        """Announce an event for each unit that is there, and return whether any heard it."""
        hearing = [u.index for u in self.units if u.is_active() and trigger.is_heard(self, u, u)]
        for unit in self.in_fair_order(hearing):
            self.cause = NO_CAUSE
            signal(trigger, self, unit)
        self.cause = NO_CAUSE
        if hearing:
            self.rules.settle(self)
            self.cause = NO_CAUSE
            drop_fliers(self)
        return len(hearing) > 0

    def _outlasts_hazards(self) -> bool:
        """Play the hazards that come with a round, and return whether the fight goes on."""
        for hazard in self.encounter.hazards:
            if not self.is_decided():
                hazard.start_round(self)
                self.cause = NO_CAUSE
                self.rules.settle(self)
                self.cause = NO_CAUSE
                drop_fliers(self)
        return not self.is_decided()

    def finish(self, winner: int, end: int) -> None:
        self.winner = winner
        self.end = end
        self.cause = NO_CAUSE
        self.rules.close(self)
        self.cause = NO_CAUSE
        name = "" if self.winner == NOBODY else self.encounter.sides[self.winner]
        self.record("end", NOBODY, name, outcome=END_NAMES[end])

    def clone(self) -> Battle:
        """A copy of the state, with no log. It can be run only if taken between agenda entries."""
        twin = Battle(self.encounter, self.agents, self.dice.clone(), self.agent_rng.clone(), None)
        twin.board = self.board
        twin.units = [unit.clone() for unit in self.units]
        twin.watchers = self.watchers
        twin.watched = self.watched
        twin.fighting = self.fighting.copy()
        twin.awaited = self.awaited.copy()
        twin.sides_left = self.sides_left
        twin.pools = self.pools
        twin.rounds_held = self.rounds_held
        twin.broken_cover = self.broken_cover
        twin.effects_laid = self.effects_laid
        twin.zones = self.zones
        twin.zones_laid = self.zones_laid
        twin.struck = self.struck
        twin.hazard_uses = self.hazard_uses
        twin.agenda = self.agenda.clone()
        twin.round = self.round
        twin.tick = self.tick
        twin.last_damage_round = self.last_damage_round
        twin.damage_by_then = self.damage_by_then
        twin.end = self.end
        twin.winner = self.winner
        twin.first_side = self.first_side
        return twin

    # Choices

    def decide(self, decision: Decision) -> Option:
        self.rules.count_decision()
        unit = decision.unit.index
        option = None if self.fork_script is None else self.fork_script.follow(self, decision)
        if option is None:
            if self.traces is not None:
                self.traces.append(DecisionTrace(decision))
            option = self.agents[unit].choose(decision)
            if not decision.has_offered(option):
                name = self.agents[unit].name
                raise ValueError(f"agent {name!r} chose {option!r}, which was not offered")
            if self.traces is not None:
                self.traces[-1].close(decision, option)
        if self.history is not None:
            self.history.note(unit, option, decision.is_secret)
        return option

    def needs_every_choice(self) -> bool:
        """Whether choices are being kept, replayed or explained."""
        return not (self.history is None and self.fork_script is None and self.traces is None)

    def resample(self, resampling: Resampling) -> None:
        if resampling.side != NOBODY:
            forget_hidden_foes(self, resampling.side)
        if resampling.dice is not None:
            self.dice = resampling.dice.clone()
        if self.history is not None:
            self.history.resamplings = [*self.history.resamplings, resampling]

    def reveal(self, unit: Unit) -> None:
        """Make a unit's declarations no longer secret."""
        if self.history is not None and unit.index in self.history.undisclosed:
            self.history.undisclosed.remove(unit.index)

    # Chance

    def roll(self, owner: int, purpose: int, sides: int) -> int:
        """Roll one die, which is logged with the next event."""
        face = self.dice.roll(owner, purpose, sides)
        if self.log is not None:
            self.log.rolled.append(face)
        return face

    def roll_pool(
        self, owner: int, purpose: int, count: int, sides: int, keep: int, highest: bool
    ) -> int:
        """Roll like dice, and add up the highest or lowest `keep`."""
        total = 0
        if keep == count:
            for _ in range(count):
                total += self.roll(owner, purpose, sides)
            return total
        if keep == count - 1:  # the usual case, which needs no sorting
            dropped = sides if highest else 1
            for _ in range(count):
                face = self.roll(owner, purpose, sides)
                total += face
                dropped = min(dropped, face) if highest else max(dropped, face)
            return total - dropped
        faces = [self.roll(owner, purpose, sides) for _ in range(count)]
        faces.sort()
        for rank in range(keep):
            total += faces[count - 1 - rank if highest else rank]
        return total

    def roll_formula(self, owner: int, purpose: int, formula: Formula) -> int:
        total = formula.constant
        for term in formula.terms:
            total += term.sign * self.roll_pool(
                owner, purpose, term.count, term.sides, term.keep, term.highest
            )
        return total

    def side_owner(self, side: int) -> int:
        """The owner of the dice that a side rolls as one."""
        return len(self.encounter.slots) + side

    def tiebreak(self, owner: int, candidate: int) -> int:
        """A random rank by which `owner` breaks a tie. It stays the same all round."""
        return self.dice.tiebreak(owner, self.round, candidate)

    def in_fair_order(self, indices: list[int]) -> list[Unit]:
        """Units as listed within each side, with the sides in this round's random order."""
        if len(indices) == 1:
            return [self.units[indices[0]]]
        ordered: list[Unit] = []
        last_tiebreak = -1
        while len(ordered) < len(indices):
            lowest = -1
            for side in range(len(self.fighting)):
                tiebreak = self.tiebreak(self.side_owner(side), 0) * len(self.fighting) + side
                if tiebreak > last_tiebreak and (lowest < 0 or tiebreak < lowest):
                    lowest = tiebreak
            last_tiebreak = lowest
            for index in indices:
                if self.units[index].side == lowest % len(self.fighting):
                    ordered.append(self.units[index])
        return ordered

    # Changes to units

    def move(self, unit: Unit, cell: int, manner: str) -> None:
        origin = unit.position
        unit.position = cell
        if self.log is not None or MOVED.is_heard(self, unit, unit):
            self.announce_move(unit, origin, manner)

    def announce_move(self, unit: Unit, origin: int, manner: str) -> None:
        if self.log is not None:
            self._record_move(unit, origin, manner)
        signal(MOVED, self, unit)

    def _record_move(self, unit: Unit, origin: int, manner: str) -> None:
        board = self.board
        has_new_altitude = board.altitude(origin) != board.altitude(unit.position)
        if has_new_altitude:
            self.record_altitude(unit, manner)
        if not has_new_altitude or board.cell_of(origin) != board.cell_of(unit.position):
            self.record("move", unit.index, manner, from_cell=origin, to_cell=unit.position)

    def record_altitude(self, unit: Unit, manner: str) -> None:
        altitude = ALTITUDES[self.board.altitude(unit.position)]
        self.record("altitude", unit.index, altitude, detail=manner)

    def set_status(self, unit: Unit, status: int, reason: str) -> None:
        """Take a unit out of the fight, or further out.

        An ability may keep it from falling or bring it back, so ask its status afterwards.
        """
        if self.encounter.has_abilities and status >= DOWN and unit.is_active():
            outer = self.cause
            falls = self.end != ONGOING or signal(WOULD_FALL, self, unit)
            self.cause = outer
            if not falls:
                return
        self.force_status(unit, status, reason)

    def force_status(self, unit: Unit, status: int, reason: str) -> None:
        """`set_status`, with nothing to keep the unit from falling."""
        if status <= unit.status:
            return
        if unit.status == FIGHTING:
            self.fighting[unit.side] -= 1
            unit.side = self.encounter.slots[unit.index].side  # a thrall falls as one of its own
            self._count_sides()
        had_fallen = unit.has_fallen()
        unit.status = status
        if unit.fell_in < 0 and unit.has_fallen():
            unit.fell_in = self.round
        outer = self.cause
        self.cause = self.record(
            "status", unit.index, STATUS_NAMES[status], detail=reason, from_cell=unit.position
        )
        if not had_fallen and self.end == ONGOING:
            signal(STATUS_CHANGED, self, unit)
        self.cause = outer

    def restore(self, unit: Unit, reason: str) -> None:
        """Bring a unit that was down back into the fight, in the nearest free cell."""
        cell = room_near(self, unit, unit.position)
        unit.status = FIGHTING
        self.fighting[unit.side] += 1
        self._count_sides()
        self.record(
            "status", unit.index, STATUS_NAMES[FIGHTING], detail=reason, from_cell=unit.position
        )
        if cell != unit.position:
            self.move(unit, cell, "step_aside")

    def bring_in(self, unit: Unit, near: int) -> None:
        """Put an absent unit in the nearest free cell, if there is one."""
        cell = room_near(self, unit, near)
        if is_free_for(self, unit, cell):
            unit.position = cell
            unit.status = FIGHTING
            self.fighting[unit.side] += 1
            record_placing(self, unit)
            afflict_on_arrival(self, unit)
            self.rules.on_arrival(self, unit)
            self.note_watchers()
            signal(ARRIVED, self, unit)
        if self.encounter.slots[unit.index].arrives > 0:
            self.awaited[unit.side] -= 1
        self._count_sides()

    def await_unit(self, side: int, change: int) -> None:
        """Count one more or one fewer unit that keeps its side in, though it is not fighting."""
        self.awaited[side] = max(0, self.awaited[side] + change)
        self._count_sides()

    def change_side(self, unit: Unit, side: int) -> None:
        if unit.side != side and unit.is_fighting():
            self.fighting[unit.side] -= 1
            self.fighting[side] += 1
            unit.side = side
            self._count_sides()
            self.record("side", unit.index, self.encounter.sides[side])

    def call_off_reinforcements(self, side: int) -> None:
        self.awaited[side] = 0
        self._count_sides()

    def set_pool(self, side: int, pool: Stock) -> None:
        pools = self.pools.copy()
        pools[side] = pool
        self.pools = pools

    def spend(self, side: int, cost: Cost) -> None:
        self.set_pool(side, cost.taken_from(self.pools[side]))

    def count_damage(self, source: Unit, target: Unit, amount: int) -> int:
        """Add to both units' totals, and return whom the log should name as the dealer."""
        dealer = self.damage_source if source is target else source.index
        self.damage_source = NOBODY
        target.damage_taken += amount
        if dealer == NOBODY or dealer == target.index:
            return NOBODY
        self.units[dealer].damage_dealt += amount
        return dealer

    # Effects

    def impose(
        self,
        unit: Unit,
        definition: EffectDef,
        stacks: int = 1,
        rounds: int = 0,
        source: int = NOBODY,
    ) -> None:
        """Apply an effect: for good, or until this moment so many `rounds` later."""
        self.lay_for(unit, ActiveEffect(definition, source, stacks), rounds)

    def lay_for(self, unit: Unit, effect: ActiveEffect, rounds: int) -> None:
        """`impose`, for an instance that is not yet laid."""
        if rounds > 0:
            self.lay_until(unit, effect, self.round + rounds)
        else:
            self.lay(unit, effect)

    def lay_until(self, unit: Unit, effect: ActiveEffect, round: int) -> None:
        effect.expiry = Expiry(round)
        self.lay(unit, effect)
        self.agenda.schedule(Entry(round, self.tick, EXPIRY, unit.index, effect.serial))

    def is_about_to_end(self, effect: ActiveEffect) -> bool:
        """Whether an effect wears off before anyone else has a turn."""
        for entry in reversed(self.agenda.entries):
            if entry.kind != EXPIRY:
                return False
            if entry.unit != NOBODY and entry.amount == effect.serial:
                return True
        return False

    def lay(self, unit: Unit, effect: ActiveEffect, is_logged: bool = True) -> None:
        """Give a new effect its serial, and put it on a unit."""
        definition = effect.definition
        if unit.is_immune_to(definition):
            self.record("effect", unit.index, "immune", detail=definition.name)
            return
        self.effects_laid += 1
        effect.serial = self.effects_laid
        effects = with_effect(unit.effects, effect)
        self._change_effects(unit, effects, definition, is_logged)
        if definition.on_start is not None:
            definition.on_start(self, unit, effect)

    def lift(self, unit: Unit, definition: EffectDef, stacks: int = 0) -> None:
        """Remove so many stacks of an effect, or all, whoever applied them."""
        if unit.effect(definition) is not None:
            left = (
                with_fewer_stacks(unit.effects, definition, stacks)
                if stacks > 0
                else without(unit.effects, definition)
            )
            self._change_effects(unit, left, definition, False)

    def wear_off(self, unit: Unit, serial: int, stacks: int = 0) -> None:
        """Remove so many stacks of one instance of an effect, or all, unless it has ended."""
        for effect in unit.effects:
            if effect.serial == serial:
                left = effect.stacks - stacks if stacks > 0 else 0
                effects = with_change(unit.effects, effect, left, effect.expiry)
                self._change_effects(unit, effects, effect.definition, False)
                return

    def _change_effects(
        self, unit: Unit, effects: Effects, changed: EffectDef, is_gain: bool
    ) -> None:
        earlier = unit.effects
        had = unit.stacks(changed)
        watched = unit.traits.watches
        unit.set_effects(effects, changed)
        if unit.traits.watches != watched:
            self.note_watchers()
        if self.log is not None and (is_gain or (unit.is_active() and unit.stacks(changed) < had)):
            # Readers of the log know an effect by its name alone, so namesakes are added up.
            stacks = unit.stacks_called(changed.name)
            outcome = "gained" if is_gain else "lost"
            self.record("condition", unit.index, changed.name, outcome=outcome, amount=stacks)
        for effect in earlier:
            if effect.definition is changed and effect.serial != NO_SERIAL:
                self._finish_if_over(unit, effect)

    def _finish_if_over(self, holder: Unit, ended: ActiveEffect) -> None:
        for effect in holder.effects:
            if effect.serial == ended.serial:
                return
        for unit in self.units:
            for effect in unit.effects:
                if effect.parent == ended.serial:
                    self.wear_off(unit, effect.serial)
        on_end = ended.definition.on_end
        if on_end is not None:
            on_end(self, holder, ended)

    def note_watchers(self) -> None:
        self.watchers = [unit.index for unit in self.units if unit.traits.watches != 0]
        self.watched = 0
        for unit in self.units:
            self.watched |= unit.traits.watches

    # The log

    def record(
        self,
        kind: str,
        actor: int,
        name: str = "",
        target: int = NOBODY,
        detail: str = "",
        outcome: str = "",
        total: int = NO_NUMBER,
        against: int = NO_NUMBER,
        amount: int = NO_NUMBER,
        from_cell: int = -1,
        to_cell: int = -1,
        faces: list[int] | None = None,
    ) -> int:
        """Log an event with `faces`, or the dice rolled since the last, and return its seq."""
        log = self.log
        if log is None:
            return NO_CAUSE
        row = EventRow(self.round, kind, actor, name, self.cause)
        row.target = target
        row.detail = detail
        row.outcome = outcome
        row.total = total
        row.against = against
        row.amount = amount
        row.from_cell = self.board.cell_of(from_cell)
        row.to_cell = self.board.cell_of(to_cell)
        row.faces = log.take_rolled() if faces is None else faces
        subject = actor if target == NOBODY else target
        if 0 <= subject < len(self.units):
            row.health = int(self.units[subject].health() * HEALTH_SCALE + 0.5)
        log.rows.append(row)
        return len(log.rows) - 1

    def record_action(self, unit: Unit, option: Option) -> None:
        """Log an action as the cause of what follows."""
        if self.log is None:
            return
        self.cause = self.record(
            "action",
            unit.index,
            option.action.name,
            option.target,
            option.detail,
            amount=option.cost,
        )

    def note_shape(self, seq: int, cells: list[int]) -> None:
        """Keep an event's area for the player to draw, in a battle that is being retold."""
        if self.log is not None:
            self.log.shapes[seq] = cells

    def take_faces(self) -> list[int]:
        """The dice rolled since the last event, for a rule that logs them later."""
        return NO_FACES if self.log is None else self.log.take_rolled()

    def put_back_faces(self, faces: list[int]) -> None:
        """Undo `take_faces`, so that the next event has them."""
        if self.log is not None:
            self.log.rolled = faces + self.log.rolled

    def settle(self, seq: int, outcome: str, total: int, against: int, faces: list[int]) -> None:
        """Add the roll to an event that was logged when it was declared."""
        if self.log is not None:
            row = self.log.rows[seq]
            row.outcome = outcome
            row.total = total
            row.against = against
            row.faces = faces
