"""A hint names a word only if the one that was typed is a misspelling of it."""

import pytest

import affray
from affray.sim.spec.schema import suggest


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *(("strenght", "strength"), ("fier", "fire"), ("fyre", "fire"), ("hpp", "hp")),
        *(("bludgening", "bludgeoning"), ("iniative", "initiative"), ("hexes", "hex")),
        *(("longblade", "long_blade"), ("on_hit", "hit"), ("Defense", "defence"), ("ogre", "Ogre")),
    ],
)
def test_a_misspelling_gets_its_word(typed, meant):
    assert suggest(typed, ["other", meant]) == f"did you mean {meant!r}?"


@pytest.mark.parametrize(
    ("typed", "other"),
    [
        *(("sagacity", "agility"), ("burning", "bludgeoning"), ("burning", "cutting")),
        *(("length", "strength"), ("dire", "fire"), ("ap", "hp"), ("mental", "metal_bar")),
        *(("hit_points", "hit_dice"), ("damage_bonus", "damage"), ("immunity", "community")),
        *(("", "ap"), ("x" * 100_000, "axe")),
    ],
    ids=lambda word: word[:12],
)
def test_another_word_gets_the_choices(typed, other):
    assert suggest(typed, [other, "zzz"]) == f"use one of: {other}, zzz"


def test_the_nearest_of_two_wins():
    assert suggest("piercng", ["piercings", "piercing"]) == "did you mean 'piercing'?"


def bestiary(system, **creature):
    return {"system": system, "creatures": {"it": creature}}


def test_an_unknown_key_gets_the_keys():
    with pytest.raises(affray.InputError, match=r"vigour: unknown key; use one of: .*sagacity"):
        affray.check(bestiary("winterdawn", vigour=8))


@pytest.mark.parametrize(("weakness", "warns"), [("sliver", True), ("salve", False)])
def test_only_a_misspelt_weakness_gets_a_warning(weakness, warns):
    knife = {"name": "knife", "damage": 1, "damage_type": "silver"}
    it = bestiary("shroud", hp=5, ac=2, sw=2, weaknesses=[weakness], weapons=[knife])
    assert bool(affray.check(it).warnings) == warns
