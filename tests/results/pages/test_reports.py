import shlex
from base64 import b64decode
from pathlib import Path
from xml.etree import ElementTree

import duckdb
import pytest
from duels import DUEL, GHOUL_HP
from engines import slow
from typer.testing import CliRunner

import affray
from affray.cli import app

PHONE = 360
BASIC = "--agent red=basic --agent blue=basic"


def figures(page, title):
    rows = page.locator(f"figure:has(h3:text-is('{title}')) tbody tr")
    cells = rows.evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.textContent))")
    return {first: rest for first, *rest in cells}


def query(folder, sql):
    names = ("battles", "units", "events")
    return duckdb.sql(
        sql.format(sample="battle < 100", **{n: f"'{folder}/{n}/*.parquet'" for n in names})
    ).fetchall()


def test_a_run_s_figures_equal_its_parquet(visit):
    agents = {"party": "basic", "bandits": "basic"}
    run = affray.run("rhod-toll-bridge", 130, seed=2, jobs=1, agents=agents, out="run")
    page = visit(affray.report(run))
    wins = dict(query("run", "select winner, count(*) / 130 from {battles} group by 1"))
    assert f"party wins {wins['party']:.1%}" in page.inner_text("#answer")
    assert figures(page, "Who wins")["bandits"][0].startswith(f"{wins['bandits']:.1%}")
    sql = "select rounds, count_if(winner = 'party') from {battles} group by 1"
    lengths = {rounds: row[0] for rounds, row in figures(page, "How long it lasts").items()}
    assert lengths == {str(rounds): str(count or "-") for rounds, count in query("run", sql)}
    for unit, side, share in query(
        "run", "select unit, side, count(fell) / 130 from {units} group by all"
    ):
        shown = figures(page, "Who falls")[f"{unit} ({side})"][0]
        assert float(shown.partition("%")[0]) == pytest.approx(100 * share, abs=0.051)

    assert "stored sample of 100 battles of 130" in page.inner_text("main")
    sql = "select side, countif(status = 'fighting') / 100 from {units} where {sample} group by 1"
    standing = dict(query("run", sql))
    *_, last = figures(page, "Who is still standing").values()
    assert last == [f"{standing[side]:.2f}" for side in ("party", "bandits")]
    ((dealt,),) = query(
        "run", "select avg(damage_dealt) from {units} where {sample} and unit = 'knight'"
    )
    assert figures(page, "Damage by source")["knight: longsword (party)"] == [f"{dealt:.2f}"]
    ((attacks,),) = query(
        "run", "select sum(attacks) / 100 from {units} where {sample} and side = 'party'"
    )
    assert figures(page, "Actions")["attack (party)"] == [f"{attacks:.2f}"]
    ((breaks,),) = query("run", "select count(*) / 100 from {events} where name = 'fleeing'")
    shown = [float(row[0]) for row in figures(page, "When morale breaks").values()]
    assert sum(shown) == pytest.approx(breaks)
    sql = "select from_cell, count(*) from {events} where name = 'dead' and actor_side = 'party'"
    sql += " group by 1"
    assert figures(page, "Falls: party") == {cell: [str(n)] for cell, n in query("run", sql)}
    assert page.locator("#battles button").all_inner_texts() == [
        "typical",
        "closest",
        "upset",
        "longest",
    ]


@pytest.mark.parametrize(
    ("line", "chart", "answer"),
    [
        ("run rhod-barrow-day -n 3", "Where the day ends for the party", "A day of fights"),
        ("run heroes3d6-river-ford -n 2", "Positions: raiders", "typically lasts"),
        (
            f"sweep {DUEL} --vary {GHOUL_HP}=4..6 -n 9 {BASIC}",
            "red wins",
            "runs from",
        ),
        (
            f"sweep {DUEL} --vary max_rounds=2,9 --vary sides.red.agent=basic,random -n 4",
            "red wins, with intervals",
            "runs from",
        ),
        (
            f"balance {DUEL} --vary {GHOUL_HP}=4..6 --target red=60% -n 20 {BASIC}",
            "red wins",
            "earest",
        ),
        (
            f"compare {DUEL} --set-b 'description=a, b' -n 9 {BASIC}",
            "From A to B",
            "difference",
        ),
        (f"tournament {DUEL} --agents basic,random -n 10", "Ratings", "basic rates highest"),
    ],
)
def test_each_kind_opens_on_a_phone_and_ends_with_the_command_that_repeats_it(
    visit, line, chart, answer
):
    assert CliRunner().invoke(app, shlex.split(f"{line} -j1 --out one --report")).exit_code == 0
    page = visit("one/report.html", PHONE)
    assert answer in page.inner_text("#answer")
    assert figures(page, chart)
    again = [*shlex.split(page.inner_text("#command"))[1:], "-j1", "--out", "other"]
    assert CliRunner().invoke(app, again).exit_code == 0
    sql = "select * from {units} order by all"
    assert query("one", sql) == query("other", sql)


def test_a_training_is_reported_from_its_policy(visit):
    training = affray.train(DUEL, "bot.npz", iterations=2, batch=40, seed=1, jobs=1)
    page = visit(affray.report("bot.npz"), PHONE)
    assert list(figures(page, "The learning curve")) == list(map(str, training.curve["battles"]))
    assert "--iterations 2" in page.inner_text("#command")


@slow
def test_a_stress_test_shows_its_findings_and_the_worth_of_each_stat(visit):
    result = affray.stress("terra", "troll", 2, seed=1, jobs=1)
    page = visit(affray.report(result), PHONE)
    assert page.inner_text("#answer") == result.summary["verdict"]
    assert page.locator(".points li").count() == len(result.summary["findings"])
    charts = ("What a point of each stat is worth", "What its other parts are worth")
    assert sum(len(figures(page, title)) for title in charts) == len(result.summary["worth"])
    assert "--variant" not in page.inner_text("main")
    for number, finding in enumerate(result.summary["findings"]):
        page.locator(".points li").nth(number).locator("button").click()
        assert page.inner_text("#caption").startswith(finding["text"])
        told = affray.replay(result, finding["battle"], variant=finding["variant"]).text
        lines = [line.strip() for line in told.splitlines()[1:] if line]
        assert page.locator("#narration .line").all_text_contents() == lines


def test_users_names_stay_text(visit):
    side, other, area = "</script><script>alert(1)</script>", '_Orc & "Sons" $x^$', "<b>狼</b>"
    scenario = {
        "system": "shroud",
        "board": {"kind": "areas", "areas": {area: {}}},
        "sides": {
            side: {"units": {"<img src=x>": {"creature": "templar", "at": area}}},
            other: {"units": {"[bold]": {"creature": "templar", "at": area}}},
        },
    }
    run = affray.run(scenario, 4, seed=1, jobs=1)
    page = visit(affray.report(run))
    assert page.locator("script").count() == 2
    assert page.locator("img:not([src^=data]), main b:not(#roster b)").count() == 0
    assert list(figures(page, "Who wins")) == [side, other, "draw"]
    assert f"<img src=x> starts for {side} at {area}" in page.inner_text("#narration")
    picture = b64decode(page.locator("img").first.get_attribute("src").partition(",")[2])
    assert other in list(ElementTree.fromstring(picture).itertext())
    assert affray.run(shlex.split(page.inner_text("#command"))[2], 4, seed=1).units.equals(
        run.units
    )
    assert "[bold]" in str(affray.check(scenario, show=True).board)


def test_a_result_shows_its_tables_and_charts_in_a_notebook(visit):
    run = affray.run(DUEL, 3, seed=1, jobs=1)
    cells = run._repr_html_() + affray.replay(run)._repr_html_()
    Path("notebook.html").write_text(f"<meta charset=utf-8>{cells}", "utf-8")
    page = visit("notebook.html")
    assert "95% interval" in page.inner_text("pre")
    assert page.locator("img[alt='Who wins']").count() == 1
    assert page.frame_locator("iframe").locator(".token").count() == 2


def test_a_page_replaces_nothing_but_a_page_and_goes_with_its_run():
    run = affray.run(DUEL, 1, out="out", jobs=1)
    with pytest.raises(affray.InputError, match="is no page"):
        affray.report(run, "out/run.json")
    Path("out/report.html").write_text("old odds")
    affray.run(DUEL, 1, out="out", jobs=1, overwrite=True)
    assert not Path("out/report.html").exists()


def test_a_sweep_leads_with_its_most_even_value(visit):
    agents = {"red": "basic", "blue": "basic"}
    sweep = affray.sweep(DUEL, {GHOUL_HP: [1, 6, 60]}, 60, seed=1, jobs=1, agents=agents)
    rates = {each["label"]: each["outcomes"]["red"]["rate"] for each in sweep.summary["variants"]}
    label = min(rates, key=lambda each: abs(rates[each] - 0.5))
    first = visit(affray.report(sweep)).inner_text("#answer").partition("). ")[0]
    assert f" is {label}, where" in first
    assert f"red wins {rates[label]:.1%}" in first


def test_a_day_leads_with_the_fight_that_stops_the_party(visit):
    run = affray.run("terra-ash-waste", 30, seed=1, jobs=1, agents={"party": "basic"})
    sql = "select encounter, count(*) from {battles} where winner is distinct from 'party'"
    (fight, stops), *_ = query(run.folder, f"{sql} group by 1 order by 2 desc, 1")
    name = run.summary["encounters"][fight]["name"]
    answer = visit(affray.report(run), PHONE).inner_text("#answer")
    assert f"most often stops the party is {name}, on {stops / 30:.1%}" in answer


def test_the_whole_party_is_drawn_and_the_figures_are_the_terminal_s(visit):
    party = {"units": {"templar": {"at": "hall", "count": 18}}, "agent": "basic"}
    foes = {"units": {"wolf": {"at": "hall", "count": 20}}, "agent": "basic"}
    document = {"system": "shroud", "board": {"kind": "areas", "areas": {"hall": {}}}}
    run = affray.run(document | {"sides": {"foes": foes, "party": party}}, 7, seed=1, jobs=1)
    page = visit(affray.report(run), PHONE)
    address = page.locator("figure:has(h3:text-is('Who falls')) img").get_attribute("src")
    drawn = set(ElementTree.fromstring(b64decode(address.partition(",")[2])).itertext())
    assert {f"templar#{number} (party)" for number in range(1, 19)} <= drawn
    lines = [line.split() for line in str(run).splitlines()]
    printed = {words[1]: words[2] for words in lines if "#" in "".join(words[1:2])}
    shown = figures(page, "Who falls")
    assert {name.split()[0]: row[0].split()[0] for name, row in shown.items()} == printed
    assert next(line for line in str(run).splitlines() if "Rounds:" in line) in page.inner_text(
        "main"
    )


def test_all_text_has_the_contrast_that_wcag_asks(visit):
    sides = {
        f"side {number}": {"units": {f"unit {number}": {"creature": "wolf", "at": "hall"}}}
        for number in range(7)
    }
    board = {"kind": "areas", "areas": {"hall": {}}}
    page = visit(
        affray.report(
            affray.run({"system": "shroud", "board": board, "sides": sides}, 3, seed=1, jobs=1)
        )
    )
    page.click("#why")
    for line in (page.locator(".line.damage").first, page.locator(".line.end")):
        line.click()
        faint, measured = page.evaluate(Path(__file__).with_name("contrast.js").read_text("utf-8"))
        assert faint == []
        assert measured > 200


def test_contributions_equal_the_parquet(visit):
    run = affray.run("shroud-werewolf-den", 12, seed=1, jobs=1, out="run")
    page = visit(affray.report(run), PHONE)
    sql = """select u.creature, u.side, sum(amount) from {events} e join {units} u
        on e.actor = u.unit and e.battle = u.battle and e.encounter = u.encounter
        where kind = '%s' and (actor_side = target_side) = %s group by all having sum(amount) > 0"""
    for column, kind, is_own in ((2, "damage", "false"), (3, "heal", "true")):
        totals = query("run", sql % (kind, is_own))
        assert totals
        for creature, side, points in totals:
            share = points / sum(each[2] for each in totals if each[1] == side)
            shown = figures(page, f"{creature} ({side})")["In all"][column]
            assert float(shown.strip("%")) == pytest.approx(100 * share, abs=0.051)
