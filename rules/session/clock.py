"""When the open turns fall due. Times are Unix seconds, passed in: nothing here reads a clock."""

from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from rules.model import commands
from rules.model.commands import Command
from rules.model.settings import TableSettings
from rules.model.state import Encounter

HOUR = 3600


@dataclass(frozen=True)
class Clock:
    """A turn's timer. A running one has `due` and perhaps `remind_at`; a paused one has the seconds `left`."""

    due: float | None = None
    remind_at: float | None = None
    left: float | None = None

    @property
    def wake_at(self) -> float | None:
        return self.remind_at or self.due


def _day(settings: TableSettings, moment: float) -> tuple[bool, float]:
    """Return whether the clock runs on this moment's day, and when that day ends."""
    zone = ZoneInfo(settings.time_zone)
    date = datetime.fromtimestamp(moment, zone).date()
    return date.weekday() not in settings.days_off, datetime.combine(date + timedelta(1), time(), zone).timestamp()


def later(settings: TableSettings, moment: float, seconds: float) -> float:
    """Return the time this many seconds after a moment, not counting days off."""
    while settings.days_off:
        runs, midnight = _day(settings, moment)
        if runs and moment + seconds < midnight:
            break
        if runs:
            seconds -= midnight - moment
        moment = midnight
    return moment + seconds


def between(settings: TableSettings, start: float, end: float) -> float:
    seconds = 0.0
    while start < end:
        runs, midnight = _day(settings, start)
        if runs:
            seconds += min(midnight, end) - start
        start = midnight
    return seconds


def warning(settings: TableSettings) -> float:
    """Return the seconds from the reminder to the deadline."""
    return min(settings.reminder_hours, settings.deadline_hours / 2) * HOUR


def _grace(settings: TableSettings) -> float:
    """Return the fewest seconds that a player is left with after an interruption."""
    return min(HOUR, settings.deadline_hours * HOUR / 2)


def least_notice(settings: TableSettings) -> float:
    """Return the fewest seconds that a player has after a reminder."""
    return warning(settings) or _grace(settings)


def _running(settings: TableSettings, now: float, seconds: float) -> Clock:
    notice = warning(settings)
    remind_at = later(settings, now, seconds - notice) if 0 < notice < seconds else None
    return Clock(later(settings, now, seconds), remind_at)


def _adjusted(clock: Clock, before: TableSettings, after: TableSettings, now: float) -> Clock:
    """Adjust a clock to a new reminder, time zone or day off, so that the players keep the time that they had."""
    same_days = (before.days_off, before.time_zone) == (after.days_off, after.time_zone)
    if clock.due is None or clock.due <= now or (same_days and before.reminder_hours == after.reminder_hours):
        return clock
    adjusted = _running(after, now, between(before, now, clock.due))
    return replace(adjusted, due=clock.due) if same_days else adjusted


def wind(clock: Clock, before: Encounter, after: Encounter, command: Command, now: float) -> Clock:
    """Return the clock after a step. Whoever is newly called, also by an undo, gets the whole deadline."""
    settings = after.settings
    asks_gm = after.paused == "last_foe"  # the one pause that has a deadline
    if after.phase != "running" or not (after.turns or asks_gm) or not settings.deadline_hours:
        return Clock()
    new_deadline = settings.deadline_hours != before.settings.deadline_hours
    fresh = bool(after.calls - before.calls) or new_deadline or clock == Clock()
    fresh = fresh or asks_gm != (before.paused == "last_foe")
    clock = _adjusted(clock, before.settings, settings, now)
    if after.paused and not asks_gm:
        # After a fault the players get a whole new deadline, since they may not have been able to act before it.
        if fresh or after.paused in ("unreachable", "fault"):
            return Clock()
        return clock if clock.due is None else Clock(left=between(settings, now, clock.due))
    if fresh:
        return _running(settings, now, settings.deadline_hours * HOUR)
    if clock.due is None:
        return _running(settings, now, max(clock.left or 0, _grace(settings)))
    if isinstance(command, commands.Remind):
        soonest = later(settings, now, least_notice(settings))
        if command.since is None:
            return Clock(max(clock.due, soonest))
        whole = _running(settings, command.since, settings.deadline_hours * HOUR)
        # Drop a second reminder that would come soon after this one.
        remind_at = whole.remind_at if whole.remind_at and whole.remind_at > soonest else None
        return Clock(max(clock.due, soonest, whole.due or 0), remind_at)
    return clock


def is_cut_short(clock: Clock, settings: TableSettings, since: float) -> bool:
    """Return whether the players would have less than a whole deadline from this time."""
    return clock.due is not None and later(settings, since, settings.deadline_hours * HOUR) > clock.due + 1


def falling_due(
    clock: Clock, now: float, *, heard_since: float, owed_since: float | None = None
) -> commands.Remind | commands.Expire | None:
    """Return the reminder or expiry that is due now, if any.

    After an outage the players get a whole deadline: from `owed_since`, or from `heard_since` if theirs fell before it.
    """
    if clock.wake_at is None or clock.wake_at > now:
        return None
    if clock.wake_at < heard_since:
        owed_since = max(owed_since or 0, min(heard_since, now))
    return commands.Remind(since=owed_since) if clock.remind_at or owed_since else commands.Expire()
