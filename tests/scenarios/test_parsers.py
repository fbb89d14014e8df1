"""Whatever a parser is given, only a clean refusal comes out."""

import json
import re
import runpy
from copy import deepcopy
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from paths import ROOT

import affray
from affray.scenarios import files
from affray.scenarios.loading import load

FUZZ = ROOT / "fuzz"
PARSERS = runpy.run_path(str(FUZZ / "parsers.py"))["PARSERS"]
ODDITIES = [
    "",
    "0",
    "-1",
    "1e999",
    "9" * 5000,
    "\u0663",
    "\xb2",
    "nan",
    "null",
    "[]",
    "{}",
    "d0",
    "\0",
]
TOKENS = st.sampled_from([*ODDITIES, *"\"'\n,.=()[]<>&*|\\"]) | st.text(max_size=3)
VALUES = st.sampled_from(
    [
        None,
        True,
        0,
        -1,
        0.5,
        10**30,
        float("nan"),
        "",
        "rat",
        "\0",
        [],
        [[]],
        [0, 0],
        [{}],
        {},
        {"": 1},
    ]
)

pytestmark = pytest.mark.filterwarnings("ignore")


@cache
def parser_of(name):
    return PARSERS[name]()


@pytest.mark.parametrize("seed", sorted((FUZZ / "seeds").iterdir()), ids=lambda path: path.name)
def test_the_seeds_are_sound(seed):
    if seed.stem == "fight":
        assert len(load(seed).encounter.sides) == 2
    else:
        assert affray.import_file(seed, system="terra").document["system"] == "terra"


@pytest.mark.parametrize("name", PARSERS)
@settings(max_examples=50)
@given(data=st.data())
def test_text_with_some_words_changed(name, data):
    parser = parser_of(name)
    words = re.findall(r"\w+|\W", parser.seed.decode())
    places = st.integers(0, len(words) - 1)
    for place, word in data.draw(
        st.lists(st.tuples(places, TOKENS | st.sampled_from(words)), min_size=1, max_size=3)
    ):
        words[place] = word
    parser.read("".join(words).encode(), Path())


def slots_in(node):
    keys = node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else []
    return [slot for key in keys for slot in [(node, key), *slots_in(node[key])]]


@pytest.mark.parametrize(
    ("name", "seed"),
    [
        *(("json", f"fight.{each}") for each in ("toml", "yaml", "json")),
        ("uvtt", "hall.uvtt"),
        ("tmj", "cave.tmj"),
    ],
)
@settings(max_examples=60)
@given(data=st.data())
def test_a_document_with_a_value_of_the_wrong_kind(name, seed, data):
    path = FUZZ / "seeds" / seed
    document = (files.read if name == "json" else files.read_json)(path, seed)
    slots = slots_in(document)
    node, key = slots[data.draw(st.integers(0, len(slots) - 1))]
    node[key] = deepcopy(data.draw(VALUES))
    parser_of(name).read(json.dumps(document).encode(), Path())
