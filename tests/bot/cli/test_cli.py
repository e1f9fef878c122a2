import asyncio
import logging
import os
import re
import signal
import socket
import subprocess
import sys
from datetime import UTC, datetime
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import aiohttp
import discord
import pytest

from bot.cli import main
from bot.cli.local_table import open_table
from bot.db.errors import StoreError
from bot.delivery.permissions import NEEDED
from tests.support.paths import ROOT

APPLICATION_ID = 4242


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("FLESHWOUND_", "DISCORD_")):
            monkeypatch.delenv(name)
    discord_log = logging.getLogger("discord")
    level = discord_log.level
    yield
    discord_log.setLevel(level)


@pytest.fixture
def fake_discord(monkeypatch):
    """Sets a token, and replaces the two calls that would reach Discord."""
    fake = SimpleNamespace(login_error=None, stop_signal=signal.SIGINT)

    async def login(bot, token):
        fake.bot, fake.token = bot, token
        if fake.login_error:
            raise fake.login_error
        bot._connection.application_id = APPLICATION_ID

    async def connect(bot):
        signal.raise_signal(fake.stop_signal)
        await asyncio.sleep(10)
        pytest.fail("The signal did not stop the bot")

    monkeypatch.setenv("DISCORD_TOKEN", "not.a.token")
    monkeypatch.setattr(discord.Client, "login", login)
    monkeypatch.setattr(discord.AutoShardedClient, "connect", connect)
    return fake


def only_error_line(capsys):
    (line,) = capsys.readouterr().err.splitlines()
    return line


def test_the_command_line_loads_without_discord_or_the_table():
    probe = "import sys, bot.cli; print(sorted({'discord', 'simcord', 'aiosqlite'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", probe], cwd=ROOT, text=True).strip() == "[]"


def test_without_a_subcommand_it_shows_the_usage(capsys):
    with pytest.raises(SystemExit, match="2"):
        main([])
    assert "usage: fleshwound" in capsys.readouterr().err


def test_a_quick_second_start_waits_before_it_connects(fake_discord, caplog, monkeypatch):
    monkeypatch.setattr("bot.cli.logins.GAPS", (0, 1e6))
    assert main(["run"]) == 0
    assert "It waits" not in caplog.text
    monkeypatch.setattr("bot.cli.logins.log.warning", lambda *_: signal.raise_signal(signal.SIGTERM))
    monkeypatch.setattr(discord.AutoShardedClient, "connect", lambda _: pytest.fail("It did not wait"))
    assert main(["run"]) == 0


def test_the_invite_link_asks_for_exactly_the_needed_permissions(fake_discord, caplog):
    caplog.set_level(logging.INFO)
    assert main(["run"]) == 0
    assert fake_discord.token == "not.a.token"
    assert "not.a.token" not in caplog.text
    assert parse_qs(urlsplit(re.search(r"https://\S+", caplog.text)[0]).query) == {
        "client_id": [str(APPLICATION_ID)],
        "scope": ["bot applications.commands"],
        "permissions": [str(NEEDED.value)],
    }


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_stop_signal_closes_the_bot(fake_discord, number):
    fake_discord.stop_signal = number
    handler = signal.getsignal(number)
    assert main(["run"]) == 0
    assert fake_discord.bot.is_closed()
    assert signal.getsignal(number) == handler


@pytest.mark.parametrize(
    ("error", "told"),
    [
        (discord.LoginFailure("Improper token has been passed."), "Discord rejected DISCORD_TOKEN"),
        (aiohttp.ClientConnectionError("no route"), "Discord cannot be reached (no route)"),
        (TimeoutError(), "Discord cannot be reached (no answer)"),
        (discord.HTTPException(SimpleNamespace(status=503, reason="Down"), "<html>\n</html>"), "HTTP 503"),
        (StoreError("fleshwound.db is in use."), "fleshwound.db is in use."),
    ],
)
def test_a_failed_start_gets_one_line_and_closes_the_bot(fake_discord, capsys, error, told):
    fake_discord.login_error = error
    assert main(["run"]) == 1
    assert told in only_error_line(capsys)
    assert fake_discord.bot.is_closed()


def test_a_bad_setting_gets_one_line(monkeypatch, capsys):
    monkeypatch.setenv("FLESHWOUND_LOG_LEVEL", "loud")
    assert main(["run"]) == 1
    assert "FLESHWOUND_LOG_LEVEL" in only_error_line(capsys)


def test_without_the_table_extra_it_says_how_to_install_it(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "simcord", None)
    assert main(["table"]) == 1
    assert 'pip install ".[table]"' in only_error_line(capsys)


def test_a_taken_port_gets_one_line(monkeypatch, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setenv("FLESHWOUND_TABLE_PORT", str(taken.getsockname()[1]))
        assert main(["table"]) == 1
    assert "FLESHWOUND_TABLE_PORT" in only_error_line(capsys)


def test_without_a_token_run_opens_the_table_and_ctrl_c_leaves_nothing_behind(tmp_path):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path]), "TMPDIR": str(tmp_path)}
    command = [sys.executable, "-m", "bot.cli", "run"]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as table:
        try:
            assert any("http://127.0.0.1:" in line for line in table.stdout)
            assert list(tmp_path.glob("*/table.db"))
            table.send_signal(signal.SIGINT)
            assert table.wait(timeout=30) == 0
        finally:
            table.kill()
        assert "Traceback" not in table.stderr.read()
    assert list(tmp_path.iterdir()) == []


async def test_the_table_opens_today_as_a_player_whose_turn_it_is():
    before = datetime.now(UTC)
    async with open_table() as preview:
        assert {viewer.name for viewer in preview.viewers} == {"GM", "Ada", "Bram"}
        assert preview.env.bot.user.name == "Fleshwound"
        assert before <= preview.env.now() <= datetime.now(UTC)
        call = [message for message in preview.channel.history() if "<@" in message.content][-1]
        assert f"<@{preview.viewers[0].id}>" in call.content
        assert preview.env.errors == []


async def test_a_post_that_the_bot_makes_by_itself_shows_up_and_spoils_no_action():
    async with open_table() as preview, aiohttp.ClientSession(preview.url.split("#")[0]) as browser:
        browser.headers["X-Simcord-Capability"] = preview.capability
        page = await (await browser.post("/api/pages", json={})).json()
        browser.headers["X-Simcord-Context"] = page["context"]["id"]

        await preview.env.bot.get_channel(preview.channel.id).send("The bandits grow restless.")
        async with asyncio.timeout(10):
            while "grow restless" not in await (await browser.get("/api/state")).text():  # noqa: ASYNC110
                await asyncio.sleep(0.05)

        sent_before_seeing_it = {
            "protocol_version": 3,
            "sequence": 1,
            "request_id": "first",
            "generation": page["context"]["generation"],
            "bot_generation": page["botGeneration"],
            "published_revision": page["publishedRevision"],
            "kind": "send_message",
            "content": "For the mill!",
        }
        await browser.post("/api/action", json=sent_before_seeing_it)
        assert preview.channel.last_message.content == "For the mill!"


def test_a_service_does_not_fall_back_to_the_local_table(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    assert main(["run", "--discord"]) == 1
    assert "DISCORD_TOKEN is not set" in capsys.readouterr().err
