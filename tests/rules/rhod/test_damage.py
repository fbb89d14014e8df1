import pytest
from rhod_table import SWORD, duel, fighter
from tabletop import grid

from affray.sim.core.units import DEAD, FIGHTING

BIG = SWORD | {"damage": "1d100"}


def hit(table, damage, *dice):
    return table.turn("ann", "attack bob", dice=[15, damage, *dice])["bob"]


def test_armoring_is_spent_first_and_stays_spent():
    table = duel(bob=fighter(armoring=5))
    bob = hit(table, 3)
    assert (bob.armoring, bob.vitality) == (2, 10)
    hit(table, 6)
    assert (bob.armoring, bob.vitality) == (0, 6)


def test_true_damage_ignores_armoring():
    bob = hit(duel(fighter(SWORD | {"true_damage": True}), fighter(armoring=5)), 3)
    assert (bob.armoring, bob.vitality) == (5, 7)


@pytest.mark.parametrize(
    ("fields", "is_true", "taken"),
    [
        ({"resistance": {"slashing": 2}}, False, 3),
        ({"resistance": {"fire": 2}}, False, 5),
        ({"resistance": {"true": 1, "slashing": 2}}, False, 2),
        ({"resistance": {"slashing": 9}}, False, 0),
        ({"vulnerability": {"slashing": 2}}, False, 7),
        ({"vulnerability": {"true": 3}}, False, 5),
        ({"vulnerability": {"true": 3}}, True, 8),
    ],
)
def test_resistance_and_vulnerability(fields, is_true, taken):
    assert (
        hit(duel(fighter(SWORD | {"true_damage": is_true}), fighter(**fields)), 5).damage_taken
        == taken
    )


def test_a_weak_blow_does_not_heal():
    assert hit(duel(fighter(strength=4)), 1).vitality == 10


def test_vitality_at_exactly_zero_is_still_standing():
    bob = hit(duel(), 10)
    assert (bob.vitality, bob.wounds, bob.status) == (0, 0, FIGHTING)


def test_half_the_maximum_beyond_zero_kills_and_the_half_is_not_rounded():
    odd = fighter(tmk=5, constitution=12)
    assert hit(duel(bob=odd), 8).status == DEAD
    assert hit(duel(bob=odd), 7, 1).status == FIGHTING


def test_a_wound_leaves_vitality_and_spends_a_hit_die_up_to_the_maximum():
    table = duel(fighter(BIG), fighter(constitution=14, tmk=4))
    hit(table, 6)
    bob = hit(table, 3, 1)
    assert (bob.vitality, bob.wounds, bob.hit_dice) == (2 + 1 + 2, 1, 1)
    assert hit(table, 6, 6).vitality == 8


@pytest.mark.parametrize(
    ("face", "status", "exhausted"), [(10, FIGHTING, 0), (9, FIGHTING, 1), (1, DEAD, 0)]
)
def test_a_death_call_comes_with_the_wound_that_passes_the_modifier(face, status, exhausted):
    bob = hit(duel(), 11, 1, face)
    assert (bob.status, bob.count("exhausted")) == (status, exhausted)


def test_a_death_call_comes_before_the_turn_s_action_points():
    table = duel(bob=fighter(dexterity=8))
    hit(table, 11, 1, 10)
    assert table.turn("bob", dice=[10]).was_offered("bob", "attack")
    assert not table.turn("bob", dice=[9]).was_offered("bob", "attack")


def test_a_negative_modifier_calls_for_no_death_call_without_a_wound():
    assert not duel(fighter(constitution=4)).turn("ann").events("roll")


def test_wounds_equal_to_constitution_kill():
    table = duel(bob=fighter(constitution=2))
    hit(table, 11, 1, 20)
    assert hit(table, 11).status == DEAD


@pytest.mark.parametrize(
    ("ailment", "dice", "left"),
    [("bleeding", [], (3, 8)), ("burning", [4, 1], (0, 8)), ("poisoned", [1, 1], (1, 10))],
)
def test_ailments_hurt_for_each_stack_at_the_start_of_a_turn(ailment, dice, left):
    ann = duel(fighter(armoring=3, conditions={ailment: 2})).turn("ann", dice=dice)["ann"]
    assert (ann.armoring, ann.vitality) == left


def test_an_inflicted_ailment_lasts_its_rounds():
    table = duel(fighter(SWORD | {"inflicts": {"bleeding": 1}, "lasts": 2}))
    table.round(dice=[20, 1, 15, 1], ann=["attack bob"]).round().round().round()
    assert (table["bob"].vitality, table["bob"].count("bleeding")) == (10 - 1 - 2, 0)


@pytest.mark.parametrize(("constitution", "breath"), [(8, 1), (12, 5)])
def test_suffocation_starts_when_the_breath_runs_out_and_grows(constitution, breath):
    table = duel(
        fighter(constitution=constitution, armoring=9),
        None,
        grid("w..", w={"airless": True}),
        ([0, 0], [2, 0]),
    )
    for _ in range(breath):
        table.turn("ann")
    assert table.turn("ann", dice=[2]).turn("ann", "move 1,0", dice=[1, 3])["ann"].vitality == 4
    assert table.turn("ann")["ann"].vitality == 4


def test_a_killing_blow_is_logged_as_leaving_no_health():
    table = duel(fighter(BIG))
    assert (hit(table, 15).status, table.events("damage")[0].health) == (DEAD, 0)


@pytest.mark.parametrize(("constitution", "exhausts"), [(10, 0.75 * 8 / 20), (12, 0)])
def test_an_attack_s_forecast_counts_the_exhaustion_of_a_death_call(constitution, exhausts):
    table = duel(fighter(SWORD | {"damage": 1}), fighter(constitution=constitution, dexterity=8))
    table["bob"].vitality = 0
    threat = table.battle.threat(table["bob"], table["ann"])  # all lost with 2 of its 4 AP
    forecast = table.turn("ann", "attack bob", dice=[1]).forecasts["attack bob"]
    assert forecast.taken == pytest.approx(-(exhausts + forecast.finish) * threat)


@pytest.mark.parametrize(
    ("exhausted", "wounds", "share"), [(0, 0, 1), (1, 0, 0.5), (2, 0, 0), (0, 1, 0.7), (1, 1, 0.2)]
)
def test_vigour_is_the_share_of_attacks_that_exhaustion_will_leave(exhausted, wounds, share):
    table = duel(fighter(dexterity=12, conditions={"exhausted": exhausted}))
    table["ann"].wounds = wounds
    assert table.battle.rules.vigour(table.battle, table["ann"]) == pytest.approx(share)
