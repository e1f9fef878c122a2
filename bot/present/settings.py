"""A table's settings in words."""

from rules.settings import TableSettings


def settings_line(settings: TableSettings) -> str:
    parts = [
        f"turn order {settings.order}",
        "NPCs act by themselves" if settings.npcs == "auto" else "NPCs run by hand",
        "wounds carry over" if settings.carry else "characters start fresh",
    ]
    return "; ".join(parts)
