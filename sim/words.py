"""Words that are matched with one another, however they were typed."""

import re
from typing import Final

_SPACE: Final = re.compile("[\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_NO_WIDTH: Final = re.compile("[\u200b\u2060\ufeff]")


def plain_spaces(text: str) -> str:
    """A no-break space and its kin are spaces, and one of no width is nothing."""
    return text if text.isascii() else _NO_WIDTH.sub("", _SPACE.sub(" ", text))


def plain_word(text: str) -> str:
    """As our keys and words are spelt, whatever the case, spacing and side of the Atlantic."""
    word = re.sub(r"[\s_-]+", "_", plain_spaces(text).strip().casefold())
    return word.replace("armor", "armour").replace("defense", "defence")
