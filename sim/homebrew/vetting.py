"""Finding the mistakes in a user's classes before any battle is played. Each is a ValueError."""

from __future__ import annotations

from difflib import get_close_matches
from inspect import isfunction
from typing import Any

from affray.sim.board.shapes import LARGEST_SHAPE, SHAPES
from affray.sim.dice.notation import Formula, parse
from affray.sim.homebrew.bases import Action, System, Trait
from affray.sim.homebrew.extensions import (
    AreaAction,
    AttackRolls,
    Concentration,
    Drain,
    Dying,
    Morale,
    TurnOrder,
    WeaponAction,
)
from affray.sim.spec.creature_schema import CreatureBase
from affray.sim.spec.schema import Model, suggest
from affray.sim.words import plain_word

_KINDS = ("attack", "control", "support", "heal", "defend", "prepare")
DOWNED = ("downed foe", "downed ally")
_TARGETS = ("foe", "ally", "self", *DOWNED)
# How like a method's name another must be to be refused. `nearest_word` only gives the hint: it
# would also refuse helpers that 1.0 allows, such as `hit` (for `on_hit`) and `safe` (for `save`).
_A_SLIP = 0.85
_FOR_ABILITIES = (AttackRolls, Morale, Drain, Concentration)


def overridden(kind: type, base: type) -> list[str]:
    return [name for name in _methods(base) if getattr(kind, name) is not getattr(base, name)]


def _methods(base: type) -> list[str]:
    return [name for name, each in vars(base).items() if isfunction(each) and name[0] != "_"]


def _vet_methods(kind: type, base: type, *required: str) -> None:
    """Refuse missing methods, and misspelt ones, which would silently never be called."""
    known, own = _methods(base), overridden(kind, base)
    for name in dir(kind):
        if hasattr(base, name) or name[0] == "_" or not callable(getattr(kind, name, None)):
            continue
        beside = next(vars(each) for each in kind.__mro__ if name in vars(each))
        missing = [each for each in known if each not in beside]
        if get_close_matches(name, missing, 1, _A_SLIP) or (base is Trait and name[:3] == "on_"):
            raise _never_called(kind, name, known)
    for name in required:
        if name not in own:
            raise ValueError(f"{kind.__name__} needs a `{name}` method")
    for name in own:
        if not callable(getattr(kind, name)):
            raise ValueError(f"{kind.__name__}.{name} must be a method")


def _never_called(kind: type, name: str, known: list[str]) -> ValueError:
    return ValueError(
        f"Affray never calls {kind.__name__}.{name}; {suggest(name, known)} "
        "(start a helper's name with _)"
    )


def _vet_instance(thing: object, base: type) -> None:
    if isinstance(thing, type) and issubclass(thing, base):
        raise ValueError(f"give an instance, {thing.__name__}(), and not the class")
    if not isinstance(thing, base):
        raise ValueError(f"{thing!r:.100} is not an affray.homebrew.{base.__name__}")
    for name in overridden(type(thing), base):
        if not callable(getattr(thing, name)):
            raise ValueError(f"self.{name} hides the method {type(thing).__name__}.{name}")


def vet_trait(trait: Any) -> None:
    _vet_instance(trait, Trait)
    _vet_methods(type(trait), Trait)


def vet_action(action: Any) -> None:
    _vet_instance(action, Action)
    _vet_methods(type(action), Action, "perform", "forecast")
    title = type(action).__name__
    for key, known in (("kind", _KINDS), ("targets", _TARGETS)):
        word = getattr(action, key)
        if word not in known:
            raise ValueError(f"{title}.{key} cannot be {word!r}; {suggest(word, known)}")
    if action.kind == "attack" and action.targets not in ("foe", "downed foe"):
        raise ValueError(f"{title} is an attack, so it targets a foe; give it another `kind`")
    if isinstance(action, AreaAction):
        _vet_area(action)
    if isinstance(action, WeaponAction):
        if action.kind != "attack":
            raise ValueError(f"{title} is a WeaponAction, so its `kind` must be 'attack'")
        if not (isinstance(action.is_ranged, bool) and isinstance(action.damage_type, str)):
            raise ValueError(f"{title}.is_ranged must be True or False, and its `damage_type` text")
    # With an action that is free, a turn need never end.
    for key in ("cost",) if isinstance(action, AreaAction) else ("cost", "reach"):
        if type(getattr(action, key)) is not int or getattr(action, key) < 1:
            raise ValueError(f"{title}.{key} must be a whole number, and at least 1")
    for key in ("name", "detail"):
        if not isinstance(getattr(action, key, None), str):
            raise ValueError(f"{title} needs a `{key}` that is text")


def _vet_area(action: AreaAction) -> None:
    title = type(action).__name__
    _vet_methods(type(action), AreaAction, "perform")
    if action.shape not in SHAPES:
        hint = suggest(str(action.shape), SHAPES)
        raise ValueError(f"{title}.shape cannot be {action.shape!r}; {hint}")
    if type(action.size) is not int or not 1 <= action.size <= LARGEST_SHAPE:
        raise ValueError(f"{title}.size must be a whole number from 1 to {LARGEST_SHAPE}")
    if type(action.reach) is not int or action.reach < 0:
        raise ValueError(f"{title}.reach must be a whole number, and at least 0")
    if action.reach > 0 and action.shape in ("cone", "line"):
        raise ValueError(
            f"{title} is a {action.shape}, which starts at the unit; give its length as `size`, "
            "and no `reach`"
        )
    if action.targets not in ("foe", "ally"):
        raise ValueError(f"{title} is aimed at a point, so it targets 'foe' or 'ally'")


def vet_opportunity(action: Action) -> None:
    if isinstance(action, AreaAction) or action.targets in DOWNED:
        raise ValueError(
            f"`opportunity` cannot return {type(action).__name__}: "
            "it must be aimed at one foe that is standing"
        )


def _vet_extensions(kind: type[System], bases: tuple[type, ...]) -> None:
    """Vet a system that has any of some further bases. With none, it may use their names freely."""
    if not issubclass(kind, bases):
        return
    for base in bases:
        if issubclass(kind, base):
            _vet_methods(kind, base)
            continue
        for name in _methods(base):
            if callable(getattr(kind, name, None)):
                raise ValueError(
                    f"Affray never calls {kind.__name__}.{name} unless "
                    f"affray.homebrew.{base.__name__} is among its base classes"
                )


def _vet_hooks(kind: type[System]) -> None:
    if not issubclass(kind, Dying | TurnOrder):
        return
    known = [*_methods(Dying), *_methods(TurnOrder), *_methods(Morale) * issubclass(kind, Morale)]
    for name in dir(kind):
        if name[:3] == "on_" and name not in known and callable(getattr(kind, name)):
            raise _never_called(kind, name, known)


def _vet_specials(kind: type[System]) -> None:
    title = kind.__name__
    if issubclass(kind, Morale):
        _vet_methods(kind, Morale, "holds_morale", "chance_to_hold_morale")
    if issubclass(kind, AttackRolls):
        pair = ("ability_attack", "chance_of_ability_attack")
        if any(name in pair for name in overridden(kind, AttackRolls)):
            _vet_methods(kind, AttackRolls, *pair)
    for base, key in (
        (AttackRolls, "attack_rolls"),
        (AttackRolls, "defences"),
        (Drain, "drainable"),
    ):
        words: Any = getattr(kind, key) if issubclass(kind, base) else ()
        if not isinstance(words, list | tuple) or any(w != plain_word(str(w)) for w in words):
            raise ValueError(f"{title}.{key} must be a list of names like 'armour' or 'iron_will'")
    if issubclass(kind, Drain) and {"hp", "max_health", "weapon"} & {*kind.drainable}:
        raise ValueError(f"{title}.drainable lists stats, but not 'hp', 'max_health' or 'weapon'")
    if issubclass(kind, Concentration) and kind.concentration_save not in ("", *kind.saves):
        hint = suggest(kind.concentration_save, kind.saves)
        raise ValueError(f"{title}.concentration_save is none of its `saves`; {hint}")


def vet_system(kind: type[System]) -> None:
    title = kind.__name__
    for key, base, name in (("creature", CreatureBase, "Creature"), ("rulings", Model, "Model")):
        model = getattr(kind, key, None)
        if not (isinstance(model, type) and issubclass(model, base)):
            raise ValueError(f"{title}.{key} must be a subclass of affray.homebrew.{name}")
    for name, field in kind.rulings.model_fields.items():
        if field.is_required():
            raise ValueError(f"the ruling {name!r} of {title} needs a default")
    for key, sort in (("conditions", type), ("saves", str)):
        listed = getattr(kind, key)
        if not (isinstance(listed, list | tuple) and all(isinstance(x, sort) for x in listed)):
            what = "Trait classes" if sort is type else "names"
            raise ValueError(f"{title}.{key} must be a list of {what}")
    if type(kind.version) is not int:
        raise ValueError(f"{title}.version must be a whole number")
    for key in ("title", "author", "bestiary"):
        if not isinstance(getattr(kind, key), str):
            raise ValueError(f"{title}.{key} must be text")
    _vet_methods(kind, System, "stats", "actions", *["save", "chance_to_save"] * bool(kind.saves))
    _vet_extensions(kind, (Dying, TurnOrder))
    _vet_extensions(kind, _FOR_ABILITIES)
    _vet_hooks(kind)
    _vet_specials(kind)


def formulas_of(stats: Any) -> dict[str, Formula]:
    if not hasattr(stats, "items") or "hp" not in stats:
        raise ValueError("`stats` must return a dict with an 'hp'")
    for name, dice in stats.items():
        if not isinstance(dice, int | str):
            raise ValueError(f"the stat {name!r} must be a whole number or dice, not {dice!r:.100}")
    return {
        name: parse(dice if isinstance(dice, str) else int(dice)) for name, dice in stats.items()
    }
