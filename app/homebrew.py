"""What house rules and systems of your own are written with."""

from affray.sim.core.options import Forecast
from affray.sim.homebrew.bases import Action, System, Trait
from affray.sim.homebrew.extensions import (
    AreaAction,
    AttackRolls,
    Concentration,
    Drain,
    Dying,
    Morale,
    TurnOrder,
    WeaponAction,
)
from affray.sim.homebrew.table import Table
from affray.sim.homebrew.weapons import Weapon
from affray.sim.spec.creature_schema import CreatureBase as Creature
from affray.sim.spec.schema import Model, Notation

__all__ = [
    "Action",
    "AreaAction",
    "AttackRolls",
    "Concentration",
    "Creature",
    "Drain",
    "Dying",
    "Forecast",
    "Model",
    "Morale",
    "Notation",
    "System",
    "Table",
    "Trait",
    "TurnOrder",
    "Weapon",
    "WeaponAction",
]
