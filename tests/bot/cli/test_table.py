"""The local table, in a real browser at phone width."""

import os
import sys

import pytest

from scripts.browser import PHONE, find_chromium, open_page, table_process
from tests.support.paths import SHARED

TOMB = SHARED / "maps" / "tomb.dd2vtt"
MOST_PLAYS = 40
SEEDED = (
    "import random, secrets, sys; from bot.cli import main; "
    "secrets.randbelow = random.Random(1).randrange; sys.exit(main(['table']))"
)

pytestmark = pytest.mark.skipif(
    find_chromium() is None and os.environ.get("CI") != "true", reason="Chromium is not installed"
)


def check_picture_fits(table):
    picture = table.page.locator(".channel-message").last.locator(".embed-media img")
    table.page.wait_for_function("image => image.naturalWidth > 0", arg=picture.element_handle())
    box = picture.bounding_box()
    assert box["x"] + box["width"] <= PHONE["width"]


def test_a_player_takes_a_turn_on_a_phone(capfd):
    with table_process() as address, open_page(address, PHONE) as table:
        assert any("The fight begins" in message for message in table.messages())

        # Initiative decides how the ready fight stands. In an ambush the party acts first, whatever the dice.
        table.switch_to("GM")
        table.slash("encounter end")
        table.slash("encounter start")
        table.slash("encounter party")
        table.slash("encounter add", creature="Wolf", count=2)
        table.slash("encounter simulate", fights=20)
        table.wait_for_text("95% intervals")
        table.slash("encounter begin", ambush="Party")

        table.switch_to("Ada")
        table.write("She goes in *low*.")
        table.click("Attack")
        assert "Wolf 1: hit" in table.messages()[-1]
        table.click("Wolf 1")
        table.wait_for_text("Still to act: Bram")
        result = table.messages()[-1]
        assert "She goes in low." in result and " against " in result and "Still to act: Bram" in result

        table.click("Why?")
        assert "Only you can see this" in table.messages()[-1]
        assert "MWS" in table.messages()[-1]

        table.switch_to("Bram")
        assert "Still to act: Bram" in table.messages()[-1]
        assert {"Attack", "Defend", "Move", "Cards"} <= set(table.buttons())

        table.click("Map")
        check_picture_fits(table)
    assert "Traceback" not in capfd.readouterr().err


@pytest.mark.skipif(not TOMB.exists(), reason="The sample maps are not shipped")
def test_a_fight_through_the_tomb_is_set_up_at_the_desk_and_played_on_a_phone(capfd):
    with table_process([sys.executable, "-c", SEEDED]) as address, open_page(address, PHONE) as table:
        table.switch_to("GM")
        table.slash("encounter end")
        table.slash("encounter start")
        table.click("GM")
        table.click("Map")
        table.fill("Upload", file=TOMB, muster="L12")
        table.wait_for_text("5 doors")
        table.fill("Add foes", creature_typed="goblin", at="P12")
        table.switch_to("Ada")
        table.slash("join", character="Ada")
        table.switch_to("GM")
        table.fill("Begin")

        table.switch_to("Ada")
        table.wait_for_text("The fight begins")
        table.click("Map")
        check_picture_fits(table)
        for _ in range(MOST_PLAYS):
            if any("Victory for" in message for message in table.messages()):
                break
            table.click("Attack")
            table.click(table.buttons()[0])
        story = "\n".join(table.messages())
        assert "opens door 1" in story and "Victory for" in story
    assert "Traceback" not in capfd.readouterr().err
