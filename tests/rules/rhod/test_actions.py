import pytest
from rhod_table import BOW, SWORD, duel, fighter, melee
from tabletop import grid

from affray.rules.rhod.turns import TURN
from affray.sim.core.agenda import Entry

SIDE_BY_SIDE = ([0, 0], [1, 0])


def test_a_grapple_wins_ties_and_forbids_maneuvers_until_a_higher_roll_escapes():
    table = duel().turn("ann", "grapple bob", dice=[10, 10])
    assert table.forecasts["grapple bob"].chance == pytest.approx(0.525)
    table.turn("bob", "escape ann", dice=[10, 10])
    assert not table.was_offered("bob", "move")
    assert not table.was_offered("bob", "change_stance")
    assert table.turn("bob", "escape ann", dice=[10, 11]).was_offered("bob", "move")


def test_a_grapple_needs_a_free_hand_and_ends_when_the_grappler_leaves():
    assert not duel(fighter(SWORD | {"hands": 2})).turn("ann").was_offered("ann", "grapple")
    table = duel(at=([4, 2], [5, 2])).turn("ann", "grapple bob", dice=[1, 2])
    assert table["bob"].count("grappled") == 1
    assert table.turn("ann", "move withdraw")["bob"].count("grappled") == 0


def test_a_shove_uses_athletics_and_can_floor():
    table = duel(fighter(strength=12, skills={"athletics": 2}))
    assert table.turn("ann", "shove bob", dice=[10, 6])["bob"].stance.name == "high_ready"
    assert table.turn("ann", "shove bob", "knock_prone", dice=[10, 7])["bob"].stance.name == "prone"
    assert table.forecasts["knock_prone"].dealt > 0


def test_basic_stands_up_when_floored():
    table = duel(bob=fighter(stance="low_ready"), basic=["bob"]).turn(
        "ann", "shove bob", "knock_prone", dice=[1, 2]
    )
    assert table.turn("bob", dice=[1])["bob"].stance.name == "low_ready"


def test_a_shove_into_a_wall_crushes():
    table = duel(None, fighter(armoring=5), grid("..#"), SIDE_BY_SIDE).turn(
        "ann", "shove bob", "crush", dice=[1, 2, 4]
    )
    assert (table["bob"].armoring, table["bob"].vitality) == (5, 6)


@pytest.mark.parametrize(("drop", "turns"), [(1, [[]]), (2, [[3]]), (3, [[]]), (7, [[], [1, 2]])])
def test_a_fall_is_fifteen_feet_a_round_more_each_round_and_crushes_for_what_is_left(drop, turns):
    table = duel(board=grid("..p", p={"height": -drop}), at=SIDE_BY_SIDE)
    table.turn("ann", "shove bob", "push 2,0", dice=[1, 2])
    for dice in turns:
        table.turn("bob", dice=dice)
    assert (table["bob"].vitality, table["bob"].count("falling")) == (10 - sum(turns[-1]), 0)


@pytest.mark.parametrize(
    ("stance", "middle", "cost"),
    [
        ("high_ready", {}, 1),
        ("crouched", {}, 2),
        ("prone", {}, 2),
        ("high_ready", {"height": 1}, 2),
        ("high_ready", {"terrain": "rough"}, 2),
    ],
)
def test_crawling_climbing_and_rough_ground_are_slower(stance, middle, cost):
    table = duel(fighter(stance=stance), None, grid(".x..", x=middle), ([0, 0], [3, 0]))
    assert table.turn("ann", "approach bob").events("action")[0].amount == cost


def test_a_unit_passes_through_allies_but_stops_in_a_free_space():
    red = {"ann": (fighter(dexterity=2), [0, 0]), "cat": (fighter(), [1, 0])}
    table = melee(red, {"bob": (fighter(), [5, 0])}, grid("......"))
    assert table.turn("ann", "approach bob").where("ann") == "2,0"


def aided():
    red = {"ann": (fighter(), [4, 1]), "cat": (fighter(strength=14), [4, 2])}
    return melee(red, {"bob": (fighter(), [5, 1])}).turn("cat", "aid ann")


def test_the_helper_rolls_the_next_check_too():
    table = aided()
    assert table.forecasts["aid ann"].dealt > 0
    assert table.turn("ann", "attack bob", dice=[1, 9, 1]).last_attack() == (13, 8, "hit")
    assert table.forecasts["attack bob"].chance == pytest.approx(1 - 0.25 * 0.15)
    assert table.turn("ann", "attack bob", dice=[1]).last_attack()[2] == "miss"


def test_aid_ends_beyond_five_feet():
    assert aided().turn("cat", "move withdraw")["ann"].count("aided") == 0


def test_hiding_needs_fourteen_with_disadvantage_in_sight():
    table = duel(fighter(stance="low_ready"))
    assert not table.turn("ann", "hide", dice=[20, 11])["ann"].is_hidden()
    assert table.turn("ann", "hide", dice=[12, 12])["ann"].is_hidden()
    assert not table.turn("bob").was_offered("bob", "attack")


def test_out_of_sight_there_is_no_disadvantage_and_low_light_gives_advantage():
    at = ([0, 0], [2, 0])
    assert duel(board=grid(".#."), at=at).turn("ann", "hide", dice=[14])["ann"].is_hidden()
    assert (
        duel(board=grid("l#.", l={"light": "low"}), at=at)
        .turn("ann", "hide", dice=[1, 14])["ann"]
        .is_hidden()
    )


def test_attacking_gives_the_hidden_away():
    table = duel(fighter(BOW)).turn("ann", "hide", "attack bob", dice=[20, 20, 1])
    assert not table["ann"].is_hidden()


def test_detect_finds_those_within_thirty_feet_who_roll_lower():
    table = duel(at=([0, 0], [6, 0])).turn("ann", "hide", dice=[20, 20])
    assert table.turn("bob", "detect", dice=[10, 10])["ann"].is_hidden()
    assert not table.turn("bob", "detect", dice=[10, 9])["ann"].is_hidden()
    table = duel(at=([0, 0], [7, 0])).turn("ann", "hide", dice=[20, 20])
    assert table.turn("bob", "detect", dice=[20])["ann"].is_hidden()


def test_foes_seek_the_hidden_where_last_seen_and_find_them_by_walking_into_them():
    table = duel(board=grid("........."), at=([0, 0], [8, 0]))
    table.turn("ann", "hide", "move 2,0", dice=[20, 20]).turn("bob", "approach ann 1,0")
    assert (table.where("bob"), table["ann"].is_hidden()) == ("3,0", False)


def test_equipment_keeps_its_progress_and_spends_a_charge():
    steps = ["unpack", "wrap", {"verb": "tie", "heals": "1d6", "cures": ["bleeding"]}]
    bandage = {"name": "bandage", "charges": 1, "steps": steps}
    table = duel(fighter(equipment=[bandage], conditions={"bleeding": 2}))
    table.turn("ann", "interact unpack", "interact wrap")
    assert table.forecasts["interact wrap"].taken < 0
    ann = table.turn("ann", "interact tie ann", dice=[3])["ann"]
    assert (ann.vitality, ann.count("bleeding")) == (10 - 4 + 3, 0)
    assert not table.turn("ann").was_offered("ann", "interact")


def test_thrown_equipment_is_a_throwing_check_without_a_damage_modifier():
    throw = {
        "verb": "throw",
        "range": 20,
        "damage": "1d6",
        "damage_type": "fire",
        "inflicts": {"burning": 1},
    }
    ann = fighter(
        dexterity=14,
        skills={"throwing": 2},
        equipment=[{"name": "flask", "steps": ["light", throw]}],
    )
    table = duel(ann, at=([0, 0], [4, 0])).turn(
        "ann", "interact light", "interact throw bob", dice=[2, 4]
    )
    assert table.last_attack() == (8, 8, "hit")
    assert (table["bob"].vitality, table["bob"].count("burning")) == (6, 1)
    assert table.turn("ann").was_offered("ann", "interact light")


def test_walking_into_the_hidden_costs_only_the_maneuvers_begun():
    table = duel(board=grid("." * 12), at=([0, 0], [11, 0]))
    table.turn("ann", "hide", dice=[20, 20]).turn("ann", "move 10,0")
    table.turn("bob", "approach ann", "attack ann", dice=[1])
    assert (table.where("bob"), table["bob"].attacks) == ("11,0", 1)


@pytest.mark.parametrize(
    ("board", "crushes"),
    [
        (grid("..x", x={"blocked": True}), False),
        (grid("..x", x={"blocked": True, "cover": "low"}), True),
        (grid("...") | {"walls": [[2, 0, 2, 1]]}, True),
        (grid("....") | {"walls": [[3, 0, 3, 1]]}, False),
    ],
)
def test_crates_and_thin_walls_crush_but_a_river_does_not(board, crushes):
    table = duel(board=board, at=SIDE_BY_SIDE).turn("ann", "shove bob", dice=[1, 2])
    assert table.was_offered("ann", "crush") == crushes


SAVE = {"roll": "reflex", "difficulty": 10}
BLAST = {"name": "blast", "trigger": "action", "range": 30, "effects": [{"damage": 1}]}


def test_low_ready_adds_to_a_reflex_save():
    table = duel(fighter(abilities=[BLAST | {"save": SAVE}]), fighter(stance="low_ready"))
    assert table.turn("ann", "ability bob", dice=[9])["bob"].vitality == 10


def test_a_helper_saves_with_its_own_defence():
    red = {"ann": (fighter(), [4, 1]), "cat": (fighter(dexterity=16, constitution=8), [4, 2])}
    table = melee(red, {"bob": (fighter(abilities=[BLAST | {"save": SAVE}]), [5, 1])})
    assert (
        table.turn("cat", "aid ann").turn("bob", "ability ann", dice=[1, 7])["ann"].vitality == 10
    )


def test_hurting_a_foe_with_an_ability_gives_the_hidden_away():
    table = duel(fighter(abilities=[BLAST])).turn("ann", "hide", "ability bob", dice=[20, 20])
    assert (table["bob"].vitality, table["ann"].is_hidden()) == (9, False)


def test_hiding_is_worth_less_from_a_foe_near_enough_to_detect():
    def spared(gap):
        table = duel(None, fighter(BOW), at=([0, 0], [gap, 0])).turn("ann", "hide", dice=[1, 1])
        return -table.forecasts["hide"].taken

    # Of its 5 AP, the foe spends one for each Detect until it rolls higher.
    assert spared(6) / spared(7) == pytest.approx(sum(0.525**tries for tries in range(5)) / 5)


def flooring(first, **bob):
    """Ann floors Bob, with points left for one of her two attacks. Cat acts `first`, or last."""
    ann = fighter(ap=6)
    red = {"ann": (ann, [4, 1]), "cat": (ann, [4, 2])}
    table = melee(red, {"bob": (fighter(vitality=90, **bob), [5, 1])})
    battle = table.battle
    for tick, name in enumerate(["cat", "bob"] if first else ["bob", "cat"]):
        battle.agenda.schedule(Entry(1, tick, TURN, table[name].index))
    upright = battle.threat(table["cat"], table["bob"])
    table.turn("ann", "shove bob", "knock_prone", dice=[1, 20])
    return table, battle.threat(table["cat"], table["bob"]) - upright


@pytest.mark.parametrize(("first", "turns"), [(True, 1.5), (False, 0.5)])
def test_flooring_helps_only_those_who_act_before_a_foe_with_a_point_to_spare(first, turns):
    table, a_turn = flooring(first)
    forecast = table.forecasts["knock_prone"]
    assert (forecast.dealt, forecast.taken) == pytest.approx((turns * a_turn, 0))
    assert table.forecasts["shove bob"].dealt == pytest.approx(0.525 * turns * a_turn)


def test_a_floored_foe_who_would_lose_an_attack_by_standing_is_forecast_to_stay_down():
    table, a_turn = flooring(False, ap=6)
    assert table.forecasts["knock_prone"].dealt == pytest.approx(2.5 * a_turn)


def test_aid_is_forecast_at_half_its_worth_to_an_ally_who_has_yet_to_close():
    red = {"ann": (fighter(), [4, 1]), "cat": (fighter(), [4, 2])}
    table = melee(red, {"bob": (fighter(), [7, 1])}).turn("cat", "aid ann")
    assert table.forecasts["aid ann"].dealt == pytest.approx(aided().forecasts["aid ann"].dealt / 2)


def test_a_stance_taken_far_from_the_foe_is_forecast_to_weaken_later_attacks():
    near = duel().turn("ann", "change_stance low_ready")
    far = duel(at=([0, 1], [11, 1])).turn("ann", "change_stance low_ready")
    loss = near.forecasts["change_stance low_ready"].dealt
    assert loss < 0
    assert far.forecasts["change_stance low_ready"].dealt == pytest.approx(loss / 2)
    far.turn("ann", "change_stance high_ready")
    assert far.forecasts["change_stance high_ready"].dealt == pytest.approx(-loss / 2)


@pytest.mark.parametrize(("row", "pays"), [(".....", True), ("..#..", False)])
def test_a_change_from_bow_to_blade_is_forecast_to_pay_only_against_a_foe_in_sight(row, pays):
    archer = fighter(weapons=[BOW | {"damage": "1"}, SWORD])
    table = duel(archer, board=grid(row, row, row, "....."), at=([1, 1], [3, 1]))
    dealt = table.turn("ann", "swap_weapon").forecasts["swap_weapon"].dealt
    assert dealt > 0 if pays else dealt == 0
