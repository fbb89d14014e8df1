from heroes_table import acts, adept, has, hit_with, last_roll, opposed, roll, versus
from tabletop import set_up


def test_last_minute_save():
    table = versus(adept("last_minute_save", skills={"coordination": "master"}))
    assert not acts(table, opposed(-4, 1), "trip").was_offered("ann", "last_minute_save")
    assert has(
        acts(table, opposed(-5, 1) + roll(8, 1), "trip", "last_minute_save"), "bob", "knocked_down"
    )


def test_tricky_trip():
    table = versus(adept("tricky_trip", skills={"sleight_of_hand": "expert"}))
    assert last_roll(acts(table, opposed(), "trip"), "sleight_of_hand") == (12, 10)


def test_dramatic_arts():
    table = versus(adept("dramatic_arts", skills={"perform": "expert"}))
    assert last_roll(acts(table, opposed(), "feint"), "perform") == (12, 10)


def test_virtuoso():
    table = set_up(
        "heroes3d6", {"ann": adept("dramatic_arts", "virtuoso"), "amy": adept()}, {"bob": adept()}
    )
    assert acts(table, opposed() + hit_with(aim=1), "feint", amy=["attack"])["bob"].endurance == 8


def test_long_practised():
    for might, total in ((0, 12), (1, 11)):
        table = acts(versus(adept("long_practised: athletics", might=might)), opposed(), "grapple")
        assert table.events("roll", "athletics")[0].total == total
