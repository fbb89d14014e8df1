import re
from pathlib import Path

import pytest
from paths import TESTS
from rhod_table import fighter
from tabletop import Table, grid, scenario

from affray import InputError
from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play
from affray.scenarios.files import BUNDLED, bundled_names
from affray.scenarios.loading import load
from affray.scenarios.overrides import parse_value

DUEL = TESTS / "fights" / "rhod-duel.toml"
APPROACH = DUEL.with_name("heroes3d6-approach.toml")
SWORD = "creatures.soldier.weapons.0"
RED = "sides.red.units.soldier"


def mistake(source, overrides=None):
    with pytest.raises(InputError) as caught:
        load(source, overrides)
    return str(caught.value)


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_scenarios_load_without_warnings_and_resolve_to_themselves(name):
    loaded = load(name)
    assert loaded.warnings == []
    assert load(loaded.resolved()).resolved() == loaded.resolved()


@pytest.mark.parametrize(
    ("source", "key", "value", "fix"),
    [
        (DUEL, "system", "rohd", "did you mean 'rhod'"),
        (DUEL, "max_round", 3, "did you mean 'max_rounds'"),
        (DUEL, "max_rounds", 0, "1 or more"),
        (DUEL, "max_rounds", True, "a whole number, not true"),
        (DUEL, "rulings.moral", True, "did you mean 'morale'"),
        (DUEL, "rulings.diagonals", 6, "5, 7.5"),
        (DUEL, "board.kind", "hexes", "did you mean 'hex'"),
        (DUEL, "board.map", "..\n...", "row 1 has 3 cells"),
        (DUEL, "board.map", ".?", "not in the legend"),
        (DUEL, "board.size", [900, 2], "500 or less"),
        (DUEL, "creatures.soldier.strength", "strong", "2d6+1"),
        (DUEL, "creatures.soldier.strength", "1d6-3", "between 1 and 100"),
        (DUEL, "creatures.soldier.skills.longblade", 2, "did you mean 'long_blade'"),
        (DUEL, "creatures.soldier.resistance.fyre", 2, "did you mean 'fire'"),
        (DUEL, f"{SWORD}.damge", "1d6", "did you mean 'damage'"),
        (DUEL, f"{SWORD}.skill", "longblade", "did you mean 'long_blade'"),
        (DUEL, f"{SWORD}.ap", 0, "1 or more"),
        (DUEL, f"{SWORD}.ammunition.cont", 5, "did you mean 'count'"),
        (DUEL, f"{RED}.creature", "solider", "did you mean 'soldier'"),
        (DUEL, f"{RED}.at", [6, 0], "off the board"),
        (DUEL, f"{RED}.at", "hall", "write [column, row]"),
        (DUEL, f"{RED}.count", 36, "36 open cells"),
        (DUEL, "sides.blue.units.cutthroat.at", [2, 2], "already starts there"),
        (DUEL, "sides.blue.units", {}, "at least one unit"),
        (DUEL, "sides.blu.units.x.count", 1, "did you mean 'blue'"),
        (DUEL, "creatures.soldier.weapons.1.ap", 1, "a list of 1"),
        (DUEL, "max_rounds.x", 1, "a single value"),
        (APPROACH, "board.areas.gate.links", ["yrd"], "did you mean 'yard'"),
        (APPROACH, "board.areas.gate.cover", "meduim", "did you mean 'medium'"),
        (APPROACH, "board.exits", ["moon"], "no area 'moon'"),
        (APPROACH, "sides.red.units.archer.at", [0, 0], "name one: gate"),
        (APPROACH, "creatures.archer.rank", "hero", "did you mean 'heroic'"),
    ],
)
def test_a_mistake_names_the_file_the_key_and_the_fix(source, key, value, fix):
    message = mistake(source, {key: value})
    assert message.startswith(str(source))
    assert re.search(rf"{re.escape(key)}[.\d]*: .*{re.escape(fix)}", message), message


def test_mistakes_are_reported_together_and_a_misspelling_counts_once():
    Path("a.toml").write_text(
        DUEL.read_text().replace("tmk = 6", "tmkk = 6").replace("ap = 2", "ap = 'two'")
    )
    assert mistake("a.toml").startswith("a.toml has 2 mistakes")


@pytest.mark.parametrize(
    ("content", "fix"),
    [
        (b"system = \n", "line 1"),
        (b"s\0y\0s\0", "not a text file"),
        (b"", "system: this key is required"),
    ],
)
def test_an_unreadable_file(content, fix):
    Path("a.toml").write_bytes(content)
    assert fix in mistake("a.toml")


def test_a_missing_scenario():
    assert "did you mean 'rhod-arena'" in mistake("rhod-arna")
    assert "no such file" in mistake("a.toml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(encoding):
    Path("a.toml").write_text((BUNDLED / "rhod-arena.toml").read_text(), encoding, newline="\r\n")
    assert load("a.toml").resolved() == load("rhod-arena").resolved()


def test_values_of_set_are_toml_or_else_text():
    assert [parse_value(text) for text in ("3", "true", "[1, 2]", "1d6+1", '"3"')] == [
        3,
        True,
        [1, 2],
        "1d6+1",
        "3",
    ]


def test_copies_fill_the_nearest_free_cells_with_equals_by_chance():
    document = scenario(
        "rhod",
        grid(".#...", ".....", "....."),
        red={"ann": (fighter(), [1, 1])},
        blue={"bob": (fighter(), [2, 1])},
    )
    document["sides"]["red"]["units"]["ann"]["count"] = 3
    tables = [Table(document, number=number) for number in range(12)]
    assert {tuple(table.where(f"ann#{copy}") for copy in "123") for table in tables} == {
        ("1,1", "0,1", "1,2"),
        ("1,1", "1,2", "0,1"),
    }


def test_what_will_have_no_effect_is_warned_of():
    ann = fighter(conditions={"hungry": 1}, dexterity=4)
    loaded = load(
        scenario("rhod", grid(".#."), red={"ann": (ann, [0, 0])}, blue={"bob": (fighter(), [2, 0])})
    )
    assert [warning.key for warning in loaded.warnings] == [
        "sides.red.units.ann",
        "sides.blue.units.bob",
        "creatures.ann.conditions.hungry",
        "creatures.ann.weapons.0",
    ]
    end = play(loaded.encounter, built_in("basic")).log.rows[-1]
    assert (end.kind, end.round, end.name, end.outcome) == ("end", 50, "", "round_limit")
