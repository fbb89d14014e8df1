"""Sizing up a source's creatures and its system from forecasts, with no battle played."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import ceil, sqrt
from statistics import fmean, median
from typing import Any, NamedTuple

from affray.generation.shelf import Shelf, read_shelf
from affray.runner.lineup import Document, assign_agents
from affray.scenarios import loading
from affray.scenarios.loading import Scenario, ScenarioSource, Written
from affray.scenarios.problems import Problem
from affray.sim.abilities.actions import AbilityAction
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import UnitTemplate
from affray.sim.core.options import ATTACK, HEAL
from affray.sim.core.units import NOBODY, Unit
from affray.sim.spec.creature_schema import LARGEST_FOOTPRINT, CreatureBase, abilities_of, common
from affray.sim.words import plain_word

_PANEL = 12  # creatures that every other is measured against
_AT_A_TIME = 50
_AN_ABILITY = 1.08  # threats leave abilities out, so each is guessed to add this much strength
_MOST_ABILITIES = 12  # that count, since a caster has no time for all its spells
_MOST_AT_ONCE = 100  # creatures; from more, each encounter first takes those of one tier
_LEAST_THREAT = 0.01
_FAIR_SAVE = 0.45
_CELLS_IN_A_SHARED_ONE = 4
# Systems name their saves as they please, so each kind goes by the usual words for it.
_SAVES = {
    "dodge": ("reflex", "dexterity", "agility", "cunning", "acrobatics", "insight"),
    "mind": ("will", "willpower", "wisdom", "resolve", "ego", "nerve"),
    "body": ("fortitude", "constitution", "might", "prowess", "resist_poison"),
}
_NATURAL_WEAPONS = frozenset(
    [
        "beak",
        "bite",
        "bough",
        "claw",
        "claws",
        "fangs",
        "gaze",
        "hooves",
        "horns",
        "jaws",
        "lobe",
        "mandibles",
        "maw",
        "pseudopod",
        "slam",
        "sting",
        "tail",
        "talons",
        "tendril",
        "tentacle",
        "tentacles",
        "tusks",
        "wail",
    ]
)
_NOT_PEOPLE = frozenset(
    ("beast", "construct", "engine", "golem", "machine", "mindless", "plant", "skeleton", "swarm")
)


@dataclass(frozen=True)
class Fighter:
    """A creature, as teams are made of it."""

    name: str
    strength: float  # the strengths of a team's members roughly add up
    cost: int  # of an action that takes most of its turn
    damage: float  # that its weapons do for that cost, in the system's points
    health: float  # in the same points
    walk: int
    footprint: int
    stands_back: bool
    is_person: bool
    ranged: tuple[bool, ...]  # for each weapon that it lists
    is_character: bool = False  # built from a class
    tags: frozenset[str] = frozenset()  # with those that its system gives, such as its type
    is_aquatic: bool = False
    can_move: bool = True
    made: Document | None = None  # its entry, if it is a variant that the source lacks
    lays: Document = field(default_factory=dict)  # the conditions that a variant needs


class Vocabulary(NamedTuple):
    """The terms in which abilities and boards are written for a system."""

    cell: int  # in its unit of range
    shares_cells: bool
    saves: dict[str, Document]  # by kind, each failed about half the time
    damage_types: dict[str, str]  # its own word for each of the usual ones that it has
    rolls_attacks: bool
    idle_ground: tuple[str, ...]

    def distance(self, cells: int) -> int:
        """So many cells of one person each, in the system's unit."""
        return self.cell * (round(cells / _CELLS_IN_A_SHARED_ONE) if self.shares_cells else cells)

    def bonus(self) -> int:
        """A modifier that is felt, but decides nothing. High difficulties tell of large dice."""
        return 2 if any(each.get("difficulty", 0) >= 8 for each in self.saves.values()) else 1


@dataclass(frozen=True)
class Survey:
    """All that encounters are drawn from. It holds nothing compiled, so workers can be sent it."""

    shelf: Shelf
    fighters: list[Fighter]  # from the weakest
    vocabulary: Vocabulary
    warnings: dict[str, str]  # those that the creatures bring to any fight: each text, and its key

    def warning_lines(self) -> list[str]:
        return [
            f"{self.shelf.library.source}: {key}: {text}" for text, key in self.warnings.items()
        ]

    def has_tiers(self) -> bool:
        return len(self.shelf.names) > _MOST_AT_ONCE


def survey(source: ScenarioSource) -> Survey:
    shelf = read_shelf(source)
    panel = shelf.names[:: ceil(len(shelf.names) / _PANEL)]
    fighters: list[Fighter] = []
    warnings: dict[str, str] = {}
    for first in range(0, len(shelf.names), _AT_A_TIME):
        loaded = _stage(shelf, shelf.names[first : first + _AT_A_TIME], panel)
        measured = list(_measure(loaded, shelf))
        if shelf.is_a_system and len(shelf.names) > _MOST_AT_ONCE:
            fighters += _those_fit_for_any_board(measured, loaded)
        else:
            fighters += measured
            warnings |= {each.text: each.key for each in loaded.warnings}
    fighters.sort(key=lambda each: each.strength)
    return Survey(shelf, fighters, _vocabulary(shelf, loaded), warnings)


def size_up(
    shelf: Shelf, names: list[str], panel: list[str]
) -> tuple[list[Fighter], list[Problem], Vocabulary]:
    """Some creatures, in order, as measured against a panel, with the warnings that they bring."""
    fighters: list[Fighter] = []
    warnings: list[Problem] = []
    for first in range(0, len(names), _AT_A_TIME):
        loaded = _stage(shelf, names[first : first + _AT_A_TIME], panel)
        fighters += _measure(loaded, shelf)
        warnings += loaded.warnings
    return fighters, list(dict.fromkeys(warnings)), _vocabulary(shelf, loaded)


def _those_fit_for_any_board(fighters: list[Fighter], staged: Scenario) -> list[Fighter]:
    """Those that walk and bring no warning. A large bestiary can spare the others."""
    doubted = {each.key.split(".")[1] for each in staged.warnings if "." in each.key}
    return [each for each in fighters if each.walk and each.name not in doubted]


def _load(shelf: Shelf, board: Document, *sides: tuple[list[str], object]) -> Scenario:
    staged = {
        f"side {side}": {
            "units": {f"{side} {n}": {"creature": name, "at": at} for n, name in enumerate(names)}
        }
        for side, (names, at) in enumerate(sides)
    }
    document = shelf.scenario({"board": board, "sides": staged}, {}, {})
    return loading.build(Written(document, None, shelf.library.source, shelf.title))


def _stage(shelf: Shelf, names: list[str], panel: list[str]) -> Scenario:
    """The creatures in one area, with the panel both there and in the next."""
    board = {"kind": "areas", "areas": {"here": {"links": ["there"]}, "there": {}}}
    return _load(shelf, board, (names, "here"), (panel, "here"), (panel, "there"))


def _begin(loaded: Scenario) -> tuple[Battle, list[list[Unit]]]:
    """A battle about to start, and each side's units."""
    battle = assign_agents(loaded, dict.fromkeys(loaded.sides, "basic")).day(0)[0].begin(0, False)
    slots = loaded.encounter.slots
    units = [unit for unit in battle.units if slots[unit.index].summoner == NOBODY]
    return battle, [[u for u in units if u.side == side] for side in range(len(loaded.sides))]


def _measure(loaded: Scenario, shelf: Shelf) -> Iterator[Fighter]:
    battle, (units, near, far) = _begin(loaded)
    system, mechanics = loaded.system, loaded.encounter.rules.mechanics

    def points(unit: Any) -> float:
        return float(system.card.full_points(unit) if system.card else unit.full_hp)

    for unit in units:
        slot = loaded.encounter.slots[unit.index]
        model = loaded.file.creatures[slot.creature]
        pairs = list(zip(near, far, strict=True))
        dealt = [max(_LEAST_THREAT, *(battle.threat(unit, foe) for foe in each)) for each in pairs]
        taken = [max(_LEAST_THREAT, *(battle.threat(foe, unit) for foe in each)) for each in pairs]
        by_name = {each.name: each.is_ranged for each in reversed(slot.template.every_weapon())}
        written = shelf.library.creature(slot.creature)
        listed = _weapons(written)
        ranged = tuple(by_name.get(each["name"], False) for each in listed)
        a_round = median(share * points(foe) for share, foe in zip(dealt, near, strict=True))
        a_turn = max(1, mechanics.most_points(slot.template, False))
        cost = ceil(0.6 * a_turn)
        abilities = min(len(abilities_of(model)), _MOST_ABILITIES)
        walk = system.walking_speed(model, loaded.file.rulings)
        speeds = CreatureBase.other_speeds(model)
        yield Fighter(
            slot.creature,
            sqrt(fmean(dealt) / fmean(taken)) * _AN_ABILITY**abilities,
            cost,
            a_round * cost / a_turn,
            points(unit),
            walk,
            CreatureBase.cells_across(model),
            _stands_back(model, slot.template, ranged),
            _is_person(slot.creature, model, listed, slot.template.tags),
            ranged,
            "class" in written,
            frozenset(map(plain_word, [*slot.template.tags, *(common(model, "tags") or ())])),
            speeds.get("swim", 0) >= max(1, 2 * walk) and "fly" not in speeds,
            bool(walk or speeds),
        )


def _weapons(creature: Document) -> list[Document]:
    listed = creature.get("weapons")
    is_usual = isinstance(listed, list) and all(isinstance(w, dict) and "name" in w for w in listed)
    return creature["weapons"] if is_usual else []


def _stands_back(model: CreatureBase, template: UnitTemplate, ranged: tuple[bool, ...]) -> bool:
    """Whether it shoots by choice, casts or heals."""
    weapons = template.every_weapon()
    shoots = ranged[0] if ranged else any(each.is_ranged for each in weapons[:1])
    # An action with a name of its own and no weapon is a spell, a remedy or a piece of kit.
    has_arts = any(
        each.detail and each.tags & (ATTACK | HEAL) and each.weapon_used() is None
        for each in template.menu
        if not isinstance(each, AbilityAction)
    )
    actions = [each for each in abilities_of(model) if each.trigger == "action"]
    at_range = [each for each in actions if each.range and not any(e.pull for e in each.effects)]
    heals = any(e.heal and each.whom() != "self" for each in actions for e in each.effects)
    return shoots or has_arts or heals or len(at_range) > 1


def _is_person(name: str, model: CreatureBase, weapons: list[Document], tags: list[str]) -> bool:
    """A guess, from its name, its tags and its main weapon, at whether it could learn a trade."""
    main = weapons[0] if weapons else {"name": ""}
    is_natural = main.get("hands") == 0 or not _NATURAL_WEAPONS.isdisjoint(_words(main["name"]))
    is_a_thing = not _NOT_PEOPLE.isdisjoint([*tags, *_words(name)])
    return not (is_natural or is_a_thing) and CreatureBase.cells_across(model) == 1


def _words(name: str) -> list[str]:
    return plain_word(name).split("_")


def _vocabulary(shelf: Shelf, staged: Scenario) -> Vocabulary:
    room, one = LARGEST_FOOTPRINT, shelf.names[:1]
    grid = {"kind": "grid", "size": [2 * room, room]}
    on_cells = _load(shelf, grid, (one, [0, 0]), (one, [room, 0])).encounter.rules
    mechanics = on_cells.mechanics
    battle, (_, panel, _) = _begin(staged)
    names = {
        kind: next((word for word in words if word in mechanics.saves), mechanics.saves[0])
        for kind, words in _SAVES.items()
        if mechanics.saves
    }
    types = {word: mechanics.type_called(word) for word in ("fire", "cold", "acid", "poison")}
    known = mechanics.damage_types or types.values()
    return Vocabulary(
        mechanics.scale,
        on_cells.router.shared,
        {kind: _fair_save(battle, panel, name) for kind, name in names.items()},
        {word: own for word, own in types.items() if own in known},
        "attack" not in mechanics.lacks,
        staged.system.idle_ground,
    )


def _fair_save(battle: Battle, panel: list[Unit], name: str) -> Document:
    mechanics = battle.rules.mechanics
    if not mechanics.saves_need_difficulty:
        return {"roll": name}

    def unfairness(difficulty: int) -> float:
        chances = [mechanics.chance_to_save(battle, unit, name, difficulty) for unit in panel]
        return abs(fmean(chances) - _FAIR_SAVE)

    return {"roll": name, "difficulty": min(range(1, 31), key=unfairness)}
