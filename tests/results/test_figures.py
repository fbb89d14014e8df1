"""The summary's figures, worked out again from the Parquet."""

import duckdb
import pytest
from duels import DUEL, call

import affray
from affray import rules


def query(run, sql):
    database = duckdb.connect()
    for name in ("battles", "units", "events"):
        database.register(name, getattr(run, name))
    return database.sql(sql).fetchall()


@pytest.mark.parametrize("system", rules.NAMES)
def test_the_figures_are_those_of_the_rows(system):
    agents = dict.fromkeys(("red", "blue"), "basic")
    run = affray.run(f"{system}-arena", 30, seed=3, jobs=1, agents=agents)
    ((falls, early, wipe, rout, health),) = query(
        run,
        """select sum(falls::int), sum(early::int), sum(wipe::int), sum(rout::int),
            avg(health) from (
            select count(fell) > 0 as falls, coalesce(min(fell) <= 1, false) as early,
                bool_and(status in ('down', 'dead')) as wipe, avg(health) as health,
                not bool_or(status = 'fighting')
                    and bool_or(status in ('fleeing', 'fled', 'surrendered')) as rout
            from units where side = 'red' group by battle)""",
    )
    red = run.summary["sides"]["red"]
    names = ("falls", "falls_in_round_one", "wipe", "rout")
    assert [red[name]["count"] for name in names] == [falls, early, wipe, rout]
    assert red["health"]["mean"] == pytest.approx(health, abs=1e-5)
    ((first_wins, median),) = query(
        run,
        """select avg(coalesce(first = winner, false)::int) filter (first is not null),
            quantile_disc(rounds, 0.5) from battles""",
    )
    assert run.summary["first_wins"]["rate"] == pytest.approx(first_wins)
    assert run.summary["rounds"]["median"] == median
    first_falls = """select battle, actor, min(round) from events
        where kind = 'status' and name in ('down', 'dead') group by all order by all"""
    fell = "select battle, unit, fell from units where fell is not null order by all"
    assert query(run, fell) == query(run, first_falls)
    first_to_act = """select first, arg_min(actor_side, seq) from battles join events using (battle)
        where first is not null and kind in ('turn', 'action', 'attack', 'lapse', 'move')
        group by battle, first"""
    pairs = query(run, first_to_act)
    assert len(pairs) > 15
    assert all(first == actor for first, actor in pairs)


def test_a_surprised_side_does_not_act_first():
    run = affray.run(DUEL, 20, seed=1, jobs=1, overrides={"sides.red.surprised": True})
    assert set(run.battles["first"].to_pylist()) == {"blue"}
    assert run.summary["sides"]["red"]["wins_if_first"]["rate"] is None


def test_a_day_counts_a_fall_in_any_fight_and_all_its_rounds():
    agents = dict.fromkeys(affray.check("rhod-barrow-day").units["side"].to_pylist(), "basic")
    run = affray.run("rhod-barrow-day", 20, seed=1, jobs=1, agents=agents)
    party = run.summary["party"]
    falls = f"select count(distinct battle) from units where side = '{party}' and fell is not null"
    assert query(run, falls) == [(run.summary["sides"][party]["falls"]["count"],)]
    assert query(run, "select sum(rounds) / 20 from battles") == [(run.summary["rounds"]["mean"],)]
    assert sum(each["count"] for each in run.summary["outcomes"].values()) == 20


@pytest.mark.parametrize(
    ("bounds", "verdict", "status"),
    [
        ("at_least=0.3,at_most=0.9", "met", 0),
        ("at_least=0.58", "unclear", 0),
        ("at_least=0.8", "missed", 1),
        ("at_least=0,at_most=0.3", "missed", 1),
    ],
)
def test_only_a_clear_miss_fails_a_run(bounds, verdict, status):
    expected = f"""--set 'expectations=[{{figure="red",{bounds}}}]'"""
    assert call("run", f"-n 200 --seed 1 -j 1 --out out {expected}").exit_code == status
    assert [each["verdict"] for each in affray.Run("out").summary["expectations"]] == [verdict]


@pytest.mark.parametrize(
    ("expected", "message"),
    [
        ({"figure": "rde", "at_least": 0.5}, "did you mean 'red'"),
        ({"figure": "red.wipe", "at_most": 60}, "for 60%, write 0.6"),
        ({"figure": "red"}, "give 'at_least'"),
        ({"figure": "rounds", "at_least": 5, "at_most": 2}, "swap them"),
    ],
)
def test_a_mistaken_expectation_is_refused(expected, message):
    with pytest.raises(affray.InputError, match=message):
        affray.check(DUEL, overrides={"expectations": [expected]})
