"""Private pages to read: status, and the arithmetic of a step."""

from bot.features.turns.menu_page import Contents
from bot.features.turns.treatments import treatment_contents
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_EMBED_TOTAL, MAX_OPTIONS, Button, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.render import layout
from bot.render.buttons import desk_button
from bot.render.describe import state_text
from bot.render.explain import explain, glossary
from bot.render.layout import page_of
from bot.render.status import overview_pages, status_pages
from bot.render.wording import MENU_WORDS, WORDING
from rules.model.events import Event
from rules.model.state import Combatant
from rules.session.authority import controls, is_gm
from rules.session.session import Caller, Session


def status_view(session: Session, caller: Caller, who: Combatant | None, page: int = 0) -> Post:
    scene, encounter = session.scene, session.encounter
    side = _side_of(session, caller, who)
    treatments = treatment_contents(session, caller, who) if who else Contents()
    if who is None:
        pages = overview_pages(scene, reveal=is_gm(encounter, caller), side=side)
    else:
        pages = status_pages(scene, who, reveal=controls(encounter, caller, who), side=side, advice=treatments.lines)
    post = page_of(pages, page, ids.Look, session.id, who.id if who else None)
    if who is None and is_gm(encounter, caller):  # the tracker soon scrolls out of sight
        paging = [button for row in post.rows if isinstance(row, list) for button in row]
        post.rows = [[*paging, desk_button(session.id)]]
    if treatments.shortcuts and page == 0:
        post.rows.insert(0, treatments.shortcuts)
    if encounter.phase == "ended" and encounter.settings.carry:
        post.content = "This is how that fight ended. `/character show` has what yours carry now."
    return _with_look_menus(post, session, _own_first(session, caller), everyone=who is not None)


def prompt_status_view(session: Session, caller: Caller) -> Post:
    """Answer the Status button. With remedies to offer it is brief, so that a phone shows them with their buttons."""
    who = own_character(session, caller)
    if who is None or not (treatments := treatment_contents(session, caller, who)).shortcuts:
        return status_view(session, caller, who)
    pages = status_pages(session.scene, who, reveal=True, advice=treatments.lines, brief=True)
    more = Button(label=MENU_WORDS["full_status"], id=id_of(ids.Look(session.id, who.id, 0)))
    return _with_look_menus(
        Post(embeds=pages[:1], rows=[treatments.shortcuts, [more]]), session, _own_first(session, caller), everyone=True
    )


def _own_first(session: Session, caller: Caller) -> list[Combatant]:
    return sorted(session.encounter.roster, key=lambda each: each.owner != caller.user)


def _side_of(session: Session, caller: Caller, shown: Combatant | None) -> str | None:
    """Return the side that the caller plays on. Of several, it is that of whom they are looking at."""
    sides = [who.side for who in session.encounter.roster if who.owner == caller.user and not who.role]
    return shown.side if shown and shown.side in sides else next(iter(sides), None)


def own_character(session: Session, caller: Caller) -> Combatant | None:
    """Return the caller's character, if they have exactly one."""
    own = [who for who in session.encounter.roster if who.owner == caller.user]
    return own[0] if len(own) == 1 else None


def glance_view(session: Session, caller: Caller) -> Post:
    """Show everyone's status, and then the caller's own character if the message has room."""
    post = status_view(session, caller, None)
    if who := own_character(session, caller):
        treatments = treatment_contents(session, caller, who)
        embeds = [*post.embeds, *status_pages(session.scene, who, reveal=True, side=who.side, advice=treatments.lines)]
        if sum(map(layout.size, embeds)) <= MAX_EMBED_TOTAL:
            post.embeds = embeds
            if treatments.shortcuts:
                post.rows.insert(0, treatments.shortcuts)
    return post


def _with_look_menus(post: Post, session: Session, roster: list[Combatant], *, everyone: bool) -> Post:
    options = [Option(label="Everyone", value="all")] if everyone else []
    options += [
        Option(label=each.name, value=str(each.id), description=state_text(session.scene, each)) for each in roster
    ]
    for start in range(0, len(options), MAX_OPTIONS):
        menu = id_of(ids.Examine(session.id, start))
        placeholder = "Look at more…" if start else "Look at…"
        post.rows.append(Menu(placeholder=placeholder, id=menu, options=options[start : start + MAX_OPTIONS]))
    return post


def everything_view(session: Session, page: int = 0) -> Post:
    """Show a GM everyone with their numbers, and then every hand. The menu leads to each full sheet."""
    scene, cards = session.scene, session.pack.cards
    hands = [
        f"**{plain(who.name)}**: {plain(', '.join(cards[card].name for card in who.hand))}"
        for who in session.encounter.roster
        if who.standing and who.hand
    ]
    embeds = [*overview_pages(scene, reveal=True), *layout.paged("Hands", hands or ["Nobody holds a card."])]
    if sum(map(layout.size, embeds)) <= MAX_EMBED_TOTAL:
        post = Post(embeds=embeds)
    else:
        post = page_of(embeds, page, ids.SeeAll, session.id)
    return _with_look_menus(post, session, session.encounter.roster, everyone=False)


def why_view(session: Session, caller: Caller, step: int, events: list[Event], page: int) -> Post:
    reveal = is_gm(session.encounter, caller)
    own = [who.id for who in session.encounter.combatants if who.owner == caller.user]
    lines = explain(session.scene, events, reveal=reveal, confidants=own) or [WORDING.why["nothing"]]
    return page_of(layout.paged("Why?", [*lines, *glossary(session.pack, lines)]), page, ids.Why, session.id, step)
