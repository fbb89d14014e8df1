"""Finding the mistakes in a user's classes before any battle is played. Each is a ValueError."""

from __future__ import annotations

from difflib import get_close_matches
from inspect import isfunction
from typing import Any

from affray.sim.dice.notation import Formula, parse
from affray.sim.homebrew.bases import Action, System, Trait
from affray.sim.spec.creature_schema import CreatureBase
from affray.sim.spec.schema import Model, suggest

_KINDS = ("attack", "control", "support", "heal", "defend", "prepare")
_TARGETS = ("foe", "ally", "self")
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
            raise ValueError(
                f"Affray never calls {kind.__name__}.{name}; {suggest(name, known)} "
                "(start a helper's name with _)"
            )
    for name in required:
        if name not in own:
            raise ValueError(f"{kind.__name__} needs a `{name}` method")
    for name in own:
        if not callable(getattr(kind, name)):
            raise ValueError(f"{kind.__name__}.{name} must be a method")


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
    if action.kind == "attack" and action.targets != "foe":
        raise ValueError(f"{title} is an attack, so it targets a foe; give it another `kind`")
    for key in ("cost", "reach"):  # with an action that is free, a turn need never end
        if type(getattr(action, key)) is not int or getattr(action, key) < 1:
            raise ValueError(f"{title}.{key} must be a whole number, and at least 1")
    for key in ("name", "detail"):
        if not isinstance(getattr(action, key, None), str):
            raise ValueError(f"{title} needs a `{key}` that is text")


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


def formulas_of(stats: Any) -> dict[str, Formula]:
    if not hasattr(stats, "items") or "hp" not in stats:
        raise ValueError("`stats` must return a dict with an 'hp'")
    for name, dice in stats.items():
        if not isinstance(dice, int | str):
            raise ValueError(f"the stat {name!r} must be a whole number or dice, not {dice!r:.100}")
    return {
        name: parse(dice if isinstance(dice, str) else int(dice)) for name, dice in stats.items()
    }
