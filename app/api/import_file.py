"""`affray.import_file`: a bestiary or a map from another program, as a file of ours."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
from rich.console import Group, RenderableType
from rich.text import Text

from affray import rules
from affray.results.display import Displayable, text_table
from affray.results.wording import plural
from affray.scenarios import files, syntaxes
from affray.scenarios.importers import cairn, spreadsheets
from affray.scenarios.importers.maps import MAP_SUFFIXES, import_map
from affray.scenarios.importers.notes import Bestiary
from affray.scenarios.importers.screening import leave_out_mistakes
from affray.scenarios.importers.sheets import SHEET_SUFFIXES
from affray.scenarios.problems import Problem, refuse
from affray.scenarios.starters import check_board, starter
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import AnySystem

_TEXT_SUFFIXES = (".md", ".markdown", ".txt", ".text", "")
_NOTES = pa.schema([("where", pa.string()), ("note", pa.string())])


@dataclass(frozen=True)
class Imported(Displayable):
    """An imported bestiary or map, with notes on what was left out or guessed."""

    heading: str
    document: dict[str, Any] = field(repr=False)
    text: str = field(repr=False)
    notes: pa.Table = field(repr=False)  # what was left out or guessed
    path: Path | None

    def __rich__(self) -> RenderableType:
        heading = Text(self.heading)
        return Group(heading, "", text_table(self.notes)) if len(self.notes) else heading


def import_file(
    file: str | os.PathLike[str],
    *,
    system: str | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
) -> Imported:
    """Read a spreadsheet, Cairn's stat lines, or a Universal VTT or Tiled map, and write `out`.

    A spreadsheet needs its `system`. With one, a map becomes a whole scenario to start from.
    """
    path, source = Path(file), str(file)
    loaded = None if system is None else rules.load(system)
    if out is not None and Path(out).suffix.lower() not in syntaxes.SUFFIXES:
        raise InputError(f"--out: end its name in one of: {', '.join(syntaxes.SUFFIXES)}")
    if out is not None and os.path.exists(out) and os.path.exists(path) and path.samefile(out):
        raise InputError(f"--out: that is {source} itself; choose another")
    if encoding is not None and path.suffix.lower() in (*MAP_SUFFIXES, ".xlsx", ".xlsm"):
        raise InputError(f"--encoding: a {path.suffix} file says how it is encoded; leave this out")
    if path.suffix.lower() in MAP_SUFFIXES:
        board, notes, *_ = import_map(path, source)
        graph = check_board(board, source)
        document = {"board": board} if loaded is None else starter(loaded, board, graph)
        columns = graph.graph["columns"]
        what = f"a board of {columns} x {len(graph) // columns}"
    else:
        loaded, bestiary = _read_creatures(path, source, loaded, encoding)
        creatures, notes = bestiary.found
        document = {"system": loaded.name, "creatures": creatures}
        what = f"{plural(len(creatures), 'creature')} for {loaded.title}"
        what += f", and {len(bestiary.mistakes)} left out for mistakes" * bool(bestiary.mistakes)
    text = (syntaxes.TOML if out is None else syntaxes.syntax_of(Path(out))).write(document)
    written = None if out is None else files.write(out, text.encode(), overwrite)
    heading = f"{source}: {what}{'' if out is None else f', written to {out}'}."
    table = pa.Table.from_pylist([{"where": key, "note": text} for key, text in notes], _NOTES)
    return Imported(heading, document, text, table, written)


def _read_creatures(
    path: Path, source: str, system: AnySystem | None, encoding: str | None
) -> tuple[AnySystem, Bestiary]:
    suffix = path.suffix.lower()
    if suffix in _TEXT_SUFFIXES and (system is None or system.name == "terra"):
        system = rules.load("terra")
        text = files.decode(files.read_bytes(path, source), source, encoding)
        bestiary = cairn.creatures_in(text)
        hint = "a stat line reads: 4 HP, 8 STR, bite (d6)"
        if suffix == ".txt" and not bestiary.found.content:
            with suppress(InputError):  # a spreadsheet may be saved as text too
                bestiary = spreadsheets.read_bestiary(path, source, system, encoding)
    elif suffix in (*SHEET_SUFFIXES, ".txt") and system is not None:
        bestiary = spreadsheets.read_bestiary(path, source, system, encoding)
        hint = "add a row for each under the headings"
    elif suffix in SHEET_SUFFIXES:
        raise InputError(f"--system: say whose creatures these are: {', '.join(rules.all_names())}")
    elif suffix in _TEXT_SUFFIXES:
        raise InputError("--system: Cairn's stat lines become creatures of terra alone")
    else:
        known = ", ".join([*SHEET_SUFFIXES, ".md", ".txt", *MAP_SUFFIXES])
        raise InputError(f"{source}: cannot import this kind of file; save it as one of: {known}")
    left_out = leave_out_mistakes(bestiary, system)
    if bestiary.problems or (left_out and not bestiary.found.content):
        raise refuse(source, bestiary.problems + left_out)
    if not bestiary.found.content:
        raise InputError(f"{source}: no creature was found; {hint}")
    bestiary.found.notes[:0] = [Problem(key, f"left out: {text}") for key, text in left_out]
    return system, bestiary
