"""The words and numbers of the book's printed creatures."""

import pytest
from tabletop import HALL, scenario, set_up
from winterdawn_table import SWORD, duel, mos, results, strike, turn, warrior

from affray import InputError
from affray.scenarios.loading import load
from affray.sim.core.items import DICE, POOL, TOTAL


@pytest.mark.parametrize(
    ("word", "key"), [("Freezing", "freezing"), ("Poisonous", "poison"), ("Decay", "decay")]
)
def test_further_damage_types_have_armour_of_their_own_and_do_not_bleed(word, key):
    ann = warrior(SWORD | {"damage": "POW + 2", "damage_type": word})
    bob = strike(duel(ann, warrior(natural_armour={key: 1, "cutting": 9})), 4, 1, mos(5))["bob"]
    assert (bob.ticks, bob.bleeding) == ([4, 0, 0], [])


def test_injuries_may_be_written_as_the_book_does():
    ann = duel(warrior(injuries="(4 + 2)*5"))["ann"]
    assert (ann.creature.minor, ann.creature.major, len(ann.ticks)) == (4, 2, 5)
    with pytest.raises(InputError, match="write minor and major boxes and lines"):
        duel(warrior(injuries="4+2"))


def test_a_weapon_may_have_a_malus():
    assert results(strike(duel(warrior(SWORD | {"malus": 1})), 2, 1)) == (1, 1)


def test_skills_have_their_longer_names_and_those_that_no_fight_rolls_are_noted():
    it = warrior(skills={"confidence_ego": 3, "stealth": 2})
    assert duel(it)["ann"].skill("ego").rank == 3
    document = scenario(
        "winterdawn", HALL, red={"ann": (it, "hall")}, blue={"bob": (warrior(), "hall")}
    )
    assert "no fight rolls this skill" in str(load(document).warnings)


def test_printed_power_sagacity_and_spirit_show_in_a_roll_s_modifiers():
    ann = {"agility": 2, "power": 3, "sagacity": 2, "spirit": 2, "weapons": [SWORD]}
    ann |= {"skills": {"melee_combat": 4}}
    table = set_up("winterdawn", {"ann": ann}, {"bob": warrior()})
    table.battle.is_itemising, table.battle.log.items = True, {}
    turn(table, "ann", "attack bob", dice=[4, 4, 1, *mos(1)])
    with table.script([4, 4, 4]):
        table.battle.rules.mechanics.save(table.battle, table["ann"], "perception", 1)
    listed = [
        {(item.source, item.amount, item.measure) for item in items}
        for items in table.battle.log.items.values()
        if items
    ]
    assert listed == [
        {("low attribute", 1, DICE), ("low attribute", -1, TOTAL), ("spirit", -3, POOL)},
        {("low attribute", 2, DICE), ("low attribute", -2, TOTAL)},
    ]
