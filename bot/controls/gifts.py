"""Announcing gifts, and the buttons of an offer. Anyone can send one, so it pings nobody."""

from bot.basics.text import plain
from bot.controls import approvals
from bot.controls.deck import own_sheet_post
from bot.post import MAX_CONTENT, Button, Menu, Option, Post
from bot.present import controls as c
from bot.present.controls import id_of
from bot.present.layout import cut
from bot.store import gifts
from bot.store.gifts import Gift
from bot.visit import Visit
from bot.visit.router import component

BUTTONS_A_ROW = 5


def offer_buttons(offer: int) -> list[Button]:
    return [
        Button(label="Take", id=id_of(c.TakeOffer(offer)), style="primary"),
        Button(label="Decline", id=id_of(c.DropOffer(offer))),
    ]


def announcement(given: list[Gift]) -> Post:
    lines = [
        f"<@{gift.giver}> {'offers' if gift.offer else 'gives'} **{plain(gift.sheet.name)}** to <@{gift.member}>."
        for gift in given
    ]
    offered = [(gift.offer, gift.sheet.name) for gift in given if gift.offer]
    advice = "`/character show` has the sheet." + " Nothing changes until an offer is taken." * bool(offered)
    lines = cut(lines, MAX_CONTENT - len(advice) - 1, "… and more. Look for yours in `/character list`.")
    buttons = [Button(label=f"Take {name}", id=id_of(c.TakeOffer(offer)), style="primary") for offer, name in offered]
    rows: list[list[Button] | Menu] = [
        buttons[start : start + BUTTONS_A_ROW] for start in range(0, len(buttons), BUTTONS_A_ROW)
    ]
    return Post(content="\n".join([*lines, advice]), rows=[offer_buttons(offered[0][0])] if len(offered) == 1 else rows)


def offer_options(offers: list[Gift]) -> list[Option]:
    return [Option(label=gift.sheet.name, value=str(gift.offer)) for gift in offers]


@component(c.TakeOffer)
async def take(visit: Visit, pressed: c.TakeOffer) -> None:
    gift = await gifts.take(visit.bot.database, visit.guild, visit.caller, pressed.choice or pressed.number)
    await visit.show(await own_sheet_post(visit, gift.sheet, f"{plain(gift.sheet.name)} is yours."))
    await approvals.announce(visit, [visit.user])


@component(c.DropOffer)
async def drop(visit: Visit, pressed: c.DropOffer) -> None:
    gift = await gifts.drop(visit.bot.database, visit.guild, visit.user, pressed.choice or pressed.number)
    await visit.tell(f"The offer of {gift.sheet.name} is {'withdrawn' if gift.giver == visit.user else 'declined'}.")
