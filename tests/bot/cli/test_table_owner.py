"""The local table's GM can try what needs Manage Server."""

from bot.cli.local_table import GM, open_table
from tests.support.table import text_of


async def test_the_gm_adds_a_pack_and_has_wounds_carried():
    async with open_table() as preview:
        gm = next(viewer for viewer in preview.viewers if viewer.name == GM)
        pack = await gm.slash(preview.channel, "pack add", file=("a.toml", b"numbers.aimed = -10"))
        assert "Added" in text_of(pack)
        assert "New encounters start with" in text_of(await gm.slash(preview.channel, "gm server", carry=True))
