"""Pickling users' objects, to be copied here or sent to workers."""

from __future__ import annotations

import io
import os
import pickle
import sys
from typing import Any
from uuid import uuid4
from weakref import WeakKeyDictionary, WeakValueDictionary

import cloudpickle

_keys: WeakKeyDictionary[type, str] = WeakKeyDictionary()
_originals: WeakValueDictionary[tuple[int, str], type] = WeakValueDictionary()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """A cloudpickler, to send notebooks' classes, that keeps the originals where they were made."""

    def reducer_override(self, thing: object) -> Any:
        if not isinstance(thing, type) or _is_importable(thing):
            return super().reducer_override(thing)
        key = _keys.setdefault(thing, uuid4().hex)
        _originals[os.getpid(), key] = thing
        return _original_or_copy, (key, cloudpickle.dumps(thing))


def _is_importable(kind: type) -> bool:
    is_local = "<locals>" in kind.__qualname__ or kind.__module__ not in sys.modules
    return not (is_local or kind.__module__ == "__main__")


def _original_or_copy(key: str, copy: bytes) -> Any:
    # Unpickled where it was defined, a class would be cut off from its globals for good, and a
    # number changed in the notebook would change nothing.
    return _originals.get((os.getpid(), key)) or pickle.loads(copy)


def dumps(thing: object) -> bytes:
    """Pickle an object, with any classes that a worker could not import."""
    buffer = io.BytesIO()
    _Pickler(buffer).dump(thing)
    return buffer.getvalue()
