"""A real Dask scheduler and real workers, all of them on the loopback address."""

import json
import os
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from distributed import Client
from duels import DUEL, GHOUL_HP
from processes import SLOTH, arguments, started, under_way, wait_until
from typer.testing import CliRunner

import affray
from affray.cli import app

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it uses process groups")


@pytest.fixture
def cluster():
    """Its address, and a way to add a worker. Each works in a folder of its own."""
    with ExitStack() as stack:
        file = Path("scheduler.json").absolute()
        flags = (*LOOPBACK, "--port", "0", "--scheduler-file", str(file))
        stack.enter_context(started("dask", "scheduler", *flags))
        wait_until(lambda: file.exists() and file.read_text().strip().endswith("}"), "a scheduler")
        address = json.loads(file.read_text())["address"]
        client = stack.enter_context(Client(address, set_as_default=False))

        def add_worker(name, *more):
            home = Path(name).absolute()
            home.mkdir()
            (home / "sloth.py").write_text(SLOTH)
            flags = (*LOOPBACK, "--name", name, "--nthreads", "1", "--no-nanny", *more)
            os.chdir(home)
            worker = stack.enter_context(started("dask", "worker", address, *flags, SLOTH="1"))
            os.chdir(home.parent)
            return worker

        yield address, client, add_worker


def test_a_cluster_gives_the_same_rows_loses_none_with_a_worker_and_refuses_another_version(
    cluster,
):
    address, client, add_worker = cluster
    workers = [add_worker("ash"), add_worker("birch")]
    client.wait_for_workers(2, 120)
    here = affray.sweep(DUEL, {GHOUL_HP: [4, 9]}, 60, seed=1, jobs=1)
    for where in ({"scheduler": address}, {"executor": client.get_executor(pure=False)}):
        there = affray.sweep(DUEL, {GHOUL_HP: [4, 9]}, 60, seed=1, **where)
        assert (there.units, there.events) == (here.units, here.events)

    with under_way(f"run -n 1500 --seed 1 --scheduler {address}") as (process, _):
        workers[0].kill()
        assert process.wait() == 0
    assert CliRunner().invoke(app, arguments("run -n 1500 --seed 1 -j1 --out whole")).exit_code == 0
    assert affray.Run("out").units.equals(affray.Run("whole").units)
    assert not list(Path("birch").rglob("*.parquet"))

    Path("older.py").write_text("import affray.version\naffray.version.__version__ = '0.0.1'\n")
    add_worker("cedar", "--preload", str(Path("older.py").absolute()))
    client.wait_for_workers(2, 120)
    with pytest.raises(affray.InputError, match=r"worker cedar has Affray 0\.0\.1"):
        affray.run(DUEL, 5, scheduler=address, out="refused")
    assert not Path("refused").exists()
