import subprocess
import sys

from engines import slow
from paths import ROOT

import affray
from affray.rules.heroes3d6.perks import PERKS

EXAMPLES = ROOT / "examples"


@slow
def test_the_example_ranks_perks_and_explains_one_that_is_never_used():
    script = [sys.executable, str(EXAMPLES / "rank_perks.py"), "--battles", "60"]
    result = subprocess.run(
        [*script, "hamstring", "furious_assault"], capture_output=True, text=True
    )
    _, first, second, explanation, *_ = result.stdout.splitlines()
    assert (first.split()[0], second.split()[0], result.returncode) == (
        "furious_assault",
        "hamstring",
        0,
    )
    assert float(first.split()[3].strip("(") or first.split()[4]) > 0
    assert "never uses hamstring" in explanation


def test_every_perk_has_a_build_that_may_take_it(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLES)
    from perk_builds import scenario_for, written
    from rank_perks import needs

    for name in PERKS:
        scenario = scenario_for(name, needs(name))
        perks = [*scenario["creatures"]["with"]["perks"], written(name)]
        warnings = affray.check(scenario, overrides={"creatures.with.perks": perks}).warnings
        assert [each for each in warnings if "requires" in each] == []
