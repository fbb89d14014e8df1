"""Finding the mistakes in a user's classes before any battle is played. Each is a ValueError."""

from __future__ import annotations

from difflib import get_close_matches
from inspect import isfunction
from typing import Any

from affray.sim.board.shapes import LARGEST_SHAPE, SHAPES
from affray.sim.dice.notation import Formula, parse
from affray.sim.homebrew.bases import Action, System, Trait
from affray.sim.homebrew.extensions import AreaAction, Dying, TurnOrder
from affray.sim.spec.creature_schema import CreatureBase
from affray.sim.spec.schema import Model, suggest

_KINDS = ("attack", "control", "support", "heal", "defend", "prepare")
DOWNED = ("downed foe", "downed ally")
_TARGETS = ("foe", "ally", "self", *DOWNED)
_A_SLIP = 0.85  # how like a method's name another must be to be taken for a misspelling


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


def _vet_extensions(kind: type[System]) -> None:
    """Vet a system that has either further base. With neither, it may use their names freely."""
    if not issubclass(kind, Dying | TurnOrder):
        return
    for base in (Dying, TurnOrder):
        if issubclass(kind, base):
            _vet_methods(kind, base)
            continue
        for name in _methods(base):
            if callable(getattr(kind, name, None)):
                raise ValueError(
                    f"Affray never calls {kind.__name__}.{name} unless "
                    f"affray.homebrew.{base.__name__} is among its base classes"
                )
    known = [*_methods(Dying), *_methods(TurnOrder)]
    for name in dir(kind):
        if name[:3] == "on_" and name not in known and callable(getattr(kind, name)):
            raise _never_called(kind, name, known)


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
    _vet_extensions(kind)


def formulas_of(stats: Any) -> dict[str, Formula]:
    if not hasattr(stats, "items") or "hp" not in stats:
        raise ValueError("`stats` must return a dict with an 'hp'")
    for name, dice in stats.items():
        if not isinstance(dice, int | str):
            raise ValueError(f"the stat {name!r} must be a whole number or dice, not {dice!r:.100}")
    return {
        name: parse(dice if isinstance(dice, str) else int(dice)) for name, dice in stats.items()
    }
