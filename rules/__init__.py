"""The rule systems, each loaded only when a scenario names it."""

from importlib import import_module

from affray.sim.schema import AnySystem

NAMES = ("heroes3d6", "rhod", "shroud", "terra", "winterdawn")


def load(name: str) -> AnySystem:
    system: AnySystem = import_module(f"affray.rules.{name}.system").SYSTEM
    return system
