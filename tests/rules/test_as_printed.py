"""A number that a book derives can be given directly, and then it wins."""

import re
import tomllib

import heroes_table
import pytest
import rhod_table
import winterdawn_table
from paths import ROOT

import affray
from affray.rules.winterdawn.unit import BURNING
from affray.sim.core.options import Option

PAGE = (ROOT / "docs" / "reference" / "systems" / "rhod.md").read_text("utf-8")
RAIDER = tomllib.loads(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)[0])["creatures"]["raider"]
PIPE = RAIDER["weapons"][0]
SCORES = {"strength": 18, "dexterity": 18, "constitution": 18, "tmk": 4}


def checked(system, overrides=None, **creature):
    return affray.check({"system": system, "creatures": {"it": creature}}, overrides=overrides)


def resolved(system, overrides=None, **creature):
    return checked(system, overrides, **creature).scenario["creatures"]["it"]


@pytest.mark.parametrize("scores", [{}, SCORES])
def test_a_roll_high_or_die_block_plays_as_printed(scores):
    table = rhod_table.duel(RAIDER | scores, RAIDER | scores | {"initiative": 7, "hit_dice": 3})
    bob = table["bob"]
    assert (bob.vitality, bob.armoring, bob.hit_dice, bob.sheet.action_points) == (30, 12, 3, 6)
    assert (bob.sheet.defences, bob.bonus("initiative", 1)) == ([13, 11, 9], 7)
    assert table.turn("ann", "attack bob", dice=[6, 4]).last_attack() == (13, 13, "hit")
    assert bob.armoring == 12 - (4 + 3)


@pytest.mark.parametrize(
    ("keys", "damage"),
    [({"ability": "strength"}, 11), ({"ability": "strength", "damage_bonus": 1}, 8)],
)
def test_damage_adds_a_modifier_unless_its_bonus_is_given(keys, damage):
    table = rhod_table.duel(RAIDER | SCORES | {"weapons": [PIPE | keys]}, RAIDER)
    assert table.turn("ann", "attack bob", dice=[6, 4]).last_attack()[0] == 13
    assert table["bob"].armoring == 12 - damage


def test_speed_is_the_feet_in_a_maneuver():
    for speed, points, column in [(10, 1, 2), (25, 1, 5), (5, 2, 2)]:
        table = rhod_table.duel(RAIDER | {"speed": speed, "ap": points}, at=([0, 1], [11, 1]))
        ann, bob = table["ann"], table["bob"]
        table.turn("ann", "approach bob")
        assert table.battle.board.distance(ann.position, bob.position) == 11 - column


def test_limits_follow_the_given_numbers():
    table = rhod_table.duel(RAIDER | {"ap": 12, "hit_dice": 9, "tmk": 2})
    mechanics, creature = table.battle.rules.mechanics, table["ann"].creature
    assert mechanics.most_points(creature, False) == 12
    assert mechanics.spendable(creature) == {"hit_dice": 9}
    assert "has only 2" in checked("rhod", **RAIDER | {"ap": 2}).warnings[0]


@pytest.mark.parametrize(
    ("system", "creature", "text"),
    [
        ("rhod", {"reflex": 9}, "tmk: this key is required; add it, or give the 'vitality'"),
        ("rhod", RAIDER | {"weapons": [PIPE | {"to_hit": None}]}, "skill: .* 'to_hit'"),
        ("rhod", RAIDER | {"speed": 12}, "speed: write a multiple of 5"),
        ("rhod", RAIDER | {"action_points": 6}, "ap: this is another way to write 'action_points'"),
        ("rhod", RAIDER | {"Vitality": 6}, "another way to write 'vitality', which is given too"),
        ("winterdawn", {"power": 8, "strength": 8}, "power: .* 'strength', .* keep one"),
        ("winterdawn", {"armour": {"fire": 1, "burning": 2}}, "fire: .* 'burning'"),
        ("winterdawn", {"sagacty": 8}, "did you mean 'sagacity'"),
        ("shroud", {"hp": 8, "hit_points": 8}, "hit_points: .* 'hp'"),
    ],
)
def test_mistakes(system, creature, text):
    with pytest.raises(affray.InputError, match=text):
        checked(system, **creature)


def test_a_part_of_a_given_number_gets_a_warning():
    assert "skills.reflex" in checked("rhod", **RAIDER, skills={"reflex": 2}).warnings[0]
    it = heroes_table.hero({"aim": 1, "total_aim": 3})
    assert "weapons.0.aim" in checked("heroes3d6", **it).warnings[0]


def test_either_spelling_replaces_what_is_inherited_or_written():
    base = affray.list_bundled().creatures.to_pylist()
    name = next(each["creature"] for each in base if each["system"] == "winterdawn")
    assert resolved("winterdawn", extend=name, power=19)["strength"] == 19
    assert resolved("winterdawn", {"creatures.it.power": 12}, strength=8)["strength"] == 12
    assert resolved("winterdawn", {"creatures.it.wisdom": 12}, Sagacity=8)["wisdom"] == 12
    with pytest.raises(affray.InputError, match="keep one"):
        resolved("winterdawn", {"creatures.it.power": 12, "creatures.it.strength": 10})


def test_heroes_totals_replace_the_attributes():
    scores = {"might": 2, "wit": 2, "cunning": 2, "defence_bonus": 1}
    hero = heroes_table.hero({"total_aim": 5, "total_power": -1}, defence=4, **scores)
    given = heroes_table.duel(hero, hero)
    derived = heroes_table.hero({"aim": 5, "power": -1}, cunning=4)
    forecasts = []
    for table in (given, heroes_table.duel(derived, derived)):
        attack = table["ann"].creature.menu[1]
        forecast = attack.forecast(
            table.battle, table["ann"], Option(attack, 1, table["bob"].index)
        )
        forecasts.append((forecast.chance, forecast.harm))
    assert forecasts[0] == forecasts[1]
    assert given["ann"].sheet.hardier().defence == 4


def winterdawn_duel(ann, bob):
    return winterdawn_table.skirmish({"ann": (ann, [1, 1])}, {"bob": (bob, [2, 1])})


def test_winterdawn_takes_the_book_s_other_words():
    words = {"attribute": "power", "damage": "Power + 4", "damage_type": "fire-1"}
    it = winterdawn_table.warrior(winterdawn_table.SWORD | words, spirit=40, size="colossal")
    ann = winterdawn_duel(it, winterdawn_table.warrior())["ann"]
    assert (ann.spirit, ann.creature.size, ann.weapon.damage_types) == (40, 3, [BURNING])
    assert (ann.weapon.damage_attribute, ann.weapon.skill.attributes) == (2, [2])


@pytest.mark.parametrize("name", ["attack", "cast"])
def test_armour_against_fire_stops_it(name):
    torch = winterdawn_table.SWORD | {"damage_type": "burning", "range": "close"}
    spells = [{"name": "fireball", "skill": "fire"}]
    ann = winterdawn_table.warrior(torch, skills={"fire": 3}, spells=spells)
    harms = []
    for armour in ({}, {"armour": {"fire": 1}}, {"natural_armour": {"burning": 99}}):
        table = winterdawn_duel(ann, winterdawn_table.warrior(**armour))
        action = next(each for each in table["ann"].creature.menu if each.name == name)
        harms.append(action.forecast_on(table.battle, table["ann"], table["bob"]).harm)
    assert harms[0] > harms[1] > harms[2] == pytest.approx(0)


def imported(tmp_path, system, text):
    (tmp_path / "beasts.csv").write_text(text)
    return affray.import_file(tmp_path / "beasts.csv", system=system).document["creatures"]["it"]


def test_a_sheet_of_printed_blocks(tmp_path):
    headings = "Name,VIT,ARM,REFX,FORT,Will,AP,Weapon,Weapon AP,Hit,Damage,Damage type"
    it = imported(tmp_path, "rhod", f"{headings}\nit,30,12,13,11,9,6,pipe,3,+5,1d8+3,bludgeoning")
    assert resolved("rhod", **it) == resolved("rhod", **RAIDER)
    it = imported(tmp_path, "winterdawn", "Name,Power,SAG,Spirit,Armour fire\nit,10,8,20,2")
    assert it == {"strength": 10, "wisdom": 8, "spirit": 20, "armour": [{"burning": 2}]}


def test_a_lone_ap_column_is_the_weapon_s_if_the_sheet_describes_one(tmp_path):
    text = "Name,TMK,Weapon,AP,To hit,Damage,Damage type\nit,4,axe,3,2,1d6,slashing"
    it = imported(tmp_path, "rhod", text)
    assert (it["weapons"][0]["ap"], "action_points" in it) == (3, False)
    assert imported(tmp_path, "rhod", "Name,TMK,AP,Weapons\nit,4,7,club")["action_points"] == 7
