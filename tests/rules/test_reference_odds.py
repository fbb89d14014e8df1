"""The odds on which two independent implementations agree."""

import csv
from math import sqrt

import pytest
from paths import TESTS

import affray
from affray import rules
from affray.sim.play.batch import engine

FIGHTS = TESTS / "fights"
with (FIGHTS / "odds.csv").open() as file:
    REFERENCES = [row for row in csv.DictReader(file) if row["fight"].split("-")[0] in rules.NAMES]
BATTLES = 100_000 if engine() == "compiled" else 600
ROUNDING = 0.00005


@pytest.mark.parametrize("reference", REFERENCES, ids=lambda row: row["fight"])
def test_the_fight_matches_within_four_standard_errors(reference):
    summary = affray.run(FIGHTS / f"{reference['fight']}.toml", BATTLES, seed=2, jobs=1).summary
    spread = 4 * sqrt(1 / BATTLES + 1 / int(reference["battles"]))
    for side in ("red", "blue", "draw"):
        chance = float(reference[side])
        allowed = spread * sqrt(chance * (1 - chance)) + ROUNDING + 1 / BATTLES
        assert summary["outcomes"][side]["rate"] == pytest.approx(chance, abs=allowed)
    allowed = spread * float(reference["rounds_sd"])
    assert summary["rounds"]["mean"] == pytest.approx(float(reference["rounds_mean"]), abs=allowed)


@pytest.mark.parametrize("system", rules.NAMES)
def test_a_mirror_match_is_even(system):
    agents = dict.fromkeys(("red", "blue"), "basic")
    run = affray.run(f"{system}-arena", BATTLES // 5, seed=2, jobs=1, agents=agents)
    outcomes = run.summary["outcomes"]
    red, blue = outcomes["red"]["count"], outcomes["blue"]["count"]
    assert abs(red - blue) < 4 * sqrt(red + blue)
