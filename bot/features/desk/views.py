"""The desk's pages. They show what only GMs may see, so none may reach the channel."""

from contextlib import suppress

from bot.db.join_requests import JoinRequest
from bot.features.desk.actions import ACTIONS, Action, Page
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_CONTENT, MAX_DESCRIPTION, MAX_OPTIONS, Button, Embed, Menu, Option, Post
from bot.framework.messages.text import clip, plain
from bot.render.cues import cue_lines, drop_menus
from bot.render.describe import state_text
from bot.render.join_requests import notice
from bot.render.layout import GOLD, cut, in_rows
from bot.render.status import gm_overview, status_pages, whole_map_button
from bot.render.viewport import view_of
from rules.flow.lineup import joining_square
from rules.model.commands import Win
from rules.model.state import Combatant
from rules.session.personal import STAND_INS
from rules.session.session import Session
from rules.util.grid import square_name
from rules.util.refusal import Refusal

CUES, REQUESTS = "cues", "requests"
OVERVIEW_ROOM, LIST_ROOM = 3600, 950  # characters; the overview, two lists and their titles share a message's 6,000
MAX_ROWS, MAX_ACROSS = 5, 5
PHONE_WIDTH, BUTTON_PADDING = 38, 4  # characters
MOST_GMS_NAMED = 10
WHERE_WAVES_ARE = "-# **Cue** plans a wave of foes, or anything else that happens later."
MAP = "map"
WHAT_A_MAP_IS = "Upload a picture of your map, or an export with its walls and doors. Or draw rooms and doors yourself."
WHAT_A_CUE_IS = "A cue waits in secret, and happens once, when its moment comes. What should happen?"


def not_yours(session: Session) -> Post:
    gms = [f"<@{gm}>" for gm in session.encounter.gms if gm not in STAND_INS][:MOST_GMS_NAMED]
    whose = " and ".join(gms) or "this server's GMs"
    return Post(content=f"That is the GM's desk, and this fight is run by {whose}. `/status` shows how things stand.")


def back_button(encounter: int, page: str = "", label: str = "Back") -> Button:
    return Button(label=label, id=id_of(ids.Desk(encounter, page)))


def _buttons(session: Session, page: Page, who: Combatant | None = None) -> list[Button]:
    index = who.id if who else None
    return [
        Button(label=action.label, id=id_of(ids.DeskOpen(session.id, key, index, session.step)), style=action.style)
        for key, action in ACTIONS.items()
        if action.page == page and action.offered(session.encounter) and (who is None or action.suits(who))
    ]


def _rows(buttons: list[Button]) -> list[list[Button] | Menu]:
    """Break buttons into rows that a phone does not wrap, if that leaves a row for a menu."""
    rows: list[list[Button]] = [[]]
    for button in buttons:
        if sum(len(each.label) + BUTTON_PADDING for each in (*rows[-1], button)) > PHONE_WIDTH:
            rows.append([])
        rows[-1].append(button)
    return [*rows] if len(rows) < MAX_ROWS else in_rows(buttons, MAX_ACROSS)


def _list(title: str, lines: list[str], room: int = LIST_ROOM) -> list[Embed]:
    return [Embed(title=title, description="\n".join(cut(lines, room, "… and more.")), colour=GOLD)] if lines else []


def _combatant_menu(session: Session, start: int) -> list[Menu]:
    """Return the list of combatants. If they are too many for it, its last option leads on to the next of them."""
    roster = session.encounter.roster
    options = [
        Option(
            label=who.name,
            value=str(who.id),
            description=f"{who.role or who.side} · {state_text(session.scene, who)}{' · hidden' if who.hidden else ''}",
        )
        for who in roster
    ]
    if len(options) > MAX_OPTIONS:
        start = start if start < len(options) else 0
        end = start + MAX_OPTIONS - 1
        options = [
            *options[start:end],
            Option(label="More…" if end < len(options) else "From the top…", value=f"-{end}"),
        ]
    return (
        [Menu(placeholder="Choose a combatant…", id=id_of(ids.DeskChoose(session.id)), options=options)]
        if roster
        else []
    )


def _overview(session: Session) -> Embed:
    scene, encounter = session.scene, session.encounter
    overview, notes = gm_overview(scene, OVERVIEW_ROOM), []
    if encounter.phase == "setup":
        with suppress(Refusal):
            muster = square_name(joining_square(scene))
            notes.append(f"Players who join appear at {muster}. To change that, press Map, then Muster.")
    if encounter.private:
        notes.append("Players see nothing of this until you open or begin it.")
    overview.footer = " ".join(notes) or overview.footer
    return overview


def front_page(session: Session, requests: list[JoinRequest], rolls: list[str], start: int) -> Post:
    encounter, lines = session.encounter, cue_lines(session.scene)
    buttons = _buttons(session, "")
    if encounter.phase != "ended":
        buttons.insert(3, back_button(session.id, CUES, "Cue"))
        buttons.insert(1, back_button(session.id, MAP, "Map"))
    if encounter.phase == "setup" and not encounter.is_prepared:  # on a phone, the tracker pushes the first offer away
        buttons.insert(0, Button(label="Ready-made encounters", id=id_of(ids.Presets(session.id, 0)), style="primary"))
    if requests:
        buttons.insert(
            0, Button(label=f"Joins ({len(requests)})", id=id_of(ids.Desk(session.id, REQUESTS)), style="success")
        )
    if encounter.attempt:
        buttons.insert(
            0, Button(label="Rule", id=id_of(ids.Rule(session.id, encounter.attempt.turn or 0, "")), style="success")
        )
    if view_of(session.scene):
        buttons.append(whole_map_button(session.id))
    buttons.append(back_button(session.id, label="Refresh"))
    # Goals are in the overview.
    waiting = [
        cue.number for cue in encounter.cues if (cue.failure or not cue.done) and not isinstance(cue.command, Win)
    ]
    return Post(
        content=WHERE_WAVES_ARE if encounter.phase == "setup" and not waiting else "",
        embeds=[
            _overview(session),
            *_list("Cues", [lines[number] for number in waiting]),
            *_list("Secret rolls", rolls),
        ],
        rows=[*_rows(buttons), *_combatant_menu(session, start)],
    )


def map_page(session: Session) -> Post:
    rows = _rows([*_buttons(session, "map"), back_button(session.id)])
    return Post(content=WHAT_A_MAP_IS, embeds=[_overview(session)], rows=rows)


def cues_page(session: Session) -> Post:
    lines, rows = cue_lines(session.scene), in_rows([*_buttons(session, "cues"), back_button(session.id)])
    menus = drop_menus(lines, lambda start: id_of(ids.DeskDrop(session.id, start)))
    embeds = _list("Cues and goals", [*lines.values()], MAX_DESCRIPTION)
    return Post(content=WHAT_A_CUE_IS, embeds=embeds, rows=[*rows, *menus][:MAX_ROWS])


def requests_page(session: Session, requests: list[JoinRequest]) -> Post:
    """Show the oldest requests to join, each with a row of its own."""
    shown = requests[: MAX_ROWS - 1]
    texts = (clip(notice(session, each).content, MAX_CONTENT // MAX_ROWS) for each in shown)
    post = Post(content="\n\n".join(texts))
    for each in shown:
        yes, no = (id_of(ids.DeskSettle(session.id, each.id, admit)) for admit in (1, 0))
        post.rows.append(
            [Button(label=f"Let in {each.sheet.name}", id=yes, style="success"), Button(label="Refuse", id=no)]
        )
    post.rows.append([back_button(session.id)])
    return post


def combatant_page(session: Session, who: Combatant) -> Post:
    pages, buttons = status_pages(session.scene, who, reveal=True), _buttons(session, "combatant", who)
    if len(pages) > 1:
        buttons.append(Button(label="More", id=id_of(ids.Look(session.id, who.id, 1))))
    return Post(embeds=pages[:1], rows=in_rows([*buttons, back_button(session.id)]))


def _way_back(pressed: ids.OfAction, label: str) -> Button:
    if pressed.who is None:
        return back_button(pressed.encounter, label=label)
    return Button(label=label, id=id_of(ids.DeskChoose(pressed.encounter, pressed.who)))


def question_page(session: Session, action: Action, pressed: ids.OfAction, who: Combatant | None) -> Post:
    yes = id_of(ids.DeskDo(session.id, pressed.action, pressed.who, session.step))
    return Post(
        content=action.question.format(name=plain(who.name if who else session.encounter.title)),
        rows=[[Button(label=f"Yes, {action.label.lower()}", id=yes, style="danger"), _way_back(pressed, "No")]],
    )


def with_way_back(question: Post, pressed: ids.OfAction) -> Post:
    """Show a command's own question, whose buttons answer it."""
    return question.model_copy(update={"rows": [*question.rows, [_way_back(pressed, "Back")]][:MAX_ROWS]})


def mistake_page(reason: str, pressed: ids.OfAction, entries: list[Embed]) -> Post:
    again = ids.DeskOpen(pressed.encounter, pressed.action, pressed.who, pressed.step)
    return Post(
        content=clip(plain(reason), MAX_CONTENT),
        embeds=entries,
        rows=[[Button(label="Try again…", id=id_of(again), style="primary"), _way_back(pressed, "Back")]],
    )
