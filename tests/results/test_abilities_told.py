"""What abilities log, in narration, the player and the statistics."""

import pytest
from tabletop import grid, scenario

import affray
from affray.results.event_stats import EventStats
from affray.results.narration import lines_of
from affray.results.pages.scenes import _changes
from affray.results.phrases import phrase

COLUMNS = "name detail outcome target cause from_cell to_cell dice total against amount"


def row(kind, name=None, **columns):
    usual = {"actor": "ann", "actor_side": "red", "round": 1, "seq": 0, "health": 0.5}
    return dict.fromkeys(COLUMNS.split()) | usual | {"kind": kind, "name": name} | columns


def numbered(*rows):
    return [each | {"seq": seq} for seq, each in enumerate(rows)]


WAY = {"from_cell": "hall", "to_cell": "yard"}


@pytest.mark.parametrize(
    ("event", "text"),
    [
        (row("drain", "max_health", target="bob", amount=3), "bob loses 3 maximum health to ann"),
        (row("drain", "armour", target="ann", amount=0), "ann loses no armour"),
        (row("side", "blue"), "ann now fights for blue"),
        (row("side", "red"), "ann comes back to red"),
        (row("effect", "immune", detail="fire"), "ann is immune to fire"),
        (row("effect", "resistant"), "ann resists the damage, and takes half"),
        (row("effect", "vulnerable", detail="cold"), "ann is vulnerable to cold, and takes double"),
        (
            row("effect", "recovers", detail="grit"),
            'ann recovers, thanks to its ability "grit", and is at 50%',
        ),
        (row("effect", "rolls_again", detail="advantage"), "ann rolls again, for advantage"),
        (row("condition", "bless 2", amount=1), "ann has a second effect of bless"),
        (row("condition", "bless 2", amount=0), "ann loses the second effect of bless"),
        (row("roll", "bless 2", detail="added", total=3), "ann adds 3 to the roll, for bless"),
        (row("effect", "splits"), "ann splits apart"),
        (row("condition", "invisible", amount=1), "ann is invisible"),
        (row("condition", "asleep", amount=0), "ann is no longer asleep"),
        (row("effect", "still_standing"), "ann is still standing"),
        (row("effect", "venom", detail="save"), 'ann saves again, to end the effect "venom"'),
        (
            row("effect", "concentrating on web", detail="save"),
            "ann tries to keep concentrating on web",
        ),
        (
            row("place", "bear", detail="form", amount=2),
            "ann takes the form of bear, 2 cells across",
        ),
        (row("move", "pulled", **WAY), "ann is pulled from hall to yard"),
        (row("move", "teleported", **WAY), "ann teleports from hall to yard"),
        (row("move", "carried", **WAY), "ann is carried from hall to yard"),
        (row("lapse", "web", detail="countered"), "ann's web is countered"),
        (
            row("lapse", "ability", detail="spent"),
            "ann can no longer pay for its ability, and loses its action",
        ),
        (row("status", "dead", detail="dismissed"), "ann is dismissed, and vanishes"),
        (row("action", "break_free", detail="webbed"), "ann tries to break free (webbed)"),
        (row("reaction", "ability"), "ann reacts"),
        (row("condition", "temporary_health", amount=5), "ann has 5 temporary health"),
        (row("condition", "temporary_health", amount=0), "ann has no temporary health left"),
        (
            row("condition", "concentrating on web", amount=0),
            "ann is no longer concentrating on web",
        ),
        (row("condition", "damaged axe", amount=2), "ann now deals 2 less damage with its axe"),
        (row("condition", "returning", amount=1), "ann will rise again"),
        (
            row("roll", "bane", detail="added", total=-3, dice=[3]),
            "ann takes 3 from the roll, for bane (rolled [3])",
        ),
        (row("roll", "number_summoned", total=2, dice=[2]), "ann calls up 2 (rolled [2])"),
    ],
)
def test_a_row_reads_as_english(event, text):
    assert phrase(event) == text


@pytest.mark.parametrize(
    ("was", "text"),
    [("dead", "rises from the dead"), ("down", "is back in the fight"), ("fleeing", "rallies")],
)
def test_a_return_is_told_by_what_it_is_from(was, text):
    rows = row("place", to_cell="hall"), row("status", was), row("status", "fighting", detail="cry")
    assert list(lines_of(numbered(*rows)))[-1].text == f'ann {text}, thanks to its ability "cry"'


def counted(*rows):
    stats = EventStats()
    stats.add(numbered(row("place", "witch", to_cell="hall", round=0), *rows))
    return stats


def test_a_new_form_is_no_new_unit():
    stats = counted(row("place", "bat", detail="form", to_cell="hall"))
    assert stats.standing("red") == {0: 1, 1: 1}


def test_a_thrall_stands_for_its_master_and_falls_as_one_of_its_own():
    stats = counted(row("side", "blue"), row("status", "dead", round=2))
    assert stats.standing("red") == {0: 1, 1: 0, 2: 0}
    assert stats.standing("blue") == {0: 0, 1: 1, 2: 0}
    assert list(stats.falls) == ["red"]


def test_the_dismissed_have_not_fallen():
    assert not counted(row("status", "dead", detail="dismissed")).falls


def test_the_player_shrinks_a_token_and_marks_a_thrall():
    def changes(event):
        return _changes(event, {"ann": 0}, {"hall": 0})

    assert [0, "footprint", 1] in changes(row("place", "bat", detail="form", to_cell="hall"))
    assert [0, "thrallOf", "blue"] in changes(row("side", "blue"))


def test_reserves_count_only_in_the_battles_that_they_join(tmp_path):
    body = {"hp": 9, "ac": 3, "sw": 3, "weapons": [{"name": "claw", "damage": 1}]}
    call = {"name": "call", "trigger": "fight_start"}
    call["effects"] = [{"summon": "imp", "count": "1d2"}]
    never = call | {"name": "never", "when": "self.foes > 5", "effects": [{"summon": "ghost"}]}
    waste = {"name": "waste", "trigger": "fight_start", "effects": [{"kill": True}]}
    red, blue = {"ann": (body | {"abilities": [call, never]}, [0, 0])}, {"bob": (body, [5, 0])}
    document = scenario("shroud", grid("......", "......"), red=red, blue=blue) | {"max_rounds": 1}
    document["creatures"] |= {"imp": body | {"abilities": [waste]}, "ghost": body}
    run = affray.run(document, battles=20, out=tmp_path / "run", jobs=1)
    first, second = (each for each in run.summary["units"] if each["creature"] == "imp")
    assert 0 < second["joins"]["rate"] < 1
    assert second["health"] == first["health"]
    assert "imp" in str(run)
    assert "ghost" not in str(run)
