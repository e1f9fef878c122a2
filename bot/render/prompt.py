"""The last embed of a step: whose turn it is, or else what comes next. It makes sense without the others."""

from bot.framework.messages.post import Embed
from bot.framework.messages.text import plain
from bot.render.describe import (
    amount_text,
    condition_lines,
    counted,
    fate,
    first_few,
    gauge_readings,
    health_word,
    how_to_join,
    short_name,
)
from bot.render.events.turns import round_name
from bot.render.goals import goal_lines
from bot.render.layout import BLUE, GAP, GOLD, GREY, cut, length
from bot.render.wording import line
from rules.combat.cards import forced_duds
from rules.combat.choices import patients
from rules.combat.wounds import turns_of_grace, turns_to_bleed_out
from rules.model.commands import NO_SIDE
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.util.grid import distance, square_name

ROOM = 2400
MORE = "… and more. See /status."
FOES_SHOWN = 3
NAMES_SHOWN = 8
FRIENDS_SHOWN = 3
URGENT_TURNS = 3  # a bleeding friend is named with this many turns left, or sooner if first aid can reach them
MAX_FULL_TURNS = 6  # a larger block gets one line each


def prompt(scene: Scene) -> Embed:
    encounter = scene.encounter
    if encounter.phase == "setup":
        title, lines, colour = plain(encounter.title), _setup(scene), BLUE
    elif encounter.phase == "ended":
        title, lines, colour = f"{plain(encounter.title)} is over", _summary(scene), GOLD
    elif encounter.paused:
        title = f"{round_name(encounter.round)}: paused" if encounter.round or encounter.next_turn > 1 else "Paused"
        lines, colour = [line("paused")], GREY
    elif encounter.attempt:
        title, colour = round_name(encounter.round), GREY
        lines = [line("held_for_ruling", name=short_name(scene.combatants[encounter.attempt.actor].name))]
    else:
        goals = goal_lines(scene, next((scene.combatants[turn.who].side for turn in encounter.turns), None))
        title, lines, colour = round_name(encounter.round), goals + _turns(scene, ROOM - length(goals)), BLUE
    return Embed(title=title, description="\n".join(cut(lines, ROOM, MORE)), colour=colour)


def _setup(scene: Scene) -> list[str]:
    sides: dict[str, list[str]] = {}
    for who in scene.encounter.roster:
        sides.setdefault(who.side, []).append(short_name(who.name))
    lines = [f"**{short_name(side)}:** {first_few(names, NAMES_SHOWN)}" for side, names in sides.items()]
    lines += goal_lines(scene)
    begin = "then starts the fight with" if len(sides.keys() - {NO_SIDE}) < 2 else "or starts the fight now with"
    steps = [how_to_join(scene), f"The GM adds foes with `/encounter add`, {begin} `/encounter begin`."]
    return cut(lines, ROOM - length(steps), MORE) + ([GAP] if lines else []) + steps


def _turns(scene: Scene, room: int) -> list[str]:
    acting = [scene.combatants[turn.who] for turn in scene.encounter.turns]
    shared = _friends_in_danger(scene, acting)
    if len(acting) > 1:
        shared.append(line("any_order"))
    if len(acting) <= MAX_FULL_TURNS:
        turns = [_turn(scene, who) for who in acting]
        apart = [GAP] if any(len(turn) > 2 for turn in turns) else []
        lines = [each for turn in turns for each in (*apart, *turn)][len(apart) :] + shared
        if length(lines) <= room:
            return lines
    return shared + [
        f"**{short_name(who.name)}** at {square_name(who.at)}, {health_word(who)}"
        + "".join(f", must play {plain(scene.pack.cards[dud].name)}" for dud in forced_duds(scene, who)[:1])
        + "".join(f" {warning}" for warning in _bleeding(scene, who))
        for who in acting
    ]


def _turn(scene: Scene, who: Combatant) -> list[str]:
    """Describe a combatant whose turn it is, in enough detail to play without the map."""
    foes = sorted(((distance(who.at, foe.at), foe) for foe in scene.enemies(who)), key=lambda pair: pair[0])
    beside = [short_name(foe.name) for gap, foe in foes if gap <= 1]
    left = scene.actions_left(who)
    heading = f"**{plain(who.name)}** at {square_name(who.at)}"
    if ground := scene.ground.get(who.at):
        heading += f", {line('stands_in', terrain=plain(ground.name.lower()))}"
    if beside:
        heading += f", {line('beside', names=first_few(beside, FOES_SHOWN))}"
    if left != scene.numbers.actions and not who.hidden:
        heading += f" · {counted(left, 'action')} left"
    lines = [heading]
    for gap, foe in [] if beside else foes[:1]:
        lines.append(line("nearest", name=short_name(foe.name), square=square_name(foe.at), gap=gap))
    gauges = [name for name in who.resources if scene.used(who, name)]
    if readings := gauge_readings(scene, who, gauges, numbers=not who.hidden):
        lines.append(" · ".join([health_word(who).capitalize(), *readings]))
    lines += condition_lines(scene, who, numbers=not who.hidden)
    lines += _bleeding(scene, who)
    if who.suspended:
        lines.append(line("suspended"))
    if duds := forced_duds(scene, who):
        lines.append(line("forced", cards=", ".join(plain(scene.pack.cards[dud].name) for dud in duds)))
    return lines


def _bleeding(scene: Scene, who: Combatant) -> list[str]:
    left = turns_to_bleed_out(scene, who)
    if left is None or who.hidden or not scene.encounter.settings.lethal:
        return []
    if left == 1:
        return [line("last_turn", name=short_name(who.name))]
    amount = amount_text(scene.pack.resources["blood"], scene.bleeding(who))
    return [line("bleeds_out", amount=amount, turns=counted(left, "turn"))]


def _friends_in_danger(scene: Scene, acting: list[Combatant]) -> list[str]:
    """Warn of friends who are dying or bleeding to death, the most urgent first."""
    found = []
    for who in scene.combatants if acting and scene.encounter.settings.lethal else ():
        if (who.side != acting[0].side and not who.role) or who in acting:
            continue
        grace, blood = turns_of_grace(scene, who), None if who.hidden else turns_to_bleed_out(scene, who)
        if grace is not None:
            found.append((grace, "friend_dying" if grace else "friend_slipping", who))
        elif blood is not None and (blood <= URGENT_TURNS or any(who in patients(scene, each) for each in acting)):
            found.append((blood, "friend_bleeds", who))
    lines = []
    for left, key, who in sorted(found, key=lambda each: each[0])[:FRIENDS_SHOWN]:
        gap = distance(acting[0].at, who.at)
        where = f"at {square_name(who.at)}" if len(acting) > 1 else line("one_step" if gap <= 1 else "steps", gap=gap)
        lines.append(line(key, name=short_name(who.name), where=where, turns=counted(left, "turn")))
    return lines


def _summary(scene: Scene) -> list[str]:
    """List how the fight ended for everyone, players first. Those who ended alike share a line."""
    encounter, fates = scene.encounter, dict[tuple[str, str], list[str]]()
    for who in sorted(encounter.roster, key=lambda who: (who.owner is None, who.side != encounter.winner, who.side)):
        fates.setdefault((who.side, health_word(who) if who.npc else fate(scene, who)), []).append(short_name(who.name))
    # A goal may end the fight just as a round begins, and that round does not count.
    rounds = encounter.round - (bool(encounter.goals) and not any(who.turns_taken for who in encounter.combatants))
    lines = [f"It lasted {counted(rounds, 'round')}."] if rounds > 0 else []
    lines += [f"**{first_few(names, NAMES_SHOWN)}**: {ending}." for (_, ending), names in fates.items()]
    return [*cut(lines, ROOM - 100, MORE), line("epilogue")]
