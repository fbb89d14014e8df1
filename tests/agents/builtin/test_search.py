import heroes_table
import pytest
import rhod_table
from tabletop import HALL, scenario
from watching import battles, events_of

from affray.agents.loading.built_in import built_in
from affray.scenarios.loading import load
from affray.sim.core.decisions import ACTION, FunctionAgent
from affray.sim.core.options import PASS
from affray.sim.dice.streams import Dice, Key
from affray.sim.play.batch import Batch

BASIC = built_in("basic")
HEROES = scenario(
    "heroes3d6",
    HALL,
    red={"ann": (heroes_table.hero(), "hall")},
    blue={"bob": (heroes_table.hero(), "hall")},
)
HIDING = scenario(
    "rhod",
    rhod_table.FLOOR,
    red={"ann": (rhod_table.fighter(), [0, 0]), "amy": (rhod_table.fighter(), [4, 2])},
    blue={"bob": (rhod_table.fighter(dexterity=18), [3, 2])},
)


class Seen(Exception):
    pass


def bob_s_thoughts(
    document, ann=BASIC, prepare=lambda battle: None, just_before=lambda battle: None
):
    """All that search notes about Bob's first action, and what it chooses."""
    search = built_in("search", {"rollouts": 24})

    def look(decision):
        if decision.kind != ACTION:
            return BASIC.choose(decision)
        just_before(decision.battle)
        decision.notes = []
        chosen = search.choose(decision)
        raise Seen(repr(chosen), [(repr(n.option), n.score, n.remark) for n in decision.notes])

    encounter = load(document).encounter
    agents = [ann] * (len(encounter.slots) - 1) + [FunctionAgent("bob", look, forks=True)]
    battle = Batch(encounter, agents, 1).begin(0, False)
    prepare(battle)
    with pytest.raises(Seen) as seen:
        battle.run()
    assert any(score for _, score, _ in seen.value.args[1]), "it rolled nothing out"
    return seen.value.args


def test_it_cannot_see_future_dice():
    def other_dice(battle):
        battle.dice = Dice(Key("another future"), 0, battle.encounter.owners)

    def other_whims(battle):
        battle.agent_rng = Dice(Key("another mind"), 0, battle.encounter.owners)

    assert bob_s_thoughts(HEROES, prepare=other_dice) == bob_s_thoughts(HEROES)
    assert bob_s_thoughts(HEROES, prepare=other_whims) != bob_s_thoughts(HEROES)


def test_it_cannot_see_secret_declarations():
    idle = FunctionAgent("idle", lambda decision: decision.options()[0])
    assert bob_s_thoughts(HEROES, idle) == bob_s_thoughts(HEROES)


def test_it_cannot_see_a_hidden_foe():
    idle = FunctionAgent("idle", lambda decision: decision.options()[0])

    def hide_ann_at(cell):
        def prepare(battle):
            battle.units[0].last_seen, battle.units[0].position = 0, cell

        return prepare

    assert bob_s_thoughts(HIDING, idle, hide_ann_at(1)) == bob_s_thoughts(
        HIDING, idle, hide_ann_at(50)
    )


def test_with_no_rollouts_it_is_the_tactician_and_with_some_it_repeats():
    assert list(battles(HEROES, 3, red="search(rollouts=0)")) == list(battles(HEROES, 3))
    assert list(battles(HEROES, red="search(rollouts=16)")) == list(
        battles(HEROES, red="search(rollouts=16)")
    )


def test_it_overrules_the_tactician_where_the_future_shows_better():
    """Forecasts cannot see that killing the egg hatches a monster."""
    axe = {"name": "axe", "damage": 5, "bonus": 9}
    hatch = {"name": "hatch", "trigger": "death", "effects": [{"summon": "monster"}]}
    body = {"ac": 3, "sw": 9, "weapons": [axe | {"damage": 1}]}
    blue = {
        "egg": (body | {"hp": 1, "abilities": [hatch]}, "hall"),
        "bob": (body | {"hp": 10}, "hall"),
    }
    document = scenario(
        "shroud", HALL, red={"ann": (body | {"hp": 30, "weapons": [axe]}, "hall")}, blue=blue
    )
    document["creatures"]["monster"] = body | {"hp": 10, "weapons": [axe | {"damage": 8}]}

    def first_target(agent):
        return events_of(next(battles(document, red=agent, blue="basic")), "ann", "attack")[0][
            "target"
        ]

    assert (first_target("tactician"), first_target("search")) == ("egg", "bob")


def guided_thoughts(prefer, **settings):
    """What search notes of Bob's first action, when its guide scores options by `prefer`."""
    asked = []

    def guide(decision):
        asked.append(decision)
        options = [each for option in decision.options() for each in decision.follow_ups(option)]
        for option in options:
            decision.note(option, prefer(option))
        decision.battle.turn_plan = "the guide's"
        return max(options, key=prefer)

    search = built_in("search", settings, guide=FunctionAgent("guide", guide))

    def look(decision):
        if decision.kind != ACTION:
            return BASIC.choose(decision)
        decision.notes = []
        raise Seen(search.choose(decision), decision.notes, decision.battle.turn_plan)

    body = {"hp": 6, "ac": 3, "sw": 9, "weapons": [{"name": "axe", "damage": 6, "bonus": 9}]}
    document = scenario("shroud", HALL, red={"ann": (body, "hall")}, blue={"bob": (body, "hall")})
    idle = FunctionAgent("idle", lambda decision: decision.find(PASS) or decision.options()[0])
    agents = [idle, FunctionAgent("bob", look, forks=True)]
    with pytest.raises(Seen) as seen:
        Batch(load(document).encounter, agents, 1).begin(0, False).run()
    assert len(asked) == 1
    return seen.value.args


def test_the_tactician_s_choice_is_always_tried_and_overrules_a_poor_guide():
    def prefer(option):
        return 20.0 if option.action.tags & PASS else -20.0 * (option.name == "attack")

    chosen, (usual, rival), plan = guided_thoughts(prefer, candidates=2)
    assert (usual.option.action.tags & PASS, usual.remark) == (PASS, "the policy's choice")
    assert rival.remark.startswith("the tactician's choice, standard error")
    assert (chosen, chosen.name, plan) == (rival.option, "attack", None)


def test_a_guide_that_stands_keeps_its_plan_and_its_next_best_are_the_rivals():
    def prefer(option):
        return -50.0 if option.name == "attack" else -80.0 if option.action.tags & PASS else -90.0

    chosen, (usual, rival), plan = guided_thoughts(prefer, candidates=2)
    assert (usual.option, usual.remark) == (chosen, "the policy's choice, and the tactician's")
    assert rival.option.action.tags & PASS
    assert plan == "the guide's"
