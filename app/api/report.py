"""`affray.report`: a run folder as one HTML file."""

from __future__ import annotations

import os
from dataclasses import dataclass
from pathlib import Path

from affray.api.folder_result import summarised_manifest, write_page
from affray.results.display import framed
from affray.results.folder import MANIFEST, REPORT, RunFolder
from affray.results.pages.report import report_page
from affray.runner.resimulate import itemise
from affray.sim.spec.errors import InputError


@dataclass(frozen=True)
class Report:
    """A written report: its path and its HTML."""

    path: Path | str  # the text of a URI, in a folder that has one
    html: str

    def __fspath__(self) -> str:
        return str(self.path)

    def __repr__(self) -> str:
        return f"Report({str(self.path)!r})"

    def _repr_html_(self) -> str:
        return framed(self.html)


def report(run: str | os.PathLike[str], out: str | os.PathLike[str] | None = None) -> Report:
    """Write the report of a run, a study or a training: to `out`, or `report.html` in its folder.

    `run` is the folder, what a function returned, or a trained policy.
    """
    is_policy = os.fspath(run).endswith(".npz")
    folder = RunFolder(Path(run).with_suffix(".training") if is_policy else run)
    summarised_manifest(folder)
    try:
        html = report_page(folder, itemise)
    except KeyError as error:
        raise InputError(f"{folder}/{MANIFEST}: {error} is missing; repeat the run") from None
    if out is None and isinstance(folder.location, str):
        folder.storage.put(REPORT, html.encode())
        return Report(folder.storage.address(REPORT), html)
    return Report(write_page(Path(folder.location, REPORT) if out is None else out, html), html)
