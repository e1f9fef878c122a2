"""The local table, in a real browser at phone width."""

import os

import pytest

from scripts.browser import PHONE, find_chromium, open_page, table_process

pytestmark = pytest.mark.skipif(
    find_chromium() is None and os.environ.get("CI") != "true", reason="Chromium is not installed"
)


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
        picture = table.page.locator(".channel-message").last.locator(".embed-media img")
        table.page.wait_for_function("image => image.naturalWidth > 0", arg=picture.element_handle())
        box = picture.bounding_box()
        assert box["x"] + box["width"] <= PHONE["width"]
    assert "Traceback" not in capfd.readouterr().err
