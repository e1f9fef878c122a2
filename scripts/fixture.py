"""Makes a release's database fixture, with a fight in progress. Run it once for each release."""

import asyncio
import io
import sys
import tempfile
from pathlib import Path

import simcord
from PIL import Image

from bot.app import create_bot
from bot.db.files import back_up

EXAMPLES = Path(__file__).parent.parent / "examples"


def _picture(width: int, height: int) -> bytes:
    Image.new("RGB", (width, height), "teal").save(picture := io.BytesIO(), "PNG")
    return picture.getvalue()


async def play(env: simcord.Env) -> None:
    guild = env.create_guild("Fixture", owner=(owner := env.create_user("GM")))
    channel, gm = guild.create_text_channel("fight"), guild.add_member(owner)
    ada, bram = (guild.add_member(env.create_user(name)) for name in ("Ada", "Bram"))
    pack, roster = ((name, (EXAMPLES / name).read_bytes()) for name in ("long_winter.toml", "roster.csv"))
    script: list[tuple[simcord.MemberActor, str, dict[str, object]]] = [
        (gm, "pack add", {"file": pack}),
        (gm, "gm server", {"carry": True}),
        (ada, "character import", {"file": roster}),
        (ada, "character portrait", {"character": "Wren", "file": ("wren.png", _picture(64, 64))}),
        (ada, "character give", {"character": "Old Tam", "member": bram}),
        (gm, "encounter start", {"title": "The day before"}),
        (ada, "join", {"character": "Ada"}),
        (bram, "join", {"character": "Bram"}),
        (gm, "encounter add", {"creature": "Wolf", "name": "Old Grey", "save": True}),
        (gm, "encounter begin", {"ambush": "Party"}),
        (gm, "gm wound", {"who": "Bram", "where": "left leg", "kind": "injury, minor effect"}),
        (gm, "encounter end", {}),
        (gm, "encounter start", {"preset": "Toll Road"}),
        (gm, "encounter save", {}),
        (gm, "gm share", {"name": "Toll Road"}),
        (gm, "encounter party", {}),
        (gm, "gm map", {"terrain": "water", "squares": "G1:G3"}),
        (gm, "gm goal", {"side": "Party", "when": "round 30", "text": "Hold the road"}),
        (gm, "gm narrate", {"text": "A horn sounds.", "when": "round 2"}),
        (gm, "gm hide", {"who": "Bandit Chief"}),
        (gm, "gm map", {"file": ("road 14x10.png", _picture(280, 200))}),
        (gm, "gm map", {"room": "A1:B2", "door": "B2-C2", "state": "locked"}),
        (gm, "gm map", {"terrain": "smoke", "squares": "N10"}),
        (gm, "gm narrate", {"text": "Rats pour out.", "when": "2 rounds after Door 1 opens"}),
        (gm, "gm give", {"who": "Ada", "item": "Gold watch"}),
        (gm, "encounter begin", {"ambush": "Party"}),
        (gm, "gm status", {"who": "Ada", "status": "Poison", "ticks": 6}),
        (bram, "pass", {}),
        (gm, "encounter undo", {}),
        (bram, "orders standing", {"action": "attack", "target": "the nearest"}),
        (ada, "defend", {"say": "Hold the road!"}),
        (bram, "defend", {}),
        (gm, "gm status", {"who": "Party", "status": "Frozen", "hit": -10}),
        (gm, "gm wound", {"who": "Bandit Archer", "where": "left thumb", "kind": "severed"}),
        (bram, "roll", {"dice": "d100", "secret": True}),
        (gm, "gm server", {"approval": True}),
        (bram, "character create", {"name": "Ulf", "archetype": "Bram"}),
        (ada, "act", {"text": "I tell him to stand down.", "target": "Bandit Chief"}),
    ]
    for member, command, options in script:
        answer = await member.slash(channel, command, **options)
    assert answer.response
    box = await bram.click(answer.response, label="Write")
    await bram.submit_modal(box, {"text": "I wait for my moment."})
    # The last result is left undelivered.
    env.inject_error("POST", "/interactions/*/callback")
    env.inject_error("POST", "/channels/*/messages")
    await gm.slash(channel, "gm narrate", text="It starts to snow.")


async def make(destination: Path) -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "fleshwound.db"
        bot = create_bot(database, pictures=True)
        async with simcord.run(bot, shard_count=1, settle_timeout=60) as env:
            try:
                await play(env)
            finally:
                await bot.close()
        back_up(database, destination)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("usage: python -m scripts.fixture tests/fixtures/release-N.db")
    asyncio.run(make(Path(sys.argv[1])))
