import shutil
import sys
import tomllib

import pytest
from paths import ROOT

from affray.sim.spec import plugins

EXAMPLE = ROOT / "examples" / "tallow"


@pytest.fixture
def install(tmp_path):
    """Lays out a package's entry points as pip would, and returns their folder."""

    def lay_out(package, groups):
        site = tmp_path / "site"
        info = site / f"{package}-1.0.dist-info"
        info.mkdir(parents=True)
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(
            "".join(
                f"[{group}]\n" + "".join(f"{name} = {path}\n" for name, path in points.items())
                for group, points in groups.items()
            )
        )
        sys.path.insert(0, str(site))
        plugins._installed.cache_clear()
        return site

    return lay_out


@pytest.fixture
def site(install):
    project = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]
    site = install(project["name"].replace("-", "_"), project["entry-points"])
    shutil.copy(EXAMPLE / "tallow.py", site)
    return site


@pytest.fixture
def tallow(site):
    """The example's module, installed."""
    import tallow

    return tallow


@pytest.fixture
def duel():
    def scenario(system, creature, red=None, blue=None):
        return {
            "system": system,
            "max_rounds": 8,
            "board": {"kind": "grid", "size": [5, 3]},
            "creatures": {
                "red": {"extend": creature, **(red or {})},
                "blue": {"extend": creature, **(blue or {})},
            },
            "sides": {
                "red": {"units": {"red": {"at": [1, 1]}}},
                "blue": {"units": {"blue": {"at": [2, 1]}}},
            },
        }

    return scenario
