"""The private menu of someone who is down: the efforts that they can make now."""

from bot.features.turns.menu_page import BUTTONS_A_ROW, MAX_ROWS
from bot.framework.messages import ids
from bot.framework.messages.codecs import encode_play
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_DESCRIPTION, Button, Embed, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.render import layout
from bot.render.describe import state_text
from bot.render.descriptions.offers import noted
from bot.render.descriptions.prognosis import phrase, prognosis_lines
from bot.render.descriptions.terrain import square_note
from rules.combat.choosing import choices
from rules.combat.choosing.intent import likely_targets
from rules.combat.choosing.legality import has_effort_left
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.branches import chance_of
from rules.session.session import Session
from rules.util.grid import square_name
from rules.util.terms import Square

MORE = "… and more, which /play-card lists."


def efforts_now(scene: Scene, who: Combatant) -> list[str]:
    running = scene.encounter.phase == "running" and not scene.encounter.paused
    return choices.efforts(scene, who) if running else []


def effort_menu(session: Session, who: Combatant) -> Post:
    scene, now = session.scene, efforts_now(session.scene, who)
    lines = [*prognosis_lines(scene, who, numbers=True), _availability(scene, who, now)]
    for name in now or choices.suited_efforts(scene, who):
        card, chance = scene.pack.cards[name], _chance(scene, who, name)
        lines.append(f"**{plain(card.name)}**{chance}: {plain(card.text)}".removesuffix(": "))
    buttons = effort_buttons(session, who, now)
    rows: list[list[Button] | Menu] = [*layout.in_rows(buttons, BUTTONS_A_ROW)]
    rows += [menu for name in now for menu in _menus(session, who, name)]
    if len(rows) > MAX_ROWS:
        lines.append(MORE)
    text = "\n".join(layout.cut(lines, MAX_DESCRIPTION, MORE))
    embed = Embed(title=f"{plain(who.name)}'s efforts", description=text, colour=layout.BLUE)
    return Post(embeds=[embed], rows=rows[:MAX_ROWS])


def _availability(scene: Scene, who: Combatant, now: list[str]) -> str:
    if now:
        return phrase("choose_effort")
    if scene.encounter.phase != "running" or scene.encounter.paused:
        return phrase("efforts_wait")
    return phrase("no_effort" if has_effort_left(scene, who) else "efforts_next_round")


def _chance(scene: Scene, who: Combatant, name: str) -> str:
    chance = chance_of(scene, who, name, None) if scene.pack.cards[name].target in ("none", "square") else None
    return "" if chance is None else f" ({chance:.0%})"


def effort_buttons(session: Session, who: Combatant, efforts: list[str]) -> list[Button]:
    """Return a button for each of these efforts that needs no target or square."""
    scene = session.scene
    return [
        Button(
            label=scene.pack.cards[name].name + _chance(scene, who, name),
            id=id_of(ids.MakeEffort(session.id, who.id, encode_play(name))),
            style="primary",
        )
        for name in efforts
        if scene.pack.cards[name].target == "none"
    ]


def _square_note(scene: Scene, who: Combatant, to: Square) -> str:
    """Describe a square, and name the friends beside it, who could give aid there."""
    friends = [each.name for each in scene.allies(who) if scene.grid.reaches(each.at, to, 1)]
    return noted(square_note(scene, to), f"near {', '.join(friends)}" if friends else "")


def _menus(session: Session, who: Combatant, name: str) -> list[Menu]:
    scene, card = session.scene, session.pack.cards[name]
    options = [
        Option(label=square_name(to), value=encode_play(name, to), description=_square_note(scene, who, to))
        for to in sorted(choices.destinations(scene, who, name))
    ]
    likely = [] if card.move else likely_targets(scene, who, card)
    for target in (each for each in choices.targets(scene, who, name) if each in likely):
        chance = None if target.hidden else chance_of(scene, who, name, target)
        note = noted("" if chance is None else f"succeeds {chance:.0%}", state_text(scene, target))
        options.append(Option(label=target.name, value=encode_play(name, target), description=note))
    return layout.menus(
        f"{card.name}…", options, lambda start: id_of(ids.MakeEffort(session.id, who.id, f"{name}-{start}"))
    )
