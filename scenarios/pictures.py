"""The picture that lies under a board: an image file, or the one in a Universal VTT map."""

from __future__ import annotations

import io
import warnings
from base64 import b64decode
from contextlib import suppress
from functools import lru_cache
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from affray.scenarios import files
from affray.scenarios.importers.maps import LARGEST_MAP, MAP_SUFFIXES, read_map
from affray.sim.spec.errors import InputError

if TYPE_CHECKING:
    from PIL.Image import Image

_FORMATS = ("PNG", "JPEG", "WEBP")
_MOST_PIXELS = 2_500  # on a side


def is_picture(path: Path) -> bool:
    """Whether a file begins as an image that we read. This decodes nothing."""
    from PIL import Image  # slow to load

    with suppress(ValueError, OSError, Image.DecompressionBombError), _of_any_size():
        if path.is_file():
            Image.open(path, formats=_FORMATS).close()
            return True
    return False


def _of_any_size() -> warnings.catch_warnings[None]:
    """Pillow warns of an image half as large as those that it refuses."""
    return warnings.catch_warnings(action="ignore", category=RuntimeWarning)


def open_picture(path: Path, columns: int, rows: int) -> Image | None:
    """A picture that just covers a board, or None if it is damaged, too large or missing."""
    from PIL import Image

    with suppress(InputError, ValueError, OSError, SyntaxError, Image.DecompressionBombError):
        content, across, down = _content_of(path, columns, rows)
        with _of_any_size():
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            image.thumbnail((_MOST_PIXELS / max(1, across), _MOST_PIXELS / max(1, down)))
            box = (0, 0, ceil(image.width * across), ceil(image.height * down))
            return image.convert("RGBA").crop(box)
    return None


def _content_of(path: Path, columns: int, rows: int) -> tuple[bytes, float, float]:
    """An image, and the board's width and height as multiples of its own."""
    if path.suffix.lower() not in MAP_SUFFIXES:
        return files.read_bytes(path, str(path), LARGEST_MAP), 1, 1
    backdrop = read_map(path, str(path)).backdrop
    if backdrop is None:
        raise ValueError("no image")
    content = b64decode(backdrop.encoded.rpartition(",")[2])
    return content, columns / backdrop.columns, rows / backdrop.rows


def as_webp(path: Path, columns: int, rows: int) -> bytes | None:
    """`open_picture`, as a small file. A study asks once for each of its variants."""
    changed = path.stat().st_mtime_ns if path.is_file() else 0
    return _as_webp(path.absolute(), changed, columns, rows)


@lru_cache(maxsize=8)
def _as_webp(path: Path, _: int, columns: int, rows: int) -> bytes | None:
    image, content = open_picture(path, columns, rows), io.BytesIO()
    if image is None:
        return None
    image.save(content, "WEBP", quality=75, method=2)
    return content.getvalue()
