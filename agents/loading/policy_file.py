"""A policy's file: plain arrays in an `.npz`, with no pickle."""

from __future__ import annotations

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from affray.agents.learned import columns
from affray.agents.learned.option_rows import OPTION
from affray.agents.learned.policy import Policy
from affray.agents.learned.policy_rows import POLICY_OPTION
from affray.agents.learned.policy_situation import POLICY_SITUATION
from affray.agents.learned.scorer import Scorer
from affray.agents.learned.situation import SITUATION
from affray.agents.loading.built_in import built_in

FORMAT_VERSION = 2
ADVISER = "tactician"
# The columns of an option and of the situation, by format. Format 1 has no adviser.
_COLUMNS = {1: (OPTION, SITUATION), 2: (POLICY_OPTION, POLICY_SITUATION)}
SUFFIX = ".npz"
LAYERS = ("rows", "context", "bias", "output", "direct")
_LARGEST = 32 * 2**20  # bytes, packed or not
_NOT_OURS = "this is not a policy, or is damaged; name a file that `affray train` wrote"

Parameters: TypeAlias = dict[str, NDArray[np.float32]]


def is_policy_name(name: str) -> bool:
    return name.lower().endswith(SUFFIX)


def scorer_of(parameters: Parameters) -> Scorer:
    return Scorer(*(parameters[name].ravel().tolist() for name in LAYERS))


def pack(arrays: Mapping[str, Any]) -> bytes:
    content = io.BytesIO()
    np.savez(content, **arrays)
    return content.getvalue()


def unpack(content: bytes) -> dict[str, NDArray[Any]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > _LARGEST:
                raise ValueError
        with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
            return {name: np.asarray(arrays[name]) for name in arrays.files}
    except (
        ValueError,
        OSError,
        EOFError,
        RuntimeError,
        MemoryError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        raise ValueError(_NOT_OURS) from None


@dataclass(frozen=True)
class PolicyFile:
    """A policy's bytes, so that workers and run folders need no path. Bad ones raise ValueError."""

    content: bytes

    @classmethod
    def of(cls, parameters: Parameters, about: Mapping[str, object]) -> PolicyFile:
        versions = {"format": FORMAT_VERSION, "features": columns.VERSION}
        return cls(pack({**versions, "about": json.dumps(about), **parameters}))

    @classmethod
    def read(cls, path: Path) -> PolicyFile:
        try:
            with path.open("rb") as file:
                found = cls(file.read(_LARGEST))
        except OSError as error:
            raise ValueError(f"{error.strerror}; name a file that `affray train` wrote") from None
        found.parameters()
        return found

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    def parameters(self) -> Parameters:
        arrays = unpack(self.content)
        if not {"format", "features", *LAYERS} <= set(arrays):
            raise ValueError(_NOT_OURS)
        version = arrays["format"].tolist()
        if version not in [*_COLUMNS] or arrays["features"].tolist() != columns.VERSION:
            raise ValueError("this policy is from a newer Affray; upgrade to play it")
        width = arrays["bias"].size
        options, situation = (len(each.names) for each in _COLUMNS[version])
        shapes = [(options, width), (situation, width), (width,), (width,), (options,)]
        for name, shape in zip(LAYERS, shapes, strict=True):
            layer = arrays[name]
            if layer.shape != shape or layer.dtype.kind != "f" or not (np.abs(layer) < 1e30).all():
                raise ValueError(_NOT_OURS)
        return {name: arrays[name].astype(np.float32) for name in LAYERS}

    def agent(self, name: str) -> Policy:
        parameters = self.parameters()
        is_advised = len(parameters["direct"]) == len(POLICY_OPTION.names)
        return Policy(name, scorer_of(parameters), built_in(ADVISER) if is_advised else None)
