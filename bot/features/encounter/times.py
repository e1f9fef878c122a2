"""Parsing lengths of time, days of the week and time zones."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo, available_timezones

from bot.render.descriptions.settings import DAYS
from rules.model.settings import MAX_HOURS
from rules.util.names import find, fold, listing, plain_punctuation, squeezed
from rules.util.numbers import read_number
from rules.util.refusal import Refusal
from rules.util.terms import MAX_NAME

OFF = ("off", "none", "no", "never", "0")
LEAST_HOURS = 1 / 12
_HOURS_IN = {
    **dict.fromkeys(("m", "min", "mins", "minute", "minutes"), 1 / 60),
    **dict.fromkeys(("", "h", "hr", "hrs", "hour", "hours"), 1),
    **dict.fromkeys(("d", "day", "days"), 24),
    **dict.fromkeys(("w", "week", "weeks"), 7 * 24),
}
_BETWEEN_AMOUNTS = re.compile(r"(?<=[a-z]),? ?(?:and )?(?=[0-9])")
# Where many places keep the same time, one of these is chosen. The zone database does not rank its cities.
_BEST_KNOWN = (
    *("UTC", "New_York", "Chicago", "Denver", "Los_Angeles", "Phoenix", "Halifax", "Sao_Paulo", "Mexico_City"),
    *("London", "Berlin", "Athens", "Moscow", "Johannesburg", "Lagos", "Dubai", "Kolkata", "Bangkok", "Shanghai"),
    *("Tokyo", "Sydney", "Brisbane", "Adelaide", "Auckland", "Honolulu", "Anchorage", "Panama"),
)
_LONGEST_ABBREVIATION = 4
_OFFSET = re.compile(r"(?:utc|gmt)?([+-])([0-9]{1,2})(?::?([0-5][0-9])|[.,](5|75))?h?")


def hours_named(typed: str) -> float:
    """Parse a length of time such as "12h", "1,5 days" or "1h 30m" into hours. "Off" is 0."""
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


@dataclass(frozen=True)
class _Zone:
    name: str
    city: str  # folded, as the country and the abbreviations are
    country: str
    abbreviations: set[str]
    offsets: tuple[timedelta | None, ...]  # in January and in July


def _table(name: str) -> list[list[str]]:
    lines = files("tzdata.zoneinfo").joinpath(name).read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines if not line.startswith("#")]


@cache
def _zones() -> list[_Zone]:
    """Return UTC and the zones of places. Names like Etc/GMT+2 are left out: their sign is the opposite of UTC+2."""
    countries = {code: fold(name) for code, name in _table("iso3166.tab")}
    country_of = {zone: countries[code] for code, _, zone, *_ in _table("zone.tab")}
    rank = {fold(city): place for place, city in enumerate(_BEST_KNOWN)}
    year, zones = datetime.now(UTC).year, []
    for name in ["UTC", *(name for name in available_timezones() if "/" in name and not name.startswith("Etc/"))]:
        seasons = [datetime(year, month, 15, tzinfo=ZoneInfo(name)) for month in (1, 7)]
        abbreviations = {fold(short) for season in seasons if (short := season.tzname() or "").isalpha()}
        offsets = tuple(season.utcoffset() for season in seasons)
        zones.append(_Zone(name, fold(name.rpartition("/")[2]), country_of.get(name, ""), abbreviations, offsets))
    zones[0].abbreviations.add("gmt")
    # A zone with no country is an old name for another. Of those, "Eastern" is taken for US/Eastern.
    zones.sort(key=lambda zone: (not zone.country, not zone.name.startswith("US/"), zone.name))
    return sorted(zones, key=lambda zone: rank.get(zone.city, len(rank)))


def _readings(typed: str) -> Iterator[list[_Zone]]:
    """Yield the zones that fit each way of reading the text, from the surest way to the loosest."""
    zones, text = _zones(), fold(typed)
    if given := _OFFSET.fullmatch("".join(plain_punctuation(typed).casefold().split())):
        sign, hours, minutes, fraction = given.groups()
        offset = timedelta(hours=float(f"{hours}.{fraction or 0}"), minutes=int(minutes or 0)) * int(f"{sign}1")
        fitting = [zone for zone in zones if offset in zone.offsets] if offset else zones[:1]
        yield sorted(fitting, key=lambda zone: datetime.now(ZoneInfo(zone.name)).utcoffset() != offset)
        return
    place = text.removesuffix(" time")
    yield [zone for zone in zones if fold(zone.name) == text]
    yield [zone for zone in zones if text in zone.abbreviations]
    yield [zone for zone in zones if place in (zone.city, zone.country or zone.city)]
    initials = "".join(word[0] for word in text.split()) if place != text else text
    standard = re.sub(r"^([ecmp])t$", r"\1st", initials)  # North Americans say ET for both EST and EDT
    yield [zone for zone in zones if standard in zone.abbreviations]
    begun = re.compile(rf"(?<![a-z]){re.escape(place)}")
    yield [zone for zone in zones if begun.search(f"{fold(zone.name)} {zone.country}")]
    yield [zone for zone in zones if squeezed(text) in (squeezed(zone.name), squeezed(zone.city))]
    if len(place) > _LONGEST_ABBREVIATION:  # MST is no part of Amsterdam
        yield [zone for zone in zones if squeezed(place) in squeezed(zone.name)]


def _fitting(typed: str) -> tuple[list[str], list[str]]:
    """Return the zones that the text could mean: one for each distinct pair of offsets, and then all of them."""
    zones = next(filter(None, _readings(typed)), [])
    distinct: dict[object, str] = {}
    for zone in zones:
        distinct.setdefault(zone.offsets, zone.name)
    return list(distinct.values()), [zone.name for zone in zones]


def zones_like(typed: str) -> list[str]:
    """Return the zones that the text could mean, the likeliest first."""
    distinct, every = _fitting(typed)
    return list(dict.fromkeys([*distinct, *every]))


def zone_named(typed: str) -> str:
    distinct, shown = _fitting(typed)[0] if fold(typed) else [], typed.strip()[:MAX_NAME]
    if len(distinct) == 1:
        return distinct[0]
    if distinct:
        raise Refusal("unknown", f'"{shown}" could be {listing(distinct)}. Give the one whose clocks match yours.')
    raise Refusal(
        "unknown",
        f'I know no time zone called "{shown}". Give a large city such as Berlin, or an offset such as UTC+2.',
    )
