"""The guides work from top to bottom, with fewer battles."""

import pytest
from engines import slow
from manual import IS_FULL, follow


@slow
@pytest.mark.parametrize(
    ("page", "said"), [("tune-an-ambush.md", "75.0%"), ("train-a-bot.md", "Rating")]
)
def test_a_walk_through(page, said):
    assert said in "".join(follow(f"guides/{page}", 4))


@slow
def test_the_designer_s_flaw_is_found_and_mended():
    before, after, uses = follow("guides/design-a-monster.md", 20)
    assert ["useless ability." in each for each in (before, after)] == [True, False]
    assert "mud mend" in uses


@slow
@pytest.mark.parametrize(
    ("page", "said"),
    [
        ("balance.md", "The best setting is written to harder.toml"),
        ("suggest.md", "battles on fresh dice"),
        ("trusting-the-odds.md", "Caution: howler (wild) never used howl"),
        ("rate.md", "ogre has a strength of"),
        ("importing.md", "Reed Song, mire lance. The odds leave it out."),
        ("big-runs.md", "Parquet is in long"),
    ],
)
def test_a_guide(page, said):
    assert said in "".join(follow(f"guides/{page}", 4))


@slow
def test_the_reports_guide():
    skip = () if IS_FULL else ("--sheet",)  # which plays 2,000 battles of its own
    assert "plays in battle.html" in "".join(follow("guides/reports.md", 4, skip))


@slow
def test_the_stress_guide():
    # A shorter search numbers its variants differently.
    skip = () if IS_FULL else ("--variant",)
    assert "to match the reference party" in follow("guides/stress.md", 2, skip)[0]
