"""The bundled monsters beside the book, by a scan that shares nothing with the reader."""

import json
import re
import runpy

import pytest
from paths import ROOT

from affray.rules.srd5.spec.data import read_data

BOOK = ROOT.parent / "shared" / "rulebooks" / "srd-5.1" / "monsters.md"
pytestmark = pytest.mark.skipif(not BOOK.exists(), reason="the book is not beside the project")
SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
OTHER_GAINS = (None, "attacks", "berserk")


@pytest.fixture(scope="module")
def pairs():
    """Each monster's name, its text without variants, and its data."""
    text = re.sub(r"(?m)^>.*", "", BOOK.read_text("utf-8")).replace("*", "")
    parts = [each for each in re.split(r"(?m)^#{1,4} ", text) if "\nArmor Class" in each]
    names = [
        re.sub(r"\W+", "_", e.split("\n")[0].lower().replace("'", "")).strip("_") for e in parts
    ]
    monsters = read_data("monsters.json")
    assert sorted(names) == sorted(monsters)
    return [(name, part, monsters[name]) for name, part in zip(names, parts, strict=True)]


def after(label, text):
    lines = [line for line in text.splitlines() if line.startswith(label)]
    return lines[-1].removeprefix(label).lower() if lines else ""


def numbers(text):
    return [int(each) for each in re.findall(r"-?\d+", text)]


def test_the_bundle_is_what_the_script_writes():
    script = runpy.run_path(str(ROOT / "scripts" / "bundle_monsters.py"))
    readings = script["read_book"](BOOK.read_text("utf-8"))
    assert json.loads(script["as_json"](readings)) == read_data("monsters.json")
    assert script["report"](readings) in (
        ROOT / "docs/reference/systems/srd5-monsters.md"
    ).read_text("utf-8")


def test_the_attribution_is_word_for_word():
    statement = BOOK.with_name("LEGAL.md").read_text("utf-8").splitlines()[2]
    assert statement in (ROOT / "LEGAL.md").read_text("utf-8").splitlines()


def test_headers(pairs):
    for name, text, data in pairs:
        armour = numbers(after("Armor Class", text))
        assert data["armour_class"] == armour[-1 if name.startswith("were") else 0], name
        assert data["hit_points"] == numbers(after("Hit Points", text))[0], name
        row = [line for line in text.splitlines() if line.startswith("|")][2]
        assert [data[each] for each in SCORES] == numbers(row)[::2], name
        top, _, bottom = after("Challenge ", text).split()[0].partition("/")
        assert data["challenge"] == int(top) / int(bottom or 1), name
        speeds = numbers(after("Speed", text).split("(")[0])
        assert [data["speed"], *data.get("speeds", {}).values()][: len(speeds)] == speeds, name
        for key, label in (("saves", "Saving Throws"), ("skills", "Skills")):
            printed = numbers(after(label, text).split("(")[0])
            assert sorted(data.get(key, {}).values()) == sorted(printed), name
        for sense, feet in re.findall(r"(\w+) (\d+) ft\.(?! while)", after("Senses", text)):
            assert data["senses"][sense] == int(feet), name


def test_every_word_of_a_defence_is_kept(pairs):
    labels = {"Damage Resistance": "resist", "Damage Immunities": "immune"}
    labels |= {"Condition Immunities": "immune", "Damage Vulnerabilities": "vulnerable"}
    links = "s and from attacks that aren t not made with weapons damage stoneskin"
    spellings = {"nonmagical": "magic", "silvered": "silver", "spells": "spell"}
    for name, text, data in pairs:
        for label, key in labels.items():
            words = set(re.findall(r"[a-z]+", after(label, text))) - set(links.split())
            lost = [w for w in words if f"'{spellings.get(w, w)}'" not in str(data.get(key))]
            assert not lost or (name, key) == ("rakshasa", "vulnerable"), name


def test_attacks(pairs):
    count = 0
    for name, text, data in pairs:
        weapons = {each["name"]: each for each in data.get("weapons", ())}
        for line in [each for each in text.splitlines() if " Attack:" in each]:
            weapon = weapons[re.split(r"\.| \(", line)[0].lower()]
            aim, hit = line.split(" Attack:")[1].split("Hit:")
            assert weapon["to_hit"] == numbers(aim)[0], name
            reach = re.search(r"reach (\d+)", aim)
            assert weapon.get("reach", 5) == max(5, int(reach[1]) if reach else 0), name
            ranges = [e["range"] for e in [weapon, *weapon.get("modes", ())] if "range" in e]
            assert ranges == [numbers(each) for each in re.findall(r"ranged? ([\d/]+)", aim)], name
            parts = re.findall(r"(?:^|plus) (\d+)(?: \((.*?)\))? (\w+)", hit.split(".")[0])
            held = [each for each in [weapon, *weapon.get("plus", ())] if "damage" in each]
            assert [each["damage_type"] for each in held] == [each[2] for each in parts], name
            if not name.startswith("swarm"):  # half of their dice are extra damage
                printed = [dice.replace(" ", "") or flat for flat, dice, _ in parts]
                assert [str(each["damage"]) for each in held] == printed, name
            count += 1
    assert count > 500


def test_saves_and_recharges(pairs):
    for name, text, data in pairs:
        abilities = data.get("abilities", ())
        effects = [effect for each in abilities for effect in each["effects"]]
        tests = [e.get("save") for e in [*abilities, *(each.get("zone", {}) for each in effects)]]
        held = {(each["difficulty"], each["roll"]) for each in tests if each}
        held |= {(e["stacks"], "constitution") for e in effects if "dc_to" in str(e)}
        excused = [
            each.lower() for key in ("not_played", "approximate") for each in data.get(key, ())
        ]
        for passage in re.split(r"\n\n(?=[A-Z][\w -]{0,30}(?: \(.*?\))?\. )", text)[1:]:
            title = re.split(r"\.| \(", passage)[0].lower()
            printed = re.findall(r"DC (\d+)\s+(\w+) saving", passage)
            is_kept = all((int(dc), score.lower()) in held for dc, score in printed)
            is_kept = is_kept or (title == "consume life" and "consume_life" in data["traits"])
            assert is_kept or title in excused or "lycanthropy" in passage, (name, title)
        rolls = [e["recharge"] for e in abilities if "recharge" in e]
        rolls += [int(e["amount"][4:]) + 1 for e in effects if e.get("gain") not in OTHER_GAINS]
        assert sorted(rolls) == sorted(map(int, re.findall(r"\(Recharge (\d)", text))), name
