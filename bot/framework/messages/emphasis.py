"""Reads the emphasis in what someone typed, and writes it anew with everything else escaped.

No mark is passed on as it came, so none is left open, and Discord and CommonMark read the result alike.
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from bot.framework.messages.text import escaped

Marks = tuple[str, ...]  # those around a character, outermost first

SPOILER = "||"
ZERO_WIDTH_SPACE = "\u200b"
HAIR_SPACE = "\u200a"

_TOKEN = re.compile(r"\\(?P<literal>[*_~|>])|¯\\_\(ツ\)_/¯|(?P<run>\*+|_+|~+|\|\|)|[^\\*_~|¯]+|.", re.DOTALL)
_MARKS_IN_RUN = {"*": ("*",), "**": ("**",), "***": ("**", "*"), "_": ("_",), "~~": ("~~",), SPOILER: (SPOILER,)}


@dataclass
class _Token:
    text: str
    is_mark: bool = False
    may_open: bool = False
    may_close: bool = False
    paired: bool = False


def read_emphasis(typed: str) -> tuple[str, list[Marks]]:
    """Return the visible text, and the marks around each of its characters. A mark with no partner is text."""
    tokens = list(_tokens(typed))
    _pair(tokens)
    around: Marks = ()
    marks: list[Marks] = []
    for token in tokens:
        if not token.paired:
            marks += [around] * len(token.text)
        elif token.text in around:
            around = _without(around, token.text)
        else:
            around += (token.text,)
    return "".join(token.text for token in tokens if not token.paired), marks


def _tokens(typed: str) -> Iterator[_Token]:
    for found in _TOKEN.finditer(typed):
        run = found["run"]
        if run not in _MARKS_IN_RUN:
            yield _Token(found["literal"] or found[0])
            continue
        before, after = typed[found.start() - 1 : found.start()] or " ", typed[found.end() : found.end() + 1] or " "
        opens, closes = not after.isspace(), not before.isspace()
        if len(run) == 2:  # Discord takes "|| this ||" too
            opens = closes = True
        elif run == "_":  # snake_case
            opens, closes = opens and not before.isalnum(), closes and not after.isalnum()
        elif before.isdigit() and after.isdigit():  # 5*3
            opens = closes = False
        for mark in _MARKS_IN_RUN[run]:
            yield _Token(mark, is_mark=True, may_open=opens, may_close=closes)


def _pair(tokens: list[_Token]) -> None:
    waiting: dict[str, tuple[_Token, int]] = {}
    words = 0  # so that a pair with nothing in it stays text
    for token in tokens:
        opener, words_then = waiting.get(token.text, (None, words))
        if not token.is_mark:
            words += not token.text.isspace()
        elif opener and token.may_close and words > words_then:
            opener.paired = token.paired = True
            del waiting[token.text]
        elif token.may_open:
            waiting[token.text] = token, words


def write_emphasis(line: str, marks: list[Marks]) -> str:
    """Write one line as Markdown that closes every mark that it opens."""
    written: list[str] = []
    last = ("", "")
    for mark, inside in _spans(line, marks):
        if written and _run_together(*last, mark, inside):
            written.append(HAIR_SPACE)
        # Discord looks for the end of a spoiler or a strike-through without heeding escapes.
        guard = ZERO_WIDTH_SPACE if mark in (SPOILER, "~~") and inside.endswith(mark[0]) else ""
        written.append(f"{mark}{inside}{guard}{mark}")
        last = mark, inside
    return "".join(written)


def _spans(line: str, marks: list[Marks]) -> Iterator[tuple[str, str]]:
    """Yield each outermost mark, or "", with the Markdown inside it.

    Each bare stretch is escaped as if it began a line, since Discord finds a heading in "**# this**".
    """
    bare = at = 0
    while at < len(line):
        if not marks[at] or line[at].isspace():
            at += 1
            continue
        if bare < at:
            yield "", escaped(line[bare:at])
        ends = {mark: _end_of(mark, line, marks, at) for mark in marks[at]}
        mark = max(ends, key=ends.__getitem__)
        end = ends[mark]
        yield mark, write_emphasis(line[at:end], [_without(each, mark) for each in marks[at:end]])
        bare = at = end
    if bare < at:
        yield "", escaped(line[bare:])


def _end_of(mark: str, line: str, marks: list[Marks], start: int) -> int:
    end = next((at for at in range(start, len(line)) if mark not in marks[at]), len(line))
    return start + len(line[start:end].rstrip())


def _without(marks: Marks, mark: str) -> Marks:
    return tuple(each for each in marks if each != mark)


def _run_together(left_mark: str, left: str, right_mark: str, right: str) -> bool:
    """Whether a mark between two spans would not be read as one, such as the second star in `*"Go"*s`."""
    if left_mark and right_mark:
        return True
    mark = left_mark or right_mark
    outside, inside = (right[0], left.rstrip("*")[-1]) if left_mark else (left[-1], right.lstrip("*")[0])
    return mark != SPOILER and _in_word(outside) and (mark == "_" or not _in_word(inside))


def _in_word(character: str) -> bool:
    return not character.isspace() and unicodedata.category(character)[0] not in "PS"
