"""A creature's card, and how a battle is told."""

import json
import tomllib

import pytest
from paths import ROOT
from srd5_table import BOW, SWORD, fighter, hero, save, user
from tabletop import HALL, grid, scenario

import affray

BEAST = fighter(
    weapons=[SWORD | {"plus": {"damage": "2d6", "damage_type": "fire"}}, BOW],
    multiattack=[["sword", "sword"], ["bow", "bow"]],
    saves={"con": 7},
    skills={"perception": 4},
    speeds={"fly": 60},
    senses={"truesight": 30},
    traits="pack_tactics",
    save_advantage="magic",
    extra_damage={"name": "brawn", "damage": "1d8", "when": "allies_by_target > 0"},
    regeneration={"hit_points": 10, "stopped_by": "acid", "from_zero": True},
    not_played={"Shapechanger": "always", "Mimicry": "never"},
    approximate={"Web": "It holds for one round."},
)


def test_a_card_has_the_whole_stat_block():
    cards = affray.show({"system": "srd5", "creatures": {"beast": BEAST}}, "beast")
    card = json.loads(json.dumps(cards.summary))["creatures"][0]
    numbers = {each["name"]: each["value"] for each in card["numbers"]}
    wanted = ("Constitution save", "Wisdom save", "Passive Perception", "Speed (fly)")
    assert [numbers[name] for name in wanted] == ["+7", "+0", 14, 60]
    assert {each["name"]: each["text"] for each in card["traits"]} == {
        "Traits": "It has pack tactics.",
        "Saves": "It has advantage on saves against magic.",
        "At 0 hit points": "It is down, and dies only if it does not regenerate in its turn.",
        "Multiattack": "It uses sword and sword; or bow and bow.",
        "sword": "+0 to hit, reach 5 feet, 1d12 slashing plus 2d6 fire damage.",
        "bow": "+0 to hit, range 30/60 feet, 1d12 piercing damage.",
        "brawn": "A hit with a weapon adds 1d8 damage of the weapon's type, if it has an ally "
        "who can act next to the target.",
        "Senses": "It has truesight to 30 feet.",
    }
    assert "regains 10 health" in card["abilities"][0]["text"]
    assert [each["name"] for each in card["not_played"]] == ["Shapechanger", "Mimicry"]
    assert card["approximate"] == [{"name": "Web", "text": "It holds for one round."}]
    assert all(name in str(cards) for name in ("Not played", "Mimicry", "Web"))


def test_a_card_numbers_a_spell_s_levels_from_its_own():
    slots = [{"second": 1}, {"third": 1}]
    caster = user({"damage": "2d6", "upcast": "1d6"}, level=2, spend=slots)
    document = {"system": "srd5", "creatures": {"it": caster | {"resources": slots[0] | slots[1]}}}
    (ability,) = affray.show(document, "it").summary["creatures"][0]["abilities"]
    assert [(each["name"], bool(each["against"])) for each in ability["levels"]] == [
        ("power (level 3)", True)
    ]
    assert "1 second at level 2 or 1 third at level 3" in ability["text"]


@pytest.mark.parametrize(
    ("ground", "warning"), [({"cover": "soft"}, "soft cover"), ({"airless": True}, "lack of air")]
)
def test_ground_that_is_not_played_gets_a_warning(ground, warning):
    sides = {"red": {"ann": (fighter(), [0, 0])}, "blue": {"bob": (fighter(), [1, 0])}}
    assert warning in str(affray.check(scenario("srd5", grid(".x", x=ground), **sides)))


def test_the_page_s_example_runs():
    page = (ROOT / "docs" / "reference" / "systems" / "srd5.md").read_text("utf-8")
    example = tomllib.loads(page.split("```toml\n")[1].split("```")[0])
    agents = dict.fromkeys(example["sides"], "basic")
    summary = affray.run(example, 5, seed=1, jobs=1, agents=agents).summary
    assert (summary["battles"], summary["warnings"]) == (5, [])


def test_a_battle_is_told_in_a_player_s_words():
    effects = [{"condition": "paralyzed"}, {"condition": "speed_reduced", "stacks": 10}]
    doom = user(*effects, trigger="fight_start", burst=5, pool={"hit_points": 40})
    blast = user(
        {"damage": 30}, name="blast", trigger="round_start", burst=5, save=save("dexterity")
    )
    bob = fighter(abilities=[*doom["abilities"], *blast["abilities"]])
    document = scenario("srd5", HALL, red={"ann": (hero(), "hall")}, blue={"bob": (bob, "hall")})
    told = affray.replay(affray.run(document, 1, seed=1, jobs=1)).text
    for line in (
        "bob's power affects 40 hit points",
        "ann's speed is reduced by 10 feet",
        "ann is helpless, and fails its dexterity save",
        "ann is felled by bob's",
        "ann rolls a death save",
    ):
        assert line in told
