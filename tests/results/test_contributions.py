"""What each action contributed, from events whose right totals are plain."""

from affray.results.contributions import Contribution
from affray.results.event_stats import EventStats

SIDES = {"ann": "red", "al": "red", "bob": "blue", "bea": "blue", None: None}


def tallied(*lines):
    """Each line is its depth, kind, actor, name, target, and outcome or amount."""
    places = [(0, "place", unit, f"{unit}'s kind", None, None) for unit in SIDES if unit]
    events, causes = [], {}
    for seq, (depth, kind, actor, name, target, result) in enumerate([*places, *lines]):
        causes[depth] = seq
        event = {"seq": seq, "round": 1, "kind": kind, "name": name, "detail": None, "to_cell": "a"}
        event |= {"actor": actor, "actor_side": SIDES[actor], "target": target}
        event |= {"cause": causes.get(depth - 1), "outcome": None, "amount": None}
        events.append(event | {"outcome" if isinstance(result, str) else "amount": result})
    stats = EventStats()
    stats.add(events)
    return {(each.creature, each.name): row for each, row in stats.contributions.items()}


def test_attacks_count_under_their_weapon_and_their_manner():
    assert tallied(
        (0, "action", "ann", "multiattack", "bob", None),
        (1, "attack", "ann", "axe", "bob", "hit"),
        (2, "damage", "ann", "cutting", "bob", 5),
        (1, "attack", "ann", "axe", "bob", "miss"),
        (0, "reaction", "ann", "attack_of_opportunity", "bea", None),
        (1, "attack", "ann", "axe", "bea", "hit"),
        (2, "damage", "ann", "cutting", "bea", 3),
    ) == {
        ("ann's kind", "axe"): Contribution(uses=2, rolls=2, hits=1, harm=5),
        ("ann's kind", "axe (attack of opportunity)"): Contribution(1, 1, 1, 3),
    }


def test_an_ability_hits_where_a_save_fails_and_its_friendly_fire_is_no_contribution():
    assert tallied(
        (0, "ability", "ann", "blast", None, None),
        (1, "roll", "bob", "reflex", None, "failure"),
        (1, "damage", "ann", "fire", "bob", 8),
        (1, "roll", "bea", "reflex", None, "success"),
        (1, "damage", "ann", "fire", "bea", 4),
        (1, "damage", "ann", "fire", "al", 9),
    ) == {("ann's kind", "blast"): Contribution(uses=1, rolls=2, hits=1, harm=12)}


def test_an_ability_with_attack_rolls_is_used_once_for_them_all():
    assert tallied(
        (0, "ability", "ann", "rays", "bob", None),
        (1, "attack", "ann", "rays", "bob", "miss"),
        (1, "attack", "ann", "rays", "bob", "hit"),
        (2, "damage", "ann", "fire", "bob", 6),
    ) == {("ann's kind", "rays"): Contribution(uses=1, rolls=2, hits=1, harm=6)}


def test_lasting_harm_and_healing_go_to_their_source():
    assert tallied(
        (0, "effect", "bob", "venom", None, None),
        (1, "damage", "ann", "poison", "bob", 2),
        (0, "ability", "al", "mend", "ann", None),
        (1, "heal", "al", "mend", "ann", 7),
    ) == {
        ("ann's kind", "venom"): Contribution(harm=2),
        ("al's kind", "mend"): Contribution(uses=1, healing=7),
    }
