"""What a player has missed since they last acted."""

from collections.abc import Sequence

from bot.present.describe import counted, short_name, wound_phrase
from bot.present.layout import cut
from bot.present.summary import summarise
from bot.present.wording import line
from bot.store.encounters import Logged
from rules.basics.terms import RANK
from rules.model.commands import Begin, Play, Unveil
from rules.model.events import Joined, RoundBegan, SideMade
from rules.model.scene import Scene
from rules.model.state import Combatant, Wound

RECENT_SHOWN = 4
LINES_SHOWN = 10
ROOM = 1100


def missed_text(scene: Scene, who: Combatant, user: int, log: Sequence[Logged]) -> str:
    """Summarise the steps in `log` since this player's last play. Empty if nothing has happened."""
    lines: list[str] = []
    for step in reversed([step for step in log if not step.undone]):
        command = step.entry.command
        if isinstance(command, Unveil) or (step.user == user and isinstance(command, Play)):
            break
        events = [event for event in step.entry.events if not isinstance(event, RoundBegan | Joined | SideMade)]
        lines[:0] = [part for part in summarise(scene, events, figures=False) if isinstance(part, str)]
        if isinstance(command, Begin):
            break
    latest = cut(lines[::-1][:LINES_SHOWN], ROOM, "")[::-1]
    told = [each for each in latest if each]
    if latest != lines:
        told.insert(0, line("missed_earlier"))
    if (who.recent_attacks or who.recent_wounds) and not (lines and latest == lines):
        told.append(_attacks_faced(scene, who))  # what happened to them is not among those lines
    return "\n".join([line("missed"), *told]) if told else ""


def _attacks_faced(scene: Scene, who: Combatant) -> str:
    """Return one line on the attacks that a combatant has faced, with the worst wound from each foe."""
    recent = who.wounds[-who.recent_wounds :] if who.recent_wounds else ()
    by_foe: dict[int | None, list[Wound]] = {}
    for wound in recent:
        by_foe.setdefault(wound.by, []).append(wound)
    news = [f"faced {counted(who.recent_attacks, 'attack')}"] if who.recent_attacks else []
    for foe, wounds in list(by_foe.items())[:RECENT_SHOWN]:
        worst = max(wounds, key=lambda wound: RANK[wound.severity])
        hurts = wound_phrase(scene, who, worst) + (f" and {len(wounds) - 1} more" if len(wounds) > 1 else "")
        news.append(hurts if foe is None else f"{hurts} from {short_name(scene.combatants[foe].name)}")
    ending = "; and more" if len(by_foe) > RECENT_SHOWN else "" if recent else ", unharmed"
    return f"**{short_name(who.name)}:** {'; '.join(news)}{ending}."
