"""What every system must do on every board, under random play."""

from collections import defaultdict
from math import sqrt

import pytest
from any_system import (
    BOARDS,
    against_the_party,
    bundled,
    fields,
    play,
    scenarios,
    shipped,
    state,
    story,
)
from engines import IS_COMPILED, slow
from hypothesis import given, settings
from hypothesis import strategies as st

from affray import rules
from affray.agents.built_in import built_in
from affray.scenarios.files import bundled_names
from affray.scenarios.loading import load
from affray.sim.decisions import ACTION, EFFECT, REACTION, FunctionAgent
from affray.sim.dice import Dice, Key
from affray.sim.endings import ONGOING
from affray.sim.forks import exact_fork, fork
from affray.sim.options import APPROACH, ATTACK, MOVE, OPPORTUNITY, PASS, PLAIN, PREPARE
from affray.sim.placement import forget_hidden_foes
from affray.sim.threats import work_out

RANDOM = built_in("random")
every_system = pytest.mark.parametrize("system", rules.NAMES)
every_board = pytest.mark.parametrize("kind", BOARDS)


def examples(count):
    """The compiled engine has time for more."""
    return count if IS_COMPILED else max(2, count // 5)


def watching(look, forks=False, agent=RANDOM):
    """Plays as `agent` does, and shows each choice to `look` first."""

    def choose(decision):
        option = agent.choose(decision)
        look(decision, option)
        return option

    return FunctionAgent("watching", choose, forks)


def drawn_encounter(data, system, kind):
    return load(data.draw(scenarios(system, kind))).encounter


def shortened(document, rounds):
    encounter = load(document).encounter
    encounter.max_rounds = rounds
    return encounter


def assert_sound(battle):
    for unit in battle.units:
        assert min(unit.resources().values()) >= 0, unit.resources()
        assert 0 <= unit.health() <= 1
        assert not battle.board.ground(unit.cell).blocked
    sides = range(len(battle.fighting))
    assert battle.fighting == [
        sum(u.side == side and u.is_fighting() for u in battle.units) for side in sides
    ]


def assert_legal(decision, option):
    battle, unit = decision.battle, decision.unit
    board = battle.board
    assert (
        0
        <= option.cost
        <= (unit.reaction_points if decision.kind == REACTION else unit.action_points)
        or option.cost == 0
    )
    tags = option.action.tags
    if option.target >= 0 and not tags & MOVE:
        target = battle.units[option.target]
        assert not target.is_hidden_from(unit.side)
        if tags & ATTACK:
            assert target.is_active()
            assert tags & PREPARE or board.sees(unit.cell, target.cell)
    if tags & MOVE and option.route:
        seen = [
            u
            for u in battle.units
            if u.is_active() and u.index != unit.index and not u.is_hidden_from(unit.side)
        ]
        for cell, onward in zip([unit.cell, *option.route], option.route, strict=False):
            assert onward in board.cells[cell].neighbours
            assert battle.router.shared or all(
                u.cell != onward or u.side == unit.side for u in seen
            )
        assert battle.router.shared or all(u.cell != option.destination for u in seen)


def assert_plays_soundly(encounter):
    def look(decision, chosen):
        battle = decision.battle
        assert_sound(battle)
        if decision.kind == ACTION and not battle.router.shared:
            cells = [unit.cell for unit in battle.units if unit.is_active()]
            assert len(set(cells)) == len(cells)
        for option in decision.options():
            assert decision.follow_ups(option)
            for follow_up in decision.follow_ups(option):
                assert_legal(decision, follow_up)
        forecast = decision.forecast(chosen)
        assert all(-1e-9 <= chance <= 1 + 1e-9 for chance in (forecast.chance, forecast.finish))
        assert forecast.harm <= 1 + 1e-9

    battle = play(encounter, watching(look))
    assert_sound(battle)
    assert battle.end != ONGOING
    assert battle.round <= encounter.max_rounds
    assert story(battle) == story(play(encounter, RANDOM)), "looking at options changed the battle"


@every_system
@every_board
@settings(max_examples=examples(20))
@given(data=st.data())
def test_battles_end_with_legal_options_and_no_negative_resource(system, kind, data):
    assert_plays_soundly(drawn_encounter(data, system, kind))


@slow
@every_system
@every_board
def test_every_creature_of_the_bestiary_conforms(system, kind):
    for creature in shipped(system)["creatures"]:
        encounter = load(against_the_party(system, creature, kind)).encounter
        assert_plays_soundly(encounter)
        assert_forks_soundly(encounter, 60)


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_encounter_conforms(name):
    scenario = load(name)
    assert scenario.warnings == []
    for encounter in scenario.encounters:
        encounter.max_rounds = 8
        assert_plays_soundly(encounter)
        assert_forks_soundly(encounter, 60)


@every_system
@every_board
@settings(max_examples=examples(10))
@given(data=st.data())
def test_what_an_agent_finds_is_among_the_options(system, kind, data):
    def look(decision, chosen):
        offered = [
            repr(then) for option in decision.options() for then in decision.follow_ups(option)
        ]
        for unit in decision.battle.units if decision.kind == ACTION else ():
            for tags in (PLAIN | ATTACK, PLAIN | APPROACH):
                found = decision.find(tags, unit)
                assert found is None or repr(found) in offered
        assert repr(chosen) in offered

    play(drawn_encounter(data, system, kind), watching(look, agent=built_in("basic")))


def assert_forks_soundly(encounter, every):
    stand_ins = [RANDOM] * len(encounter.slots)
    asked, endings = [], []

    def look(decision, chosen):
        asked.append(decision.kind)
        if len(asked) % every == 1:
            before = state(decision.battle)
            twin = exact_fork(decision, chosen, stand_ins)
            twin.run()
            endings.append(state(twin))
            guess = fork(decision, decision.options()[-1], stand_ins, len(asked))
            guess.run()
            assert_sound(guess)
            assert state(decision.battle) == before

    battle = play(encounter, watching(look, forks=True))
    assert story(battle) == story(play(encounter, RANDOM))
    assert endings == [state(battle)] * len(endings)


@every_system
@every_board
@settings(max_examples=examples(8))
@given(data=st.data(), every=st.integers(7, 15))
def test_forks_leave_the_parent_alone_and_the_same_dice_end_the_same_way(system, kind, data, every):
    assert_forks_soundly(drawn_encounter(data, system, kind), every)


@every_system
@every_board
@settings(max_examples=examples(10))
@given(data=st.data())
def test_the_order_of_sides_in_the_file_changes_nothing(system, kind, data):
    def by_name(document):
        encounter = load(document).encounter
        battle = play(encounter, built_in("basic"))
        units = zip(encounter.slots, battle.units, strict=True)
        return {
            slot.name: (unit.status, unit.cell, unit.damage_taken, unit.attacks)
            for slot, unit in units
        }

    document = data.draw(scenarios(system, kind))
    assert by_name(document) == by_name(
        document | {"sides": dict(reversed(document["sides"].items()))}
    )


def assert_threats_are_remembered_rightly(encounter):
    def look(decision, chosen):
        battle = decision.battle
        for foe in battle.units:
            for pair in ((decision.unit, foe), (foe, decision.unit)):
                if foe.side != decision.unit.side and pair[1].is_active():
                    assert battle.threat(*pair) == work_out(battle, *pair)

    for number in range(2):
        play(encounter, watching(look), number=number)


@every_system
@every_board
@settings(max_examples=examples(12))
@given(data=st.data())
def test_a_remembered_threat_is_the_one_that_would_be_worked_out(system, kind, data):
    assert_threats_are_remembered_rightly(drawn_encounter(data, system, kind))


@every_system
def test_a_clone_has_every_field(system):
    def look(decision, chosen):
        for unit in decision.battle.units:
            assert fields(unit.clone()) == fields(unit)

    for document in bundled(system):
        play(shortened(document, 4), watching(look))


def as_forecasts_assume(decision):
    if decision.kind == EFFECT:
        return max(decision.options(), key=lambda option: decision.forecast(option).worth())
    return decision.find(OPPORTUNITY) or decision.options()[0]


def try_out(decision, option, number):
    """Play an option at once on fresh dice, and return its success, harm, finish and risk."""
    trial = decision.battle.clone()
    trial.agents = [FunctionAgent("plain", as_forecasts_assume)] * len(trial.units)
    trial.dice = Dice(Key("trial"), number, trial.encounter.owners)
    forget_hidden_foes(trial, decision.unit.side)
    unit = trial.units[decision.unit.index] = decision.unit.clone()
    unit.action_points -= option.cost
    target = trial.units[option.target]
    own, foe_s = unit.staying_power(), target.staying_power()
    success = option.action.perform(trial, unit, option)
    is_foe = option.target >= 0 and target.side != unit.side and not option.action.tags & MOVE
    return {
        "chance": float(success),
        "harm": foe_s - target.staying_power() if is_foe else 0,
        "finish": float(is_foe and target.staying_power() == 0),
        "risk": max(0, own - unit.staying_power())
        if not option.action.tags & MOVE
        else own - unit.staying_power(),
    }


@every_system
@every_board
def test_forecasts_match_observed_frequencies(system, kind):
    errors = defaultdict(list)

    def look(decision, chosen):
        battle = decision.battle
        if decision.kind != ACTION:
            return
        for option in decision.options():
            option = decision.follow_ups(option)[0]
            tags = option.action.tags
            if tags & PASS or (tags & MOVE and any(unit.is_hidden() for unit in battle.units)):
                continue
            if len(errors[option.name, "chance"]) >= 1200:
                continue
            forecast = decision.forecast(option)
            is_sure = forecast.chance in (0, 1) and forecast.risk == forecast.harm == 0
            for _ in range(1 if is_sure else 12):
                observed = try_out(decision, option, len(errors[option.name, "chance"]))
                for figure, value in observed.items():
                    errors[option.name, figure].append(value - getattr(forecast, figure))

    @settings(max_examples=12)
    @given(scenarios(system, kind))
    def gather(document):
        play(load(document | {"max_rounds": 3}).encounter, watching(look))

    gather()
    assert len(errors["attack", "harm"]) > 200
    for what, misses in errors.items():
        # Two observations' worth of slack covers outcomes too rare to have been seen.
        allowed = 4 * sqrt(sum(miss**2 for miss in misses)) + 2
        assert abs(sum(misses)) <= allowed, (what, len(misses), sum(misses) / len(misses))


@slow
@every_system
def test_random_play_of_the_bundled_scenarios_reaches_every_action(system):
    offered, taken = set(), set()

    def look(decision, chosen):
        offered.update(action.name for action in decision.menu)
        offered.update(option.name for option in decision.options())
        taken.add(chosen.name)

    encounters = [shortened(document, 8) for document in bundled(system)]
    for number in range(200):
        for encounter in encounters:
            play(encounter, watching(look), number=number)
        if offered == taken:
            break
    assert sorted(offered - taken) == []
