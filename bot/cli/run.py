"""`fleshwound run` and `fleshwound table`: start the bot on Discord, or in a browser with no Discord account."""

from __future__ import annotations

import argparse
import importlib.util
import logging
from pathlib import Path

from bot.cli.process import run_until_stopped, start_logging
from bot.config import StartupError, load_settings

log = logging.getLogger(__name__)
EXTRA_MODULES = ("simcord", "PIL", "markdown_it", "linkify_it", "regex")  # what the `table` extra installs


def register(subparsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    summary = "start the bot: on Discord if DISCORD_TOKEN is set, otherwise at the local table"
    parser = subparsers.add_parser("run", help=summary, description=summary)
    parser.add_argument("--discord", action="store_true", help="fail if there is no token, as a service should")
    parser.set_defaults(handler=run)

    summary = "play a fight in your browser, on a simulated Discord"
    subparsers.add_parser("table", help=summary, description=summary).set_defaults(handler=table)


def run(args: argparse.Namespace) -> int:
    settings = load_settings()
    if settings.discord_token is None:
        if args.discord:
            raise StartupError("DISCORD_TOKEN is not set. Set it in .env or in the environment.")
        print("DISCORD_TOKEN is not set, so this is the local table and not Discord.")
        return table(args)
    start_logging(settings.log_level)
    run_until_stopped(_serve(settings.database, settings.discord_token.get_secret_value()))
    return 0


def table(_args: argparse.Namespace) -> int:
    if missing := [module for module in EXTRA_MODULES if importlib.util.find_spec(module) is None]:
        raise StartupError(
            f"The local table needs the `table` extra (missing: {', '.join(missing)})."
            ' Run pip install ".[table]" in the project\'s folder.'
        )

    from bot.cli.local_table import serve

    settings = load_settings()
    start_logging(settings.log_level)
    if settings.log_level == "INFO":
        # discord.py would report logging in and connecting, which is only simulated here.
        logging.getLogger("discord").setLevel(logging.WARNING)
    run_until_stopped(serve(settings.table_port))
    return 0


async def _serve(database: Path, token: str) -> None:
    import aiohttp
    import discord

    from bot.app import create_bot
    from bot.cli.logins import wait_to_log_in
    from bot.db.errors import StoreError
    from bot.delivery.permissions import NEEDED

    try:
        # Leaving this block closes the bot, after an error or a stop signal alike.
        async with create_bot(database) as bot:
            await bot.login(token)
            assert bot.application_id is not None
            log.info("Invite the bot to a server: %s", discord.utils.oauth_url(bot.application_id, permissions=NEEDED))
            await wait_to_log_in(database)
            await bot.connect()
    except StoreError as error:
        raise StartupError(str(error)) from error
    except discord.LoginFailure as error:
        raise StartupError(
            "Discord rejected DISCORD_TOKEN. Reset the token on your application's Bot page"
            " at https://discord.com/developers/applications and put the new one in .env."
        ) from error
    except discord.ConnectionClosed as error:
        raise StartupError(
            f"Discord closed the connection with code {error.code}. Check that DISCORD_TOKEN is current, then restart."
        ) from error
    except discord.HTTPException as error:
        # The body may be a whole page of HTML from a proxy.
        log.debug("Discord's answer: %s", error.text)
        raise StartupError(
            f"Discord answered with HTTP {error.status} (error code {error.code})."
            " Try again later, or set FLESHWOUND_LOG_LEVEL=DEBUG to see the answer."
        ) from error
    except (aiohttp.ClientError, ConnectionError, TimeoutError, discord.GatewayNotFound) as error:
        raise StartupError(
            f"Discord cannot be reached ({str(error) or 'no answer'}). Check the network connection, then try again."
        ) from error
