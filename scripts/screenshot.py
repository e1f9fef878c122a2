"""Makes docs/screenshot.png by playing at the local table: `python -m scripts.screenshot`.

The dice are real, so each run gives another picture.
"""

import tempfile
from pathlib import Path

from PIL import Image

from scripts.browser import PHONE, PROJECT, TableError, TablePage, open_page, table_process

OUTPUT = PROJECT / "docs" / "screenshot.png"
SCALE = 1.5
GAP = 18
SHADOW = 18  # pixels at the left, where the page's sidebar darkens a message
TRIES = 40
FOE = "Bandit Chief"
WORDS = 'Ada comes round the cart at a run, and goes in *low*, under the sabre.\n\n"Here is your toll."'


def set_the_scene(table: TablePage) -> None:
    """An ambush on Toll Road, so that nobody is hurt before the party's turn."""
    table.switch_to("GM")
    table.slash("encounter end")
    table.slash("encounter start", preset="Toll Road")
    table.slash("encounter party")
    table.slash("gm place", who="Ada", at="K5")
    table.slash("encounter begin", ambush="Party")


def land_a_blow(table: TablePage) -> None:
    """Ada attacks, and the GM takes it back, until she deals an injury that leaves her foe standing."""
    table.switch_to("Ada")
    table.write(WORDS)  # each undo gives them back
    for _ in range(TRIES):
        table.switch_to("Ada")
        table.slash("attack", target=FOE)
        result = table.messages()[-1]
        if "injur" in result and "pain" in result:
            return
        table.switch_to("GM")
        table.slash("encounter undo")
    raise TableError(f"Ada dealt no injury in {TRIES} attacks. Run it again.")


def newest_message(table: TablePage, folder: Path) -> Image.Image:
    message = table.page.locator(".channel-message").last
    if not message.locator(".embed-media img").count():
        raise TableError(f"This message has no picture; is FLESHWOUND_PICTURES off?\n{table.messages()[-1]}")
    table.page.wait_for_function("() => [...document.images].every(image => image.complete)")
    for _ in range(TRIES):  # the page may scroll during a shot, which then shows the wrong part
        before = message.bounding_box()
        table.screenshot(folder / "panel.png", message="")
        if message.bounding_box() == before:
            break
    with Image.open(folder / "panel.png") as image:
        return image.convert("RGB").crop((SHADOW, 0, image.width, image.height))


def side_by_side(panels: list[Image.Image]) -> Image.Image:
    size = sum(panel.width + GAP for panel in panels) + GAP, max(panel.height for panel in panels) + 2 * GAP
    background = panels[0].getpixel((panels[0].width - 1, 0))
    sheet, left = Image.new("RGB", size, background), GAP
    for panel in panels:
        sheet.paste(panel, (left, GAP))
        left += panel.width + GAP
    return sheet


def main() -> None:
    # Taller than a phone, so that a long message is not cut off.
    window = PHONE.copy()
    window["height"] *= 2
    with tempfile.TemporaryDirectory() as folder, table_process() as url, open_page(url, window, SCALE) as table:
        set_the_scene(table)
        land_a_blow(table)
        panels = [newest_message(table, Path(folder))]
        table.slash("status", who=FOE)
        panels.append(newest_message(table, Path(folder)))
        table.switch_to("Bram")
        table.slash("map")
        panels.append(newest_message(table, Path(folder)))
    side_by_side(panels).save(OUTPUT, optimize=True)
    print(f"Wrote {OUTPUT.relative_to(PROJECT)}")


if __name__ == "__main__":
    main()
