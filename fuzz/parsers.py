"""Fuzz one of our parsers with atheris: anything but a clean refusal is a crash.

    pip install atheris
    python fuzz/parsers.py cairn -max_total_time=60

Options are libFuzzer's. The tests' properties use the same `PARSERS`, without atheris.
"""

from __future__ import annotations

import io
import sys
import tomllib
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

SEEDS = Path(__file__).parent / "seeds"
_SHEET = "xl/worksheets/sheet1.xml"


class Parser(NamedTuple):
    read: Callable[[bytes, Path], None]  # given a folder to write in
    seed: bytes


def _dice(content: bytes, _: Path) -> None:
    from affray.sim.dice.notation import parse

    with suppress(ValueError):
        formula = parse(content.decode())
        assert formula.lowest <= formula.highest


def _condition(content: bytes, _: Path) -> None:
    from affray.sim.abilities.expressions import parse_condition

    with suppress(ValueError):
        parse_condition(content.decode())


def _setting(content: bytes, _: Path) -> None:
    from affray.scenarios.loading import load
    from affray.scenarios.overrides import parse_value
    from affray.sim.spec.errors import InputError

    path, _equals, value = content.decode(errors="replace").partition("=")
    with suppress(InputError):
        load(SEEDS / "fight.toml", {path: parse_value(value)})


def _scenario(name: str) -> Parser:
    def read(content: bytes, folder: Path) -> None:
        from affray.scenarios.loading import load
        from affray.sim.spec.errors import InputError

        (folder / name).write_bytes(content)
        with suppress(InputError):
            load(folder / name)

    return Parser(read, (SEEDS / name).read_bytes())


def _import(path: Path, content: bytes) -> None:
    from affray.api.import_file import import_file
    from affray.sim.spec.errors import InputError

    path.write_bytes(content)
    with suppress(InputError):
        imported = import_file(path, system="terra")
        assert tomllib.loads(imported.text)["system"] == "terra"


def _foreign(name: str) -> Parser:
    return Parser(
        lambda content, folder: _import(folder / name, content), (SEEDS / name).read_bytes()
    )


def _workbook() -> Parser:
    """Its sheet is varied, as nearly any change to the whole file only breaks the zip."""
    from affray.scenarios.importers.sheets import write_sheet

    rows: list[list[object]] = [["name", "grit", "pc", "attack"], ["rat", 2, True, "teeth (d6)"]]
    book = zipfile.ZipFile(io.BytesIO(write_sheet(rows, ".xlsx")))
    parts = {name: book.read(name) for name in book.namelist()}

    def read(content: bytes, folder: Path) -> None:
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as varied:
            for name, part in (parts | {_SHEET: content}).items():
                varied.writestr(name, part)
        _import(folder / "beasts.xlsx", packed.getvalue())

    return Parser(read, parts[_SHEET])


PARSERS: dict[str, Callable[[], Parser]] = {
    "dice": lambda: Parser(_dice, b"4d6kh3 + D8 - 2"),
    "conditions": lambda: Parser(_condition, b"self.health / 2 <= 0.5 and not target.has('prone')"),
    "settings": lambda: Parser(_setting, b'creatures.rat.weapons.0={ extend = "club", range = 3 }'),
    "toml": lambda: _scenario("fight.toml"),
    "yaml": lambda: _scenario("fight.yaml"),
    "json": lambda: _scenario("fight.json"),
    "cairn": lambda: _foreign("beasts.md"),
    "csv": lambda: _foreign("beasts.csv"),
    "xlsx": _workbook,
    "uvtt": lambda: _foreign("hall.uvtt"),
    "tmj": lambda: _foreign("cave.tmj"),
    "tmx": lambda: _foreign("cave.tmx"),
}


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in PARSERS:
        sys.exit(f"name a parser: {', '.join(PARSERS)}")
    atheris = import_module("atheris")
    warnings.simplefilter("ignore")
    with TemporaryDirectory() as folder:
        with atheris.instrument_imports(include=["affray"]):
            parser = PARSERS[sys.argv[1]]()
            parser.read(parser.seed, Path(folder))  # which loads all that it needs
        corpus = Path(folder) / "corpus"
        corpus.mkdir()
        (corpus / "seed").write_bytes(parser.seed)
        arguments = [sys.argv[0], str(corpus), "-timeout=20", *sys.argv[2:]]
        atheris.Setup(arguments, lambda content: parser.read(content, Path(folder)))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
