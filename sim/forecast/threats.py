"""Remembering what one unit should do to another in a round. Forecasts ask it very often.

What is remembered is keyed by all that it depends on, so no battle can tell which came before it.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, final

from librt.vecs import vec
from mypy_extensions import i64

from affray.sim.board.board import FULL_COVER
from affray.sim.core.traits import TraitSet

if TYPE_CHECKING:
    from affray.sim.core.battle import Battle
    from affray.sim.core.units import Unit

# What `Rules.relation` returns: one of so many cases, or this if third parties matter.
RELATIONS: Final = 64
ENTANGLED: Final = -1

_PLACES: Final = 1 << 16  # in the table, where a new entry replaces whatever was in its place
_MOST_FORMS: Final = 20_000
# Limits that keep a key within 63 bits.
_SERIALS: Final = 1 << 31
_DISTANCES: Final = 1 << 10
_VIGOURS: Final = 1 << 20
_GROUNDS: Final = 1 << 8
_COVERS: Final = FULL_COVER + 1


@final
class Form:
    """Stands for all units that are alike, apart from their place and their vigour."""

    def __init__(self, serial: int, traits: TraitSet, bearing: int) -> None:
        self.serial: i64 = serial
        self.traits = traits
        self.bearing = bearing
        self.with_other_traits: dict[TraitSet, Form] = {}


@final
class Threats:
    def __init__(self) -> None:
        self._forms: dict[object, Form] = {}
        self._serials: i64 = 0
        self._keys = vec[i64]()  # two for each place: the forms, and all else
        self._threats = vec[float]()

    def remember_nothing(self) -> None:
        """For rules written in users' own Python, which may depend on anything."""
        self._serials = _SERIALS

    def between(self, battle: Battle, attacker: Unit, target: Unit) -> float:
        situation = self.situation(battle, attacker, target)
        if situation == ENTANGLED:
            return work_out(battle, attacker, target)
        forms = self.forms(attacker, target)
        place = scatter(forms, situation) & (_PLACES - 1)
        if self._keys[2 * place] != forms or self._keys[2 * place + 1] != situation:
            threat = work_out(battle, attacker, target)
            self._keys[2 * place] = forms
            self._keys[2 * place + 1] = situation
            self._threats[place] = threat
        return self._threats[place]

    def situation(self, battle: Battle, attacker: Unit, target: Unit) -> i64:
        """With their `forms`, a key for all that passes between two units; or ENTANGLED."""
        if self._serials >= _SERIALS - 2:
            return ENTANGLED
        return _situation(battle, attacker, target)

    def forms(self, attacker: Unit, target: Unit) -> i64:
        return self._form_of(attacker).serial * _SERIALS + self._form_of(target).serial

    def _form_of(self, unit: Unit) -> Form:
        form = unit.form
        bearing = 2 * unit.bearing() + (1 if unit.is_hidden() else 0)
        if form is not None and form.bearing == bearing and form.traits is unit.traits:
            return form
        return self._new_form_of(unit, bearing)

    def _new_form_of(self, unit: Unit, bearing: int) -> Form:
        form = unit.form
        if form is not None and form.bearing == bearing:
            kin = form.with_other_traits.get(unit.traits)
            if kin is None:
                kin = form.with_other_traits[unit.traits] = self._look_up(unit, bearing)
            unit.form = kin
            return kin
        return self._look_up(unit, bearing)

    def _look_up(self, unit: Unit, bearing: int) -> Form:
        stacks: object = None
        if unit.effects:
            stacks = frozenset([(each.id, unit.stacks(each)) for each in unit.definitions()])
        key: object = (unit.numbers(), unit.traits, bearing, stacks, unit.stock.threat_key())
        form = self._forms.get(key)
        if form is None:
            if self._serials == 0:
                self._keys = vec[i64]([0] * (2 * _PLACES))
                self._threats = vec[float]([0.0] * _PLACES)
            if len(self._forms) >= _MOST_FORMS:
                self._forms.clear()
            self._serials += 1
            form = self._forms[key] = Form(self._serials, unit.traits, bearing)
        unit.form = form
        return form


def scatter(forms: i64, situation: i64) -> i64:
    return (forms >> 31) * 40_503 + (forms & (_SERIALS - 1)) * 2_731 + situation % 65_521


def work_out(battle: Battle, attacker: Unit, target: Unit) -> float:
    """Auras are left out: who will stand where over the next round is not known."""
    watched = battle.watched
    battle.watched = 0
    threat = battle.rules.threat(battle, attacker, target)
    battle.watched = watched
    return threat


def _situation(battle: Battle, attacker: Unit, target: Unit) -> i64:
    board = battle.board
    one = attacker.cell
    other = target.cell
    relation = battle.rules.relation(battle, attacker, target)
    distance = board.distance(one, other)
    vigour = target.vigour()
    if relation == ENTANGLED or distance >= _DISTANCES or vigour >= _VIGOURS:
        return ENTANGLED
    key = (i64(vigour) * RELATIONS + i64(relation)) * _DISTANCES + i64(distance)
    key = 2 * key + (1 if board.sees(one, other) else 0)
    if not (board.has_cover or board.has_heights or board.has_odd_light):
        return key
    key = (key * _COVERS + board.cover_from(one, other)) * _COVERS + board.cover_from(other, one)
    key = key * _GROUNDS + board.cells[one].ground_number
    if board.grounds > _GROUNDS:
        return ENTANGLED
    return key * _GROUNDS + board.cells[other].ground_number
