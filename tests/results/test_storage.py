from types import SimpleNamespace

import fsspec
import pytest
from duels import DUEL
from pyarrow import fs

import affray
from affray.results import storage

BUCKET = "store://bucket/run"


class FlatStore(fs.FSSpecHandler):
    """As Azure's flat namespace, it cannot rename."""

    def __init__(self):
        super().__init__(fsspec.filesystem("memory"))
        self.puts = []

    def move(self, source, destination):
        raise NotImplementedError("Move() is not implemented for this storage account")

    def open_output_stream(self, path, metadata):
        self.puts.append(path)
        return super().open_output_stream(path, metadata)


@pytest.fixture
def store(monkeypatch):
    handler = FlatStore()

    def from_uri(address):
        if str(address).startswith(("store:", "abfs:")):
            return fs.PyFileSystem(handler), "/bucket/run"
        return fs.FileSystem.from_uri(address)

    opener = SimpleNamespace(from_uri=from_uri)
    monkeypatch.setattr(storage, "fs", SimpleNamespace(**vars(fs) | {"FileSystem": opener}))
    yield handler
    handler.fs.store.clear()
    handler.fs.pseudo_dirs[:] = [""]


def test_a_run_lives_on_a_store_that_cannot_rename(store):
    affray.run(DUEL, 4, seed=1, jobs=1, out=BUCKET)
    parts = [path.split("/")[3] for path in store.puts if path.endswith(".parquet")]
    assert parts.index("battles") > parts.index("units")
    longer = affray.run(DUEL, 8, jobs=1, out=BUCKET, resume=True)
    assert longer.units.equals(affray.run(DUEL, 8, seed=1, jobs=1).units)
    assert affray.replay(BUCKET, 5).is_repeatable
    assert affray.report(BUCKET).path == f"{BUCKET}/report.html"
    vary = {"max_rounds": [1, 2]}
    assert affray.sweep(DUEL, vary, 2, jobs=1, out=BUCKET, overwrite=True).battles.num_rows == 4
    assert not [path for path in store.fs.find("/bucket") if "/." in path or "UNFIN" in path]


@pytest.mark.parametrize(
    ("address", "shown"),
    [
        ("store://key:secret@bucket/run", "store://bucket/run"),
        ("abfs://box@account.example/run", "abfs://box@account.example/run"),
        ("abfs://box:secret@account.example/run", "abfs://box@account.example/run"),
        ("abfs://:secret@account.example/box", "abfs://account.example/box"),
    ],
)
def test_an_address_loses_its_password_alone(store, address, shown):
    assert str(storage.Storage(address)) == shown
