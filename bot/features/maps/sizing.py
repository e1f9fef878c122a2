"""How many squares an uploaded map has, and which of them to use."""

import re
from collections.abc import Iterator
from math import ceil

from rules.content.preset import MIN_MAP_SIDE
from rules.util.grid import LETTERS, square_name
from rules.util.names import plain_punctuation
from rules.util.refusal import Refusal
from rules.util.terms import MAX_MAP_SIDE, Square

Size = tuple[float, float]  # in squares, of which the last may be a fraction
LARGEST = 500  # squares each way, of a map that a part is taken from
SLIVER = 0.05  # of a square, too little to make a row or a column of
MOST_STRETCH = 1.15  # of a picture, to fit the size in its name
FEWEST_PIXELS = 5  # to a square. With fewer, the size in a name is in pixels, if not quite this picture's

_SIDE = r"([0-9]{1,3}(?:\.[0-9]{1,2})?)"
_IN_NAME = re.compile(rf"(?<![0-9]){_SIDE}w?[\s_-]*(?:x|\u00d7|by)[\s_-]*{_SIDE}(?![0-9])", re.IGNORECASE)
_SCALE_IN_NAME = re.compile(r"(?<![0-9])([1-9][0-9]{1,2})[\s_-]*(?:pp[igs]|dpi|px)", re.IGNORECASE)
_CORNER = r"([a-z]{1,2})\s*([0-9]{1,3})"
_PART = re.compile(rf"{_CORNER}(?:\s*(?:[-:,]|to)?\s*{_CORNER})?", re.IGNORECASE | re.ASCII)
HOW_WIDE = (
    "How many squares wide is that map? "
    "Upload it again with a width, or put its size in its name, as in tavern 22x16.jpg."
)


def size_of(pixels: tuple[int, int] | None, name: str, width: int | None, height: int | None) -> Size:
    """Return a picture's size from the options, or else from its file's name."""
    if width and height:
        return width, height
    if pixels:
        shape = pixels[0] / pixels[1]
        if width:
            return width, _whole_if_near(width / shape)
        if height:
            return _whole_if_near(height * shape), height
        for size in _sizes_in(name, pixels):
            is_in_squares = min(size) >= MIN_MAP_SIDE and pixels[0] >= FEWEST_PIXELS * size[0]
            if is_in_squares and 1 / MOST_STRETCH <= size[0] / size[1] / shape <= MOST_STRETCH:
                return size
    raise Refusal("invalid", HOW_WIDE if pixels else "How large is that map? Upload it again with width and height.")


def _sizes_in(name: str, pixels: tuple[int, int]) -> Iterator[Size]:
    """Yield the sizes that a file's name may mean, the likeliest first: "22x16", or "140ppi" if that comes out even."""
    named = _IN_NAME.findall(name)
    wholes = [(int(a.rpartition(".")[2]), int(b.partition(".")[0])) for a, b in named]  # as in "inn.2.22x16.1.png"
    for across, down in [*((float(a), float(b)) for a, b in named), *wholes]:
        yield from ((across, down), (down, across))
    for scale in map(int, _SCALE_IN_NAME.findall(name)):
        if all(abs(side / scale - round(side / scale)) < SLIVER for side in pixels):
            yield round(pixels[0] / scale), round(pixels[1] / scale)


def _whole_if_near(squares: float) -> float:
    """Round off what is only a picture's border, or a screenshot's rough edge."""
    return max(1, round(squares)) if abs(squares - round(squares)) < 1 / 4 else squares


def part_of(size: Size, typed: str) -> tuple[Square, int, int]:
    """Return the top left square, width and height of the part to use. One square alone names that corner."""
    if max(size) > LARGEST:
        raise Refusal("limit", f"That map is over {LARGEST} squares across. Check its width, or upload a part of it.")
    width, height = (max(MIN_MAP_SIDE, ceil(side - SLIVER)) for side in size)
    if not typed and max(width, height) <= MAX_MAP_SIDE:
        return (0, 0), width, height
    if match := _PART.fullmatch(plain_punctuation(typed).strip()):
        first = _column(match[1]), int(match[2]) - 1
        last = (_column(match[3]), int(match[4]) - 1) if match[3] else tuple(at + MAX_MAP_SIDE - 1 for at in first)
        (left, right), (top, bottom) = sorted((first[0], last[0])), sorted((first[1], last[1]))
        across, down = min(right + 1, width) - left, min(bottom + 1, height) - top
        if top >= 0 and all(MIN_MAP_SIDE <= side <= MAX_MAP_SIDE for side in (across, down)):
            return (left, top), across, down
    example = square_name((min(width, MAX_MAP_SIDE) - 1, min(height, MAX_MAP_SIDE) - 1))
    raise Refusal(
        "limit",
        f"That map is {width} by {height}, from A1 to {square_name((width - 1, height - 1))}, and a fight has "
        f"{MIN_MAP_SIDE} to {MAX_MAP_SIDE} squares each way. Which part shall I use? "
        f"Upload it again with that part's squares, such as A1:{example}.",
    )


def _column(letters: str) -> int:
    *first, last = (ord(letter) - ord("A") for letter in letters.upper())
    return last + sum(LETTERS * (each + 1) for each in first)
