"""The rule systems, each loaded only when a scenario names it."""

from importlib import import_module

from affray.sim.errors import InputError
from affray.sim.schema import AnySystem, suggest

NAMES = ("heroes3d6", "rhod", "shroud", "terra", "winterdawn")


def load(name: str) -> AnySystem:
    if name not in NAMES:
        raise InputError(f"unknown system {name!r}; {suggest(name, NAMES)}")
    system: AnySystem = import_module(f"affray.rules.{name}.system").SYSTEM
    return system
