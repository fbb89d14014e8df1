"""The guides work from top to bottom, with fewer battles."""

import pytest
from engines import slow
from manual import follow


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
