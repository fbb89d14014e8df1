"""Normalising words, so that they match however they were typed."""

import re
from typing import Final

_SPACE: Final = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_NO_WIDTH: Final = re.compile("[\u200b\u2060\ufeff]")


def plain_spaces(text: str) -> str:
    """Turn no-break and similar spaces into plain ones, and drop those of no width."""
    return text if text.isascii() else _NO_WIDTH.sub("", _SPACE.sub(" ", text))


def plain_word(text: str) -> str:
    """A word as Affray's keys spell it: lower case, with underscores, in British spelling."""
    word = re.sub(r"[\s_-]+", "_", plain_spaces(text).strip().casefold())
    return word.replace("armor", "armour").replace("defense", "defence")
