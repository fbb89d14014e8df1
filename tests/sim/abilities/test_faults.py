"""Whole scenarios in which names once served as keys, each with its right answer."""

import pytest
from paths import TESTS

import affray

FAULTS = TESTS / "faults"


def run(name, battles, **options):
    return affray.run(FAULTS / f"{name}.toml", battles, **{"seed": 1, "jobs": 1} | options)


def total(table, column, **where):
    return sum(row[column] for row in table.to_pylist() if row.items() >= where.items())


@pytest.mark.parametrize(
    ("name", "seed", "odds"),
    [("same-name", 1, 0.38), ("same-name", 4, 0.38), ("engine-name", 1, 0.22)],
)
def test_a_shared_name_leaves_the_odds_alone(name, seed, odds):
    wins = run(name, 500, seed=seed).summary["outcomes"]["party"]["count"]
    assert wins / 500 == pytest.approx(odds, abs=0.06)


def test_two_banners_add_their_bonus_once():
    units = run("aura-stacks", 5, overrides={"max_rounds": 1}).units
    assert total(units, "damage_dealt", unit="hero") == 3 * total(units, "hits", unit="hero") > 0


def test_the_adder_s_venom_is_its_own_in_both_tables():
    result = run("lasting-damage-credit", 20, log="events")
    dealt = total(result.units, "damage_dealt", unit="adder")
    assert dealt == total(result.events, "amount", kind="damage", actor="adder")
    assert dealt > total(result.units, "hits", unit="adder")


def test_the_hag_s_curse_outlasts_the_imp_s():
    events = run("shared-expiry", 1, log="events").events
    assert total(events, "round", kind="condition", name="curse", amount=0) == 8


def test_two_holds_of_one_hill_keep_their_own_counts():
    assert run("two-holds", 1).battles["rounds"].to_pylist() == [6]
