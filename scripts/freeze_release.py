"""Writes what this version stores into tests/released/, where every later version must open it.

usage: freeze_release.py
Run it with the Python of a compiled install that has the extra `rl`.
It never replaces a release that is there.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from PIL import Image

import affray
import affray.environments  # so that a missing extra stops it before anything is written
from affray.scenarios.files import BUNDLED

ROOT = Path(__file__).resolve().parents[1]
SCENARIOS = (
    "heroes3d6-drake-hunt",
    "rhod-drakes-tomb",
    "shroud-whispering-chapel",
    "srd5-adventuring-day",
    "srd5-dragons-lair",
    "terra-hollow-choir",
    "winterdawn-wolf-night",
)


def store() -> None:
    """One of each kind of file and folder, as small as it can be."""
    Path("scenarios").mkdir()
    for name in SCENARIOS:
        shutil.copy(BUNDLED / f"{name}.toml", "scenarios")
    Image.new("RGB", (32, 16), "tan").save("ground.png")
    picture = {"board.picture": "ground.png"}
    affray.run("srd5-goblin-ambush", 3, seed=1, out="run", overrides=picture)
    Path("ground.png").unlink()
    rounds = {"max_rounds": [2, 9]}
    affray.sweep("terra-arena", rounds, 2, seed=1, out="sweep")
    affray.run("terra-arena", 2, seed=1, out="others/run", expert="basic", log="decisions")
    affray.balance("terra-arena", rounds, {"red": 0.5}, 2, seed=1, out="others/balance")
    affray.compare(
        "terra-arena", None, 2, overrides_b={"max_rounds": 2}, seed=1, out="others/compare"
    )
    affray.tournament("terra-arena", ["basic", "brute"], 2, seed=1, out="others/tournament")
    affray.train("shroud", "policy.npz", iterations=3, batch=400, seed=1)


def main() -> None:
    folder = ROOT / "tests" / "released" / affray.__version__.rpartition(".")[0]
    if folder.exists():
        sys.exit(f"{folder.name} is frozen already; raise the version in app/version.py")
    folder.mkdir()
    os.chdir(folder)  # so that what is stored names no path of this machine
    store()
    with open("interface.json", "wb") as file:
        subprocess.run(
            [sys.executable, ROOT / "tests/support/interface.py"], stdout=file, check=True
        )


if __name__ == "__main__":
    main()
