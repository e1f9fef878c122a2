"""The recap: a player's first press in a turn also tells them what they have missed."""

from contextlib import suppress
from functools import partial
from typing import Any

from cachetools import LRUCache

from bot import workers
from bot.db.encounters import decode_log
from bot.framework.context import Context
from bot.render.describe import counted, short_name, wound_phrase
from bot.render.layout import cut
from bot.render.summary import summarise
from bot.render.wording import line
from rules.model.commands import Begin, Play, Unveil
from rules.model.events import Joined, RoundBegan, SideMade
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.refusal import Refusal
from rules.util.terms import RANK

STEPS_READ = 12
FOES_SHOWN = 4
LINES_SHOWN = 10
ROOM = 1100  # characters


def missed_text(scene: Scene, who: Combatant, user: int, rows: list[Any]) -> str:
    """Summarise the log's rows since this player's last play. Empty if nothing has happened."""
    lines: list[str] = []
    for step in reversed([step for step in decode_log(rows) if not step.undone]):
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
    for foe, wounds in list(by_foe.items())[:FOES_SHOWN]:
        worst = max(wounds, key=lambda wound: RANK[wound.severity])
        hurts = wound_phrase(scene, who, worst) + (f" and {len(wounds) - 1} more" if len(wounds) > 1 else "")
        news.append(hurts if foe is None else f"{hurts} from {short_name(scene.combatants[foe].name)}")
    ending = "; and more" if len(by_foe) > FOES_SHOWN else "" if recent else ", unharmed"
    return f"**{short_name(who.name)}:** {'; '.join(news)}{ending}."


class Recapped(LRUCache[tuple[int, int], bool]):
    """The turns whose recap has been shown, by encounter and turn. Forgetting one only tells a player twice."""

    def __init__(self) -> None:
        super().__init__(50_000)


async def add_recap(ctx: Context, encounter: int, fallen: Combatant | None = None) -> None:
    """Preface the answer with a recap, once a turn. For `fallen`, who has no turns, it is once a round."""
    session = await ctx.session()
    state = session.encounter
    due = [(turn.id, state.combatants[turn.who]) for turn in state.turns if not turn.spent]
    if fallen:
        due = [(-1 - state.round, fallen)]  # below 0, so as to be no turn's id
    own = [(moment, who) for moment, who in due if who.owner == ctx.user]
    if session.id != encounter or not own or (key := (session.id, own[0][0])) in ctx.bot.state(Recapped):
        return
    rows = await ctx.bot.encounters.log_rows(session.id, session.step - STEPS_READ + 1, session.step)
    with suppress(Refusal):  # the button is not kept waiting for it
        job = partial(missed_text, session.scene, own[0][1], ctx.user, rows)
        ctx.preface = await workers.run_if_heavy(ctx.guild, job, wait=False)
        ctx.bot.state(Recapped)[key] = True
