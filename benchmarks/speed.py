"""Affray beside the hand-written script, on the same fight and in one go.

usage: speed.py [--battles N] [--repeats R]   Run it with the Python of a compiled install.
It exits with 1 if a target is missed. Linux and macOS only.
"""

import argparse
import hashlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).parent
AFFRAY = str(Path(sys.executable).with_name("affray"))
FIGHT = str(HERE / "skirmish.toml")

TARGET_RATIO = 3
TARGET_TACTICIAN_RATIO = 1
TARGET_SEARCH_SECONDS = 2
TARGET_MEGABYTES = 300
TARGET_HELP_SECONDS = 0.3


class Usage(NamedTuple):
    output: bytes
    seconds: float
    cpu_seconds: float
    megabytes: float


def measure(*command: str) -> Usage:
    """A whole process, from its start to its exit."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert process.stdout is not None
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Usage(output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def run_script(battles: int) -> float:
    """Its battles a second."""
    script = measure(sys.executable, str(HERE / "baseline.py"), str(battles))
    return float(json.loads(script.output)["battles_per_s"])


def run_affray(battles: int, red: str = "basic", blue: str = "basic") -> Usage:
    with tempfile.TemporaryDirectory() as folder:
        options = ["-n", str(battles), "--seed", "1", "--jobs", "1", "--json"]
        options += ["--agent", f"red={red}", "--agent", f"blue={blue}"]
        return measure(AFFRAY, "run", FIGHT, *options, "--out", folder)


def checksum(summary: dict[str, object]) -> str:
    results = [summary[key] for key in ("outcomes", "rounds", "units")]
    return hashlib.sha256(json.dumps(results).encode()).hexdigest()[:12]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--battles", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    ratios, thoughtful_ratios, peaks = [], [], []
    # The two take turns, so that a busy moment on the machine slows both.
    for _ in range(arguments.repeats):
        before = run_script(arguments.battles // 5)
        thoughtful = run_affray(arguments.battles // 2, "tactician", "tactician")
        script_rate = run_script(arguments.battles // 5)
        thoughtful_rate = arguments.battles // 2 / thoughtful.cpu_seconds
        thoughtful_ratios.append(thoughtful_rate / statistics.harmonic_mean([before, script_rate]))
        ours = run_affray(arguments.battles)
        summary = json.loads(ours.output)
        # Affray's time includes its start and its Parquet; the script times only its loop.
        rate = arguments.battles / ours.cpu_seconds
        ratios.append(rate / script_rate)
        peaks += [ours.megabytes, thoughtful.megabytes]
        print(
            f"script {script_rate:,.0f} battles/s, {summary['engine']} Affray {rate:,.0f}: "
            f"{ratios[-1]:.2f} times, {ours.megabytes:.0f} MB, checksum {checksum(summary)}; "
            f"tactician {thoughtful_rate:,.0f}: {thoughtful_ratios[-1]:.2f} times"
        )
    ratio = statistics.median(ratios)
    thoughtful_ratio = statistics.median(thoughtful_ratios)
    searching = run_affray(40, "search", "tactician").cpu_seconds / 40
    wait = statistics.median(measure(AFFRAY, "--help").seconds for _ in range(9))
    verdicts = [
        (ratio >= TARGET_RATIO, f"{ratio:.2f} times the script (at least {TARGET_RATIO})"),
        (
            thoughtful_ratio >= TARGET_TACTICIAN_RATIO,
            f"{thoughtful_ratio:.2f} times with tactician (at least {TARGET_TACTICIAN_RATIO})",
        ),
        (
            searching < TARGET_SEARCH_SECONDS,
            f"{searching:.2f} s a battle with search (under {TARGET_SEARCH_SECONDS})",
        ),
        (max(peaks) < TARGET_MEGABYTES, f"{max(peaks):.0f} MB at peak (under {TARGET_MEGABYTES})"),
        (wait < TARGET_HELP_SECONDS, f"{wait:.2f} s for --help (under {TARGET_HELP_SECONDS})"),
    ]
    for is_met, text in verdicts:
        print(f"{'met   ' if is_met else 'MISSED'} {text}")
    return 0 if all(is_met for is_met, _ in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
