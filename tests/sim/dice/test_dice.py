import re
from collections import Counter
from math import comb

import icepool
import numpy as np
import pytest
from rhod_table import duel

from affray.sim.dice.distribution import pool
from affray.sim.dice.notation import parse
from affray.sim.dice.streams import ATTACK, DAMAGE, Dice, Key, ScriptedDice, Stream

OWNERS = [Key("ann"), Key("bob")]
EXACT = {
    "2d6+1": 2 @ icepool.d6 + 1,
    "D8": icepool.d8,
    "1d6 + 1d4": icepool.d6 + icepool.d4,
    "4d6kh3": icepool.d6.pool(4).highest(3).sum(),
    "2d20kl1": icepool.d20.pool(2).lowest(1).sum(),
    " 3 - 2d4 ": 3 - 2 @ icepool.d4,
    "7d8kh4 - 5d4kl2": icepool.d8.pool(7).highest(4).sum() - icepool.d4.pool(5).lowest(2).sum(),
    "7": icepool.Die([7]),
}


def rolls(dice, owner=0, purpose=ATTACK, count=30):
    return [dice.roll(owner, purpose, 20) for _ in range(count)]


@pytest.mark.parametrize("notation", EXACT)
def test_distributions_agree_with_icepool(notation):
    formula, exact = parse(notation), EXACT[notation]
    assert (formula.lowest, formula.highest) == (exact.min_outcome(), exact.max_outcome())
    for value in range(formula.lowest - 1, formula.highest + 2):
        assert formula.distribution().exactly(value) == pytest.approx(
            float(exact.probability(value))
        )


@pytest.mark.parametrize("notation", EXACT)
def test_rolls_agree_with_icepool(notation):
    battle, formula, trials = duel().battle, parse(notation), 8000
    battle.dice = Dice(Key(notation), 0, OWNERS)
    seen = Counter(battle.roll_formula(0, DAMAGE, formula) for _ in range(trials))
    assert set(seen) <= set(EXACT[notation].outcomes())
    for value in EXACT[notation].outcomes():
        expected = trials * float(EXACT[notation].probability(value))
        assert abs(seen[value] - expected) <= 4 * expected**0.5 + 1


@pytest.mark.parametrize(
    "notation",
    [
        *("", "d", "2d", "d0", "0d6", "2d6 1", "2d6+", "3d6kh4", "999d6", "d6*2", "²d6", "d6²"),
        *("1 0d6", "(2d6", "2d6)", "()", "(2d6)2", "(d6)(d4)", "2d6 fire", "4d6dl4", "2(3)"),
    ],
)
def test_bad_notation_is_refused_by_name(notation):
    with pytest.raises(ValueError, match=f"^{re.escape(repr(notation))}"):
        parse(notation)


@pytest.mark.parametrize(
    ("count", "sides", "keep"), [(30, 20, 30), (9, 10, 8), (40, 6, 1), (12, 1, 5), (20, 12, 7)]
)
def test_large_pools_agree_with_icepool(count, sides, keep):
    dice = icepool.d(sides).pool(count)
    for is_highest, kept in ((True, dice.highest(keep)), (False, dice.lowest(keep))):
        odds, exact = pool(count, sides, keep, is_highest), kept.sum()
        assert (odds.low, odds.chances) == (keep, [float(p) for p in exact.probabilities()])


def test_the_largest_pools_have_their_odds():
    assert parse("200d25").distribution().mean() == pytest.approx(200 * 13)
    halves = [parse(f"200d50{which}100").distribution().mean() for which in ("kh", "kl")]
    assert sum(halves) == pytest.approx(200 * 25.5)
    assert parse("200d1000kh5").distribution().exactly(5000) == pytest.approx(
        1 - sum(comb(200, n) * 0.001**n * 0.999 ** (200 - n) for n in range(5))
    )


def test_the_generator_is_xoshiro128_star_star():
    # The reference implementation's first outputs from the state 1, 2, 3, 4.
    stream = Stream(1, 2, 3, 4)
    assert [stream.word() for _ in range(5)] == [11520, 0, 5927040, 70819200, 2031721883]


def test_a_stream_depends_on_seed_battle_name_and_purpose_alone():
    alone = rolls(Dice(Key("1"), 5, OWNERS))
    busy = Dice(Key("1"), 5, OWNERS[::-1])
    others = [
        rolls(busy, 0),
        rolls(busy, 1, DAMAGE),
        rolls(Dice(Key("1"), 6, OWNERS)),
        rolls(Dice(Key("2"), 5, OWNERS)),
    ]
    assert rolls(busy, 1) == alone
    assert alone not in others


def test_first_rolls_are_unrelated_across_battles_units_and_purposes():
    battles = [Dice(Key("1"), number, OWNERS) for number in range(6000)]
    firsts = np.array(
        [
            [
                d.roll(0, ATTACK, 20),
                d.roll(0, ATTACK, 20),
                d.roll(0, DAMAGE, 20),
                d.roll(1, ATTACK, 20),
                d.tiebreak(0, 1, 1),
                d.tiebreak(1, 1, 1),
            ]
            for d in battles
        ]
    )
    correlations = np.corrcoef(np.hstack([firsts[1:], firsts[:-1]]).T) - np.eye(12)
    assert np.abs(correlations).max() < 4 / 6000**0.5


def test_a_clone_rolls_what_its_parent_will():
    dice = Dice(Key("1"), 0, OWNERS)
    rolls(dice)
    assert rolls(dice.clone()) == rolls(dice)


def test_a_script_refuses_an_impossible_or_missing_face():
    dice = ScriptedDice([7], OWNERS)
    with pytest.raises(ValueError, match="7 for a d6"):
        dice.roll(0, ATTACK, 6)
    with pytest.raises(LookupError):
        dice.roll(0, ATTACK, 6)
