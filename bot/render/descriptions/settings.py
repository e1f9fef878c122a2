"""A table's settings in words."""

from bot.framework.messages.text import plain
from rules.model.settings import TableSettings
from rules.session.clock import HOUR, warning

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def _hours(hours: float) -> str:
    return f"{hours * 60:.0f} minutes" if hours < 1 else f"{hours:.3g} hour{'' if hours == 1 else 's'}"


def settings_line(settings: TableSettings) -> str:
    deadline = f"a deadline of {_hours(settings.deadline_hours)}" if settings.deadline_hours else "no deadline"
    if notice := warning(settings):
        deadline += f", with a reminder {_hours(notice / HOUR)} before"
    holds = {
        "at the end of each round": settings.hold_round_end,
        "before a character dies": settings.hold_death,
        "before the fight closes": settings.hold_fight_end,
        "for a ruling on every act": settings.hold_act,
    }
    days_off = ", ".join(DAYS[day] for day in settings.days_off)
    parts = [
        f"turn order {settings.order}",
        "NPCs act by themselves" if settings.npcs == "auto" else "NPCs run by hand",
        deadline,
    ]
    if days_off or settings.time_zone != "UTC":
        parts.append(f"days off {days_off or 'none'} ({plain(settings.time_zone)})")
    if any(holds.values()):
        parts.append("play holds " + " and ".join(when for when, held in holds.items() if held))
    parts += [
        "the arithmetic in the channel" if settings.detail == "full" else "",
        "" if settings.lethal else "not lethal",
        f"{settings.fate} fate for each player" if settings.fate else "",
        "wounds carry over" if settings.carry else "characters start fresh",
    ]
    return "; ".join(filter(None, parts))
