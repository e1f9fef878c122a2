"""Someone whom a free attack leaves Prone goes nowhere."""

import pytest

from rules.model.commands import SetResource
from tests.support.scenes import HIT, INJURY, LEFT_LEG, duel, reserve, weapon

AT_THE_KNEE = [HIT, LEFT_LEG, INJURY, 50]
PASS, FAIL = 1, 100
CLUMSY, NIMBLE = {"stats": {"agl": 20}}, {"stats": {"agl": 90}, "weapon": weapon(damage=4)}


@pytest.mark.parametrize(("check", "at"), [(PASS, [1, 5]), (FAIL, [5, 5])])
def test_a_move_ends_where_it_began(check, at):
    assert duel(CLUMSY, NIMBLE).play("Ada", "move", to=(1, 5), dice=[*AT_THE_KNEE, check]).facts("Ada", "at") == at


@pytest.mark.parametrize(("check", "status"), [(PASS, "fled"), (FAIL, "standing")])
def test_there_is_no_getting_away(check, status):
    assert duel(CLUMSY, NIMBLE).play("Ada", "flee", dice=[*AT_THE_KNEE, check]).facts("Ada", "status") == status


@pytest.mark.parametrize(("check", "status"), [(PASS, "fled"), (FAIL, "surrendered")])
def test_an_npc_who_would_have_run_gives_up(check, status):
    table = duel(NIMBLE, {**CLUMSY, "npc": True, "nerve": "flees"}, reserve())
    table.do(SetResource(who=1, resource="morale", value=0)).passes(dice=[*AT_THE_KNEE, check])
    assert table.facts("Bo", "status") == status
