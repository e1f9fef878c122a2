"""Squares of the map, as a story names them."""

from bot.render.wording import line
from rules.util.grid import parse_blocks, square_name

MOST_BLOCKS = 2  # that are named in one sentence


def where_phrase(squares: str) -> str:
    """Return "at C4 and from A2 to B8" for "C4, A2:B8"."""
    blocks = [(square_name(first), square_name(last)) for first, last in parse_blocks(squares)]
    if len(blocks) > MOST_BLOCKS:
        return line("scattered")
    places = (
        line("at_square" if first == last else "across_squares", first=first, last=last) for first, last in blocks
    )
    return " and ".join(places)
