"""Tiled maps. A tile is floor unless it, its layer or an object over it says otherwise."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from string import ascii_letters, digits
from typing import Any

import numpy as np

from affray.scenarios import files, schema
from affray.scenarios.importers import tiled_xml
from affray.scenarios.importers.notes import Found
from affray.scenarios.importers.tiled_geometry import Place, centre_of, outline_of, placing
from affray.scenarios.importers.tiled_layers import TILE_BITS, Layer, TiledMap, Tileset, tiles_of
from affray.scenarios.importers.tiled_meanings import Meaning, meaning_of, opening_of
from affray.scenarios.problems import Problem, refuse_key
from affray.scenarios.toml_layout import write_value
from affray.scenarios.walls import TOO_LONG, are_too_long, borders_along, lines_along
from affray.sim.spec.errors import InputError
from affray.sim.spec.graphs import Border

_ORIENTATIONS = {"orthogonal": "grid", "isometric": "grid", "staggered": "grid", "hexagonal": "hex"}
_SYMBOLS = ascii_letters + digits + "".join(map(chr, range(0x3B1, 0x3CA)))
_MOST_PLAIN_KINDS = 26  # with a symbol of their own, for the user to give a meaning
_MOST_TILES_IN_ALL = 5_000_000
_MOST_SHAPE_TESTS = 200_000_000


class MapReader:
    def __init__(self, drawn: TiledMap, path: Path, source: str) -> None:
        self.drawn = drawn
        self.source = source
        self.notes: list[Problem] = []
        self.lost: list[str] = []  # properties with our names, but values of another game's
        self.tile_meanings: dict[int, Meaning] = {}
        self.alignments = {0: "unspecified"}  # by each tileset's first tile
        self.tileset_files: dict[str, Path] = {}
        for tileset in drawn.tilesets:
            self._read_tileset(tileset, path)
        self.layers = list(_flattened(drawn.layers, Layer.of({}, source), {}, self.lost))
        self.meanings: defaultdict[Place, Meaning] = defaultdict(dict)
        self.top_tiles: dict[Place, int] = {}
        self.lines: defaultdict[str, list[list[float]]] = defaultdict(list)  # by the board's key

    def refuse(self, key: str, text: str) -> InputError:
        return refuse_key(self.source, key, text)

    def _read_tileset(self, tileset: Tileset, path: Path) -> None:
        described = tileset
        if tileset.source:
            file = path.parent / tileset.source.replace("\\", "/")
            try:
                is_xml = file.suffix.lower() in (".tsx", ".xml")
                content = (tiled_xml.read if is_xml else files.read_json)(file, tileset.source)
                described = Tileset.of(content, tileset.source)
                self.tileset_files[tileset.source] = file
            except InputError as error:
                self.notes.append(Problem("tileset", f"{error}, so its tiles' properties are lost"))
        self.alignments[tileset.firstgid] = described.objectalignment
        for tile in described.described_tiles():
            collides = {"blocked": True} if (tile.objectgroup or {}).get("objects") else {}
            self.tile_meanings[tileset.firstgid + tile.id] = meaning_of(tile, self.lost) or collides

    def lay_tiles(self) -> None:
        pieces = [piece for layer, _ in self.layers for piece in layer.pieces()]
        if sum(piece.width * piece.height for piece in pieces) > _MOST_TILES_IN_ALL:
            raise self.refuse("layers", f"they have over {_MOST_TILES_IN_ALL:,} tiles in all")
        for layer, meaning in self.layers:
            try:
                tiles = [
                    each for piece in layer.pieces() for each in tiles_of(piece, layer.compression)
                ]
            except ValueError as error:
                raise self.refuse(f"layer {layer.name!r}", str(error)) from None
            for place, tile in tiles:
                if meaning or self.tile_meanings.get(tile):
                    self.meanings[place] |= meaning | self.tile_meanings.get(tile, {})
                if layer.visible:
                    self.top_tiles[place] = tile

    def extent(self) -> tuple[Place, Place]:
        """The map's corner and size. An endless map ends where its tiles do."""
        corner, size = (0, 0), (self.drawn.width, self.drawn.height)
        used = [*self.top_tiles, *self.meanings]
        if self.drawn.infinite and used:
            xs, ys = zip(*used, strict=True)
            corner, size = (min(xs), min(ys)), (max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
        self.check_size(size)
        return corner, size

    def check_size(self, size: Place) -> None:
        most = schema.MOST_CELLS_A_SIDE
        if not 1 <= min(size) <= max(size) <= most:
            raise self.refuse(
                "map", f"it is {size[0]} x {size[1]}; keep to 1 to {most} cells each way"
            )

    def lay_objects(self, places: list[Place], corner: Place) -> None:
        shapes = [
            (layer, meaning, each) for layer, meaning in self.layers for each in layer.objects
        ]
        if not shapes:
            return
        from matplotlib.path import Path as Outline  # slow to load, and seldom needed

        if len(shapes) * len(places) > _MOST_SHAPE_TESTS:
            raise self.refuse("objects", "there are too many for a map of this size")
        centres = np.array([centre_of(self.drawn, place) for place in places])
        ignored = misshapen = 0
        for layer, inherited, shape in shapes:
            tile = shape.gid & TILE_BITS
            meaning = inherited | self.tile_meanings.get(tile, {}) | meaning_of(shape, self.lost)
            alignment = self.alignments[max(first for first in self.alignments if first <= tile)]
            outline = outline_of(self.drawn, shape, alignment)
            outline += (layer.offsetx, layer.offsety)
            is_barrier = meaning.get("wall") or meaning.get("blocked")
            opening = opening_of(shape, layer)
            if (
                shape.polyline
                and (is_barrier or opening)
                and self.drawn.orientation == "orthogonal"
            ):
                scale = (self.drawn.tilewidth, self.drawn.tileheight)
                self.lines[opening or "walls"].append((outline / scale - corner).ravel().tolist())
                continue
            misshapen += opening is not None
            has_effect = meaning and not shape.polyline
            covered: Any = (
                np.flatnonzero(Outline(outline).contains_points(centres)) if has_effect else []
            )
            for number in covered:
                self.meanings[places[number]] |= meaning
            ignored += len(covered) == 0 and opening is None
        if misshapen:
            text = "are not read as doors or windows; draw them as polylines on an orthogonal map"
            self.notes.append(Problem("objects", f"{misshapen:,} {text}"))
        if ignored:
            text = f"{ignored:,} have no meaning here or cover no cell's centre, and are left out"
            self.notes.append(Problem("objects", text))

    def thin_walls(self, columns: int, rows: int) -> dict[str, list[list[float]]]:
        """The board's walls, doors and windows. Of two openings on one border, the first stays."""
        if are_too_long(chain(*self.lines.values()), columns, rows):
            raise self.refuse("objects", TOO_LONG)
        walls = lines_along(borders_along(self.lines["walls"], columns, rows))
        found: dict[str, list[Any]] = {"walls": walls}
        taken: set[Border] = set()
        dropped = 0
        for key in schema.OPENINGS:
            found[key], own = [], set()
            for line in self.lines[key]:
                borders = borders_along([line], columns, rows)
                if not borders or borders & taken:
                    dropped += 1
                    continue
                # A line is one door, so one that bends is not cut into its straight parts.
                straight = lines_along(borders)
                found[key] += [line] if key == "doors" and len(straight) > 1 else straight
                own |= borders
            taken |= own
        if dropped:
            text = "doors or windows part no two squares or lie on another, and are left out"
            self.notes.append(Problem("objects", f"{dropped:,} {text}"))
        return found

    def guesses(self) -> list[Problem]:
        notes = [
            Problem(f"layer {layer.name!r}", f"all on it is read as {write_value(meaning)}")
            for layer, meaning in self.layers
            if meaning and not layer.layers
        ]
        for layer, _ in self.layers:
            if layer.pieces() and (layer.offsetx or layer.offsety):
                notes.append(Problem(f"layer {layer.name!r}", "its offset is ignored"))
            if any(shape.template for shape in layer.objects):
                text = "what its objects take from templates is lost; export with them detached"
                notes.append(Problem(f"layer {layer.name!r}", text))
        lost = ", ".join(list(dict.fromkeys(self.lost))[:8])
        return notes + [Problem("properties", f"these mean nothing here: {lost}")] * bool(lost)

    def symbols(self, places: list[Place]) -> tuple[dict[Place, str], dict[str, Meaning]]:
        """Each place's symbol, and the legend."""
        kinds = {
            place: json.dumps(self.meanings[place], sort_keys=True)
            if self.meanings.get(place)
            else self.top_tiles.get(place, 0)
            for place in places
        }
        ranked = [kind for kind, _ in Counter(kinds.values()).most_common()]
        plain = [kind for kind in ranked if isinstance(kind, int)]
        fixed: dict[object, str] = {
            json.dumps({"wall": True}): "#",
            **dict.fromkeys(plain[:1], "."),
        }
        wanted = [kind for kind in ranked if isinstance(kind, str) and kind not in fixed]
        if len(wanted) + _MOST_PLAIN_KINDS > len(_SYMBOLS):
            raise self.refuse("map", "its cells have too many different properties")
        named = dict(zip([*wanted, *plain[1:][:_MOST_PLAIN_KINDS]], _SYMBOLS, strict=False))
        legend: dict[str, Meaning] = {
            mark: json.loads(kind) if isinstance(kind, str) else {} for kind, mark in named.items()
        }
        if not self.meanings and not self.lines:
            marks = (
                f"{(fixed | named)[kind]} is {f'tile {kind}' if kind else 'empty'}"
                for kind in plain[:8]
            )
            text = (
                f"none is marked, so all are floor until the legend says more: {', '.join(marks)}"
            )
            self.notes.append(Problem("tiles", text))
        return {
            place: fixed.get(kind) or named.get(kind, ".") for place, kind in kinds.items()
        }, legend


def _flattened(
    layers: list[Layer], group: Layer, meaning: Meaning, lost: list[str]
) -> Iterator[tuple[Layer, Meaning]]:
    """Every layer, with what its groups pass down. Hidden ones count: collisions often are."""
    for layer in layers:
        layer.visible &= group.visible
        layer.offsetx += group.offsetx
        layer.offsety += group.offsety
        own = meaning | meaning_of(layer, lost)
        yield layer, own
        yield from _flattened(layer.layers, layer, own, lost)


def board_of(
    content: object, path: Path, source: str, tilesets: dict[str, Path] | None = None
) -> Found:
    drawn: TiledMap = TiledMap.of(content, source)
    reader = MapReader(drawn, path, source)
    if tilesets is not None:
        tilesets.update(reader.tileset_files)
    if not drawn.infinite:
        reader.check_size((drawn.width, drawn.height))
    if drawn.orientation not in _ORIENTATIONS:
        raise reader.refuse("orientation", f"use one of: {', '.join(_ORIENTATIONS)}")
    reader.lay_tiles()
    corner, size = reader.extent()
    places = [(corner[0] + x, corner[1] + y) for y in range(size[1]) for x in range(size[0])]
    reader.lay_objects(places, corner)
    symbols, legend = reader.symbols(places)
    place, moved = placing(drawn, corner, size)
    ours = {place(cell): symbol for cell, symbol in symbols.items()}
    columns, rows = (1 + max(ends) for ends in zip(*ours, strict=True))
    reader.check_size((columns, rows))
    board: dict[str, Any] = {
        "kind": _ORIENTATIONS[drawn.orientation],
        "map": "\n".join(
            "".join(ours.get((x, y), "#") for x in range(columns)) for y in range(rows)
        ),
        "legend": legend,
        **reader.thin_walls(columns, rows),
    }
    notes = reader.notes + reader.guesses() + [Problem("places", moved)] * bool(moved)
    return Found({key: value for key, value in board.items() if value}, notes)
