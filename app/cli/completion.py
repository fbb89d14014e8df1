"""What the Tab key offers for an argument. Nothing here may import a slow library."""

import glob
import os
from importlib.resources import files

_EDITIONS = ("srd5-2014", "srd5-2024")  # asking the systems would load them


def systems() -> list[str]:
    from affray.sim.spec import plugins

    return [*_bundled("bestiaries"), *plugins.names(plugins.SYSTEMS)]


def systems_and_editions() -> list[str]:
    return [*systems(), *_EDITIONS]


def scenarios(incomplete: str) -> list[str]:
    return _with_files(_bundled("bundled"), incomplete)


def sources(incomplete: str) -> list[str]:
    return _with_files([*systems_and_editions(), *_bundled("bundled")], incomplete)


def _bundled(folder: str) -> list[str]:
    found = (each.name for each in files("affray.scenarios").joinpath(folder).iterdir())
    return sorted(name.removesuffix(".toml") for name in found if name.endswith(".toml"))


def _with_files(names: list[str], incomplete: str) -> list[str]:
    """The names that match, and the files that match too.

    If no name matches, nothing is offered. The shell then completes the path itself, which it does
    better: it quotes spaces, expands `~` and goes on into folders.
    """
    matching = [name for name in names if name.startswith(incomplete)]
    paths = sorted(glob.glob(f"{glob.escape(incomplete)}*")) if matching else []
    return [*matching, *(path + os.sep * os.path.isdir(path) for path in paths)]
