"""`affray.report`: a run folder as one HTML file."""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from affray.api.folder_result import summarised_manifest, write_page
from affray.api.sheet.facts import sheet_facts
from affray.results.display import framed
from affray.results.folder import MANIFEST, REPORT, SHEET, RunFolder
from affray.results.pages.sheet import sheet_page
from affray.runner.resimulate import retell
from affray.sim.spec.errors import InputError


@dataclass(frozen=True)
class Report:
    """A written report: its path, its HTML, and for a sheet the facts on it."""

    path: Path | str  # the text of a URI, in a folder that has one
    html: str
    summary: dict[str, Any] | None = field(default=None, compare=False)

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Report({str(self.path)!r})"

    def _repr_html_(self) -> str:
        return framed(self.html)


def report(
    run: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    *,
    sheet: bool = False,
    variant: int | None = None,
    battles: int | None = None,
    jobs: int | None = None,
    progress: bool = False,
) -> Report:
    """Write the report of a run, a study or a training: to `out`, or `report.html` in its folder.

    `run` is the folder, what a function returned, or a trained policy. With `sheet`, it writes
    `sheet.html` instead: one printable page for the table, whose facts are the result's `summary`.
    That is of a study's featured variant, unless `variant` names another. Its easier and harder
    changes are each confirmed on so many `battles`, which `jobs` processes play.
    """
    for flag, value in {"--variant": variant, "-n": battles, "--jobs": jobs}.items():
        if value is not None and not sheet:
            raise InputError(f"{flag}: only a sheet uses this; add --sheet")
    is_policy = os.fspath(run).endswith(".npz")
    folder = RunFolder(Path(run).with_suffix(".training") if is_policy else run)
    manifest = summarised_manifest(folder)
    try:
        if sheet:
            facts = sheet_facts(folder, manifest, variant, battles, jobs, progress)
            name, html = SHEET, sheet_page(facts)
        else:
            from affray.results.pages.report import report_page  # matplotlib is slow to load

            facts, name, html = None, REPORT, report_page(folder, retell)
    except KeyError as error:
        raise InputError(f"{folder}/{MANIFEST}: {error} is missing; repeat the run") from None
    if out is None and isinstance(folder.location, str):
        folder.storage.put(name, html.encode())
        return Report(folder.storage.address(name), html, facts)
    path = write_page(Path(folder.location, name) if out is None else out, html)
    return Report(path, html, facts)
