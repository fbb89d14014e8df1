import pytest
from kits import KITS
from tabletop import road

import affray
from affray.sim.core.decisions import ACTION, Decision
from affray.sim.core.endings import END_NAMES, ONGOING

HEROES = KITS[1]
ROAD = road("west", "middle", "east")
every_system = pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.system)


def mission(kit, objective, red=None, blue=None):
    red = red or {"ann": (kit.sturdy, "west")}
    blue = blue or {"bob": (kit.sturdy, "east")}
    return kit.table(red, blue, ROAD, extras={"red": {"objectives": [objective]}})


def ending(kit, table, dice=(), winners=1, **wishes):
    """Play the last round. Its end is judged as the next would begin."""
    battle = table.battle
    last = battle.round + 1
    with table.script([*kit.initiative(table), *dice, *kit.victory(winners)], **wishes):
        while battle.end == ONGOING and battle.round <= last:
            battle.advance()
    assert battle.round == last
    return battle.encounter.sides[battle.winner], END_NAMES[battle.end]


@every_system
def test_holding_is_won_after_so_many_rounds(kit):
    table = mission(kit, {"hold": ["west"], "rounds": 2})
    assert ending(kit, kit.round(table)) == ("red", "hold_won")


@every_system
def test_a_contested_place_is_not_held(kit):
    table = mission(kit, {"hold": ["west"], "by": 2}, blue={"bob": (kit.sturdy, "west")})
    assert ending(kit, kit.round(table)) == ("blue", "hold_lost")


@every_system
def test_reaching_is_won_on_arrival(kit):
    table = mission(kit, {"reach": ["middle"], "by": 1})
    move = "walk middle" if kit is HEROES else "move middle"
    assert ending(kit, table, ann=[move]) == ("red", "reach_won")


@every_system
def test_reaching_is_lost_at_the_deadline(kit):
    assert ending(kit, mission(kit, {"reach": ["middle"], "by": 1})) == ("blue", "reach_lost")


@every_system
def test_a_kill_wins_though_other_foes_stand(kit):
    foes = {"bob": (kit.fragile, "west"), "cat": (kit.sturdy, "east")}
    table = mission(kit, {"kill": "bob"}, blue=foes)
    assert ending(kit, table, kit.hit, ann=["attack bob"]) == ("red", "kill_won")


@every_system
def test_a_kill_is_lost_at_the_deadline(kit):
    assert ending(kit, mission(kit, {"kill": "bob", "by": 1})) == ("blue", "kill_lost")


@every_system
def test_protecting_is_won_by_lasting_and_lost_with_the_protected_unit(kit):
    party = {"ann": (kit.sturdy, "west"), "ward": (kit.fragile, "east")}
    won, lost = (mission(kit, {"protect": "ward", "rounds": 1}, red=party) for _ in range(2))
    assert ending(kit, won, winners=2) == ("red", "protect_won")
    assert ending(kit, lost, kit.hit, bob=["attack ward"]) == ("blue", "protect_lost")


@every_system
def test_surviving_is_won_by_lasting_and_lost_by_a_wipe(kit):
    won, lost = (mission(kit, {"survive": 1}, red={"ann": (kit.fragile, "east")}) for _ in range(2))
    assert ending(kit, won) == ("red", "survive_won")
    assert ending(kit, lost, kit.hit, bob=["attack ann"]) == ("blue", "survive_lost")


def test_an_agent_sees_its_objective_and_how_far_it_is():
    table = HEROES.round(mission(HEROES, {"hold": ["west"], "rounds": 4}))
    battle = table.battle
    battle.advance()
    (objective,) = Decision(battle, table["ann"], ACTION).objectives()
    assert (objective.kind, objective.progress(battle)) == ("hold", 0.25)
    assert objective.distance(battle, table["bob"].position) == 2
    assert Decision(battle, table["bob"], ACTION).objectives() == []


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ({"kill": "ann"}, "is not a foe"),
        ({"hold": ["wets"]}, "did you mean 'west'"),
        ({"survive": 99}, "raise max_rounds"),
        ({"survive": 2, "kill": "bob"}, "exactly one of"),
        ({"reach": ["east"], "count": 2}, "only 1 such"),
    ],
)
def test_a_mistake_in_an_objective_is_explained(objective, message):
    with pytest.raises(affray.InputError, match=f"sides.red.objectives.0.*{message}"):
        mission(HEROES, objective)


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ({"hold": [[0, 0]], "rounds": 5, "by": 3}, "too soon"),
        ({"reach": [[0, 0]], "count": 2}, "only 1 can stand"),
    ],
)
def test_an_impossible_objective_is_refused(objective, message):
    with pytest.raises(affray.InputError, match=message):
        affray.check("shroud-arena", overrides={"sides.red.objectives": [objective]})
