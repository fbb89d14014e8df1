import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from paths import TESTS

import affray
from affray.runner import shards

DUEL = TESTS / "fights" / "rhod-duel.toml"


@pytest.fixture
def small_shards(monkeypatch):
    monkeypatch.setattr(shards, "MOST_BATTLES_A_SHARD", 7)


def rows(run):
    return run.battles, run.units, run.events


@pytest.mark.usefixtures("small_shards")
@pytest.mark.parametrize("name", ["rhod-toll-bridge", "heroes3d6-river-ford"])
def test_a_seed_gives_the_same_rows_however_they_are_shared_out(name):
    options = {
        "battles": 8,
        "seed": 4,
        "log": "events",
        "agents": {"party" if "rhod" in name else "heroes": "random"},
    }
    alone = affray.run(name, jobs=1, **options)
    assert rows(affray.run(name, jobs=2, **options)) == rows(alone)
    with ThreadPoolExecutor(3) as threads:
        assert rows(affray.run(name, executor=threads, **options)) == rows(alone)
    assert alone.battles["battle"].to_pylist() == list(range(8))
    assert rows(affray.run(name, **options | {"seed": 5})) != rows(alone)


def test_a_battle_replayed_alone_equals_the_battle_in_the_batch():
    logged = affray.run(DUEL, 130, seed=4, log="events")
    summary = affray.run(DUEL, 130, seed=4)
    assert summary.units.equals(logged.units)
    assert set(summary.events["battle"].to_pylist()) == set(range(100))
    assert affray.replay(summary, 123).events.equals(affray.replay(logged, 123).events)


def test_a_battle_that_no_longer_plays_as_stored_is_refused_but_stored_events_still_replay():
    run = affray.run(DUEL, 130, seed=4)
    path = run.folder / "run.json"
    manifest = json.loads(path.read_text())
    manifest["scenario"]["creatures"]["soldier"]["strength"] = 40
    path.write_text(json.dumps(manifest))
    with pytest.raises(affray.InputError, match="no longer plays as it was stored"):
        affray.replay(run, 123)
    assert affray.replay(run, 99).text.startswith("Battle 99")


def test_each_run_gets_its_own_folder_and_its_own_seed():
    one, other = affray.run(DUEL, 1), affray.run(DUEL, 1)
    assert sorted(Path("runs").iterdir()) == sorted([one.folder, other.folder])
    assert one.summary["seed"] != other.summary["seed"]


@pytest.mark.usefixtures("small_shards")
def test_a_run_is_written_over_only_when_asked_and_other_files_are_kept():
    affray.run(DUEL, 20, out="out", jobs=1)
    Path("out/notes.txt").write_text("mine")
    with pytest.raises(affray.InputError, match="--overwrite"):
        affray.run(DUEL, 3, out="out")
    with pytest.raises(affray.InputError):
        affray.run(DUEL, 3, out="out", overwrite=True, agents={"red": "nobody"})
    assert affray.Run("out").battles.num_rows == 20
    assert affray.run(DUEL, 3, out="out", overwrite=True).battles.num_rows == 3
    assert Path("out/notes.txt").read_text() == "mine"


def test_a_folder_that_is_no_run_is_never_written_over():
    Path("mine/units").mkdir(parents=True)
    Path("mine/run.json").write_text("{}")
    with pytest.raises(affray.InputError, match="other files"):
        affray.run(DUEL, 1, out="mine", overwrite=True)
    assert Path("mine/units").exists()


@pytest.mark.usefixtures("small_shards")
def test_a_run_that_breaks_off_keeps_its_shards_and_is_marked_unfinished(monkeypatch):
    play = shards.play

    def break_off(shard):
        if shard.first > 0:
            raise KeyboardInterrupt
        return play(shard)

    monkeypatch.setattr(shards, "play", break_off)
    with pytest.raises(KeyboardInterrupt):
        affray.run(DUEL, 20, out="out", jobs=1)
    partial = affray.Run("out")
    assert (partial.summary["complete"], partial.summary["battles"]) == (False, 7)
    assert "UNFINISHED" in str(partial)
    assert "unfinished" in affray.replay("out", 6).text
    assert "This run is unfinished" in affray.report("out").html
    assert affray.replay("out", 6).battle == 6
    with pytest.raises(affray.InputError, match="unfinished, and lacks battle 7; see --resume"):
        affray.replay("out", 7)


@pytest.mark.usefixtures("small_shards")
def test_a_finished_run_that_lost_a_shard_is_not_called_unfinished():
    affray.run(DUEL, 20, out="out", jobs=1)
    min(Path("out/battles").iterdir()).unlink()
    with pytest.raises(affray.InputError, match="battle 0 is missing from battles/"):
        affray.replay("out", 0)


def test_a_newer_format_is_refused():
    Path("run.json").write_text('{"format": 2}')
    with pytest.raises(affray.InputError, match="newer Affray"):
        affray.Run(".")


def test_a_doubtful_scenario_warns():
    with pytest.warns(affray.ScenarioWarning, match="hungry"):
        affray.run(DUEL, 1, overrides={"creatures.soldier.conditions.hungry": 1})
