from heroes_table import (
    BOW,
    acts,
    adept,
    give,
    has,
    hit_with,
    is_attacked,
    last_roll,
    opposed,
    roll,
    versus,
)
from tabletop import set_up

from affray.rules.heroes3d6.actions.stealth import HIDDEN
from affray.sim.core.units import DOWN

DAGGER = {"name": "dagger", "small": True, "throw": 1}
PISTOL = {"name": "pistol", "range": 2, "small": True}
SNEAK = hit_with(defence=-2)
PLATE = adept(toughness=14)


def unseen(table):
    table["ann"].last_seen = table["ann"].position
    table.battle.impose(table["ann"], HIDDEN)
    return table


def poisons(*perks, dice, **fields):
    table = versus(adept("poisoner: lead_limb", *perks, **fields))
    return acts(table, hit_with() + dice, "apply_poison", "attack")


def test_always_carry_a_spare():
    table = versus(adept("always_carry_a_spare", weapon=DAGGER), at=("hall", "yard"))
    acts(table, hit_with() + hit_with(aim=-1), "throw", "always_carry_a_spare", "throw")
    assert table["bob"].endurance == 7
    assert not acts(table, []).was_offered("ann", "always_carry_a_spare")


def test_arrow_to_the_knee():
    table = acts(
        versus(adept("arrow_to_the_knee", weapon=BOW), at=("hall", "yard")),
        hit_with(11),
        "arrow_to_the_knee",
    )
    assert not has(table, "bob", "knocked_down")
    assert [has(acts(table, []), "bob", "slowed") for _ in range(2)] == [1, 0]


def test_knee_capped():
    table = versus(adept("arrow_to_the_knee", "knee_capped", weapon=BOW), at=("hall", "yard"))
    assert not has(acts(table, hit_with(10), "arrow_to_the_knee"), "bob", "knocked_down")
    assert has(acts(table, hit_with(11), "arrow_to_the_knee"), "bob", "knocked_down")


def test_blind_side():
    for perks, edge in ((["blind_side"], 0), ([], -1)):
        table = acts(
            versus(adept(*perks, weapon=BOW)), opposed() + hit_with(aim=edge), "feint", "attack bow"
        )
        assert table["bob"].endurance == 8


def test_chink_in_the_armour():
    table = versus(adept("chink_in_the_armour"), PLATE)
    assert last_roll(acts(table, hit_with(), "attack")) == (8, 14)
    assert last_roll(acts(table, opposed() + hit_with(defence=-1), "grapple", "attack")) == (8, 12)


def test_choose_your_targets():
    table = acts(unseen(versus(adept("choose_your_targets"), PLATE)), SNEAK, "attack")
    assert last_roll(table) == (8, 12)
    assert last_roll(acts(table, hit_with(), "attack")) == (8, 14)


def test_low_blow():
    table = acts(
        versus(adept("choose_your_targets", "low_blow"), adept(endurance=0)), hit_with(), "attack"
    )
    assert acts(table, SNEAK, "attack")["bob"].wounds == 2


def test_desperate_mechanisms():
    table = versus(adept("desperate_mechanisms", weapon=BOW | {"reload": 2}), at=("hall", "yard"))
    acts(
        table,
        hit_with() + hit_with(aim=-1),
        "attack bow",
        "reload",
        "desperate_mechanisms",
        "attack bow",
    )
    assert (table["bob"].endurance, table["ann"].reaction_points) == (7, 0)


def test_cunning_plan():
    table = acts(unseen(versus(adept("cunning_plan", cunning=1))), SNEAK, "attack")
    assert last_roll(table) == (10, 8)


def test_kick_em_while_theyre_down():
    table = give(versus(adept("cunning_plan", "kick_em_while_theyre_down")), "bob", "knocked_down")
    assert last_roll(acts(table, hit_with(defence=-3, check=1), "attack")) == (9, 8)


def test_made_you_look():
    table = versus(adept("cunning_plan", "made_you_look"))
    acts(table, opposed() + SNEAK + hit_with(aim=-1), "feint", "attack", "attack")
    assert [row.total for row in table.events("roll", "damage_check")] == [9, 8]


def test_lightning_fast():
    table = versus(adept("lightning_fast"))
    table.round([6, *hit_with(), *hit_with()], ann=["lightning_fast", "attack"], bob=["attack"])
    assert [table.names[row.actor] for row in table.events("attack")] == ["ann", "bob"]
    assert (table["ann"].heroism, table["ann"].reaction_points) == (0, 0)


def test_swift_as_death():
    table = versus(adept("lightning_fast", "swift_as_death"))
    table.round([6, *hit_with(aim=1, check=1)], ann=["lightning_fast", "attack"])
    assert acts(table, hit_with(), "attack")["bob"].endurance == 7


def test_quick_and_dirty():
    table = is_attacked(
        versus(adept("quick_and_dirty")), opposed() + hit_with(aim=-1), "quick_and_dirty"
    )
    assert table["ann"].reaction_points == 0


def test_now_you_see_me_now_you_dont():
    assert acts(versus(adept("now_you_see_me_now_you_dont")), roll(16), "hide")["ann"].is_hidden()
    table = acts(
        versus(adept("now_you_see_me_now_you_dont")),
        roll(13) + roll(8),
        "hide",
        bob=["exploit_weakness"],
    )
    assert table["ann"].endurance == 8


def test_one_step_ahead():
    assert acts(versus(adept("one_step_ahead")), [], "anticipate")["ann"].reaction_points == 3


def test_on_the_hunt():
    table = set_up("heroes3d6", {"ann": adept("on_the_hunt")}, {"bob": adept(), "ben": adept()})
    dice = hit_with(aim=1) + hit_with(defence=1) + hit_with(defence=-1)
    acts(table, dice, "attack bob", "on_the_hunt", bob=["attack"], ben=["attack"])
    assert acts(table, hit_with(aim=-1), "attack ben")["ben"].endurance == 8


def test_pistol_whip():
    table = acts(versus(adept("pistol_whip", weapon=PISTOL)), hit_with(), "pistol_whip")
    assert (has(table, "bob", "knocked_down"), has(table, "bob", "dazed")) == (1, 1)
    table = acts(
        unseen(versus(adept("pistol_whip", weapon=PISTOL))), SNEAK + opposed(), "pistol_whip"
    )
    assert table["bob"].status == DOWN


def test_poisoner():
    assert has(poisons(dice=roll(9)), "bob", "lead_limb")
    assert not has(poisons(dice=roll(10)), "bob", "lead_limb")


def test_skilled_poisoner():
    assert last_roll(poisons("skilled_poisoner", dice=roll(9), cunning=2), "resolve") == (9, 13)


def test_master_poisoner():
    assert poisons("skilled_poisoner", "master_poisoner", dice=roll(10))["bob"].endurance == 7


def test_quick_draw():
    table = versus(adept("quick_draw", weapons=[BOW, DAGGER]))
    acts(
        table,
        hit_with() + hit_with(aim=-1) + hit_with(aim=-2),
        "quick_draw dagger",
        *["attack dagger"] * 3,
    )
    assert (table["bob"].endurance, table["ann"].reaction_points) == (6, 0)


def test_the_rp_for_a_quick_draw_is_set_aside():
    def is_offered_a_reroll(*wishes):
        table = versus(adept("quick_draw", weapons=[BOW, DAGGER]))
        return is_attacked(table, hit_with(), *wishes).was_offered("ann", "desperate_effort")

    assert is_offered_a_reroll()
    assert not is_offered_a_reroll("quick_draw dagger")


def test_deceptive_draw():
    table = versus(adept("quick_draw", "deceptive_draw", weapons=[BOW, DAGGER]))
    acts(table, hit_with(defence=-2, check=1), "quick_draw dagger", "attack dagger")
    assert acts(table, hit_with(), "attack dagger")["bob"].endurance == 7


def test_too_hot_to_handle():
    assert not acts(versus(adept(weapon=BOW), at=("hall", "gate")), []).was_offered("ann", "disarm")
    table = acts(
        versus(adept("too_hot_to_handle", weapon=BOW), at=("hall", "gate")), opposed(), "disarm"
    )
    assert table["bob"].weapon.name == "unarmed"


def test_underhanded():
    table = versus(adept("too_hot_to_handle", "underhanded", weapon=BOW), at=("hall", "gate"))
    assert acts(table, opposed(-1), "disarm")["bob"].weapon.name == "unarmed"
