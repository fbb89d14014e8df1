"""`affray.generate`: varied, roughly even scenarios from any bestiary."""

from __future__ import annotations

import os
import pickle
from collections.abc import Generator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from affray.generation.encounter import draw_encounter
from affray.generation.fields import SIDES
from affray.generation.survey import Survey, survey
from affray.results.display import Displayable, printable, table
from affray.runner import pickling
from affray.runner.executors.local import Workers
from affray.runner.lineup import Document, warn
from affray.runner.options import check_seed_and_jobs, progress_bar, whole_number
from affray.scenarios import files
from affray.scenarios.loading import ScenarioSource
from affray.scenarios.toml_layout import write_document
from affray.sim.spec import plugins
from affray.sim.spec.errors import InputError

MOST_SCENARIOS = 100_000
_MOST_SHOWN = 20


@dataclass(frozen=True, repr=False)
class Generated(Displayable):
    """Generated `scenarios`, each a dictionary that `affray.run` takes, and their `summary`."""

    scenarios: list[dict[str, Any]]
    summary: dict[str, Any]

    def __repr__(self) -> str:
        return f"<Generated: {len(self.scenarios)} scenarios, seed {self.summary['seed']}>"

    def __rich__(self) -> RenderableType:
        summary, listed = self.summary, self.summary["scenarios"]
        rows = [
            (
                each["name"],
                " v ".join(str(each["units"][side]) for side in SIDES),
                each["board"],
                each["objective"] or "",
                each["description"],
            )
            for each in listed[:_MOST_SHOWN]
        ]
        drawn = table(("Scenario", "Units", "Board", "Objective", "Description"), rows, 5)
        for column in drawn.columns[:-1]:
            column.no_wrap = True
        more = [f"and {len(listed) - len(rows):,} more"] * (len(listed) > len(rows))
        count = f"{len(listed):,} scenario{'s' * (len(listed) > 1)}"
        where = f", in {summary['folder']}" if summary["folder"] else ""
        return Group(drawn, *more, "", Text(printable(f"{count} of seed {summary['seed']}{where}")))


def generate(
    source: ScenarioSource,
    count: int = 20,
    *,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = None,
    mirror: bool = False,
    overwrite: bool = False,
    jobs: int | None = None,
    progress: bool = False,
) -> Generated:
    """Draw `count` encounters from a system's bestiary, a bestiary file or a scenario's creatures.

    Short trials make the sides, red and blue, roughly even. With `mirror` they are the same team
    on a symmetric board. Each scenario is written to a file in the folder `out`, if that is given.
    """
    count = whole_number("-n", count, 1, MOST_SCENARIOS)
    seed, jobs = check_seed_and_jobs(seed, jobs)
    surveyed = survey(source)
    shelf = surveyed.shelf
    names = [f"{shelf.title}-{number:04}" for number in range(1, count + 1)]
    paths = [] if out is None else _claim(out, names, overwrite)
    doubts = surveyed.warning_lines()
    warn(doubts)
    scenarios: list[Document] = []
    with (
        closing(_draw_all(surveyed, seed, count, bool(mirror), min(jobs, count))) as drawn,
        progress_bar(count, progress, "scenarios") as bar,
    ):
        for place, scenario in enumerate(drawn):
            if paths:
                heading = f"# Number {place + 1} of seed {seed}, from `affray generate`.\n"
                files.write(paths[place], (heading + write_document(scenario)).encode(), overwrite)
            scenarios.append(scenario)
            bar.update()
    summary = {
        "system": shelf.head["system"],
        "seed": seed,
        "mirror": bool(mirror),
        "folder": None if out is None else os.fspath(out),
        "warnings": doubts,
        "scenarios": [
            _entry(names[place], paths[place] if paths else None, scenario)
            for place, scenario in enumerate(scenarios)
        ],
    }
    return Generated(scenarios, summary)


def _claim(out: str | os.PathLike[str], names: list[str], overwrite: bool) -> list[Path]:
    """The files' paths. All are checked first, so that a refusal leaves nothing half done."""
    if not isinstance(out, str | os.PathLike) or not os.fspath(out):
        raise InputError(f"--out: name a folder, not {out!r}")
    folder = files.local_path(out)
    if os.path.lexists(folder) and not os.path.isdir(folder):
        raise InputError(f"--out: {out} is a file; name a folder")
    paths = [folder / f"{name}.toml" for name in names]
    for path in paths:
        files.check_free(path, overwrite)
    return paths


def _draw_all(
    surveyed: Survey, seed: int, count: int, is_mirror: bool, jobs: int
) -> Generator[Document, None, None]:
    numbers = range(1, count + 1)
    if jobs == 1:
        yield from (draw_encounter(surveyed, seed, number, is_mirror) for number in numbers)
        return
    packed = pickling.dumps((surveyed, plugins.state()))
    with Workers(jobs) as workers:
        yield from workers.map(partial(_draw_in_a_worker, packed, seed, is_mirror), numbers)


def _draw_in_a_worker(packed: bytes, seed: int, is_mirror: bool, number: int) -> Document:
    surveyed, registered = pickle.loads(packed)
    plugins.adopt(*registered)
    return draw_encounter(surveyed, seed, number, is_mirror)


def _entry(name: str, path: Path | None, scenario: Document) -> Document:
    sides = scenario["sides"]
    objectives = [each for side in sides.values() for each in side.get("objectives", ())]
    return {
        "name": name,
        "file": path and str(path),
        "description": scenario["description"],
        "board": scenario["board"]["kind"],
        "units": {
            side: sum(unit.get("count", 1) for unit in sides[side]["units"].values())
            for side in SIDES
        },
        "objective": next(iter(objectives[0])) if objectives else None,
    }
