from heroes_table import (
    BOW,
    acts,
    adept,
    cost,
    give,
    has,
    hit_with,
    is_attacked,
    last_attack,
    last_roll,
    roll,
    versus,
)
from tabletop import set_up

from affray.rules.heroes3d6.conditions import ENRAGED

GUN = {"name": "gun", "range": 2, "power": 2, "small": True}


def raging(*perks, **fields):
    return give(versus(adept("berserker", *perks, **fields)), "ann", "enraged")


def crowd(ann, foes=3):
    return set_up("heroes3d6", {"ann": ann}, dict.fromkeys(["bob", "ben", "bud"][:foes], adept()))


def test_adrenaline_rush():
    dice = hit_with() + hit_with(check=1) + hit_with(aim=-1)
    table = versus(adept("adrenaline_rush"))
    is_attacked(table, dice, "attack bob", "attack bob", "adrenaline_rush")
    assert table["bob"].endurance == 7


def test_savage_reprisal():
    table = versus(adept("adrenaline_rush", "savage_reprisal"))
    assert is_attacked(table, hit_with() + roll(8, 1), "adrenaline_rush")["bob"].endurance == 8


def test_aimed_shot():
    table = versus(adept("aimed_shot", weapon=BOW | {"burst": 2}), at=("hall", "yard"))
    assert acts(table, hit_with(aim=1, check=1), "aimed_shot")["bob"].endurance == 8
    assert cost(table, "ann", "aimed_shot") == 2


def test_berserker():
    table = is_attacked(versus(adept("berserker", endurance=1)), hit_with())
    assert not table.was_offered("ann", "berserker")
    assert has(is_attacked(table, hit_with(), "berserker"), "ann", "enraged")
    table = acts(versus(adept("berserker"), adept(endurance=0)), hit_with(), "attack", "berserker")
    assert has(table, "ann", "enraged")


def test_berserkergang():
    table = acts(versus(adept("berserker", "berserkergang")), [], "berserker")
    table.battle.lift(table["ann"], ENRAGED)
    assert not acts(table, []).was_offered("ann", "berserker")


def test_unleashed_fury():
    table = acts(
        raging("unleashed_fury"), hit_with(check=1) + roll(8, 1), "attack", "unleashed_fury"
    )
    assert table["bob"].endurance == 7


def test_seething_rage():
    table = is_attacked(raging("seething_rage"), hit_with(14, defence=-1))
    assert table["ann"].endurance == 7
    assert is_attacked(table, hit_with(8, defence=-1))["ann"].endurance == 6


def test_endless_rage():
    table = raging("endless_rage")
    table["ann"].endurance = 3
    acts(table, hit_with(check=1) + hit_with(aim=-1, check=1), "attack", "attack")
    assert table["ann"].endurance == 4


def test_boom_headshot():
    table = versus(adept("boom_headshot", weapon=BOW), at=("hall", "yard"))
    assert not has(acts(table, hit_with(margin=2), "attack"), "bob", "dazed")
    assert has(acts(table, hit_with(3, margin=3, check=1), "attack"), "bob", "dazed")


def test_brute_force():
    table = versus(adept("brute_force", weapon={"cumbersome": True}))
    acts(table, hit_with() + hit_with(aim=-1) + hit_with(aim=-2), *["attack"] * 3)
    assert table["bob"].endurance == 6


def test_butchers_blow():
    table = acts(versus(adept("butchers_blow")), hit_with(), "butchers_blow")
    assert (has(table, "bob", "stunned"), has(table, "bob", "staggered")) == (1, 1)
    table = acts(versus(adept("butchers_blow"), adept(size="huge")), hit_with(), "butchers_blow")
    assert not has(table, "bob", "stunned")


def test_executioner():
    table = acts(versus(adept("executioner"), adept(endurance=0)), hit_with(), "attack")
    assert table["bob"].wounds == 1
    assert acts(table, hit_with(), "attack")["bob"].wounds == 3


def test_merciless():
    table = give(versus(adept("executioner", "merciless")), "bob", "slowed")
    assert acts(table, hit_with(), "attack")["bob"].endurance == 7


def test_furious_assault():
    dice = hit_with(aim=-1) + roll(8) + hit_with(defence=-1) + hit_with(aim=-1)
    table = acts(versus(adept("furious_assault")), dice, "furious_assault", bob=["attack"] * 2)
    assert table["bob"].endurance == 7


def test_gouge():
    table = is_attacked(versus(adept("gouge")), hit_with(11), "attack", "gouge", bob=[])
    assert (table["bob"].endurance, has(table, "bob", "bleeding")) == (8, 1)


def test_rend_and_tear():
    table = versus(adept("gouge", "rend_and_tear"))
    is_attacked(table, hit_with(), "attack", "rend_and_tear", bob=[])
    assert (table["bob"].endurance, has(table, "bob", "bleeding")) == (8, 1)


def test_guard_breaker():
    table = acts(versus(adept("guard_breaker")), hit_with(3), "guard_breaker")
    acts(table, hit_with(defence=-1), "attack")
    assert acts(table, hit_with(), "attack")["bob"].endurance == 7


def test_hamstring():
    assert not has(acts(versus(adept("hamstring")), hit_with(7), "hamstring"), "bob", "slowed")
    table = acts(versus(adept("hamstring")), hit_with(), "hamstring")
    assert has(table, "bob", "slowed")
    assert not has(acts(table, []), "bob", "slowed")


def test_power_attack():
    table = acts(versus(adept("power_attack")), hit_with(aim=-1, check=1), "power_attack")
    assert (table["bob"].endurance, cost(table, "ann", "power_attack")) == (8, 1)


def test_reckless_attack():
    dice = hit_with(aim=1) + hit_with(defence=-1) + hit_with(aim=-1)
    table = acts(versus(adept("reckless_attack")), dice, "reckless_attack", bob=["attack"] * 2)
    assert table["ann"].endurance == 7


def test_schadenfreude():
    table = give(versus(adept("schadenfreude")), "bob", "slowed", "dazed")
    assert last_attack(acts(table, hit_with(), "attack")) == (12, 10)


def test_sweeping_strike():
    table = crowd(adept("sweeping_strike"))
    acts(table, hit_with() + roll(10) + roll(8), "sweeping_strike bob", "cleave bud")
    assert [table[name].endurance for name in ("bob", "ben", "bud")] == [8, 9, 8]


def test_whirlwind_of_steel():
    table = crowd(adept("sweeping_strike", "whirlwind_of_steel"))
    acts(table, hit_with() + (roll(10) + roll(8)) * 2, "sweeping_strike bob")
    assert [table[name].endurance for name in ("bob", "ben", "bud")] == [8, 8, 8]


def test_the_old_one_two():
    table = acts(
        versus(adept("the_old_one_two", weapon=GUN)), hit_with() + roll(8), "the_old_one_two"
    )
    assert (last_roll(table), table["bob"].endurance) == ((10, 8), 7)


def test_a_new_one_too():
    weapons = [{"name": "sabre", "power": 3}, GUN]
    ann = adept("the_old_one_two", "a_new_one_too", weapons=weapons, off_hand="gun")
    assert acts(versus(ann), hit_with() + roll(8), "the_old_one_two sabre")["bob"].endurance == 6


def test_the_penalties_of_risky_attacks_all_fall_on_the_next_defence():
    table = versus(adept("reckless_attack", "furious_assault"))
    dice = (
        hit_with(aim=1)
        + hit_with()
        + hit_with(aim=-3)
        + roll(8)
        + hit_with(defence=-3)
        + hit_with(aim=-1)
    )
    acts(table, dice, *["reckless_attack"] * 2, "furious_assault", bob=["attack"] * 2)
    assert (table["ann"].endurance, has(table, "ann", "off_balance")) == (7, 0)


def test_each_risky_attack_s_penalty_runs_out_by_itself():
    table = acts(
        versus(adept("reckless_attack")), hit_with(aim=1) + hit_with(), *["reckless_attack"] * 2
    )
    assert has(table, "ann", "off_balance") == 2
    acts(table, hit_with(aim=1) + hit_with(defence=-1), "reckless_attack", bob=["attack"])
    assert table["ann"].endurance == 8


def test_a_second_risky_attack_is_foreseen_to_cost_something():
    table = acts(versus(adept("reckless_attack")), hit_with(aim=1), "reckless_attack")
    acts(table, hit_with(aim=1), "reckless_attack")
    assert table.forecasts["reckless_attack"].taken > 0


def test_adrenaline_rushes_add_up():
    table = versus(adept("adrenaline_rush", "duelist"))
    dice = hit_with() + hit_with(aim=-1) + hit_with(check=2) + hit_with(aim=-1)
    is_attacked(
        table, dice, "attack", "attack", "end_turn", *["adrenaline_rush"] * 2, bob=["attack"] * 2
    )
    assert table["bob"].endurance == 7
