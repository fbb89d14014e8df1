"""Commands written out for a person to paste into this platform's shell."""

from __future__ import annotations

import re
import shlex
import sys
from collections.abc import Iterable

_IS_WINDOWS = sys.platform == "win32"


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(_quote_for_windows if _IS_WINDOWS else shlex.quote, words))


def _quote_for_windows(word: str) -> str:
    """Quote a word for both cmd, which has no single quotes, and PowerShell.

    `subprocess.list2cmdline` leaves brackets, commas and `&` bare, and those shells act on them.
    """
    if re.fullmatch(r"[\w./\\:=+-]+", word):
        return word
    # A program takes backslashes for escapes only where a quote follows them.
    return '"' + re.sub(r'(\\+)(?="|\Z)', r"\1\1", word).replace('"', '""') + '"'
