"""The bot says what is so, and says it before it matters."""

from typing import get_args

import pytest

from bot.render.events import detail_lines
from bot.render.explain import explain
from bot.render.wording import WORDING
from rules.model import events
from rules.model.commands import Command
from tests.support.faults import duel
from tests.support.table import controls_of, text_of


async def arrange(table, character, *, walls="", **squares):
    """Ann's character and Bram are up, against two bandits. Everyone stands where they are told to."""
    await table.public(table.gm, "encounter start")
    await table.public(table.ada, "join", character=character)
    await table.public(table.bram, "join", character="Bram")
    await table.public(table.gm, "encounter add", creature="Bandit", name="Ulf")
    await table.public(table.gm, "encounter add", creature="Bandit", name="Vik", at="N10")
    for who, at in squares.items():
        await table.public(table.gm, "gm place", who=who, at=at)
    if walls:
        await table.public(table.gm, "gm map", walls=walls)
    await table.public(table.gm, "encounter begin", ambush="Party")


async def test_an_archer_behind_a_wall_is_shown_a_square_with_a_clear_shot(table):
    await arrange(table, "Dara", walls="C1:C8", Dara="A2", Ulf="D2", Bram="A10")
    await table.public(table.gm, "gm state", who="Vik", state="fled")
    menu = await table.ada.click(table.prompt, label="Attack")
    refusal = await table.run(table.ada, "attack", target="Ulf")
    for answer in (menu, refusal):
        assert "No clear shot" in text_of(answer) and "Close in" not in text_of(answer)
    square = text_of(refusal).split("There is one from ")[1].rstrip(".")
    assert "**Clear shot at Ulf:** from" in await table.private(table.ada, "map")

    await table.ada.click(menu.response, label=f"Sprint to {square} for a shot at Ulf")
    dara, ulf = await table.who("Dara"), await table.who("Ulf")
    assert (await table.session()).scene.grid.in_sight(dara.at, ulf.at)
    assert dara.at[1] - ulf.at[1] > 1


async def test_with_one_action_left_a_move_is_known_to_end_the_turn(table):
    await arrange(table, "Ada", Ada="A1")
    assert "ends the turn" not in text_of(await table.ada.click(table.prompt, label="Move"))
    await table.public(table.ada, "move", to="A2")
    for label in ("Move", "Cards"):
        text = text_of(await table.ada.click(table.prompt, label=label))
        assert "1 action left, so anything ends the turn" in text and "stays open" not in text


async def test_a_burst_names_everyone_whom_it_would_catch(table):
    await arrange(table, "Edda", Edda="A1", Ulf="B1", Bram="B2")
    cards = await table.ada.click(table.prompt, label="Cards")
    targets = await table.choose(table.ada, cards, "Cast a spell", "Frost Burst")
    assert "also catches Edda (YOU), Bram (ALLY)" in text_of(targets)
    assert "Frost Burst (also catches Edda (YOU), Bram (ALLY))" in await table.private(table.ada, "odds", target="Ulf")
    (suggested,) = await table.ada.autocomplete(table.channel, "cast", "target", "Ulf", spell="Frost Burst")
    assert "Bram (ALLY)" in suggested["name"]


@pytest.mark.parametrize(
    ("resource", "value", "shown"),
    [
        ("trauma", "2.95", "Trauma 29% · next: Dazed at 30%"),
        ("blood", "45.04", "Blood 4.51 L · next: Lightheaded at 4.5 L"),
    ],
)
async def test_a_figure_never_rounds_to_a_threshold_that_it_has_not_reached(table, resource, value, shown):
    await duel(table)
    await table.public(table.gm, "gm set", who="Ada", resource=resource, value=value)
    assert shown in await table.private(table.ada, "status", who="Ada")


async def test_a_foe_who_will_give_up_is_marked_and_offered_last(table):
    await arrange(table, "Ada", Ada="A1", Ulf="B1", Vik="A3")
    await table.public(table.gm, "gm set", who="Ulf", resource="morale", value="0")
    menu = await table.ada.click(table.prompt, label="Attack")
    assert [each["label"] for each in controls_of(menu)[:2]] == ["Vik", "Ulf"]
    assert [line[:8] for line in text_of(menu).splitlines() if "about to give up" in line] == ["**Ulf:**"]


async def test_an_undo_says_whose_step_it_takes_back(table):
    await duel(table)
    await table.public(table.ada, "attack", target="Bandit")
    undone = await table.public(table.gm, "encounter undo")
    assert "undoes Ada's Attack on Bandit**, by Ada's player" in text_of(undone)
    await table.public(table.gm, "encounter add", creature="Wolf", count=2)
    assert "undoes the adding of Wolf ×2" in text_of(await table.public(table.gm, "encounter undo"))


def test_every_step_that_can_be_undone_has_its_words():
    kinds = {each.model_fields["kind"].default for each in get_args(get_args(Command)[0])}
    assert WORDING.steps.keys() == kinds - {"start", "undo", "remind"}


async def test_a_private_encounter_says_so_when_it_starts_and_when_an_undo_hides_it_again(table):
    started = text_of(await table.run(table.gm, "encounter start", private=True))
    assert "/join" not in started and "is open" not in started
    await table.public(table.gm, "encounter open")
    assert "private again" in text_of(await table.public(table.gm, "encounter undo"))


async def test_an_edit_says_all_that_came_of_it(table):
    await arrange(table, "Ada", Ada="A1")
    await table.public(table.gm, "gm set", who="Ada", resource="pain", value="100%")
    assert "still too hurt" in text_of(await table.public(table.gm, "gm set", who="Ada", resource="pain", value="96%"))
    assert "back on their feet" in text_of(
        await table.public(table.gm, "gm set", who="Ada", resource="pain", value="0")
    )
    assert "Ada is moved to A2" in text_of(await table.public(table.gm, "gm map", walls="A1"))
    await table.public(table.gm, "gm wound", who="Vik", where="torso")
    await table.public(table.gm, "gm state", who="Vik", state="dead")
    healed = text_of(await table.public(table.gm, "gm heal", who="Vik", wound="all"))
    assert "still dead" in healed and "heals" not in healed


async def test_a_new_side_is_announced_and_a_count_of_none_is_explained(table):
    await table.gather()
    for count in (1, 2):
        added = await table.public(table.gm, "encounter add", creature="Wolf", side=f"Foe {count}", count=count)
        assert f"**Foe {count}** is a new side" in text_of(added)
    assert "new side" in text_of(await table.public(table.gm, "gm place", who="Ada", side="Traitors"))
    assert "new side" not in text_of(await table.public(table.gm, "encounter add", creature="Wolf", side="foes"))
    assert "1 or more" in await table.private(table.gm, "encounter add", creature="Wolf", count=0)


async def test_what_is_told_of_an_event_follows_from_its_audience(table, monkeypatch):
    await duel(table)
    scene, drawn = (await table.session()).scene, [events.CardsDrawn(0, ("feint",))]
    assert explain(scene, drawn) == explain(scene, drawn, reveal=True, confidants=[1]) == []
    assert explain(scene, drawn, confidants=[0]) == ["Ada draws Feint"]
    assert detail_lines(scene, [events.Died(0)])
    monkeypatch.setattr(events.Died, "audience", "owner")
    assert detail_lines(scene, [events.Died(0)]) == []
