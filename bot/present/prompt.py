"""The last embed of a step: whose turn it is, or else what comes next. It makes sense without the others."""

from collections import Counter

from bot.basics.text import plain
from bot.post import Embed
from bot.present.describe import (
    condition_lines,
    counted,
    gauge_lines,
    health_word,
    how_to_join,
    short_name,
    wound_phrase,
    wound_text,
)
from bot.present.layout import BLUE, GAP, GOLD, GREY, cut, length
from bot.present.telling import round_name
from rules.basics.grid import distance, square_name
from rules.basics.terms import RANK
from rules.model.scene import Scene
from rules.model.state import Combatant, Wound
from rules.play.cards import forced_duds

ROOM = 2400
MORE = "… and more. See /status."
RECENT_SHOWN = 4
FOES_SHOWN = 3
NAMES_SHOWN = 8
FULL_TURNS = 6  # a larger block gets one line each


def prompt(scene: Scene) -> Embed:
    encounter = scene.encounter
    if encounter.phase == "setup":
        title, lines, colour = plain(encounter.title), _setup(scene), BLUE
    elif encounter.phase == "ended":
        title, lines, colour = f"{plain(encounter.title)} is over", _summary(scene), GOLD
    elif encounter.paused:
        title, colour = f"{round_name(encounter.round)}: paused", GREY
        lines = ["The GM goes on with the Resume button or `/encounter resume`."]
    else:
        title, lines, colour = round_name(encounter.round), _turns(scene), BLUE
    return Embed(title=title, description="\n".join(cut(lines, ROOM, MORE)), colour=colour)


def _some(texts: list[str], most: int) -> str:
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")


def _setup(scene: Scene) -> list[str]:
    sides: dict[str, list[str]] = {}
    for who in scene.encounter.roster:
        sides.setdefault(who.side, []).append(short_name(who.name))
    lines = [f"**{short_name(side)}:** {_some(names, NAMES_SHOWN)}" for side, names in sides.items()]
    begin = "then starts the fight with" if len(sides) < 2 else "or starts the fight now with"
    steps = [
        how_to_join(scene),
        f"The GM adds foes with `/encounter add`, {begin} `/encounter begin`.",
    ]
    return cut(lines, ROOM - length(steps), MORE) + [GAP] * bool(lines) + steps


def _turns(scene: Scene) -> list[str]:
    acting = [scene.combatants[turn.who] for turn in scene.encounter.turns]
    order = ["Act in any order."] * (len(acting) > 1)
    if len(acting) <= FULL_TURNS:
        lines = [line for who in acting for line in (GAP, *_turn(scene, who))][1:] + [GAP, *order] * len(order)
        if length(lines) <= ROOM:
            return lines
    return order + [
        f"**{short_name(who.name)}** at {square_name(who.at)}, {health_word(who)}"
        + "".join(f", must play {plain(scene.pack.cards[dud].name)}" for dud in forced_duds(scene, who)[:1])
        for who in acting
    ]


def _turn(scene: Scene, who: Combatant) -> list[str]:
    left = "" if who.hidden else f" · {counted(scene.actions_left(who), 'action')} left"
    lines = [f"**{plain(who.name)}** at {square_name(who.at)}{left} · {health_word(who)}"]
    if who.recent_attacks or who.recent_wounds:
        lines.append(_news(scene, who))
    lines += gauge_lines(scene, who, numbers=not who.hidden)
    lines += condition_lines(scene, who, numbers=not who.hidden)
    lines += _foes(scene, who)
    if who.suspended:
        lines.append("Orders are suspended after the undo.")
    if duds := forced_duds(scene, who):
        names = ", ".join(plain(scene.pack.cards[dud].name) for dud in duds)
        lines.append(f"⚠️ Must play **{names}** first: press Cards, or `/pass`.")
    return lines


def _news(scene: Scene, who: Combatant) -> str:
    """It names the worst wound from each foe."""
    recent = who.wounds[-who.recent_wounds :] if who.recent_wounds else ()
    by_foe: dict[int | None, list[Wound]] = {}
    for wound in recent:
        by_foe.setdefault(wound.by, []).append(wound)
    news = [f"faced {counted(who.recent_attacks, 'attack')}"] * bool(who.recent_attacks)
    for foe, wounds in list(by_foe.items())[:RECENT_SHOWN]:
        worst = max(wounds, key=lambda wound: RANK[wound.severity])
        hurts = wound_phrase(scene, who, worst) + f" and {len(wounds) - 1} more" * (len(wounds) > 1)
        news.append(hurts if foe is None else f"{hurts} from {short_name(scene.combatants[foe].name)}")
    ending = "; and more" if len(by_foe) > RECENT_SHOWN else "" if recent else ", unharmed"
    return f"Since last turn: {'; '.join(news)}{ending}."


def _foes(scene: Scene, who: Combatant) -> list[str]:
    """Enough to play without the map."""
    foes = [(distance(who.at, foe.at), foe) for foe in scene.enemies(who)]
    if beside := [short_name(foe.name) for gap, foe in foes if gap <= 1]:
        return [f"Next to {_some(beside, FOES_SHOWN)}."]
    if not foes:
        return []
    gap, foe = min(foes, key=lambda pair: pair[0])
    return [f"Nearest foe: {short_name(foe.name)} at {square_name(foe.at)}, {gap} away."]


def _summary(scene: Scene) -> list[str]:
    """The players come first. Those who neither took nor dealt a wound share a line."""
    encounter = scene.encounter
    dealt = Counter(wound.by for who in scene.combatants for wound in who.wounds)
    lines = [f"It lasted {counted(encounter.round, 'round')}."] * bool(encounter.round)
    bystanders = []
    for who in sorted(encounter.roster, key=lambda who: (who.owner is None, who.side != encounter.winner, who.side)):
        if who.standing and not (who.wounds or dealt[who.id]):
            bystanders.append(short_name(who.name))
            continue
        worst = [wound for wound in who.wounds if wound.severity in ("broken", "missing")][-1:]
        line = f"**{short_name(who.name)}**: {health_word(who)}"
        line += "".join(f" ({wound_text(scene, who, each)})" for each in worst)
        if who.wounds:
            line += f". Took {counted(len(who.wounds), 'wound')}, dealt {dealt[who.id] or 'none'}"
        elif dealt[who.id]:
            line += f". Dealt {counted(dealt[who.id], 'wound')}"
        lines.append(f"{line}.")
    if bystanders:
        lines.append(f"Untouched: {_some(bystanders, NAMES_SHOWN)}.")
    return [*cut(lines, ROOM - 50, MORE), GAP, "Start another with `/encounter start`."]
