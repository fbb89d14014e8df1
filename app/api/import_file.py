"""`affray.import_file`: creatures or a map from another program, as a file of ours."""

from __future__ import annotations

import os
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa
from rich.console import Group, RenderableType
from rich.text import Text

from affray import rules
from affray.results.display import Displayable, in_plain_text, printable, text_table
from affray.results.wording import plural
from affray.scenarios import files, syntaxes
from affray.scenarios.garbage import gc_paused
from affray.scenarios.importers.accounts import account_of
from affray.scenarios.importers.bestiaries import read_sources
from affray.scenarios.importers.columns import FIFTH_EDITION
from affray.scenarios.importers.commented import write_bestiary
from affray.scenarios.importers.maps import import_map, is_map
from affray.scenarios.importers.screening import leave_out_mistakes
from affray.scenarios.importers.sheets import WORKBOOK_SUFFIXES
from affray.scenarios.importers.sources import Source, find_sources
from affray.scenarios.pictures import as_webp
from affray.scenarios.problems import Problem, refuse
from affray.scenarios.starters import check_board, starter
from affray.sim.spec.errors import InputError
from affray.sim.spec.schema import AnySystem

_NOTES = pa.schema([("where", pa.string()), ("note", pa.string())])
_WIDTH = 100


@dataclass(frozen=True)
class Imported(Displayable):
    """An imported bestiary or map, with what plays of each creature, and what was left out."""

    heading: str
    document: dict[str, Any] = field(repr=False)
    text: str = field(repr=False)
    notes: pa.Table = field(repr=False)  # what was left out or guessed
    path: Path | None
    creatures: list[dict[str, Any]] = field(repr=False, default_factory=list)
    left_out: list[dict[str, str]] = field(repr=False, default_factory=list)

    @property
    def summary(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "system": self.document.get("system"),
            "path": None if self.path is None else str(self.path),
            "creatures": self.creatures,
            "left_out": self.left_out,
            "notes": self.notes.to_pylist(),
            "document": self.document,
        }

    def _opening(self) -> RenderableType:
        heading = Text(printable(self.heading))
        return Group(heading, "", text_table(self.notes)) if len(self.notes) else heading

    def _accounts(self) -> list[str]:
        lines = [line for each in self.creatures for line in _account_in_words(each)]
        if self.creatures and self.left_out:  # or a long list would hide it
            places = list(dict.fromkeys(printable(each["where"]) for each in self.left_out))
            lines += ["", *textwrap.wrap(f"Left out, as said above: {'; '.join(places)}", _WIDTH)]
        return lines

    def __rich__(self) -> RenderableType:
        lines = self._accounts()
        return Group(self._opening(), Text("\n".join(lines))) if lines else self._opening()

    def __str__(self) -> str:  # Rich takes seconds over thousands of creatures
        return "\n".join([in_plain_text(self._opening()), *self._accounts()])


def _account_in_words(creature: dict[str, Any]) -> Iterator[str]:
    by_reason: dict[str, list[str]] = {}
    for each in creature["not_played"]:
        by_reason.setdefault(each["text"], []).append(each["name"])
    rows = {
        "Plays": [", ".join(creature["played"]) or "its numbers"],
        "Approximate": [f"{each['name']}: {each['text']}" for each in creature["approximate"]],
        "Not played": [f"{', '.join(names)}. {why}" for why, names in by_reason.items()],
    }
    yield from ("", printable(creature["name"]))
    for label, texts in rows.items():
        for place, text in enumerate(texts):
            first = f"  {'' if place else label:<13}"
            yield from textwrap.wrap(
                printable(text), _WIDTH, initial_indent=first, subsequent_indent=" " * 17
            )


class _Result(NamedTuple):
    what: str
    document: dict[str, Any]
    text: str
    notes: list[Problem]
    creatures: list[dict[str, Any]]
    left_out: list[Problem]
    picture: bytes | None = None


def import_file(
    file: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    *,
    system: str | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
) -> Imported:
    """Read stat blocks, Cairn's stat lines, spreadsheets, or one map, and write `out`.

    `file` is a file, a folder, "-" for standard input, or a list of those.
    A spreadsheet needs its `system`. With one, a map becomes a whole scenario to start from.
    """
    names = [file] if isinstance(file, str | os.PathLike) else list(file)
    loaded = None if system is None else rules.load(system)
    passed_over: list[Problem] = []
    sources = find_sources(names, passed_over)
    if out is not None:
        _check_out(out, overwrite, sources)
    syntax = syntaxes.TOML if out is None else syntaxes.syntax_of(Path(out))
    title, path = sources[0] if len(sources) == 1 else (f"{len(sources):,} files", None)
    is_a_map = path is not None and is_map(path, title)
    if encoding is not None and path and (is_a_map or sources[0].suffix in WORKBOOK_SUFFIXES):
        raise InputError(f"--encoding: a {path.suffix} file says how it is encoded; leave this out")
    beside = None if out is None else Path(out).with_suffix(".webp")
    if path is not None and is_a_map:
        result = _import_map(path, title, loaded, syntax, beside)
    else:
        result = _import_creatures(sources, loaded, encoding, syntax)
    where = "" if out is None else f", written to {out}"
    if beside is not None and result.picture is not None:
        where += f", with its picture in {files.write(beside, result.picture, overwrite)}"
    written = None if out is None else files.write(out, result.text.encode(), overwrite)
    heading = f"{title}: {result.what}{where}."
    notes = [(key, f"left out: {text}") for key, text in result.left_out]
    notes += [*passed_over, *result.notes]
    table = pa.Table.from_pylist(
        [{"where": printable(key), "note": printable(text)} for key, text in notes], _NOTES
    )
    left_out = [{"where": key, "text": text} for key, text in result.left_out]
    return Imported(
        heading, result.document, result.text, table, written, result.creatures, left_out
    )


def _check_out(out: str | os.PathLike[str], overwrite: bool, sources: list[Source]) -> None:
    if Path(out).suffix.lower() not in syntaxes.SUFFIXES:
        raise InputError(f"--out: end its name in one of: {', '.join(syntaxes.SUFFIXES)}")
    for name, path in sources if os.path.exists(out) else ():
        if path is not None and os.path.exists(path) and path.samefile(out):
            raise InputError(f"--out: that is {name} itself; choose another")
    files.check_free(out, overwrite)


def _import_map(
    path: Path, source: str, system: AnySystem | None, syntax: syntaxes.Syntax, beside: Path | None
) -> _Result:
    """`beside` is the file that the map's picture would go in."""
    board, notes, _, backdrop = import_map(path, source)
    graph = check_board(board, source)
    columns = graph.graph["columns"]
    rows = len(graph) // columns
    picture = as_webp(path, columns, rows) if backdrop and beside else None
    document = {"board": board} if system is None else starter(system, board, graph)
    if picture and beside:
        document["board"] = document["board"] | {"picture": beside.name}
    what = f"a board of {columns} x {rows}"
    return _Result(what, document, syntax.write(document), notes, [], [], picture)


@gc_paused()
def _import_creatures(
    sources: list[Source], system: AnySystem | None, encoding: str | None, syntax: syntaxes.Syntax
) -> _Result:
    loaded, bestiary, bad_files = read_sources(sources, system, encoding)
    creatures, notes = bestiary.found
    accounts: dict[str, dict[str, Any]] = {}

    def keep(name: str, model: Any) -> None:
        account = account_of(creatures[name], model, bestiary.passages.get(name, ()), loaded)
        accounts[name] = {"name": name, "where": bestiary.places[name]} | account

    left_out = bad_files + leave_out_mistakes(bestiary, loaded, keep)
    if bestiary.problems or not creatures:
        title = sources[0].name if len(sources) == 1 else "the import"
        raise refuse(title, bestiary.problems + left_out, is_ours=False)
    document = {"system": loaded.name, "creatures": creatures}
    what = f"{plural(len(creatures), 'creature')} for {loaded.title}"
    what += f", and {len(bestiary.mistakes)} left out for mistakes" * bool(bestiary.mistakes)
    what += f", and {plural(len(bad_files), 'file')} left out" * bool(bad_files)
    if loaded.name == FIFTH_EDITION:
        text = write_bestiary(document, bestiary.passages, syntax)
    else:
        text = syntax.write(document)
    if len(text.encode()) > syntax.largest:
        fix = f"it can be written as {syntax.name} only up to {syntax.largest:,} bytes"
        raise InputError(f"the bestiary would be too large to load: {fix}; import fewer at a time")
    return _Result(what, document, text, notes, [accounts[name] for name in creatures], left_out)
