"""The bundled monsters of 2024 beside their book, by a scan that shares nothing with the reader."""

import json
import re
import runpy

import pytest
from paths import ROOT

from affray.rules.srd5.spec.data import read_data

BOOK = ROOT.parent / "shared" / "rulebooks" / "srd-5.2" / "monsters.md"
pytestmark = pytest.mark.skipif(not BOOK.exists(), reason="the book is not beside the project")
SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
# Their tables of scores have cells that are doubled, lost or unsigned.
MISPRINTED = ("ancient_red_dragon", "remorhaz", "will_o_wisp", "young_white_dragon")
DAMAGE = r"(\d+)(?: \(([^)]*)\))? (\w+) damage"


@pytest.fixture(scope="module")
def pairs():
    """Each monster's name, its text, and its data."""
    text = re.sub(r"[*_]", "", BOOK.read_text("utf-8")).replace("\N{MINUS SIGN}", "-")
    text = re.sub(r"(?m)^#+ (?:Traits|Reactions|(?:Bonus |Legendary )?Actions)$", "", text)
    parts = [each for each in re.split(r"(?m)^#+ ", text) if "\nAC " in each]
    names = [re.sub(r"\W+", "_", e.split("\n")[0].lower().replace("'", "")) for e in parts]
    monsters = read_data("monsters_2024.json")
    assert sorted(names) == sorted(monsters)
    assert len(names) == 330
    return [(name, part, monsters[name]) for name, part in zip(names, parts, strict=True)]


def after(label, text):
    found = re.search(rf"(?m)^{label} ([^<\n]*)", text)
    return found[1].lower() if found else ""


def numbers(text):
    return [int(each) for each in re.findall(r"-?\d+", text)]


def dice(parts):
    return [(rolled.replace(" ", "") or flat, kind.lower()) for flat, rolled, kind in parts]


def passages(text):
    for passage in re.split(r"\n\n", text):
        yield re.split(r"\.| \(", passage)[0].lower(), passage


def test_the_bundle_is_what_the_script_writes():
    script = runpy.run_path(str(ROOT / "scripts" / "bundle_monsters.py"))
    readings = script["read_book"](BOOK.read_text("utf-8"), 2024)
    assert json.loads(script["as_json"](readings)) == read_data("monsters_2024.json")
    page = (ROOT / "docs/reference/systems/srd5-monsters-2024.md").read_text("utf-8")
    assert script["report"](readings) in page


def test_the_attribution_is_word_for_word():
    statement = BOOK.with_name("LEGAL.md").read_text("utf-8").splitlines()[2]
    assert statement in (ROOT / "LEGAL.md").read_text("utf-8").splitlines()


def test_headers(pairs):
    for name, text, data in pairs:
        assert data["armour_class"] == numbers(after("AC", text))[0], name
        initiative = numbers(text.partition("Initiative")[2])[0]
        assert data["dexterity"] // 2 - 5 + data.get("initiative", 0) == initiative, name
        assert data["hit_points"] == numbers(after("HP", text))[0], name
        assert data["speed"] == numbers(after("Speed", text))[0], name
        cells = numbers(" ".join(re.findall(r"<td>(.*?)</td>", text)))
        assert [data[each] for each in SCORES] == cells[::3] or name in MISPRINTED, name
        saves = [data.get("saves", {}).get(each, data[each] // 2 - 5) for each in SCORES]
        assert saves == cells[2::3] or name in MISPRINTED, name
        labels = {"Resistances": "resist", "Immunities": "immune", "Vulnerabilities": "vulnerable"}
        for label, key in labels.items():
            words = set(re.findall(r"\w+", after(label, text).split("(")[0]))
            is_prose = (name, key) in (("half_dragon", "resist"), ("rakshasa", "vulnerable"))
            assert words <= set(data.get(key, ())) or is_prose, name


def test_attacks(pairs):
    count = 0
    for name, text, data in pairs:
        weapons = {each["name"]: each for each in data.get("weapons", ())}
        for title, passage in passages(text):
            if " Attack Roll:" not in passage:
                continue
            weapon, (aim, hit) = weapons[title], passage.split(" Attack Roll:")[1].split("Hit:")
            assert weapon["to_hit"] == numbers(aim)[0], name
            reach = re.search(r"reach (\d+)", aim)
            assert weapon.get("reach", 5) == (int(reach[1]) if reach else 5), name
            ranges = [e["range"] for e in [weapon, *weapon.get("modes", ())] if "range" in e]
            assert ranges == [numbers(each) for each in re.findall(r"range ([\d/]+)", aim)], name
            printed = dice(re.findall(rf"(?:^|plus) {DAMAGE}(?! if)", hit.split(".")[0]))
            held = [each for each in [weapon, *weapon.get("plus", ())] if "damage" in each]
            if not name.startswith(("swarm", "half_dragon")):  # their damage depends on more
                assert [(str(e["damage"]), e["damage_type"]) for e in held] == printed, name
            count += 1
    assert count > 400


def test_saves_and_recharges(pairs):
    count = 0
    for name, text, data in pairs:
        abilities = {each["name"]: each for each in data.get("abilities", ())}
        left_out = [each.lower() for each in data.get("not_played", ())]
        for title, passage in passages(text):
            save = re.search(r"(\w+) Saving Throw: DC (\d+)([^.]*)", passage)
            # One save comes after the fight, and the other is listed as left out of its reaction.
            is_apart = (name, title) in (("otyugh", "bite"), ("stone_giant", "deflect missile"))
            # The wisp's save is in the rules, and the mucus does its damage only after 10 minutes.
            is_apart = is_apart or title in ("consume life", "mucus cloud")
            if save is None or title in left_out or is_apart:
                continue
            ability = abilities[title]
            assert ability["save"]["roll"] == save[1].lower(), (name, title)
            assert ability["save"]["difficulty"] == int(save[2]), (name, title)
            assert ability["save"].get("halves", False) == ("Half damage" in passage), (name, title)
            held = [(str(e.get("damage")), e.get("type")) for e in ability["effects"]]
            for each in dice(re.findall(DAMAGE, passage.partition("Failure:")[2])):
                assert each in held, (name, title)
            if size := re.search(r"(\d+)-foot[^.]*?(Cone|Line|Emanation|Sphere|Cylinder)", save[3]):
                shape = size[2].lower() if size[2] in ("Cone", "Line") else "burst"
                assert ability[shape] == min(300, int(size[1])), (name, title)
            recharge = re.search(r"\(Recharge (\d)", passage)
            assert ability.get("recharge") == (recharge and int(recharge[1])), (name, title)
            count += 1
    assert count > 170


def test_every_multiattack_and_legendary_action_is_played(pairs):
    for name, text, data in pairs:
        assert ("\nMultiattack" in text) == ("multiattack" in data or "attacks" in data), name
        uses, _, options = text.partition("Legendary Action Uses: ")[2].partition("\n")
        if uses:
            assert data["resources"]["legendary_actions"]["max"] == int(uses[0]), name
            left_out = {each.lower() for each in data.get("not_played", ())}
            assert left_out.isdisjoint(title for title, _ in passages(options.strip())), name
