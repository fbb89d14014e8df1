"""What a release wrote opens, whole, in every later one. Add folders here; never change them."""

import json
import shutil
from pathlib import Path

import pytest
from interface import interface

import affray

RELEASES = sorted(path for path in Path(__file__).parent.iterdir() if path.name[0].isdigit())


@pytest.fixture(params=RELEASES, ids=lambda path: path.name, autouse=True)
def release(request, in_an_empty_folder):
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    return request.param.name


def test_every_scenario_plays():
    scenarios = sorted(Path("scenarios").iterdir())
    assert len(scenarios) >= 5
    for path in scenarios:
        assert affray.run(path, 1, jobs=1).summary["warnings"] == []


def test_a_run_opens_replays_and_is_reported():
    run = affray.Run("run")
    assert (run.battles.num_rows, run.summary["battles"]) == (3, 3)
    assert sum(run.units["attacks"].to_pylist()) == run.events["kind"].to_pylist().count("attack")
    assert "Chance" in str(run)
    assert "Won by" in affray.replay(run, "longest").html
    assert "Who is still standing" in affray.report(run).html


def test_a_study_opens_replays_and_is_reported():
    sweep = affray.Sweep("sweep")
    assert sweep.variants.num_rows == len(sweep.summary["variants"]) == 2
    assert "Round 1" in affray.replay(sweep, 1, variant=1).text
    assert "The sweep" in affray.report(sweep).html


def test_a_policy_still_plays_well():
    result = affray.tournament("shroud-arena", ["policy.npz", "random"], 6, seed=1, jobs=1)
    assert result.matches["won"].to_pylist() == [6]


def test_the_interface_has_only_grown():
    now = interface()
    for name, then in json.loads(Path("interface.json").read_text()).items():
        assert now[name]["in order"][: len(then["in order"])] == then["in order"], name
        assert set(now[name]["by name"]) >= set(then["by name"]), name


def test_every_other_kind_of_folder_opens_and_replays(release):
    kinds = {
        "run": "Run",
        "balance": "Balance",
        "compare": "Comparison",
        "tournament": "Tournament",
    }
    folders = sorted(Path("others").glob("*"))
    assert len(folders) == (0 if release == "1.0" else len(kinds))
    for folder in folders:
        assert getattr(affray, kinds[folder.name])(folder).battles.num_rows >= 2
        assert "Round 1" in affray.replay(folder).text


def test_a_board_s_picture_and_a_training_are_kept(release):
    if release == "1.0":
        pytest.skip("it kept no picture, and tests/app/training has its checkpoint")
    assert "data:image/webp" in affray.replay("run").html
    training = affray.train(
        "shroud", "policy.npz", iterations=4, batch=400, seed=1, jobs=1, resume=True
    )
    assert training.curve["iteration"].to_pylist() == [0, 1, 2, 3]
