"""A player's own words: they keep their emphasis, quotes and line breaks, and can do nothing else."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from bot.framework.messages.emphasis import ZERO_WIDTH_SPACE, read_emphasis, write_emphasis
from bot.framework.messages.text import undirected

QUOTE = "> "
LONGEST_WORD = 40  # anything longer, such as a sentence in Japanese, may be cut to fill a page

_QUOTE_MARK = re.compile(r" *(>>>|>)(?: +|$)")


def prose(text: str) -> str:
    """Return a player's words as safe Markdown for an embed's description."""
    return _Passage(text).markdown()


def prose_pages(text: str, limit: int) -> list[str]:
    """Split prose into the fewest pages, at a paragraph, line or word if possible. Each page closes its emphasis."""
    passage = _Passage(text)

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


def prose_for_file(text: str) -> str:
    """Return prose as a block quote. Put a blank line after it, or CommonMark quotes the next line too."""
    lines = []
    for line, following in pairwise([*prose(text).split("\n"), ""]):
        if line.startswith(QUOTE) and following and not following.startswith(QUOTE):
            lines += [line, ""]  # which ends the inner quote
        elif line.removeprefix(QUOTE) and following.removeprefix(QUOTE):
            lines.append(f"{line}  ")  # CommonMark's line break, in the form that Discord does not show
        else:
            lines.append(line)
    return "\n".join(QUOTE + line for line in lines)


class _Passage:
    """The text as it shows, of which any stretch can be written as Markdown that stands by itself."""

    def __init__(self, typed: str) -> None:
        lines = list(_unquoted(undirected(typed).strip()))
        text, marks = read_emphasis("\n".join(line for line, _ in lines))
        quoted = [is_quoted for line, (_, is_quoted) in zip(text.split("\n"), lines, strict=False) for _ in f"{line}\n"]
        first = len(text) - len(text.lstrip())
        self.text, self._marks, self._quoted = text.strip(), marks[first:], quoted[first:]
        self._line = cache(self._write_line)

    def markdown(self, start: int = 0, end: int | None = None) -> str:
        return "\n".join(self._line(*span) for span in self._lines(start, len(self.text) if end is None else end))

    def next_word(self, at: int) -> int:
        return len(self.text) - len(self.text[at:].lstrip())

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
        indent = ZERO_WIDTH_SPACE if line[:1].isspace() else ""  # or an indented line could be read as code
        return f"{QUOTE if self.text and self._quoted[start] else ''}{indent}{line}"


def _unquoted(typed: str) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether it is quoted. As in Discord, ">>>" quotes all the rest, and quotes do not nest."""
    rest_quoted = False
    for line in typed.splitlines():
        if not rest_quoted and (mark := _QUOTE_MARK.match(line)):
            rest_quoted = mark[1] == ">>>"
            yield line[mark.end() :], True
        else:
            yield line, rest_quoted
