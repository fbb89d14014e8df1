"""`affray.new`: a commented scenario to start from."""

from __future__ import annotations

from importlib.resources import files

from affray import rules


def new(system: str) -> str:
    """The text of a scenario that runs as it is."""
    rules.load(system)
    return files(f"affray.rules.{system}").joinpath("template.toml").read_text("utf-8")
