import icepool
import pytest
from tabletop import HALL, Table, grid, road, scenario, set_up

from affray.rules.terra.actions.manoeuvres import SAYONARA
from affray.sim.core.options import Option
from affray.sim.core.units import DEAD, DOWN, FIGHTING, FLED, FLEEING, SURRENDERED

PASS, FAIL = 1, 20


def npc(weapon=None, **fields):
    """5 Grit and abilities of 10."""
    return {"grit": 5, "weapons": [{"name": "maul", "damage": "d12", **(weapon or {})}], **fields}


def pc(weapon=None, **fields):
    return npc(weapon, pc=True, **fields)


def fight(red=None, blue=None, **options):
    return set_up("terra", red or {"ann": pc()}, blue or {"bob": npc(fearless=True)}, **options)


def attack(table, *dice, **wishes):
    """Ann, the only PC, goes first and attacks Bob."""
    opening = [PASS] if table.battle.round == 0 else []
    return table.round([*opening, *dice], **{"ann": ["attack bob"], **wishes})


def strikers(table):
    return [table.names[row.actor] for row in table.events("attack")]


def test_pcs_who_pass_an_insight_save_go_before_the_enemies_and_the_others_after():
    table = fight({"ann": pc(), "cat": pc()}, basic=["ann", "bob", "cat"]).round(
        [11, 10, 12, 12, 12]
    )
    assert strikers(table.round([12, 12, 12])) == ["cat", "bob", "ann"] * 2


def test_without_one_party_the_order_of_sides_is_drawn_once():
    tables = [fight({"ann": npc()}, basic=["ann", "bob"], number=number) for number in range(40)]
    orders = [strikers(table.round([12, 12]).round([12, 12])) for table in tables]
    assert all(order[:2] == order[2:] for order in orders)
    assert 10 < [order[0] for order in orders].count("ann") < 30


def test_the_die_must_be_at_most_the_current_ability_and_armour_comes_off_it():
    table = fight(blue={"bob": npc(grit=30, armour=2)})
    assert attack(table, 11)["bob"].grit == 30
    assert attack(table, 10)["bob"].grit == 22
    assert attack(table, 1)["bob"].grit == 22
    table["ann"].lose(0, 3)
    assert attack(table, 8)["bob"].grit == 22


def test_a_weapon_may_use_another_ability_and_ignore_armour():
    table = fight(
        {"ann": pc({"ability": "insight", "ignores_armour": True}, prowess=1)},
        {"bob": npc(armour=3)},
    )
    assert attack(table, 4)["bob"].grit == 1


def test_of_many_attackers_only_the_highest_successful_die_counts():
    table = fight(
        {name: pc() for name in ("ann", "cat", "dan")}, {"bob": npc(grit=30)}, basic=["ann", "dan"]
    )
    assert table.round([PASS] * 3 + [4, 7, 12], cat=["attack bob"])["bob"].grit == 23
    assert table.forecasts["attack bob"].dealt < 0


def test_an_attack_is_forecast_to_spare_less_harm_if_allies_may_fell_its_target_first():
    def forecast(*allies):
        red = {name: pc() for name in (*allies, "cat")}
        table = fight(red, {"bob": npc(grit=0, prowess=2)}, basic=allies)
        dice = [PASS] * len(red) + [7] * len(red)
        return table.round(dice, cat=["attack bob"]).forecasts["attack bob"]

    alone, second = forecast(), forecast("ann")
    assert alone.finish == second.finish
    assert second.taken == pytest.approx(alone.taken * (1 - alone.finish), rel=0.01)
    assert alone.taken < 0


@pytest.mark.parametrize(
    ("weapon", "dice", "harm"),
    [
        ({"damage": "d12+d6"}, [11, 3], 3),
        ({"damage": "d12+d6"}, [2, 3], 3),
        ({"enhanced": True}, [2, 4], 4),
        ({"enhanced": True}, [2, 12], 2),
        ({"impaired": True}, [2, 4], 2),
        ({"impaired": True}, [2, 12], 0),
        ({"impaired": True, "enhanced": True}, [3], 3),
    ],
)
def test_two_weapons_impaired_and_enhanced(weapon, dice, harm):
    assert attack(fight({"ann": pc(weapon)}), *dice)["bob"].damage_taken == harm


def test_the_forecast_agrees_with_icepool():
    table = attack(
        fight({"ann": pc({"damage": "d12+d6", "impaired": True})}, {"bob": npc(grit=30)}),
        1,
        1,
        1,
        1,
    )
    once = icepool.highest(icepool.d12.map(lambda face: face if face <= 10 else 0), icepool.d6)
    assert table.forecasts["attack bob"].harm == pytest.approx(
        float(icepool.lowest(once, once).mean()) / 40
    )


def test_bare_hands_are_an_impaired_d4_and_cover_impairs_a_shot():
    assert attack(fight({"ann": pc(weapons=[])}), 4, 2)["bob"].damage_taken == 2
    board = road("a", "b", b={"cover": "soft"})
    assert (
        attack(fight({"ann": (pc({"range": 6}), "a")}, {"bob": (npc(), "b")}, board=board), 4, 2)[
            "bob"
        ].damage_taken
        == 2
    )


def test_a_blast_rolls_for_each_in_its_radius():
    blue = {name: (npc(), [column, 0]) for name, column in (("bob", 4), ("cat", 5), ("dan", 6))}
    table = attack(
        fight({"ann": (pc({"range": 6, "blast": True}), [0, 0])}, blue, board=grid(".......")), 2, 3
    )
    assert [table[name].grit for name in blue] == [3, 2, 5]


@pytest.mark.parametrize(
    ("dice", "prowess", "status"), [([5], 10, FIGHTING), ([8, 7], 7, FIGHTING), ([8, 8], 7, DOWN)]
)
def test_harm_beyond_grit_calls_for_a_save_against_the_reduced_ability(dice, prowess, status):
    bob = attack(fight(), *dice)["bob"]
    assert (bob.grit, bob.abilities[0], bob.status) == (0, prowess, status)


def test_no_prowess_is_death():
    assert attack(fight(blue={"bob": npc(prowess=3)}), 8)["bob"].status == DEAD


def test_stress_comes_off_insight_and_all_of_it_leaves_a_condition():
    ann = {"ann": pc({"harm": "stress"})}
    assert attack(fight(ann), 8, 7)["bob"].abilities == [10, 7, 10]
    bob = attack(fight(ann, {"bob": npc(insight=3)}), 8, 1)["bob"]
    assert (bob.count("scarred"), bob.status) == (1, DOWN)


def test_effort_costs_harm_that_ignores_armour_and_enhances_the_roll():
    table = fight({"ann": pc(armour=3)}).round([PASS])
    attack(table, 6, PASS, 2, 4, ann=["attack bob", "effort"])
    assert (table["ann"].grit, table["ann"].abilities, table["bob"].grit) == (0, [10, 10, 9], 1)


def test_one_felled_by_its_own_effort_makes_no_roll():
    table = attack(fight({"ann": pc(grit=0)}).round([PASS]), 3, FAIL, ann=["attack bob", "effort"])
    assert (table["ann"].status, table["bob"].grit) == (DOWN, 5)


@pytest.mark.parametrize(
    ("dice", "status", "abilities", "condition"),
    [
        ([3, 2], FLEEING, [10, 10, 0], None),
        ([4, 2, 1, 1], FIGHTING, [8, 10, 0], "frozen"),
        ([6, 2, 1, 1], FIGHTING, [10, 8, 0], "obsessed"),
    ],
)
def test_no_resolve_is_a_roll_on_the_panic_table(dice, status, abilities, condition):
    table = attack(
        fight({"ann": pc(grit=0, resolve=1)}).round([PASS]), 1, *dice, ann=["attack bob", "effort"]
    )
    assert (table["ann"].status, table["ann"].abilities) == (status, abilities)
    if condition:
        assert table["ann"].count(condition) == 1
        assert not table.round().was_offered("ann", "retreat")


def two_foes(weapon, **fields):
    return fight(
        {"ann": pc(weapon)}, {"bob": npc(fearless=True), "cat": npc(fearless=True, **fields)}
    )


def test_abilities_that_critical_harm_sets_off():
    assert attack(two_foes({"on_critical": {"kills": True}}), 8, PASS)["bob"].status == FIGHTING
    assert attack(two_foes({"on_critical": {"kills": True}}), 8, FAIL)["bob"].status == DEAD
    assert attack(two_foes({"on_critical": {"horrifies": "1d4"}}), 8, FAIL, 3)["cat"].grit == 2
    table = two_foes({"on_critical": {"feeds": "1d6"}})
    table["ann"].grit = 1
    assert attack(table, 8, FAIL, 3)["ann"].grit == 4


def test_the_critically_harmed_can_be_stabilised_and_die_if_harmed_further():
    table = attack(two_foes({"blast": 1}), 8, 12, FAIL, cat=["stabilise bob"])
    assert (table["bob"].status, table["bob"].count("stable")) == (DOWN, 1)
    assert table.round([12, 1], ann=["attack cat"])["bob"].status == DEAD


def test_a_detachment_impairs_all_but_blasts_and_is_routed_by_critical_harm():
    mob = {"bob": npc(detachment=True, fearless=True)}
    assert attack(fight(blue=mob), 4, 2)["bob"].damage_taken == 2
    assert attack(fight({"ann": pc({"blast": 1})}, mob), 8, FAIL)["bob"].status == FLEEING


def test_a_detachment_s_attacks_are_enhanced_blasts():
    table = fight({"ann": pc(), "cat": pc()}, {"bob": npc(detachment=True)}, basic=["bob"])
    table.round([PASS, PASS, 1, 2, 3, 12])
    assert (table["ann"].grit, table["cat"].grit) == (3, 2)


def morale_saves(table):
    return [
        (table.names[row.actor], row.against)
        for row in table.events("roll")
        if row.detail == "morale"
    ]


def test_morale_at_the_first_casualty_and_at_half_and_flight_is_no_casualty():
    table = fight(
        blue={name: npc(grit=0, prowess=1) for name in ("bob", "cat", "dan", "eve", "fay")}
    )
    attack(table, 1, PASS, PASS, PASS, FAIL)
    assert table["fay"].status == FLED
    table.round([1], ann=["attack cat"]).round([1, PASS], ann=["attack dan"])
    assert [name for name, _ in morale_saves(table)] == ["cat", "dan", "eve", "fay", "eve"]


def test_one_casualty_is_one_save_with_a_fighting_leader_s_resolve():
    table = attack(fight(blue={"bob": npc(grit=0, prowess=1), "cat": npc()}), 1, PASS)
    assert morale_saves(table) == [("cat", 10)]
    table = fight(
        blue={"bob": npc(grit=0, prowess=1), "cat": npc(), "dan": npc(leader=True, resolve=15)}
    )
    assert morale_saves(attack(table, 1, 15, 15)) == [("cat", 15), ("dan", 15)]


def test_a_lone_foe_saves_once_at_no_grit_after_its_critical_harm_save():
    table = attack(attack(fight(blue={"bob": npc()}), 6, PASS, PASS), 1, PASS)
    assert [row.detail for row in table.events("roll")][1:] == [
        "critical_harm",
        "morale",
        "critical_harm",
    ]


def test_pcs_have_no_morale():
    table = fight({"ann": pc(grit=0, prowess=1), "cat": pc()}, basic=["bob"]).round([PASS, PASS, 1])
    assert (table["ann"].status, morale_saves(table)) == (DEAD, [])


def test_retreat_needs_an_insight_save_and_a_way_out():
    table = fight().round([PASS, 11], ann=["retreat"])
    assert table.round([10], ann=["retreat"])["ann"].status == FLEEING
    assert not fight(board=road("hall") | {"exits": []}).round([PASS]).was_offered("ann", "retreat")


@pytest.mark.parametrize(
    ("own", "rival_s", "wins"), [(5, 4, 1), (4, 5, 0), (5, 5, 0), (1, 11, 1), (11, 12, 0)]
)
def test_the_highest_success_wins_a_contest(own, rival_s, wins):
    table = fight().round([PASS, own, rival_s], ann=["outmanoeuvre bob"])
    assert table["bob"].count("outmanoeuvred") == wins


def test_the_outmanoeuvred_are_attacked_enhanced():
    table = fight({"ann": pc(), "cat": pc()}).round(
        [PASS, PASS, 5, 4, 1, 3], ann=["outmanoeuvre"], cat=["attack"]
    )
    assert table["bob"].grit == 2


def test_sayonara_rerolls_grit_enhances_every_roll_and_costs_the_character():
    table = fight(blue={"bob": npc(grit=0, prowess=2)})
    attack(table, 6, 12, 2, ann=["sayonara", "attack bob"])
    assert (table["ann"].grit, table.battle.winner, table["ann"].status) == (6, 0, DEAD)


def test_sayonara_is_forecast_to_gain_nothing_until_a_foe_is_in_reach():
    table = fight({"ann": (pc(), [1, 0])}, {"bob": (npc(), [0, 0])}, board=grid("." * 12))
    ann, option = table["ann"], Option(SAYONARA, 0)
    assert SAYONARA.forecast(table.battle, ann, option).dealt > 0
    ann.position += 4
    assert SAYONARA.forecast(table.battle, ann, option).dealt == 0


@pytest.mark.parametrize(
    ("dice", "status", "can"),
    [
        ([1, 1], FIGHTING, {"attack", "move"}),
        ([2, 3], FIGHTING, {"attack"}),
        ([4, 4], FIGHTING, set()),
        ([4, 5], SURRENDERED, set()),
    ],
)
def test_the_reaction_roll(dice, status, can):
    table = fight(board=road("hall", "yard"), rulings={"reaction_roll": True})
    table.round(dice + [PASS] * (status == FIGHTING))
    assert table["bob"].status == status
    assert {wish for wish in ("attack", "move") if table.was_offered("bob", wish)} == can
    assert table.round().was_offered("bob", "move") == (status == FIGHTING)


def test_a_leader_who_flees_still_lends_its_resolve_to_that_save():
    blue = {"bob": npc(grit=0, prowess=1), "dan": npc(leader=True, resolve=15), "cat": npc()}
    assert morale_saves(attack(fight(blue=blue), 1, FAIL, 15)) == [("dan", 15), ("cat", 15)]


def with_latecomers(red, blue, *late):
    red, blue = ({name: (each, "hall") for name, each in side.items()} for side in (red, blue))
    document = scenario("terra", HALL, red=red, blue=blue)
    for name in late:
        document["sides"]["red" if name in red else "blue"]["units"][name]["arrives"] = 2
    return Table(document)


def test_a_pc_who_comes_late_saves_for_initiative_as_it_arrives():
    table = with_latecomers({"ann": pc(), "cat": pc()}, {"bob": npc()}, "cat").round([FAIL])
    table.round([PASS, 12, 12, 12], ann=["attack"], bob=["attack"], cat=["attack"])
    assert strikers(table) == ["cat", "bob", "ann"]


def test_half_is_half_of_the_starting_number_whoever_joins():
    blue = {name: npc(grit=0, prowess=1) for name in ("bob", "cat", "dan", "eve", "fay")}
    table = attack(with_latecomers({"ann": pc()}, blue, "eve", "fay"), 1, PASS, PASS)
    table.round([1, PASS, PASS, PASS], ann=["attack cat"])
    assert [name for name, _ in morale_saves(table)] == ["cat", "dan", "dan", "eve", "fay"]


def test_a_cleave_does_not_reach_round_a_corner():
    blue = {"bob": (npc(), [1, 0]), "cat": (npc(), [2, 2])}
    table = fight({"ann": (pc({"blast": 3}), [0, 0])}, blue, board=grid("...", "##.", "..."))
    assert strikers(attack(table, 2)) == ["ann"]


def test_insight_lost_to_panic_leaves_a_condition_too_and_no_retreat_is_offered_without_any():
    table = fight({"ann": pc(grit=0, resolve=1, insight=2)}).round([PASS])
    attack(table, 1, 6, 2, 1, 1, ann=["attack bob", "effort"])
    assert table["ann"].count("scarred") == 1
    assert not fight({"ann": pc(insight=0)}).round([1]).was_offered("ann", "retreat")


def test_an_effort_gains_nothing_over_a_die_that_it_cannot_beat():
    def gain(first):
        table = fight({"ann": pc(grit=9), "cat": pc(grit=9)}, {"bob": npc(grit=30)}, basic=["ann"])
        table.round([PASS, PASS, first, 1, 1, 1], cat=["attack bob", "effort"])
        return table.forecasts["effort"].dealt

    assert gain(1) > 0 == pytest.approx(gain(10))


def test_a_blast_s_forecast_counts_the_fallen_ally_that_it_would_kill():
    def taken(status):
        table = fight({"ann": pc({"range": 6, "blast": 1}), "cat": pc(grit=30)})
        table.round([PASS, PASS]).battle.set_status(table["cat"], status, "")
        return attack(table, 12, 12).forecasts["attack bob"].taken

    assert taken(DOWN) > taken(FIGHTING) + 0.5


def test_the_forecast_of_a_rout_counts_what_the_detachment_takes_away():
    table = attack(fight({"ann": pc({"blast": 1})}, {"bob": npc(detachment=True, grit=0)}), 12)
    assert table.forecasts["attack bob"].dealt > 0.1
