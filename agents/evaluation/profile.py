"""What the tactician works out once for an encounter, from probes: trial attacks and actions."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec

from affray.sim.board.cells import AREAS
from affray.sim.core.battle import Battle
from affray.sim.core.encounter import Encounter, UnitTemplate
from affray.sim.core.options import (
    ANYWHERE,
    APPROACH,
    ATTACK,
    BASIC,
    CONTROL,
    LEAVE,
    MOVE,
    PASS,
    PREPARE,
    RECOVER,
    STAND,
    SUPPORT,
    Action,
    best_forecast,
    full_forecast,
)
from affray.sim.core.units import ABSENT, FIGHTING, Form, Unit
from affray.sim.dice.streams import Dice, Key
from affray.sim.forecast.threats import compute_threat

UNTRIED: Final = -1.0
_LEAST_THREAT: Final = 0.01
_USELESS_BELOW: Final = 0.1  # of a round of basic attacks
_PLENTY: Final = 10  # of action points
_FARTHEST_PROBE: Final = 6
_OBJECTIVE_WEIGHT: Final = 3.0  # how much more a unit counts when an objective names it


@final
class SetUp:
    """An action that is neither an aimed attack nor a plain move.

    `best_case` is the most that it was worth in a probe, in rounds of basic attacks.
    """

    def __init__(self, action: Action[Any]) -> None:
        self.action = action
        self.best_case = UNTRIED


@final
class Profile:
    """A creature on one side. Its offence and toughness are comparable across all creatures."""

    def __init__(self, menu: list[Action[Any]]) -> None:
        self.potency = _LEAST_THREAT  # the share of an average foe that it removes in a round
        self.toughness = 1.0  # the rounds that an average foe needs to bring it down
        self.offence = 0.0  # the toughness that it removes in a round
        self.has_suppression = False  # one of its attacks suppresses a foe's ability
        self.attacks: list[Action[Any]] = []
        self.last_resorts: list[Action[Any]] = []  # attacks that were all but useless in probes
        self.approaches: list[Action[Any]] = []
        self.moves: list[Action[Any]] = []
        self.set_ups: list[SetUp] = []
        for action in menu:
            if action.tags & ATTACK and action.asks_further:
                self.attacks.append(action)
            elif action.tags & APPROACH:
                self.approaches.append(action)
            elif action.tags & ANYWHERE:
                self.moves.append(action)
            elif not action.tags & PASS:
                self.set_ups.append(SetUp(action))
        self.cheapest_attack = min([action.cost for action in self.attacks] or [0])
        self.are_attacks_repeatable = all(action.is_repeatable for action in self.attacks)


@final
class MiddlingDice(Dice):
    def roll(self, owner: int, purpose: int, sides: int) -> int:
        return (sides + 1) // 2


@final
class EncounterProfile:
    def __init__(self, encounter: Encounter) -> None:
        dice = MiddlingDice(Key("drill"), 0, [Key("drill") for _ in encounter.owners])
        battle = Battle(encounter, [], dice, dice, None)
        battle.begin()
        battle.watched = 0
        kinds: dict[tuple[int, UnitTemplate], list[Unit]] = {}
        for unit in battle.units:
            unit.status = ABSENT
            kinds.setdefault((unit.side, encounter.slots[unit.index].template), []).append(unit)
        for unit in {each.side: each for each in battle.units}.values():
            for form in encounter.forms:
                kinds.setdefault((unit.side, form), [_in_form(battle, unit, form)])
        groups = list(kinds.values())
        profiles = [Profile(template.menu) for _, template in kinds]
        self._of_kinds = dict(zip(kinds, profiles, strict=True))
        _rate(battle, groups, profiles)
        self.profiles = [profiles[0]] * len(battle.units)  # by unit
        for group, profile in zip(groups, profiles, strict=True):
            for unit in group if group[0].form is None else []:
                self.profiles[unit.index] = profile
            foes = [others[0] for others in groups if others[0].side != group[0].side]
            _sift_attacks(battle, profile, group[0], foes)
            allies = [others[0] for others in groups if others[0].side == group[0].side]
            partner = max(allies, key=lambda ally: profiles[_group_of(groups, ally)].potency)
            for foe in foes:
                _probe(battle, profile, group[0], partner, foe)
            # The best first, so that the rest are sooner ruled out.
            profile.set_ups.sort(key=_by_best_case)
        self.objective_weights = vec[float]([1.0] * len(battle.units))  # by unit
        self.is_protected = [False] * len(battle.units)
        for objective in encounter.objectives:
            share = objective.count / len(objective.units) if objective.kind == "reach" else 1.0
            for index in objective.units:
                self.objective_weights[index] = max(
                    self.objective_weights[index], _OBJECTIVE_WEIGHT * share
                )
                self.is_protected[index] = self.is_protected[index] or objective.kind == "protect"

    def of(self, unit: Unit) -> Profile:
        form = unit.form
        if form is None:
            return self.profiles[unit.index]
        return self._of_kinds.get((unit.side, form.template), self.profiles[unit.index])


def _in_form(battle: Battle, unit: Unit, form: UnitTemplate) -> Unit:
    twin = form.spawn(battle, unit.index, unit.side)
    twin.stock = form.resources.full
    twin.effects = form.effects
    twin.form = Form(form, {})
    twin.status = ABSENT
    return twin


def _group_of(groups: list[list[Unit]], first: Unit) -> int:
    return [group[0] for group in groups].index(first)


def _by_best_case(set_up: SetUp) -> float:
    return -round(set_up.best_case, 9)


def profile_of(encounter: Encounter) -> EncounterProfile:
    known = encounter.encounter_profile
    if not isinstance(known, EncounterProfile):
        known = encounter.encounter_profile = EncounterProfile(encounter)
    return known


def _face_off(battle: Battle, one: Unit, other: Unit, distance: int) -> tuple[Unit, Unit]:
    """Clones of two units, fighting at about this distance."""
    one, other = one.clone(), other.clone()
    one.status = other.status = FIGHTING
    one.position, other.position = battle.board.cells_apart(min(distance, _FARTHEST_PROBE))
    return one, other


def _potency(battle: Battle, attacker: Unit, target: Unit) -> float:
    attacker, target = _face_off(battle, attacker, target, attacker.reach())
    return max(_LEAST_THREAT, compute_threat(battle, attacker, target))


def _rate(battle: Battle, groups: list[list[Unit]], profiles: list[Profile]) -> None:
    kinds = range(len(groups))
    foes = [
        [other for other in kinds if groups[other][0].side != group[0].side] for group in groups
    ]
    numbers = [sum([len(groups[other]) for other in foes[kind]]) for kind in kinds]
    for kind in kinds:
        frailty = 0.0
        for other in foes[kind]:
            frailty += len(groups[other]) * _potency(battle, groups[other][0], groups[kind][0])
        profiles[kind].toughness = numbers[kind] / frailty
    for kind in kinds:
        profile = profiles[kind]
        profile.potency = 0.0
        for other in foes[kind]:
            part = _potency(battle, groups[kind][0], groups[other][0])
            part *= len(groups[other]) / numbers[kind]
            profile.potency += part
            profile.offence += part * profiles[other].toughness


def _distances(battle: Battle, unit: Unit) -> tuple[int, int]:
    return 0 if battle.board.kind == AREAS else 1, unit.reach()


def _sift_attacks(battle: Battle, profile: Profile, unit: Unit, foes: list[Unit]) -> None:
    tried: list[Action[Any]] = []
    useful: list[Action[Any]] = []
    absent = battle.units
    for foe in foes:
        least = _USELESS_BELOW * _potency(battle, unit, foe)
        for distance in _distances(battle, unit):
            actor, target = _set_up_probe(battle, absent, unit, foe, distance)
            for action in profile.attacks:
                option = (
                    action.aim(battle, actor, target) if action.is_ready(battle, actor) else None
                )
                # A probe has one foe and little room, which says nothing of a placed shape.
                if option is not None and not action.tags & BASIC and option.point < 0:
                    tried.append(action)
                    if full_forecast(battle, actor, option).worth() > least:
                        useful.append(action)
        battle.units = absent
    # Probes are against the unhurt, who have nothing to regenerate.
    suppressions = [each for foe in foes for each in battle.template_of(foe).suppressions]
    suppressing = [
        each
        for each in profile.attacks
        for suppression in suppressions
        if each.inflicts(suppression.damage_type)
    ]
    profile.has_suppression = len(suppressing) > 0
    profile.last_resorts = [
        each for each in profile.attacks if each in tried and each not in useful + suppressing
    ]
    profile.attacks = [each for each in profile.attacks if each not in profile.last_resorts]


def _set_up_probe(
    battle: Battle, absent: list[Unit], unit: Unit, foe: Unit, distance: int
) -> tuple[Unit, Unit]:
    actor, target = _face_off(battle, unit, foe, distance)
    actor.action_points = _PLENTY
    battle.units = absent.copy()
    battle.units[actor.index] = actor
    battle.units[target.index] = target
    battle.fighting = [1] * len(battle.fighting)
    return actor, target


def _probe(battle: Battle, profile: Profile, unit: Unit, partner: Unit, foe: Unit) -> None:
    """Forecast each set-up for a unit and its fiercest ally against a foe, close and at its reach.

    A set-up that does nothing there, such as healing, stays untried.
    """
    absent = battle.units
    potency = _potency(battle, unit, foe)
    for distance in _distances(battle, unit):
        _set_up_probe(battle, absent, unit, foe, distance)
        twin = _face_off(battle, partner, foe, distance)[0]
        twin.form = Form(battle.template_of(partner), {})  # it has no slot to say what it is
        twin.index = len(absent)
        battle.units.append(twin)
        actor = battle.units[unit.index]
        for set_up in profile.set_ups:
            action = set_up.action
            # Heights make a push worth far more than a probe can show.
            is_fickle = action.tags & CONTROL and battle.board.has_heights
            may_arm = profile.has_suppression and action.tags == PREPARE
            if action.tags & (MOVE | RECOVER | STAND | LEAVE) or is_fickle or may_arm:
                continue
            options = action.options(battle, actor) if action.is_ready(battle, actor) else []
            forecast = best_forecast(battle, actor, options)
            awaits_a_need = action.asks_further or action.is_scarce or action.name == "ability"
            has_shown = forecast.chance < 1.0 or forecast.worth() != 0.0
            if options and (has_shown or (action.tags == SUPPORT and not awaits_a_need)):
                gain = forecast.harm + max(0.0, forecast.dealt) + max(0.0, -forecast.taken)
                best_case = gain if forecast.worth() > 0.0 else 0.0
                set_up.best_case = max(set_up.best_case, best_case / potency)
    battle.units = absent
