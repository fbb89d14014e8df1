"""Random abilities of every primitive, in any combination, for a sampled scenario."""

from __future__ import annotations

from collections.abc import Callable
from copy import deepcopy
from random import Random
from typing import Any

from pydantic import ValidationError

from affray.scenarios.loading import load
from affray.sim.abilities.endings import ENDINGS, SAVE_MOMENTS
from affray.sim.abilities.falling import MORALE
from affray.sim.abilities.limits import RETURNS
from affray.sim.abilities.modifiers import MODIFIERS, ROLLS
from affray.sim.abilities.triggers import MOMENTS
from affray.sim.core.restrictions import IMMUNITIES, PREVENTABLE
from affray.sim.spec.ability_schema import ONLY_AT, TARGETS, Ability
from affray.sim.spec.effect_schema import EFFECTS, OUTCOMES
from affray.sim.spec.errors import InputError

Document = dict[str, Any]
PRIMITIVES = tuple(kind for kind in EFFECTS if kind != "zone")  # `zones` draws those
_TRIES = 2000
_ABILITIES_A_CREATURE = 3
_SERVANT, _POOL, _TAG = "servant", "sampled_pool", "sampled_tag"
_CONDITIONS = ("first_stage", "second_stage", "third_stage", "fourth_stage")


def with_abilities(document: Document, rng: Random) -> Document:
    """The scenario with conditions of its own, and more abilities for each creature."""
    scenario = load(document)
    resolved = scenario.resolved()
    drawer = _Drawer(scenario.encounter.rules.mechanics, rng)
    richer = deepcopy(document)
    richer["conditions"] = resolved.get("conditions", {}) | drawer.conditions()
    first = next(iter(document["creatures"].values()))
    richer["creatures"][_SERVANT] = {**first, "abilities": []}
    for slot in {each.creature: each for each in scenario.encounter.slots}.values():
        if slot.creature in document["creatures"]:
            weapons = [weapon.name for weapon in slot.template.every_weapon()]
            own = resolved["creatures"][slot.creature]
            _give(richer, slot.creature, drawer.passives(own))
            for number in range(_ABILITIES_A_CREATURE):
                earlier = richer["creatures"][slot.creature].get(
                    "abilities", own.get("abilities", [])
                )
                ability = drawer.ability(f"drawn {number}", rng.choice(PRIMITIVES), weapons)
                _give(richer, slot.creature, {"abilities": [*earlier, ability]})
    try:
        load(richer)
    except InputError:  # there is no room for all whom they could call
        return document
    return richer


def _give(document: Document, name: str, keys: Document) -> None:
    """Change a creature, unless its system has no use for the keys."""
    before = document["creatures"][name]
    document["creatures"][name] = {**before, **keys}
    alone = {"units": {name: {"at": "here"}}}
    trial = {key: document[key] for key in ("system", "rulings", "conditions")}
    trial["creatures"] = {each: document["creatures"][each] for each in (name, _SERVANT)}
    trial["board"] = {"kind": "areas", "areas": {"here": {}}}
    try:
        load(trial | {"sides": {"one": alone, "other": alone}})
    except InputError:
        document["creatures"][name] = before


class _Drawer:
    def __init__(self, mechanics: Any, rng: Random) -> None:
        self.mechanics = mechanics
        self.rng = rng
        self.types = mechanics.damage_types[:2] or ["fire", "cold"]

    def _some(self, chance: float, **keys: Any) -> Document:
        return {
            key: value
            for key, value in keys.items()
            if self.rng.random() < chance and value is not None
        }

    def _cells(self, most: int) -> int:
        return self.rng.randint(1, most) * int(self.mechanics.scale)

    def _check(self) -> Document | None:
        if not self.mechanics.saves:
            return None
        roll = {"roll": self.rng.choice(self.mechanics.saves)}
        return roll | (
            {"difficulty": self.rng.randint(1, 14)} if self.mechanics.saves_need_difficulty else {}
        )

    def _defences(self, chance: float) -> Document:
        rng = self.rng
        return self._some(
            chance,
            immune=[rng.choice([*self.types, *IMMUNITIES, *_CONDITIONS, *self.mechanics.ailments])],
            resist=[rng.choice([*self.types, {"unless": [_TAG]}])],
            vulnerable=[rng.choice(self.types)],
        )

    def passives(self, own: Document) -> Document:
        pool = {"max": self.rng.randint(2, 3), "returns": self.rng.choice(RETURNS)}
        senses = {self.rng.choice(["darkvision", "blindsight"]): self._cells(6)}
        resources = {"resources": own.get("resources", {}) | {_POOL: pool}}
        return resources | self._defences(0.3) | self._some(0.5, tags=[_TAG], senses=senses)

    def conditions(self) -> Document:
        rng = self.rng
        found = {}
        for place, name in enumerate(_CONDITIONS):
            found[name] = self._defences(0.1) | self._some(
                0.25,
                modifiers=rng.choice(
                    [
                        {rng.choice(MODIFIERS): rng.choice([-2, 2])},
                        {"attack": "1d4", "saves": "-1d4"},
                    ]
                ),
                advantage=[rng.choice(ROLLS)],
                disadvantage=[rng.choice(ROLLS)],
                prevents=rng.sample(list(PREVENTABLE), rng.randint(1, 3)),
                each_turn=[rng.choice([{"damage": "1d3"}, {"heal": 1}])],
                ends_on=rng.sample(ENDINGS, 2),
                escape=self._check(),
                stacking=rng.choice(["add", "strongest"]),
                worsens_to=next(iter(_CONDITIONS[place + 1 :]), None),
            )
            flag = rng.choice(["half_speed", "unseen", "controlled", "swallowed", "defeated"])
            found[name] |= self._some(0.6, **{flag: True})
        return found

    def ability(self, name: str, primitive: str, weapons: list[str]) -> Document:
        """An ability that has the primitive, drawn again and again until its keys agree."""
        for _ in range(_TRIES):
            kinds = [primitive, *self.rng.sample(PRIMITIVES, self.rng.choice([0, 1, 1, 2]))]
            ability = {
                "name": name,
                **self._frame(primitive),
                "effects": [self._effect(k, weapons) for k in kinds],
            }
            try:
                Ability.model_validate(ability)
            except ValidationError:
                continue
            return ability
        raise AssertionError(f"no ability with the effect {primitive!r} could be drawn")

    def _frame(self, primitive: str) -> Document:
        rng = self.rng
        moment = rng.choice(ONLY_AT.get(primitive, MOMENTS))
        triggers: list[Document] = [
            {"trigger": moment},
            {"trigger": moment},
            {"trigger": "reaction", "after": moment},
        ]
        triggers += [{"trigger": each} for each in ("action", "action", "legendary", "aura")]
        whens = [
            "round % 2 == 1",
            "self.moved > 0",
            f"target.is('{_TAG}')",
            "melee",
            "self.health < 1",
        ]
        return (
            rng.choice(triggers)
            | self._some(
                0.4,
                range=self._cells(6),
                targets=rng.choice(TARGETS),
                save=self._check(),
                tags=[_TAG],
                uses=2,
            )
            | self._some(
                0.15,
                burst=self._cells(3),
                when=rng.choice(whens),
                attack={"bonus": 1},
                concentration=True,
            )
            | self._some(0.1, every=2, once_a_turn=True, repeats=2, spend=[{_POOL: 1}, {_POOL: 2}])
        )

    def _effect(self, kind: str, weapons: list[str]) -> Document:
        rng, mechanics = self.rng, self.mechanics
        conditions = [*_CONDITIONS * 3, *mechanics.conditions, *mechanics.starting_states]
        values: dict[str, Callable[[], Document]] = {
            "damage": lambda: {
                "damage": rng.choice(["1d4", "1d4", "damage"]),
                "type": rng.choice(self.types),
            },
            "heal": lambda: (
                {"heal": rng.choice(["1d4", "damage / 2"])} | self._some(0.3, revives=True)
            ),
            "temporary_health": lambda: {kind: "1d4"},
            "drain": lambda: {
                kind: rng.choice([*mechanics.drainable, "weapon"]),
                "amount": rng.choice([1, "1d4"]),
            },
            "gain": lambda: {kind: _POOL},
            "lose": lambda: {kind: _POOL},
            "condition": lambda: {kind: rng.choice(conditions)},
            "modifier": lambda: {kind: rng.choice(MODIFIERS), "amount": rng.choice([-2, 2, "1d4"])},
            "advantage": lambda: {kind: rng.choice(ROLLS)},
            "disadvantage": lambda: {kind: rng.choice(ROLLS)},
            "cure": lambda: {kind: rng.choice([*_CONDITIONS, *mechanics.ailments])},
            "dispel": lambda: {kind: _TAG},
            "push": lambda: {kind: self._cells(3)},
            "pull": lambda: {kind: self._cells(3)},
            "teleport": lambda: {kind: self._cells(4)} | self._some(0.5, to="target"),
            "attack": lambda: {
                kind: rng.choice(weapons or ["none"]),
                "count": rng.choice([1, 2, "1d3"]),
            },
            "summon": lambda: {kind: _SERVANT, "count": rng.choice([1, "1d2"])},
            "split": lambda: {kind: 2, "limit": 3},
            "form": lambda: {kind: _SERVANT},
            "rise": lambda: {kind: rng.choice([1, "50%"])},
            "morale": lambda: {kind: rng.choice(MORALE)},
            "change_roll": lambda: {kind: rng.choice(["reroll", "success", "failure", -2, "1d4"])},
        }
        more = self._some(0.4, rounds=rng.randint(1, 3)) | self._some(
            0.12,
            on="self",
            upcast=1,
            escape=self._check(),
            save_ends=rng.choice(SAVE_MOMENTS),
            ends_on=rng.choice(ENDINGS),
        )
        allowed = {key: value for key, value in more.items() if key in EFFECTS[kind]}
        own = values[kind]() if kind in values else {kind: True}
        return own | allowed | self._some(0.08, outcome=rng.choice(OUTCOMES))
