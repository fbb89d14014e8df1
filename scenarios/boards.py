"""Building a graph from a scenario's `[board]`."""

from __future__ import annotations

from collections.abc import Collection
from itertools import chain

from affray.scenarios import schema
from affray.scenarios.problems import Problem
from affray.scenarios.walls import TOO_LONG, are_too_long, borders_along, doors_along
from affray.sim.board.cells import FULL_COVER, GRID, HEX, Ground
from affray.sim.spec.graphs import Border, Graph, Place, area_graph, cell_graph, divide
from affray.sim.spec.schema import suggest

_STANDARD_LEGEND = {".": schema.Symbol(), "#": schema.Symbol(wall=True)}
_FOREIGN_KEYS = {
    "grid": ("areas",),
    "hex": ("areas", "walls", *schema.OPENINGS),
    "areas": ("size", "map", "legend", "walls", *schema.OPENINGS),
}


def build_graph(board: schema.Board, problems: list[Problem]) -> Graph | None:
    """The board's graph, or None if it has mistakes, which are added to `problems`."""
    known = len(problems)
    foreign = _FOREIGN_KEYS[board.kind]
    problems += [
        Problem(f"board.{key}", _foreign_key(board.kind, key))
        for key in foreign
        if getattr(board, key)
    ]
    exits = None if board.exits is None else [as_place(place) for place in board.exits]
    graph = (
        _areas(board, exits, problems) if board.kind == "areas" else _cells(board, exits, problems)
    )
    if graph is None or len(problems) > known:
        return None
    for index, place in enumerate(exits or ()):
        check_place(graph, place, f"board.exits.{index}", problems)
    return graph


def _foreign_key(kind: str, key: str) -> str:
    if (kind, key) == ("areas", "windows"):
        return 'among areas, a window belongs to an area: areas.hall.windows = ["yard"]'
    return f"a board of kind {kind!r} has no {key!r}; take it out"


def as_place(written: str | list[int]) -> Place:
    return written if isinstance(written, str) else (written[0], written[1])


def check_place(graph: Graph, place: Place, key: str, problems: list[Problem]) -> bool:
    """Whether a unit can stand at a place."""
    if place in graph and not graph.nodes[place]["ground"].blocked:
        return True
    last = list(graph)[-1]
    if place in graph:
        text = f"{list(place)} is blocked; choose an open cell"
    elif isinstance(last, str):
        names = [str(name) for name in graph]
        text = (
            f"there is no area {place!r}; {suggest(place, names)}"
            if isinstance(place, str)
            else f"this board has areas, so name one: {', '.join(names)}"
        )
    elif isinstance(place, str):
        text = f"this board has cells, so write [column, row], not {place!r}"
    else:
        text = f"{list(place)} is off the board, which runs from [0, 0] to {list(last)}"
    problems.append(Problem(key, text))
    return False


def _ground(model: schema.GroundKeys, board: schema.Board) -> Ground:
    cover = schema.COVERS[model.cover]
    # Among cells, full cover is a wall; an area with it can still be entered.
    is_wall = isinstance(model, schema.Symbol) and (model.wall or cover == FULL_COVER)
    ground = Ground(
        blocked=is_wall or (isinstance(model, schema.Symbol) and model.blocked),
        opaque=is_wall or model.opaque,
        terrain=schema.TERRAINS[model.terrain],
        difficulty=model.difficulty or 0,
        cover=0 if is_wall else cover,
        light=schema.LIGHTS[model.light or board.light],
        height=model.height,
        airless=model.airless,
        water=model.water,
        capacity=model.capacity or 0,
        environment=model.environment or "",
        low_ceiling=bool(board.low_ceiling if model.low_ceiling is None else model.low_ceiling),
    )
    ground.is_harmful = model.damage is not None
    return ground


def _areas(
    board: schema.Board, exits: Collection[Place] | None, problems: list[Problem]
) -> Graph | None:
    if not board.areas:
        problems.append(Problem("board.areas", "add at least one area, such as areas.hall = {}"))
        return None
    if len(board.areas) > schema.MOST_AREAS:
        text = f"there are {len(board.areas):,} areas; the most is {schema.MOST_AREAS:,}"
        problems.append(Problem("board.areas", text))
        return None
    links, windows = (_joined(board, what, problems) for what in ("link", "window"))
    linked = set(map(frozenset, links))
    problems += [
        Problem(
            f"board.areas.{name}.windows",
            f"a link also joins it to {other!r}, and already lets sight through; keep one",
        )
        for name, other in windows
        if frozenset((name, other)) in linked
    ]
    grounds = {name: _ground(area, board) for name, area in board.areas.items()}
    return area_graph(grounds, links, exits, windows)


def _joined(board: schema.Board, what: str, problems: list[Problem]) -> list[tuple[str, str]]:
    """The pairs of areas that a "link" or a "window" joins."""
    pairs = []
    for name, area in board.areas.items():
        for other in getattr(area, f"{what}s") or ():
            key = f"board.areas.{name}.{what}s"
            if other not in board.areas:
                problems.append(
                    Problem(key, f"there is no area {other!r}; {suggest(other, board.areas)}")
                )
            elif other == name:
                verb = "link" if what == "link" else "have a window"
                problems.append(
                    Problem(key, f"an area cannot {verb} to itself; take the {what} out")
                )
            else:
                pairs.append((name, other))
    return pairs


def _cells(
    board: schema.Board, exits: Collection[Place] | None, problems: list[Problem]
) -> Graph | None:
    legend = {
        symbol: _ground(model, board) for symbol, model in (_STANDARD_LEGEND | board.legend).items()
    }
    found = [
        Problem(f"board.legend.{symbol}", "a legend's key is one character other than a space")
        for symbol in legend
        if len(symbol) != 1 or symbol.isspace()
    ]
    rows = rows_of(board)
    if board.map is not None:
        found += _map_problems(rows, legend, board.size)
    elif board.size is None:
        found.append(Problem("board", "add a size = [columns, rows], or draw a map"))
    if found:
        problems += found
        return None
    size = len(rows[0]), len(rows)
    if are_too_long(chain(board.walls, *map(board.lines, schema.OPENINGS)), *size):
        problems.append(Problem("board.walls", TOO_LONG))
        return None
    kind = HEX if board.kind == "hex" else GRID
    graph = cell_graph(kind, [[legend[symbol] for symbol in row] for row in rows], exits)
    openings = _openings(board, size, problems)
    divide(
        graph,
        borders_along(board.walls, *size),
        doors_along(board.doors, *size),
        open_doors=openings["open_doors"],
        locked_doors=openings["locked_doors"],
        windows=openings["windows"],
    )
    return graph


def rows_of(board: schema.Board) -> list[str]:
    """The symbol of each square or hex."""
    if board.map is not None:
        # Spaces only lay the map out, so hexes may be drawn staggered.
        return ["".join(line.split()) for line in board.map.splitlines() if line.strip()]
    return [] if board.size is None else ["." * board.size[0]] * board.size[1]


def _openings(
    board: schema.Board, size: tuple[int, int], problems: list[Problem]
) -> dict[str, set[Border]]:
    """The borders of each kind of opening. No border may have two kinds."""
    found: dict[str, set[Border]] = {key: set() for key in schema.OPENINGS}
    for key in schema.OPENINGS if board.kind == "grid" else ():
        for index, line in enumerate(board.lines(key)):
            borders = borders_along([line], *size)
            # Stored scenarios may have such a line among their doors.
            if not borders and key != "doors":
                text = "this line parts no two squares; draw it between them, inside the board"
                problems.append(Problem(f"board.{key}.{index}", text))
            for other in found:
                if other != key and (shared := borders & found[other]):
                    one, beyond = map(list, min(shared))
                    text = f"a line of {other!r} is also between {one} and {beyond}; keep one"
                    problems.append(Problem(f"board.{key}.{index}", text))
            found[key] |= borders
    return found


def _map_problems(
    rows: list[str], legend: Collection[str], size: list[int] | None
) -> list[Problem]:
    if not rows:
        return [Problem("board.map", "the map is empty; draw rows of . for floor and # for wall")]
    width = len(rows[0])
    if max(width, len(rows)) > schema.MOST_CELLS_A_SIDE:
        return [Problem("board.map", f"make it at most {schema.MOST_CELLS_A_SIDE} cells each way")]
    problems = [
        Problem(
            "board.map", f"row {number} has {len(row)} cells and row 0 has {width}; make them equal"
        )
        for number, row in enumerate(rows)
        if len(row) != width
    ]
    problems += [
        Problem("board.map", f'{symbol!r} is not in the legend; add legend."{symbol}" = {{ ... }}')
        for symbol in dict.fromkeys("".join(rows))
        if symbol not in legend
    ]
    if size is not None and size != [width, len(rows)]:
        problems.append(
            Problem("board.size", f"the map is {[width, len(rows)]}; take the size out")
        )
    return problems
