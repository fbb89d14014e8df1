"""The first page that a reader follows works, and so do the examples of the concepts."""

import re
import shlex
from pathlib import Path

import pytest
from engines import slow
from manual import IS_FULL, assert_shown, blocks_of, follow
from paths import ROOT
from typer.testing import CliRunner

import affray
from affray.cli import app

PAGE = "getting-started.md"


def shown_on(page):
    return [block for language, block in blocks_of(page) if language == "text"]


@slow
def test_a_game_master_gets_from_a_stat_block_to_a_sheet():
    # The sheet has no -n to make smaller, so a small one is written below.
    printed = follow(PAGE, 10, skip=() if IS_FULL else ("--sheet",))
    # The import, the card and the board do not depend on the number of battles.
    for excerpt, output in zip(shown_on(PAGE)[:3], printed[:3], strict=True):
        assert_shown(excerpt, output)
    assert "Caution" not in "".join(printed)

    count = re.search(r"Nearest to 90.0%: skeleton.count = (\d)", "".join(printed))[1]
    written = Path("chapel.toml").read_text("utf-8").replace("count = 8", f"count = {count}")
    assert Path("tuned.toml").read_text("utf-8") == written
    assert "bell_warden" in Path("battle.html").read_text("utf-8")

    sheet = affray.report("tuned", sheet=True, battles=40, jobs=1).summary
    assert {each["unit"] for each in sheet["at_risk"]} == {"brand", "mira", "pip", "ysolde"}
    assert {each["creature"] for each in sheet["foes"]} == {"bell_warden", "skeleton"}


@pytest.mark.parametrize(
    ("page", "said"),
    [
        ("battles.md", "Battle 7 of rhod-toll-bridge"),
        ("seeds.md", "seed 2"),
        ("intervals.md", "B - A"),
    ],
)
def test_a_concept_s_commands(page, said):
    assert said in follow(f"concepts/{page}", 8)[-1]


def test_the_worked_forecast_is_the_card_s():
    page = "concepts/agents-and-forecasts.md"
    assert_shown(shown_on(page)[0], follow(page)[0])
    club = affray.show("srd5", "ogre").summary["creatures"][0]["attacks"][0]["against"][0]
    assert club["harm"] == pytest.approx((0.35 * 13 + 0.05 * 22) / 44)


def test_the_glossary_is_in_order():
    glossary = (ROOT / "docs/concepts/glossary.md").read_text("utf-8")
    terms = [term.lower() for term in re.findall(r"^\| \*\*`?([^*`,]+)", glossary, re.M)]
    assert "staying power" in terms
    assert terms == sorted(terms)


@slow
def test_the_readme_shows_what_its_first_command_prints():
    (_, commands), (_, shown) = blocks_of("../README.md")
    arguments = shlex.split(commands.splitlines()[0], comments=True)[2:]
    assert_shown(shown, CliRunner().invoke(app, arguments).stdout)
