"""A folder's files, on this machine or at any URI that pyarrow opens."""

from __future__ import annotations

import os
import re
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import pyarrow as pa
from pyarrow import fs

from affray.scenarios.files import URI
from affray.sim.spec.errors import InputError

PARTIAL = ".partial"  # outside the datasets, where no reader looks
# The others are object stores, where a put is whole, and a rename is a copy or cannot be done.
_RENAMING = ("local", "hdfs")
_PAUSES = (0.01, 0.05, 0.2, 0.5, 1.0)  # in seconds, between tries at a file that is in use


class Storage:
    """A folder's files. Names are relative to the folder, with `/` between their parts."""

    def __init__(self, where: str | os.PathLike[str]) -> None:
        text = os.fspath(where)
        self.location: Path | str = text if URI.match(text) else Path(text)
        try:
            address = text if URI.match(text) else Path(text).absolute()
            self._system, root = fs.FileSystem.from_uri(address)
        except (pa.ArrowException, OSError, ValueError) as error:
            raise InputError(f"{self}: cannot be opened: {error}") from None
        self._root = root.rstrip("/")
        self.local = Path(root) if isinstance(self._system, fs.LocalFileSystem) else None
        self._folders: set[str] = set()  # known to be there
        self.location = self.local if self.local and URI.match(text) else self.location

    def __str__(self) -> str:
        """The folder's location, without any password."""
        text = str(self.location)
        if text.startswith("abfs"):  # where others name a user, Azure names its container
            return re.sub(
                r"(?<=://)([^/:@]*):[^/]*@", lambda at: at[1] and f"{at[1]}@", text, count=1
            )
        return re.sub(r"(?<=://)[^/]*@", "", text, count=1)

    def address(self, name: str) -> str:
        """The address of a file in the folder, to show to a person."""
        folder, mark, query = (
            str(self).partition("?") if self.local is None else (str(self), "", "")
        )
        return f"{folder}/{name}{mark}{query}"

    def _path(self, name: str) -> str:
        return f"{self._root}/{name}".rstrip("/")

    def has(self, name: str) -> bool:
        return bool(self._system.get_file_info(self._path(name)).type == fs.FileType.File)

    def names(self, folder: str = "") -> list[str]:
        found = self._system.get_file_info(fs.FileSelector(self._path(folder), True))
        return sorted(each.base_name for each in found)

    def read(self, name: str) -> bytes:
        with self._system.open_input_stream(self._path(name), compression=None) as stream:
            content: bytes = stream.read()
        return content

    def make(self, folder: str = "") -> None:
        self._system.create_dir(self._path(folder))

    def put(self, name: str, content: bytes) -> None:
        """Write a file in place, so that on a disk a reader may see only part of it."""
        with self._system.open_output_stream(self._path(name), compression=None) as stream:
            stream.write(content)

    def _make_folder_of(self, name: str) -> None:
        folder = name.rpartition("/")[0]
        if self.local is not None:
            (self.local / folder).mkdir(exist_ok=True)
        elif folder and folder not in self._folders:
            self.make(folder)
            self._folders.add(folder)

    def write(self, files: Mapping[str, bytes]) -> None:
        """Write files so that each appears whole, in this order."""
        if self._system.type_name in _RENAMING:
            self._write_by_renaming(files)
            return
        for name, content in files.items():
            self._make_folder_of(name)
            self.put(name, content)

    def _write_by_renaming(self, files: Mapping[str, bytes]) -> None:
        """Write drafts and then rename them, so that no file appears until all have found room."""
        drafts = {name: f"{PARTIAL}-{number}" for number, name in enumerate(files)}
        try:
            for name, draft in drafts.items():
                self.put(draft, files[name])
                self._make_folder_of(name)
        except BaseException:
            for draft in drafts.values():
                with suppress(OSError):
                    self.delete(draft)
            raise
        for name, draft in drafts.items():
            _when_free(self._system.move, self._path(draft), self._path(name))

    def delete(self, name: str) -> None:
        if self.has(name):
            _when_free(self._system.delete_file, self._path(name))


def _when_free(change: Callable[..., object], *paths: str) -> None:
    """Retry a move or a deletion, which Windows refuses while a reader or scanner has the file."""
    for pause in _PAUSES:
        try:
            change(*paths)
            return
        except PermissionError:
            time.sleep(pause)
    change(*paths)
