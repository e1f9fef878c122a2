from rules.content.core import core_pack
from rules.content.sheet import Sheet
from rules.model.commands import (
    Add,
    Away,
    Begin,
    Expire,
    Play,
    SetCondition,
    SetOrders,
    SetResource,
    SetState,
    Start,
    Undo,
)
from rules.model.events import AttackRolled, CardPlayed
from rules.model.order import Order
from rules.model.settings import TableSettings
from rules.resolver import resolve, start
from rules.session.history import rewind

ADA, BRAM, FOE, OTHER_FOE = range(4)


def after(encounter, *commands):
    for command in commands:
        encounter, events = resolve(core_pack(), encounter, command)
    return encounter, events


def lined_up():
    """Ada, Bram, and two paralysed foes beside them, in that order."""
    encounter, _ = start(Start(title="Orders", gm=9, seed=1, settings=TableSettings(order="strict")))
    return after(
        encounter,
        Add(sheet=Sheet(name="Ada"), side="Party", npc=False, owner=1, at=(1, 1)),
        Add(sheet=Sheet(name="Bram"), side="Party", npc=False, owner=2, at=(1, 2)),
        Add(sheet=Sheet(name="Foe", nerve="fearless"), side="Foes", npc=True, at=(2, 1)),
        Add(sheet=Sheet(name="Foe", nerve="fearless"), side="Foes", npc=True, at=(2, 2)),
        SetCondition(who=FOE, condition="paralysis"),
        SetCondition(who=OTHER_FOE, condition="paralysis"),
        Begin(roll_initiative=False),
    )[0]


def played(events):
    return [(event.who, event.card) for event in events if isinstance(event, CardPlayed)]


def test_orders_left_during_a_turn_are_for_the_next():
    encounter, events = after(lined_up(), SetOrders(actor=ADA, queued=[Order(card="defend")]))
    assert events == []
    _, events = after(encounter, Play(actor=ADA, card="pass"), Play(actor=BRAM, card="pass"))
    assert played(events) == [(BRAM, "pass"), (ADA, "defend")]


def test_no_order_picks_the_downed():
    orders = SetOrders(actor=BRAM, queued=[Order(card="attack", target=FOE), Order(card="attack", target="nearest")])
    _, events = after(lined_up(), orders, SetState(who=FOE, state="knocked_out"), Play(actor=ADA, card="pass"))
    assert [event.other for event in events if isinstance(event, AttackRolled)] == [OTHER_FOE]


def test_the_deadline_follows_standing_orders():
    _, events = after(lined_up(), SetOrders(actor=ADA, standing=[Order(card="attack", target="nearest")]), Expire())
    assert played(events) == [(ADA, "attack")]


def test_orders_alone_run_one_round_and_no_more():
    encounter, events = after(
        lined_up(),
        SetOrders(actor=BRAM, standing=[Order(card="defend")]),
        Away(user=2),
        SetCondition(who=ADA, condition="paralysis"),  # so that nobody present has anything to decide
    )
    assert played(events) == [(BRAM, "defend")] * 2  # this round's turn, and the next's
    assert (encounter.round, [turn.who for turn in encounter.turns]) == (3, [BRAM])


def test_an_undo_suspends_orders():
    queued, _ = after(lined_up(), SetOrders(actor=BRAM, queued=[Order(card="defend")]))
    fired, _ = after(queued, Play(actor=ADA, card="pass"))
    undone, _ = rewind(fired, queued, Undo(seed=2), 1)
    encounter, events = after(undone, Play(actor=ADA, card="pass"))
    assert played(events) == [(ADA, "pass")]
    assert [turn.who for turn in encounter.turns] == [BRAM]


def test_a_forced_dud_is_played_before_queued_orders():
    hurt = SetResource(who=BRAM, resource="pain", value=6.5)
    _, events = after(
        lined_up(), hurt, SetOrders(actor=BRAM, queued=[Order(card="defend")]), Play(actor=ADA, card="pass")
    )
    assert played(events) == [(ADA, "pass"), (BRAM, "retch"), (BRAM, "defend")]
