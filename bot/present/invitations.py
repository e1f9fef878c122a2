"""Asking a member to take part. These name people and ping nobody, since anyone can send one."""

from bot.basics.text import plain
from bot.post import Button, Post
from bot.present import controls as c
from bot.present.controls import id_of
from rules.model.commands import PLAYERS
from rules.play.lineup import sides_of
from rules.table.sitting import Sitting

MOST_NAMED = 60
WHAT_CHARGE_IS = "enrol your characters, read their sheets, rest them, and leave them with wounds that last"


def invitation(sitting: Sitting, gm: int, players: list[int], side: str) -> Post:
    sides, named = sides_of(sitting.scene), ", ".join(f"<@{player}>" for player in players[:MOST_NAMED])
    join = (
        [Button(label="Join", id=id_of(c.Join(sitting.id, sides.index(side))), style="primary")]
        if side in sides
        else []
    )
    how = (
        "" if side == PLAYERS else f", on the side of {plain(side)}" + ", which `/join` takes as its side" * (not join)
    )
    return Post(
        content=f"<@{gm}> invites {named} to **{plain(sitting.encounter.title)}**{how}.\n"
        f"To join is to accept them as your GM, who can then {WHAT_CHARGE_IS}.",
        rows=[[*join, Button(label="Accept as GM", id=id_of(c.AcceptGm(gm)))]],
    )
