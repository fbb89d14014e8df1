from heroes_table import acts, adept, hit_with, roll, versus
from tabletop import road


def test_acrobatic_movement():
    table = acts(versus(adept("acrobatic_movement")), [], "run gate", "acrobatic_movement")
    assert not table.was_offered("bob", "exploit_weakness")
    rubble = road("hall", "yard", yard={"terrain": "rough"})
    assert (
        acts(versus(adept("acrobatic_movement"), board=rubble), roll(9), "jump").where("ann")
        == "yard"
    )


def test_elegance():
    rubble = road("hall", "yard", "gate", yard={"terrain": "rough"})
    table = versus(adept("acrobatic_movement", "elegance"), board=rubble, at=("hall", "gate"))
    assert acts(table, [], "approach run", "acrobatic_movement").where("ann") == "gate"


def test_hit_and_run():
    table = acts(versus(adept("hit_and_run")), hit_with(), "attack", "hit_and_run", "run gate")
    assert table.where("ann") == "gate"
    assert not table.was_offered("bob", "exploit_weakness")


def test_moving_target():
    table = versus(adept("moving_target"), adept(weapon={"range": 4}), at=("hall", "wood"))
    assert acts(table, hit_with(defence=1), "approach run", bob=["attack"])["ann"].endurance == 8
    assert acts(table, hit_with(), "approach walk", bob=["attack"])["ann"].endurance == 7


def test_nimble():
    for toughness, place in ((10, "field"), (12, "gate")):
        table = versus(adept("nimble", toughness=toughness), at=("hall", "wood"))
        assert acts(table, [], "approach run").where("ann") == place


def test_quick_off_the_mark():
    table = versus(adept("quick_off_the_mark"), at=("hall", "gate"))
    acts(
        table,
        hit_with() + hit_with(aim=-1) + hit_with(aim=-2),
        "approach quick_off_the_mark",
        *["attack"] * 3,
    )
    assert (table["bob"].endurance, table["ann"].reaction_points) == (6, 0)
