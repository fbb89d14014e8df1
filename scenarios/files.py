"""Finding and reading scenario files, users' and bundled."""

from __future__ import annotations

import codecs
import json
import os
import re
import stat
import tempfile
import unicodedata
import warnings
from pathlib import Path
from typing import Any

import charset_normalizer

from affray.scenarios import syntaxes
from affray.scenarios.spaces import with_plain_spaces
from affray.sim.spec.errors import InputError, ScenarioWarning
from affray.sim.spec.schema import suggest

BUNDLED = Path(__file__).parent / "bundled"
BESTIARIES = Path(__file__).parent / "bestiaries"
URI = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+://")
# The five bytes that Windows-1252 lacks must not rule it out, so the detector is shown stand-ins,
# which leave valid UTF-8 and UTF-16 valid, and invalid invalid.
_DEFINED_IN_CP1252 = bytes.maketrans(b"\x81\x8d\x8f\x90\x9d", b"\x80\x80\x80\x91\x91")


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.toml"))


def locate(scenario: str | os.PathLike[str]) -> Path:
    """The file of that name if there is one, or else the bundled scenario."""
    path = Path(scenario)
    if os.path.isfile(path):
        return path
    if str(scenario) in bundled_names():
        return BUNDLED / f"{scenario}.toml"
    if os.path.isdir(path):
        raise InputError(f"{scenario}: this is a folder; name a scenario file")
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{scenario}: no such file; check the path, or see `affray list`")
    raise InputError(
        f"{scenario}: no such file or bundled scenario; {suggest(scenario, bundled_names())}"
    )


def read_bytes(path: Path, source: str, most: int = syntaxes.LARGEST_FILE) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError(f"{source}: this is not a plain file; name one")
        with path.open("rb") as file:
            content = file.read(most + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{source}: cannot be read: {getattr(error, 'strerror', error)}") from None
    if len(content) > most:
        raise InputError(f"{source}: larger than {most:,} bytes, the most for its kind")
    return content


def _detect_encoding(content: bytes) -> str:
    """The first of the encodings that fits every byte.

    No sample is scored (`chunk_size=0`): scoring takes maps and short names for the wrong encoding.
    """
    return charset_normalizer.from_bytes(
        content.translate(_DEFINED_IN_CP1252),
        cp_isolation=["utf_16", "utf_8", "cp1252"],
        steps=1,
        chunk_size=0,
        preemptive_behaviour=False,
    )[0].encoding


def decode(content: bytes, source: str, encoding: str | None = None) -> str:
    """A file's text, with plain line ends and composed accents."""
    codec = encoding or _detect_encoding(content)
    try:
        text = content.decode(codec, "strict" if encoding else "replace")
    except LookupError:
        raise InputError(f"--encoding: {encoding!r} is unknown; write one such as cp1251") from None
    except UnicodeError:
        raise InputError(f"{source}: this is not {encoding} text; save it as UTF-8") from None
    if codec == "cp1252" and not encoding:
        if content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"{source}: this is not sound text; save it as UTF-8")
        advice = "is read as Windows-1252; if names look wrong, save it as UTF-8"
        warnings.warn(f"{source} is not UTF-8, so it {advice}", ScenarioWarning, stacklevel=2)
    if "\0" in text:
        raise InputError(f"{source}: this is not a text file; save it as UTF-8 text")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def read(path: Path, source: str) -> dict[str, Any]:
    """Read a document: as TOML, unless the file's suffix says YAML or JSON."""
    syntax = syntaxes.syntax_of(path)
    text = decode(read_bytes(path, source, syntax.largest), source)
    try:
        document = with_plain_spaces(syntax.parse(text))
    except (ValueError, RecursionError) as error:
        cause = "it nests too deeply" if isinstance(error, RecursionError) else error
        raise InputError(f"{source}: not valid {syntax.name}: {cause}") from None
    if not isinstance(document, dict):
        raise InputError(f"{source}: write keys and their values, such as the system's")
    return document


def read_json(path: Path, source: str, most: int = syntaxes.LARGEST_FILE) -> Any:
    """Read a JSON file that another program wrote."""
    text = decode(read_bytes(path, source, most), source)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{source}: not valid JSON: {error}; export it again") from None


def local_path(out: str | os.PathLike[str]) -> Path:
    """Refuse a URI: as a path, `s3://bucket/file` would make a folder called `s3:`."""
    if URI.match(os.fspath(out)):
        raise InputError("only a run's folder may be a URI; name a file on this machine")
    return Path(out)


def check_free(out: str | os.PathLike[str], overwrite: bool, flag: str = "--out") -> None:
    if os.path.lexists(out) and not overwrite:
        raise InputError(f"{out} is already there; choose another {flag}, or add --overwrite")


def _replace(path: Path, content: bytes) -> None:
    """Replace a file in one step, so that a full disk leaves the old one whole."""
    mode = stat.S_IMODE(path.stat().st_mode)
    # Not in a temporary folder: on Windows, a file made in one stays closed to other users.
    handle, name = tempfile.mkstemp(dir=path.parent, prefix=".")
    os.close(handle)
    new = Path(name)
    try:
        new.write_bytes(content)
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)
    path.chmod(mode)


def write(
    out: str | os.PathLike[str], content: bytes, overwrite: bool, flag: str = "--out"
) -> Path:
    path = local_path(out)
    check_free(out, overwrite, flag)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.is_file():
            _replace(path.resolve(), content)
        else:
            path.write_bytes(content)
    except OSError as error:
        raise InputError(f"{out}: cannot write there: {error.strerror}") from None
    return path
