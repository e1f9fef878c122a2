"""The private menus that build one order without typing: the action, its target, and when."""

from bot.features.orders.views import action_words, condition_words
from bot.framework.messages import ids
from bot.framework.messages.codecs import LISTS, STANDING, checksum, encode_order
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTION_TEXT, MAX_OPTIONS, Button, Embed, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.render import layout
from bot.render.describe import state_text
from bot.render.descriptions.aims import order_aims
from rules.flow.order_choices import conditions_for, directions, menu_cards
from rules.model.order import Order
from rules.model.state import Combatant
from rules.session.session import Session

Place = tuple[int, int, str]  # the encounter, the combatant and the list
MOST_MENUS = 4  # and a row for the Back button
CONDITION_ROOM = 10  # in an option's value, for ";=" and a checksum


def _menus(
    placeholder: str, options: list[Option], stage: type[ids.OrderCard | ids.OrderDetail | ids.AddOrder], *place: *Place
) -> list[Menu]:
    return layout.menus(placeholder, options, lambda start: id_of(stage(*place, start)))


def _page(session: Session, who: Combatant, which: str, text: str, menus: list[Menu]) -> Post:
    embed = Embed(description=f"**{plain(who.name)}** · {LISTS[which]}\n{plain(text)}")
    back = Button(label="Back to orders", id=id_of(ids.ShowOrders(session.id, who.id)))
    return Post(embeds=[embed], rows=[*menus[:MOST_MENUS], [back]])


def whose_menu(session: Session, able: list[Combatant]) -> Post:
    options = [Option(label=who.name, value=str(who.id), description=state_text(session.scene, who)) for who in able]
    menus = layout.menus("Orders for…", options, lambda start: id_of(ids.WhoseOrders(session.id, start)))
    return Post(content="Whose orders?", rows=[*menus])


def action_menu(session: Session, who: Combatant, which: str) -> Post:
    options = []
    for name in menu_cards(session.scene, who, standing=which == STANDING):
        card = session.pack.playable[name]
        note = "In hand. " if name in who.hand else "Only if drawn. " if name in who.sheet.deck else ""
        note = "Only while down. " if card.effort else note
        options.append(Option(label=card.name, value=name, description=note + card.text))
    return _page(session, who, which, "Do what?", _menus("Action…", options, ids.OrderCard, session.id, who.id, which))


def target_menu(session: Session, who: Combatant, which: str, card: str) -> Post:
    scene, options = session.scene, []
    for order in directions(scene, who, card):
        note = ""
        if isinstance(order.target, int):
            other = scene.combatants[order.target]
            note = ("Ally · " if other.side == who.side else "") + state_text(scene, other)
        options.append(Option(label=action_words(scene, order), value=encode_order(order), description=note))
    if not options:
        return when_menu(session, who, which, Order(card=card))
    menus = _menus("Target…", options, ids.OrderDetail, session.id, who.id, which)
    return _page(session, who, which, session.pack.playable[card].name, menus)


def when_menu(session: Session, who: Combatant, which: str, order: Order) -> Post:
    """Build the last menu: an optional aim, and the condition, whose choice adds the line."""
    scene, place = session.scene, (session.id, who.id, which)
    whens = [Option(label="Always", value=f"{encode_order(order)};")] + [
        Option(label=f"If {condition_words(scene.pack, when)}", value=f"{encode_order(order)};={checksum(when)}")
        for when in conditions_for(scene, who)
    ]
    aims = [
        Option(label=name.capitalize(), value=encode_order(order.model_copy(update={"aim": aim})), description=purpose)
        for aim, (name, purpose) in order_aims(scene, who, order).items()
    ]
    aims = [aim for aim in aims if len(aim.value) <= MAX_OPTION_TEXT - CONDITION_ROOM][:MAX_OPTIONS]
    menus = _menus("When? This adds the line", whens, ids.AddOrder, *place)
    menus += _menus("Or first aim at…", aims, ids.OrderDetail, *place)
    return _page(session, who, which, action_words(scene, order), menus)
