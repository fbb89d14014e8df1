"""`affray.new`: a scenario or a spreadsheet to start from."""

from __future__ import annotations

import os
import tomllib
from pathlib import Path

from affray import rules
from affray.scenarios import files, syntaxes
from affray.scenarios.importers.sheets import SHEET_SUFFIXES, write_sheet
from affray.scenarios.importers.spreadsheets import rows_of
from affray.scenarios.library import Library
from affray.scenarios.starters import check_board, starter
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import AnySystem

_FIELD = {"kind": "grid", "size": [14, 7]}


def new(system: str, out: str | os.PathLike[str] | None = None, *, overwrite: bool = False) -> str:
    """Return a scenario that runs as it is, and write it to `out` in that name's syntax.

    If `out` names a spreadsheet, that gets the system's bestiary instead, ready to import.
    """
    loaded = rules.load(system)
    suffix = ".toml" if out is None else Path(out).suffix.lower()
    if suffix in SHEET_SUFFIXES[:3]:
        library = Library({"system": loaded.name}, None, loaded.name)
        rows = rows_of(
            {name: library.creature(name) for name in library.sections["creatures"]}, loaded
        )
        text, content = write_sheet(rows, ".csv").decode("utf-8-sig"), write_sheet(rows, suffix)
    elif suffix in syntaxes.SUFFIXES:
        text = _scenario(loaded)
        text = text if suffix == ".toml" else syntaxes.SUFFIXES[suffix].write(tomllib.loads(text))
        content = text.encode()
    else:
        raise InputError(
            f"--out: end its name in one of: {', '.join([*syntaxes.SUFFIXES, *SHEET_SUFFIXES[:3]])}"
        )
    if out is not None:
        files.write(out, content, overwrite)
    return text


def _scenario(system: AnySystem) -> str:
    if system.homebrew is None:
        return rules.read_own(system, "template.toml")
    return syntaxes.TOML.write(starter(system, _FIELD, check_board(_FIELD, system.name)))
