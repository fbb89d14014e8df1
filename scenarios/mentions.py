"""Walking through what abilities and conditions write, with the key of each part."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from affray.sim.abilities.expressions import Expression, parse_condition
from affray.sim.spec.ability_schema import Ability
from affray.sim.spec.effect_schema import Check, Effect, PlainEffect


def effects_in(
    effects: Sequence[PlainEffect], key: str = "effects"
) -> Iterator[tuple[str, PlainEffect]]:
    """Some effects, and those of their zones."""
    for place, effect in enumerate(effects):
        yield f"{key}.{place}", effect
        if isinstance(effect, Effect) and effect.zone is not None:
            yield from effects_in(effect.zone.effects or (), f"{key}.{place}.zone.effects")


def questions_in(effects: Sequence[PlainEffect]) -> Iterator[tuple[str, Expression]]:
    """All that some effects write in the language of `when`."""
    for key, effect in effects_in(effects):
        for text in effect.sums():
            yield f"{key}.when" if text == effect.when else key, parse_condition(text)


def questions_of(ability: Ability) -> Iterator[tuple[str, Expression]]:
    if ability.when is not None:
        yield "when", parse_condition(ability.when)
    for key in ("save", "concentration"):
        check = getattr(ability, key)
        if isinstance(check, Check) and isinstance(check.difficulty, str):
            yield f"{key}.difficulty", parse_condition(check.difficulty)
    yield from questions_in(ability.effects)
