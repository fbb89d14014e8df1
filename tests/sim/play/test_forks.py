import heroes_table
import pytest
import rhod_table
from tabletop import HALL, scenario

from affray.agents.loading.built_in import built_in
from affray.conformance.watching import play, state
from affray.scenarios.loading import load
from affray.sim.core.decisions import FunctionAgent
from affray.sim.core.options import END_TURN, Option
from affray.sim.play.batch import Batch
from affray.sim.play.forks import fork

BASIC, RANDOM = built_in("basic"), built_in("random")
HEROES = load(
    scenario(
        "heroes3d6",
        HALL,
        red={"ann": (heroes_table.hero(), "hall")},
        blue={"bob": (heroes_table.hero(), "hall")},
    )
).encounter


def futures_seen_by_bob(encounter, ann, seed=0, number=0, prepare=None):
    """How five forks of Bob's first decision end."""
    endings = []

    def look(decision):
        for future in range(0 if endings else 5):
            twin = fork(decision, decision.options()[0], [RANDOM, RANDOM], future)
            twin.run()
            endings.append(state(twin))
        return BASIC.choose(decision)

    battle = Batch(encounter, [ann, FunctionAgent("bob", look, forks=True)], seed).begin(
        number, False
    )
    if prepare:
        prepare(battle)
    battle.run()
    return endings


def test_forks_differ_by_their_future_and_know_nothing_of_the_real_dice():
    endings = futures_seen_by_bob(HEROES, BASIC, seed=1)
    assert len({repr(ending) for ending in endings}) > 1
    assert endings == futures_seen_by_bob(HEROES, BASIC, seed=2, number=7)


def test_forks_know_nothing_of_the_enemy_s_secret_declarations():
    idle = FunctionAgent("idle", lambda decision: decision.options()[0])
    assert futures_seen_by_bob(HEROES, BASIC) == futures_seen_by_bob(HEROES, idle)


def test_forks_know_only_where_a_hidden_foe_was_last_seen():
    red, blue = (
        {"ann": (rhod_table.fighter(), [0, 0])},
        {"bob": (rhod_table.fighter(dexterity=60), [5, 2])},
    )
    encounter = load(
        scenario("rhod", rhod_table.FLOOR, red=red, blue=blue) | {"max_rounds": 3}
    ).encounter

    def hide_ann_at(cell):
        def prepare(battle):
            battle.units[0].last_seen, battle.units[0].position = 0, cell

        return prepare

    assert futures_seen_by_bob(encounter, BASIC, prepare=hide_ann_at(11)) == futures_seen_by_bob(
        encounter, BASIC, prepare=hide_ann_at(50)
    )


def test_forking_needs_an_agent_that_asked_for_snapshots():
    agent = FunctionAgent(
        "hasty", lambda decision: fork(decision, decision.options()[0], [RANDOM] * 2, 0)
    )
    with pytest.raises(ValueError, match="forks=True"):
        play(HEROES, agent)


def test_an_option_that_was_not_offered_is_refused():
    with pytest.raises(ValueError, match=r"agent 'cheat' chose .* not offered"):
        play(HEROES, FunctionAgent("cheat", lambda decision: Option(END_TURN, 0)))
