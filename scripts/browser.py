"""Plays at the local table in a real browser, for tests and screenshots.

with table_process() as address, open_page(address, PHONE) as table:
    table.switch_to("Ada")
    table.slash("attack", target="Bandit 1")
    print(table.messages()[-1])
"""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from threading import Timer

from playwright.sync_api import Locator, Page, ViewportSize, sync_playwright

PHONE = ViewportSize(width=390, height=844)
DESKTOP = ViewportSize(width=1280, height=900)
PATIENCE_SECONDS = 30

PROJECT = Path(__file__).resolve().parents[1]
TABLE_COMMAND = (sys.executable, "-m", "bot.cli", "table")
CHROMIUM_FLAGS = ("--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update")

# simcord's page reports its state in window.simcordPreview.
IDLE = """() => {
    const page = window.simcordPreview;
    return page?.ready && page.awaitingRevision === null && page.commandPicker.autocomplete.state !== "loading";
}"""
VIEWING_AS = "id => window.simcordPreview.viewerId === id"
LAST_ACTION = "() => window.simcordPreview.lastAction"
ANSWERED_SINCE = "before => (window.simcordPreview.lastAction?.requestId ?? before) !== before"


class TableError(Exception):
    """The table did not start, or an action did not get through to the bot and back."""


def find_chromium() -> str | None:
    return shutil.which("chromium") or shutil.which("chromium-browser")


@contextmanager
def table_process(command: Sequence[str] = TABLE_COMMAND, cwd: Path = PROJECT) -> Iterator[str]:
    """Start a local table on a free port and yield its address. Its log goes to this process's stderr."""
    environment = os.environ | {"FLESHWOUND_TABLE_PORT": "0"}
    with subprocess.Popen(command, cwd=cwd, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield _read_address(process)
        finally:
            process.terminate()
            with _killed_if_late(process):
                process.wait()
    if process.returncode:
        raise TableError(f"The table ended with status {process.returncode}.")


def _read_address(process: subprocess.Popen[str]) -> str:
    assert process.stdout is not None
    with _killed_if_late(process):
        for line in process.stdout:
            if address := re.search(r"http://127\.0\.0\.1:\S+", line):
                return address[0]
    raise TableError("The table printed no address; its error is on stderr.")


@contextmanager
def _killed_if_late(process: subprocess.Popen[str]) -> Iterator[None]:
    timer = Timer(PATIENCE_SECONDS, process.kill)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


@contextmanager
def open_page(address: str, size: ViewportSize = DESKTOP, scale: float = 1) -> Iterator["TablePage"]:
    """Open the table in headless Chromium. Playwright's blocking API cannot run inside an async test."""
    if (chromium := find_chromium()) is None:
        raise TableError("Chromium is not on PATH. Install it, on Debian with: apt-get install chromium")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS) as browser,
    ):
        page = browser.new_page(viewport=size, device_scale_factor=scale, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(address)
        yield TablePage(page)


class TablePage:
    """One member's view of the table. Each action returns once the bot's answer is on the page."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self._messages = page.locator(".channel-message")
        # The page's own first action is to report its size.
        self._wait_for(ANSWERED_SINCE, None)
        self._wait_for(IDLE)

    @property
    def member(self) -> str:
        return self.page.locator("#viewer-picker option:checked").inner_text()

    def switch_to(self, member: str) -> None:
        self._wait_for(IDLE)
        (member_id,) = self.page.locator("#viewer-picker").select_option(label=member)
        self._wait_for(VIEWING_AS, member_id)
        self._wait_for(IDLE)

    def slash(self, command: str, /, **options: str | int | bool) -> None:
        """Type and send a command, such as `slash("encounter add", creature="Wolf")`. Write `as` as `as_`."""
        self._compose(command, options)
        with self._action(f"/{command}"):
            self.page.locator("#send-message").click()

    def suggestions(self, command: str, option: str, typed: str = "") -> list[str]:
        """What autocomplete offers for an option. The list stays open, for a screenshot."""
        self._compose(command, {})
        self._fill(option, typed)
        return self.page.locator(".command-suggestion-label").all_inner_texts()

    def click(self, label: str) -> None:
        """Press the newest button with this label."""
        button = self._messages.locator("button.component-button").filter(has=self._text(label))
        with self._action(f"The button {label}"):
            button.last.click()

    def choose(self, label: str, placeholder: str = "") -> None:
        """Pick an option in the newest single-choice select, or the newest that shows `placeholder`."""
        self._messages.locator(".select-trigger").filter(has_text=placeholder).last.click()
        with self._action(f"The option {label}"):
            self.page.locator(".select-option:visible").filter(has=self._text(label)).click()

    def write(self, text: str) -> None:
        """Press Write, fill in the text box, and submit it as it is set."""
        self.fill("Write", text=text)

    def fill(self, label: str, /, **entries: str | Path) -> None:
        """Press a button that opens a form, fill in fields by their ids, and submit it. A path is uploaded."""
        self.click(label)
        form = self.page.locator(".modal-dialog")
        for name, entry in entries.items():
            field = form.locator(f'.modal-field[data-custom-id="{name}"]').locator("input, textarea")
            if isinstance(entry, Path):
                field.set_input_files(entry)
            else:
                field.fill(entry)
        with self._action(f"The form {label}"):
            form.get_by_text("Submit", exact=True).click()

    def messages(self) -> list[str]:
        """The text of the messages that this member sees, oldest first. The page holds the last 50."""
        return self._messages.all_inner_texts()

    def buttons(self) -> list[str]:
        """The labels of the enabled buttons on the newest message."""
        return self._messages.last.locator("button.component-button:enabled .button-label").all_inner_texts()

    def wait_for_text(self, text: str) -> None:
        """Wait for something that the bot posts or edits by itself."""
        self._messages.filter(has_text=text).last.wait_for()

    def screenshot(self, path: Path | str, message: str | None = None) -> None:
        """Save the window, scrolled to the end; or only the newest message that contains the text `message`."""
        # A message under the pointer or with the focus is highlighted.
        self.page.mouse.move(0, 0)
        self.page.evaluate("document.activeElement.closest('.channel-message') && document.activeElement.blur()")
        self._wait_for(IDLE)
        if message is not None:
            self._messages.filter(has_text=message).last.screenshot(path=path)
            return
        self.page.locator("#channel-timeline").evaluate("timeline => timeline.scrollTo(0, timeline.scrollHeight)")
        self.page.screenshot(path=path)

    def _compose(self, command: str, options: dict[str, str | int | bool]) -> None:
        self._wait_for(IDLE)
        if (abandon := self.page.get_by_label("Exit command mode")).count():
            abandon.click()
        self.page.locator("#channel-composer-input").fill(f"/{command}")
        self.page.locator(".command-entry").filter(has=self._text(f"/{command}")).click()
        for name, value in options.items():
            self._fill(name.removesuffix("_"), str(value))
            # An option with fixed choices takes the choice's value, which typing its name does not give.
            choice = self.page.locator(".command-suggestion").filter(has=self._text(str(value)))
            if choice.count():
                choice.first.click()

    def _fill(self, option: str, text: str) -> None:
        field = self.page.locator(f'.command-option-input[data-option="{option}"]')
        if not field.count():
            self.page.locator(".command-ghost").click()
            self.page.locator(f'.command-suggestion[data-value="{option}"]').click()
        field.fill(text)
        if not text:
            # The page asks for suggestions only when the text changes.
            field.dispatch_event("input")
        self._wait_for(IDLE)

    @contextmanager
    def _action(self, name: str) -> Iterator[None]:
        self._wait_for(IDLE)
        before = self.page.evaluate(LAST_ACTION)
        yield
        self._wait_for(ANSWERED_SINCE, before and before["requestId"])
        self._wait_for(IDLE)
        receipt = self.page.evaluate(LAST_ACTION)
        if receipt["settlement"] != "settled" or receipt["acknowledgement"] == "unacknowledged":
            codes = [diagnostic["code"] for diagnostic in receipt["diagnostics"]]
            raise TableError(f"{name} failed: {', '.join(codes) or 'the bot did not answer'}.")

    def _wait_for(self, condition: str, argument: object = None) -> None:
        self.page.wait_for_function(condition, arg=argument, polling=25)

    def _text(self, text: str) -> Locator:
        return self.page.get_by_text(text, exact=True)
