"""Reading any kind of map file, and filling in a scenario's `board.file`."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from affray.scenarios import files, syntaxes
from affray.scenarios.importers.notes import Found
from affray.scenarios.library import merged
from affray.scenarios.outside import Opened, find_outside_files
from affray.scenarios.problems import Problem
from affray.sim.spec.errors import InputError

MAP_SUFFIXES = (".dd2vtt", ".uvtt", ".df2vtt", ".tmj", ".tmx", ".json")
LARGEST_MAP = 300_000_000  # most of which is its picture


def read_map(path: Path, source: str, tilesets: dict[str, Path] | None = None) -> Found:
    """Read a map as a `[board]`. Other files read go in `tilesets`, as the map names them."""
    from affray.scenarios.importers import tiled, tiled_xml, uvtt

    suffix = path.suffix.lower()
    if suffix == ".tmx":
        return tiled.board_of(tiled_xml.read(path, source), path, source, tilesets)
    if suffix in MAP_SUFFIXES:
        content = files.read_json(path, source, LARGEST_MAP)
    elif suffix in syntaxes.SUFFIXES:
        content = files.read(path, source)
    else:
        raise InputError(f"{source}: a map's name ends in one of: {', '.join(MAP_SUFFIXES)}")
    keys = content if isinstance(content, dict) else {}
    if "resolution" in keys:
        return uvtt.board_of(content, source)
    if "layers" in keys:
        return tiled.board_of(content, path, source, tilesets)
    if isinstance(keys.get("board"), dict) and "file" not in keys["board"]:
        return Found(keys["board"], [])
    raise InputError(f"{source}: this is no Universal VTT or Tiled map, and has no board of ours")


def fill_in_boards(
    document: dict[str, Any], scenario: Path | None, problems: list[Problem]
) -> list[Problem]:
    """Put each map file's content under the board's other keys, and return the notes on them."""
    later = document.get("then")
    fights = {f"then.{n}.": each for n, each in enumerate(later if isinstance(later, list) else [])}
    notes = []
    for prefix, fight in {"": document, **fights}.items():
        board = fight.get("board") if isinstance(fight, dict) else None
        if not (isinstance(board, dict) and "file" in board):
            continue
        name, key = str(board.pop("file")), f"{prefix}board.file"
        beside = Path(name) if scenario is None else scenario.parent / name
        path = beside if os.path.lexists(beside) or not os.path.lexists(name) else Path(name)
        tilesets: dict[str, Path] = {}
        try:
            found = read_map(path, str(path), tilesets)
        except InputError as error:
            problems.append(Problem(key, str(error)))
            continue
        fight["board"] = merged(found.content, board)
        notes += [Problem(key, str(note)) for note in found.notes]
        opened = [Opened(key, *each) for each in [(name, path), *tilesets.items()]]
        notes += find_outside_files(scenario, opened)
    return notes
