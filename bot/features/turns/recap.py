"""The recap: a player's first press in a turn also tells them what was done and said without them."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from cachetools import LRUCache

from bot import workers
from bot.db.encounters import decode_log
from bot.db.posts import messages_of
from bot.framework.context import Context
from bot.framework.messages.prose import QUOTE, prose_excerpt
from bot.render.describe import counted, short_name, wound_phrase
from bot.render.layout import length
from bot.render.summary import summarise
from bot.render.summary.paragraph import Speech
from bot.render.wording import WORDING, line
from rules.combat.words import joined, said_in
from rules.model.commands import Begin, Play, Unveil
from rules.model.events import Joined, RoundBegan, SideMade
from rules.model.marks import Wound
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.model.words import BETWEEN
from rules.session.authority import is_visible_to
from rules.util.refusal import Refusal
from rules.util.terms import RANK

STEPS_READ = 100
FOES_SHOWN = 4
DEEDS_SHOWN = 10
DEEDS_TO_A_SPEECH = 2  # how the two share the room that narration leaves
ROOM = 1700  # characters, links included; the rest of the message is for the answer itself
EXCERPT, LONG_EXCERPT = 140, 280
LONG_EXCERPTS = 3  # narration gets the longer one, unless there is more of it than this
POST_URL = "https://discord.com/channels/{guild}/{channel}/{message}"


class Missed(NamedTuple):
    step: int
    part: Speech | str


def missed_text(scene: Scene, who: Combatant, user: int, rows: list[Any], urls: Mapping[int, str]) -> str:
    """Tell what was done and said in the log's rows since this player's last play. Empty if there is nothing.

    `urls` has each step's post.
    """
    missed, whole = _since_last_play(scene, user, rows)
    if all(_is_own(scene, user, each.part) for each in missed):
        missed = []
    faced = [_attacks_faced(scene, who)] if who.recent_attacks or who.recent_wounds else []
    more = line("missed_more", link=_link(urls, missed[-1].step)) if missed else ""
    lines = _fitted(scene, missed, urls, ROOM - length([line("missed"), more, *faced]))
    deeds = [place for place, each in enumerate(missed) if isinstance(each.part, str)]
    told = [more] if missed and not (whole and len(lines) == len(missed)) else []
    told += [lines[place] for place in sorted(lines, reverse=True)]
    if not (deeds and whole and lines.keys() >= set(deeds)):
        told += faced  # what happened to them is not among those lines
    # In strict Markdown, a quote runs on until a blank line.
    spaced = (
        f"{text}\n" if text.startswith(QUOTE) and not following.startswith(QUOTE) else text
        for text, following in pairwise([*told, QUOTE])
    )
    return "\n".join([line("missed"), *spaced]) if told else ""


def _since_last_play(scene: Scene, user: int, rows: list[Any]) -> tuple[list[Missed], bool]:
    """Return words and deeds, newest first, and whether the rows reach that far back. Of old steps, only the words."""
    missed: list[Missed] = []
    deeds = 0
    for step in (step for row in reversed(rows) for step in decode_log([row]) if not step.undone):
        command = step.entry.command
        if isinstance(command, Unveil) or (step.user == user and isinstance(command, Play)):
            return missed, True
        events = [event for event in step.entry.events if not isinstance(event, RoundBegan | Joined | SideMade)]
        if deeds > DEEDS_SHOWN:
            parts: list[Speech | str] = [Speech(*said_in(event)) for event in events if is_visible_to(event)]
        else:
            parts = summarise(scene, events, figures=False)
        for part in reversed(parts):
            if isinstance(part, str):
                deeds += 1
                missed.append(Missed(step.number, part))
            elif part.text and (words := BETWEEN.join(joined(part.text)).strip()):  # which drops what was deleted
                missed.append(Missed(step.number, Speech(part.who, words)))
        if isinstance(command, Begin):
            return missed, True
    return missed, len(rows) < STEPS_READ


def _is_own(scene: Scene, user: int, part: Speech | str) -> bool:
    return isinstance(part, Speech) and part.who is not None and scene.combatants[part.who].owner == user


def _fitted(scene: Scene, missed: list[Missed], urls: Mapping[int, str], room: int) -> dict[int, str]:
    """Return the lines that fit, by their place in `missed`: narration first, and of each kind the newest."""
    queues: dict[str, list[int]] = {"narration": [], "deed": [], "speech": []}
    for place, (_, part) in enumerate(missed):
        queues["deed" if isinstance(part, str) else "narration" if part.who is None else "speech"].append(place)
    del queues["deed"][DEEDS_SHOWN:]
    pace = {"narration": 0, "deed": 1, "speech": DEEDS_TO_A_SPEECH}
    ranked = sorted((pace[kind] * n, place, kind) for kind in queues for n, place in enumerate(queues[kind], 1))
    lines, full = {}, set()
    for _, place, kind in ranked:
        if kind in full:
            continue
        is_long = kind == "narration" and len(queues[kind]) <= LONG_EXCERPTS
        if len(text := _line(scene, missed[place], urls, LONG_EXCERPT if is_long else EXCERPT)) < room:
            lines[place] = text
            room -= len(text) + 2
        else:
            full.add(kind)  # an older, shorter line would leave a gap in the telling
    return lines


def _line(scene: Scene, missed: Missed, urls: Mapping[int, str], limit: int) -> str:
    step, part = missed
    if isinstance(part, str):
        return part
    name = WORDING.narrator if part.who is None else short_name(scene.combatants[part.who].name)
    return line("missed_words", name=name, words=prose_excerpt(part.text, limit), link=_link(urls, step))


def _link(urls: Mapping[int, str], step: int) -> str:
    return line("missed_link", url=urls[step]) if step in urls else ""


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


async def add_recap(ctx: Context, encounter: int, fallen: Combatant | None = None, *, asked: bool = False) -> None:
    """Preface the answer with a recap, once a turn. For `fallen`, who has no turns, it is once a round.

    If it is `asked` for, a player gets it every time, and out of turn too.
    """
    session = await ctx.session()
    state = session.encounter
    due = [(turn.id, state.combatants[turn.who]) for turn in state.turns if not turn.spent]
    if fallen:
        due = [(-1 - state.round, fallen)]  # below 0, so as to be no turn's id
    own = [((session.id, moment), who) for moment, who in due if who.owner == ctx.user]
    key, who = own[0] if own else (None, next((who for who in state.roster if who.owner == ctx.user), None))
    recapped = ctx.bot.state(Recapped)
    if session.id != encounter or who is None or not (asked or (key and key not in recapped)):
        return
    steps = session.id, session.step - STEPS_READ + 1, session.step
    rows = await ctx.bot.encounters.log_rows(*steps)
    urls = {
        step: POST_URL.format(guild=session.guild, channel=session.channel, message=messages[0])
        for step, messages in (await messages_of(ctx.bot.database, *steps)).items()
    }
    with suppress(Refusal):  # the button is not kept waiting for it
        job = partial(missed_text, session.scene, who, ctx.user, rows, urls)
        ctx.preface = await workers.run_if_heavy(ctx.guild, job, wait=False)
        if key:
            recapped[key] = True
