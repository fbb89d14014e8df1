"""Choosing a run's folder, and taking it for one writer."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from affray.results.folder import (
    DATASETS,
    DECISIONS,
    HIGHLIGHTS,
    MANIFEST,
    PICTURES,
    POLICIES,
    REPORT,
    SHEET,
    STYLES,
    UNFINISHED,
    VARIANTS,
    RunFolder,
    part_name,
    picture_name,
    play_name,
    policy_name,
)
from affray.results.locks import LOCK, Lock
from affray.results.storage import PARTIAL
from affray.sim.spec.errors import InputError

DEFAULT_PARENT = "runs"


def _label(name: str) -> str:
    return re.sub(r"[^\w-]+", "-", name)[:60]


def latest(name: str) -> Path:
    """The newest run folder of that name under `runs/`."""
    pattern = rf"\d{{8}}-\d{{6}}-{re.escape(_label(name))}(-\d+)?"
    found = [each for each in Path(DEFAULT_PARENT).glob("*") if re.fullmatch(pattern, each.name)]
    if not found:
        raise InputError(f"--resume: no run of {name} is under {DEFAULT_PARENT}/; give its --out")
    return max(found, key=lambda each: (each.name[:15], len(each.name), each.name))


def earlier_run(folder: RunFolder) -> dict[str, Any] | None:
    """The manifest of the run in a folder, or None if the folder is as good as empty."""
    try:
        names = folder.storage.names()
    except OSError as error:
        raise _unwritable(folder, error) from None
    if all(name in (LOCK, UNFINISHED) or name.startswith(PARTIAL) for name in names):
        return None
    with suppress(InputError):
        manifest = folder.read_manifest()
        if "affray" in manifest and manifest.get("kind") != "train":
            return manifest
    raise InputError(
        f"{folder}: this folder holds other files; choose a new or empty one for --out"
    )


@contextmanager
def claim(
    out: str | os.PathLike[str] | None, name: str, overwrite: bool, resume: bool
) -> Iterator[tuple[RunFolder, dict[str, Any] | None]]:
    """Lock `out`, or a new folder under `runs/`. Yield it, and any manifest to resume."""
    try:
        folder = RunFolder(_new_path(name) if out is None else out)
        earlier_run(folder)  # so that no lock is left in a stranger's folder
        folder.storage.make()
        folder.lock = Lock(folder.storage)
    except OSError as error:
        raise _unwritable(DEFAULT_PARENT if out is None else RunFolder(out), error) from None
    try:
        earlier = earlier_run(folder)
        if earlier is not None and not (overwrite or resume):
            raise InputError(
                f"{folder}: this folder holds an earlier run; "
                "choose another --out, or add --overwrite or --resume"
            )
        if earlier is not None and overwrite:
            _clear(folder, earlier)
        yield folder, earlier if resume else None
    finally:
        with suppress(OSError):
            folder.lock.close()


def _unwritable(where: object, error: OSError) -> InputError:
    cause = os.strerror(error.errno) if error.errno else error
    return InputError(f"{where}: cannot write a run there: {cause}; choose another --out")


def _new_path(name: str) -> Path:
    Path(DEFAULT_PARENT).mkdir(exist_ok=True)
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-{_label(name)}"
    for attempt in count(1):
        path = Path(DEFAULT_PARENT, stem if attempt == 1 else f"{stem}-{attempt}")
        with suppress(FileExistsError):
            path.mkdir()
            break
    return path


def _clear(folder: RunFolder, manifest: dict[str, Any]) -> None:
    """Delete only what a run writes. The folder is marked unfinished first, in case of a crash."""
    folder.write_manifest(
        {key: manifest[key] for key in manifest if key != "summary"} | {"complete": False}
    )
    forget_conclusions(folder)
    for dataset in (*DATASETS, DECISIONS):
        _delete_parts(folder, dataset)
    for play in (manifest.get("summary") or {}).get("exploits", {}).get("plays", []):
        folder.storage.delete(play_name(play["kind"]))
    for record in manifest.get(VARIANTS, [manifest]):
        for digest in record.get(POLICIES, {}).values():
            folder.storage.delete(policy_name(digest))
        for digest in filter(None, record.get(PICTURES, ())):
            folder.storage.delete(picture_name(digest))
    _remove_if_empty(folder, PICTURES)
    if has_styles(folder):
        inner = folder.styles()
        _clear(inner, inner.read_manifest())
        for name in (UNFINISHED, MANIFEST):
            inner.storage.delete(name)
        for name in (f"{STYLES}/{POLICIES}", STYLES):
            _remove_if_empty(folder, name)


def has_styles(folder: RunFolder) -> bool:
    with suppress(InputError):
        return folder.styles().read_manifest().get("kind") == STYLES
    return False


def check_room_for_styles(folder: RunFolder) -> None:
    if not has_styles(folder) and earlier_run(folder.styles()) is not None:
        raise InputError(f"{folder.styles()}: --styles needs this folder; choose another --out")


def forget_conclusions(folder: RunFolder) -> None:
    """Delete the pages, highlights and variants, which more battles would make out of date."""
    folder.storage.delete(REPORT)
    folder.storage.delete(SHEET)
    for dataset in (HIGHLIGHTS, VARIANTS):
        _delete_parts(folder, dataset)


def _delete_parts(folder: RunFolder, dataset: str) -> None:
    for part in folder.parts(dataset):
        folder.storage.delete(part_name(dataset, *part))
    _remove_if_empty(folder, dataset)


def _remove_if_empty(folder: RunFolder, name: str) -> None:
    if folder.storage.local is not None:
        with suppress(OSError):  # it may hold a file of the user's
            (folder.storage.local / name).rmdir()
