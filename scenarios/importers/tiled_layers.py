"""The parts of a Tiled map, and unpacking a layer's tiles."""

from __future__ import annotations

import zlib
from base64 import b64decode
from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np
import pyarrow as pa
from pydantic import Field, field_validator

from affray.scenarios.importers.notes import ForeignModel

MOST_TILES = 250_000  # in a layer or a chunk
TILE_BITS = 0x0FFF_FFFF  # the four above them are flips and turns
Pixels = Annotated[float, Field(ge=-1e8, le=1e8)]
Tiles = Annotated[int, Field(ge=0, le=100_000)]


class Property(ForeignModel):
    name: str
    value: Any = None


class Labelled(ForeignModel):
    name: str = ""
    type: str = ""
    kind: str = Field("", alias="class")
    properties: list[Property] = []

    @field_validator("properties", mode="before")
    @classmethod
    def _as_a_list(cls, properties: object) -> object:
        """Accept properties as a table, as Tiled wrote them before 1.2."""
        if isinstance(properties, dict):
            return [{"name": name, "value": value} for name, value in properties.items()]
        return properties


class Corner(ForeignModel):
    x: Pixels = 0
    y: Pixels = 0


class Shape(Labelled, Corner):
    width: Pixels = 0
    height: Pixels = 0
    rotation: Pixels = 0
    gid: int = 0
    ellipse: bool = False
    template: str = ""
    polygon: list[Corner] = []
    polyline: list[Corner] = []


class Chunk(ForeignModel):
    x: Annotated[int, Field(ge=-(10**6), le=10**6)] = 0
    y: Annotated[int, Field(ge=-(10**6), le=10**6)] = 0
    width: Tiles = 0
    height: Tiles = 0
    data: str | list[int] | None = None


class Layer(Labelled, Chunk):
    visible: bool = True
    offsetx: Pixels = 0
    offsety: Pixels = 0
    compression: str = ""
    chunks: list[Chunk] = []
    objects: list[Shape] = []
    layers: list[Layer] = []

    def pieces(self) -> list[Chunk]:
        return self.chunks or ([self] if self.data else [])


class Tile(Labelled):
    id: int
    objectgroup: dict[str, Any] | None = None


class Tileset(Labelled):
    firstgid: int = 1
    source: str = ""
    objectalignment: str = "unspecified"
    tiles: list[Tile] = []
    tileproperties: dict[int, dict[str, Any]] = {}  # where they were before Tiled 1.2

    def described_tiles(self) -> list[Tile]:
        older = self.tileproperties.items()
        return self.tiles + [
            Tile.model_validate({"id": n, "properties": each}) for n, each in older
        ]

    @field_validator("tiles", mode="before")
    @classmethod
    def _as_a_list_of_tiles(cls, tiles: object) -> object:
        if isinstance(tiles, dict) and all(isinstance(tile, dict) for tile in tiles.values()):
            return [tile | {"id": number} for number, tile in tiles.items()]
        return tiles


class TiledMap(ForeignModel):
    orientation: str = "orthogonal"
    width: Tiles = 0
    height: Tiles = 0
    tilewidth: Annotated[float, Field(ge=1, le=1e5)] = 32
    tileheight: Annotated[float, Field(ge=1, le=1e5)] = 32
    hexsidelength: Annotated[float, Field(ge=0, le=1e5)] = 0
    staggeraxis: str = "y"
    staggerindex: str = "odd"
    infinite: bool = False
    layers: list[Layer] = []
    tilesets: list[Tileset] = []


def tiles_of(chunk: Chunk, compression: str) -> Iterator[tuple[tuple[int, int], int]]:
    """A chunk's non-empty tiles, by place. A ValueError says what is wrong with the data."""
    count = chunk.width * chunk.height
    if count > MOST_TILES:
        raise ValueError(f"it has over {MOST_TILES:,} tiles")
    numbers = _unpack(chunk.data, compression, count) if isinstance(chunk.data, str) else chunk.data
    if len(numbers or []) != count:
        raise ValueError(f"its data is not that of {chunk.width} x {chunk.height} tiles")
    for place, number in enumerate(numbers or []):
        if number & TILE_BITS:
            row, column = divmod(place, chunk.width)
            yield (chunk.x + column, chunk.y + row), number & TILE_BITS


def _unpack(text: str, compression: str, count: int) -> list[int]:
    content = b64decode(text)
    most = 4 * count + 4  # enough to tell that there is too much
    try:
        if compression in ("zlib", "gzip"):
            content = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(content, most)
        elif compression == "zstd":
            content = pa.CompressedInputStream(pa.BufferReader(content), "zstd").read(most)
        elif compression:
            raise ValueError(f"its compression, {compression!r}, is not one of Tiled's")
    except (zlib.error, OSError) as error:
        raise ValueError(f"its data is damaged: {error}") from None
    numbers: list[int] = np.frombuffer(content[: min(most, len(content)) // 4 * 4], "<u4").tolist()
    return numbers
