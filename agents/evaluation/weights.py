"""What a tactician cares about. The manual's page on agents describes each weight."""

from __future__ import annotations

from typing import final


@final
class Weights:
    def __init__(self, weights: dict[str, float]) -> None:
        self.focus = weights["focus"]
        self.finish = weights["finish"]
        self.economy = weights["economy"]
        self.set_ups = weights["set_ups"]
        self.guard = weights["guard"]
        self.caution = weights["caution"]
        self.spread = weights["spread"]
        self.foresight = weights["foresight"]
        self.eagerness = weights["eagerness"]
        self.patience = weights["patience"]
        self.reserve = weights["reserve"]
        self.thrift = weights["thrift"]
        self.objective = weights["objective"]
        self.loyalty = weights["loyalty"]
        self.cohesion = weights["cohesion"]
        self.withdraw_below = weights["withdraw_below"]
        self.leave_below = weights["leave_below"]
        self.daring = weights["daring"]
        self.healing = weights["healing"]
        self.chokepoints = weights["chokepoints"]
        self.room = weights["room"]
        self.screening = weights["screening"]
