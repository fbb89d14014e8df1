"""A finished run or study, opened from its folder."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pyarrow as pa

from affray.results.display import Displayable
from affray.results.folder import VARIANTS, RunFolder
from affray.scenarios.files import local_path
from affray.sim.spec.errors import InputError


def summarised_manifest(folder: RunFolder) -> dict[str, Any]:
    manifest = folder.read_manifest()
    if not manifest.get("summary"):
        raise InputError(f"{folder}: this run is unfinished, and has no summary; see --resume")
    return manifest


def write_page(out: str | os.PathLike[str], html: str) -> Path:
    """Write an HTML file, refusing to replace a file of any other kind."""
    path = local_path(out)
    if os.path.lexists(path) and path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"{out}: this is already there, and is no page; name a .html file")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(html, "utf-8")
    except OSError as error:
        raise InputError(f"{out}: cannot write there: {error.strerror}") from None
    return path


class FolderResult(Displayable):
    """A result that is stored in a folder. Its tables are read when first asked for."""

    _kind = "run"

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self._folder = RunFolder(folder)
        self.folder: Any = self._folder.location  # a path, or a URI as text
        manifest = summarised_manifest(self._folder)
        if manifest.get("kind") != self._kind:
            raise InputError(
                f"{folder}: `affray {manifest.get('kind')}` wrote this, "
                f"so it is not a {type(self).__name__}"
            )
        self.summary: dict[str, Any] = manifest["summary"]
        self.summary |= {"complete": manifest["complete"], "folder": str(self._folder)}

    def __fspath__(self) -> str:
        return str(self._folder.storage.local or self.folder)

    def _repr_html_(self) -> str:
        from affray.results.pages.report import notebook_charts  # matplotlib is slow to load

        return super()._repr_html_() + notebook_charts(self._folder)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self._folder)!r})"


class BattleResult(FolderResult):
    """A result with tables of battles, units and events."""

    @cached_property
    def battles(self) -> pa.Table:
        return self._folder.read("battles")

    @cached_property
    def units(self) -> pa.Table:
        return self._folder.read("units")

    @cached_property
    def events(self) -> pa.Table:
        return self._folder.read("events")


class StudyResult(BattleResult):
    @cached_property
    def variants(self) -> pa.Table:
        return self._folder.read(VARIANTS)
