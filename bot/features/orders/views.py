"""Orders in words, and the private panel of one combatant's orders."""

from bot.framework.messages import ids
from bot.framework.messages.codecs import LISTS, QUEUED, STANDING, checksum, lines_of
from bot.framework.messages.emoji import plain_with_emoji
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Button, Embed, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.render.layout import BLUE, GOLD, cut, short_post
from bot.render.wording import MENU_WORDS
from rules.combat.aim_names import aim_words
from rules.content import language
from rules.content.language import Predicate
from rules.content.pack import Pack
from rules.flow.absence import is_away
from rules.model.commands import FIRST_AID, FISTS, OWN_WEAPON, SetOrders
from rules.model.order import Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.session import Session, Step
from rules.util.grid import square_name
from rules.util.terms import words

AWAY = "away from the enemy"
TO_SUBDUE = ", to subdue"
IN_HAND = {FISTS: "bare hands", OWN_WEAPON: "my own weapon"}
SAY_SHOWN = 60
LIST_ROOM = 2400  # two lists and the heading share one message's 6,000 characters
EFFORTS = " An effort here is made at the end of each round in which you are down and have made none."
HOW = (
    "Orders take your turn for you, so that nobody waits. I play the first one that fits, "
    "and go on with the rest after a move. I skip any whose target is down."
)


def condition_words(pack: Pack, when: Predicate, *, holds: bool = True) -> str:
    mine = getattr(when, "who", "owner") == "owner"
    subject, no = "I am" if mine else "the target is", "" if holds else " not"
    match when:
        case language.Combination(test="not"):
            return (" and " if holds else " or ").join(condition_words(pack, part, holds=not holds) for part in when.of)
        case language.Combination():
            joint = " and " if (when.test == "all") == holds else " or "
            return joint.join(condition_words(pack, part, holds=holds) for part in when.of)
        case language.ResourcePast():
            resource = pack.resources[when.resource]
            name = resource.name.lower() + (" loss" if resource.starts_full else "")
            whose = "my" if mine else "the target's"
            return f"{whose} {name} is {'past' if holds else 'under'} {when.percent}%"
        case language.EnemyWithin():
            where = "next to me" if when.squares == 1 else f"within {when.squares} squares"
            return f"{'an' if holds else 'no'} enemy is {where}"
        case language.HasCondition():
            return f"{subject}{no} {pack.conditions[when.condition].name.lower()}"
        case language.State():
            return f"{subject}{no} {when.test.removeprefix('is_').replace('has_shield', 'carrying a shield')}"
        case language.HoldsCard():
            return f"I hold {'a' if holds else 'no'} {words(when.tag)}"
    return f"{words(when.test)}{no}".strip()


def _name_of(scene: Scene, who: int) -> str:
    # An undo can take back the adding of a combatant.
    return scene.combatants[who].name if who < len(scene.combatants) else "someone who has left"


def target_words(scene: Scene, order: Order) -> str:
    if order.retreat:
        return AWAY
    if order.to:
        return square_name(order.to)
    if order.door is not None:
        return f"door {order.door}"
    if order.weapon:
        return IN_HAND.get(order.weapon) or scene.pack.weapons[order.weapon].name
    if isinstance(order.target, int):
        return _name_of(scene, order.target)
    return f"the {order.target}" if order.target else ""


def action_words(scene: Scene, order: Order) -> str:
    card, link = scene.pack.playable[order.card], ""
    if order.door is not None or (order.to and not card.move):
        link = "at"
    elif order.to or order.weapon:
        link = "to"
    elif order.target is not None:
        is_a_verb = "innate" in card.tags and not card.effort and order.card != FIRST_AID
        link = "toward" if card.move else "" if is_a_verb else "on"
    led = "" if order.leads is None else _name_of(scene, order.leads)
    text = " ".join(filter(None, [card.name, led, link, target_words(scene, order)]))
    return text + manner_words(scene, order)


def manner_words(scene: Scene, order: Order) -> str:
    """Return how an attack is made, such as ", aiming at the left knee, to subdue"."""
    target = next((each for each in scene.combatants if each.id == order.target), None)
    aiming = MENU_WORDS["aiming"].format(part=aim_words(scene, order.aim, target)) if order.aim else ""
    return aiming + (TO_SUBDUE if order.subdue else "")


def order_words(scene: Scene, order: Order) -> str:
    action = action_words(scene, order)
    return f"If {condition_words(scene.pack, order.when)}: {action}" if order.when else action


def by_priority(orders: list[Order]) -> list[Order]:
    return sorted(orders, key=lambda order: order.when is None)


def orders_post(session: Session, who: Combatant) -> Post:
    scene = session.scene
    heading = Embed(title=f"Orders for {plain(who.name)}", description=HOW, colour=BLUE)
    buttons = [
        Button(label="Add to next turn", id=id_of(ids.NewOrder(session.id, who.id, QUEUED)), style="primary"),
        Button(label="Add a standing order", id=id_of(ids.NewOrder(session.id, who.id, STANDING))),
    ]
    if who.suspended:
        heading.description = "**Suspended** by the GM's undo. None is followed until you confirm or change them."
        heading.colour = GOLD
        buttons.append(Button(label="Confirm orders", id=id_of(ids.ConfirmOrders(session.id, who.id)), style="success"))
    if is_away(scene, who):
        heading.description += "\n**Away:** each turn is played at once. Any action or order ends that."
    post = Post(embeds=[heading, *(_list_embed(scene, who, which) for which in LISTS)], rows=[buttons])
    if removals := _removals(scene, who):
        post.rows.append(Menu(placeholder="Remove…", id=id_of(ids.DropOrder(session.id, who.id)), options=removals))
    heading.footer = f"Tactics, when I take the turn and no order applies: {scene.pack.tactics_of(who.sheet).name}."
    styles = [Option(label=each.name, value=key, description=each.text) for key, each in scene.pack.tactics.items()]
    if styles:
        menu = id_of(ids.ChooseTactics(session.id, who.id))
        post.rows.append(Menu(placeholder="Change tactics…", id=menu, options=styles[:MAX_OPTIONS]))
    return post


def _list_embed(scene: Scene, who: Combatant, which: str) -> Embed:
    lines = [
        f"{place}. {plain(order_words(scene, order))}"
        + (f" · “{plain_with_emoji(order.say, SAY_SHOWN)}”" if order.say else "")
        for place, order in enumerate(by_priority(lines_of(who, which)), 1)
    ]
    text = "\n".join(cut(lines, LIST_ROOM, "… the Remove menu lists the rest.")) or "None."
    return Embed(title=LISTS[which], description=text, footer=_when_followed(scene, who, which), colour=BLUE)


def _when_followed(scene: Scene, who: Combatant, which: str) -> str:
    if which == STANDING:
        if who.npc and who.owner is None:
            return "For every turn."
        return "For a missed deadline, or while you are away." + (EFFORTS if scene.pack.efforts and not who.npc else "")
    later = "The turn that is open now is still yours to take: these are for the one after. "
    return (later if scene.encounter.turn_of(who) else "") + "Used once. If none is legal, I ping you."


def _removals(scene: Scene, who: Combatant) -> list[Option]:
    options = {}
    for which, title in LISTS.items():
        orders = by_priority(lines_of(who, which))
        for order in orders:
            value = f"{which},{checksum(order)}"
            options[value] = Option(label=order_words(scene, order), value=value, description=title)
        if orders:
            options[which] = Option(label=f"Clear all: {title.lower()}", value=f"{which},")
    return list(options.values())[:MAX_OPTIONS]


def orders_reply(step: Step) -> Post:
    """Answer a change of orders in private, since a public reply would give them away as its options."""
    assert isinstance(step.command, SetOrders)
    return orders_post(step.after, step.after.encounter.combatants[step.command.actor])


def queued_line(session: Session, who: Combatant, *, earlier: bool = False) -> Post:
    """Confirm the queued orders in one line. `earlier` says that they were there before, and were kept."""
    if not who.queued:  # queuing them set play going, and they have been used
        return short_post([MENU_WORDS["queue_played"].format(who=who.name)])
    *first, last = by_priority(list(who.queued))
    lines = ""
    for order in first:
        goes_on = "quick" in session.pack.playable[order.card].tags
        lines += order_words(session.scene, order) + MENU_WORDS["then" if goes_on else "or_else"]
    lines += order_words(session.scene, last)
    when = "queued_earlier" if earlier else "queued_after" if session.encounter.turn_of(who) else "queued"
    return short_post(
        [MENU_WORDS[when].format(who=who.name, orders=lines), *([MENU_WORDS["draft_goes"]] if who.drafts else [])],
        Button(label=MENU_WORDS["see_orders"], id=id_of(ids.ShowOrders(session.id, who.id))),
        Button(label=MENU_WORDS["cancel"], id=id_of(ids.DropOrder(session.id, who.id, f"{QUEUED},"))),
    )
