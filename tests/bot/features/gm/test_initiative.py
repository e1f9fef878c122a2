"""A GM moves someone in the turn order."""

import pytest

from rules.content.core import core_pack
from rules.model.commands import PASS, Add, Begin, Place, Play
from rules.model.events import TurnBegan
from rules.model.settings import TableSettings
from rules.model.state import Encounter
from rules.resolver import resolve
from tests.support.table import text_of


@pytest.mark.parametrize("order", ["strict", "blocks", "sides"])
@pytest.mark.parametrize("initiative", [1, 999])
def test_everyone_still_acts_once_whoever_is_moved_and_whenever(order, initiative):
    pack, start = core_pack(), Encounter("", (1,), 1, TableSettings(order=order, npcs="manual"))
    for place, (side, elite) in enumerate([("Red", None), ("Blue", 3), ("Blue", None), ("Red", None)]):
        start, _ = resolve(pack, start, Add(sheet=pack.creatures["guard"], side=side, elite=elite, npc=True))
        start, _ = resolve(pack, start, Place(who=place, initiative=40 - place))
    start, opening = resolve(pack, start, Begin())
    for moved in range(4):
        for when in range(5):
            state, events = start, list(opening)
            for turn in range(5):
                if turn == when:
                    state, more = resolve(pack, state, Place(who=moved, initiative=initiative))
                    events += more
                assert state.round == 1
                state, more = resolve(pack, state, Play(actor=state.turns[0].who, card=PASS))
                events += more
            began = [each.who for each in events if isinstance(each, TurnBegan)]
            assert sorted(began[:5]) == [0, 1, 1, 2, 3] and state.round == 2
            assert order == "sides" or state.order[0 if initiative > 1 else -1] == moved


async def test_an_initiative_is_set_beforehand_saved_and_undone(table):
    await table.gather()
    assert "from 1 to" in await table.private(table.gm, "gm place", who="Ada", initiative=0)
    await table.run(table.gm, "gm place", who="Bandit 2", initiative=1)
    await table.run(table.gm, "encounter save", name="Slow")
    assert "initiative 99" in text_of(await table.public(table.gm, "gm place", who="Bram", initiative=99))
    await table.public(table.gm, "encounter begin", ambush="Party")
    order = (await table.state()).order
    assert (order[0], order[-1]) == ((await table.who("Bram")).id, (await table.who("Bandit 2")).id)
    await table.public(table.gm, "gm place", who="Ada", initiative=100)
    await table.run(table.gm, "encounter undo")
    assert (await table.state()).order == order
    await table.public(table.gm, "encounter end")
    await table.run(table.gm, "encounter start", preset="Slow")
    assert (await table.who("Bandit 2")).initiative == 1
