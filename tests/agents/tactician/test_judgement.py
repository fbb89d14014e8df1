"""The tactician on the puzzles, and things that nobody would do at a table."""

import csv
from itertools import pairwise

import heroes_table
import pytest
from engines import slow
from paths import ROOT
from rhod_table import fighter
from tabletop import grid, road, scenario
from watching import battles, events_of, standing_still

from affray import rules
from affray.agents.loading.built_in import built_in
from affray.conformance.watching import story
from affray.runner.lineup import load_lineup
from affray.scenarios.loading import load
from affray.sim.play.batch import Batch

PUZZLES = ROOT / "benchmarks" / "puzzles"
ROWS = list(csv.DictReader((PUZZLES / "puzzles.csv").read_text().splitlines()))
MACE = {"name": "mace", "damage": "1d6", "bonus": 1}


def hunter(**stats):
    return {"hp": 20, "ac": 3, "sw": 3, "weapons": [MACE], **stats}


@slow
@pytest.mark.filterwarnings("ignore::affray.ScenarioWarning")
@pytest.mark.parametrize("row", ROWS, ids=[row["puzzle"] for row in ROWS])
def test_it_is_nearer_to_the_better_play_than_to_the_poor_one(row):
    (batch,) = load_lineup(PUZZLES / f"{row['puzzle']}.toml").day(1)
    side = batch.encounter.sides.index(row["side"])
    share = sum(batch.play(number, False).winner == side for number in range(150)) / 150
    assert share > (float(row["tactician_now"]) + float(row["better_now"])) / 2


def test_it_casts_a_blast_only_where_it_spares_its_friends():
    def casts(friends_at):
        blast = {"name": "blast", "trigger": "action", "range": 12, "burst": 1}
        blast |= {"targets": "everyone", "effects": [{"damage": "4d6"}]}
        red = {"mage": (hunter(abilities=[blast]), [0, 1])}
        red |= {name: (hunter(hp=8), [friends_at, row]) for row, name in enumerate("abc")}
        document = scenario(
            "shroud", grid(*["." * 30] * 3), red=red, blue={"bob": (hunter(hp=99), [9, 1])}
        )
        events = next(battles(standing_still(document, "blue")))
        return bool(events_of(events, "mage", "ability", 1))

    assert (casts(29), casts(8)) == (True, False)


def test_a_healer_walks_to_its_patient():
    mend = {"name": "mend", "trigger": "action", "targets": "ally", "effects": [{"heal": 12}]}
    red = {"ann": (hunter(hp=4, abilities=[mend]), [0, 1]), "amy": (hunter(hp=40), [6, 1])}
    document = scenario(
        "shroud", grid(*["." * 30] * 3), red=red, blue={"bob": (hunter(hp=99), [7, 1])}
    )
    document["sides"]["red"]["units"]["amy"]["health"] = 0.3
    events = next(battles(standing_still(document, "blue")))
    assert [event["target"] for event in events_of(events, "ann", "heal", 1)] == ["amy"]


@pytest.mark.parametrize(("thugs", "holds"), [(1, False), (6, True)])
def test_it_holds_a_doorway_only_if_outnumbered(thugs, holds):
    board = grid(*["...#......."] * 3, "...........", *["...#......."] * 3)
    blue = {f"thug{row}": (hunter(), [8, row]) for row in range(thugs)}
    document = scenario("shroud", board, red={"ann": (hunter(hp=60), [0, 3])}, blue=blue)
    moves = events_of(next(battles(standing_still(document, "blue"))), "ann", "move", 2)
    assert (moves[-1]["to"] == "2,3") == holds


def test_it_does_not_hide_in_plain_sight():
    sneak = fighter(skills={"stealth": 8}, dexterity=18)
    document = scenario(
        "rhod",
        grid(*["." * 40] * 3),
        red={"ann": (sneak, [0, 1])},
        blue={"bob": (fighter(), [39, 1])},
    )
    for events in battles(document, 3, blue="basic"):
        assert "hide" not in [event["name"] for event in events_of(events, "ann", "action")]


def test_it_never_swaps_one_weapon_for_another_and_straight_back():
    rogue = heroes_table.hero(perks=["quick_draw", "deceptive_draw"], cunning=3)
    rogue["weapons"] = ["sword", "knife"]
    document = scenario(
        "heroes3d6",
        grid("..."),
        red={"ann": (rogue, [1, 0])},
        blue={"bob": (heroes_table.hero(), [1, 0])},
    )
    for events in battles(document, 5):
        own = [e for e in events if e["actor"] == "ann" and e["kind"] in ("action", "attack")]
        draws = [each["round"] * (each["name"] in ("quick_draw", "change_weapon")) for each in own]
        assert own
        assert not any(one == other > 0 for one, other in pairwise(draws))


@pytest.mark.parametrize("system", rules.NAMES)
def test_explaining_a_battle_changes_none_of_its_plans(system):
    def told(traces):
        encounter = load(f"{system}-arena").encounter
        encounter.max_rounds = 3
        batch = Batch(encounter, [built_in("tactician")] * len(encounter.slots), 1)
        batch.traces = traces
        battle = batch.begin(0, True)
        battle.run()
        return story(battle)

    assert told([]) == told(None)


def test_a_fit_fighter_does_not_leave_its_allies_to_face_the_foe():
    board = road("den", "field", "far")
    board["areas"]["den"]["cover"] = "medium"
    wolves = {"extend": "wolf"}
    red, blue = (
        {f"{side}{n}": (wolves, at) for n in range(5)}
        for side, at in (("r", "field"), ("b", "far"))
    )
    for events in battles(scenario("winterdawn", board, red=red, blue=blue), 6, blue="basic"):
        moves = [event for name in red for event in events_of(events, name, "move", 1)]
        assert "den" not in [move["to"] for move in moves]
