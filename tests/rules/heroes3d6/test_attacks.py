import icepool
import pytest
from heroes_table import BOW, RED_FIRST, duel, enemy, hero, hit, miss, roll
from tabletop import road, set_up

from affray.sim.core.units import DEAD, DOWN

TOUGH = hero(endurance=9)


def attack(table, dice, wish="attack bob"):
    return table.round(RED_FIRST + dice, ann=[wish])


def aim_and_defence(table):
    row = table.events("attack")[-1]
    return row.total, row.against, row.outcome


def damage_checks(table):
    return [(row.total, row.against) for row in table.events("roll", "damage_check")]


def test_aim_is_wit_defence_is_cunning_and_power_is_might():
    table = duel(
        hero({"aim": 1, "power": 1}, wit=1, might=2), hero(cunning=1, defence_bonus=1, toughness=13)
    )
    attack(table, hit(10))
    assert aim_and_defence(table) == (12, 12, "hit")
    assert damage_checks(table) == [(13, 13)]
    assert table["bob"].endurance == 1


def test_a_failed_damage_check_does_nothing():
    assert attack(duel(), hit(7))["bob"].endurance == 2


def test_endurance_is_two_plus_resolve_unless_given():
    table = duel(hero(resolve=2), hero(resolve=2, endurance="1d4"), dice=[3])
    assert (table["ann"].endurance, table["bob"].endurance) == (4, 3)


def test_the_book_s_example_lethality_three_on_one_endurance_is_badly_wounded():
    bob = attack(duel(hero({"lethality": 3}), hero(endurance=1)), hit(8))["bob"]
    assert (bob.endurance, bob.wounds, bob.count("badly_wounded")) == (0, 2, 1)


@pytest.mark.parametrize(("total", "lethality"), [(10, 1), (11, 2), (14, 3)])
def test_a_critical_hit_adds_lethality_for_every_three(total, lethality):
    assert attack(duel(bob=TOUGH), hit(total))["bob"].damage_taken == lethality


@pytest.mark.parametrize(("lethality", "status"), [(5, DOWN), (6, DEAD)])
def test_three_wounds_are_mortal_and_four_kill(lethality, status):
    assert attack(duel(hero({"lethality": lethality})), hit(8))["bob"].status == status


@pytest.mark.parametrize(("rank", "edges"), [("heroic", [0, -1, -2]), ("monster", [0, 0, 0])])
def test_repeated_attacks_lose_edge_except_a_monster_s(rank, edges):
    table = duel(enemy(rank)).round(
        RED_FIRST + [face for edge in edges for face in miss(edge)], ann=["attack bob"] * 3
    )
    assert [len(row.faces) - 3 for row in table.events("attack")] == [-edge for edge in edges]


def test_an_all_out_attack_adds_to_aim_and_power():
    table = attack(duel(), hit(7), "all_out_attack bob")
    assert (aim_and_defence(table)[0], damage_checks(table)) == (11, [(8, 8)])


def test_each_check_of_a_burst_gets_the_penetrating_hit_s_edge_and_rending():
    table = duel(hero({"burst": 1, "rending": 2}), TOUGH)
    attack(table, roll(16) + roll(10) + roll(6, 2) + roll(5, 2))
    assert damage_checks(table) == [(8, 8), (7, 8)]


def test_rending_needs_a_penetrating_hit():
    assert damage_checks(attack(duel(hero({"rending": 2})), roll(12) + roll(10) + roll(6))) == [
        (6, 8)
    ]


@pytest.mark.parametrize(("toughness", "left"), [(16, 13), (13, 11), (11, 11), (9, 9)])
def test_penetration_stops_at_eleven_and_criticals_count_from_what_is_left(toughness, left):
    table = attack(duel(hero({"penetration": 3}), hero(toughness=toughness)), hit(left + 3))
    assert (damage_checks(table), table["bob"].damage_taken) == ([(left + 3, left)], 2)


def test_an_unfamiliar_weapon_loses_edge_on_aim_and_damage():
    table = attack(duel(hero({"proficient": False})), roll(10, -1) + roll(10) + roll(7, -1))
    assert damage_checks(table) == [(7, 8)]


def test_shooting_at_range_zero_loses_edge_and_keeps_its_bonuses():
    assert aim_and_defence(attack(duel(hero(BOW | {"aim": 2})), miss(-1)))[0] == 5


@pytest.mark.parametrize(
    ("reach", "strict", "can"),
    [(3, False, True), (2, False, False), (3, True, False), (4, True, True)],
)
def test_the_book_s_example_range_three_from_the_house_to_the_road(reach, strict, can):
    board = road("house", "garden", "gate", "road")
    table = duel(hero({"range": reach}), None, board, ("house", "road"), {"strict_range": strict})
    assert table.round(RED_FIRST).was_offered("ann", "attack bob") == can


def test_a_weapon_s_reload_runs_between_shots_and_over_rounds():
    table = duel(hero(BOW | {"reload": 3}), None, road("a", "b"), ("a", "b"), basic=["ann"])
    table.round(RED_FIRST + miss()).round(RED_FIRST + miss())
    assert len(table.events("action", "reload")) == 4


def test_changing_weapons_costs_a_point():
    table = duel(hero(weapons=[BOW, {"name": "knife", "aim": 1}]))
    table.round(RED_FIRST + miss(), ann=["change_weapon knife", "attack bob"])
    assert aim_and_defence(table)[0] == 4


@pytest.mark.parametrize(
    ("cover", "edge", "defence"), [("soft", 0, 18), ("medium", 1, 17), ("heavy", 2, 17)]
)
def test_cover_helps_one_who_takes_it_against_attacks_from_outside(cover, edge, defence):
    table = duel(hero(BOW), None, road("a", "b", b={"cover": cover}), ("a", "b"))
    table.round(RED_FIRST + miss(), ann=["attack bob"], bob=["take_cover"])
    assert table.forecasts["take_cover"].taken < 0
    assert aim_and_defence(attack(table, roll(3) + roll(17, edge)))[1] == defence
    table.round(RED_FIRST + miss(-1), ann=["walk b", "attack bob"])
    assert aim_and_defence(table)[1] == 18


def test_cover_is_lost_on_leaving_the_area():
    table = duel(None, None, road("a", "b", "c", b={"cover": "soft"}), ("a", "b"))
    assert (
        table.round(RED_FIRST, bob=["take_cover", "walk c", "walk b"])["bob"].count("in_cover") == 0
    )


def test_low_light_loses_edge_and_darkness_hides_all_beyond_the_area():
    table = duel(hero(BOW), None, road("a", "b", b={"light": "low"}), ("a", "b"))
    assert aim_and_defence(attack(table, miss(-1)))[0] == 3
    table = duel(
        None, hero(BOW), road("a", "b", a={"light": "dark"}, b={"light": "dark"}), ("a", "b")
    )
    table.round(RED_FIRST + miss(-2), ann=["walk b", "attack bob"])
    assert not table.was_offered("bob", "attack")


def test_the_forecast_agrees_with_icepool():
    table = attack(duel(hero({"burst": 1, "rending": 1}, wit=1), hero(toughness=11)), miss())

    def lethality(margin):
        if margin < 0:
            return 0
        power = icepool.d6.pool(3 + margin // 3).highest(3).sum() + (margin >= 3)
        return 2 @ power.map(lambda total: 0 if total < 11 else 1 + (total - 11) // 3)

    dealt = (3 @ icepool.d6 + 1 - 3 @ icepool.d6).map(lethality)
    forecast = table.forecasts["attack bob"]
    assert forecast.harm == pytest.approx(float(dealt.clip(0, 5).mean()) / 5)
    assert forecast.finish == pytest.approx(float(dealt.probability(">=", 5)))


def test_a_surprised_side_suffers_sneak_attacks_in_the_first_round_only():
    ambush = {"blue": {"surprised": True}}
    table = set_up("heroes3d6", {"ann": hero({"small": True})}, {"bob": TOUGH}, extras=ambush)
    attack(table, roll(10) + roll(10, -2) + roll(3, 1))
    d6 = icepool.d6
    sneaks = (3 @ d6 >= d6.lowest(5, 3)).probability(True)
    assert table.forecasts["attack bob"].chance == pytest.approx(float(sneaks))
    attack(table, hit(8))
    plain = (3 @ d6 >= 3 @ d6).probability(True)
    assert table.forecasts["attack bob"].chance == pytest.approx(float(plain))


def test_a_rider_who_climbs_leaves_the_mount_behind():
    rider = hero(mounted=True, skills={"athletics": "proficient"})
    table = duel(rider, board=road("hall", "yard", "roof", roof={"height": 2}))
    assert attack(table, [], "walk yard")["ann"].count("mounted") == 1
    assert attack(table, roll(11), "walk roof")["ann"].count("mounted") == 0
    assert table.where("ann") == "roof"
