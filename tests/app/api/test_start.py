"""A battle that is stepped through, cloned and searched."""

import gc
import pickle
import random
import runpy
import weakref
from copy import deepcopy

import heroes_table
import pytest
import rhod_table
from paths import ROOT
from tabletop import HALL, scenario

import affray
from affray.agents.loading.built_in import built_in
from affray.conformance.watching import state
from affray.rules import NAMES

FIGHTS = [f"{name}-arena" for name in NAMES]
DAY = "rhod-barrow-day"
BASIC, TACTICIAN = built_in("basic"), built_in("tactician")


def anything(battle, rng):
    battle.step(rng.randrange(len(battle.decision.options())))


def ending(battle):
    battle.play_out("basic")
    return state(battle._progress.battle)


def seen(battle):
    decision = battle.decision
    units = [(unit.health(), unit.status, unit.resources()) for unit in decision.battle.units]
    return decision.round, decision.kind, decision.unit.index, decision.unit.cell, units


@pytest.mark.parametrize("fight", [*FIGHTS, DAY])
def test_stepping_plays_the_battle_that_a_run_does(fight):
    battle = affray.start(fight, 3, battle=1)
    sides = affray.check(fight).units["side"].to_pylist()
    rows = affray.run(fight, 2, seed=3, jobs=1, agents=dict.fromkeys(sides, "basic")).battles
    assert (battle.is_over, battle.winner) == (False, None)
    while not battle.is_over:
        battle.step(BASIC.choose(battle.decision))
    last = rows.to_pylist()[-1]
    assert (battle.winner, battle.round, battle.decision) == (last["winner"], last["rounds"], None)


@pytest.mark.parametrize("fight", FIGHTS)
def test_a_clone_of_a_clone_waits_at_the_same_decision(fight):
    battle, rng = affray.start(fight, 1), random.Random(1)
    for seed in range(120):
        if battle.is_over:
            break
        before, twin = seen(battle), battle.clone(seed)
        assert seen(twin) == before
        twin.step(rng.choice(battle.decision.options()))
        assert seen(battle) == before
        battle = twin


@pytest.mark.parametrize("fight", [*FIGHTS, DAY])
def test_a_deep_copy_is_an_exact_twin(fight):
    foes = affray.start(fight).sides[-1]
    battle, rng = affray.start(fight, 2, agents={foes: "tactician"}), random.Random(2)
    for seed in range(8):
        battle = battle.clone(seed) if seed == 4 else battle
        anything(battle, rng)
    assert battle.side != foes
    assert ending(deepcopy(battle)) == ending(battle)


def test_a_clone_s_dice_come_from_its_own_seed():
    duel = scenario(
        "heroes3d6",
        HALL,
        red={"ann": (heroes_table.hero(), "hall")},
        blue={"bob": (heroes_table.hero(), "hall")},
    )

    def futures(seed, secretly):
        battle = affray.start(duel, seed)
        first = battle.side
        while battle.side == first:
            battle.step(secretly(battle.decision))
        return [ending(battle.clone(future)) for future in range(5)]

    endings = futures(1, BASIC.choose)
    assert len(set(map(repr, endings))) > 1
    assert endings == futures(1, lambda decision: decision.options()[0])


def test_a_clone_knows_only_where_a_hidden_foe_was_last_seen():
    class Sneak(affray.Agent):
        def choose(self, decision):
            hiding = [each for each in decision.options() if each.name == "hide"]
            if not decision.unit.is_hidden():
                return hiding[0] if hiding else decision.options()[0]
            return decision.move_to(decision.cell_at([0, 2])) or decision.options()[0]

    board = {"kind": "grid", "map": ".#....\n.#....\n.#....\n......"}
    red = {"ann": (rhod_table.fighter(dexterity=60), [0, 0])}
    blue = {"bob": (rhod_table.fighter(), [5, 0])}
    battle = affray.start(scenario("rhod", board, red=red, blue=blue), 1, agents={"red": Sneak()})
    while (ann := battle.decision.battle.units[0]).cell == 0:
        battle.step(0)
    assert ann.is_hidden()
    assert battle.clone(1).decision.battle.units[0].cell == 0


class Looking(affray.Agent):
    """Plays as `basic` does, after playing a clone out."""

    def choose(self, decision):
        twin = decision.clone()
        assert (twin.decision.unit.index, twin.round) == (decision.unit.index, decision.round)
        assert twin.play_out("basic") in [*twin.sides, None]
        return BASIC.choose(decision)


class Plain(affray.Agent):
    def choose(self, decision):
        return BASIC.choose(decision)


def test_an_agent_s_clones_change_nothing_in_a_run():
    def units(agent):
        run = affray.run("terra-arena", 2, seed=1, jobs=1, agents={"red": agent, "blue": "basic"})
        return run.units.drop_columns("agent").to_pylist()

    assert units(Looking()) == units(Plain())


def test_mistakes_are_named():
    battle = affray.start("terra-arena", 1)
    earlier = battle.decision
    stale = earlier.options()[0]
    battle.step(0)
    for wrong in (stale, 99, -1, "attack"):
        with pytest.raises(affray.InputError, match="not an option of this decision"):
            battle.step(wrong)
    with pytest.raises(RuntimeError, match="has been made"):
        earlier.clone(1)
    with pytest.raises(affray.InputError, match="seed: write a whole number"):
        battle.clone(0.5)
    with pytest.raises(affray.InputError, match="did you mean 'basic'"):
        battle.play_out("basik")
    with pytest.raises(TypeError, match="cannot be pickled"):
        pickle.dumps(battle)
    battle.play_out()
    with pytest.raises(RuntimeError, match="is over"):
        battle.step(0)


def test_an_abandoned_clone_is_freed_without_the_collector():
    gc.disable()
    try:
        twin = affray.start("terra-arena", 1).clone(1)
        suspended = weakref.ref(twin._play)
        del twin
        assert suspended() is None
    finally:
        gc.enable()


def test_the_example_of_a_tree_search_plays():
    path = ROOT / "examples" / "mcts.py"
    mcts = runpy.run_path(str(path))["Mcts"](simulations=4)
    battle = affray.start("shroud-arena", 1, agents={"blue": "basic"})
    while not battle.is_over:
        battle.step(mcts.choose(battle.decision))
    assert battle.round > 1
    assert len(path.read_text().splitlines()) < 100
