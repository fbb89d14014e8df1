"""Tiled's XML maps and tilesets, in the shape that its JSON ones have."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from affray.scenarios import files
from affray.sim.spec.errors import InputError

LARGEST_XML = 50_000_000
_LAYERS = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "group": "group",
    "imagelayer": "imagelayer",
}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}


def read(path: Path, source: str) -> dict[str, Any]:
    content = files.read_bytes(path, source, LARGEST_XML)
    try:
        return _shape(fromstring(content.lstrip()))
    except DefusedXmlException:
        raise InputError(f"{source}: it defines XML entities, which Tiled never does") from None
    except (ParseError, ValueError, LookupError, RecursionError) as error:
        raise InputError(f"{source}: not a sound Tiled file: {error}; save it again") from None


def _shape(element: Element) -> dict[str, Any]:
    shape: dict[str, Any] = dict(element.attrib)
    for child in element:
        if child.tag == "objectgroup" and element.tag == "tile":
            shape["objectgroup"] = _shape(child)
        elif child.tag in _LAYERS:
            _add(shape, "layers", _shape(child) | {"type": _LAYERS[child.tag]})
        elif child.tag in _LISTS:
            _add(shape, _LISTS[child.tag], _shape(child))
        elif child.tag == "properties":
            shape["properties"] = [
                {"name": each.get("name"), "value": each.get("value", each.text)} for each in child
            ]
        elif child.tag == "data":
            chunks = [dict(each.attrib, data=_data(each, child)) for each in child.findall("chunk")]
            shape |= child.attrib | (
                {"chunks": chunks} if chunks else {"data": _data(child, child)}
            )
        elif child.tag in ("polygon", "polyline"):
            pairs = (pair.split(",") for pair in child.get("points", "").split())
            shape[child.tag] = [{"x": x, "y": y} for x, y in pairs]
        elif child.tag in ("ellipse", "point"):
            shape[child.tag] = True
    return shape


def _add(shape: dict[str, Any], key: str, entry: dict[str, Any]) -> None:
    if not isinstance(shape.get(key), list):
        shape[key] = []
    shape[key].append(entry)


def _data(element: Element, layer: Element) -> str | list[int]:
    text = (element.text or "").strip()
    if layer.get("encoding") == "base64":
        return text
    if layer.get("encoding") == "csv":
        return [int(each) for each in text.split(",") if each.strip()]
    return [int(tile.get("gid", 0)) for tile in element.findall("tile")]
