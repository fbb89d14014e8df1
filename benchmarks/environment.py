"""The environments' speed beside the hand-written script, their memory, and the cost of a clone.

usage: environment.py [--steps N] [--resets N]   Run it with the Python of a compiled install.
It exits with 1 if a target is missed. Linux and macOS only.
"""

import argparse
import random
import resource
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from timing import FIGHT, run_script
from verdicts import Verdicts, show

import affray
from affray import rules

TARGET_STEPS = 15  # for each of the script's battles
TARGET_VECTOR_STEPS = 30
BATTLES_AT_ONCE = 64
MOST_FOR_A_CLONE = 10  # with its first step, in ordinary steps
MOST_GROWTH = 0.02  # of peak memory, after the first tenth of the resets


def play_both_sides(steps: int, follow_ups: str) -> int:
    environment, rng = affray.env(FIGHT, follow_ups=follow_ups), random.Random(1)
    environment.reset(seed=1)
    for _ in range(steps):
        seen, _, is_over, is_cut_short, _ = environment.last()
        if is_over or is_cut_short:
            environment.reset()
        else:
            environment.step(rng.choice(seen["action_mask"].nonzero()[0]))
    return steps


def play_one_side(steps: int, follow_ups: str) -> int:
    environment, rng = affray.gym_env(FIGHT, follow_ups=follow_ups), random.Random(1)
    seen, _ = environment.reset(seed=1)
    for _ in range(steps):
        action = rng.choice(seen["action_mask"].nonzero()[0])
        seen, _, is_over, is_cut_short, _ = environment.step(action)
        if is_over or is_cut_short:
            seen, _ = environment.reset()
    return steps


def play_many_battles(steps: int, follow_ups: str) -> int:
    environment = affray.vector_env(FIGHT, BATTLES_AT_ONCE, follow_ups=follow_ups)
    rng = np.random.default_rng(1)
    seen, _ = environment.reset(seed=1)
    taken = 0
    while taken < steps:
        legal = seen["action_mask"].sum(axis=1)
        taken += int(np.count_nonzero(legal))  # a battle that only starts again takes no step
        seen = environment.step(rng.integers(np.maximum(1, legal)))[0]
    return taken


def speed(
    play: Callable[[int, str], int], steps: int, follow_ups: str, target: int
) -> tuple[bool, str]:
    rates, ratios = [], []
    for _ in range(5):  # in turns, so that a busy moment on the machine slows both
        script_rate = run_script(3000)["battles_per_s"]
        start = time.process_time()
        taken = play(steps, follow_ups)
        rates.append(taken / (time.process_time() - start))
        ratios.append(rates[-1] / script_rate)
    ratio = statistics.median(ratios)
    return ratio >= target, (
        f"{play.__name__}, {follow_ups} follow-ups: {statistics.median(rates):,.0f} steps/s, "
        f"{ratio:.1f} for each of the script's battles (at least {target})"
    )


def memory(resets: int) -> tuple[bool, str]:
    environment = affray.gym_env(FIGHT)
    environment.reset(seed=1)
    peaks = []
    for count in (resets // 10, resets):
        for _ in range(count):
            environment.step(1)
            environment.reset()
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    growth = peaks[1] / peaks[0] - 1
    return growth < MOST_GROWTH, f"{resets:,} resets in mid-battle add {growth:.2%} to peak memory"


def cloning(scenario: str, steps: int) -> tuple[bool, str]:
    rng, clock = random.Random(1), time.process_time
    battle = root = affray.start(scenario, 1)
    ordinary = cloned = 0.0
    for number in range(steps):
        if battle is root or battle.is_over:
            battle = root.clone(number)
        assert battle.decision is not None
        option = rng.randrange(len(battle.decision.options()))
        start = clock()
        battle.clone(number).step(option)
        middle = clock()
        battle.step(option)
        cloned, ordinary = cloned + middle - start, ordinary + clock() - middle
    return cloned <= MOST_FOR_A_CLONE * ordinary, (
        f"{Path(scenario).stem}: a clone and its first step take {1e6 * cloned / steps:.0f} µs, "
        f"{cloned / ordinary:.1f} times an ordinary step (at most {MOST_FOR_A_CLONE})"
    )


def verdicts(steps: int, resets: int) -> Verdicts:
    yield memory(resets)
    for follow_ups in ("eager", "lazy"):
        yield speed(play_both_sides, steps, follow_ups, TARGET_STEPS)
        yield speed(play_one_side, steps, follow_ups, TARGET_STEPS)
        yield speed(play_many_battles, steps, follow_ups, TARGET_VECTOR_STEPS)
    for scenario in (FIGHT, *(f"{system}-arena" for system in rules.NAMES)):
        yield cloning(scenario, max(1, steps // 10))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--resets", type=int, default=100_000)
    arguments = parser.parse_args()
    return show(verdicts(arguments.steps, arguments.resets))


if __name__ == "__main__":
    sys.exit(main())
