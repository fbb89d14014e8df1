from heroes_table import (
    BOW,
    LINE,
    acts,
    adept,
    has,
    hit_with,
    is_attacked,
    last_attack,
    last_roll,
    miss,
    opposed,
    roll,
    versus,
)
from tabletop import road, set_up

PARRY = roll(4) + roll(10)  # by two thresholds
DAGGER = {"name": "dagger", "small": True, "throw": 1}


def stampeding(*perks, board=LINE):
    blue = dict.fromkeys(["bob", "ben"], (adept(), "gate"))
    return set_up("heroes3d6", {"ann": adept("bull_headed", *perks)}, blue, board)


def test_best_offence():
    table = versus(adept("best_offence", "duelist"))
    assert (
        is_attacked(table, PARRY + roll(8), "best_offence", "exploit_weakness")["bob"].endurance
        == 8
    )


def test_bull_headed():
    table = acts(stampeding(), opposed(edge=1), "approach run bob", "shove bob", "push field")
    assert table.where("bob") == "field"
    assert acts(table, opposed(), "shove ben", "push field").where("ben") == "field"


def test_stampede():
    table = stampeding("stampede")
    acts(table, opposed(edge=1) * 2, "approach run bob", "shove bob", "push field", "push field")
    assert table.where("bob") == table.where("ben") == "field"


def test_trample():
    table = acts(stampeding("trample"), opposed(edge=1) + roll(8), "approach run bob", "shove bob")
    assert table["bob"].endurance == 8


def test_pain_train():
    table = stampeding(
        "pain_train", board=road("hall", "yard", "gate", "wall", wall={"cover": "medium"})
    )
    acts(
        table, opposed(edge=1) + roll(8), "approach run bob", "shove bob", "pain_train", "push wall"
    )
    assert (table["bob"].endurance, has(table, "bob", "knocked_down")) == (8, 1)


def test_combat_improvisation():
    table = versus(adept("combat_improvisation"))
    is_attacked(table, opposed(-1) + opposed(), "combat_improvisation", "trip")
    assert has(table, "bob", "knocked_down")


def test_flourish():
    table = versus(adept("combat_improvisation", "flourish"))
    is_attacked(table, opposed(-1) * 2, "combat_improvisation", "disarm")
    assert table["bob"].weapon.name == "unarmed"
    assert not has(acts(table, opposed(-1), "trip"), "bob", "knocked_down")


def test_counter_attack():
    table = is_attacked(
        versus(adept("counter_attack")), PARRY + hit_with(), "attack", "counter_attack"
    )
    assert (last_attack(table), last_roll(table)) == ((12, 10), (8, 8))


def test_vicious_riposte():
    table = versus(adept("counter_attack", "vicious_riposte"))
    assert last_roll(is_attacked(table, PARRY + hit_with(), "attack", "counter_attack")) == (10, 8)


def test_duelist():
    assert acts(versus(adept("duelist")), [])["ann"].reaction_points == 2
    assert acts(versus(adept("duelist", weapon={"hands": 2})), [])["ann"].reaction_points == 1


def test_buckle_your_swash():
    table = is_attacked(versus(adept("duelist", "buckle_your_swash")), PARRY)
    assert table["ann"].reaction_points == 3


def test_swash_their_buckle():
    table = versus(adept("duelist", "swash_their_buckle"), adept(toughness=14))
    assert last_roll(acts(table, hit_with(), "attack", *["swash_their_buckle"] * 2)) == (8, 12)


def test_flashing_blade():
    table = set_up(
        "heroes3d6", {"ann": adept("duelist", "flashing_blade")}, {"bob": adept(), "ben": adept()}
    )
    assert (
        acts(table, hit_with() + roll(10) + roll(8), "attack bob", "flashing_blade")[
            "ben"
        ].endurance
        == 8
    )


def test_eagle_eye():
    table = versus(adept("eagle_eye", weapon=BOW), at=("hall", "wood"))
    assert acts(table, hit_with(), "long_shot")["bob"].endurance == 8


def test_eagle_aye_aye():
    table = versus(adept("eagle_eye", "eagle_aye_aye", weapon=BOW), at=("hall", "yard"))
    assert last_attack(acts(table, hit_with(), "attack")) == (11, 10)


def test_mine():
    table = acts(versus(adept("mine")), opposed(), "disarm", "mine")
    assert not acts(table, []).was_offered("bob", "pick_up")
    assert table["bob"].weapon.name == "unarmed"


def test_plan_b():
    table = versus(adept("duelist", "plan_b", weapons=[{"name": "sword"}, DAGGER]))
    acts(table, miss() + hit_with(), "attack sword", "plan_b")
    assert (table.events("attack")[-1].name, table["bob"].endurance) == ("dagger", 8)


def test_stunning_epithet():
    table = acts(versus(adept("stunning_epithet")), opposed(), "taunt")
    assert (has(table, "bob", "stunned"), has(table, "bob", "staggered")) == (1, 1)


def test_humiliation():
    table = acts(versus(adept("stunning_epithet", "humiliation")), opposed(), "taunt")
    assert (has(table, "bob", "stunned"), has(table, "bob", "staggered")) == (1, 0)
    is_attacked(table, hit_with(aim=-1, check=-1) + hit_with(aim=-1), bob=["attack"] * 2)
    assert not has(table, "bob", "humiliated")


def test_suppressing_fire():
    table = versus(adept("suppressing_fire", weapon=BOW), at=("hall", "gate"))
    acts(table, miss(), "suppressing_fire")
    is_attacked(table, [], bob=["approach walk", "approach walk"])
    assert [row.amount for row in table.events("action", "approach")] == [2, 1]


def test_unrelenting():
    table = versus(adept("unrelenting"), adept(endurance=0))
    table["ann"].endurance = 3
    assert acts(table, hit_with(18), "attack")["ann"].endurance == 4
