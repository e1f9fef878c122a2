"""The last embed of a step: whose turn it is, or else what comes next. It makes sense without the others."""

from collections import Counter

from bot.post import Embed
from bot.present.describe import condition_lines, counted, gauge_lines, health_word, short_name, wound_text
from bot.present.layout import BLUE, GOLD, GREY, cut, length
from bot.present.telling import round_name
from bot.text import plain
from rules.cards import forced_duds
from rules.grid import square_name
from rules.scene import Scene
from rules.state import Combatant

ROOM = 2400
MORE = "… and more. See /status."
RECENT_SHOWN = 4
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


def _setup(scene: Scene) -> list[str]:
    sides: dict[str, list[str]] = {}
    for who in scene.encounter.roster:
        sides.setdefault(who.side, []).append(short_name(who.name))
    lines = [
        f"**{short_name(side)}:** {', '.join(names[:8])}{f' and {len(names) - 8} more' * (len(names) > 8)}"
        for side, names in sides.items()
    ]
    begin = "then starts the fight with" if len(sides) < 2 else "or starts the fight now with"
    steps = [
        "Players: `/join` with a character.",
        f"The GM adds foes with `/encounter add`, {begin} `/encounter begin`.",
    ]
    return cut(lines, ROOM - length(steps), MORE) + steps


def _turns(scene: Scene) -> list[str]:
    acting = [scene.combatants[turn.who] for turn in scene.encounter.turns]
    order = ["Act in any order."] * (len(acting) > 1)
    if len(acting) <= FULL_TURNS:
        lines = [line for who in acting for line in ("", *_turn(scene, who))][1:] + ["", *order] * len(order)
        if length(lines) <= ROOM:
            return lines
    return order + [
        f"**{short_name(who.name)}** {square_name(who.at)}, {health_word(who)}"
        + "".join(f", must play {plain(scene.pack.cards[dud].name)}" for dud in forced_duds(scene, who)[:1])
        for who in acting
    ]


def _turn(scene: Scene, who: Combatant) -> list[str]:
    left = "" if who.hidden else f" · {counted(scene.actions_left(who), 'action')} left"
    lines = [f"**{plain(who.name)}** at {square_name(who.at)}{left} · {health_word(who)}"]
    recent = who.wounds[-who.recent_wounds :] if who.recent_wounds else ()
    if who.recent_attacks or recent:
        news = [f"faced {counted(who.recent_attacks, 'attack')}"] * bool(who.recent_attacks)
        hurts = list(Counter(wound_text(scene, who, wound) for wound in recent).items())
        news += [f"{text}{f' ×{count}' * (count > 1)}" for text, count in hurts[-RECENT_SHOWN:]] or ["no wound"]
        lines.append(f"Since last turn: {'; '.join(news)}{'; and more' * (len(hurts) > RECENT_SHOWN)}.")
    lines += gauge_lines(scene, who, numbers=not who.hidden)
    lines += condition_lines(scene, who, numbers=not who.hidden)
    if who.suspended:
        lines.append("Orders are suspended after the undo.")
    if duds := forced_duds(scene, who):
        names = ", ".join(plain(scene.pack.cards[dud].name) for dud in duds)
        lines.append(f"⚠️ Must play **{names}** first: press Cards, or `/pass`.")
    return lines


def _summary(scene: Scene) -> list[str]:
    encounter = scene.encounter
    dealt = Counter(wound.by for who in scene.combatants for wound in who.wounds)
    lines = [f"It lasted {counted(encounter.round, 'round')}."] * bool(encounter.round)
    for who in sorted(encounter.roster, key=lambda who: (who.side != encounter.winner, who.side)):
        worst = [wound for wound in who.wounds if wound.severity in ("broken", "missing")][-1:]
        state = health_word(who)
        line = f"**{short_name(who.name)}**: {state}" + "".join(f" ({wound_text(scene, who, each)})" for each in worst)
        if who.wounds or dealt[who.id]:
            line += f". Took {counted(len(who.wounds), 'wound')}, dealt {dealt[who.id]}."
        lines.append(line)
    return [*cut(lines, ROOM - 50, MORE), "Start another with `/encounter start`."]
