"""The private panel of one combatant's orders."""

from bot.basics.text import clip, plain
from bot.post import MAX_OPTIONS, Button, Embed, Menu, Option, Post
from bot.present import controls as c
from bot.present.controls import id_of
from bot.present.drafts import LISTS, QUEUED, STANDING, lines_of, mark
from bot.present.layout import BLUE, GOLD, cut
from bot.present.order_words import order_words
from rules.model.commands import SetOrders
from rules.model.order import Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.step.absence import is_away
from rules.table.sitting import Sitting, Step

SAY_SHOWN = 60
LIST_ROOM = 2400  # two lists and the heading share one message's 6,000 characters
HOW = (
    "Orders take your turn for you, so that nobody waits. I play the first one that fits, "
    "and go on with the rest after a move. I skip any whose target is down."
)


def as_tried(orders: list[Order]) -> list[Order]:
    return sorted(orders, key=lambda order: order.when is None)


def orders_post(sitting: Sitting, who: Combatant) -> Post:
    scene = sitting.scene
    heading = Embed(title=f"Orders for {plain(who.name)}", description=HOW, colour=BLUE)
    buttons = [
        Button(label="Add to next turn", id=id_of(c.NewOrder(sitting.id, who.id, QUEUED)), style="primary"),
        Button(label="Add a standing order", id=id_of(c.NewOrder(sitting.id, who.id, STANDING))),
    ]
    if who.suspended:
        heading.description = "**Suspended** by the GM's undo. None is followed until you confirm or change them."
        heading.colour = GOLD
        buttons.append(Button(label="Confirm orders", id=id_of(c.ConfirmOrders(sitting.id, who.id)), style="success"))
    if is_away(scene, who):
        heading.description += "\n**Away:** each turn is played at once. Any action or order ends that."
    post = Post(embeds=[heading, *(_list_embed(scene, who, which) for which in LISTS)], rows=[buttons])
    if removals := _removals(scene, who):
        post.rows.append(Menu(placeholder="Remove…", id=id_of(c.DropOrder(sitting.id, who.id)), options=removals))
    heading.footer = f"Tactics, when I take the turn and no order applies: {scene.pack.tactics_of(who.sheet).name}."
    styles = [Option(label=each.name, value=key, description=each.text) for key, each in scene.pack.tactics.items()]
    if styles:
        menu = id_of(c.ChooseTactics(sitting.id, who.id))
        post.rows.append(Menu(placeholder="Change tactics…", id=menu, options=styles[:MAX_OPTIONS]))
    return post


def _list_embed(scene: Scene, who: Combatant, which: str) -> Embed:
    lines = [
        f"{place}. {plain(order_words(scene, order))}"
        + (f" · “{plain(clip(' '.join(order.say.split()), SAY_SHOWN))}”" if order.say else "")
        for place, order in enumerate(as_tried(lines_of(who, which)), 1)
    ]
    text = "\n".join(cut(lines, LIST_ROOM, "… the Remove menu lists the rest.")) or "None."
    return Embed(title=LISTS[which], description=text, footer=_when_followed(scene, who, which), colour=BLUE)


def _when_followed(scene: Scene, who: Combatant, which: str) -> str:
    if which == STANDING:
        return "For every turn." if who.npc and who.owner is None else "For a missed deadline, or while you are away."
    later = "The turn that is open now is still yours to take: these are for the one after. "
    return later * bool(scene.encounter.turn_of(who)) + "Used once. If none is legal, I ping you."


def _removals(scene: Scene, who: Combatant) -> list[Option]:
    options = {}
    for which, title in LISTS.items():
        orders = as_tried(lines_of(who, which))
        for order in orders:
            value = f"{which},{mark(order)}"
            options[value] = Option(label=order_words(scene, order), value=value, description=title)
        if orders:
            options[which] = Option(label=f"Clear all: {title.lower()}", value=f"{which},")
    return list(options.values())[:MAX_OPTIONS]


def orders_reply(step: Step) -> Post:
    """Answer a change of orders in private, since a public reply would give them away as its options."""
    assert isinstance(step.command, SetOrders)
    return orders_post(step.after, step.after.encounter.combatants[step.command.actor])
