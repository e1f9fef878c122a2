"""Where walls and doors meet the other rules."""

import pytest

from rules.content.core import core_pack
from rules.content.preset import PlannedDoor
from rules.model.commands import Redraw, Resume, SetCondition, SetOrders, SetResource, SetState
from rules.model.order import Order
from rules.tools.house_rules import overlay
from tests.support.staging import at, bystander, cue, someone, stage, where


def walled(table, state="shut", rooms="A1:C3", door="C2-D2"):
    return table.do(Redraw(rooms=rooms, doors=[PlannedDoor(at=door, state=state)]))


def dozing(table, *names):
    for name in names:
        table.do(SetCondition(who=table[name].id, condition="unaware"))
    return table


@pytest.mark.parametrize("aimed", [{"target": "Bo"}, {"to": at("G5")}])
def test_an_attack_alerts_the_guards_who_see_it_even_if_it_is_aimed_at_the_ground(aimed):
    guards = someone("Cy", "Foes", "R5"), someone("Di", "Foes", "B2"), someone("Ed", "Party", "E9")
    table = dozing(walled(stage(*guards, ada="E5", bo="G5", sheet={"kit": ["lamp_oil"]})), "Bo", "Cy", "Di")
    table.play("Ada", "lamp_oil", dice=[100], **aimed)
    assert [table[name].alerted for name in ("Bo", "Cy", "Di")] == [True, True, False]


@pytest.mark.parametrize(("state", "status"), [("locked", "surrendered"), ("shut", "fled")])
def test_a_broken_foe_with_no_way_out_surrenders(state, status):
    table = walled(stage(someone("Cy", "Foes", "B2", npc=True, nerve="flees"), ada="H8"), state)
    table.do(SetResource(who=table["Cy"].id, resource="morale", value=0)).passes(2)
    assert table["Cy"].status == status


def test_a_picked_step_opens_no_door_and_passes_no_guard_when_another_serves():
    table = walled(stage(ada="D1", bo="B1", sheet={"speed": 4}), rooms="A1:C2", door="C1-D1")
    table.do(Redraw(doors=[PlannedDoor(at="C2-C3", state="gap")])).play("Ada", "attack", target="Bo", dice=[100, 50])
    assert (where(table, "Ada"), table.scene.encounter.doors[0].state) == ("C2", "shut")

    table = dozing(stage(someone("Cy", "Foes", "G13"), ada="E5", bo="H5"), "Cy").play("Ada", "move", target="Bo")
    assert where(table, "Ada")[1:] == "4"  # 9 squares from Cy, who notices within 8


def test_someone_is_led_through_a_door_but_not_from_behind_a_wall():
    table = walled(stage(bystander("B2"), bystander("D1", "Other"), ada="C2"))
    assert "beside them" in str(table.refused("Ada", "lead", to=at("B1"), leads=table["Other"].id))
    table.play("Ada", "open_door").play("Ada", "lead", to=at("E2"))
    assert where(table, "Hostage") == "D2"


def test_an_order_forces_the_door_that_it_names():
    doors = [PlannedDoor(at=each, state="locked") for each in ("C3-D3", "C3-C4")]
    table = stage(ada="C3").do(Redraw(rooms="A1:C3", doors=doors)).passes()
    table.do(SetOrders(actor=table["Ada"].id, queued=[Order(card="force_door", door=2)])).passes(dice=[1])
    assert [door.state for door in table.encounter.doors] == ["locked", "open"]


def test_a_foe_who_comes_while_the_gm_is_asked_makes_it_a_plain_resume():
    table = cue(walled(stage()), "Door 1 opens", someone("Wolf", "Foes", "K9", npc=True))
    assert table.do(SetState(who=table["Bo"].id, state="dead")).encounter.paused == "last_foe"
    table.do(someone("Cy", "Foes", "K5")).do(Resume())
    assert table.encounter.phase == "running" and table.all("resumed")


@pytest.mark.parametrize("version", [1, 2])
def test_older_house_rules_keep_their_own_meaning_for_the_newer_ids(version):
    kinds = "".join(
        f'[terrain.{each}]\nname = "My {each}"\n' for each in ("smoke", "ash", *(f"k{n}" for n in range(15)))
    )
    text = f"""format = {version}
[conditions.unaware]
name = "Unaware"
defence = 0.5
[spells.open_door]
name = "Open Door"
strain = 1
rules = [{{ trigger = "on_play", effects = [{{ do = "draw" }}] }}]
{kinds}"""
    pack = overlay(core_pack(), text.encode(), stored=True)
    assert pack.terrain["smoke"].lasts is None and pack.conditions["unaware"].notices_within is None
    assert pack.playable["open_door"].door is None
