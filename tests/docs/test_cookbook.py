"""Every example of the cookbook does what it is there to show, in every system."""

import pytest
from engines import slow_but_for
from recipes import RECIPES, fight
from watching import battles

import affray
from affray import rules

# For each example, events that must happen: a kind, then the name, detail or outcome that it has.
SHOWN = {
    1: ["effect immune", "effect resistant", "effect vulnerable"],
    2: [],
    3: ["ability smite"],
    4: ["effect venom"],
    5: ["heal feed"],
    6: ["attack repeater (volley)"],
    7: ["attack darts"],
    8: ["ability maul", "attack claws"],
    9: ["condition asleep", "condition charmed"],
    10: ["effect reeling", "action break_free"],
    11: ["status stone"],
    12: ["side red"],
    13: ["drain max_health"],
    14: ["heal drink"],
    15: ["drain armour", "condition damaged blade"],
    16: ["heal grim will", "status undying"],
    17: ["effect splits"],
    18: ["resource heads", "ability regrow"],
    19: ["place bat"],
    20: ["roll number_summoned", "status dismissed"],
    21: ["move pulled", "move teleported", "ability change places"],
    22: ["condition gripped", "effect gulped"],
    23: ["move fly"],
    24: ["ability gore"],
    25: ["shape lightning"],
    26: ["zone wall of fire"],
    27: ["condition temporary_health"],
    28: ["ability scorch (level 2)", "ability ward"],
    29: ["effect concentrating on hex"],
    30: ["roll parry", "condition shield spell", "ability step in", "lapse countered"],
    31: ["ability swipe", "ability wing beat"],
    32: ["roll blessed", "ability luck", "ability legendary resistance"],
    33: ["ability vent steam", "ability piston", "ability mend"],
    34: ["status scream", "condition steadied"],
    35: ["condition shadowed"],
    36: ["ability heated body"],
}
MOST_BATTLES = 40
AGENTS = [("tactician", "tactician"), ("random", "basic"), ("random", "random")]


def test_there_is_an_example_of_every_kind():
    assert list(RECIPES) == list(SHOWN) == list(range(1, 37))


@pytest.mark.parametrize("system", slow_but_for("shroud", rules.NAMES))
@pytest.mark.parametrize("number", SHOWN)
def test_an_example_plays(number, system):
    document = fight(number, system)
    awaited = set(SHOWN[number])
    plays = [battles(document, MOST_BATTLES, red=agent, blue=blue) for agent, blue in AGENTS]
    for events in (each for some in zip(*plays, strict=True) for each in some):
        assert events[-1]["kind"] == "end"
        awaited -= {f"{e['kind']} {e[key]}" for e in events for key in ("name", "detail")}
        if not awaited:
            break
    assert awaited == set()


@pytest.mark.parametrize("number", SHOWN)
def test_an_example_has_no_warning(number):
    assert affray.check(fight(number, "rhod")).warnings == []
