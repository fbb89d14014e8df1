"""Warning of the files that a scenario reads from outside its own folder."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from affray.scenarios import files
from affray.scenarios.problems import Problem


class Opened(NamedTuple):
    key: str  # of the scenario, which led to it
    name: str  # as written, since the warning is shared too
    path: Path


def find_outside_files(scenario: Path | None, opened: Iterable[Opened]) -> list[Problem]:
    """Warn of files outside a scenario's folder: the working one, if it is bundled or no file."""
    folder = Path() if scenario is None or scenario.parent == files.BUNDLED else scenario.parent
    bundled = [_real(each) for each in (files.BUNDLED, files.BESTIARIES)]
    found = []
    for key, name, path in opened:
        # In an editable install, a bundled file is itself a link.
        if not (_real(path.parent) in bundled or _real(path).is_relative_to(_real(folder))):
            is_linked = Path(os.path.abspath(path)).is_relative_to(os.path.abspath(folder))
            text = (
                f"{name!r} {'links to a file' if is_linked else 'is'} outside the scenario's "
                "folder, and what is used of it goes into run.json and the report; "
                "check it before you share them"
            )
            found.append(Problem(key, text))
    return list(dict.fromkeys(found))


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))
