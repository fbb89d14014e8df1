from heroes_table import LINE, acts, adept, hit_with, last_attack, last_roll, roll, versus
from tabletop import Table, road, scenario

import affray


def test_call_in_a_favour():
    document = scenario(
        "heroes3d6",
        LINE,
        red={"ann": (adept("call_in_a_favour"), "hall")},
        blue={"bob": (adept(), "hall")},
    )
    assert acts(Table(document), hit_with(), "attack")["bob"].endurance == 8
    assert "cannot touch a fight" in affray.check(document).warnings[0]


def test_favoured_enemy():
    hunter = adept("favoured_enemy: orc")
    assert (
        acts(versus(hunter, adept(species=["orc"])), hit_with(aim=1), "attack")["bob"].endurance
        == 8
    )
    assert acts(versus(hunter, adept(species=["elf"])), hit_with(), "attack")["bob"].endurance == 8


def test_favoured_environment():
    marsh = {"terrain": "dangerous", "cover": "soft", "environment": "marsh"}
    table = versus(
        adept("favoured_environment: marsh"),
        board=road("hall", "yard", "gate", yard=marsh),
        at=("hall", "gate"),
    )
    acts(table, roll(14, 1), "approach walk", "take_cover", "hide")
    assert (table.where("ann"), table["ann"].is_hidden()) == ("yard", True)


def test_pack_animal():
    ann = adept("pack_animal: wolf", skills={"survival": "proficient"})
    table = versus(ann)
    (wolf,) = (name for name in table.names if "wolf" in name)
    acts(table, hit_with(margin=-2), **{wolf: ["attack bob"]})
    assert (last_attack(table), last_roll(table)) == ((8 + 1 + 2, 10), (9, 8))
    assert (table[wolf].endurance, table[wolf].health()) == (2, 1.0)
