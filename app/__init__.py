"""Affray: a headless combat simulator for tabletop role-playing games."""

from importlib import import_module
from typing import TYPE_CHECKING

from affray.version import __version__ as __version__

if TYPE_CHECKING:
    from affray.agents.loading.custom import Agent
    from affray.api.check import Check, check
    from affray.api.features import FEATURES
    from affray.api.import_file import Imported, import_file
    from affray.api.list_bundled import Catalogue, list_bundled
    from affray.api.list_rules import Rulebook, list_rules
    from affray.api.new import new
    from affray.api.replay import Replay, replay
    from affray.api.report import Report, report
    from affray.api.run import Run, run
    from affray.api.schema import schema
    from affray.environments.all_sides import env
    from affray.environments.one_side import gym_env
    from affray.sim.core.decisions import Decision
    from affray.sim.core.options import Forecast, Option
    from affray.sim.spec.errors import AgentError, InputError, Interrupted, ScenarioWarning
    from affray.sim.spec.plugins import register
    from affray.studies.balance import Balance, balance
    from affray.studies.compare import Comparison, compare
    from affray.studies.stress.stress import stress
    from affray.studies.stress.verdict import Stress
    from affray.studies.sweep import Sweep, sweep
    from affray.studies.tournament import Tournament, tournament
    from affray.training.outcome import Training
    from affray.training.trainer import train

__all__ = [
    "FEATURES",
    "Agent",
    "AgentError",
    "Balance",
    "Catalogue",
    "Check",
    "Comparison",
    "Decision",
    "Forecast",
    "Imported",
    "InputError",
    "Interrupted",
    "Option",
    "Replay",
    "Report",
    "Rulebook",
    "Run",
    "ScenarioWarning",
    "Stress",
    "Sweep",
    "Tournament",
    "Training",
    "balance",
    "check",
    "compare",
    "env",
    "gym_env",
    "import_file",
    "list_bundled",
    "list_rules",
    "new",
    "register",
    "replay",
    "report",
    "run",
    "schema",
    "stress",
    "sweep",
    "tournament",
    "train",
]

# Loaded on first use, so that `affray --help` need not wait for pyarrow.
_HOMES = {
    "Agent": "agents.loading.custom",
    "Decision": "sim.core.decisions",
    "Forecast": "sim.core.options",
    "Option": "sim.core.options",
    "Tournament": "studies.tournament",
    "tournament": "studies.tournament",
    "AgentError": "sim.spec.errors",
    "Catalogue": "api.list_bundled",
    "list_bundled": "api.list_bundled",
    "Check": "api.check",
    "check": "api.check",
    "Replay": "api.replay",
    "replay": "api.replay",
    "Report": "api.report",
    "report": "api.report",
    "Rulebook": "api.list_rules",
    "list_rules": "api.list_rules",
    "new": "api.new",
    "schema": "api.schema",
    "Imported": "api.import_file",
    "import_file": "api.import_file",
    "register": "sim.spec.plugins",
    "Run": "api.run",
    "run": "api.run",
    "InputError": "sim.spec.errors",
    "Interrupted": "sim.spec.errors",
    "ScenarioWarning": "sim.spec.errors",
    "Balance": "studies.balance",
    "balance": "studies.balance",
    "Comparison": "studies.compare",
    "compare": "studies.compare",
    "Sweep": "studies.sweep",
    "sweep": "studies.sweep",
    "Stress": "studies.stress.verdict",
    "stress": "studies.stress.stress",
    "FEATURES": "api.features",
    "env": "environments.all_sides",
    "gym_env": "environments.one_side",
    "Training": "training.outcome",
    "train": "training.trainer",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in ("conformance", "homebrew"):
            return import_module(f"affray.{name}")
        if name not in _HOMES:
            raise AttributeError(f"module 'affray' has no attribute {name!r}")
        return getattr(import_module(f"affray.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
