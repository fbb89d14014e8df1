"""Abilities in combination: where a key could do nothing, loop, or outlast its fight."""

import json

import pytest
from recipes import plain

import affray
from affray import rules
from affray.agents.loading.built_in import built_in
from affray.scenarios.loading import load
from affray.scenarios.sentences.abilities import describe_ability
from affray.scenarios.sentences.grammar import Idiom
from affray.sim.abilities.health import raise_up
from affray.sim.abilities.summons import TRANSFORMED
from affray.sim.board.bodies import HIGH
from affray.sim.core.endings import ONGOING
from affray.sim.core.events import TURN_STARTS, signal
from affray.sim.core.flight import must_fall
from affray.sim.core.units import DEAD, DOWN
from affray.sim.forecast.destinations import destinations
from affray.sim.kit.moves import walk
from affray.sim.play.batch import Batch

every_system = pytest.mark.parametrize("system", rules.NAMES)
HERO, FRIEND, FOE, OTHER = range(4)
CONDITIONS = {
    "hexed": {"modifiers": {"attack": -2}},
    "numb": {"prevents": ["actions"]},
    "stone": {"defeated": True},
    "thrall": {"controlled": True},
    "eaten": {"swallowed": True},
}


def action(*effects, name="trick", **keys):
    return {"name": name, "trigger": "action", "range": 100, "effects": list(effects), **keys}


def on(trigger, *effects, **keys):
    return {"name": f"on {trigger}", "trigger": trigger, "effects": list(effects), **keys}


def own_action(*effects, name="trick", **keys):
    return on("action", *effects, **keys) | {"name": name}


def written(own=(), foe=(), system="shroud", starts=None, creatures=None, **keys):
    """A hero with these abilities and its friend, against a foe with those and another."""
    kinds = {
        "hero": {"abilities": list(own)},
        "friend": {},
        "foe": {"abilities": list(foe)},
        "other": {},
    }
    for name, more in (creatures or {}).items():
        kinds[name] = kinds.get(name, {}) | more
    places = {"hero": [4, 1], "friend": [0, 1], "foe": [5, 1], "other": [6, 1]}
    units = [(name, {"at": at, **(starts or {}).get(name, {})}) for name, at in places.items()]
    return {
        "system": system,
        "board": {"kind": "grid", "size": [12, 3]},
        "conditions": CONDITIONS,
        "creatures": {name: plain(system) | more for name, more in kinds.items()},
        "sides": {"red": {"units": dict(units[:2])}, "blue": {"units": dict(units[2:])}},
        **keys,
    }


def batch_of(encounter, agent="basic"):
    return Batch(encounter, [built_in(agent)] * len(encounter.slots), 1)


def staged(*arguments, **keys):
    """The battle as its first round starts."""
    battle = batch_of(load(written(*arguments, **keys)).encounter).begin(0, False)
    while battle.round == 0:
        battle.advance()
    return battle


def options_of(battle, name="trick", unit=HERO):
    actor = battle.units[unit]
    wanted = next(each for each in battle.template_of(actor).menu if each.detail == name)
    return wanted.options(battle, actor) if wanted.is_ready(battle, actor) else []


def use(battle, target=-1, name="trick", unit=HERO):
    option = next(each for each in options_of(battle, name, unit) if each.target == target)
    option.action.perform(battle, battle.units[unit], option)


def day_of(document, rest):
    later = {"rest": rest, "at": [4, 1], "sides": {"green": {"units": {"other": {"at": [9, 1]}}}}}
    return load(document | {"party": "red", "then": [later]}).encounters


def names_on(battle, unit):
    return [effect.definition.name for effect in battle.units[unit].effects]


def refusal(*arguments, **keys):
    with pytest.raises(Exception, match=r"\w") as caught:
        load(written(*arguments, **keys))
    return str(caught.value)


def test_in_an_area_a_sum_is_about_each_unit_caught():
    blast = action({"damage": "1 + 3 * target.is('undead')"}, burst=3)
    battle = staged([blast], creatures={"other": {"tags": ["undead"]}})
    forecasts = [o.action.forecast(battle, battle.units[HERO], o) for o in options_of(battle)]
    assert forecasts[0].dealt == pytest.approx(forecasts[1].harm)
    assert forecasts[0].harm < forecasts[1].harm
    use(battle, FOE)
    assert [unit.damage_taken for unit in battle.units] == [0, 0, 1, 4]


def test_each_repeat_counts_only_its_own_damage():
    battle = staged([action({"damage": 1}, {"damage": "damage"}, repeats=3)])
    use(battle, FOE)
    assert battle.units[FOE].damage_taken == 6


def test_a_free_action_that_pays_for_itself_comes_to_an_end():
    endless = own_action({"gain": "pool"}, cost=0, spend={"pool": 1})
    battle = staged([endless], creatures={"hero": {"resources": {"pool": 1}}})
    for _ in range(30):
        use(battle)
    assert not options_of(battle)


@every_system
def test_a_unit_in_another_form_feels_zones(system):
    cloud = action({"zone": {"effects": [{"condition": "hexed"}]}}, burst=0)
    battle = staged([own_action({"form": "bat"})], [cloud], system, creatures={"bat": {}})
    use(battle)
    use(battle, HERO, unit=FOE)
    battle.announce_move(battle.units[HERO], battle.units[HERO].position, "walk")
    assert "hexed" in names_on(battle, HERO)


def test_a_frail_form_does_not_heal():
    bat = {"hp": 2, "abilities": [own_action({"form": "hero"})]}
    battle = staged([own_action({"form": "bat"})], creatures={"bat": bat})
    for points in (1, 5, 13):
        battle.units[HERO].hp = points
        for _ in range(4):
            use(battle)
        assert battle.units[HERO].hp == points


@every_system
@pytest.mark.parametrize(("rest", "is_back"), [("none", False), ("long", True)])
def test_a_form_s_uses_wait_for_a_long_rest(system, rest, is_back):
    bat = {"abilities": [own_action({"temporary_health": 1}, name="shriek", uses=1)]}
    document = written([own_action({"form": "bat"})], system=system, creatures={"bat": bat})
    battle = None
    for encounter in day_of(document, rest):
        battle = batch_of(encounter).begin(0, False, battle)
        use(battle)
        is_ready = bool(options_of(battle, "shriek"))
        if is_ready:
            use(battle, name="shriek")
    assert is_ready == is_back


@every_system
def test_a_kill_objective_waits_for_one_who_will_rise(system):
    document = written([], [on("death", {"rise": 1, "rounds": 1}, uses=1)], system)
    document["sides"]["red"]["objectives"] = [{"kill": "foe"}]
    battle = batch_of(load(document).encounter).begin(0, False)
    while battle.round == 0:
        battle.advance()
    battle.set_status(battle.units[FOE], DEAD, "slain")
    while battle.units[FOE].has_fallen() and battle.end == ONGOING:
        battle.advance()
    assert battle.units[FOE].is_fighting()


def test_a_dismissed_flier_does_not_fall():
    call = own_action({"summon": "imp", "rounds": 1}, uses=1)
    battle = staged([call], creatures={"imp": {"speeds": {"fly": 8}}})
    use(battle)
    servant = battle.units[-1]
    servant.position = battle.board.at_altitude(servant.position, HIGH)
    assert battle.board.altitude(servant.position) == HIGH
    battle.wear_off(servant, servant.effects[0].serial)
    assert not must_fall(battle, servant)


def test_a_dismissed_summons_does_not_rise():
    imp = {"abilities": [on("death", {"rise": 1})]}
    call = own_action({"summon": "imp", "rounds": 1}, uses=1)
    battle = staged([call], creatures={"imp": imp})
    use(battle)
    servant = battle.units[-1]
    battle.wear_off(servant, servant.effects[0].serial)
    assert servant.is_gone()
    assert battle.awaited == [0, 0]


def test_one_turned_to_stone_does_not_rise():
    battle = staged([action({"condition": "stone"})], [on("death", {"rise": 1})])
    use(battle, FOE)
    assert battle.units[FOE].is_gone()


def test_nobody_waits_for_one_who_was_revived():
    friend = {"abilities": [on("death", {"rise": 1, "rounds": 5})]}
    revive = action({"heal": 3, "revives": True}, targets="ally")
    battle = staged([revive], creatures={"friend": friend})
    battle.set_status(battle.units[FRIEND], DOWN, "test")
    assert battle.awaited == [1, 0]
    use(battle, FRIEND)
    assert battle.awaited == [0, 0]


@pytest.mark.parametrize(
    "effect", [{"kill": True}, {"condition": "stone"}, {"drain": "max_health", "amount": 100}]
)
def test_a_kill_goes_to_whoever_made_it(effect):
    gloat = on("kill", {"temporary_health": 5})
    friend = {"abilities": [action({"damage": 1}), gloat]}
    battle = staged([action(effect), gloat], system="rhod", creatures={"friend": friend})
    use(battle, FOE, unit=FRIEND)
    use(battle, FOE)
    assert battle.units[FOE].has_fallen()
    assert (names_on(battle, HERO), names_on(battle, FRIEND)) == (["temporary_health"], [])


@every_system
@pytest.mark.parametrize(("rounds", "is_won"), [({"rounds": 1}, False), ({}, True)])
def test_only_lasting_control_of_the_last_foe_wins(system, rounds, is_won):
    battle = staged([action({"condition": "thrall", **rounds})], system=system)
    battle.set_status(battle.units[OTHER], DEAD, "slain")
    use(battle, FOE)
    assert battle.is_decided() == is_won
    while not is_won and battle.units[FOE].side == 0:
        battle.advance()
    assert battle.awaited == [0, 0]
    assert battle.is_decided() == is_won


def test_a_thrall_that_is_freed_bars_the_way_again():
    battle = staged(board={"kind": "grid", "map": ".....#......\n............\n.....#......"})
    hero, foe = battle.units[HERO], battle.units[FOE]
    battle.move(battle.units[OTHER], foe.position + 5, "walk")

    def passes():
        return any(foe.position in each.route for each in destinations(battle, hero, 12))

    battle.change_side(foe, 0)
    assert passes()
    battle.change_side(foe, 1)
    assert not passes()


def test_walking_into_a_foe_costs_movement():
    battle = staged()
    hero = battle.units[HERO]
    hero.movement = 12
    assert not walk(battle, hero, [battle.units[FOE].position])
    assert hero.movement == 10


def test_the_swallowed_are_carried_and_come_out_of_the_dead():
    battle = staged([action({"condition": "eaten"})])
    hero, foe = battle.units[HERO], battle.units[FOE]
    use(battle, FOE)
    battle.move(hero, hero.position - 2, "walk")
    assert battle.board.distance(hero.position, foe.position) == 1
    battle.set_status(hero, DEAD, "slain")
    assert names_on(battle, FOE) == []


def test_a_zone_s_effects_are_its_ability_s():
    zone = {"damage": 2, "effects": [{"condition": "hexed"}]}
    web = action({"zone": zone}, burst=0, tags=["magic"], concentration=True)
    battle = staged([web], system="rhod", creatures={"foe": {"immune": ["magic"]}})
    foe = battle.units[FOE]
    use(battle, FOE)
    battle.announce_move(foe, foe.position, "walk")
    assert foe.damage_taken == 0
    assert [(each.definition.name, each.source) for each in foe.effects] == [("hexed", HERO)]
    battle.set_status(battle.units[HERO], DEAD, "slain")
    assert names_on(battle, FOE) == []


def test_the_dead_keep_nothing_up():
    curse = on("death", {"condition": "hexed"}, burst=10, concentration=True)
    battle = staged([curse], system="rhod")
    battle.set_status(battle.units[HERO], DEAD, "slain")
    assert names_on(battle, FOE) == []


@every_system
def test_one_who_starts_defeated_is_not_counted_twice(system):
    battle = staged(system=system, starts={"other": {"conditions": ["stone"]}})
    assert battle.fighting == [2, 1]


OOZE = {"ooze": {"abilities": [own_action({"split": 2}, name="divide")]}}


@every_system
def test_a_form_can_split(system):
    battle = staged([own_action({"form": "ooze"})], system=system, creatures=OOZE)
    use(battle)
    use(battle, name="divide")
    assert battle.fighting == [3, 2]


def test_the_pieces_of_a_summons_go_with_it():
    call = own_action({"summon": "ooze", "ends_on": "source_falls"}, uses=1)
    battle = staged([call], creatures=OOZE)
    use(battle)
    use(battle, name="divide", unit=OTHER + 1)
    assert battle.fighting == [4, 2]
    battle.set_status(battle.units[HERO], DEAD, "slain")
    assert battle.fighting == [1, 2]


def test_an_attack_on_a_save_finds_its_weapon_in_any_case():
    save = {"roll": "fortitude", "difficulty": 0}
    lunge = action({"attack": "Blade", "outcome": "saved"}, save=save)
    battle = staged([lunge], system="rhod", creatures={"foe": {"fortitude": 40}})
    use(battle, FOE)
    assert battle.units[HERO].attacks == 1


def test_a_shape_declared_ahead_lapses_if_it_is_spent():
    battle = staged([action({"damage": 1}, burst=1, aim="point", uses=1)])
    option = options_of(battle)[0]
    assert option.action.perform(battle, battle.units[HERO], option)
    assert not option.action.perform(battle, battle.units[HERO], option)


def zone_of(effect):
    return {"own": [action({"zone": {"effects": [effect]}}, burst=1)]}


def hazard_of(effect):
    return {"hazards": [{"name": "curse", "trigger": "round", "effects": [effect]}]}


def each_turn(effect):
    return {"conditions": {"sore": {"each_turn": [effect]}}}


LEVELS = {"spend": [{"pool": 1}, {"pool": 2}]}
IDLE = [
    (zone_of({"damage": 1, "upcast": 1}), "no levels"),
    (zone_of({"damage": 1, "outcome": "saved"}), "no 'save'"),
    (zone_of({"condition": "hexed", "save_ends": "turn_end"}), "no 'save'"),
    (hazard_of({"damage": 1, "outcome": "missed"}), "no attack"),
    (hazard_of({"heal": 1, "revives": True}), "who are up"),
    (hazard_of({"pull": 2}), "centre"),
    (hazard_of({"condition": "thrall"}), "laid by a unit"),
    (each_turn({"damage": 1, "when": "melee"}), "no attack"),
    ({"starts": {"foe": {"conditions": ["eaten"]}}}, "laid by a unit"),
    ({"own": [action({"damage": 1, "when": "critical"}, attack={})]}, "use 'outcome'"),
    ({"own": [action({"condition": "stone", "rounds": 2})]}, "stays down"),
    ({"own": [on("aura", {"teleport": 2, "to": "target"}, burst=2)]}, "cannot move its owner"),
    ({"own": [action({"damage": 1}, save={"roll": "will", "difficulty": "damage"})]}, "no damage"),
    (
        {"own": [action({"modifier": "defence", "amount": 1, "upcast": "1d4"}, **LEVELS)]},
        "dice can be added only",
    ),
]


@pytest.mark.parametrize(("keys", "fix"), IDLE)
def test_a_key_that_would_do_nothing_is_refused(keys, fix):
    assert fix in refusal(**keys)


def test_a_summons_whose_price_returns_needs_uses():
    call = own_action({"summon": "friend"}, spend={"pool": 1})
    hero = {"resources": {"pool": {"max": 1, "returns": "turn_start"}}}
    assert "number of uses" in refusal([call], creatures={"hero": hero})
    load(written([call | {"uses": 3}], creatures={"hero": hero}))


def test_an_area_s_sum_reads_as_about_each_unit_caught():
    scenario = load(written([action({"damage": "4 * target.health"}, burst=3)]))
    idiom = Idiom(scenario.encounter.rules.mechanics, "yards", {})
    text = describe_ability(scenario.file.creatures["hero"].abilities[0], idiom)
    assert "each target takes damage equal to 4 times that target's share" in text


@pytest.mark.parametrize("system", ["rhod", "shroud", "winterdawn"])
def test_a_replay_does_not_tell_the_initiative_of_reserves(system, tmp_path):
    call = own_action({"summon": "friend", "count": 2}, uses=1)
    document = written([call], system=system, max_rounds=1, conditions={})
    (tmp_path / "fight.json").write_text(json.dumps(document))
    affray.run(tmp_path / "fight.json", battles=1, out=tmp_path / "run")
    replay = affray.replay(tmp_path / "run")
    assert "hero/friend#1" in replay.events["actor"].to_pylist()
    assert "hero rolls initiative" in replay.text
    assert "hero/friend" not in replay.text.partition("Round 1")[0]


@every_system
def test_one_whose_form_ended_while_it_was_down_changes_back(system):
    battle = staged(
        [own_action({"form": "bat", "rounds": 9})], system=system, creatures={"bat": {}}
    )
    hero = battle.units[HERO]
    use(battle)
    battle.set_status(hero, DEAD, "slain")
    battle.lift(hero, TRANSFORMED)
    raise_up(battle, hero, hero, "test", 1.0, 0)
    signal(TURN_STARTS, battle, hero)
    assert battle.template_of(hero).name == "hero"
