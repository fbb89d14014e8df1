import io
import json
import shutil
from pathlib import Path

import duckdb
import numpy as np
import pytest
from duels import DUEL, call
from engines import slow

import affray
from affray.agents.learned.policy_rows import POLICY_OPTION
from affray.agents.learned.policy_situation import POLICY_SITUATION
from affray.agents.loading.policy_file import PolicyFile, scorer_of
from affray.scenarios.files import bundled_names
from affray.training.learner import Learner
from affray.training.network import Groups, forward, gradients, init_weights

OPTIONS, SITUATION = len(POLICY_OPTION.names), len(POLICY_SITUATION.names)


def train(out, iterations, **keywords):
    keywords = {
        "seed": 1,
        "jobs": 1,
        "batch": 64,
        "imitate": None,
        "opponents": ["basic"],
    } | keywords
    return affray.train(DUEL, out, iterations=iterations, **keywords)


def some_net(seed=0):
    rng = np.random.default_rng(seed)
    net = init_weights(OPTIONS, SITUATION, 8, rng)
    return {name: rng.normal(0, 0.3, array.shape).astype(np.float32) for name, array in net.items()}


def some_groups():
    rng = np.random.default_rng(1)
    return Groups(
        rng.uniform(-1, 1, (2, SITUATION)), rng.uniform(-1, 1, (5, OPTIONS)), np.array([2, 3])
    )


@pytest.fixture
def bot():
    Path("bot.npz").write_bytes(PolicyFile.of(some_net(), {}).content)
    return "bot.npz"


def test_gradients_are_the_slopes_of_the_scores():
    net, groups = {name: array.astype(float) for name, array in some_net().items()}, some_groups()
    weights = np.arange(5.0) - 1
    found = gradients(net, groups, forward(net, groups)[1], weights)
    for name, array in net.items():
        nudge = np.random.default_rng(2).normal(0, 1e-7, array.shape)
        change = forward(net | {name: array + nudge}, groups)[0] - forward(net, groups)[0]
        assert change @ weights == pytest.approx((found[name] * nudge).sum(), rel=1e-4)


def test_the_engine_scores_as_the_trainer_does():
    from librt.vecs import vec

    net, groups = some_net(), some_groups().take(np.array([1]))
    rows = [vec[float](row) for row in groups.rows.tolist()]
    scores = scorer_of(net).scores(vec[float](groups.context[0].tolist()), rows)
    assert scores == pytest.approx(forward(net, groups)[0])


@slow
def test_training_learns_from_scratch():
    training = train("bot.npz", 12, side="red", batch=600)
    rates = training.curve["rate"].to_pylist()
    assert rates[0] < 0.2
    run = affray.run(DUEL, 150, seed=9, jobs=1, agents={"red": training.policy})
    assert run.summary["outcomes"]["red"]["low"] > 0.4


@slow
def test_training_imitates():
    training = affray.train("terra-arena", "bot.npz", iterations=4, batch=4000, seed=1, jobs=1)
    assert training.curve["likelihood"][-1].as_py() > 0.75
    played = affray.tournament("terra-arena", ["bot.npz", "basic"], 200, seed=1, jobs=1)
    assert played.matches["low"][0].as_py() > 0.55


def test_resuming_and_jobs_change_nothing():
    keywords = {"opponents": ["self", "basic"], "imitate": "basic", "batch": 16}
    train("whole.npz", 13, jobs=2, **keywords)
    train("parts.npz", 11, **keywords)
    halfway = Path("parts.npz").read_bytes()
    training = train("parts.npz", 13, resume=True, seed=None, **keywords)
    assert Path("whole.npz").read_bytes() == Path("parts.npz").read_bytes() != halfway
    phases = duckdb.connect().sql("select phase from 'parts.training/curve/*.parquet'").fetchall()
    assert phases == [("imitate",)] * 6 + [("improve",)] * 7
    assert "basic" in str(training)
    with np.load("parts.npz", allow_pickle=False) as arrays:
        assert json.loads(str(arrays["about"]))["battles"] == training.summary["battles"]


def test_a_training_of_release_1_0_resumes():
    shutil.copytree(Path(__file__).with_name("stored") / "from-1.0.training", "bot.training")
    with np.load("bot.training/checkpoint.npz") as arrays:
        before = arrays["average.rows"]
    keywords = {"batch": 8, "imitate": None, "opponents": ["basic"], "resume": True, "jobs": 1}
    affray.train("shroud-arena", "bot.npz", iterations=1, **keywords)
    after = PolicyFile.read(Path("bot.npz")).parameters()["rows"]
    assert np.array_equal(after[: len(before)], before)
    assert not after[len(before) :].any()
    training = affray.train("shroud-arena", "bot.npz", iterations=2, **keywords)
    assert training.curve["iteration"].to_pylist() == [0, 1]


def test_the_command_stops_by_the_clock():
    result = call("train", "--out bot.npz --minutes 0.001 --batch 16 --imitate search --json -j 1")
    summary = json.loads(result.stdout)
    assert summary["iterations"] < 6
    assert sum(summary["tests"][0][key] for key in ("won", "lost", "drawn")) == 20


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        ("--out bot.txt", ".npz"),
        ("--out bot.npz", "--overwrite"),
        ("--out new.npz --resume", "no training"),
        ("--out new.npz --side rde", "'red'"),
        ("--out new.npz --minutes 0", "--minutes"),
        ("--out new.npz --opponents nobody", "--opponents: unknown"),
    ],
)
def test_mistakes_lose_nothing(bot, flags, complaint):
    before = Path(bot).read_bytes()
    result = call("train", flags)
    assert (result.exit_code, complaint in result.stderr) == (2, True)
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [(bot, before)]


def test_training_resumes_only_the_same_training():
    train("bot.npz", 1)
    with pytest.raises(affray.InputError, match="opponents"):
        train("bot.npz", 2, resume=True, opponents=["random"])


class Failing:
    def choose(self, decision):
        raise ValueError


def test_a_failed_start_leaves_the_earlier_training():
    train("bot.npz", 1)
    before = {path: path.read_bytes() for path in Path().rglob("*.*") if path.is_file()}
    with pytest.raises(affray.AgentError):
        train("bot.npz", 1, overwrite=True, imitate=Failing())
    with pytest.raises(affray.InputError, match="other files"):
        affray.run(DUEL, 1, out="bot.training", overwrite=True)
    assert {path: path.read_bytes() for path in before} == before


def test_an_interrupt_keeps_every_whole_iteration(monkeypatch):
    train("whole.npz", 4)
    improve = Learner.improve

    def interrupted(learner, *arguments):
        figures = improve(learner, *arguments)
        if learner.improvements == 3:
            raise KeyboardInterrupt
        return figures

    with monkeypatch.context() as patch:
        patch.setattr(Learner, "improve", interrupted)
        with pytest.raises(KeyboardInterrupt):
            train("cut.npz", 4)
    assert duckdb.connect().sql(
        "select count(*) from 'cut.training/curve/*.parquet'"
    ).fetchall() == [(2,)]
    train("cut.npz", 4, resume=True)
    assert Path("cut.npz").read_bytes() == Path("whole.npz").read_bytes()


def test_a_run_keeps_the_policy_that_played(bot):
    run = affray.run(DUEL, 4, seed=1, jobs=2, agents={"red": bot}, out="out")
    digest = PolicyFile.read(Path(bot)).digest
    assert json.loads(Path("out/run.json").read_text())["policies"] == {bot: digest}
    Path(bot).unlink()
    assert "(bot.npz) chooses" in affray.replay(run, 3, explain=True).text
    affray.run(DUEL, 1, out="out", overwrite=True)
    assert not list(Path("out/policies").iterdir())


def test_a_scenario_finds_a_policy_beside_it(bot):
    Path("far").mkdir()
    shutil.move(bot, "far")
    tactics = '\n[tactics.drill]\nlines = [{ do = "attack" }]\nfallback = "bot.npz"\n'
    Path("far/duel.toml").write_text(Path(DUEL).read_text().replace('"basic"', '"drill"') + tactics)
    assert affray.run("far/duel.toml", 2, jobs=1).summary["agents"]["red"] == "drill"


def with_arrays(**changes):
    content = io.BytesIO()
    np.savez(content, **({"format": 2, "features": 1} | some_net() | changes))
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "not a policy"),
        (with_arrays()[:-40], "not a policy"),
        (with_arrays(bias=np.array([{}])), "not a policy"),
        (with_arrays(bias=np.full(8, np.nan)), "not a policy"),
        (with_arrays(direct=np.zeros(3)), "not a policy"),
        (with_arrays(format=1), "not a policy"),
        (with_arrays(features=2), "newer"),
        (with_arrays(format=3), "newer"),
    ],
    ids=["empty", "cut short", "pickled", "nan", "misshapen", "mislabelled", "columns", "format"],
)
def test_a_bad_policy(content, complaint):
    Path("bad.npz").write_bytes(content)
    result = call("run", "-n 1 --agent red=bad.npz")
    assert (result.exit_code, complaint in result.stderr) == (2, True)


@pytest.mark.parametrize("name", bundled_names())
@slow
def test_no_policy_can_dawdle_for_ever(name):
    net = {name: 0.01 * array for name, array in some_net().items()}
    net["direct"][affray.FEATURES.options.index("is_free")] = 1
    net["direct"][affray.FEATURES.options.index("is_pass")] = -2
    Path("idler.npz").write_bytes(PolicyFile.of(net, {}).content)
    agents = dict.fromkeys(affray.check(name).scenario["sides"], "idler.npz")
    run = affray.run(name, 1, seed=1, agents=agents)
    assert run.battles["rounds"][0].as_py() >= 1
