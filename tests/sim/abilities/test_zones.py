"""Shapes aimed at a point, zones, harmful ground and hazards, in play."""

import pytest
from kits import KITS
from tabletop import grid, road, scenario

import affray
from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play, watching
from affray.results.event_stats import event_stats_of
from affray.results.folder import RunFolder
from affray.scenarios.loading import load
from affray.sim.core.decisions import ACTION, Decision, FunctionAgent
from affray.sim.play.batch import Batch
from affray.sim.spec.errors import InputError

every_system = pytest.mark.parametrize("kit", KITS, ids=lambda kit: kit.system)
RHOD, SHROUD = KITS[0], KITS[2]
FIELD = grid(*["." * 14] * 7)
IDLE = FunctionAgent("idle", lambda decision: decision.options()[0])


def spell(kit, effects, **keys):
    feet = 5 if kit is RHOD else 1
    keys = {
        k: v * feet if k in ("range", "burst", "cube", "cone", "line") else v
        for k, v in keys.items()
    }
    ability = {"name": "spell", "trigger": "action", "aim": "point", "effects": effects}
    return kit.sturdy | {"abilities": [ability | keys]}


def fight(kit, red, blue, board=FIELD, rounds=3, **keys):
    red, blue = (
        {
            name: unit if isinstance(unit, tuple) else (kit.sturdy, unit)
            for name, unit in side.items()
        }
        for side in (red, blue)
    )
    return scenario(kit.system, board, red=red, blue=blue) | {"max_rounds": rounds} | keys


def played(document, agent=IDLE, number=0):
    return play(load(document).encounter, agent, number=number)


def played_by_one(document, agent):
    """A battle in which only the first unit does anything."""
    encounter = load(document).encounter
    battle = Batch(encounter, [agent] + [IDLE] * (len(encounter.slots) - 1), 0).begin(0, True)
    battle.run()
    return battle


def events(battle, kind):
    return [row for row in battle.log.rows if row.kind == kind]


def casting(document):
    """A battle about to start, and a decision in which the first unit's spell can be aimed."""
    encounter = load(document).encounter
    battle = Batch(encounter, [IDLE] * len(encounter.slots), 0).begin(0, True)
    action = next(each for each in encounter.slots[0].template.menu if each.detail == "spell")
    return battle, Decision(battle, battle.units[0], ACTION), action


def cast(document, target):
    battle, decision, action = casting(document)
    option = decision.aim(action, battle.units[target])
    action.perform(battle, battle.units[0], option)
    return battle


@every_system
def test_the_tactician_puts_a_burst_between_two_foes_and_spares_its_friend(kit):
    mage = spell(kit, [{"damage": 9}], range=12, burst=2, targets="everyone", uses=1)
    document = fight(kit, {"mage": (mage, [0, 3]), "pal": [7, 3]}, {"a": [9, 1], "b": [9, 5]})
    battle, decision, action = casting(document)
    battle.units[0].action_points = 1
    decision.menu = battle.encounter.slots[0].template.menu
    option = built_in("tactician").choose(decision)
    assert option.action is action
    assert battle.board.cells[option.point].name == "10,3"
    action.perform(battle, battle.units[0], option)
    assert [unit.damage_taken > 0 for unit in battle.units] == [False, False, True, True]
    assert events(battle, "ability")[0].to_cell == option.point
    assert option.point in events(battle, "shape")[0].faces


def test_a_forecast_counts_friends_and_the_owner():
    mage = spell(RHOD, [{"damage": 6}], range=1, burst=3, targets="everyone")
    _, decision, action = casting(
        fight(RHOD, {"mage": (mage, [0, 0]), "pal": [0, 1]}, {"a": [1, 0]})
    )
    (option,) = decision.options_of(action)
    forecast = decision.forecast(option)
    assert forecast.harm > 0
    assert (forecast.risk, forecast.taken) == pytest.approx((forecast.harm, forecast.harm))


def test_the_point_stays_when_its_target_has_gone():
    mage = spell(SHROUD, [{"damage": 3}], range=12, burst=0)
    battle, decision, action = casting(
        fight(SHROUD, {"mage": (mage, [0, 0])}, {"a": [5, 0], "b": [9, 0]})
    )
    option = decision.aim(action, battle.units[1])
    battle.units[1].position, battle.units[2].position = 9, 5
    action.perform(battle, battle.units[0], option)
    assert [unit.damage_taken for unit in battle.units] == [0, 0, 3]


@pytest.mark.parametrize("aim", ["point", "unit"])
@pytest.mark.parametrize("shape", ["cone", "line"])
def test_any_cell_of_a_body_is_enough_to_be_caught(shape, aim):
    mage = spell(SHROUD, [{"damage": 3}], aim=aim, **{shape: 4})
    giant = (SHROUD.sturdy | {"footprint": 3}, [4, 0])
    battle = cast(fight(SHROUD, {"mage": (mage, [0, 2])}, {"a": [2, 2], "giant": giant}), 1)
    assert [unit.damage_taken for unit in battle.units] == [0, 3, 3]


@pytest.mark.parametrize("aim", ["point", "unit"])
def test_a_cube_without_range_lies_against_its_owner(aim):
    mage = spell(SHROUD, [{"damage": 3}], aim=aim, cube=3, targets="everyone")
    battle = cast(fight(SHROUD, {"mage": (mage, [2, 3])}, {"a": [5, 3], "b": [6, 3]}), 1)
    assert [unit.damage_taken for unit in battle.units] == [0, 3, 0]


@pytest.mark.parametrize(
    ("altitude", "length", "is_caught"),
    [("in_reach", 2, True), ("high", 2, False), ("high", 9, True), ("underground", 9, False)],
)
def test_a_shape_must_get_as_high_as_a_flier(altitude, length, is_caught):
    bat = (SHROUD.sturdy | {"speeds": {"fly": 6, "burrow": 6}}, [2, 0])
    mage = spell(SHROUD, [{"damage": 3}], line=length)
    document = fight(SHROUD, {"mage": (mage, [0, 0])}, {"a": [1, 0], "bat": bat})
    document["sides"]["blue"]["units"]["bat"]["altitude"] = altitude
    assert (cast(document, 1).units[2].damage_taken > 0) == is_caught


def test_a_placed_burst_pushes_whole_bodies_away_from_its_centre():
    mage = spell(SHROUD, [{"push": 2}], range=12, burst=1)
    giant = (SHROUD.sturdy | {"footprint": 2}, [5, 3])
    battle = cast(fight(SHROUD, {"mage": (mage, [0, 3])}, {"giant": giant, "b": [8, 3]}), 1)
    point = events(battle, "ability")[0].to_cell
    assert [battle.board.distance(point, unit.position) for unit in battle.units[1:]] == [3, 3]
    assert battle.units[1].cell % 14 == 3


@every_system
def test_a_zone_harms_once_a_round_until_it_ends(kit):
    fumes = {"name": "fumes", "trigger": "round", "at": [3, 3], "uses": 1}
    fumes["effects"] = [{"zone": {"damage": 1}, "rounds": 2}]
    battle = played(fight(kit, {"ann": [0, 0]}, {"bob": [3, 3]}, rounds=4, hazards=[fumes]))
    assert [(row.round, row.actor, row.target) for row in events(battle, "damage")] == [
        (1, -1, 1),
        (2, -1, 1),
    ]
    assert [(row.outcome, row.faces) for row in events(battle, "zone")] == [
        ("started", [45]),
        ("ended", [45]),
    ]
    assert battle.board is battle.rules.board


def test_a_zone_is_credited_to_its_owner_and_is_cloned():
    mage = spell(SHROUD, [{"zone": {"damage": 2}, "rounds": 1}], range=9, burst=1)
    battle = cast(fight(SHROUD, {"mage": (mage, [0, 0])}, {"a": [6, 3]}), 1)
    twin = battle.clone()
    twin.move(twin.units[1], twin.units[1].position + 1, "move")
    twin.move(twin.units[1], twin.units[1].position - 1, "move")
    assert (twin.units[0].damage_dealt, battle.units[0].damage_dealt) == (2, 0)
    assert battle.struck == []


def test_a_wall_leaves_out_occupied_cells():
    mage = spell(SHROUD, [{"zone": {"wall": True}}], range=9, burst=1)
    battle = cast(fight(SHROUD, {"mage": (mage, [0, 0])}, {"a": [6, 3]}), 1)
    cell = battle.units[1].position
    assert len(battle.zones[0].cells) == 8
    assert cell not in battle.zones[0].cells
    assert battle.board.positions[cell].neighbours == []
    assert not battle.board.sees(0, cell)


@every_system
def test_the_tactician_lays_a_harmful_zone_on_its_foes(kit):
    mage = spell(kit, [{"zone": {"damage": 9}, "rounds": 3}], range=13, burst=1, uses=1)
    document = fight(kit, {"mage": (mage, [0, 3])}, {"a": [13, 3], "b": [13, 4]})
    assert events(played(document, built_in("tactician")), "zone")


def test_the_tactician_webs_foes_who_have_yet_to_close_in():
    web = {"terrain": "rough", "effects": [{"condition": "dazed", "rounds": 1}]}
    mage = spell(RHOD, [{"zone": web, "rounds": 3}], range=13, cube=4, uses=1)
    document = fight(RHOD, {"mage": (mage, [0, 3])}, {"a": [13, 3], "b": [13, 4]})
    assert len(events(played_by_one(document, built_in("tactician")), "zone")) == 1


@every_system
def test_the_tactician_moves_to_bring_a_cone_to_bear(kit):
    mage = spell(kit, [{"damage": 20}], cone=3, uses=1)
    document = fight(kit, {"mage": (mage, [0, 3])}, {"a": [5, 3], "b": [6, 3]})
    assert events(played_by_one(document, built_in("tactician")), "ability")


@pytest.mark.parametrize("agent", ["script", "search"])
def test_other_agents_place_a_burst(agent, tmp_path):
    mage = spell(SHROUD, [{"damage": 30}], range=13, burst=2, targets="everyone", uses=1)
    document = fight(SHROUD, {"mage": (mage, [0, 3])}, {"a": [13, 1], "b": [13, 5]}, rounds=1)
    document["tactics"] = {"script": {"lines": [{"do": "spell", "target": "b"}]}}
    run = affray.run(document, 1, out=tmp_path / "run", jobs=1, agents={"red": agent})
    assert run.units["damage_taken"].to_pylist()[1:] == [30, 30]


@every_system
def test_the_tactician_leaves_lava_and_goes_round_it(kit):
    board = grid("L..L...", "...L...", ".......", L={"damage": 2})
    battle = played_by_one(
        fight(kit, {"ann": [0, 0]}, {"bob": [6, 0]}, board, 5), built_in("tactician")
    )
    assert [row.round for row in events(battle, "effect") if row.detail == "zone"] == [1]
    assert battle.units[0].attacks > 0


@every_system
def test_harm_that_fells_a_mover_stops_it(kit):
    board = grid(".L........", L={"damage": 500})
    document = fight(kit, {"ann": (kit.fragile, [0, 0])}, {"bob": [9, 0]}, board)
    battle = played_by_one(document, built_in("basic"))
    assert battle.units[0].position == 1
    assert battle.units[0].has_fallen()


@every_system
def test_a_move_s_forecast_counts_the_harm_on_its_way(kit):
    board = grid(".LL" + "." * 17, L={"damage": 2})
    risks = []

    def inspect(decision, chosen):
        if decision.unit.index == 0 and 1 in chosen.route and not risks:
            unit, battle = decision.unit, decision.battle
            burnt = unit.clone()
            burnt.position = 1
            risks.append((decision.forecast(chosen).risk, battle.rules.attrition(battle, burnt)))

    played_by_one(
        fight(kit, {"ann": [0, 0]}, {"bob": [19, 0]}, board),
        watching(inspect, agent=built_in("basic")),
    )
    assert risks[0][0] == pytest.approx(risks[0][1])
    assert risks[0][0] > 0


def test_harmful_ground_spares_a_flier_in_the_air():
    bat = (SHROUD.sturdy | {"speeds": {"fly": 6}}, "pit")
    board = road("pit", "ledge", pit={"damage": 2})
    document = fight(SHROUD, {"ann": "pit"}, {"bat": bat}, board)
    document["sides"]["blue"]["units"]["bat"]["altitude"] = "in_reach"
    assert [unit.damage_taken for unit in played(document).units] == [6, 0]


ROCKS = {"name": "rocks", "trigger": "round", "side": "blue", "effects": [{"damage": 1}]}


@every_system
def test_a_lair_action_strikes_a_random_foe_every_so_many_rounds(kit):
    hazards = [ROCKS | {"from_round": 2, "every": 3}]
    document = fight(kit, {"a": [0, 0], "b": [0, 6]}, {"c": [9, 0]}, rounds=6, hazards=hazards)
    struck = [events(played(document, number=number), "damage") for number in range(6)]
    assert {tuple(row.round for row in rows) for rows in struck} == {(2, 5)}
    assert {(row.actor, row.target) for rows in struck for row in rows} == {(-1, 0), (-1, 1)}


def test_a_lair_action_stops_when_its_unit_falls():
    board = grid("L....", L={"damage": 500})
    blue = {"boss": (SHROUD.fragile, [0, 0]), "imp": [2, 0]}
    hazards = [ROCKS | {"while_fighting": "boss"}]
    battle = played(fight(SHROUD, {"ann": [4, 0]}, blue, board, hazards=hazards))
    assert [row.round for row in events(battle, "hazard")] == [1]


@every_system
def test_a_trap_springs_as_often_as_it_has_uses(kit):
    trap = ROCKS | {"trigger": "enter", "zone": [[1, 0], [1, 6]], "uses": 1}
    document = fight(kit, {"a": [0, 0], "b": [0, 6]}, {"c": [13, 3]}, hazards=[trap])
    (sprung,) = events(played(document, built_in("basic")), "hazard")
    assert sprung.to_cell % 14 == 1
    assert sprung.target in (0, 1)


def test_water_rises_until_a_wall_stops_it():
    flood = {"name": "flood", "trigger": "round", "at": [0, 0], "from_round": 2, "spreads": 1}
    flood["effects"] = [{"zone": {"terrain": "rough"}}]
    document = fight(SHROUD, {"a": [1, 0]}, {"b": [4, 0]}, grid("...#."), 9, hazards=[flood])
    assert [(row.round, row.outcome, row.faces) for row in events(played(document), "zone")] == [
        (2, "started", [0]),
        (3, "spread", [0, 1]),
        (4, "spread", [0, 1, 2]),
    ]


def test_a_later_fight_has_its_own_hazards():
    document = fight(SHROUD, {"a": [0, 0]}, {"b": [4, 0]}, party="red", hazards=[ROCKS])
    later = {"at": [0, 0], "sides": {"blue": document["sides"]["blue"]}}
    document["then"] = [later, later | {"hazards": [ROCKS, ROCKS]}]
    assert [len(each.hazards) for each in load(document).encounters] == [1, 0, 2]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"burst": 1}, "burst with a 'range' is aimed"),
        ({"line": 61}, "the most is 60"),
        ({"line": 3, "cube": 2}, "only one shape"),
        ({"line": 3, "range": 2}, "a line starts at its owner"),
        ({"line": 3, "trigger": "hit"}, "only an action picks a point"),
        ({"aim": None, "effects": [{"zone": {"wall": True}}]}, "takes the ability's shape"),
        ({"line": 3, "effects": [{"zone": {}}]}, "a zone needs"),
        ({"line": 3, "effects": [{"zone": {"wall": True, "damage": 1}}]}, "inside a wall"),
        (
            {"line": 3, "effects": [{"zone": {"effects": [{"condition": "x"}]}}]},
            "unknown condition",
        ),
    ],
)
def test_mistakes_in_shapes_and_zones(keys, message):
    mage = spell(SHROUD, **({"effects": [{"damage": 1}]} | keys))
    with pytest.raises(InputError, match=message):
        load(fight(SHROUD, {"mage": (mage, [0, 0])}, {"a": [4, 0]}))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"side": "bleu"}, "did you mean 'blue'"),
        ({"while_fighting": "zed"}, "there is no unit 'zed'"),
        ({"trigger": "enter"}, "a trap needs a place"),
        ({"at": [99, 0]}, "off the board"),
        ({"spreads": 1}, "only a zone without 'rounds' spreads"),
        ({"effects": [{"push": 1}]}, "a push needs a centre"),
        ({"effects": [{"summon": "a"}]}, "cannot summon"),
    ],
)
def test_mistakes_in_hazards(keys, message):
    with pytest.raises(InputError, match=message):
        load(fight(SHROUD, {"a": [0, 0]}, {"b": [4, 0]}, hazards=[ROCKS | keys]))


def test_a_report_names_hazards_and_zones_and_its_damage_adds_up(tmp_path):
    mage = spell(SHROUD, [{"zone": {"damage": 9}, "rounds": 3}], range=13, burst=1, uses=1)
    board = grid("..L..L....", L={"damage": 2})
    document = fight(SHROUD, {"mage": (mage, [0, 0])}, {"a": [5, 0]}, board, hazards=[ROCKS])
    run = affray.run(
        document, 10, out=tmp_path / "run", jobs=1, log="events", agents={"red": "tactician"}
    )
    damage = event_stats_of(RunFolder(tmp_path / "run"), 0)[1][0].damage
    labels = {label for _, label in damage}
    assert {"rocks (no attacker)", "harmful ground (no attacker)", "mage: spell"} <= labels
    assert sum(damage.values()) == sum(run.units["damage_taken"].to_pylist())
