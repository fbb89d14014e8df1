"""Every system has the same files, so that whoever knows one can find their way in the others."""

from importlib import import_module

import pytest

from affray.rules import NAMES

MODULES = (
    *("spec.system", "spec.schema", "unit", "hooks", "turns"),
    *("attack", "damage", "conditions", "forecast"),
)


@pytest.mark.parametrize("system", NAMES)
def test_a_system_has_the_skeleton(system):
    for module in MODULES:
        import_module(f"affray.rules.{system}.{module}")
    assert hasattr(import_module(f"affray.rules.{system}.actions"), "__path__")


@pytest.mark.parametrize("system", NAMES)
def test_a_system_keeps_its_threat_in_forecast(system):
    assert callable(import_module(f"affray.rules.{system}.forecast").threat)
