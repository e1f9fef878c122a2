"""Private pages to read: status, and the arithmetic of a step."""

from collections.abc import Callable
from typing import TypeVarTuple

from bot.basics.text import plain
from bot.post import MAX_DESCRIPTION, MAX_EMBED_TOTAL, MAX_OPTIONS, Button, Embed, Menu, Option, Post
from bot.present import controls as c
from bot.present import layout
from bot.present.controls import id_of
from bot.present.describe import state_words
from bot.present.explain import explain, glossary
from bot.present.status import map_pages, overview_pages, status_pages
from bot.present.wording import WORDING
from rules.model.events import Event
from rules.model.state import Combatant
from rules.table.authority import controls, is_gm, require_control, usual_actor
from rules.table.sitting import Caller, Sitting

Ts = TypeVarTuple("Ts")


def paged(embeds: list[Embed], page: int, verb: Callable[[*Ts, int], c.ComponentId], *arguments: *Ts) -> Post:
    """Return one page, with buttons whose ids end in the page that they lead to."""
    page = max(0, min(page, len(embeds) - 1))
    buttons = [
        Button(label=f"{label} ({to + 1} of {len(embeds)})", id=id_of(verb(*arguments, to)))
        for label, to in (("Back", page - 1), ("More", page + 1))
        if 0 <= to < len(embeds)
    ]
    return Post(embeds=[embeds[page]], rows=[buttons] if buttons else [])


def status_view(sitting: Sitting, caller: Caller, who: Combatant | None, page: int = 0) -> Post:
    scene, encounter = sitting.scene, sitting.encounter
    if who is None:
        post = paged(overview_pages(scene, reveal=is_gm(encounter, caller)), page, c.Look, sitting.id, None)
    else:
        post = paged(
            status_pages(scene, who, reveal=controls(encounter, caller, who)), page, c.Look, sitting.id, who.id
        )
    if encounter.phase == "ended" and encounter.settings.carry:
        post.content = "This is how that fight ended. `/character show` has what yours carry now."
    roster = sorted(encounter.roster, key=lambda each: each.owner != caller.user)
    return _with_look_menus(post, sitting, roster, everyone=who is not None)


def own_character(sitting: Sitting, caller: Caller) -> Combatant | None:
    """Return the caller's character, if they have exactly one."""
    own = [who for who in sitting.encounter.roster if who.owner == caller.user]
    return own[0] if len(own) == 1 else None


def glance_view(sitting: Sitting, caller: Caller) -> Post:
    """Show everyone's status, and then the caller's own character if the message has room."""
    post = status_view(sitting, caller, None)
    if who := own_character(sitting, caller):
        embeds = [*post.embeds, *status_pages(sitting.scene, who, reveal=True)]
        if sum(map(layout.size, embeds)) <= MAX_EMBED_TOTAL:
            post.embeds = embeds
    return post


def map_view(sitting: Sitting, caller: Caller, who: Combatant | None, page: int = 0) -> Post:
    """Show the map with the reach of `who`, or else of the caller's character, preferring one whose turn it is."""
    encounter = sitting.encounter
    if who:
        require_control(encounter, caller, who)
    else:
        who = usual_actor(encounter, caller)
    return paged(map_pages(sitting.scene, who), page, c.Map, sitting.id, who.id if who else None)


def _with_look_menus(post: Post, sitting: Sitting, roster: list[Combatant], *, everyone: bool) -> Post:
    options = [Option(label="Everyone", value="all")] if everyone else []
    options += [
        Option(label=each.name, value=str(each.id), description=state_words(sitting.scene, each)) for each in roster
    ]
    for start in range(0, len(options), MAX_OPTIONS):
        menu = id_of(c.Examine(sitting.id, start))
        placeholder = "Look at more…" if start else "Look at…"
        post.rows.append(Menu(placeholder=placeholder, id=menu, options=options[start : start + MAX_OPTIONS]))
    return post


def everything_view(sitting: Sitting, page: int = 0) -> Post:
    """Show a GM everyone with their numbers, and then every hand. The menu leads to each full sheet."""
    scene, cards = sitting.scene, sitting.pack.cards
    hands = [
        f"**{plain(who.name)}**: {plain(', '.join(cards[card].name for card in who.hand))}"
        for who in sitting.encounter.roster
        if who.standing and who.hand
    ]
    embeds = [*overview_pages(scene, reveal=True), *layout.paged("Hands", hands or ["Nobody holds a card."])]
    if sum(map(layout.size, embeds)) <= MAX_EMBED_TOTAL:
        post = Post(embeds=embeds)
    else:
        post = paged(embeds, page, c.SeeAll, sitting.id)
    return _with_look_menus(post, sitting, sitting.encounter.roster, everyone=False)


def why_view(sitting: Sitting, caller: Caller, step: int, events: list[Event], page: int) -> Post:
    reveal = is_gm(sitting.encounter, caller)
    own = [who.id for who in sitting.encounter.combatants if who.owner == caller.user]
    lines = explain(sitting.scene, events, reveal=reveal, confidants=own) or [WORDING.why["nothing"]]
    return paged(layout.paged("Why?", [*lines, *glossary(sitting.pack, lines)]), page, c.Why, sitting.id, step)


def waiting_view(waiting: list[tuple[int, str, float | None]]) -> Post:
    lines = [
        f"<#{channel}> {plain(title)}" + (f", due <t:{due:.0f}:R>" if due else "") for channel, title, due in waiting
    ]
    lines = layout.cut(lines, MAX_DESCRIPTION, "… and more, which are less urgent.")
    none = "No encounter in this server is waiting for you. Start one here with `/encounter start`."
    return Post(embeds=[Embed(title="Waiting for you", description="\n".join(lines) or none)])
