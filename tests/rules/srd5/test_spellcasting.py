"""Writing out `spellcasting`."""

from copy import deepcopy

import pytest
from paths import ROOT
from tabletop import HALL, scenario

from affray.rules.srd5.spec.data import read_data
from affray.rules.srd5.spec.spell_book import every_spell
from affray.rules.srd5.spec.spells import with_spells
from affray.scenarios.loading import load
from affray.scenarios.problems import Mistakes

MAGE = {"hit_points": 40, "armour_class": 12, "level": 5, "intelligence": 18, "dexterity": 14}
LEGENDARY = {"legendary_actions": {"max": 3, "returns": "turn_start"}}


def casting(**keys):
    return {"ability": "intelligence", **keys}


def loaded(creature):
    foe = {"hit_points": 9, "armour_class": 9}
    sides = {"red": {"mage": (creature, "hall")}, "blue": {"foe": (foe, "hall")}}
    document = scenario("srd5", HALL, **sides)
    document["creatures"] |= {"dire_wolf": foe, "giant_scorpion": foe}
    return load(document)


def written(*blocks, **keys):
    """A caster, which must load, and its abilities by name."""
    creature = MAGE | keys | {"spellcasting": list(blocks)}
    loaded(creature)
    creature = with_spells(creature)
    return creature, {each["name"]: each for each in creature.get("abilities", ())}


@pytest.mark.parametrize("slots", [[2] * 9, [0] * 8 + [2]], ids=["all slots", "one level"])
def test_every_spell_loads_with_no_warning_and_leaves_the_data_alone(slots):
    before = deepcopy(read_data("spells.toml"))
    names = [each.name for each in every_spell().values() if each.entry]
    assert len(names) >= 130
    creature = MAGE | {"spellcasting": casting(slots=slots, spells=names)}
    assert not loaded(creature).warnings
    once = with_spells(creature)
    assert "spellcasting" in creature
    assert with_spells(once) == once
    assert read_data("spells.toml") == before


def test_the_attack_bonus_and_dc_follow_from_each_other_or_from_the_caster():
    for keys, expected in [({}, (7, 15)), ({"save_dc": 12}, (4, 12)), ({"to_hit": 0}, (0, 8))]:
        _, spells = written(casting(at_will=["fire bolt", "web"], **keys))
        zone = spells["web"]["effects"][0]["zone"]
        assert (spells["fire bolt"]["attack"]["bonus"], zone["save"]["difficulty"]) == expected
        assert zone["effects"][0]["escape"]["difficulty"] == expected[1]


@pytest.mark.parametrize(("level", "tier"), [(4, 1), (5, 2), (10, 2), (11, 3), (16, 3), (17, 4)])
def test_cantrips_grow_with_the_caster(level, tier):
    _, spells = written(casting(level=level, spells="fire bolt, eldritch blast"))
    assert spells["fire bolt"]["effects"][0]["damage"] == f"{tier}d10"
    assert spells["eldritch blast"]["repeats"] == tier


def test_pact_magic_has_the_numbers_of_its_slot():
    names = ["fireball", "hold person", "sleep", "spiritual weapon", "false life"]
    creature, spells = written(
        casting(slots=[0, 0, 0, 0, 2], slots_return="short_rest", spells=names)
    )
    assert creature["resources"] == {"level_5_slots": {"max": 2, "returns": "short_rest"}}
    assert spells["fireball"]["effects"] == [{"damage": "10d6", "type": "fire"}]
    assert spells["hold person"]["repeats"] == 4
    assert spells["sleep"]["pool"] == {"hit_points": "13d8"}
    assert spells["spiritual weapon"]["effects"][0]["damage"] == "2d8+4"
    assert spells["false life"]["effects"] == [{"temporary_health": "1d4+24"}]


def test_a_gap_in_the_slots_skips_a_level():
    _, spells = written(casting(slots=[1, 0, 1], spells=["burning hands"]))
    dice = {name: each["effects"][0]["damage"] for name, each in spells.items()}
    assert dice == {"burning hands": "3d6", "burning hands (level 3)": "5d6"}


def test_several_lists_share_no_name_and_slots_that_nothing_spends_are_left_out():
    creature, spells = written(
        casting(slots=[2, 1], spells=["shatter"]),
        casting(slots=[0, 1], slots_return="short_rest", spells=["shatter"], daily={"sleep": 2}),
        casting(spells=["blur"], daily={"dispel magic": 1}),
    )
    assert list(creature["resources"]) == ["level_2_slots", "level_2_slots_2", "dispel_magic_uses"]
    assert spells["shatter (2)"]["spend"] == [{"level_2_slots_2": 1}]
    assert spells["blur"]["spend"] == [{"level_2_slots": 1}]
    assert spells["sleep"]["uses"] == 2
    assert spells["dispel magic"]["spend"] == spells["dispel magic (on an ally)"]["spend"]


def test_legendary_copies():
    keys = {"slots": [2], "spells": ["fire bolt", "healing word", "shield"]}
    _, spells = written(casting(legendary={"cantrips": 1}, **keys), resources=LEGENDARY)
    assert [name for name in spells if "legendary" in name] == ["fire bolt (legendary)"]
    _, spells = written(casting(legendary={"spells": 3}, **keys), resources=LEGENDARY)
    assert [each["spend"] for each in spells.values() if each["trigger"] == "legendary"] == [
        [{"legendary_actions": 3}],
        [{"level_1_slots": 1, "legendary_actions": 3}],
    ]


@pytest.mark.parametrize(("given", "played", "left"), [(12, 15, 3), (15, 15, 3), (17, 17, 4)])
def test_mage_armor_is_counted_once_and_costs_a_slot(given, played, left):
    creature, _ = written(casting(slots=[4], spells="Mage Armor, Shield"), armour_class=given)
    assert creature["armour_class"] == played
    assert creature["resources"]["level_1_slots"].get("start", 4) == left


def test_a_spell_cast_beforehand_may_take_the_only_slot():
    block = casting(slots=[0] * 7 + [1], spells=["sunburst", "mind blank"])
    creature, spells = written(block, immune="poison")
    assert (spells, creature["immune"]) == ({}, ["poison", "psychic", "charmed"])
    assert "only slot" in creature["approximate"]["sunburst"]


def test_names_as_typed_and_what_is_not_played():
    names = [
        "Hunter\u2019s Mark",
        "hunters_mark",
        "BLINDNESS/DEAFNESS",
        "Colour Spray",
        "Fly",
        "light",
    ]
    creature, spells = written(casting(at_will=[*names, "Misty Step"]))
    assert list(spells) == ["hunter's mark", "blindness/deafness", "color spray", "misty step"]
    assert creature["not_played"] == {"fly": "always", "light": "darkness"}
    assert list(creature["approximate"]) == ["misty step"]


@pytest.mark.parametrize(
    ("block", "keys", "message"),
    [
        (casting(spells=["firebal"]), {}, r"spellcasting.0.spells.*did you mean 'fireball'"),
        (casting(at_will="Melf's Acid Arrow"), {}, r"0.at_will.*did you mean 'acid arrow'"),
        (
            casting(daily={"hex": 1}),
            {},
            r"spellcasting.0.daily.*'hex' is a spell of the 2024 rules only",
        ),
        (casting(slots=[2], spells=["web"]), {}, r"spellcasting.0.spells.*slot of level 2"),
        (casting(slots=["many"]), {}, r"spellcasting.0.slots"),
        (casting(legendary={"cantrips": 1}), {}, r"spellcasting.0.legendary"),
        (casting(), {"intelligence": "3d6"}, r"spellcasting.0.ability.*not dice"),
        (casting(), {"intelligence": True}, r"mage.intelligence"),
        (casting(), {"level": "high"}, r"mage.level"),
        (casting(at_will="web"), {"abilities": 3}, r"mage.abilities"),
        (casting(slots=[1], spells="sleep"), {"resources": 3}, r"mage.resources"),
        ({"spells": ["web"]}, {}, r"spellcasting.0.ability"),
        ("wizard", {}, r"spellcasting"),
    ],
)
def test_mistakes(block, keys, message):
    with pytest.raises(Mistakes, match=message):
        loaded(MAGE | keys | {"spellcasting": block})


def test_the_page_lists_every_spell_and_difference():
    page = (ROOT / "docs" / "reference" / "systems" / "srd5-spells.md").read_text("utf-8").lower()
    for spell in every_spell().values():
        assert spell.name in page or spell.bearing == "never"
        assert spell.entry.get("approximate", "").lower() in page


def test_one_casting_of_shillelagh_gives_more_than_one_blow():
    _, daily = written(casting(daily={"shillelagh": 1, "fire bolt": 1}))
    _, at_will = written(casting(at_will=["shillelagh", "fire bolt"]))
    assert daily["shillelagh"] == at_will["shillelagh"]
    assert daily["fire bolt"] != at_will["fire bolt"]
