import pytest

from affray.sim.play.batch import engine

IS_COMPILED = engine() == "compiled"
slow = pytest.mark.skipif(not IS_COMPILED, reason="it is slow unless compiled, as CI runs it")


def slow_but_for(quick, systems):
    """The systems as parameters, of which all but one wait for the compiled engine."""
    return [each if each == quick else pytest.param(each, marks=slow) for each in systems]
