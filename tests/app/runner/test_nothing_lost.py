import json
import os
import signal
import sys
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from duels import DUEL, GHOUL_HP
from engines import slow
from processes import arguments, is_gone, under_way, wait_until
from typer.testing import CliRunner

import affray
from affray.cli import app
from affray.results.folder import RunFolder
from affray.runner import shards

RUN = "run -n 2000 --seed 1"
SWEEP = f"sweep --vary {GHOUL_HP}=4,9 -n 800 --seed 1"
BALANCE = f"balance --vary {GHOUL_HP}=1..30 -n 600 --seed 1"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")


def call(line):
    return CliRunner().invoke(app, arguments(line))


def contents(name):
    folder = RunFolder(name)
    summary = folder.read_manifest()["summary"]
    return summary, *(folder.read(dataset) for dataset in ("battles", "units", "events"))


def assert_resumes_to_an_unbroken_run(line):
    assert Path("out/UNFINISHED.txt").exists()
    kept = {path: path.stat().st_mtime_ns for path in Path("out/battles").iterdir()}
    assert len(kept) > 1
    assert all(pq.read_table(path).num_rows for path in Path("out").glob("*/*.parquet"))
    assert "unfinished" in CliRunner().invoke(app, ["replay", "out", "--battle", "0"]).output
    assert call(f"{line} -j1 --out out --resume").exit_code == 0
    assert call(f"{line} -j1 --out whole").exit_code == 0
    assert contents("out") == contents("whole")
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert not Path("out/UNFINISHED.txt").exists()


@posix_only
@pytest.mark.parametrize(("line", "jobs"), [(RUN, 1), (RUN, 2), (SWEEP, 2)])
@slow
def test_ctrl_c_keeps_what_is_done_and_says_so(line, jobs):
    with under_way(f"{line} -j{jobs} --json") as (process, workers):
        os.killpg(process.pid, signal.SIGINT)
        output, errors = process.communicate()
        wait_until(lambda: all(map(is_gone, workers)), "its workers to end")
    so_far = json.loads(output)
    assert (process.returncode, so_far["complete"]) == (130, False)
    assert so_far["battles"] == RunFolder("out").read("battles").num_rows
    assert "--resume --out out" in errors
    assert "Traceback" not in errors
    assert_resumes_to_an_unbroken_run(line)


@posix_only
@pytest.mark.parametrize("line", [RUN, BALANCE])
@slow
def test_a_killed_run_leaves_no_worker_and_resumes(line):
    with under_way(f"{line} -j2") as (process, workers):
        process.kill()
        wait_until(lambda: all(map(is_gone, workers)), "its workers to end")
    with pytest.raises(affray.InputError, match="unfinished"):
        affray.report("out")
    assert_resumes_to_an_unbroken_run(line)


@posix_only
def test_a_killed_worker_stops_the_run_which_resumes():
    with under_way(f"{RUN} -j2") as (process, workers):
        max(workers, key=lambda each: sum(each.cpu_times()[:2]) * (not each.children())).kill()
        errors = process.communicate()[1]
    assert (process.returncode, "a worker process died" in errors) == (3, True)
    assert_resumes_to_an_unbroken_run(RUN)


@pytest.mark.skipif(sys.platform != "linux", reason="it limits a running process's files")
@slow
def test_a_full_disk_stops_the_run_which_resumes():
    import resource

    with under_way(f"{RUN} -j1") as (process, _):
        resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1000, 1000))
        errors = process.communicate()[1]
    assert (process.returncode, "--resume" in errors) == (3, True)
    assert not list(Path("out").glob(".partial*"))
    assert_resumes_to_an_unbroken_run(RUN)


@posix_only
def test_two_runs_cannot_write_into_one_folder():
    with under_way("run -n 1000000 --seed 1 -j1"):
        result = call("run -n 5 --out out --overwrite")
    assert (result.exit_code, "another run is writing" in result.stderr) == (2, True)


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "MOST_BATTLES_A_SHARD", 8)


@pytest.mark.usefixtures("small_shards")
@pytest.mark.parametrize("step", range(16))
def test_a_run_cut_off_at_any_step_of_its_writing_resumes(monkeypatch, step):
    """As by kill -9: nothing is tidied up. The run is one that extends a shorter one."""
    affray.run(DUEL, 12, seed=1, jobs=1, out="out")
    steps = iter(range(step))

    class Failing:
        def __init__(self, system):
            self.system = system

        def __getattr__(self, name):
            if name in ("move", "delete_file", "open_output_stream") and next(steps, None) is None:
                raise SystemExit
            return getattr(self.system, name)

    with monkeypatch.context() as patch:
        opened = RunFolder.__init__

        def open_failing(self, where):
            opened(self, where)
            self.storage._system = Failing(self.storage._system)

        patch.setattr(RunFolder, "__init__", open_failing)
        with pytest.raises(SystemExit):
            affray.run(DUEL, 30, jobs=1, out="out", resume=True)
    for battles in (12, 30)[step > 10 :]:
        affray.run(DUEL, battles, jobs=1, out="out", resume=True)
        affray.run(DUEL, battles, seed=1, jobs=1, out="whole", overwrite=True)
        assert contents("out") == contents("whole")


@pytest.mark.usefixtures("small_shards")
@pytest.mark.parametrize(
    ("play", "scenario", "more"),
    [
        (affray.run, "rhod-barrow-day", {"agents": {"party": "basic"}}),
        (
            affray.run,
            DUEL,
            {"overrides": {"sides.red.agent": "t", "tactics.t.lines": [{"do": "attack"}]}},
        ),
        (affray.sweep, DUEL, {"vary": {GHOUL_HP: [4, 9]}}),
        (affray.tournament, DUEL, {"agents": ["basic", "random"]}),
    ],
)
def test_a_finished_run_is_extended_and_a_damaged_shard_played_again(play, scenario, more):
    play(scenario, battles=6, seed=1, jobs=1, out="out", **more)
    play(scenario, battles=10, jobs=1, out="out", resume=True, **more)
    max(Path("out/units").iterdir()).write_bytes(b"")
    play(scenario, battles=10, jobs=1, out="out", resume=True, **more)
    play(scenario, battles=10, seed=1, jobs=1, out="whole", **more)
    assert contents("out") == contents("whole")


@pytest.mark.parametrize(
    "play", [affray.run, lambda *a, **k: affray.sweep(a[0], {"max_rounds": [9]}, *a[1:], **k)]
)
@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 2}, "seed was 1, and is now 2"),
        ({"overrides": {GHOUL_HP: 99}}, f"scenario.{GHOUL_HP} was"),
        ({"agents": {"red": "random"}}, 'scenario.sides.red.agent was "basic"'),
        ({"log": "events"}, "log was"),
        ({"battles": 3}, "battles up to 5"),
        ({"precision": 5}, "--precision was not given"),
        ({"version": 0}, "rules.version was 0"),
    ],
)
def test_another_run_is_refused_by_name_and_nothing_changes(play, change, named):
    play(DUEL, battles=5, seed=1, jobs=1, out="out")
    change, manifest = dict(change), Path("out/run.json")
    if change.pop("version", None) is not None:
        text = manifest.read_text()
        kept = json.loads(text)
        for record in kept.get("variants", [kept]):
            record["rules"]["version"] = 0
        manifest.write_text(json.dumps(kept))
    before = {path: path.read_bytes() for path in Path("out").rglob("*.*") if path.name != ".lock"}
    with pytest.raises(affray.InputError, match=named):
        play(DUEL, **{"battles": 5, "jobs": 1, "out": "out", "resume": True} | change)
    assert {path: path.read_bytes() for path in before} == before


def test_resume_alone_finds_the_newest_run_with_its_seed_and_size():
    affray.run(DUEL, 4, jobs=1)
    newest = affray.run(DUEL, 7, jobs=1)
    assert affray.run(DUEL, jobs=1, resume=True).summary == newest.summary


def test_a_folder_may_be_a_uri():
    address = Path("my runs/one").absolute().as_uri()
    run = affray.run(DUEL, 4, jobs=1, out=address)
    assert affray.Run(address).units.equals(affray.Run("my runs/one").units)
    assert affray.replay(address, 3).text == affray.replay(run, 3).text


def test_a_lease_keeps_a_second_writer_out_where_there_are_no_locks(monkeypatch):
    from affray.results import locks

    storage = RunFolder(".").storage
    storage.local = None
    first = locks.Lock(storage)
    with pytest.raises(affray.InputError, match="another run is writing"):
        locks.Lock(storage)
    monkeypatch.setattr(locks, "_LEASE_SECONDS", -5)
    locks.Lock(storage)
    with pytest.raises(OSError, match="taken"):
        first.renew()
