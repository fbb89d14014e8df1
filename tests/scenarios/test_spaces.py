import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

import affray
from affray.cli import app
from affray.scenarios import syntaxes

# Each ~ is a space of some kind, and each real one must match it.
FIGHT = {
    "system": "terra",
    "party": "the~watch",
    "board": {"kind": "areas", "areas": {"great~hall": {}, "yard": {"links": ["great hall"]}}},
    "creatures": {
        "mud~crab": {"grit": 3, "weapons": [{"name": "big~claw", "damage": "d6"}]},
        "king crab": {
            "extend": "mud~crab",
            "abilities": [
                {
                    "name": "call~kin",
                    "trigger": "action",
                    "uses": 1,
                    "effects": [{"summon": "mud crab"}],
                }
            ],
        },
    },
    "tactics": {"lie~low": {"lines": [{"do": "wait"}]}},
    "sides": {
        "the watch": {"agent": "basic", "units": {"mud crab": {"at": "great hall"}}},
        "sea~folk": {"agent": "lie low", "units": {"king~crab": {"at": "great~hall"}}},
    },
}


def spaced(space):
    return json.loads(json.dumps(FIGHT).replace("~", space))


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u2007", "\u2009", "\u3000", "\u200b "])
@pytest.mark.parametrize("suffix", [".toml", ".yaml", ".json", None])
def test_any_space_in_a_name_is_a_space(space, suffix):
    scenario = spaced(space)
    if suffix is not None:
        Path(f"fight{suffix}").write_text(syntaxes.SUFFIXES[suffix].write(scenario), "utf-8")
        scenario = f"fight{suffix}"
    assert affray.check(scenario).scenario == affray.check(spaced(" ")).scenario


@pytest.mark.parametrize("suffix", [".toml", ".yaml", ".json"])
def test_any_space_may_lay_a_file_out(suffix):
    text = syntaxes.SUFFIXES[suffix].write(spaced(" "))
    Path(f"fight{suffix}").write_text(text.replace(" ", "\u202f"), "utf-8")
    assert affray.check(f"fight{suffix}").scenario == affray.check(spaced(" ")).scenario


def test_and_in_flags():
    Path("fight.json").write_text(json.dumps(spaced(" ")))
    line = (
        "sweep fight.json -n 2 -j 1 --json --vary creatures.mud~crab.grit=1,2 --figure sea~folk "
        "--set sides.the~watch.units.mud~crab.at=great~hall --agent the~watch.mud~crab=lie~low"
    )
    result = CliRunner().invoke(app, [word.replace("~", "\xa0") for word in line.split()])
    assert json.loads(result.stdout)["figure"] == "sea folk"


def test_and_in_arguments():
    environment = affray.gym_env(spaced(" "), side="the\xa0watch", opponent="lie\xa0low")
    assert environment.side == "the watch"


def test_and_in_a_sheet():
    text = "name,grit,extend,weapon,damage\nmud~crab,3,,big~claw,d6\nking,,mud~crab\n"
    Path("beasts.csv").write_text(text.replace("~", "\xa0"), "utf-8")
    assert affray.import_file("beasts.csv", system="terra").document["creatures"] == {
        "mud crab": {"grit": 3, "weapons": [{"name": "big claw", "damage": "d6"}]},
        "king": {"extend": "mud crab"},
    }


def test_names_that_differ_only_so_are_refused():
    scenario = spaced("\xa0")
    scenario["creatures"]["mud crab"] = {"grit": 9}
    with pytest.raises(affray.InputError, match="'mud crab' is given twice"):
        affray.check(scenario)


def test_a_file_s_name_is_kept():
    Path("my\xa0beasts.toml").write_text('creatures."mud\xa0crab".armour = 1', "utf-8")
    scenario = spaced(" ") | {"include": ["my\xa0beasts.toml"]}
    scenario["creatures"]["mud crab"]["extend"] = "mud crab"
    assert affray.check(scenario).scenario["creatures"]["mud crab"]["armour"] == 1
