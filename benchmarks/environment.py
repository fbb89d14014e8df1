"""The environments' speed beside the hand-written script, and their memory over many resets.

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

from timing import FIGHT, run_script

import affray

TARGET_STEPS = 15  # for each of the script's battles
MOST_GROWTH = 0.02  # of peak memory, after the first tenth of the resets


def play_both_sides(steps: int) -> None:
    environment, rng = affray.env(FIGHT), random.Random(1)
    environment.reset(seed=1)
    for _ in range(steps):
        seen, _, is_over, is_cut_short, _ = environment.last()
        if is_over or is_cut_short:
            environment.reset()
        else:
            environment.step(rng.choice(seen["action_mask"].nonzero()[0]))


def play_one_side(steps: int) -> None:
    environment, rng = affray.gym_env(FIGHT), random.Random(1)
    seen, _ = environment.reset(seed=1)
    for _ in range(steps):
        action = rng.choice(seen["action_mask"].nonzero()[0])
        seen, _, is_over, is_cut_short, _ = environment.step(action)
        if is_over or is_cut_short:
            seen, _ = environment.reset()


def speed(play: Callable[[int], None], steps: int) -> tuple[bool, str]:
    rates, ratios = [], []
    for _ in range(5):  # in turns, so that a busy moment on the machine slows both
        script_rate = run_script(3000)["battles_per_s"]
        start = time.process_time()
        play(steps)
        rates.append(steps / (time.process_time() - start))
        ratios.append(rates[-1] / script_rate)
    ratio = statistics.median(ratios)
    return ratio >= TARGET_STEPS, (
        f"{play.__name__}: {statistics.median(rates):,.0f} steps/s, "
        f"{ratio:.1f} for each of the script's battles (at least {TARGET_STEPS})"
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


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=50_000)
    parser.add_argument("--resets", type=int, default=100_000)
    arguments = parser.parse_args()
    verdicts = [memory(arguments.resets)]
    verdicts += [speed(play, arguments.steps) for play in (play_both_sides, play_one_side)]
    for is_met, text in verdicts:
        print(f"{'met   ' if is_met else 'MISSED'} {text}")
    return 0 if all(is_met for is_met, _ in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
