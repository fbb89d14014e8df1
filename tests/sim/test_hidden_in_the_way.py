"""Walking into a foe, seen or hidden."""

from affray.runner.lineup import load_lineup
from affray.sim.kit.moves import walk


def test_a_step_into_a_foe_is_spent_so_that_the_turn_ends():
    sides = {
        "red": {"units": {"orc": {"at": [0, 0]}}},
        "blue": {"units": {"goblin": {"at": [1, 0]}}},
    }
    scenario = {"system": "srd5", "board": {"kind": "grid", "size": [3, 1]}, "sides": sides}
    battle = load_lineup(scenario).day(1)[0].begin(0, False)
    orc, goblin = battle.units
    orc.movement = 12
    assert not walk(battle, orc, [1])
    assert orc.movement == 10
    goblin.last_seen = goblin.position
    assert not walk(battle, orc, [1])
    assert (orc.position, orc.movement) == (0, 8)
