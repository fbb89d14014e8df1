"""`--styles`: the odds by how well the party and its foes play."""

import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import affray
from affray.cli import app
from affray.results.intervals import paired_rates, wilson
from affray.results.pages.styles import styles_section
from affray.results.styles import answer
from affray.runner import styles
from affray.runner.session import Session

FIGHT = "terra-hollow-choir"
POLICY = Path(__file__).parents[2] / "released" / "1.0" / "policy.npz"
STYLES = ["careless", "ordinary", "careful", "expert"]


def run(battles=12, scenario=FIGHT, **arguments):
    return affray.run(scenario, battles, **{"seed": 1, "jobs": 1, "styles": True} | arguments)


def alike(played):
    return {key: value for key, value in played.summary.items() if key != "folder"}


def test_styles_add_to_a_plain_run_and_each_is_a_run_of_its_agent():
    styled, plain = run(), run(styles=False)
    summary = styled.summary
    assert alike(plain).items() <= summary.items()
    assert styled.battles.equals(plain.battles)
    assert (list(summary["styles"]), list(summary["foe_styles"])) == (STYLES, STYLES[:3])
    party, foes = summary["agents"]
    for key, side in (("style", party), ("foe_style", foes)):
        for style, own in summary[f"{key}_figures"].items():
            alone = run(own["battles"], styles=False, agents={side: own["agent"]})
            assert summary[f"{key}s"][style] == alone.summary["outcomes"]
            assert own["falls"] == alone.summary["sides"][party]["falls"]
            replay = affray.replay(styled, 7, **{key: style})
            assert replay.is_repeatable
            assert style in replay.text.splitlines()[0]
            assert replay.text.splitlines()[1:] == affray.replay(alone, 7).text.splitlines()[1:]
    assert styled.style_battles.num_rows == 5 * 12 + 10


def test_better_play_wins_more():
    wins = [
        run(100, "terra-arena", styles=False, agents={"red": styles.AGENTS[style]}).summary
        for style in STYLES[:3]
    ]
    careless, ordinary, careful = (each["outcomes"]["red"]["count"] for each in wins)
    assert careless < ordinary < careful


def test_styles_that_were_interrupted_are_resumed_and_extended(monkeypatch):
    whole, play = run(14, jobs=2), Session.play

    def play_until_the_expert(session, wanted):
        if session.plan.is_study and len(wanted) == 1:
            raise KeyboardInterrupt
        play(session, wanted)

    with monkeypatch.context() as patch:
        patch.setattr(Session, "play", play_until_the_expert)
        with pytest.raises(affray.Interrupted):
            run(11, out="out")
    assert not affray.Run("out").summary["complete"]
    stored = {each: each.stat().st_mtime_ns for each in Path("out/styles/battles").iterdir()}
    resumed = run(14, out="out", resume=True, styles=False)
    assert alike(resumed) == alike(whole)
    assert resumed.style_battles.equals(whole.style_battles)
    assert stored
    assert all(each.stat().st_mtime_ns == then for each, then in stored.items())


def test_overwriting_clears_the_styles_but_nothing_of_the_user_s():
    run(2, out="out")
    assert "styles" not in run(2, out="out", overwrite=True, styles=False).summary
    Path("out/styles").mkdir()
    Path("out/styles/mine.css").write_text("p {}")
    with pytest.raises(affray.InputError, match="holds other files"):
        run(2, out="out", overwrite=True)
    assert affray.Run("out").summary["complete"]
    assert Path("out/styles/mine.css").exists()


class First:
    def choose(self, decision):
        return decision.options()[0]


def test_a_style_replaces_its_own_side_s_agents_and_keeps_the_other_s():
    agents = {"red": First(), "blue": "basic"}
    played = run(2, "terra-arena", agents=agents)
    variants = json.loads(Path(played.folder, "styles/run.json").read_text())["variants"]
    assert list(variants[0]["agents"]) == [styles.AGENTS["careless"], "basic"]
    assert list(variants[-1]["agents"]) == [played.summary["agents"]["red"], "tactician"]
    assert "replaces the agents and tactics of red and blue" in " ".join(str(played).split())
    assert affray.replay(played, 1, style="careless", agents=agents).is_repeatable
    assert affray.replay(played, 1, foe_style="careless", agents=agents).is_repeatable


class Fussy(First):
    """It fails once the styles have begun."""

    def choose(self, decision):
        assert not Path("out/styles").exists()
        return super().choose(decision)


def test_an_agent_that_fails_in_a_style_is_replayed_from_the_styles_folder():
    with pytest.raises(affray.AgentError, match=r"replay\('out.{1,2}styles', 0"):
        run(2, "terra-arena", agents={"blue": Fussy()}, out="out")
    assert "failed_battle" not in json.loads(Path("out/run.json").read_text())


def test_a_fight_too_big_to_search_has_no_expert(monkeypatch):
    monkeypatch.setattr(styles, "search_seconds", lambda *_: 13.0)
    played = run(2)
    assert played.summary["styles"]["expert"]["draw"]["rate"] is None
    assert "too big to search" in played.summary["styles_answer"]
    assert "expert, 0 battles" in str(styles_section(played.summary).charts[0].rows)
    with pytest.raises(affray.InputError, match="no battle of expert play"):
        affray.replay(played, style="expert")


def test_the_command_leads_with_the_answer_and_replays_a_style():
    def call(line):
        return CliRunner().invoke(app, line.split())

    assert "\n\nThe party wins " in call(f"run {FIGHT} -n 2 -j 1 --styles --out out").stdout
    assert " --styles " in json.loads(Path("out/run.json").read_text())["command"]
    assert "expert party" in call("replay out --style expert --battle typical").stdout
    assert "did you mean 'careful'" in call("replay out --style carefull").stderr
    assert "only one of" in call("replay out --style careful --foe-style careful").stderr
    call(f"run {FIGHT} -n 2 -j 1 --out plain")
    assert "run it with --styles" in call("replay plain --style careful").stderr


def test_a_quick_expert_plays_every_battle_for_the_party_and_for_its_foes():
    shutil.copy(POLICY, "bot.npz")
    line = "run shroud-arena -n 11 --seed 1 -j 1 --expert bot.npz --out out"
    assert "The expert is bot.npz." in CliRunner().invoke(app, line.split()).stdout
    summary = affray.Run("out").summary
    assert "The expert is bot.npz." in styles_section(summary).note
    assert " --styles --expert bot.npz " in json.loads(Path("out/run.json").read_text())["command"]
    for key, side in (("style", "red"), ("foe_style", "blue")):
        own = summary[f"{key}_figures"]["expert"]
        assert (own["agent"], own["battles"]) == ("bot.npz", 11)
        alone = run(11, "shroud-arena", styles=False, agents={side: "bot.npz"})
        assert summary[f"{key}s"]["expert"] == alone.summary["outcomes"]
    Path("bot.npz").unlink()
    assert affray.replay("out", 10, foe_style="expert").is_repeatable


def test_a_slow_expert_plays_fewer_battles_the_more_it_searches(monkeypatch):
    monkeypatch.setattr(styles, "search_seconds", lambda *_: 7.0)
    shutil.copy(POLICY, "bot.npz")
    for rollouts, battles in ((4, 2), (48, 0)):
        expert = f"search(policy=bot.npz, rollouts={rollouts})"
        summary = run(2, expert=expert).summary
        own = summary["style_figures"]["expert"]
        assert (own["agent"], own["battles"]) == (expert, battles)
        assert "expert" not in summary["foe_styles"]


def test_an_expert_object_is_not_taken_for_its_namesake():
    played = run(2, "terra-arena", agents={"red": First()}, expert=First())
    figures = played.summary["style_figures"], played.summary["foe_style_figures"]
    assert figures[0]["expert"]["variant"] != figures[1]["careful"]["variant"]
    assert affray.replay(played, 1, style="expert", agents={"red": First()}).is_repeatable
    with pytest.raises(affray.InputError, match="'red': the expert"):
        affray.replay(played, 1, style="expert")


@pytest.mark.parametrize(
    ("expert", "message"),
    [
        ("serch", "--expert: unknown agent 'serch'; did you mean 'search'"),
        ("search(policy=gone.npz)", "--expert: gone.npz: No such file"),
        (3, "expert: 3 has no `choose` method"),
    ],
)
def test_a_bad_expert_is_refused_before_anything_is_written(expert, message):
    with pytest.raises(affray.InputError, match=message):
        run(2, expert=expert, out="out")
    assert not Path("out").exists()


def test_resuming_with_another_expert_is_refused_and_leaves_the_run_whole():
    run(2, expert="basic", out="out")
    stored = Path("out/run.json").read_text()
    with pytest.raises(affray.InputError, match='expert was "basic", and is now not given'):
        run(3, out="out", resume=True)
    assert Path("out/run.json").read_text() == stored
    resumed = run(3, expert="basic", out="out", resume=True)
    assert resumed.summary["style_figures"]["expert"]["battles"] == 3


def told(wins, expert, battles=40):
    """The answer for so many wins in 1,000, and the expert's wins and gains in its battles."""

    def figures(gained, battles):
        change = paired_rates(max(gained, 0) + 3, max(-gained, 0) + 3, battles)
        return {"battles": battles, "falls": wilson(battles // 2, battles), "change": change}

    outcomes = {style: {"us": wilson(n, 1000)} for style, n in zip(STYLES, wins, strict=False)}
    own = {style: figures(n - wins[2], 1000) for style, n in zip(STYLES, wins, strict=False)}
    return answer(
        {"party": "us", "foe_styles": outcomes, "foe_style_figures": own}
        | {"styles": outcomes | {"expert": {"us": wilson(expert[0], battles)}}}
        | {"style_figures": own | {"expert": figures(expert[1], battles)}}
    )


def test_the_answer_puts_down_to_play_only_what_is_clear():
    assert told([600, 700, 750], (36, 4)).startswith(
        "The party wins 60 to 75%, by how well it plays; someone falls in half of the fights. "
        "In 40 battles, expert play could not be told from careful play."
    )
    clear = told([400, 500, 550], (35, 13))
    assert "wins 40 to about 90%," in clear
    assert "40 battles of expert play (74 to 95%)" in clear
    assert "60%, and no style clearly changes that" in told([600, 601, 602], (24, 0))
    assert "40 to about 95%" in told([400, 500, 550], (39, 17))
    whole = told([400, 500, 550], (630, 80), 1000)
    assert "wins 40 to 63%," in whole
    assert "In 1,000 battles, expert play did better than careful play." in whole
