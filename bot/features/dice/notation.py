"""Translates dice as people write them into the notation of the d20 library."""

import re
from typing import NamedTuple

from rules.util.names import plain_punctuation
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME

EXAMPLES = "Try 2d6+3, d100<=45, 4d6kh3 (keep the highest three) or 3d6! (sixes explode)."

MAX_ROLLS = 20

_PASTED = re.compile(r"^(?:[/!.]?r(?:oll)?(?: |(?=[0-9]|d[0-9%])))?(?:dice: ?)?", re.IGNORECASE)
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_OPERATORS = {
    **dict.fromkeys(("x", "×", "✕", "✖", "·", "⋅", "∗", "times"), "*"),
    **{"÷": "/", "plus": "+", "minus": "-", "=": "==", "≠": "!="},
    **{"≤": "<=", "⩽": "<=", "=<": "<=", "≥": ">=", "⩾": ">=", "=>": ">="},
}
_TOKEN = re.compile(
    r"""\ ?(?:
      (?P<label>\[.*?\])
    | (?P<bare_drop>(?<=[0-9%])d[0-9]+)
    | (?P<dice>(?P<count>[0-9]*)\ ?d\ ?(?P<sides>[0-9]+|%))
    | (?P<number>[0-9]*\.[0-9]+|[0-9]+\.?(?=\ ?[-+*/)])|[0-9]+)
    | (?P<selection>(?:rr|ro|ra|mi|ma|e|p)\ ?[lh<>]?[0-9]+|k[<>][0-9]+)
    | (?P<choice>(?P<verb>keep|drop|k|d|p)\ ?(?:the\ )?(?P<end>high(?:est)?|low(?:est)?|h|l)?
        (?:\ ?(?P<many>[0-9]+)|(?(end)(?![^\W\d_x])|(?<=[0-9]k)(?![^\W\d_]))))
    | (?P<operator><=|>=|==|!=|=<|=>|//|[-+*/%<>=≤≥⩽⩾≠×✕✖·⋅∗÷,)]|\((?!(?!d[0-9%])[^\W\d_])
        |(?:x|times|plus|minus)(?=\ ?(?:[0-9(.]|d[0-9%])))
    | (?P<explode>(?:!|explod(?:e|es|ing)\b(?!\ [^\W\d_])|(?<=[0-9])e\b
        |(?:e|ex|exp)(?=$|[ ,)+*/]|-\ ?[0-9]))(?![!<>0-9]|\ on\b))
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# Words that would change the roll. Taking them for its reason would roll something else.
_MORE_NOTATION = re.compile(
    r"""^[\W_]*[0-9] | (?<![^\W\d_])d[0-9%] | [+*×÷<>=≤≥]\ ?[0-9] | (?:\ -\ ?|-\ |^\w+-)[0-9]
    | ^(?!dc|ac|vs)[a-z]{1,2}[0-9] | ^(?:[kdxrp]|r[roa]|keep|drop|on)$ | ^(?:plus|minus|times)\b
    | ^\W*(?:with\ |at\ )?(?:adv|dis|disadv)\b
    | \b(?:(?:dis)?advantage|re-?roll\w*|explod\w+|twice|halved|doubled)\b
    | \b(?:plus|minus|times|divided\ by|min|max|best|worst|highest|lowest|keep|drop|under|over|above|below)\ [0-9]
    | ^(?:two|three|four|five|six|seven|eight|nine|ten)\ times\b
    | \b(?:keep|drop)\w*\ (?:the\ )?(?:high|low|best|worst|top)""",
    re.IGNORECASE | re.VERBOSE,
)
_DIE = r"\(*[0-9]*\ ?d\ ?[0-9%]"
_TIMES = r"\ ?(?:[x×✕✖\#]|times|rolls\ of)\ ?"
_REPEATED = re.compile(rf"([0-9]{{1,9}}){_TIMES}({_DIE}.*)|(.+?),?\ ([0-9]{{1,9}})\ times", re.IGNORECASE)
# What parts two rolls, outside any brackets. A mere space does not, since it may stand for a plus.
_BETWEEN = re.compile(
    rf"""(?:\ ?[,;&]\ ?(?:and\ |then\ )?|\ (?:and|then)\ )(?=(?:[0-9]+{_TIMES})?{_DIE})
    (?![^(\[]*[)\]])""",
    re.IGNORECASE | re.VERBOSE,
)


class Notation(NamedTuple):
    dice: str
    reason: str  # the words that followed


def read_rolls(typed: str) -> list[Notation]:
    """Read each roll that is asked for: "d100, d10" is two, and "3x d100" is three."""
    text = _PASTED.sub("", " ".join(plain_punctuation(typed).translate(_FULL_WIDTH).split()).strip("`"))
    rolls: list[Notation] = []
    for part in _BETWEEN.split(text):
        repeated = _REPEATED.fullmatch(part)
        times = int(repeated[1] or repeated[4]) if repeated else 1
        if not 1 <= times <= MAX_ROLLS - len(rolls):
            raise Refusal("limit", f"One command makes from 1 to {MAX_ROLLS} rolls.")
        rolls += [_read_one((repeated[2] or repeated[3]) if repeated else part, typed)] * times
    return rolls


def _read_one(text: str, typed: str) -> Notation:
    """Split a roll into d20 notation and a reason. The library checks that the notation is a whole expression."""
    dice, at, count, sides = "", 0, 0, ""
    while token := _TOKEN.match(text, at):
        at, written = token.end(), token[0].replace(" ", "").lower()
        if token["label"]:
            written = token["label"]
        elif token["dice"]:
            count, sides = int(token["count"][:9] or 1), {"%": "100", "00": "100"}.get(token["sides"], token["sides"])
            written = f"{token['count']}d{sides}"
        elif token["bare_drop"]:  # 4d6d1
            if int(written[1:10]) >= count:
                raise unreadable(typed)
            written = f"pl{written[1:]}"
        elif token["choice"]:
            keep = token["verb"][0] in "kK"
            end = (token["end"] or ("h" if keep else "l"))[0].lower()
            written = f"{'k' if keep else 'p'}{end}{token['many'] or 1}"
        elif token["explode"]:
            written = f"e{sides}"
        if token["dice"] or token["number"]:
            dice += " "  # keeps "1d6 2" from becoming 1d62
        dice += _OPERATORS.get(written, written)
    rest = text[at:]
    reason = rest.lstrip(" #:;").removeprefix("reason:").strip()
    if rest and not (sides and rest[0] in " #:;" and not _MORE_NOTATION.search(reason)):
        raise unreadable(typed)
    if (span := re.fullmatch(r" [01]- ([0-9]+)", dice)) and (hint := missing_die(span[1])):
        raise Refusal("invalid", hint)
    dice = re.sub(r"([<>=] [0-9]+)%$", r"\1", dice.removesuffix(",") if reason else dice)
    return Notation(re.sub(r"(?<![0-9]) (?![^\[]*\])", "", dice), reason)


def missing_die(dice: str) -> str:
    """Return a hint for someone who gave a lone number and may have meant a die, or else nothing."""
    if re.fullmatch("[0-9]{1,9}", dice) and int(dice) > 1:
        return f"That has no dice in it. For a number from 1 to {dice}, roll d{dice}."
    return ""


def unreadable(typed: str) -> Refusal:
    return Refusal("invalid", f'I cannot read "{typed[: 2 * MAX_NAME]}" as dice. {EXAMPLES} Words can go in reason.')
