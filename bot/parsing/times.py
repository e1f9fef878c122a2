"""From typed text to lengths of time and days of the week."""

import re

from bot.present.settings import DAYS
from rules.basics.names import find, fold, plain_punctuation
from rules.basics.numbers import read_number
from rules.basics.refusal import Refusal
from rules.model.settings import MAX_HOURS

OFF = ("off", "none", "no", "never", "0")
LEAST_HOURS = 1 / 12
_HOURS_IN = {
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 1 / 60),
    **dict.fromkeys(("", "h", "hr", "hrs", "hour", "hours"), 1),
    **dict.fromkeys(("d", "day", "days"), 24),
    **dict.fromkeys(("w", "week", "weeks"), 7 * 24),
}
_BETWEEN_AMOUNTS = re.compile(r"(?<=[a-z]),? ?(?:and )?(?=[0-9])")


def hours_named(typed: str) -> float:
    """Such as "12h", "1,5 days" or "1h 30m". Off is 0."""
    text = " ".join(plain_punctuation(typed).casefold().split())
    if text.rstrip(".") in OFF:
        return 0
    hours, amounts = 0.0, _BETWEEN_AMOUNTS.split(text)
    for amount in amounts:
        number = read_number(amount, no_thousands="," not in amount and "m" not in amount)  # but 1,440 minutes
        if number is None or number.unit not in _HOURS_IN or (len(amounts) > 1 and not number.unit):
            raise Refusal(
                "invalid", f'"{typed[:20]}" is not a length of time. Give one such as 12h, 2d or 90m, or off.'
            )
        if number.signed:
            raise Refusal("invalid", "Give the whole length of time, without + or -, such as 36h.")
        hours += number.value * _HOURS_IN[number.unit]
    if hours and not LEAST_HOURS <= hours <= MAX_HOURS:
        raise Refusal("limit", f"A length of time goes from 5 minutes to {MAX_HOURS // 24} days, or is off.")
    return hours


def days_named(typed: str) -> tuple[int, ...]:
    if fold(typed) in OFF:
        return ()
    names = [(name, number) for number, name in enumerate(DAYS)]
    days: set[int] = set()
    text = re.sub(r"weekends?", "sat-sun", re.sub(r"\s*(?:-|\bto\b)\s*", "-", plain_punctuation(typed).casefold()))
    for span in re.findall(r"[^\s,;/&+.]+", re.sub(r"\band\b", " ", text)):
        first, last = (find(word.removesuffix("s"), names, "day") for word in (span.split("-")[0], span.split("-")[-1]))
        days.update((first + offset) % 7 for offset in range((last - first) % 7 + 1))
    if len(days) == len(DAYS):
        raise Refusal("invalid", "With every day off, nothing would ever fall due. Set the deadline to off instead.")
    return tuple(sorted(days))
