"""What house rules and systems of your own are written with."""

from affray.sim.core.options import Forecast
from affray.sim.homebrew.bases import Action, System, Trait
from affray.sim.homebrew.extensions import AreaAction, Dying, TurnOrder
from affray.sim.homebrew.table import Table
from affray.sim.spec.creature_schema import CreatureBase as Creature
from affray.sim.spec.schema import Model, Notation

__all__ = [
    "Action",
    "AreaAction",
    "Creature",
    "Dying",
    "Forecast",
    "Model",
    "Notation",
    "System",
    "Table",
    "Trait",
    "TurnOrder",
]
