"""Every file that release 1.0 read gives the same text, with the same warning."""

import base64
import codecs
import random
import unicodedata
import warnings

import pytest

from affray import InputError
from affray.scenarios import files

RANDOM = random.Random(0)
TEXTS = {
    "empty": "",
    "short": "Ogr",
    "declared": "# coding: cp1252\r\n",
    "coloured": "\x1b[1mOgre\x1b[0m 4 HP\r",
    "long": (files.BUNDLED / "rhod-arena.toml").read_text("utf-8") * 20,
    "map": "".join(RANDOM.choices("#.~^+|<>%\n", k=3000)),
    "base64": base64.b64encode(RANDOM.randbytes(3000)).decode(),
}
UTF16_BOMS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def as_in_release_1(content):
    """The text and the number of warnings, or None if the file was refused."""
    try:
        text, warned = content.decode("utf-16" if content.startswith(UTF16_BOMS) else "utf-8"), 0
    except UnicodeError:
        if content.startswith((*UTF16_BOMS, codecs.BOM_UTF8)):
            return None
        text, warned = content.decode("cp1252", "replace"), 1
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return None if "\0" in text else (unicodedata.normalize("NFC", text), warned)


def decoded(content):
    with warnings.catch_warnings(record=True, action="always") as caught:
        try:
            return files.decode(content, "file"), len(caught)
        except InputError:
            return None


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"])
def test_text_with_few_letters_beyond_ascii(kind, encoding):
    text, mark = TEXTS[kind], "\ufeff" * encoding.startswith("utf-16")
    for odd in ("", "é", "ÿþ", "\u201cx\u201d", "Ý", "e\u0301", "鬼", "\ufeff", "─┼"):
        for place in (0, len(text) // 2, len(text)):
            content = (mark + text[:place] + odd + text[place:]).encode(encoding, "replace")
            assert decoded(content) == as_in_release_1(content)


def test_damaged_text_and_junk():
    rng = random.Random(1)
    edges = b"a\0\x80\x81\x8d\x8f\x90\x9d\xa0\xbf\xc2\xd8\xdc\xe0\xed\xf0\xf4\xff"
    for start in (b"", codecs.BOM_UTF8, *UTF16_BOMS, TEXTS["map"].encode()):
        for _ in range(200):
            for end in (bytes(rng.choices(edges, k=rng.randint(1, 4))), rng.randbytes(40)):
                assert decoded(start + end) == as_in_release_1(start + end)
