"""Miscellaneous perks (§6.8)."""

from __future__ import annotations

from affray.rules.heroes3d6.hooks import (
    AIM,
    AIM_ROLL,
    ANY_ROLL,
    DAMAGE_CHECK,
    DAMAGE_ROLL,
    DEFENCE,
    JOURNEY_SHAPE,
    ROUND_STARTS,
    Journey,
    Roll,
)
from affray.rules.heroes3d6.perks.registry import PerkRegistry
from affray.rules.heroes3d6.unit import HeroesUnit, units_of
from affray.sim.core.battle import Battle
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import Event
from affray.sim.core.units import ABSENT, Unit

SECTION = PerkRegistry("6.8")

SECTION.passive("call_in_a_favour", 2).is_idle = True


def _hate(battle: Battle, owner: HeroesUnit, aim: Roll) -> None:
    aim.edge_bonuses += any(
        kind in aim.target.creature.species for kind in owner.creature.choices["favoured_enemy"]
    )


def _is_at_home(battle: Battle, owner: HeroesUnit, cell: int) -> bool:
    return battle.board.ground(cell).environment in owner.creature.choices["favoured_environment"]


def _blend_in(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.edge_bonuses += roll.name in ("stealth", "survival") and _is_at_home(
        battle, owner, owner.position
    )


def _know_the_way(battle: Battle, owner: HeroesUnit, journey: Journey) -> None:
    cells = [cell for cell in (owner.position, *journey.route) if _is_at_home(battle, owner, cell)]
    journey.at_home_in = [*journey.at_home_in, *cells]


SECTION.passive("favoured_enemy", 4, AIM_ROLL.as_actor(_hate)).taken_for("species")
SECTION.passive(
    "favoured_environment", 4, ANY_ROLL.as_actor(_blend_in), JOURNEY_SHAPE.as_actor(_know_the_way)
).taken_for("environment")


def _whistle(battle: Battle, owner: HeroesUnit, start: Event[Unit]) -> None:
    """Bring in the owner's companion, which has a slot in the encounter like a summoned unit."""
    for unit, slot in zip(units_of(battle), battle.encounter.slots, strict=True):
        is_its_own = (
            slot.summoner == owner.index and slot.creature in owner.creature.choices["pack_animal"]
        )
        if is_its_own and unit.status == ABSENT:
            battle.bring_in(unit, owner.position)
            if owner.skill_rank("survival") > 0:
                unit.sheet = unit.sheet.hardier()
                unit.endurance += 1
                unit.set_stacks(_WELL_TRAINED, 1)


def _trained(battle: Battle, owner: HeroesUnit, roll: Roll) -> None:
    roll.bonus += roll.name in (AIM, DEFENCE, DAMAGE_CHECK)


def _toughened(battle: Battle, owner: HeroesUnit, damage: Roll) -> None:
    damage.needed += 1


_WELL_TRAINED = EffectDef(
    "well_trained", ANY_ROLL.as_actor(_trained), DAMAGE_ROLL.as_target(_toughened)
)
SECTION.passive("pack_animal", 3, ROUND_STARTS.as_actor(_whistle)).taken_for("companion")
