"""Routes every button and menu to its handler, by the verb in its id."""

import re
from functools import partial
from typing import Any, Self, assert_never, get_args

import discord

from bot.commands import data, joining
from bot.controls import approvals, cues, deck, gifts, help, invitations, orders, reading, rulings, turn, writing
from bot.controls.catch_up import catch_up
from bot.post import Post
from bot.present import controls as c
from bot.visit import Handler, Visit
from rules.model.commands import FIRST_AID


async def answer(visit: Visit, pressed: c.Control) -> None:
    match pressed:
        case c.Attack() | c.Defend() | c.Move() | c.Cards():
            card = "" if isinstance(pressed, c.Cards) else pressed.verb
            await turn.prompt(card, visit, pressed.encounter, pressed.first, pressed.last)
        case c.Aid(encounter, first, last):
            await turn.prompt(FIRST_AID, visit, encounter, first, last)
        case c.ChooseActor(encounter, card, menu, turn_id):
            await turn.choose_actor(visit, encounter, card, menu, turn_id)
        case c.ChooseCard(encounter, turn_id, spent, key, card):
            await turn.choose_card(visit, encounter, turn_id, spent, key, card)
        case c.OpenMenu(encounter, turn_id, spent, card, page):
            await turn.open_menu(visit, encounter, turn_id, spent, card, page)
        case c.Aim(encounter, turn_id, spent, key, choice):
            await turn.aim(visit, encounter, turn_id, spent, key, choice)
        case c.Do(encounter, turn_id, spent, pick, choice):
            await turn.do(visit, encounter, turn_id, spent, choice or pick)
        case c.Resume(encounter, step):
            await turn.resume(visit, encounter, step)
        case c.CallDraw(encounter, step):
            await turn.draw(visit, encounter, step)

        case c.Status(encounter, first, last):
            await reading.status(visit, encounter, first, last)
        case c.Look(encounter, whom, page):
            await reading.look(visit, encounter, whom, page)
        case c.Examine(encounter, menu, choice):
            await reading.examine(visit, encounter, menu, choice)
        case c.SeeAll(encounter, page):
            await reading.see(visit, encounter, page)
        case c.Why(encounter, step, page):
            await reading.why(visit, encounter, step, page)
        case c.Map(encounter, whom, page):
            await reading.show_map(visit, encounter, whom, page)

        case c.Orders(encounter):
            await orders.open_orders(visit, encounter)
        case c.WhoseOrders(encounter, menu, who):
            await orders.choose_whose(visit, encounter, menu, who)
        case c.ShowOrders(encounter, who):
            await orders.show(visit, encounter, who)
        case c.ConfirmOrders(encounter, who):
            await orders.confirm(visit, encounter, who)
        case c.NewOrder(encounter, who, which):
            await orders.new_line(visit, encounter, who, which)
        case c.OrderCard(encounter, who, which, menu, card):
            await orders.choose_card(visit, encounter, who, which, menu, card)
        case c.OrderDetail(encounter, who, which, menu, choice):
            await orders.choose_detail(visit, encounter, who, which, menu, choice)
        case c.AddOrder(encounter, who, which, menu, choice):
            await orders.add(visit, encounter, who, which, menu, choice)
        case c.DropOrder(encounter, who, choice):
            await orders.drop(visit, encounter, who, choice)
        case c.ChooseTactics(encounter, who, choice):
            await orders.choose_tactics(visit, encounter, who, choice)
        case c.Again(encounter, who, draft):
            await orders.queue_again(visit, encounter, who, draft)
        case c.Queue(encounter, who, draft):
            await orders.queue_refused(visit, encounter, who, draft)

        case c.AddToDeck(character, page, _, cards):
            await deck.add(visit, character, page, cards.split(","))
        case c.TakeFromDeck(character, page, _, cards):
            await deck.take_out(visit, character, page, cards.split(","))
        case c.DeckPage(character, page):
            await deck.turn_page(visit, character, page)
        case c.TakeOffer(number, chosen):
            await gifts.take(visit, chosen or number)
        case c.DropOffer(number, chosen):
            await gifts.drop(visit, chosen or number)
        case c.ReadSheet(number, chosen):
            await approvals.read(visit, chosen or number)
        case c.Approve(number, digest):
            await approvals.approve(visit, number, digest)

        case c.Write(fight, whom):
            await writing.open_box(visit, fight, whom)
        case c.Written(encounter, whom, draft):
            await writing.written(visit, encounter, whom, draft)
        case c.PostDraft(encounter, who):
            await writing.post_draft(visit, encounter, who)

        case c.Cues(encounter, page):
            await cues.turn_page(visit, encounter, page)
        case c.DropCue(encounter, _, number):
            await cues.drop(visit, encounter, number)
        case c.Attempted(encounter, turn_id, spent):
            await rulings.attempted(visit, encounter, turn_id, spent)
        case c.Rule():
            await rulings.show_panel(visit, pressed)
        case c.NarrateRuling():
            await rulings.ask_for_words(visit, pressed)
        case c.Decide() | c.RulingWritten():
            await rulings.decide(visit, pressed)

        case c.Join():
            await joining.by_invitation(visit, pressed)
        case c.AcceptGm(gm):
            await invitations.accept(visit, gm)
        case c.DropGm(_, gm):
            await invitations.take_back(visit, gm)

        case c.Help(article, page):
            await help.read(visit, article, page)
        case c.Topic(key, article):
            await help.topic(visit, key, article)
        case c.Erase(scope):
            await data.erase(visit, scope)
        case _:
            assert_never(pressed)


async def _handle(kind: type[c.Control], visit: Visit, *arguments: str) -> None:
    pressed = c.read(kind, arguments)
    if isinstance(pressed, c.Prompted | c.Map | c.Orders):
        await catch_up(visit, pressed.encounter)
    await answer(visit, pressed)
    if visit.preface:
        await visit.show(Post())


HANDLERS: dict[str, Handler] = {kind.verb: partial(_handle, kind) for kind in get_args(c.Control)}
TEMPLATE = r"fw:.+"


async def dispatch(interaction: discord.Interaction[Any], custom_id: str, values: list[str]) -> None:
    """Where a menu takes several choices, they come as one, with commas."""
    if not await Visit.admit(interaction):
        return
    visit = Visit.of(interaction)
    try:
        _, verb, *arguments = custom_id.split(":")
        await HANDLERS[verb](visit, *arguments, *([",".join(values)] if values else []))
    except Exception as error:
        await visit.fail(error)


class Press(discord.ui.DynamicItem[discord.ui.Button[discord.ui.View]], template=TEMPLATE):
    """discord.py matches by id alone, so this one item serves menus too."""

    @classmethod
    async def from_custom_id(
        cls, interaction: discord.Interaction[Any], item: discord.ui.Item[Any], match: re.Match[str], /
    ) -> Self:
        return cls(discord.ui.Button(custom_id=match[0]))

    async def callback(self, interaction: discord.Interaction[Any]) -> None:
        payload: dict[str, Any] = dict(interaction.data or {})
        await dispatch(interaction, self.custom_id, payload.get("values", []))
