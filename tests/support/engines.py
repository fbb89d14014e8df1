import pytest

from affray.sim.play.batch import engine

IS_COMPILED = engine() == "compiled"
slow = pytest.mark.skipif(not IS_COMPILED, reason="it is slow unless compiled, as CI runs it")
