"""A message's frame: its embeds without people's words, and with a gap wherever those may go.

An edit of words fills the frame again, so the bot's own lines and pictures stay as they were posted.
"""

from collections.abc import Mapping, Sequence
from zlib import crc32

from bot.framework.messages.post import Embed, Gap, Said


def checksum(text: str) -> str:
    return f"{crc32(text.encode()):x}"


def words_shown(embeds: Sequence[Embed]) -> list[Said]:
    return [embed.said for embed in embeds if embed.said]


def frame_of(embeds: Sequence[Embed]) -> list[Embed]:
    """Replace each embed of words with an empty one that has only its gap."""
    frame: list[Embed] = []
    for embed in embeds:
        if not embed.said:
            frame.append(embed)
        elif not (frame and Gap(embed.said.event, 0) in frame[-1].gaps):  # a long passage has one gap for all its pages
            frame.append(Embed(gaps=[*embed.gaps, Gap(embed.said.event, 0)]))
    return frame


def gaps_in(frame: Sequence[Embed]) -> list[int]:
    """Return the events whose words may go in a frame."""
    return [gap.event for embed in frame for gap in embed.gaps]


def filled(frame: Sequence[Embed], words: Mapping[int, list[Embed]]) -> list[Embed]:
    """Put each event's embeds in its gap. An embed is split where they go between its lines."""
    embeds: list[Embed] = []
    for embed in frame:
        rest, start = embed, 0
        for event, at in embed.gaps:
            if words.get(event) and at > start:
                embeds.append(rest.model_copy(update={"description": embed.description[start:at].rstrip("\n")}))
                rest, start = Embed(description=embed.description[at:], colour=embed.colour), at
            embeds += words.get(event, [])
        if rest.description or not embed.gaps:
            embeds.append(rest)
    return embeds
