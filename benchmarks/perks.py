"""What each Heroes3D6 perk does to a mirror match, and how often the tactician calls on it.

usage: perks.py [--battles N] [--seed S] [PERK...]   Run it with the Python of a compiled install.
Two fighters with the perk, and an ally, face their like without it. An upgrade is measured against
the perks that it needs. It exits with 1 if a perk clearly loses.
"""

import argparse
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from statistics import NormalDist
from typing import Any

import affray
from affray.rules.heroes3d6.perks import PERKS

# Among so many perks, some would lose at the usual 95% by chance alone.
CLEARLY = NormalDist().inv_cdf(1 - 0.025 / len(PERKS))
CHOICES = {
    "species": "human",
    "environment": "marsh",
    "companion": "wolf",
    "skill": "coordination",
    "poison": "lead_limb",
    "weapon class": "sword",
}
SHOOTERS = (
    *("aimed_shot", "boom_headshot", "the_old_one_two", "eagle_eye", "suppressing_fire"),
    *("arrow_to_the_knee", "blind_side", "desperate_mechanisms", "pistol_whip"),
    "too_hot_to_handle",
)
SKILLS = ("athletics", "coordination", "sleight_of_hand", "stealth", "deceive", "perform")


def needs(name: str) -> list[str]:
    parents = [parent for parent in PERKS[name].requires if parent in PERKS]
    return [each for parent in parents for each in (*needs(parent), parent)]


def fighter(name: str, perks: list[str]) -> dict[str, Any]:
    """Armed as the perk of that name would want."""
    family = [*needs(name), name]
    weapons: list[dict[str, Any]] = [{"name": "sword", "aim": 1, "power": 1}]
    if family[0] in SHOOTERS:
        reload = int(name == "desperate_mechanisms")
        weapons = [{"name": "pistol", "range": 2, "power": 1, "hands": 1, "reload": reload}]
    elif PERKS[name].section == "6.6" and name != "extension_of_self":
        weapons = [{"name": "unarmed"}]
    return {
        **{"rank": "heroic", "might": 1, "wit": 1, "resolve": 1, "species": ["human"]},
        "toughness": 8 if name == "third_eye" else 10,
        "skills": dict.fromkeys(SKILLS, "proficient") | {"leadership": "expert"},
        "weapons": [*weapons, {"name": "dagger", "small": True, "throw": 1}],
        "perks": [
            f"{perk}: {CHOICES[PERKS[perk].choice]}" if PERKS[perk].choice else perk
            for perk in perks
        ],
    }


def play(name: str, battles: int, seed: int) -> tuple[int, int, float]:
    """Wins, losses, and uses in a battle."""
    units = {"ally": {"creature": "without"}, "fighter": {"count": 2}}
    scenario = {
        "system": "heroes3d6",
        "board": {
            "kind": "areas",
            "areas": {
                "west": {"links": ["field", "marsh"], "cover": "soft"},
                "field": {},
                "marsh": {"terrain": "rough", "environment": "marsh"},
                "east": {"links": ["field", "marsh"], "cover": "soft"},
            },
        },
        "creatures": {
            "with": fighter(name, [*needs(name), name]),
            "without": fighter(name, needs(name)),
        },
        "sides": {
            side: {
                "units": {
                    entry: {"creature": side, "at": at, **unit} for entry, unit in units.items()
                }
            }
            for side, at in (("with", "west"), ("without", "east"))
        },
    }
    with tempfile.TemporaryDirectory() as folder:
        run = affray.run(scenario, battles, seed=seed, jobs=1, out=folder)
        events = run.events.select(["battle", "name", "detail"]).to_pylist()
    uses = sum(name in (event["name"], event["detail"]) for event in events)
    outcomes = run.summary["outcomes"]
    logged = len({event["battle"] for event in events})
    return outcomes["with"]["count"], outcomes["without"]["count"], uses / logged


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("perks", nargs="*", default=list(PERKS))
    parser.add_argument("--battles", type=int, default=600)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    losers = []
    with ProcessPoolExecutor() as pool:
        each = partial(play, battles=arguments.battles, seed=arguments.seed)
        results = pool.map(each, arguments.perks)
        for name, (wins, losses, uses) in zip(arguments.perks, results, strict=True):
            lead = (wins - losses) / (wins + losses) ** 0.5
            losers += [name] * (lead < -CLEARLY)
            print(
                f"{name:28} {PERKS[name].slot:8} wins {wins / (wins + losses):.1%} "
                f"({lead:+.1f} standard errors), named {uses:.1f} times a battle",
                flush=True,
            )
    print(f"MISSED these clearly lose: {losers}" if losers else "met    no perk clearly loses")
    return int(bool(losers))


if __name__ == "__main__":
    sys.exit(main())
