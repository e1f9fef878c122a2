"""A player's own words: they keep their emphasis, emoji, quotes and line breaks, and can do nothing else."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import dropwhile, groupby, pairwise
from typing import NamedTuple

from bot.framework.messages import emoji
from bot.framework.messages.emphasis import SPOILER, ZERO_WIDTH_SPACE, Marks, read_emphasis, write_emphasis
from bot.framework.messages.text import escaped, undirected

QUOTE = "> "
LONGEST_WORD = 40  # anything longer, such as a sentence in Japanese, may be cut to fill a page
LEFT_OUT = "…"
MASK = "[spoiler]"
# Markdown has no spoilers, but most viewers fold this. The blank lines keep its inside Markdown, and so escaped.
FOLD = "<details><summary>With the spoilers</summary>\n\n{}\n\n</details>"

_QUOTE_MARK = re.compile(r" *(>>>|>)(?: +|$)")


def prose(text: str) -> str:
    """Return a player's words as safe Markdown for an embed's description."""
    return _Passage(*_read(text)).markdown()


def prose_pages(text: str, limit: int) -> list[str]:
    """Split prose into the fewest pages, at a paragraph, line or word if possible. Each page closes its emphasis."""
    passage = _Passage(*_read(text))

    @cache
    def fullest(start: int) -> int:
        return passage.fullest_page(start, limit)

    def pages_after(end: int) -> int:
        count = 0
        while (start := passage.next_word(end)) < len(passage.text):
            count, end = count + 1, fullest(start)
        return count

    pages, start = [], 0
    while start < len(passage.text):
        end = fullest(start)
        if left := pages_after(end):
            end = next((cut for cut in passage.breaks(start, end, limit) if pages_after(cut) <= left), end)
        pages.append(passage.markdown(start, end))
        start = passage.next_word(end)
    return pages or [""]


def prose_excerpt(text: str, limit: int) -> str:
    """Return prose as one line of at most `limit` characters. A longer text keeps its start and its end."""
    letters, codes = _read(text)
    flat: list[_Letter] = []
    for is_gap, run in groupby(letters, lambda letter: letter.text.isspace()):
        unquoted = [_Letter(each.text, each.marks) for each in run]
        flat += _replaced(unquoted, " ") if is_gap else unquoted
    passage = _Passage(flat, codes)
    if len(passage.text) <= limit and len(whole := passage.markdown()) <= limit:
        return whole
    start = passage.start_within(limit // 2)
    return f"{start} {LEFT_OUT} {passage.end_within(limit - len(start) - len(LEFT_OUT) - 2)}".strip()


def prose_for_file(text: str) -> str:
    """Return prose as a block quote. Put a blank line after it, or CommonMark quotes the next line too.

    Spoilers are masked, and a folded copy with them follows.
    """
    letters, codes = _read(emoji.CODE.sub(lambda code: emoji.as_names(code[0]).replace("_", "\\_"), text))
    masked: list[_Letter] = []
    for is_spoiler, run in groupby(letters, lambda letter: SPOILER in letter.marks):
        stretch = list(run)
        masked += _replaced(stretch, MASK) if is_spoiler else stretch
    quote = _block_quote(masked, codes)
    if any(SPOILER in each.marks for each in letters):
        return f"{quote}\n\n{FOLD.format(_block_quote(letters, codes))}"
    return quote


class _Letter(NamedTuple):
    text: str
    marks: Marks
    quoted: bool = False


def _read(typed: str) -> tuple[list[_Letter], list[str]]:
    """Return each character that shows, and the codes of the emoji among them."""
    bare, codes = emoji.set_aside(undirected(typed).strip())
    lines = list(_unquoted(bare))
    text, marks = read_emphasis("\n".join(line for line, _ in lines))
    quoted = [is_quoted for line, (_, is_quoted) in zip(text.split("\n"), lines, strict=False) for _ in f"{line}\n"]
    return list(map(_Letter, text, marks, quoted)), codes


def _replaced(letters: list[_Letter], text: str) -> list[_Letter]:
    return [letters[0]._replace(text=each) for each in text]


def _block_quote(letters: list[_Letter], codes: list[str]) -> str:
    bare = (each._replace(marks=tuple(mark for mark in each.marks if mark != SPOILER)) for each in letters)
    passage, lines = _Passage(bare, [escaped(code) for code in codes]), []
    for line, following in pairwise([*passage.markdown().split("\n"), ""]):
        if line.startswith(QUOTE) and following and not following.startswith(QUOTE):
            lines += [line, ""]  # which ends the inner quote
        elif line.removeprefix(QUOTE) and following.removeprefix(QUOTE):
            lines.append(f"{line}  ")  # CommonMark's line break, in the form that Discord does not show
        else:
            lines.append(line)
    return "\n".join(QUOTE + line for line in lines)


class _Passage:
    """The text as it shows, of which any stretch can be written as Markdown that stands by itself."""

    def __init__(self, letters: Iterable[_Letter], codes: list[str]) -> None:
        shown = list(dropwhile(lambda letter: letter.text.isspace(), letters))
        self.text = "".join(each.text for each in shown).rstrip()
        self._marks, self._quoted = [each.marks for each in shown], [each.quoted for each in shown]
        self._codes = codes
        self._line = cache(self._write_line)

    def markdown(self, start: int = 0, end: int | None = None) -> str:
        return "\n".join(self._line(*span) for span in self._lines(start, len(self.text) if end is None else end))

    def next_word(self, at: int) -> int:
        return len(self.text) - len(self.text[at:].lstrip())

    def start_within(self, limit: int) -> str:
        """Return the longest start of a single line that fits, in whole words if possible."""
        ends = range(1, min(limit, len(self.text)) + 1)
        end = bisect_right(ends, limit, key=lambda end: len(self._line(0, end)))
        gap = self.text.rfind(" ", 0, end + 1)
        return self._line(0, gap if gap > 0 and end - gap <= LONGEST_WORD else end)

    def end_within(self, limit: int) -> str:
        """Return the longest end of a single line that fits, in whole words if possible."""
        end = len(self.text)
        starts = range(max(1, end - limit), end)
        start = starts.start + bisect_left(starts, True, key=lambda start: len(self._line(start, end)) <= limit)
        gap = self.text.find(" ", start - 1)
        line = self._line(gap + 1 if 0 < gap <= start + LONGEST_WORD else start, end)
        return line if len(line) <= limit else ""  # a word can need more escapes at the start of a line

    def fullest_page(self, start: int, limit: int) -> int:
        """Return where the longest page from `start` ends."""
        room = limit
        for first, last in self._lines(start, len(self.text)):
            if len(self._line(first, last)) > room:
                break
            room -= len(self._line(first, last)) + 1
        else:
            return len(self.text)
        ends = range(first + 1, min(last, first + room + 1))
        end = first + bisect_right(ends, room, key=lambda end: len(self._line(first, end)))
        if end == start:
            raise ValueError(f"A page of {limit} characters is too short for one letter and its emphasis.")
        end = self._last_word(start, end)
        whole_words = max(self.breaks(start, end, limit), default=end)
        return whole_words if end - whole_words <= LONGEST_WORD else end

    def breaks(self, start: int, end: int, limit: int) -> Iterator[int]:
        """Yield the last end of a paragraph, of a line and of a word, up to `end`, at which a page may stop."""
        for gap in ("\n\n", "\n", " "):
            if (found := self.text.rfind(gap, start, end + len(gap))) > start:
                cut = self._last_word(start, found)
                if len(self.markdown(start, cut)) <= limit:
                    yield cut

    def _last_word(self, start: int, end: int) -> int:
        return start + len(self.text[start:end].rstrip())

    def _lines(self, start: int, end: int) -> Iterator[tuple[int, int]]:
        while (stop := self.text.find("\n", start, end)) >= 0:
            yield start, stop
            start = stop + 1
        yield start, end

    def _write_line(self, start: int, end: int) -> str:
        end = self._last_word(start, end)
        line = write_emphasis(self.text[start:end], self._marks[start:end])
        if self._codes:
            line = emoji.put_back(line, self._codes[self.text.count(emoji.STAND_IN, 0, start) :])
        indent = ZERO_WIDTH_SPACE if line[:1].isspace() else ""  # or an indented line could be read as code
        return f"{QUOTE if start < len(self.text) and self._quoted[start] else ''}{indent}{line}"


def _unquoted(typed: str) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether it is quoted. As in Discord, ">>>" quotes all the rest, and quotes do not nest."""
    rest_quoted = False
    for line in typed.splitlines():
        if not rest_quoted and (mark := _QUOTE_MARK.match(line)):
            rest_quoted = mark[1] == ">>>"
            yield line[mark.end() :], True
        else:
            yield line, rest_quoted
