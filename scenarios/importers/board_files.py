"""Filling in a scenario's `board.file`, and finding its `board.picture`."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationError

from affray.scenarios.boards import build_graph, rows_of
from affray.scenarios.importers import rock
from affray.scenarios.importers.maps import read_map
from affray.scenarios.library import merged
from affray.scenarios.outside import Opened, find_outside_files
from affray.scenarios.pictures import is_picture
from affray.scenarios.problems import Problem
from affray.scenarios.schema import OPENINGS, Board
from affray.scenarios.spelling import tidy
from affray.scenarios.walls import are_too_long, borders_along, lines_along
from affray.sim.spec.errors import InputError

Table = dict[str, Any]


class FilledIn(NamedTuple):
    warnings: list[Problem]
    notes: list[Problem]  # on what the import left out or guessed, which only `check` shows
    pictures: dict[int, Path]  # for each fight that has one: an image, or a map that holds one


def fill_in_boards(document: Table, scenario: Path | None, problems: list[Problem]) -> FilledIn:
    """Put each map file's content under the board's other keys."""
    later = document.get("then")
    fights = [document, *(later if isinstance(later, list) else [])]
    filled = FilledIn([], [], {})
    for number, fight in enumerate(fights):
        board = fight.get("board") if isinstance(fight, dict) else None
        if isinstance(board, dict):
            users = _fights_on_board(fights, number)
            owner = scenario  # the file that names the picture
            if "file" in board:
                path = _fill_in_map(fights, users, scenario, filled, problems)
                owner = scenario if "picture" in board else path
            _take_picture(fight["board"], users, owner, scenario, filled)
    return filled


def _beside(file: Path | None, name: str) -> Path:
    beside = Path(name) if file is None else file.parent / name
    return beside if os.path.lexists(beside) or not os.path.lexists(name) else Path(name)


def _fill_in_map(
    fights: list[Any],
    users: range,
    scenario: Path | None,
    filled: FilledIn,
    problems: list[Problem],
) -> Path:
    fight = fights[users[0]]
    name, key = str(fight["board"].pop("file")), f"{_prefix(users[0])}board.file"
    path = _beside(scenario, name)
    tilesets: dict[str, Path] = {}
    try:
        found = read_map(path, str(path), tilesets)
    except InputError as error:
        problems.append(Problem(key, str(error)))
        return path
    if found.backdrop is not None:
        filled.pictures.update(dict.fromkeys(users, path))
    fight["board"] = _laid_over(found.board, tidy(fight["board"], Board))
    notes = found.notes
    if not found.is_ours:
        notes = notes + _add_rock(fights, users, filled.warnings)
    for note in notes:
        # A tileset can go missing after the import, and the map's walls with it.
        said = filled.warnings if note.key == "tileset" else filled.notes
        said.append(Problem(key, str(note)))
    opened = [Opened(key, *each) for each in [(name, path), *tilesets.items()]]
    filled.warnings.extend(find_outside_files(scenario, opened))
    return path


def _take_picture(
    board: Table, users: range, owner: Path | None, scenario: Path | None, filled: FilledIn
) -> None:
    """A picture changes no battle, so one that cannot be shown gets only a warning."""
    if not isinstance(board.get("picture"), str):
        return
    name, key = board.pop("picture"), f"{_prefix(users[0])}board.picture"
    path = _beside(owner, name)
    for fight in users:
        filled.pictures.pop(fight, None)
    if not name:
        return
    if board.get("kind") == "areas":
        filled.warnings.append(Problem(key, "a board of areas is drawn without a picture"))
    elif not is_picture(path):
        why = "is no PNG, JPEG or WebP image" if os.path.exists(path) else "is not there"
        filled.warnings.append(Problem(key, f"{name!r} {why}, so the board is drawn without it"))
    else:
        filled.pictures.update(dict.fromkeys(users, path))
        filled.warnings.extend(find_outside_files(scenario, [Opened(key, name, path)]))


def _prefix(fight: int) -> str:
    return f"then.{fight - 1}." if fight else ""


def _fights_on_board(fights: list[Any], first: int) -> range:
    """A fight, and those after it that have no board of their own."""
    end = first + 1
    while end < len(fights) and isinstance(fights[end], dict) and not fights[end].get("board"):
        end += 1
    return range(first, end)


def _validated(written: Table) -> Board | None:
    """A board, or None if it has mistakes, which loading goes on to report."""
    try:
        return Board.model_validate(tidy(written, Board))
    except ValidationError:
        return None


def _laid_over(from_file: Table, own: Table) -> Table:
    """The file's board with the scenario's keys, whose lines replace the file's that they lie on.

    So a scenario can lock one of a map's doors, or wall up one of its windows.
    """
    written = merged(from_file, own)
    board, theirs = _validated(written), _validated(from_file)
    rows = [] if board is None or not own else rows_of(board)
    if board is None or theirs is None or not rows:
        return written
    size = len(rows[0]), len(rows)
    lines = [each.lines(key) for each in (board, theirs) for key in ("walls", *OPENINGS)]
    if any(are_too_long(each, *size) for each in lines):
        return written
    for key in OPENINGS:
        # Replacing a map's windows would leave holes in its walls. `doors` has always replaced.
        is_replaced = key in own and (key == "doors" or not own[key])
        if is_replaced or not theirs.lines(key):
            continue
        # A wall is usually drawn right through its doors.
        rivals = (*OPENINGS, "walls") if key == "windows" else OPENINGS
        taken = borders_along(
            [line for rival in rivals if rival in own for line in board.lines(rival)], *size
        )
        written[key] = list(own.get(key, ()))
        for line in theirs.lines(key):
            borders = borders_along([line], *size)
            is_whole = borders.isdisjoint(taken) and (borders or key == "doors")
            written[key] += [line] if is_whole else lines_along(borders - taken)
    return written


def _add_rock(fights: list[Any], users: range, warnings: list[Problem]) -> list[Problem]:
    """Fill in a board's rock, except where the scenario has put something. Return the notes."""
    fight = fights[users[0]]
    board = _validated(fight["board"])
    graph = None if board is None or board.kind == "areas" else build_graph(board, [])
    if board is None or graph is None:
        return []
    found = rock.survey(graph)
    part_of = {cell: part for part in found.rock for cell in part}
    named = [
        each
        for number in users
        for each in _places_in(fights[number], _prefix(number), number == 0)
    ]
    if users[0] > 0:
        named += _places_in({"tactics": fights[0].get("tactics")}, "", True)
    kept: set[rock.Part] = set()
    for key, (left, top), (right, bottom) in named:
        cells = [
            (x, y)
            for x in range(max(0, left), min(right + 1, graph.graph["columns"]))
            for y in range(max(0, top), min(bottom + 1, len(graph) // graph.graph["columns"]))
            if not graph.nodes[x, y]["ground"].blocked
        ]
        if cells and all(cell in part_of for cell in cells):
            kept |= {part_of[cell] for cell in cells}
            text = "this seems to be in the rock outside the map's rooms, so that is kept as floor"
            warnings.append(Problem(key, f"{text}; see `affray check --show`"))
    found = found._replace(
        outside=[part for part in found.outside if part not in kept],
        pillars=[part for part in found.pillars if part not in kept],
    )
    fight["board"] = rock.with_rock(fight["board"], board, found.rock)
    return rock.notes_on(found)


def _places_in(
    table: object, prefix: str, is_first: bool
) -> Iterator[tuple[str, rock.Square, rock.Square]]:
    """Each cell or zone that a fight names, as its key and two opposite corners."""
    if isinstance(table, list):
        table = dict(enumerate(table))
    for name, value in table.items() if isinstance(table, dict) else ():
        key = f"{prefix}{name}"
        is_a_list = name in ("zone", "hold", "reach", "exits") and isinstance(value, list)
        listed = value if is_a_list else [value] * (name == "at")
        cells = [cell for cell in map(_cell, listed) if cell is not None]
        if name == "zone" and len(cells) == 2:
            (left, right), (top, bottom) = (sorted(ends) for ends in zip(*cells, strict=True))
            yield key, (left, top), (right, bottom)
        elif cells:
            yield from ((key, cell, cell) for cell in cells)
        elif not (is_first and name in ("then", "creatures")):
            yield from _places_in(value, f"{key}.", False)


def _cell(written: object) -> rock.Square | None:
    match tidy(written, list[int]):
        case [int(column), int(row)]:
            return column, row
    return None
