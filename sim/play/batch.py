"""Playing battles one after another, into fixed-width records."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final, final

from librt.strings import BytesWriter, write_i32_le
from mypy_extensions import i32

from affray.sim.core.battle import Battle
from affray.sim.core.decision_trace import DecisionTrace
from affray.sim.core.decisions import Agent
from affray.sim.core.encounter import Encounter
from affray.sim.core.log import HEALTH_SCALE, Log
from affray.sim.core.units import NOBODY
from affray.sim.dice.streams import Dice, Key

# Little-endian 32-bit whole numbers, in this order.
BATTLE_FIELDS: Final = ("battle", "winner", "end", "rounds", "first")
UNIT_FIELDS: Final = (
    "battle",
    "slot",
    "status",
    "health",
    "damage_dealt",
    "damage_taken",
    "attacks",
    "hits",
    "fell",
)
MOST_BATTLES: Final = 2**31 - 1


@final
class Batch:
    """Battles of one encounter and seed. `agents` has one agent for each unit."""

    def __init__(
        self, encounter: Encounter, agents: list[Agent], seed: int, encounter_index: int = 0
    ) -> None:
        self.encounter_index = encounter_index  # its place in a day of encounters
        self.encounter = encounter
        self.agents = agents
        self.battles = BytesWriter()
        self.units = BytesWriter()
        self.log = Log()
        self.traces: list[DecisionTrace] | None = None  # set to explain logged battles
        later = [str(encounter_index)] if encounter_index > 0 else []
        self._dice_key = Key("dice", str(seed), *later)
        self._agents_key = Key("agents", str(seed), *later)

    def begin(self, number: int, logged: bool, earlier: Battle | None = None) -> Battle:
        """Battle `number`, ready to run."""
        owners = self.encounter.owners
        battle = Battle(
            self.encounter,
            self.agents,
            Dice(self._dice_key, number, owners),
            Dice(self._agents_key, number, owners),
            self.log if logged else None,
        )
        battle.traces = self.traces
        battle.begin(earlier)
        return battle

    def play(self, number: int, logged: bool, earlier: Battle | None = None) -> Battle:
        battle = self.begin(number, logged, earlier)
        battle.run()
        self._write(number, battle)
        if logged:
            self.log.close_battle(number)
        return battle

    def _write(self, number: int, battle: Battle) -> None:
        _write(self.battles, number)
        _write(self.battles, battle.winner)
        _write(self.battles, battle.end)
        _write(self.battles, battle.round)
        _write(self.battles, max(battle.first_side, NOBODY))
        for unit in battle.units:
            _write(self.units, number)
            _write(self.units, unit.index)
            _write(self.units, unit.status)
            _write(self.units, int(unit.health() * HEALTH_SCALE + 0.5))
            _write(self.units, unit.damage_dealt)
            _write(self.units, unit.damage_taken)
            _write(self.units, unit.attacks)
            _write(self.units, unit.hits)
            _write(self.units, unit.fell_in)


def play_days(day: list[Batch], first: int, count: int, logged_below: int) -> None:
    """Play `count` days from number `first`, each for as long as the party wins."""
    for number in range(first, first + count):
        battle: Battle | None = None
        for batch in day:
            battle = batch.play(number, number < logged_below, battle)
            if battle.winner != batch.encounter.party:
                break


def fights_of(day: list[Batch], number: int) -> Iterator[Battle]:
    """The battles of one day, unrecorded. `run` each before asking for the next."""
    battle: Battle | None = None
    for batch in day:
        battle = batch.begin(number, False, battle)
        yield battle
        if battle.winner != batch.encounter.party:
            return


def _write(records: BytesWriter, number: int) -> None:
    write_i32_le(records, i32(min(number, 2**31 - 1)))


def engine() -> str:
    """Whether this module, and so the engine, is "compiled" or "interpreted"."""
    return "interpreted" if __file__.endswith(".py") else "compiled"
