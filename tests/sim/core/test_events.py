from rhod_table import duel

from affray.sim.core.agenda import Agenda, Entry
from affray.sim.core.effects import EffectDef
from affray.sim.core.events import DEEPEST_CHAIN, Event, Stat, Trigger
from affray.sim.core.traits import Trait, TraitSet

POKE = Trigger("poke")
SHOUT = Trigger("shout")
SPEED = Stat("speed")


def with_traits(**traits):
    table = duel()
    for name, handlers in traits.items():
        table.battle.impose(table[name], EffectDef("test", *handlers))
    return table


def poke(table):
    return POKE.announce(table.battle, Event(table["ann"], table["bob"]))


def test_what_a_handler_starts_resolves_first():
    told = []

    def answer(battle, owner, event):
        SHOUT.announce(battle, Event(owner, owner))
        told.append("answered")

    table = with_traits(
        bob=[POKE.as_target(answer)], ann=[SHOUT.as_anyone(lambda *_: told.append("heard"))]
    )
    assert poke(table)
    assert told == ["heard", "answered"]


def test_a_cancelled_event_goes_no_further():
    told = []
    table = with_traits(
        ann=[POKE.as_actor(lambda battle, owner, event: setattr(event, "cancelled", True))],
        bob=[POKE.as_target(lambda *_: told.append("poked"))],
    )
    assert (poke(table), told) == (False, [])


def test_an_endless_chain_is_cut_once_even_if_it_branches_and_the_next_event_is_heard():
    pokes = []

    def poke_back_twice(battle, owner, event):
        pokes.append(owner.index)
        for _ in range(2):
            POKE.announce(battle, Event(owner, event.actor))

    table = with_traits(
        ann=[POKE.as_target(poke_back_twice)], bob=[POKE.as_target(poke_back_twice)]
    )
    poke(table)
    assert len(pokes) == DEEPEST_CHAIN
    assert [(row.name, row.outcome) for row in table.events("chain_cut")] == [("poke", "too_deep")]
    poke(table)
    assert len(pokes) == 2 * DEEPEST_CHAIN


def test_a_stat_is_read_through_its_owner_s_modifiers_while_the_trait_lasts():
    haste = EffectDef(
        "haste",
        SPEED.as_actor(
            lambda battle, owner, value: setattr(
                value, "amount", value.amount + owner.count("haste")
            )
        ),
    )
    table = duel()
    table.battle.impose(table["ann"], haste, 2)
    assert [SPEED.of(table.battle, table[name], 5) for name in ("ann", "bob")] == [7, 5]
    table.battle.lift(table["ann"], haste)
    assert SPEED.of(table.battle, table["ann"], 5) == 5


def test_a_cured_condition_s_expiry_does_not_cut_short_the_next():
    table, curse = duel().round(dice=[2, 1]), EffectDef("curse")
    table.battle.impose(table["ann"], curse, 1, 1)
    table.battle.lift(table["ann"], curse)
    table.battle.impose(table["ann"], curse, 1, 3)
    assert table.round().round()["ann"].has(curse)
    assert not table.round()["ann"].has(curse)


def test_sets_of_the_same_traits_are_shared():
    one, other, plain = Trait("one"), Trait("other"), TraitSet([])
    assert plain.plus(one).plus(other) is plain.plus(other).plus(one)
    assert plain.plus(one).minus(one) is plain


def test_the_agenda_goes_by_round_then_tick_then_order_of_scheduling():
    agenda = Agenda([])
    for label, (due, tick) in enumerate([(2, 0), (1, 5), (1, -3), (1, 5), (2, -1)]):
        agenda.schedule(Entry(due, tick, label))
    assert [agenda.pop().kind for _ in range(5)] == [2, 1, 3, 4, 0]
