"""A battle with every die and every choice scripted. Whatever is left over fails the test."""

from collections import defaultdict
from contextlib import contextmanager

from affray.agents.loading.built_in import built_in
from affray.scenarios.loading import load
from affray.sim.board.bodies import ALTITUDES
from affray.sim.core.battle import Battle
from affray.sim.core.decisions import FunctionAgent
from affray.sim.core.endings import ONGOING
from affray.sim.core.log import Log
from affray.sim.dice.streams import Dice, Key, ScriptedDice

HALL = {"kind": "areas", "areas": {"hall": {}}}


def grid(*rows, kind="grid", **legend):
    return {"kind": kind, "map": "\n".join(rows), "legend": legend}


def road(*names, **features):
    """Areas in a line."""
    areas = {
        name: {"links": list(names[index + 1 : index + 2]), **features.get(name, {})}
        for index, name in enumerate(names)
    }
    return {"kind": "areas", "areas": areas}


def scenario(system, board, rulings=None, **sides):
    """Each side maps a unit's name to its creature and its place."""
    return {
        "system": system,
        "board": board,
        "rulings": rulings or {},
        "creatures": {name: unit[0] for units in sides.values() for name, unit in units.items()},
        "sides": {
            side: {"units": {name: {"at": unit[1]} for name, unit in units.items()}}
            for side, units in sides.items()
        },
    }


class Table:
    """A wish is an option's name, then any of its target, destination, detail and amount.

    For example "attack bob", "move 3,1" or "commit_dice x2".
    """

    def __init__(self, document, basic=(), number=0, dice=()):
        self.encounter = load(document).encounter
        self.names = [slot.name for slot in self.encounter.slots]
        self.wishes = defaultdict(list)
        self.offered = []  # (unit, its options as wishes) for each decision
        self.forecasts = {}  # of each wish granted
        scripted = FunctionAgent("scripted", self._choose)
        agents = [built_in("basic") if name in basic else scripted for name in self.names]
        self.dice = ScriptedDice([], self.encounter.owners, number)
        whims = Dice(Key("whims"), number, self.encounter.owners)
        self.battle = Battle(self.encounter, agents, self.dice, whims, Log())
        with self.script(dice):
            self.battle.begin()

    def __getitem__(self, name):
        return self.battle.units[self.names.index(name)]

    def where(self, name):
        return self.battle.board.positions[self[name].position].name

    def altitude(self, name):
        return ALTITUDES[self.battle.board.altitude(self[name].position)]

    def lift(self, name, altitude):
        """Put a flier in the air where it stands."""
        unit = self[name]
        unit.position = self.battle.board.at_altitude(unit.position, ALTITUDES.index(altitude))
        return self

    def events(self, kind, name=None):
        return [
            row for row in self.battle.log.rows if row.kind == kind and name in (None, row.name)
        ]

    def was_offered(self, name, wish):
        return any(
            unit == name and any(_grants(words, wish) for words in options)
            for unit, options in self.offered
        )

    @contextmanager
    def script(self, dice, **wishes):
        self.dice.faces = list(dice)
        self.offered.clear()
        self.wishes.update({name: list(wished) for name, wished in wishes.items()})
        yield
        assert self.dice.faces == [], "dice were left over"
        assert not any(self.wishes.values()), f"never offered: {dict(self.wishes)}"

    def round(self, dice=(), **wishes):
        """Play to the end of the next round."""
        last = self.battle.round + 1
        with self.script(dice, **wishes):
            while self.battle.end == ONGOING and self.battle.agenda.entries[-1].round <= last:
                self.battle.advance()
        return self

    def _words(self, option):
        words = [option.name, *option.detail.split(), f"x{option.amount}"]
        if option.target >= 0:
            words.append(self.names[option.target])
        if option.route:
            words.append(self.battle.board.positions[option.destination].name)
        return words

    def _choose(self, decision):
        name = self.names[decision.unit.index]
        wishes = self.wishes[name]
        choices = [
            (option, then) for option in decision.options() for then in decision.follow_ups(option)
        ]
        self.offered.append((name, [self._words(then) for _, then in choices]))
        for option, then in choices:
            if wishes and _grants(self._words(then), wishes[0]):
                if not option.is_open or len(decision.follow_ups(option)) == 1:
                    self.forecasts[wishes.pop(0)] = decision.forecast(then)
                return option
        return decision.options()[0]


def _grants(words, wish):
    name, *others = wish.split()
    return name == words[0] and set(others) <= set(words[1:])


def set_up(system, red, blue, board=HALL, rulings=None, extras=None, **options):
    """Each side maps names to creatures, or to creatures with their places."""
    red, blue = (
        {name: unit if isinstance(unit, tuple) else (unit, "hall") for name, unit in side.items()}
        for side in (red, blue)
    )
    document = scenario(system, board, rulings, red=red, blue=blue)
    for side, keys in (extras or {}).items():
        document["sides"][side] |= keys
    return Table(document, **options)
