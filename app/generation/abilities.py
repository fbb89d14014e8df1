"""Believable abilities, in a system's own terms and scaled to the creature that gets them."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from statistics import median

from affray.generation.survey import Fighter, Survey
from affray.runner.lineup import Document

CONDITIONS: dict[str, Document] = {
    "spellbound": {"prevents": ["actions", "moving", "reactions"], "ends_on": "hurt"},
    "held_fast": {"prevents": ["moving"], "modifiers": {"attack": -1}},
}
_DICE = [(1, sides) for sides in (2, 3, 4, 6, 8, 10)] + [(2, 4), (2, 8)]
_MOST_DICE = 200


def dice(mean: float) -> int | str:
    """The plain roll whose average is nearest."""
    if mean < 1.25:
        return 1
    sixes = (min(_MOST_DICE, max(1, round(mean / 3.5))), 6)
    count, sides = min([sixes, *_DICE], key=lambda each: abs(each[0] * (each[1] + 1) / 2 - mean))
    return f"{count}d{sides}"


class Spellbook:
    """The abilities that one creature could be given. Each method draws one."""

    def __init__(self, owner: Fighter, survey: Survey, rng: Random) -> None:
        self._rng = rng
        self._cost = {"cost": owner.cost} if owner.cost > 1 else {}
        self._terms = survey.vocabulary
        self._cells = survey.vocabulary.distance
        # A caster's spells are better than its weapon, so the weak are drawn towards the usual.
        usual = median(each.damage for each in survey.fighters)
        self._damage = max(owner.damage, (owner.damage + usual) / 2)
        health = median(each.health for each in survey.fighters)
        self._health = min(health, (owner.health + health) / 2)
        types = [word for word in self._terms.damage_types if word != "poison"]
        self._element = rng.choice(types) if types else "force"

    def _action(self, name: str, effects: list[Document], **keys: object) -> Document:
        given = {key: value for key, value in keys.items() if value is not None}
        return {"name": name, "trigger": "action", **self._cost, **given, "effects": effects}

    def _harm(self, attacks_worth: float, element: str = "") -> Document:
        kind = self._terms.damage_types.get(element or self._element)
        return {"damage": dice(attacks_worth * self._damage)} | ({"type": kind} if kind else {})

    def _save(self, kind: str, **more: bool) -> Document | None:
        return self._terms.saves[kind] | more if self._terms.saves else None

    def _limit(self) -> Document:
        return self._rng.choice([{"uses": 1}, {"uses": 2}, {"recharge": 5}])

    def _heal(self, name: str, share: float, reach: int | None) -> Document:
        effects = [{"heal": dice(share * self._health)}]
        uses = self._rng.randint(2, 3)
        when = "target.health < 1"
        return self._action(name, effects, uses=uses, targets="ally", range=reach, when=when)

    def healing_touch(self) -> Document:
        return self._heal("healing touch", 0.5, None)

    def healing_word(self) -> Document:
        return self._heal("healing word", 0.35, self._cells(self._rng.choice([6, 8, 12])))

    def bolt(self) -> Document:
        rolls = self._terms.rolls_attacks and self._rng.random() < 0.4
        test: Document = {"attack": {"bonus": 1}} if rolls else {"save": self._save("dodge")}
        reach = self._cells(self._rng.choice([8, 10, 12]))
        return self._action(f"{self._element} bolt", [self._harm(1.5)], range=reach, **test)

    def spit(self) -> Document:
        name, harm, save = f"{self._element} spit", self._harm(1.8), self._save("dodge")
        return self._action(name, [harm], recharge=4, range=self._cells(6), save=save)

    def _area(self, name: str, **shape: object) -> Document:
        save = self._save("dodge", halves=True)
        keys = self._limit() | shape
        return self._action(name, [self._harm(1.7)], **keys, targets="everyone", save=save)

    def blast(self) -> Document:
        aim = "point" if self._rng.random() < 0.4 else None
        name = f"{self._element} blast"
        return self._area(name, range=self._cells(12), burst=self._cells(2), aim=aim)

    def bomb(self) -> Document:
        return self._area(f"{self._element} bomb", range=self._cells(6), burst=self._cells(1))

    def cone(self) -> Document:
        return self._area(f"{self._element} spray", cone=self._cells(self._rng.choice([4, 6])))

    def _control(self, name: str, kind: str, effect: Document) -> Document:
        save = self._save(kind)
        can_end = save and "condition" in effect
        end = {"save_ends": "turn_end"} if can_end else {"rounds": 2}
        return self._action(name, [effect | end], **self._limit(), range=self._cells(8), save=save)

    def bind(self) -> Document:
        return self._control("bind", "mind", {"condition": "spellbound"})

    def snare(self) -> Document:
        return self._control("snare", "dodge", {"condition": "held_fast"})

    def curse(self) -> Document:
        effect = {"modifier": "attack", "amount": -2 * self._terms.bonus()}
        return self._control("evil eye", "mind", effect)

    def _boon(self, modifier: str) -> list[Document]:
        return [{"modifier": modifier, "amount": self._terms.bonus(), "rounds": 3}]

    def war_cry(self) -> Document:
        effects, radius = self._boon("attack"), self._cells(6)
        return self._action("war cry", effects, uses=1, burst=radius, targets="allies")

    def ward(self) -> Document:
        effects, reach = self._boon("defence"), self._cells(6)
        return self._action("ward", effects, uses=2, range=reach, targets="ally")

    def second_wind(self) -> Document:
        effects = [{"heal": dice(0.4 * self._health)}]
        return self._action("second wind", effects, uses=1, when="self.health <= 0.5")

    def venom(self) -> Document:
        effects = [self._harm(0.4, "poison") | {"rounds": 2}]
        save = {"save": self._save("body")} if self._terms.saves else {}
        return {"name": "venom", "trigger": "hit", **save, "effects": effects}


Drawing = Callable[[Spellbook], Document]
