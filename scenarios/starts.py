"""Building how units start: hurt, under conditions, or with resources spent."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from affray.scenarios import schema
from affray.scenarios.problems import Problem
from affray.sim.core.encounter import Slot, UnitTemplate
from affray.sim.core.mechanics import Mechanics
from affray.sim.core.restrictions import NEED_A_SOURCE
from affray.sim.core.starts import StartingState
from affray.sim.spec.schema import suggest
from affray.sim.words import plain_word


def add_starts(
    slots: list[Slot],
    sides: Mapping[str, schema.Side],
    mechanics: Mechanics[Any],
    problems: list[Problem],
) -> None:
    names = list(sides)
    states: dict[str, StartingState] = {}
    for slot in slots:
        unit = sides[names[slot.side]].units[slot.entry]
        key = f"sides.{names[slot.side]}.units.{slot.entry}"
        if key not in states and (unit.health or unit.conditions or unit.spent):
            states[key] = StartingState(unit.health or 1.0)
            _add_conditions(states[key], unit, mechanics, key, problems)
            _add_spent(states[key], unit, slot.template, mechanics, key, problems)
        slot.start = states.get(key)


def _add_conditions(
    state: StartingState,
    unit: schema.Unit,
    mechanics: Mechanics[Any],
    key: str,
    problems: list[Problem],
) -> None:
    known = {plain_word(name): name for name in [*mechanics.conditions, *mechanics.starting_states]}
    for each in unit.conditions or ():
        name = known.get(each.condition)
        if name is None:
            text = (
                f"a unit cannot start {each.condition!r}; {suggest(each.condition, known.values())}"
            )
            problems.append(Problem(f"{key}.conditions", text))
        elif name not in mechanics.conditions and (each.rounds or (each.stacks or 1) > 1):
            text = f"{name!r} has no stacks or rounds; write its name alone"
            problems.append(Problem(f"{key}.conditions", text))
        elif name in mechanics.conditions and mechanics.conditions[name].flags & NEED_A_SOURCE:
            text = f"{name!r} must be laid by a unit; use a 'fight_start' ability"
            problems.append(Problem(f"{key}.conditions", text))
        else:
            state.conditions.append((name, each.stacks or 1, each.rounds or 0))


def _add_spent(
    state: StartingState,
    unit: schema.Unit,
    template: UnitTemplate,
    mechanics: Mechanics[Any],
    key: str,
    problems: list[Problem],
) -> None:
    points = {name: most for name, most in mechanics.spendable(template).items() if most > 0}
    resources = [each for each in template.resources.full.declared if each.limits and each.maximum]
    for name, amount in (unit.spent or {}).items():
        word = plain_word(name)
        named = [each for each in resources if plain_word(each.limits) == word]
        limits = [each.maximum for each in named] + ([points[word]] if word in points else [])
        if not limits:
            known = [*(each.limits for each in resources), *points]
            text = f"this creature has no {name!r} to spend; {suggest(name, known)}"
        elif len(limits) > 1:
            text = f"two things of this creature are called {name!r}; rename one"
        elif amount > limits[0]:
            text = f"it can have spent {limits[0]} at most"
        else:
            state.spent += [(each, amount) for each in named]
            state.points_spent |= {} if named else {word: amount}
            continue
        problems.append(Problem(f"{key}.spent.{name}", text))
