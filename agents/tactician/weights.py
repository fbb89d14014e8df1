"""What a tactician cares about. The manual's page on agents describes each weight."""

from __future__ import annotations

from typing import final


@final
class Weights:
    """Any that is not given is 0."""

    def __init__(self, weights: dict[str, float]) -> None:
        self.focus = weights.get("focus", 0.0)
        self.finish = weights.get("finish", 0.0)
        self.economy = weights.get("economy", 0.0)
        self.set_ups = weights.get("set_ups", 0.0)
        self.guard = weights.get("guard", 0.0)
        self.caution = weights.get("caution", 0.0)
        self.spread = weights.get("spread", 0.0)
        self.foresight = weights.get("foresight", 0.0)
        self.eagerness = weights.get("eagerness", 0.0)
        self.patience = weights.get("patience", 0.0)
        self.reserve = weights.get("reserve", 0.0)
        self.thrift = weights.get("thrift", 0.0)
        self.objective = weights.get("objective", 0.0)
        self.loyalty = weights.get("loyalty", 0.0)
        self.cohesion = weights.get("cohesion", 0.0)
        self.withdraw_below = weights.get("withdraw_below", 0.0)
        self.leave_below = weights.get("leave_below", 0.0)
