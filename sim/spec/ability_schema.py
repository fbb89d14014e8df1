"""How a scenario file writes an ability."""

from __future__ import annotations

from collections.abc import Iterator
from inspect import get_annotations
from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from affray.sim.abilities.effects import MODIFIERS
from affray.sim.abilities.expressions import parse_condition
from affray.sim.board import cells
from affray.sim.board.shapes import SHAPES
from affray.sim.core.effects import STACKINGS
from affray.sim.spec.schema import MistakeAt, Model, Name, Notation, Word, distinct_names, one_of

LARGEST_FOOTPRINT = 10
TRIGGERS = ("hit", "hurt", "turn_start", "death", "aura", "action", "reaction")
TARGETS = ("self", "other", "foe", "ally", "foes", "allies", "everyone")
# Each kind of effect, with the other keys that it may have.
EFFECTS = {
    "damage": {"type", "rounds", "stacking", "on"},
    "heal": {"rounds", "stacking", "on"},
    "condition": {"stacks", "rounds", "on"},
    "modifier": {"amount", "rounds", "stacking", "on"},
    "push": set(),
    "summon": {"count"},
    "zone": {"rounds"},
}
# Every system's words for a grade are understood in all.
TERRAINS = {
    "open": cells.OPEN,
    "minor": cells.MINOR,
    "rough": cells.ROUGH,
    "medium": cells.ROUGH,
    "severe": cells.SEVERE,
    "extreme": cells.EXTREME,
    "dangerous": cells.DANGEROUS,
}
LIGHTS = {
    "dark": cells.DARK,
    "low": cells.LOW_LIGHT,
    "full": cells.FULL_LIGHT,
    "high": cells.FULL_LIGHT,
    "blinding": cells.BLINDING,
}

Distance = Annotated[int, Field(ge=0, le=100_000)]
Count = Annotated[int, Field(ge=1, le=100)]


def _check_condition(text: str) -> str:
    parse_condition(text)
    return text


Condition = Annotated[str, AfterValidator(_check_condition)]


class Save(Model):
    roll: str
    difficulty: Annotated[int, Field(ge=0, le=100)] | None = None
    halves: bool = False


class PlainEffect(Model):
    """An effect that is not a zone."""

    damage: Notation | None = None
    heal: Notation | None = None
    condition: str | None = None
    modifier: Annotated[str, one_of("modifier", MODIFIERS)] | None = None
    push: Distance | None = None
    summon: str | None = None
    type: Word | None = None
    stacks: Count | None = None
    amount: Annotated[int, Field(ge=-30, le=30)] | None = None
    count: Count | None = None
    rounds: Count | None = None
    stacking: Annotated[str, one_of("way of stacking", STACKINGS)] | None = None
    on: Annotated[str, one_of("recipient", ("self", "targets"))] | None = None

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        self.one_kind("an effect", {k: v for k, v in EFFECTS.items() if hasattr(self, k)})
        if self.modifier is not None and self.amount is None:
            raise MistakeAt("amount", "this key is required; add it")
        if self.stacking is not None and not self.is_lasting():
            raise MistakeAt("stacking", "only what lasts can stack; add 'rounds', or take this out")
        return self

    def kind(self) -> str:
        return next(kind for kind in EFFECTS if getattr(self, kind, None) is not None)

    def is_lasting(self) -> bool:
        """Whether this is the ability's own lasting effect, and not a system's condition."""
        is_over_time = self.kind() in ("damage", "heal") and self.rounds is not None
        return self.modifier is not None or is_over_time


class HarmKeys(Model):
    """The harm of a zone, or of the ground."""

    damage: Notation | None = None
    type: Word | None = None
    save: Save | None = None

    def harms(self) -> list[PlainEffect]:
        return [] if self.damage is None else [PlainEffect(damage=self.damage, type=self.type)]

    @model_validator(mode="after")
    def _has_harm(self) -> Self:
        if self.type is not None and self.damage is None:
            raise MistakeAt("type", "this is the type of 'damage'; add that, or take this out")
        if self.save is not None and not self.harms():
            raise MistakeAt("save", "there is nothing to save against; add 'damage'")
        return self


class Zone(HarmKeys):
    terrain: Annotated[str, one_of("terrain", TERRAINS)] | None = None
    light: Annotated[str, one_of("light", LIGHTS)] | None = None
    opaque: bool | None = None
    wall: bool | None = None
    water: bool | None = None
    airless: bool | None = None
    effects: Annotated[list[PlainEffect], Field(min_length=1)] | None = None

    def harms(self) -> list[PlainEffect]:
        return [*super().harms(), *(self.effects or ())]

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        given = [key for key, value in self if value not in (None, False)]
        if not given:
            raise ValueError("a zone needs 'damage', 'effects' or a key of the ground; add one")
        if self.terrain == "open":
            raise MistakeAt("terrain", "a zone can only make terrain worse; take this out")
        for key in given if self.wall else ():
            if key not in ("wall", "opaque"):
                raise MistakeAt(key, "nobody can be inside a wall; take this out")
        for place, effect in enumerate(self.effects or ()):
            if effect.kind() in ("push", "summon") or effect.on is not None:
                fix = "a zone cannot push, summon or use 'on'; move this out of the zone"
                raise MistakeAt(f"effects.{place}", fix)
        return self


class Effect(PlainEffect):
    zone: Zone | None = None


class Ability(Model):
    name: Name
    trigger: Annotated[str, one_of("trigger", TRIGGERS)]
    after: Annotated[str, one_of("event", ("hit", "hurt"))] | None = None
    when: Condition | None = None
    targets: Annotated[str, one_of("kind of target", TARGETS)] | None = None
    range: Distance | None = None
    burst: Distance | None = None
    cone: Distance | None = None
    line: Distance | None = None
    cube: Distance | None = None
    aim: Annotated[str, one_of("aim", ("unit", "point"))] | None = None
    save: Save | None = None
    cost: Annotated[int, Field(ge=0, le=100)] | None = None
    uses: Count | None = None
    recharge: Annotated[int, Field(ge=2, le=6)] | None = None
    effects: list[Effect] = Field(min_length=1)

    def has_area(self) -> bool:
        return len(self.shapes()) > 0

    def shapes(self) -> list[str]:
        return [shape for shape in SHAPES if getattr(self, shape) is not None]

    def whom(self) -> str:
        if self.targets is not None:
            return self.targets
        if self.has_area():
            return "foes"
        if self.trigger == "action":
            return "self" if self.range is None else "foe"
        return "other" if self.trigger in ("hit", "reaction") else "self"

    def _asks_about(self, *things: str) -> bool:
        return self.when is not None and parse_condition(self.when).mentions(list(things))

    @model_validator(mode="after")
    def _fits_its_trigger(self) -> Self:
        trigger, whom = self.trigger, self.whom()
        is_aimed = trigger in ("action", "hit", "hurt", "reaction")
        summons = any(effect.summon for effect in self.effects)
        shapes = self.shapes()
        zones = [effect for effect in self.effects if effect.zone is not None]
        is_picked = (
            whom in ("foe", "ally") or self.range is not None or shapes not in ([], ["burst"])
        )
        has_target = trigger not in ("turn_start", "death", "action") or is_picked
        checks = [
            (
                "after",
                (trigger == "reaction") != (self.after is not None),
                "a reaction, and nothing else, comes after 'hit' or 'hurt'",
            ),
            (
                "cone",
                self.burst is not None and self.cone is not None,
                "give a burst or a cone, not both",
            ),
            (
                "cone",
                self.cone is not None and (not is_aimed or self.range is not None),
                "a cone starts at its owner and needs someone to aim at; use a burst",
            ),
            (shapes[-1] if shapes else "", len(shapes) > 1, "give only one shape"),
            (
                "line",
                self.line is not None and (not is_aimed or self.range is not None),
                "a line starts at its owner and needs someone to aim at; use a burst",
            ),
            (
                "cube",
                self.cube is not None and not is_aimed,
                "a cube needs someone to aim at; use a burst",
            ),
            (
                "line" if self.line == 0 else "cube",
                0 in (self.line, self.cube),
                "make it 1 or more",
            ),
            (
                "aim",
                self.aim is not None and not (shapes and is_picked),
                "only a cone, a line, a cube or a burst with a 'range' is aimed; take this out",
            ),
            (
                "aim",
                self.aim == "point" and trigger != "action",
                "only an action picks a point; take this out",
            ),
            (
                "effects",
                bool(zones) and not shapes,
                "a zone takes the ability's shape; add a burst, a cone, a line or a cube",
            ),
            (
                "trigger",
                bool(zones) and trigger == "aura",
                "an aura moves with its owner, and leaves no zone; choose another trigger",
            ),
            (
                "save",
                self.save is not None and len(zones) == len(self.effects),
                "nobody saves against the laying of a zone; move this into the zone",
            ),
            (
                "range",
                self.range is not None and (not is_aimed or whom == "self"),
                "there is nobody to aim at; take it out, or use a burst",
            ),
            (
                "targets",
                self.has_area() != (whom in ("foes", "allies", "everyone")),
                "'foes', 'allies' and 'everyone' need a shape, such as a burst; others take none",
            ),
            (
                "targets",
                whom in ("foe", "ally") and trigger != "action",
                "only an action picks its target; write 'other' or 'self'",
            ),
            (
                "targets",
                whom == "other" and trigger not in ("hit", "hurt", "reaction"),
                "this trigger has no other party",
            ),
            (
                "targets",
                whom == "self" and trigger == "death" and not summons,
                "the dead are past help; add a burst",
            ),
            (
                "cost",
                self.cost is not None and trigger not in ("action", "reaction"),
                "only an action or a reaction has a cost; take it out",
            ),
            (
                "cost",
                self.cost == 0 and trigger == "action" and not (self.uses or self.recharge),
                "a free action needs 'uses' or a 'recharge'",
            ),
            (
                "uses",
                summons and self.uses is None and trigger != "death",
                "a summons needs a number of uses; add it",
            ),
            (
                "trigger",
                trigger == "aura" and bool(summons or self.uses or self.recharge),
                "an aura is always on, and cannot summon; choose another trigger",
            ),
            (
                "save",
                trigger == "aura"
                and self.save is not None
                and any(e.modifier for e in self.effects),
                "an aura's modifier is always on, so nobody saves; take this out",
            ),
            (
                "effects",
                trigger == "aura" and any(e.modifier and e.stacking for e in self.effects),
                "of auras with one name, the strongest modifier holds; take out 'stacking'",
            ),
            (
                "effects",
                trigger == "aura" and any(effect.on == "self" for effect in self.effects),
                "an aura cannot turn an effect on its owner; write a second ability",
            ),
            (
                "when",
                "hurt" not in (trigger, self.after) and self._asks_about("damage", "damage_type"),
                "only a 'hurt' trigger knows the damage; take that out",
            ),
            (
                "when",
                not has_target and self._asks_about("distance", "target"),
                "this ability has no one target; ask about self, such as self.adjacent_foes",
            ),
        ]
        for key, is_wrong, fix in checks:
            if is_wrong:
                raise MistakeAt(key, fix)
        return self


Speed = Annotated[int, Field(ge=0, le=1000)]


class Speeds(Model):
    """Other ways of moving than walking, in the system's unit of speed."""

    fly: Speed | None = None
    climb: Speed | None = None
    swim: Speed | None = None
    burrow: Speed | None = None


class CreatureBase(Model):
    """What every system's creatures have."""

    description: str = ""
    footprint: Annotated[int, Field(ge=1, le=LARGEST_FOOTPRINT)] | None = None
    speeds: Speeds | None = None
    abilities: Annotated[list[Ability], distinct_names()] = []
    house_rules: list[str] = []

    def cells_across(self) -> int:
        return 1 if self._is_redefined("footprint") else self.footprint or 1

    def other_speeds(self) -> dict[str, int]:
        if self._is_redefined("speeds") or self.speeds is None:
            return {}
        return {way: speed for way, speed in self.speeds if speed}

    def _is_redefined(self, key: str) -> bool:
        """Whether a user's system has a key of this name with a meaning of its own."""
        kinds = [kind for kind in type(self).__mro__ if kind is not CreatureBase]
        return any(key in get_annotations(kind) for kind in kinds)

    def companions(self) -> list[str]:
        """The creatures that come with this one."""
        return []

    def words_sought(self) -> Iterator[tuple[str, str]]:
        """The words that the creature looks for in others, each with its key."""
        for index, ability in enumerate(self.abilities):
            condition = parse_condition(ability.when or "1")
            for word in condition.words("hurt_by") + condition.words("damage_type"):
                yield f"abilities.{index}.when", word

    def words_borne(self) -> set[str]:
        """The words that others may look for in the creature."""
        kinds = [effect.type for ability in self.abilities for effect in ability.effects]
        zones = [e.zone for ability in self.abilities for e in ability.effects if e.zone]
        kinds += [effect.type for zone in zones for effect in zone.harms()]
        kinds += [getattr(each, "damage_type", None) for each in getattr(self, "weapons", [])]
        return {kind for kind in kinds if isinstance(kind, str)}
