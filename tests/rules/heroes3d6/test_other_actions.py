import pytest
from heroes_table import (
    BOW,
    LINE,
    RED_FIRST,
    acts,
    adept,
    cost,
    give,
    has,
    hit_with,
    is_attacked,
    last_attack,
    last_roll,
    opposed,
    roll,
    versus,
)
from tabletop import road, set_up

DAGGER = {"name": "dagger", "small": True, "throw": 1}


def pair(ann=None, amy=None, bob=None, board=LINE):
    red = {"ann": ann or adept(), "amy": amy or adept()}
    return set_up("heroes3d6", red, {"bob": bob or adept()}, board)


def test_anticipate_gives_a_reaction_point_until_the_next_round_ends():
    table = acts(versus(adept()), [], "anticipate")
    assert [acts(table, [])["ann"].reaction_points for _ in range(2)] == [2, 1]


def test_an_assistant_spends_its_reaction_to_give_an_ally_edge_whoever_goes_first():
    table = is_attacked(
        pair(), hit_with(defence=1), "assist", "lend_a_hand amy", bob=["attack amy"]
    )
    assert table["ann"].reaction_points == 0


def test_each_point_of_defensive_stance_covers_one_attack():
    dice = hit_with(defence=1) + hit_with(aim=-1, defence=1) + hit_with(aim=-2)
    table = acts(versus(adept()), dice, *["defensive_stance"] * 2, bob=["attack"] * 3)
    assert table["ann"].endurance == 6


@pytest.mark.parametrize("action", ["dirty_trick", "taunt"])
def test_tricks_and_taunts_stagger_for_a_roll_and_one_more_for_each_threshold(action):
    dice = opposed(3) + hit_with(aim=-1, check=-1) + hit_with(aim=-1)
    assert acts(versus(adept()), dice, action, bob=["attack"] * 2)["ann"].endurance == 7


@pytest.mark.parametrize("action", ["dirty_trick", "disarm", "feint", "grapple", "shove", "trip"])
def test_a_critical_failure_lets_the_target_exploit_weakness(action):
    assert not acts(versus(adept()), opposed(-2), action).was_offered("bob", "exploit_weakness")
    table = acts(versus(adept()), opposed(-3) + roll(8), action, bob=["exploit_weakness"])
    assert table["ann"].endurance == 8


@pytest.mark.parametrize(("action", "condition"), [("taunt", "staggered"), ("intimidate", "fear")])
def test_words_that_fail_badly_rebound(action, condition):
    assert has(acts(versus(adept()), opposed(-3), action), "ann", condition)


def test_the_disarmed_fight_with_fists_or_risk_picking_the_weapon_up():
    table = acts(versus(adept(), adept(weapon={"aim": 2})), opposed(2), "disarm")
    assert last_attack(is_attacked(table, hit_with(), bob=["attack unarmed"])) == (10, 10)
    is_attacked(table, roll(8) + hit_with(), "exploit_weakness", bob=["pick_up", "attack sword"])
    assert (last_attack(table), table["bob"].endurance) == ((12, 10), 8)


def test_discarding_is_free():
    table = acts(
        versus(adept()),
        hit_with() + hit_with(aim=-1) + hit_with(aim=-2),
        "discard",
        *["attack unarmed"] * 3,
    )
    assert table["bob"].endurance == 6


def test_the_diverted_cannot_exploit_weakness():
    table = acts(versus(adept()), opposed(), "diversion", "run gate")
    assert table.where("ann") == "gate"
    assert not table.was_offered("bob", "exploit_weakness")


def test_a_feint_gives_edge_for_the_round():
    table = acts(
        versus(adept()), opposed() + hit_with(aim=1) + hit_with(), "feint", "attack", "attack"
    )
    assert acts(table, hit_with(), "attack")["bob"].endurance == 6


def test_a_grappler_moves_in_and_pays_a_point_a_round_until_its_victim_escapes():
    table = acts(versus(adept(), at=("hall", "yard")), opposed(), "grapple")
    acts(table, hit_with(defence=-1) + hit_with(aim=-1, defence=-1), "attack", "attack")
    assert (table.where("ann"), table["ann"].budget) == ("yard", 2)
    assert not table.was_offered("bob", "walk")
    assert not has(is_attacked(table, opposed(), bob=["escape"]), "bob", "grappled")


def test_nobody_grapples_one_two_sizes_larger():
    assert not acts(versus(adept(), adept(size="huge")), []).was_offered("ann", "grapple")


@pytest.mark.parametrize(("source", "difficulty"), [("table", 12), ("text", 11)])
def test_the_hidden_cannot_be_targeted_and_make_a_sneak_attack(source, difficulty):
    board = road("hall", "yard", hall={"cover": "medium"})
    table = versus(adept(weapon=DAGGER), board=board, rulings={"hide_difficulties": source})
    acts(table, roll(12), "take_cover", "hide")
    assert last_roll(table, "stealth") == (12, difficulty)
    acts(table, hit_with(defence=-2, check=1) + hit_with(aim=-1), "attack", "attack")
    assert not table.was_offered("bob", "attack ann")
    assert not table["ann"].is_hidden()


def test_a_searcher_in_its_area_can_find_the_hidden():
    table = versus(adept(), board=road("hall", "yard", hall={"cover": "heavy"}))
    acts(table, roll(10), "take_cover", "hide")
    assert is_attacked(table, opposed(-1), bob=["search"])["ann"].is_hidden()
    assert not is_attacked(table, opposed(), bob=["search"])["ann"].is_hidden()


def test_fear_lasts_until_it_is_shaken_off():
    table = acts(versus(adept()), opposed(3) + hit_with(aim=-2), "intimidate", bob=["attack"])
    assert has(table.round(opposed() + RED_FIRST), "bob", "fear")
    assert not has(table.round(opposed(-1) + RED_FIRST), "bob", "fear")
    assert len(table.events("effect", "facing_its_fear")) == 2


def test_a_prepared_attack_strikes_one_who_comes_into_range_for_a_reaction_point():
    table = versus(adept(), at=("hall", "yard"))
    is_attacked(table, hit_with(), "prepare_attack", "prepared_attack", bob=["approach walk"])
    assert (table["bob"].endurance, table["ann"].reaction_points) == (8, 0)


def test_allies_shove_with_one_roll_and_a_critical_success_knocks_down():
    table = acts(pair(amy=adept(might=2)), opposed(1, edge=1), "shove", amy=["shove"])
    assert (table.where("bob"), has(table, "bob", "knocked_down")) == ("yard", 1)


def test_triage_uses_supplies_to_lift_a_wound_s_penalty():
    table = pair(adept(supplies=1), adept(endurance=0))
    is_attacked(table, hit_with(), bob=["attack amy"])
    assert not has(acts(table, roll(11), "triage"), "amy", "wounded")
    assert (table["amy"].wounds, has(table, "ann", "medical supplies")) == (1, 0)


def test_a_trip_resolves_before_an_ally_s_attack_and_the_fallen_can_be_kept_down():
    table = acts(pair(), opposed() + hit_with(defence=-1, check=1), "attack", amy=["trip"])
    assert has(is_attacked(table, opposed(), "keep_em_down", bob=["stand"]), "bob", "knocked_down")
    assert not has(is_attacked(table, [], bob=["stand"]), "bob", "knocked_down")


def test_extra_points_add_to_a_skill():
    table = acts(versus(adept()), opposed(-2), "concentrate", "concentrate", "trip")
    assert has(table, "bob", "knocked_down")


@pytest.mark.parametrize(("ground", "needed"), [({"height": 1}, 11), ({"water": True}, 7)])
def test_climbing_and_swimming_need_athletics_and_heavy_armour_hinders(ground, needed):
    table = versus(
        adept(toughness=14), board=road("hall", "yard", yard=ground), at=("hall", "yard")
    )
    assert acts(table, roll(needed - 1, -1), "approach walk").where("ann") == "hall"
    assert acts(table, roll(needed, -1), "approach walk").where("ann") == "yard"


def test_crawling_provokes():
    table = give(versus(adept()), "ann", "knocked_down")
    acts(table, roll(8, 1), "crawl yard", bob=["exploit_weakness"])
    assert (table.where("ann"), table["ann"].endurance) == ("yard", 8)


def test_a_jump_ignores_terrain_and_a_bad_one_ends_in_a_fall():
    board = road("hall", "yard", yard={"terrain": "dangerous"})
    assert acts(versus(adept(), board=board), roll(11), "jump").where("ann") == "yard"
    table = acts(versus(adept(), board=board), roll(8) + roll(7), "jump")
    assert (has(table, "ann", "knocked_down"), table["ann"].endurance) == (1, 9)


def test_a_botched_jump_is_a_damage_check_for_each_threshold_and_does_not_end_the_turn():
    table = versus(adept(might=2), board=road("hall", "yard", yard={"terrain": "rough"}))
    acts(table, roll(3) + roll(8) + roll(11), "jump", "anticipate")
    assert (table["ann"].reaction_points, table["ann"].endurance) == (2, 6)
    # Of 216, 19 fail by one threshold and 1 by two. A check deals 181 + 108 + 35 + 4.
    assert table.forecasts["jump"].risk == pytest.approx((19 + 2) / 216 * 328 / 216 / 12)


def test_a_rider_who_fails_critically_is_hurt_by_the_fall():
    board = road("hall", "yard", "gate", yard={"terrain": "rough"})
    table = versus(adept(mounted=True), board=board, at=("hall", "gate"))
    assert acts(table, roll(7) + roll(8), "approach walk")["ann"].endurance == 8
    assert table.forecasts["approach walk"].risk > 0


def test_a_rider_knocked_down_by_a_shove_loses_its_mount():
    assert not has(
        acts(versus(adept(), adept(mounted=True)), opposed(3), "shove"), "bob", "mounted"
    )


def test_changing_actions_costs_a_reaction_point():
    table = is_attacked(
        versus(adept()), hit_with(), "anticipate", "change_actions", "attack", bob=[]
    )
    assert (table["bob"].endurance, table["ann"].reaction_points) == (8, 0)


def test_a_lunge_reaches_the_next_area_for_a_point_more_but_not_with_a_small_weapon():
    table = acts(versus(adept(), adept(weapon=DAGGER), at=("hall", "yard")), hit_with(), "lunge")
    assert cost(table, "ann", "lunge") == 2
    assert not table.was_offered("bob", "lunge")


@pytest.mark.parametrize(("place", "edge"), [("gate", -1), ("wood", -2)])
def test_each_doubling_of_range_loses_edge(place, edge):
    table = versus(adept(weapon={"range": 1}), at=("hall", place))
    assert acts(table, hit_with(aim=edge), "long_shot")["bob"].endurance == 8


@pytest.mark.parametrize(("weapon", "edge"), [({"throw": 2}, 0), ({}, -1)])
def test_a_thrown_weapon_is_gone_and_needs_to_be_balanced(weapon, edge):
    table = acts(versus(adept(weapon=weapon), at=("hall", "gate")), hit_with(aim=edge), "throw")
    assert table["ann"].weapon.name == "unarmed"


def test_two_weapons_roll_separately_and_only_the_proficient_draw_both_at_once():
    ann = adept(weapons=[{"name": "sword"}, DAGGER, BOW], off_hand="dagger")
    table = acts(
        versus(ann, ann | {"two_weapon_fighting": True}), hit_with() * 2, "two_weapon_attack"
    )
    assert table["bob"].endurance == 7
    assert [cost(table, name, "change_weapon") for name in ("ann", "bob")] == [2, 1]


def test_broken_cover_shelters_nobody():
    board = road("hall", "yard", yard={"cover": "medium"})
    table = is_attacked(
        versus(adept(weapon=BOW), board=board, at=("hall", "yard")), [], bob=["take_cover"]
    )
    acts(table, roll(11) + hit_with(), "break_cover", "attack")
    assert not acts(table, []).was_offered("bob", "take_cover")


def test_a_rider_runs_further_but_can_be_unseated():
    assert (
        acts(versus(adept(mounted=True), at=("hall", "wood")), [], "approach run").where("ann")
        == "field"
    )
    board = road("hall", "yard", "gate", yard={"terrain": "rough"})
    table = acts(
        versus(adept(mounted=True), board=board, at=("hall", "gate")), roll(9), "approach walk"
    )
    assert (has(table, "ann", "mounted"), has(table, "ann", "knocked_down")) == (0, 1)


@pytest.mark.parametrize(("size", "place"), [("medium", "yard"), ("large", "hall")])
def test_nobody_enters_an_area_that_is_full(size, place):
    board = road("hall", "yard", yard={"capacity": 2})
    table = versus(adept(), adept(size=size), board, ("hall", "yard"))
    assert acts(table, [], *["approach walk"] * (place == "yard")).where("ann") == place
    assert table.was_offered("ann", "approach walk") == (place == "yard")


@pytest.mark.parametrize("wishes", [("discard", "pick_up"), ("run gate",)])
def test_the_risk_of_several_openings_counts_only_what_the_victim_has_left(wishes):
    """One check fails to fell with 3 to 7 (35 in 216), and all three must."""
    foes = {name: adept(weapon={"lethality": 3}) for name in ("bob", "ben", "bill")}
    table = acts(set_up("heroes3d6", {"ann": adept(endurance=0)}, foes, LINE), [], *wishes)
    assert table.forecasts[wishes[-1]].risk == pytest.approx(1 - (35 / 216) ** 3)


@pytest.mark.parametrize(
    ("spares", "pays"), [([], False), ([{"name": "second", "throw": 4}], True)]
)
def test_a_throw_is_not_worth_the_only_weapon_even_with_the_foe_far_off(spares, pays):
    ann = adept(weapons=[{"name": "first", "throw": 4}, *spares], weapon_skills={})
    table = acts(versus(ann, at=("hall", "wood")), hit_with(), "throw")
    assert (table.forecasts["throw"].worth() > 0) == pays


def test_a_shove_s_forecast_counts_the_attacks_that_lapse():
    table = acts(versus(adept(might=3)), opposed(-1), "shove")
    forecast = table.forecasts["shove"]
    assert forecast.dealt < -forecast.chance * table["bob"].share_of(1)


def test_an_attack_can_be_prepared_with_a_weapon_that_is_reloaded_first():
    table = versus(adept(weapon={"range": 1, "reload": 1}), at=("hall", "yard"))
    acts(table, hit_with(), "attack")
    acts(
        table,
        hit_with(aim=-1),
        "reload",
        "prepare_attack",
        "prepared_attack",
        bob=["approach walk"],
    )
    assert table["bob"].endurance == 7


@pytest.mark.parametrize(("resolve", "drowns"), [(10, False), (9, True)])
def test_a_swimmer_who_fails_critically_checks_resolve_or_drowns(resolve, drowns):
    table = versus(adept(), board=road("hall", "yard", yard={"water": True}), at=("hall", "yard"))
    acts(table, roll(4) + roll(resolve), "approach walk")
    assert table["ann"].has_fallen() == drowns
    assert table.forecasts["approach walk"].risk == pytest.approx(4 / 216 * 81 / 216)


def test_an_archer_without_the_perk_disarms_with_its_hands():
    table = acts(versus(adept(weapon=BOW | {"aim": 3}), at=("hall", "yard")), opposed(-1), "disarm")
    assert (last_roll(table, "aim"), table["bob"].weapon.name) == ((10, 10), "sword")


def test_a_jump_is_not_worth_it_where_a_walk_is_safe():
    board = road("hall", "yard", "gate", yard={"terrain": "rough"})
    table = versus(adept(might=3, toughness=20), board=board, at=("hall", "gate"))
    assert acts(table, roll(11, -1), "jump").forecasts["jump"].worth() < 0


def test_standing_up_is_worth_more_before_attacks_than_after():
    first, last = (give(versus(adept()), "ann", "knocked_down") for _ in range(2))
    acts(first, [], "stand")
    acts(last, [], "concentrate", "concentrate", "stand")
    assert first.forecasts["stand"].dealt > last.forecasts["stand"].dealt


def test_the_first_point_of_a_long_reload_is_worth_the_shot_that_it_allows():
    table = acts(
        versus(adept(weapon=BOW | {"reload": 2}), at=("hall", "yard")), hit_with(), "attack"
    )
    shot = table.forecasts["attack"].harm
    assert acts(table, [], "reload").forecasts["reload"].dealt == pytest.approx(shot)


def test_one_unit_s_preparing_is_not_told_as_the_cause_of_another_s():
    table = acts(pair(), [], "prepare_attack", amy=["prepare_attack"])
    first, second = table.events("action", "prepare_attack")
    assert first.cause == second.cause


@pytest.mark.parametrize(
    ("move", "reaction", "dice"),
    [("stand", "keep_em_down", opposed()), ("crawl yard", "exploit_weakness", roll(8, 1))],
)
def test_the_hidden_show_themselves_by_laying_hands_on_a_foe(move, reaction, dice):
    table = versus(adept(), board=road("hall", "yard", hall={"cover": "heavy"}))
    give(acts(table, roll(10), "take_cover", "hide"), "bob", "knocked_down")
    assert not is_attacked(table, dice, reaction, bob=[move])["ann"].is_hidden()
