"""Choosing an action: each is scored as the start of the best turn that could follow it."""

from __future__ import annotations

from typing import Any, Final, final

from librt.vecs import vec
from mypy_extensions import mypyc_attr

from affray.agents.tactician.appraisal import Appraisal
from affray.agents.tactician.blows import Opening, volley
from affray.agents.tactician.dossier import UNTRIED, SetUp
from affray.agents.tactician.ground import Ground, nearest
from affray.agents.ways import distance_to_nearest, way_out
from affray.sim.board import AREAS
from affray.sim.decisions import Decision
from affray.sim.options import (
    ATTACK,
    CONTROL,
    DEFEND,
    LEAVE,
    MOVE,
    NO_ROUTE,
    PASS,
    RECOVER,
    Action,
    Option,
)
from affray.sim.units import NOBODY, Unit

_WORTH_DOING: Final = 1e-5  # below this, it ends its turn
_WORTH_A_WALK: Final = 1.1  # times the attacks that it could make without one
_BETTER_THAN_A_DRILL: Final = 1.5  # how much more a set-up may be worth in a real fight
_BACK_IN_THE_FIGHT: Final = 0.1  # rounds of attacks; forecasts see only the next round
_LONGEST_POLE: Final = 3  # in cells; whoever reaches further is a shooter
_STEPS_BACK: Final = 9
_NOBODY: Final[list[Unit]] = []


@final
@mypyc_attr(acyclic=True)
class Turn:
    def __init__(self, decision: Decision, view: Appraisal, is_thorough: bool) -> None:
        battle = decision.battle
        unit = decision.unit
        self.decision = decision
        self.battle = battle
        self.unit = unit
        self.view = view
        self.is_thorough = is_thorough  # it weighs more than is likely to matter
        self.foes = nearest(
            battle, unit, [foe for foe in battle.units if foe.side != unit.side and foe.is_active()]
        )
        self.best: Option | None = None
        self.score = _WORTH_DOING
        # By action points: the most that they are worth from here, and after a move too.
        self.standing = vec[float]([0.0] * (unit.action_points + 1))
        self.moving = vec[float]([0.0] * (unit.action_points + 1))
        self.quarry: Unit | None = None  # the best foe to attack from here
        self._ground: Ground | None = None

    def choose(self) -> Option:
        self._weigh_attacks()
        self._weigh_approaches()
        self._weigh_moves()
        if self.quarry is None and self.moving[self.unit.action_points] <= 0.0:
            self._weigh_last_resorts()
        for set_up in self.view.profile.set_ups:
            if (
                set_up.action.cost <= self.unit.action_points
                and self._is_promising(set_up)
                and self.decision.is_usable(set_up.action)
            ):
                self._weigh_set_up(set_up.action)
        if self.best is not None and self.decision.notes is None:
            return self.best
        end = self.decision.find(PASS)
        assert end is not None
        self.decision.note(end, 0.0)
        return self.best or end

    def _consider(self, option: Option, score: float) -> None:
        self.decision.note(option, score)
        if score > self.score:
            self.best = option
            self.score = score

    def ground(self) -> Ground:
        if self._ground is None:
            self._ground = Ground(self.view, self.foes)
        return self._ground

    def _weigh_attacks(self) -> None:
        unit = self.unit
        points = unit.action_points
        if points < self.view.profile.cheapest_attack:
            return
        foes = self.foes
        if points > 1 and not self.view.profile.are_attacks_repeatable:
            foes = self._likeliest([foe for foe in foes if self._can_attack(unit, foe)])
        openings: list[Opening] = []
        for foe in foes:
            worths = volley(self.view, unit, foe, openings)
            if len(worths) > 0 and worths[points] > self.standing[points]:
                self.standing = worths
                self.quarry = foe
        for opening in openings:
            self.decision.offer(opening.option)
            self._consider(opening.option, opening.worth)

    def _weigh_last_resorts(self) -> None:
        for action in self.view.profile.last_resorts:
            for foe in self._likeliest(self.foes) if self.decision.is_usable(action) else []:
                option = self.decision.aim(action, foe)
                if option is not None:
                    forecast = self.decision.forecast(option)
                    self._consider(option, self.view.value(option, forecast, True))

    def _can_attack(self, striker: Unit, foe: Unit) -> bool:
        for action in self.view.profile.attacks:
            if (
                action.cost <= striker.action_points
                and action.is_ready(self.battle, striker)
                and action.aim(self.battle, striker, foe) is not None
            ):
                return True
        return False

    def _prospect(self, striker: Unit, foe: Unit) -> float:
        """Roughly, a round's worth against a foe. Among those out of reach, nearer is better."""
        battle = self.battle
        distance = battle.board.distance(striker.cell, foe.cell_known_to(striker.side))
        nearness = 1.0 / float(1 + distance)
        threat = 0.0 if foe.is_hidden() else min(battle.threat(striker, foe), foe.staying_power())
        return self.view.price(foe) * (threat * (1.0 + 0.05 * nearness) + _WORTH_DOING * nearness)

    def _likeliest(self, foes: list[Unit]) -> list[Unit]:
        """The best two."""
        if len(foes) < 2:
            return foes
        first = second = foes[0]
        most = next_most = -1.0
        for foe in foes:
            prospect = self._prospect(self.unit, foe)
            if prospect > most:
                first, second, most, next_most = foe, first, prospect, most
            elif prospect > next_most:
                second, next_most = foe, prospect
        return [first, second]

    # Moving

    def _weigh_approaches(self) -> None:
        unit = self.unit
        profile = self.view.profile
        foes: list[Unit] | None = None
        for action in profile.approaches:
            leaves_an_attack = unit.action_points - action.cost >= profile.cheapest_attack
            if not (self.decision.is_usable(action) and (leaves_an_attack or self.quarry is None)):
                continue
            if foes is None:
                foes = self._likeliest(self._worth_pursuing(action.cost > 0))
            for foe in foes:
                option = self.decision.aim(action, foe)
                is_settled = option is not None and self._weigh_approach(option, foe)
                if is_settled and not self.is_thorough:
                    break

    def _worth_pursuing(self, costs_points: bool) -> list[Unit]:
        if self.quarry is None or not costs_points:
            return self.foes
        least = self.standing[self.unit.action_points] * (
            0.0 if self.is_thorough else _WORTH_A_WALK
        )
        return [
            foe
            for foe in self.foes
            if foe is not self.quarry and self._prospect(self.unit, foe) > least
        ]

    def _weigh_approach(self, option: Option, foe: Unit) -> bool:
        """With as many more of the same as it takes. Return whether it will now move."""
        view = self.view
        ghost = self.unit.clone()
        worth = 0.0
        headway = 0
        leg: Option | None = option
        while leg is not None:
            worth += self._go(ghost, leg)
            headway += len(leg.route)
            can_go_on = 0 < leg.action.cost <= ghost.action_points - view.profile.cheapest_attack
            leg = leg.action.aim(self.battle, ghost, foe) if can_go_on else None
        attacks = volley(view, ghost, foe, None)
        if len(attacks) > 0:
            worth += self.ground().gain(ghost, headway if self.quarry is None else 0)
            self._consider_with(option, worth, attacks)
        elif self.quarry is None:
            self._consider(option, worth + self.ground().gain(ghost, headway))
            self._weigh_stopping_short(option.route)
        return self.best is not None and self.best.route is not NO_ROUTE

    def _go(self, ghost: Unit, option: Option) -> float:
        """Take a clone along a move, and return the worth of what befalls it on the way."""
        action = option.action
        way = action.forecast_way(self.battle, ghost, option)
        action.suppose(self.battle, ghost, option)
        ghost.action_points -= option.cost
        if option.route:
            ghost.cell = option.route[-1]
        return self.view.value(option, way, True) - (1.0 - way.chance) * self.view.a_round

    def _consider_with(self, option: Option, worth: float, attacks: vec[float]) -> None:
        """A move, after which these attacks follow."""
        spent = len(self.moving) - len(attacks)
        for points in range(len(attacks)):
            self.moving[spent + points] = max(self.moving[spent + points], worth + attacks[points])
        self._consider(option, worth + attacks[len(attacks) - 1])

    def _weigh_stopping_short(self, route: list[int]) -> None:
        ghost = self.unit.clone()
        best = len(route)
        most = 0.0
        for steps in range(1, len(route) + 1):
            ghost.cell = route[steps - 1]
            gain = self.ground().gain(ghost, steps)
            if gain > most and self.battle.router.seems_free(self.battle, ghost, ghost.cell):
                best, most = steps, gain
        if best < len(route):
            self._weigh_route(route[:best], self.unit.action_points, "hold_back", 1)

    def _weigh_moves(self) -> None:
        """Few turns call for more than an approach, and a look round the board is slow."""
        battle = self.battle
        board = battle.board
        unit = self.unit
        view = self.view
        moves = view.profile.moves
        if not (moves and self.decision.is_usable(moves[0])):
            return
        spare = self._spare_points()
        is_shooter = unit.reach() > (0 if board.kind == AREAS else _LONGEST_POLE)
        is_hurt = unit.health() < view.weights.withdraw_below
        is_in_peril = battle.rules.attrition(battle, unit) > 0.0
        has_choice = is_shooter or is_hurt or is_in_peril or len(battle.encounter.objectives) > 0
        if spare < moves[0].cost and not has_choice:
            return
        ground = self.ground()
        for goal in ground.goals:
            self._weigh_route(goal.way(battle, unit), unit.action_points, "objective", 0)
        if ground.exposure > 0.0 and ground.caution > 0.0:
            route = way_out(
                battle,
                unit,
                self.foes,
                _STEPS_BACK if is_hurt or unit.movement > 0 else 2 * max(1, spare),
            )
            self._weigh_route(route, max(spare, moves[0].cost), "withdraw", 0)
            if is_hurt and unit.action_points > max(spare, moves[0].cost):
                self._weigh_route(route, unit.action_points, "withdraw", 0)
        has_features = board.has_cover or board.has_heights or board.has_odd_light
        if is_in_peril or (is_shooter and (has_features or ground.exposure > 0.0)):
            for move in moves:
                for option in self.decision.options_of(move):
                    self._weigh_move(option, 0)
        if self.best is None and self.quarry is None and ground.exposure == 0.0:
            for foe in self._likeliest(self.foes):
                cell = foe.cell_known_to(unit.side)
                route = battle.router.toward(battle, unit, cell, battle.rules.mechanics.adjacent)
                if not is_shooter or unit.action_points >= view.profile.cheapest_attack > 0:
                    self._weigh_route(route, unit.action_points, "advance", 1)

    def _spare_points(self) -> int:
        """Those that it can spend without losing an attack."""
        points = self.unit.action_points
        needed = points
        while needed > 0 and self._worth_of(needed - 1) >= self._worth_of(points):
            needed -= 1
        return points - needed

    def _worth_of(self, points: int) -> float:
        return max(self.standing[points], self.moving[points])

    def _weigh_route(self, route: list[int], points: int, reason: str, headway: int) -> None:
        """`headway` is what each of its steps gains towards a fight."""
        for move in self.view.profile.moves:
            if route and self.decision.is_usable(move):
                option = self.decision.follow(move, route, points)
                if option is not None:
                    option.detail = reason
                    self._weigh_move(option, headway * max(1, len(option.route)))

    def _weigh_move(self, option: Option, headway: int) -> None:
        battle = self.battle
        ghost = self.unit.clone()
        worth = self._go(ghost, option)
        if headway == 0:
            reach = self.unit.reach()
            before = max(reach, distance_to_nearest(battle, self.unit, self.foes))
            headway = min(0, before - max(reach, distance_to_nearest(battle, ghost, self.foes)))
        worth += self.ground().gain(ghost, headway)
        target: Unit | None = None
        most = 0.0
        for foe in (
            self.foes if ghost.action_points >= self.view.profile.cheapest_attack else _NOBODY
        ):
            if self._can_attack(ghost, foe) and self._prospect(ghost, foe) > most:
                target, most = foe, self._prospect(ghost, foe)
        attacks = vec[float]() if target is None else volley(self.view, ghost, target, None)
        if len(attacks) > 0:
            self._consider_with(option, worth, attacks)
        else:
            self._consider(option, worth)

    # All else

    def _is_promising(self, set_up: SetUp) -> bool:
        """In a plain fight, whether a drill says that it could beat the best choice so far."""
        if set_up.promise == UNTRIED or self.is_thorough:
            return True
        unit = self.unit
        is_in_a_fight = self.quarry is not None or self.moving[unit.action_points] > 0.0
        if not is_in_a_fight and distance_to_nearest(self.battle, unit, self.foes) > unit.reach():
            return set_up.promise > 0.0 or self.best is None
        most = _BETTER_THAN_A_DRILL * set_up.promise * self.view.a_round
        return most + self._worth_of(unit.action_points - set_up.action.cost) > self.score

    def _weigh_set_up(self, action: Action[Any]) -> None:
        view = self.view
        unit = self.unit
        if action.tags & LEAVE:
            if unit.health() < view.weights.leave_below:
                self._consider(self.decision.options_of(action)[0], self.score + view.own_price)
            return
        for option in self._ways_to_use(action):
            forecast = self.decision.forecast(option)
            worth = view.value(option, forecast, action.tags & ATTACK != 0)
            if action.tags & RECOVER:
                worth += _BACK_IN_THE_FIGHT * view.a_round
            if option.target == NOBODY and not action.tags & (MOVE | ATTACK):
                worth += forecast.chance * self._change_in_attacks(option)
            if worth > _WORTH_DOING:
                left = unit.action_points - option.cost
                stays = action.tags & DEFEND and option.cost > 0
                worth += self.standing[left] if stays else self._worth_of(left)
            self._consider(option, worth)

    def _ways_to_use(self, action: Action[Any]) -> list[Option]:
        """What hinders a foe is tried on just two: the best to attack, and the most dangerous."""
        options = self.decision.options_of(action)
        if len(options) < 2 or not action.tags & CONTROL or options[0].target == NOBODY:
            return options
        dearest = fiercest = options[0]
        most = worst = 0.0
        for option in options:
            foe = self.battle.units[option.target]
            price = self.view.price(foe)
            threat = self.view.dossier.profiles[foe.index].offence * (1.0 + _WORTH_DOING * price)
            if price > most:
                dearest, most = option, price
            if threat > worst:
                fiercest, worst = option, threat
        return [dearest] if dearest is fiercest else [dearest, fiercest]

    def _change_in_attacks(self, option: Option) -> float:
        """What a change to the unit itself does for the rest of this turn."""
        ghost = self.unit.clone()
        ghost.action_points -= option.cost
        if ghost.action_points < self.view.profile.cheapest_attack:
            return 0.0
        option.action.suppose(self.battle, ghost, option)
        most = 0.0
        for foe in self._likeliest(self.foes) if self.quarry is None else [self.quarry]:
            attacks = volley(self.view, ghost, foe, None)
            most = max(most, attacks[ghost.action_points] if len(attacks) > 0 else 0.0)
        return most - self.standing[ghost.action_points]
