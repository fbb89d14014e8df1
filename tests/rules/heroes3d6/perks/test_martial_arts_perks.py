from heroes_table import FISTS, LINE, acts, adept, has, hit_with, is_attacked, opposed, roll, versus
from tabletop import road, set_up


def monk(*perks, **fields):
    return adept(*perks, weapon=FISTS, **fields)


def test_extension_of_self():
    assert not acts(versus(adept("shatter_strike")), []).was_offered("ann", "shatter_strike sword")
    table = versus(adept("shatter_strike", "extension_of_self: sword"))
    assert has(acts(table, hit_with(), "shatter_strike sword"), "bob", "vulnerable")


def test_iron_hand():
    table = acts(versus(monk("iron_hand")), opposed(), "iron_hand", "push gate")
    assert (table.where("bob"), has(table, "bob", "knocked_down")) == ("gate", 1)
    assert table["bob"].endurance == 9
    rubble = road("hall", "yard", "gate", yard={"terrain": "rough"})
    table = acts(versus(monk("iron_hand", might=2), board=rubble), opposed() + roll(6), "iron_hand")
    assert (table.where("bob"), table["bob"].endurance) == ("yard", 8)


def test_fist_of_steel():
    table = acts(versus(monk("iron_hand", "fist_of_steel")), hit_with(), "iron_hand")
    assert (table.where("bob"), table["bob"].endurance) == ("gate", 8)


def test_meteor_kick():
    mire = road("hall", "yard", "gate", yard={"terrain": "dangerous"})
    table = acts(
        versus(monk("meteor_kick"), board=mire, at=("hall", "gate")), hit_with(), "meteor_kick"
    )
    assert (table.where("ann"), has(table, "bob", "knocked_down")) == ("gate", 1)


def test_take_down():
    table = acts(versus(monk("take_down")), opposed() * 2, "grapple", "shove")
    assert (table["bob"].endurance, table.where("bob"), has(table, "bob", "grappled")) == (
        8,
        "yard",
        0,
    )


def test_projectile():
    blue = {"bob": adept(), "ben": (adept(), "yard")}
    table = set_up("heroes3d6", {"ann": monk("take_down", "projectile")}, blue, LINE)
    acts(table, opposed() * 3, "grapple bob", "shove bob")
    assert has(table, "bob", "knocked_down") == has(table, "ben", "knocked_down") == 1


def test_shatter_strike():
    table = versus(adept("shatter_strike", weapon=FISTS | {"burst": 1}))
    acts(table, hit_with() + hit_with(aim=-1, check=1) + roll(8), "shatter_strike", "attack")
    assert (table["bob"].endurance, has(table, "bob", "vulnerable")) == (6, 0)


def test_snake_fist():
    assert has(acts(versus(monk("snake_fist")), opposed(-1), "trip"), "bob", "knocked_down")
    assert not has(acts(versus(adept("snake_fist")), opposed(-1), "trip"), "bob", "knocked_down")


def test_striking_serpent():
    table = acts(
        versus(monk("snake_fist", "striking_serpent")), hit_with() * 2, "two_weapon_attack"
    )
    assert table["bob"].endurance == 7


def test_spontaneous_brawler():
    table = acts(versus(adept("spontaneous_brawler"), at=("hall", "gate")), hit_with(), "throw")
    assert table["bob"].endurance == 8


def test_third_eye():
    assert is_attacked(versus(monk("third_eye")), hit_with(defence=1))["ann"].endurance == 8
    assert is_attacked(versus(monk("third_eye", toughness=10)), hit_with())["ann"].endurance == 9


def test_turn_the_tables():
    table = is_attacked(
        versus(monk("turn_the_tables")), opposed(-1), "turn_the_tables", bob=["grapple"]
    )
    assert (has(table, "bob", "grappled"), has(table, "ann", "grappled")) == (1, 0)
