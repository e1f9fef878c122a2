"""The private view of a member's sheet, with the menus that build its deck."""

import hashlib
from collections.abc import Callable, Iterable
from math import ceil

from bot.db.house_rules import active_pack
from bot.db.servers import server
from bot.features.campaign.views import wounds_embed
from bot.features.characters.store import roster, states
from bot.features.characters.store.states import CharacterState
from bot.features.characters.views import announce_waiting, sheet_embed
from bot.framework.context import Context
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Button, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.framework.router import component
from rules.content.pack import Pack
from rules.content.references import techniques
from rules.content.sheet import MAX_DECK, Sheet
from rules.util.names import listing
from rules.util.refusal import Refusal
from rules.util.terms import words

PER_PAGE = 2 * MAX_OPTIONS  # a message has five rows: two to add, two to take out, and one to turn the page

Change = Callable[[Pack, list[str]], tuple[list[str], str]]  # returns the new deck and a message


def _tag(sheet: Sheet) -> str:
    """Return a short hash of the name, for a component id, which has little room and is split at colons."""
    return hashlib.sha256(sheet.name.encode()).hexdigest()[:16]


def _editable_post(pack: Pack, sheet: Sheet, content: str, page: int) -> Post:
    post, tag = Post(content=content, embeds=[sheet_embed(pack, sheet)]), _tag(sheet)
    offered, held = _options(pack, techniques(pack)), _options(pack, set(sheet.deck))
    pages = max(1, ceil(len(offered) / PER_PAGE))
    page %= pages
    post.rows += _menus(
        "Add to the deck", offered[page * PER_PAGE :][:PER_PAGE], lambda menu: id_of(ids.AddToDeck(tag, page, menu))
    )
    post.rows += _menus("Take out of the deck", held, lambda menu: id_of(ids.TakeFromDeck(tag, page, menu)))
    if pages > 1:
        post.rows.append(
            [Button(label=f"More techniques ({page + 1} of {pages})", id=id_of(ids.DeckPage(tag, page + 1)))]
        )
    return post


async def character_post(
    ctx: Context, pack: Pack, character: CharacterState, content: str = "", page: int = 0, *, editable: bool = True
) -> Post:
    """Show a sheet, with the character's carried wounds and whether it waits for approval."""
    sheet = character.sheet
    post = _editable_post(pack, sheet, content, page) if editable else Post(embeds=[sheet_embed(pack, sheet)])
    if character.awaits_approval:
        post.content = f"{post.content}\nThis sheet needs approval by one of the server's GMs before a fight.".strip()
    if character.in_fight or (character.carried and (await server(ctx.bot.database, ctx.guild)).settings.carry):
        post.embeds.append(wounds_embed(pack, character))
    return post


async def own_sheet_post(ctx: Context, sheet: Sheet, content: str, page: int = 0) -> Post:
    pack = await active_pack(ctx.bot.database, ctx.guild)
    held = await states.of(ctx.bot.database, ctx.guild, ctx.user, pack)
    character = next((each for each in held if each.sheet.name == sheet.name), CharacterState(sheet))
    return await character_post(ctx, pack, character, content, page)


def _name(pack: Pack, key: str) -> str:
    """Return a card's name, even if the house rules that defined it have been removed."""
    return pack.cards[key].name if key in pack.cards else words(key)


def _names(pack: Pack, keys: list[str]) -> str:
    return listing(_name(pack, key) for key in keys)


def _options(pack: Pack, keys: Iterable[str]) -> list[Option]:
    options = [
        Option(label=_name(pack, key), value=key, description=pack.cards[key].text if key in pack.cards else "")
        for key in keys
    ]
    return sorted(options, key=lambda option: (option.label.casefold(), option.value))


def _menus(title: str, options: list[Option], id_for: Callable[[int], str]) -> list[Menu]:
    parts = [options[start : start + MAX_OPTIONS] for start in range(0, len(options), MAX_OPTIONS)]
    return [
        Menu(
            placeholder=f"{title}: {part[0].label} to {part[-1].label}" if len(parts) > 1 else f"{title}…",
            id=id_for(number),
            options=part,
            most=len(part),
        )
        for number, part in enumerate(parts)
    ]


async def _revise(ctx: Context, pressed: ids.OfDeck, change: Change) -> None:
    """Apply a change to the deck as it is now, so that an old menu undoes nothing that was done since."""
    pack = await active_pack(ctx.bot.database, ctx.guild)

    def revise(own: roster.Roster) -> tuple[Sheet, str]:
        key = next((key for key, sheet in own.items() if _tag(sheet) == pressed.character), None)
        if key is None:
            raise Refusal("stale", "That character has been renamed or deleted. Look again with /character show.")
        deck, said = change(pack, list(own[key].deck))
        own[key] = own[key].model_copy(update={"deck": deck})
        return own[key], said

    sheet, said = await roster.revise(ctx.bot.database, ctx.guild, ctx.user, revise, vetted=ctx.caller.manager)
    await ctx.show(await own_sheet_post(ctx, sheet, plain(said), pressed.page))
    await announce_waiting(ctx, [ctx.user], again=False)


@component(ids.AddToDeck)
async def add(ctx: Context, pressed: ids.AddToDeck) -> None:
    chosen = pressed.choice.split(",")

    def change(pack: Pack, deck: list[str]) -> tuple[list[str], str]:
        if gone := set(chosen) - techniques(pack).keys():
            return deck, f"Nothing was added: the rules here no longer offer {listing(map(words, sorted(gone)))}."
        if len(deck) + len(chosen) > MAX_DECK:
            return deck, f"Nothing was added: a deck holds {MAX_DECK} cards, and this has {len(deck)}. Take some out."
        return deck + chosen, f"Added {_names(pack, chosen)}. For a second copy, choose a card again."

    await _revise(ctx, pressed, change)


@component(ids.TakeFromDeck)
async def take_out(ctx: Context, pressed: ids.TakeFromDeck) -> None:
    chosen = pressed.choice.split(",")

    def change(pack: Pack, deck: list[str]) -> tuple[list[str], str]:
        held = [key for key in dict.fromkeys(chosen) if key in deck]
        for key in held:
            deck.remove(key)
        return deck, f"Took out one copy of {_names(pack, held)}." if held else "That had left the deck already."

    await _revise(ctx, pressed, change)


@component(ids.DeckPage)
async def turn_page(ctx: Context, pressed: ids.DeckPage) -> None:
    await _revise(ctx, pressed, lambda _, deck: (deck, ""))
