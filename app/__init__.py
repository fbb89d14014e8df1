"""Affray: a headless combat simulator for tabletop role-playing games."""

from importlib import import_module
from typing import TYPE_CHECKING

from affray.version import __version__ as __version__

if TYPE_CHECKING:
    from affray.agents.loading.custom import Agent
    from affray.catalogue import Catalogue, list_bundled
    from affray.checking import Check, check
    from affray.environments.all_sides import env
    from affray.environments.one_side import gym_env
    from affray.features import FEATURES
    from affray.importing import Imported, import_file
    from affray.replaying import Replay, replay
    from affray.reporting import Report, report
    from affray.rulebook import Rulebook, list_rules
    from affray.running import Run, run
    from affray.sim.core.decisions import Decision
    from affray.sim.core.options import Forecast, Option
    from affray.sim.spec.errors import AgentError, InputError, Interrupted, ScenarioWarning
    from affray.sim.spec.plugins import register
    from affray.studies.balancing import Balance, balance
    from affray.studies.comparing import Comparison, compare
    from affray.studies.stress.stressing import stress
    from affray.studies.stress.verdict import Stress
    from affray.studies.sweeping import Sweep, sweep
    from affray.studies.tournaments import Tournament, tournament
    from affray.templates import new, schema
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
    "Agent": "agents.own",
    "Decision": "sim.decisions",
    "Forecast": "sim.options",
    "Option": "sim.options",
    "Tournament": "studies.tournaments",
    "tournament": "studies.tournaments",
    "AgentError": "sim.errors",
    "Catalogue": "catalogue",
    "list_bundled": "catalogue",
    "Check": "checking",
    "check": "checking",
    "Replay": "replaying",
    "replay": "replaying",
    "Report": "reporting",
    "report": "reporting",
    "Rulebook": "rulebook",
    "list_rules": "rulebook",
    "new": "templates",
    "schema": "templates",
    "Imported": "importing",
    "import_file": "importing",
    "register": "sim.plugins",
    "Run": "running",
    "run": "running",
    "InputError": "sim.errors",
    "Interrupted": "sim.errors",
    "ScenarioWarning": "sim.errors",
    "Balance": "studies.balancing",
    "balance": "studies.balancing",
    "Comparison": "studies.comparing",
    "compare": "studies.comparing",
    "Sweep": "studies.sweeping",
    "sweep": "studies.sweeping",
    "Stress": "studies.stress.verdict",
    "stress": "studies.stress.stressing",
    "FEATURES": "features",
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
