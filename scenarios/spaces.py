"""Replacing no-break and similar spaces, which come with text pasted from a page."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from affray.sim.words import plain_spaces

# Prose, drawings and files' names.
_AS_WRITTEN = ("description", "map", "file", "picture", "include")


def with_plain_spaces(node: Any, key: object = "") -> Any:
    """Make the spaces plain in every key and name. Keys that then clash raise a ValueError."""
    if isinstance(node, str):
        return node if key in _AS_WRITTEN or node.endswith(".npz") else plain_spaces(node)
    if isinstance(node, list):
        return [with_plain_spaces(each, key) for each in node]
    if not isinstance(node, Mapping):
        return node
    table = {}
    for written, value in node.items():
        is_name = isinstance(written, str) and len(written) > 1  # and no symbol of a map
        name = plain_spaces(written) if is_name else written
        if name in table:
            raise ValueError(f"{name!r} is given twice, with different spaces; keep one")
        table[name] = with_plain_spaces(value, name)
    return table
