import multiprocessing

import pytest
from hypothesis import HealthCheck, Phase, settings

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
