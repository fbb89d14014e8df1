"""The checks that one scenario is enough for. Each tries every fight in it."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from affray.agents.loading.built_in import built_in
from affray.conformance.watching import (
    RANDOM,
    fields,
    play,
    require,
    state,
    story,
    story_of_a_day,
    watching,
)
from affray.scenarios.loading import load
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import ACTION, DETAIL, REACTION, Agent, Decision
from affray.sim.core.effects import NO_SERIAL
from affray.sim.core.encounter import Encounter
from affray.sim.core.endings import ONGOING
from affray.sim.core.options import APPROACH, ATTACK, BASIC, MOVE, PREPARE, Option
from affray.sim.forecast.threats import compute_threat
from affray.sim.play.batch import Batch
from affray.sim.play.forks import exact_fork, fork

Document = dict[str, Any]
_ROUNDING = 1e-9


def _check_state(battle: Battle) -> None:
    for unit in battle.units:
        require(min(unit.resources().values()) >= 0, f"a resource is below 0: {unit.resources()}")
        require(0 <= unit.health() <= 1, "health is not from 0 to 1")
        is_blocked = unit.is_active() and battle.board.ground(unit.position).blocked
        require(not is_blocked, "a unit is in a blocked cell")
    for side, count in enumerate(battle.fighting):
        fighting = [unit for unit in battle.units if unit.side == side and unit.is_fighting()]
        require(count == len(fighting), "a side's fighters are miscounted")
    serials = {effect.serial for unit in battle.units for effect in unit.effects}
    parents = [effect.parent for unit in battle.units for effect in unit.effects]
    if battle.depth == 0 and battle.end != ONGOING:
        parents += [zone.parent for zone in battle.zones]
        require({*parents} - {NO_SERIAL} <= serials, "an effect has outlasted its concentration")


def _check_option(decision: Decision, option: Option) -> None:
    battle, unit, tags = decision.battle, decision.unit, option.action.tags
    board = battle.board
    points = unit.reaction_points if decision.kind == REACTION else unit.action_points
    require(0 <= option.cost <= max(0, points), f"{option} cannot be paid for")
    if option.target >= 0 and not tags & MOVE:
        target = battle.units[option.target]
        require(not target.is_hidden_from(unit.side), f"{option} is on a hidden foe")
        if tags & ATTACK:
            require(target.is_active(), f"{option} is on the fallen")
            require(
                tags & PREPARE
                or decision.kind == DETAIL
                or board.sees(unit.position, target.position),
                f"{option} is unsighted",
            )
    if tags & MOVE and option.route:
        for cell, onward in pairwise([unit.position, *option.route]):
            require(board.is_a_step(cell, onward), f"{option} skips a step")
        foes = [battle.router.barring(battle, unit, cell) for cell in option.route]
        is_clear = all(foe is None or foe.is_hidden_from(unit.side) for foe in foes)
        is_clear = is_clear and battle.router.seems_free(battle, unit, option.route[-1])
        require(is_clear, f"{option} runs into a unit")


def plays_soundly(document: Document) -> None:
    """Battles end, with legal options and no resource below 0."""

    def inspect(decision: Decision, chosen: Option) -> None:
        battle = decision.battle
        _check_state(battle)
        if decision.kind == ACTION and not battle.router.shared:
            cells = [unit.position for unit in battle.units if unit.is_active()]
            require(len(set(cells)) == len(cells), "two units fill one cell")
        for option in decision.options():
            require(decision.follow_ups(option), f"{option} leads nowhere")
            for follow_up in decision.follow_ups(option):
                _check_option(decision, follow_up)
        forecast = decision.forecast(chosen)
        shares = (forecast.chance, forecast.finish, max(0.0, forecast.harm))
        require(
            all(-_ROUNDING <= each <= 1 + _ROUNDING for each in shares),
            f"{chosen} is forecast past 1",
        )

    for encounter in load(document).encounters:
        battle = play(encounter, watching(inspect))
        _check_state(battle)
        require(battle.end != ONGOING and battle.round <= encounter.max_rounds, "it does not end")
        require(
            story(battle) == story(play(encounter, RANDOM)), "looking at options changed the battle"
        )


def finds_what_is_listed(document: Document) -> None:
    def inspect(decision: Decision, chosen: Option) -> None:
        listed = [
            repr(then) for option in decision.options() for then in decision.follow_ups(option)
        ]
        units = decision.battle.units if decision.kind == ACTION else []
        found = [decision.find(BASIC | tag, unit) for unit in units for tag in (ATTACK, APPROACH)]
        for option in [chosen, *found]:
            require(option is None or repr(option) in listed, f"{option} is found, but not listed")

    play(load(document).encounter, watching(inspect, agent=built_in("basic")))


def forks_soundly(document: Document, every: int = 11) -> None:
    """A fork leaves its parent alone, and on the same dice ends the same way."""
    for encounter in load(document).encounters:
        _check_forks(encounter, every)


def _check_forks(encounter: Encounter, every: int) -> None:
    stand_ins = [RANDOM] * len(encounter.slots)
    asked, endings = [], []

    def inspect(decision: Decision, chosen: Option) -> None:
        asked.append(decision.kind)
        if len(asked) % every == 1:
            before = state(decision.battle)
            twin = exact_fork(decision, chosen, stand_ins)
            twin.run()
            endings.append(state(twin))
            # A whole option: on fresh dice, one that is still open may lead nowhere.
            other = decision.follow_ups(decision.options()[-1])[-1]
            guess = fork(decision, other, stand_ins, len(asked))
            guess.run()
            _check_state(guess)
            require(state(decision.battle) == before, "a fork changed its parent")

    battle = play(encounter, watching(inspect, forks=True))
    require(story(battle) == story(play(encounter, RANDOM)), "forking changed the battle")
    require(endings == [state(battle)] * len(endings), "a fork on the same dice ended otherwise")


def ignores_the_order_of_sides(document: Document) -> None:
    def by_name(sides: Document) -> object:
        encounter = load(document | {"sides": sides}).encounter
        units = zip(encounter.slots, play(encounter, built_in("basic")).units, strict=True)
        return {slot.name: (u.status, u.position, u.damage_taken, u.attacks) for slot, u in units}

    sides = document["sides"]
    require(by_name(sides) == by_name(dict(reversed(sides.items()))), "the order of sides matters")


def ignores_the_order_of_battles(document: Document, battles: int = 3) -> None:
    """Nothing that one battle does reaches another, so they can be played in any order."""

    def stories(agent: Agent, numbers: Iterable[int]) -> dict[int, object]:
        day = [
            Batch(encounter, [agent] * len(encounter.slots), 0, encounter_index)
            for encounter_index, encounter in enumerate(load(document).encounters)
        ]
        return {number: story_of_a_day(day, number) for number in numbers}

    # The tactician fills the engine's memory of threats, and chance reaches the odd actions.
    for agent in (built_in("tactician"), RANDOM):
        forward, backward = stories(agent, range(battles)), stories(agent, reversed(range(battles)))
        for number in range(battles):
            require(forward[number] == backward[number], f"battle {number} depends on the others")


def remembers_threats_rightly(document: Document) -> None:
    def inspect(decision: Decision, chosen: Option) -> None:
        battle = decision.battle
        for foe in battle.units:
            for pair in ((decision.unit, foe), (foe, decision.unit)):
                if foe.side != decision.unit.side and pair[1].is_active():
                    known = battle.rules.cached_threat(battle, *pair)
                    require(known == compute_threat(battle, *pair), "a threat is stale")

    encounter = load(document).encounter
    for number in range(2):
        play(encounter, watching(inspect), number=number)


def clones_whole(document: Document) -> None:
    def inspect(decision: Decision, chosen: Option) -> None:
        for unit in decision.battle.units:
            require(fields(unit.clone()) == fields(unit), "a clone differs from its unit")

    encounter = load(document).encounter
    encounter.max_rounds = 3
    play(encounter, watching(inspect))
