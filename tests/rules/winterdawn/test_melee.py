import pytest
from tabletop import grid
from winterdawn_table import (
    BOW,
    KNIFE,
    SWORD,
    duel,
    mos,
    new_round,
    results,
    skirmish,
    strike,
    turn,
    warrior,
)

from affray.sim.core.options import Forecast
from affray.sim.core.units import DOWN, FIGHTING
from affray.sim.kit.facing import arc

SPEAR = SWORD | {"name": "spear", "skill": "polearms", "range": "long"}


def test_a_hex_has_two_fronts_two_flanks_and_two_rears_and_a_square_three_two_three():
    for kind, arcs in (("hex", [0, 0, 1, 1, 2, 2]), ("grid", [0, 0, 0, 1, 1, 2, 2, 2])):
        table = duel(board=grid(*["." * 6] * 5, kind=kind))
        board, ann = table.battle.board, table["ann"]
        assert (
            sorted(
                arc(board, ann.position, ann.facing, cell)
                for cell in board.cells[ann.position].neighbours
            )
            == arcs
        )
        assert arc(board, ann.position, ann.facing, table["bob"].position) == 0


@pytest.mark.parametrize(("apart", "malus"), [(2, 1), (1, 2)])
def test_example_a_spear_too_close_has_a_malus_and_only_controls(apart, malus):
    table = duel(warrior(SPEAR), warrior(SWORD | {"range": ["close", "medium"]}), apart)
    turn(table, "ann", "feint bob", dice=mos(5) + mos(1))
    assert results(table) == (5 - malus, 1)
    assert table.was_offered("ann", "push")
    assert not table.was_offered("ann", "damage")


@pytest.mark.parametrize(
    ("attacker_s", "defender_s", "apart", "malus"), [(SPEAR, KNIFE, 3, 2), (KNIFE, SWORD, 1, 1)]
)
def test_example_a_defender_out_of_its_range(attacker_s, defender_s, apart, malus):
    assert results(strike(duel(warrior(attacker_s), warrior(defender_s), apart), 1, 4)) == (
        1,
        4 - malus,
    )


def test_basic_backs_away_to_where_its_weapon_does_damage():
    table = duel(warrior(SPEAR), warrior(BOW), 1, basic=["ann"])
    turn(table, "ann", dice=mos(1) + mos(3))
    assert table.battle.board.distance(table["ann"].position, table["bob"].position) == 3


@pytest.mark.parametrize(("facing", "malus"), [(2, 0), (1, 1), (0, 2)])
def test_flank_and_rear_and_a_winner_pivots(facing, malus):
    table = duel()
    table["bob"].facing = facing
    assert results(strike(table, 1, 4, bob=["decline"] if not malus else ["pivot", "decline"])) == (
        1,
        4 - malus,
    )
    assert table["bob"].facing in (2, 3)


@pytest.mark.parametrize(("initiative", "dice"), [(1, 2), (9, 4)])
def test_a_defender_buys_a_die_for_two_hits_unless_initiative_is_equal(initiative, dice):
    table = duel()
    table["bob"].initiative = initiative
    turn(table, "ann", "attack bob", dice=[*mos(1), 8, 8, 4, *mos(1, dice)])
    assert (table["ann"].ticks, table["ann"].spirit) == ([1, 0, 0], 20)


def test_hits_can_be_split_between_effects_and_damage():
    table = strike(duel(), 5, 1, mos(2, 2), wishes=["slow"])
    assert (table["bob"].initiative, table["bob"].ticks) == (7, [2, 0, 0])


def test_a_step_gives_the_loser_no_attack_of_opportunity_and_can_bring_a_knife_in():
    table = turn(
        duel(warrior(KNIFE)), "ann", "feint bob", "step 3,2", dice=mos(4) + mos(1) + mos(1, 1)
    )
    assert (table.where("ann"), table["bob"].ticks) == ("3,2", [1, 0, 0])
    assert not table.was_offered("bob", "attack_of_opportunity")


def test_a_push_provokes_and_over_a_ledge_costs_a_hit_more():
    red = {"ann": (warrior(), [0, 0]), "cat": (warrior(), [5, 0])}
    table = skirmish(red, {"bob": (warrior(), [2, 0])}, grid("......"))
    strike(table, 3, 1, wishes=["push 3,0"])
    assert table.was_offered("cat", "attack_of_opportunity")
    table = skirmish(
        {"ann": red["ann"]}, {"bob": (warrior(), [2, 0])}, grid("...p", p={"height": -3})
    )
    assert not strike(table, 3, 1, wishes=["decline"]).was_offered("ann", "push 3,0")
    bob = strike(table, 4, 1, wishes=["push 3,0"])["bob"]
    assert (bob.count("prone"), bob.ticks) == (1, [2, 0, 0])


def test_the_disarmed_fetch_and_pick_up_their_weapon():
    table = duel(warrior(rank=4), basic=["bob"])
    turn(table, "ann", "attack bob", "disarm x6", dice=mos(7, 5) + mos(1) + [1, 1])
    bob = table["bob"]
    assert bob.weapon.name == "fists"
    assert table.battle.board.distance(bob.position, bob.count("sword dropped") - 1) == 2
    turn(table, "bob")
    assert [row.name for row in table.events("action")][-2:] == ["fetch", "pick_up"]
    assert bob.weapon.name == "sword"


def test_entering_a_range_provokes_once_a_round_with_a_bonus_die_and_the_mover_goes_on():
    table = duel(apart=6, basic=["ann", "bob"])
    turn(table, "ann", dice=mos(1, 4) + mos(1) + mos(1) + [1])
    assert [table.names[row.actor] for row in table.events("attack")] == ["bob", "ann"]
    assert results(table) == (1, 0)


def test_with_no_dice_left_the_bonus_die_remains():
    table = strike(duel(basic=["bob"]), 1, 1)
    assert results(turn(table, "ann", "move withdraw", dice=[4, *mos(1)])) == (1, 1)


@pytest.mark.parametrize(("facing", "result"), [(4, 2), (2, 1), (0, None)])
def test_an_attack_of_opportunity_to_the_flank_has_a_malus_and_to_the_rear_there_is_none(
    facing, result
):
    table = duel(board=grid(*["#" * 6] * 2, "." * 6), basic=["bob"])
    table["bob"].facing = facing
    turn(table, "ann", "move withdraw", dice=[] if result is None else mos(2, 4) + mos(result))
    assert [row.total for row in table.events("attack")] == ([] if result is None else [result])


@pytest.mark.parametrize("wish", ["attack bow", "reload", "first_aid", "cast", "move"])
def test_what_provokes(wish):
    ann = warrior(BOW | {"reload": 1}, spells=[{"name": "fireball", "skill": "fire"}])
    table = duel(ann, warrior(SWORD | {"damage": "d20"}), basic=["bob"])
    table["ann"].bleeding = [1]
    table["ann"].set_count("bow reload", int(wish == "reload"))
    turn(table, "ann", wish, "commit_dice x0", dice=[*mos(1, 4), 1, 20, 1])
    assert table["ann"].status == DOWN


def test_dodging_provokes():
    red = {"ann": (warrior(BOW), [0, 0]), "cat": (warrior(), [7, 0])}
    table = skirmish(red, {"bob": (warrior(), [5, 0])}, grid("........"))
    assert turn(table, "ann", "attack bob", dice=[*mos(1), 4]).was_offered(
        "cat", "attack_of_opportunity"
    )


def test_example_a_defensive_stance_of_four_mos_against_two_attacks():
    red = {"ann": (warrior(), [2, 2]), "cat": (warrior(), [3, 1])}
    table = skirmish(
        red,
        {"bob": (warrior(), [4, 2])},
        grid(*["." * 6] * 4),
    )
    table["cat"].position -= 1
    turn(table, "bob", "defensive_stance", dice=mos(4))
    turn(table, "ann", "attack bob", dice=mos(3), bob=["commit_dice x0"])
    turn(table, "cat", "attack bob", dice=mos(2) + mos(1, 1), bob=["commit_dice x0"])
    assert (table["bob"].spirit, table["bob"].ticks) == (23, [1, 0, 0])


def test_a_shield_wall_hinders_frontal_attacks_takes_the_shield_s_place_and_needs_two():
    member = warrior(shield=1, shield_wall=True)
    table = skirmish(
        {"ann": (warrior(), [2, 2])}, {"bob": (member, [4, 2]), "cat": (member, [5, 2])}
    )
    strike(turn(turn(table, "bob", "shield_wall"), "cat", "shield_wall"), 3, 1, mos(1, 1))
    assert (results(table), table["bob"].ticks) == ((2, 1), [1, 0, 0])
    assert turn(table, "cat", "move withdraw")["bob"].count("in_a_shield_wall") == 0


def test_the_first_to_join_a_shield_wall_foresees_its_worth():
    member = warrior(shield=1, shield_wall=True)
    table = skirmish(
        {"ann": (warrior(rank=4), [2, 2])}, {"bob": (member, [4, 2]), "cat": (member, [5, 2])}
    )
    assert turn(table, "bob", "shield_wall").forecasts["shield_wall"].taken < 0


def test_two_weapons_split_the_pool_and_the_second_has_a_malus():
    ann = warrior(rank=4, weapons=[SWORD, SWORD | {"name": "axe"}], off_hand="axe")
    table = turn(
        duel(ann),
        "ann",
        "attack bob",
        "commit_dice x3",
        "off_hand_attack",
        dice=mos(1) + mos(1) + mos(1, 2),
    )
    assert results(table) == (0, 0)


def test_prone_is_a_malus_against_the_standing_and_high_ground_a_die():
    table = duel()
    turn(table, "ann", "go_prone", "attack bob", dice=mos(3) + mos(1))
    assert results(table) == (1, 1)
    table = skirmish(
        {"ann": (warrior(), [0, 0])}, {"bob": (warrior(), [2, 0])}, grid("h..", h={"height": 1})
    )
    assert results(turn(table, "ann", "attack bob", dice=mos(1, 4) + mos(1))) == (1, 1)


def test_a_rider_is_fast_is_on_high_ground_and_is_dearer_to_control():
    table = duel(warrior(mount={}), apart=20)
    turn(table, "ann", "approach bob", "attack bob", dice=mos(1, 4) + mos(3), bob=["decline"] * 2)
    assert not turn(
        new_round(table), "bob", "attack ann", "decline", dice=mos(3) + mos(1)
    ).was_offered("bob", "push")
    assert table.was_offered("bob", "step")


def test_a_mount_charges_with_its_own_pool():
    table = duel(warrior(mount={"running": 1}), apart=20)
    turn(table, "ann", "charge bob", dice=[12, 1, *mos(1, 4), *mos(4)])
    assert results(table) == (4, 4)


@pytest.mark.parametrize(("face", "cell"), [(1, "7,2"), (4, "8,2")])
def test_an_untrained_mount_needs_a_riding_test_to_close(face, cell):
    table = skirmish(
        {"ann": (warrior(mount={"trained": False}), [2, 2])},
        {"bob": (warrior(), [10, 2])},
        grid(*["." * 12] * 5),
    )
    assert turn(table, "ann", "approach bob", dice=[face]).where("ann") == cell


def test_a_major_injury_can_unseat_a_rider():
    bob = strike(duel(bob=warrior(mount={})), 3, 1, mos(4, 2), [1])["bob"]
    assert (bob.count("mounted"), bob.count("prone")) == (0, 1)


def grappled(**bob):
    table = duel(warrior(KNIFE), warrior(KNIFE, **bob), 1)
    return strike(table, 3, 1, wishes=["grapple"])


def test_the_grappled_cannot_move_and_have_a_malus_until_released():
    table = grappled()
    assert not turn(table, "bob").was_offered("bob", "move")
    assert results(strike(table, 2, 3)) == (2, 2)
    assert turn(turn(table, "ann", "release"), "bob").was_offered("bob", "move")


def test_example_a_dagger_in_a_grapple_ignores_armour_and_shield():
    table = grappled(armour={"piercing": 9}, shield=1)
    assert strike(table, 2, 1, mos(4, 2))["bob"].ticks == [4, 0, 0]


def test_a_grapple_is_reversed_for_one_hit():
    table = turn(new_round(grappled()), "bob", "attack ann", "reverse x1", dice=mos(3) + mos(1))
    assert (table["ann"].count("grappled"), table["bob"].count("grappled")) == (1, 0)


def test_dragging_throwing_and_pinning():
    table = strike(grappled(), 1, 1, wishes=["drag 4,2"])
    assert (table.where("ann"), table.where("bob"), table["bob"].count("grappled")) == (
        "3,2",
        "4,2",
        1,
    )
    bob = strike(grappled(), 2, 1, wishes=["throw"])["bob"]
    assert (bob.count("prone"), bob.count("grappled")) == (1, 0)
    table = strike(grappled(), 2, 1, wishes=["pin"])
    turn(new_round(table), "bob", "attack ann", "reverse x2", dice=mos(5) + mos(1))
    assert (results(table), table["ann"].count("pinned"), table["bob"].count("pinned")) == (
        (3, 1),
        1,
        0,
    )


def test_a_choke_must_be_broken_before_a_reversal():
    table = strike(grappled(), 3, 1, wishes=["choke"])
    assert table.forecasts["choke"].dealt > 0
    turn(new_round(table), "bob", "attack ann", "break_choke", dice=[4, *mos(4), *mos(1)])
    assert not table.was_offered("bob", "reverse")
    assert table["bob"].count("choked") == 0


def test_the_choked_pass_out_against_a_rising_difficulty_and_come_round_with_ten_mos():
    blue = {"bob": (warrior(KNIFE, constitution=20), [3, 2]), "cat": (warrior(), [20, 2])}
    table = skirmish({"ann": (warrior(KNIFE), [2, 2])}, blue)
    strike(strike(table, 3, 1, wishes=["grapple"]), 3, 1, wishes=["choke"])
    assert turn(new_round(table), "bob", dice=[4])["bob"].status == FIGHTING
    assert turn(new_round(table), "bob", dice=[4])["bob"].status == DOWN
    table.battle.agenda.entries = []
    for face, status in ((20, DOWN), (16, DOWN), (4, FIGHTING)):
        with new_round(table).script([face]):
            while table.battle.agenda.entries:
                table.battle.advance()
        assert table["bob"].status == status


def test_basic_when_cornered_does_not_step_towards_its_foe():
    table = skirmish(
        {"ann": (warrior(SPEAR), [0, 0])},
        {"bob": (warrior(), [2, 0])},
        grid("........"),
        basic=["ann"],
    )
    assert turn(table, "ann").where("ann") == "0,0"


def test_an_overflow_die_that_scores_saves_a_roll_from_complete_failure():
    table = duel()
    table["bob"].facing = 1
    turn(table, "ann", "attack bob", "decline", dice=[1, 1, 1, 4], bob=["commit_dice x0"])
    assert (results(table), table["ann"].spirit) == ((1, 0), 24)


def test_a_defensive_stance_gives_up_attacks_of_opportunity_until_the_next_turn():
    def is_provoked(table):
        return turn(table, "ann", "move withdraw").was_offered("bob", "attack_of_opportunity")

    def in_stance():
        return new_round(turn(duel(), "bob", "defensive_stance", dice=mos(1)))

    assert not is_provoked(in_stance())
    assert is_provoked(turn(in_stance(), "bob"))


def test_a_defensive_stance_is_forecast_to_cost_an_attack_on_a_foe_that_has_yet_to_close():
    def dealt(apart):
        table = turn(duel(apart=apart), "bob", "defensive_stance", dice=mos(1))
        return table.forecasts["defensive_stance"].dealt

    assert dealt(6) < dealt(2) == 0


@pytest.mark.parametrize("off_hand", [None, "axe"])
def test_fists_need_a_free_hand(off_hand):
    ann = warrior(weapons=[SWORD, SWORD | {"name": "axe"}], off_hand=off_hand)
    assert turn(duel(ann, apart=1), "ann").was_offered("ann", "attack fists") == (not off_hand)


def test_provoking_a_feeble_guard_is_never_forecast_as_a_gain():
    table = duel(warrior(rank=8), warrior(rank=0))
    forecast = Forecast()
    table.battle.rules.forecast_walk(table.battle, table["ann"], [], forecast)
    assert forecast.risk > 0
    assert forecast.worth() == pytest.approx(0)


def test_disarming_one_who_is_about_to_break_is_forecast_to_gain_nothing():
    def worth(spirit):
        table = duel(bob=warrior(SWORD | {"damage": "d20"}))
        table["bob"].spirit = spirit
        return strike(table, 5, 1, wishes=["disarm"]).forecasts["disarm"].worth()

    assert worth(24) > worth(4) == 0
