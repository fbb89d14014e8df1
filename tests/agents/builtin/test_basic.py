from collections import Counter

import heroes_table
from rhod_table import BOW, FLOOR, SWORD, RhodTable, duel, fighter, melee
from tabletop import road, scenario

from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play
from affray.scenarios.loading import load
from affray.sim.core.decisions import ACTION, FunctionAgent


def targets(table):
    return [table.names[row.target] for row in table.events("attack")]


def test_it_attacks_the_nearest_foe_the_first_listed_among_equals_and_picks_anew_each_attack():
    blue = {
        "far": (fighter(), [5, 1]),
        "first": (fighter(tmk=1), [2, 2]),
        "second": (fighter(), [2, 1]),
    }
    table = melee({"ann": (fighter(SWORD | {"ap": 2}), [1, 1])}, blue, basic=["ann"])
    assert targets(table.turn("ann", dice=[15, 9, 1])) == ["first", "second"]


def test_between_sides_it_picks_by_chance_for_each_attack():
    sides = {
        name: {name: (fighter(SWORD | {"ap": 2}), [index, 0])}
        for index, name in enumerate(["bob", "ann", "cat"])
    }
    document = scenario("rhod", FLOOR, **sides)
    tables = [RhodTable(document, basic=["ann"], number=number) for number in range(120)]
    pairs = Counter(tuple(targets(table.turn("ann", dice=[1, 1]))) for table in tables)
    assert len(pairs) == 4
    assert min(pairs.values()) > 15


def test_it_stops_as_soon_as_it_is_in_range_of_its_first_weapon():
    table = duel(fighter(weapons=[BOW | {"range": 20}, SWORD]), at=([0, 1], [7, 1]), basic=["ann"])
    assert table.turn("ann", dice=[1]).where("ann") == "3,1"


def test_it_takes_every_attack_of_opportunity():
    table = duel(fighter(traits=["engage"]), basic=["ann"]).turn("ann", dice=[15, 1])
    assert table.turn("bob", "change_stance", "change_stance", dice=[1, 1])["ann"].attacks == 3


def test_declaring_ahead_it_walks_and_keeps_to_one_target():
    hero = heroes_table.hero()
    document = scenario(
        "heroes3d6",
        road("a", "b", "c"),
        red={"ann": (hero, "a")},
        blue={"bob": (hero, "b"), "cat": (hero, "b")},
    )
    table = heroes_table.Table(document, basic=["ann"])
    table.round(heroes_table.RED_FIRST + heroes_table.hit(18) + heroes_table.hit(3, -1))
    assert (targets(table), table.events("move")[0].name) == (["bob", "bob"], "walk")


def test_random_picks_evenly():
    encounter = load(
        scenario("rhod", FLOOR, red={"ann": (fighter(), [1, 1])}, blue={"bob": (fighter(), [9, 1])})
        | {"max_rounds": 3}
    ).encounter
    shares = []

    def choose(decision):
        option = built_in("random").choose(decision)
        if decision.kind == ACTION:
            shares.append((decision.options().index(option) + 0.5) / len(decision.options()))
        return option

    for number in range(60):
        play(encounter, FunctionAgent("watched", choose), number=number)
    assert abs(sum(shares) / len(shares) - 0.5) < 4 * 0.29 / len(shares) ** 0.5
    assert min(shares) < 0.15 < 0.85 < max(shares)
