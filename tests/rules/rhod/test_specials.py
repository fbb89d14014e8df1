import pytest
from rhod_table import BOW, FLOOR, SWORD, RhodTable, duel, fighter, melee
from tabletop import grid, scenario

from affray import InputError
from affray.rules.rhod.stances import HIGH_READY, LOW_READY, PRONE
from affray.sim.core.items import TAKEN
from affray.sim.core.resources import LONG_REST, SHORT_REST
from affray.sim.core.units import DEAD, FIGHTING, FLEEING

HIT, MISS = 15, 2
GUN = BOW | {"name": "gun", "ap": 1, "capacity": 4, "modes": [{"name": "burst", "shots": 3}]}


def able(trigger, *effects, **keys):
    return {"abilities": [{"name": "knack", "trigger": trigger, "effects": list(effects), **keys}]}


def action(*effects, **keys):
    return able("action", *effects, range=30, **keys)


def cursed(condition, ann=None, bob=None, at=([1, 1], [2, 1])):
    """Bob has a condition of the file's own."""
    red, blue = {"ann": (ann or fighter(), at[0])}, {"bob": (bob or fighter(), at[1])}
    table = RhodTable(
        scenario("rhod", FLOOR, red=red, blue=blue) | {"conditions": {"curse": condition}}
    )
    table.battle.impose(table["bob"], table.battle.rules.mechanics.conditions["curse"], source=0)
    return table


def test_shared_resistance_comes_after_the_book_s_and_before_armoring():
    bob = fighter(armoring=2, resistance={"slashing": 2}, resist={"unless": "silver"})
    table = duel(bob=bob).turn("ann", "attack bob", dice=[HIT, 12])
    assert (table["bob"].armoring, table["bob"].vitality) == (0, 7)
    table = duel(fighter(SWORD | {"tags": "silver"}), bob).turn("ann", "attack bob", dice=[HIT, 12])
    assert table["bob"].vitality == 2


def test_a_forecast_feels_resistance():
    table = duel(bob=fighter(resist="slashing")).turn("ann", "attack bob", dice=[MISS])
    mean = sum(face // 2 for face in range(1, 13)) / 12
    worth = table["bob"].sheet.worth_of_a_point
    assert table.forecasts["attack bob"].harm == pytest.approx(0.75 * mean * worth)


def test_ailments_feel_immunity():
    table = duel(fighter(conditions={"burning": 1}, immune="fire")).turn("ann", dice=[4])
    assert table["ann"].vitality == 10


def test_the_book_s_resistance_is_listed_among_the_modifiers_of_damage():
    table = duel(bob=fighter(resistance={"slashing": 3}, vulnerability={"slashing": 1}))
    table.battle.log.items, table.battle.is_itemising = {}, True
    table.turn("ann", "attack bob", dice=[HIT, 6])
    items = table.battle.log.items[table.battle.log.rows.index(table.events("damage")[0])]
    assert [(each.source, each.amount, each.measure) for each in items] == [
        ("resistance", -3, TAKEN),
        ("vulnerability", 1, TAKEN),
    ]


def test_an_ability_rolls_against_a_defence():
    ann = fighter(**action({"damage": 3}, attack={"bonus": 3, "against": "will"}))
    table = duel(ann, fighter(will=15)).turn("ann", "ability bob", dice=[10])
    assert (table.last_attack(), table["bob"].vitality) == ((15, 15, "hit"), 7)
    assert table.forecasts["ability bob"].chance == pytest.approx(0.55)


def test_the_blind_aim_an_ability_at_a_disadvantage():
    ann = fighter(conditions={"blinded": 1}, **action({"damage": 3}, attack={}))
    assert duel(ann).turn("ann", "ability bob", dice=[HIT, MISS])["ann"].hits == 0


def test_disadvantage_from_a_condition_cancels_the_book_s_advantage():
    table = cursed({"disadvantage": "attack"}).turn("bob", "attack ann", dice=[HIT, MISS])
    assert table.forecasts["attack ann"].chance == pytest.approx(0.75**2)
    cursed({"disadvantage": "attack"}, fighter(stance="prone")).turn("bob", "attack ann", dice=[1])


def test_a_miss_is_rolled_again_but_a_jam_is_not():
    lucky = able("would_miss", {"change_roll": "reroll"})
    assert duel(fighter(**lucky)).turn("ann", "attack bob", dice=[1, HIT, 4])["bob"].vitality == 6
    duel(fighter(BOW | {"jams_on": 1}, **lucky)).turn("ann", "attack bob", dice=[1])


def test_a_parry_changes_the_total():
    table = duel(bob=fighter(**able("would_be_hit", {"change_roll": -3})))
    assert table.turn("ann", "attack bob", dice=[8]).last_attack() == (7, 8, "miss")


def test_an_ally_takes_the_blow():
    guard = fighter(**able("ally_attacked", {"intercept": True}))
    table = melee(
        {"ann": (fighter(), [1, 1])}, {"bob": (fighter(), [2, 1]), "cat": (guard, [2, 2])}
    )
    table.turn("ann", "attack bob", dice=[HIT, 4])
    assert (table["bob"].vitality, table["cat"].vitality) == (10, 6)


def test_several_attacks_need_ammunition_but_not_a_weapon_in_hand():
    ann = fighter(
        weapons=[SWORD, BOW | {"ammunition": 1}],
        **able("action", {"attack": "sword"}, {"attack": "bow", "count": 2}, cost=5),
    )
    assert duel(ann).turn("ann", "ability bob", dice=[MISS, MISS])["ann"].attacks == 2


def test_modes_share_a_magazine():
    table = duel(fighter(GUN)).turn("ann", "attack bob (burst)", dice=[MISS])
    assert (table["ann"].count("gun loaded"), table["ann"].count("gun ammunition")) == (1, 6)
    table.turn("ann")
    assert table.was_offered("ann", "attack gun")
    assert not table.was_offered("ann", "attack (burst)")
    table.turn("ann", "reload", "attack bob (burst)", dice=[MISS])


@pytest.mark.parametrize(
    "weapon",
    [SWORD | {"shots": 2}, GUN | {"shots": 5}, GUN | {"modes": [{"name": "drum", "capacity": 9}]}],
)
def test_a_supply_that_cannot_be_is_refused(weapon):
    with pytest.raises(InputError, match="shots"):
        duel(fighter(weapon))


def test_a_grappler_cannot_use_the_two_handed_mode():
    sword = SWORD | {"modes": [{"name": "heave", "hands": 2}]}
    table = duel(fighter(sword)).turn("ann", "grapple bob", dice=[1, 20]).turn("ann")
    assert table.was_offered("ann", "attack sword")
    assert not table.was_offered("ann", "attack (heave)")


def test_a_weapon_spends_a_shared_resource():
    ann = fighter(SWORD | {"spend": {"fuel": 1}}, resources={"fuel": 1})
    table = duel(ann).turn("ann", "attack bob", dice=[MISS]).turn("ann")
    assert not table.was_offered("ann", "attack")


def test_an_ability_knocks_down_unless_its_target_is_immune():
    ann = fighter(**action({"condition": "prone"}))
    assert duel(ann).turn("ann", "ability bob")["bob"].stance is PRONE
    assert duel(ann, fighter(immune="prone")).turn("ann", "ability bob")["bob"].stance is HIGH_READY


def test_immunities_stop_the_book_s_own_shove_grapple_and_engagement():
    bob = fighter(immune=["prone", "forced_movement", "grappled", "engaged"])
    table = duel(fighter(traits=["engage"]), bob).turn("ann", "attack bob", dice=[HIT, 1])
    assert not table.was_offered("ann", "shove")
    assert not table.was_offered("ann", "grapple")
    assert table["bob"].engaged_by == []


def test_a_cure_frees_both_sides_of_a_grapple():
    table = duel(bob=fighter(**able("turn_start", {"cure": ["grappled", "engaged"]})))
    table.turn("ann", "grapple bob", dice=[1, 20]).turn("bob")
    assert (table["ann"].grappling, table["bob"].count("grappled")) == (-1, 0)


def test_one_who_never_provokes_is_forecast_no_attack():
    table = duel(fighter(traits=["engage"]), fighter(immune="opportunity_attacks"))
    table.turn("ann", "attack bob", dice=[HIT, 1]).turn("bob", "change_stance crouched")
    assert table.forecasts["change_stance crouched"].risk == 0


@pytest.mark.parametrize(("condition", "cell"), [({}, "1,1"), ({"half_speed": True}, "6,1")])
def test_half_speed_halves_a_maneuver(condition, cell):
    table = cursed(condition, at=([0, 1], [11, 1])).turn("bob", "approach ann")
    assert table.where("bob") == cell


def test_one_who_cannot_move_does_not_flee():
    table = cursed({"prevents": "moving"})
    table["bob"].status = FLEEING
    assert table.turn("bob").where("bob") == "2,1"


def test_darkvision_and_blindsight():
    dark = grid("dddd", "dddd", d={"light": "dark"})
    duel(fighter(senses={"darkvision": 30}), board=dark).turn("ann", "attack bob", dice=[MISS])
    blind = fighter(senses={"blindsight": 5}, conditions={"blinded": 1})
    duel(blind).turn("ann", "attack bob", dice=[MISS])


def test_a_killing_blow_can_be_survived():
    bob = fighter(tmk=2, **able("would_fall", {"rise": 1}, uses=1))
    table = duel(bob=bob).turn("ann", "attack bob", dice=[HIT, 12])
    assert (table["bob"].status, table["bob"].vitality) == (FIGHTING, 1)
    assert table.turn("ann", "attack bob", dice=[HIT, 12])["bob"].status == DEAD


def test_the_risen_get_their_turns_again():
    bob = fighter(tmk=2, **able("death", {"rise": "100%", "rounds": 1}, uses=1))
    table = duel(bob=bob).round([20, 1, HIT, 12], ann=["attack bob"])
    assert table["bob"].status == DEAD
    table.round([MISS], bob=["attack ann"])


def test_a_drained_score_takes_what_follows_from_it_until_a_long_rest():
    ann = fighter(**action({"drain": "constitution", "amount": 2}))
    table = duel(ann, fighter(constitution=16)).turn("ann", "ability bob")
    bob = table["bob"]
    assert (bob.vitality, bob.sheet.defences[1], bob.health()) == (20, 10, pytest.approx(2 / 3))
    assert bob.sheet is bob.creature.sheet.less("constitution", 1).less("constitution", 1)
    bob.hit_dice = 0
    for rest, most in ((SHORT_REST, 20), (LONG_REST, 30)):
        rested = bob.creature.spawn(table.battle, 1, 1)
        rested.stock = bob.stock
        table.battle.rules.mechanics.carry(table.battle, rested, bob, rest)
        assert rested.sheet.vitality == most


@pytest.mark.parametrize("name", ["max_health", "strength", "constitution"])
def test_a_drain_to_nothing_kills(name):
    table = duel(fighter(**action({"drain": name, "amount": 12}))).turn("ann", "ability bob")
    assert (table["bob"].status, table.forecasts["ability bob"].finish) == (DEAD, 1)


def test_another_form_has_its_own_stance_and_weapon():
    ann = fighter(**able("action", {"form": "bob"}, uses=1))
    table = duel(ann, fighter(BOW, tmk=20, stance="low_ready"))
    table["ann"].vitality = 5
    table.turn("ann", "ability", "attack bob bow", dice=[MISS])
    assert (table["ann"].vitality, table["ann"].stance) == (10, LOW_READY)
    assert not table["ann"].has(HIGH_READY)


def test_an_ability_tests_morale_except_that_of_the_fearless():
    ann = fighter(**action({"morale": "check"}))
    assert duel(ann).turn("ann", "ability bob", dice=[9])["bob"].status == FLEEING
    assert duel(ann, fighter(traits=["fearless"])).turn("ann", "ability bob")["bob"].is_fighting()


def test_a_turn_s_end_is_announced():
    assert duel(fighter(**able("turn_end", {"damage": 1}))).turn("ann")["ann"].vitality == 9
