"""Abilities and defences as people type them: the same fight, or a message that names the cause."""

import pytest

import affray
from affray.scenarios.loading import load

PIPE = {"name": "pipe", "ap": 3, "to_hit": 5, "damage": "1d8", "damage_type": "bludgeoning"}
BODY = {"vitality": 30, "ap": 6, "weapons": [PIPE]}
SAVE = {"roll": "will", "difficulty": 14}


def fight(keys):
    return {
        "system": "rhod",
        "max_rounds": 3,
        "board": {"kind": "grid", "size": [3, 1]},
        "creatures": {"it": BODY | keys, "foe": BODY},
        "sides": {
            "it": {"units": {"it": {"at": [0, 0], "agent": "basic"}}},
            "foe": {"units": {"foe": {"at": [1, 0], "agent": "basic"}}},
        },
    }


def ability(**keys):
    return {"abilities": [{"name": "x", "trigger": "hit", "effects": [{"damage": 3}]} | keys]}


def effect(**keys):
    return ability(effects=[keys])


def mode(keys):
    return {"weapons": [PIPE | {"modes": [{"name": "swing"} | keys]}]}


def rows(keys):
    return affray.run(fight(keys), 4, seed=1, jobs=1).units.to_pylist()


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        (ability(save={"roll": "Will", "difficulty": "DC 14"}), ability(save=SAVE)),
        (ability(recharge="5\N{EN DASH}6"), ability(recharge=5)),
        (ability(effects={"Damage": 3}), ability()),
        (ability(when="Melee AND Damage > 3"), ability(when="melee and damage > 3")),
        (ability(when="weapon == \u2018pipe\u2019"), ability()),
        (effect(damage="Damage / 2", on="Target"), effect(damage="damage / 2")),
        ({"immune": "Fire, Bludgeoning"}, {"immune": ["fire", "bludgeoning"]}),
        ({"resist": ["fire, bludgeoning"]}, {"resist": ["fire", "bludgeoning"]}),
        (
            ability(trigger="would_miss", effects=[{"change_roll": "Re-roll"}]),
            ability(trigger="would_miss", effects=[{"change_roll": "reroll"}]),
        ),
        (
            ability(spend={"ink": 1}) | {"resources": {"Ink": 2.0}},
            ability(spend={"ink": 1}) | {"resources": {"ink": 2}},
        ),
        (mode({"AP": "2"}), mode({"ap": 2})),
    ],
)
def test_another_way_of_typing_gives_the_same_fight(typed, clean):
    assert rows(typed) == rows(clean)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (
            {"resist": [{"except": "silver"}]},
            "resist.0.except: unknown key; did you mean 'unless'?",
        ),
        ({"resist": {"fire": 5}}, "resist.0.fire: unknown key; use one of: type, unless"),
        ({"resist": [3]}, "resist.0: write text in quotes, not 3"),
        ({"immunities": ["fire"]}, "did you mean 'immune'?"),
        (ability(concentration={"roll": "will", "dc": 3}), "concentration.dc: unknown key; did"),
        (ability(concentration="maybe"), "concentration: write true or false, not 'maybe'"),
        (ability(range="30 ft"), "in the system's own unit"),
        (ability(save="will"), "its keys are roll, difficulty, halves"),
        (ability(save=SAVE | {"half": True}), "`halves = true`"),
        (ability(burst=10, targets="all"), "write 'everyone', or 'foes'"),
        (ability(when="damage_type = 'fire'"), "compare with ==, not ="),
        (ability(when="self.health < 50%"), "write a share as 0.5"),
        (ability(when="melee && critical"), "as words"),
        (effect(damage="half"), '"damage / 2"'),
        (effect(damage=1, condition="dazed"), "one of 'damage' and 'condition'"),
        (effect(damage=1, outcome="failure"), "did you mean 'failed'"),
        (effect(damage=1, save=SAVE), "belongs to the ability"),
        (effect(condition="dazed", save_ends=True), "not true; use one of: turn_end"),
    ],
)
def test_a_mistake_gets_one_message_with_its_fix(keys, message):
    with pytest.raises(affray.InputError) as caught:
        load(fight(keys))
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("keys", "warning"),
    [
        (ability(save=SAVE | {"halves": True}, effects=[{"push": 5}]), "only damage is halved"),
        (ability(trigger="action"), "this harms its owner"),
        (ability(trigger="hurt", when="damage_type == 'fire'") | {"immune": "fire"}, "'struck'"),
        (effect(push=2), "push: this is less than a cell"),
        (effect(drain="strength", amount=-2), "without the minus"),
        (effect(modifier="attack", amount=0), "this is 0"),
        ({"senses": {"darkvision": 2}}, "darkvision: this is less than a cell"),
        ({"immune": "Frightened"}, "did you mean 'fear'?"),
        ({"immune": "lightning"}, "did you mean 'electric'?"),
        ({"resist": "nonmagical"}, 'unless = "magic"'),
    ],
)
def test_what_would_come_to_nothing_is_doubted(keys, warning):
    (found,) = load(fight(keys)).warnings
    assert warning in str(found)


@pytest.mark.parametrize(
    "keys", [ability(trigger="action", targets="self"), effect(modifier="attack", amount=-2)]
)
def test_what_is_meant_is_not_doubted(keys):
    assert not load(fight(keys)).warnings


def test_a_card_keeps_an_exception_to_its_own_entry():
    resist = ["necrotic", {"type": ["piercing", "slashing"], "unless": "magic"}]
    card = affray.show(fight({"resist": resist} | effect(attack="pipe", count=2)), "it")
    assert "from necrotic, and from piercing and slashing (unless it is magic)" in str(card)
    assert "with its pipe twice" in str(card)
