import re
from itertools import permutations
from pathlib import Path

import pytest
from paths import ROOT

import affray
from affray import InputError

SAMPLE = ROOT.parent / "shared" / "samples" / "cairn-bestiary.md"
STATS = {"HP": "grit", "Armor": "armour", "STR": "prowess", "DEX": "insight", "WIL": "resolve"}


def imported(text):
    Path("beasts.md").write_text(text, "utf-8")
    return affray.import_file("beasts.md")


def creatures(text):
    return imported(text).document["creatures"]


def notes(text):
    return " ".join(imported(text).notes["note"].to_pylist())


@pytest.mark.parametrize(
    "line",
    [
        "8 HP, 1 Armor, 12 STR, 9 DEX, 7 WIL, claws (d6+d6)",
        "1 Armor, 8 HP, 12 STR, 9 DEX, 7 WIL, claws (d6+d6)",
        "HP 8, armor 1, STR 12, DEX 9, WIL 7, claws (1d6 + 1d6)",
        "HP 8 armor 1 STR 12 DEX 9 WIL 7 claws (1d6 + 1d6)",
        "8hp 1 armour 12 STR 9 DEX 7 WILL Claws (D6+D6)",
        "**HP:** 8 | **Armor:** 1 | **STR:** 12 | **DEX:** 9 | **WIL:** 7 | Attack: claws d6+d6",
        "> *8 HP, +1 Armor, 12 STR, 9 DEX, 7 WIL. Claws (d6+d6).*",
        "**Stats:** 8\xa0HP; 1A; 12 Str; 9 Dex; 7 Wil; claws [d6+d6]",
        "*(p. 82)*\n\n8 HP, 1 Armor, 12 STR,\n9 DEX, 7 WIL,\nclaws (d6+d6)",
        "- HP: 8\n- Armor: 1\n- STR: 12\n- DEX: 9\n- WIL: 7\n- claws (d6+d6)",
        "| HP | Armor | STR | DEX | WIL | Attack |\n|-|-|-|-|-|-|\n|8|1|12|9|7|claws (d6+d6)|",
    ],
)
def test_a_stat_line_however_it_is_spelt(line):
    stats = {"grit": 8, "armour": 1, "prowess": 12, "insight": 9, "resolve": 7}
    weapons = [{"name": "claws", "damage": "d6+d6"}]
    assert creatures(f"## Mud Cat\n\n{line}\n") == {"mud_cat": stats | {"weapons": weapons}}


@pytest.mark.parametrize("grit", ["d6+6", "6+d6", "2d6"])
def test_hit_protection_may_be_dice_and_stats_left_out(grit):
    assert creatures(f"Rat: {grit} HP, 12 DEX") == {"rat": {"grit": grit, "insight": 12}}


@pytest.mark.parametrize(
    ("attacks", "expected"),
    [
        ("mud (d8, _blast_)", [{"name": "mud", "damage": "d8", "blast": True}]),
        ("horn (d8, ignores armor)", [{"name": "horn", "damage": "d8", "ignores_armour": True}]),
        ("horn (d8; blast on a charge)", [{"name": "horn", "damage": "d8"}]),
        ("horn (d8, or d12 if enhanced)", [{"name": "horn", "damage": "d8"}]),
        ("elbow (d4), SAN 1/1d6, shield (+1 Armor)", [{"name": "elbow", "damage": "d4"}]),
        ("teeth and claws (2d6)", [{"name": "teeth and claws", "damage": "d6+d6"}]),
        (
            "axe (d8) or longbow (d6)",
            [{"name": "axe", "damage": "d8"}, {"name": "longbow", "damage": "d6", "range": 12}],
        ),
        (
            "knife or pistol (d6)",
            [{"name": "knife", "damage": "d6"}, {"name": "pistol", "damage": "d6", "range": 6}],
        ),
    ],
)
def test_attacks(attacks, expected):
    assert creatures(f"Imp: 4 HP, 8 STR, {attacks}, _detachment_")["imp"] == {
        "grit": 4,
        "prowess": 8,
        "detachment": True,
        "weapons": expected,
    }


def test_what_is_lost_is_told():
    told = notes("# Imp\n4 HP, 8 STR, horn (d8+1, bulky), gaze (save)\n- **Wail**: It is loud.")
    assert all(word in told for word in ("read as d8", "bulky", "gaze (save)", "Wail"))


def test_a_heading_over_several_creatures_names_none():
    text = "# Bestiary\n\n**Rat**\n2 HP, bite (d4)\n\n**Bat, Giant**\n3 HP, bite (d6)\n"
    assert list(creatures(text)) == ["rat", "bat_giant"]


def test_a_remark_with_a_stat_is_no_creature():
    found = creatures("# Troll\n9 HP, club (d8)\n- Regains 2 HP.\n- **Mending**: 1 HP\n")
    assert list(found) == ["troll"]
    assert found["troll"]["description"] == "Regains 2 HP. Mending: 1 HP"


def test_a_line_of_many_brackets_is_read():
    assert list(creatures("Imp: 4 HP, 8 STR\n" + "(d1d1d1d1)" * 50 + "x")) == ["imp"]


def test_every_unclear_line_is_refused_at_once():
    lines = [
        "6-4 HP, 8 STR, 9 DEX",
        "? HP, 8 STR, 9 DEX, 9 WIL",
        "HP 9 (2d6), STR 8, DEX 9",
        "4.5 HP, 8 STR, 9 DEX",
        "4 HP, 1/2 Armor, 8 STR",
        "4 HP, -1 Armor, 8 STR",
        "1O HP, 8 STR, 9 DEX, 9 WIL",
        "4 HP, 8 STR, 9 STR, 9 WIL",
        "Guard 2 HP 4 STR 8 DEX 9",
        "4 HP, 800 STR, 9 DEX",
    ]
    text, numbers = "\n".join(f"# Imp\n{line}" for line in lines), list(map(str, range(2, 22, 2)))
    with pytest.raises(InputError) as caught:
        imported(text)
    assert re.findall(r"line (\d+)", str(caught.value)) == numbers
    found = imported(f"{text}\n# Ox\n9 HP, horns (d8)")
    assert list(found.document["creatures"]) == ["ox"]
    assert re.findall(r"line (\d+)", str(found.notes["where"].to_pylist())) == numbers
    assert "10 left out" in found.heading


def test_a_range_is_dice_that_span_it():
    text = """
## Mud Crab
3 HP, 2 Armor, 8 STR, 6 DEX, 4 WIL, pincers (d6)

## Marsh Bandit
2-6 HP, 10 STR, 12 DEX, 9 WIL, club (d6)

## Fen Ox
HP 2 to 12, Armor 0\u20131, STR 3 - 18, horns (1-8)
"""
    crab, bandit, ox = creatures(text).values()
    assert (crab["grit"], bandit["grit"]) == (3, "1d5+1")
    weapons = [{"name": "horns", "damage": "d8"}]
    assert ox == {"grit": "2d6", "armour": "1d2-1", "prowess": "3d6", "weapons": weapons}
    assert "the range 2-6 is read as 1d5+1" in notes(text)


@pytest.mark.parametrize(
    "grit",
    ["7 (2d6) HP", "HP 7 (2d6)", "7 HP (2d6)", "2d6 (7) HP", "2 D 6 HP", "(2d6) HP", "HP: (2d6)"],
)
@pytest.mark.parametrize("bite", ["bite (1 d 8)", "bite 4 (1d8)", "bite (4 (1D8))"])
def test_dice_as_stat_blocks_print_them(grit, bite):
    assert creatures(f"# Rat\n{grit}, STR d4 + -1 + 2, {bite}")["rat"] == {
        "grit": "2d6",
        "prowess": "d4-1+2",
        "weapons": [{"name": "bite", "damage": "d8"}],
    }


@pytest.mark.parametrize(
    "layout", ["{stats}\n\n{gear}", "{gear}\n{stats}", "{stats}\n### Gear\n{gear}"]
)
@pytest.mark.parametrize("bullet", ["- ", ""])
def test_gear_may_be_in_any_order(layout, bullet):
    for gear in permutations(["Lantern", "Dagger (d6)", "Sling (d4)", "Salve (d4 uses)"]):
        listed = "\n".join(bullet + each for each in gear)
        text = layout.format(stats="4 HP, 9 STR, 13 DEX, 10 WIL", gear=listed)
        guide, rat = creatures(f"## Marsh Guide\n{text}\n## Rat\n2 HP, 4 STR").values()
        assert {each["name"]: each["damage"] for each in guide["weapons"]} == {
            "dagger": "d6",
            "sling": "d4",
        }
        assert "weapons" not in rat


def test_gear_below_a_title_is_that_creature_s():
    found = creatures("# Beasts\nRat\n- bite (d4)\n2 HP, 4 STR\nBandit\n- club (d6)\n4 HP, 9 STR")
    assert {name: [each["name"] for each in found[name]["weapons"]] for name in found} == {
        "rat": ["bite"],
        "bandit": ["club"],
    }


def test_a_sentence_with_dice_is_no_weapon():
    text = "# Imp\n4 HP, 8 STR\n- Shy.\n- Critical Damage: poison (d6)\n- It can spit (d4)"
    assert "weapons" not in creatures(text)["imp"]


def test_a_table_s_total_is_no_creature():
    table = "| Name | HP | STR |\n|-|-|-|\n| Rat | 2 | 4 |\n| Bat | 3 | 5 |\n| **Total** | 5 | 9 |"
    assert list(creatures(f"Ox: 9 HP, 14 STR\n\n{table}")) == ["ox", "rat", "bat"]


@pytest.mark.skipif(not SAMPLE.exists(), reason="the samples are not beside this checkout")
def test_cairn_s_whole_bestiary_has_its_numbers_and_plays():
    found = affray.import_file(SAMPLE, system="terra", out="cairn.toml").document["creatures"]
    printed = re.findall(r"^## (.+)\n\n(\d+ HP.*)", SAMPLE.read_text("utf-8"), re.MULTILINE)
    assert len(found) == len(printed) == 84
    for title, line in printed:
        creature = found[re.sub("[ -]", "_", title.lower())]
        stats = {STATS[label]: int(n) for n, label in re.findall(r"(\d+) (\w+)", line)}
        assert {key: creature[key] for key in STATS.values() if key in creature} == stats
        assert creature.get("detachment", False) == ("detachment" in line)
        assert [
            (each["name"], each["damage"], "blast" in each, "ignores_armour" in each)
            for each in creature.get("weapons", [])
        ] == [
            (name, dice, "blast" in more, "ignores" in more)
            for name, dice, more in re.findall(r"(?:,| or) ([\w -]+) \(([d\d+]+)(.*?)\)", line)
        ]
    names = list(found)
    sides = {
        side: {"agent": "basic", "units": {name: {"at": "pit"} for name in names[start::2]}}
        for start, side in enumerate(("red", "blue"))
    }
    board = {"kind": "areas", "areas": {"pit": {}}}
    scenario = {"system": "terra", "include": ["cairn.toml"], "board": board, "sides": sides}
    assert affray.run(scenario, 2, seed=1, jobs=1).units.num_rows == 2 * 84
