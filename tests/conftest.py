import multiprocessing
import sys

import pytest
from hypothesis import HealthCheck, Phase, settings

from affray.sim.spec import plugins

pytest.register_assert_rewrite("tabletop")

settings.register_profile(
    "seeded",
    derandomize=True,
    phases=[Phase.generate],  # shrinking a whole battle takes minutes
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--start-method", help="how worker processes start: fork, spawn or forkserver")


def pytest_configure(config):
    if config.getoption("--start-method"):
        multiprocessing.set_start_method(config.getoption("--start-method"), force=True)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def with_no_plugins_left_over(tmp_path, monkeypatch):
    for name in ("_registered", "_allowed", "_given"):
        monkeypatch.setattr(plugins, name, {})
    monkeypatch.setattr(sys, "path", sys.path.copy())
    plugins._installed.cache_clear()
    yield
    plugins._installed.cache_clear()
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(tmp_path)):
            del sys.modules[name]
