"""A refusal, with the button that gets past it."""

from collections.abc import Callable

from bot.framework.messages import ids
from bot.framework.messages.codecs import as_order, encode_order, encode_prepared, turn_id_of
from bot.framework.messages.ids import MAX_ID, id_of
from bot.framework.messages.post import MAX_CONTENT, Button, Menu, Option, Post
from bot.framework.messages.text import clip, plain
from bot.render.descriptions.doors import past_door_label
from bot.render.descriptions.offers import closing_label, cut_off, effort_button, where_to_shoot_from
from bot.render.layout import short_post
from rules.combat.choosing.choices import closing_in, is_behind_terrain, past_door
from rules.combat.choosing.legality import Prepared, has_effort_left, legal
from rules.flow.order_choices import cards_for
from rules.model.commands import Command, Play
from rules.model.state import Combatant
from rules.session.session import Session
from rules.util.names import listing
from rules.util.refusal import Refusal

GO_AHEAD = "Yes, do it anyway"


class HarmsFriends(Refusal):
    """Asks before a play or an order harms a friend. `id_with` makes the id that goes ahead with the encoded `text`."""

    def __init__(self, who: Combatant, what: str, friends: list[Combatant], id_with: Callable[[str], str], text: str):
        names = listing(
            each.name + (" (themself)" if each is who else " (a bystander)" if each.role else " (an ally)")
            for each in friends
        )
        super().__init__("not_now", f"{who.name}'s {what} would harm {names}. Nothing is done yet. Do you mean it?")
        room = MAX_ID - len(id_with(""))
        self.row: list[Button] | Menu = [Button(label=GO_AHEAD, id=id_with(text), style="danger")]
        if len(text) > room:
            options = [Option(label=GO_AHEAD, value=text[room:])]
            self.row = Menu(placeholder="Do you mean it?", id=id_with(text[:room]), options=options)


def refusal_post(refusal: Refusal, attempt: tuple[Session, Command] | None) -> Post:
    if isinstance(refusal, HarmsFriends):
        return Post(content=clip(plain(refusal.reason), MAX_CONTENT), rows=[refusal.row])
    if attempt is None or not isinstance(attempt[1], Play):
        return short_post([refusal.reason])
    offer = _offer_to_queue if refusal.kind == "out_of_turn" else _offer_alternatives
    return offer(refusal, attempt[0], attempt[1])


def _offer_to_queue(refusal: Refusal, session: Session, play: Play) -> Post:
    post = Post(content=clip(plain(refusal.reason), MAX_CONTENT - 100))
    if play.stat or play.asks:
        post.content += f" An action with a {'check' if play.stat else 'ruling'} cannot be queued."
    elif play.card in cards_for(session.scene, session.encounter.combatants[play.actor]):
        target = None if session.pack.playable[play.card].target == "none" else play.target
        aim = None if target is None else play.aim
        order = as_order(play).model_copy(update={"target": target, "aim": aim})
        if len(queue := id_of(ids.Queue(session.id, play.actor, encode_order(order)))) <= MAX_ID:
            post.rows = [[Button(label="Queue it", id=queue, style="primary")]]
        else:
            post.content += " To queue it, use /orders queue."
    return post


def _offer_alternatives(refusal: Refusal, session: Session, play: Play) -> Post:
    scene, actor, reason = session.scene, session.encounter.combatants[play.actor], refusal.reason
    offers: list[tuple[str, Prepared]] = []
    if not actor.standing:
        is_open = scene.encounter.phase == "running" and not scene.encounter.paused and has_effort_left(scene, actor)
        return short_post([reason], effort_button(session, [actor])) if is_open else short_post([reason])
    if refusal.card and (first := legal(scene, Play(actor=actor.id, card=refusal.card))):
        offers = [(f"{'Play' if scene.encounter.turn_of(actor) else 'Queue'} {first.card.name}", first)]
    elif refusal.door is not None:
        offers = [(past_door_label(scene, way, refusal.door), way) for way in past_door(scene, actor, refusal.door)]
    elif refusal.target is not None:
        target = scene.combatants[refusal.target]
        ways = closing_in(scene, actor, play.card, target)
        offers = [(closing_label(scene, play.card, target, way), way) for way in ways]
        if why := cut_off(scene, actor, play.card, target):
            reason = f"{why} Choose another target or action."
        elif is_behind_terrain(scene, actor, play.card, target):
            reason += f" {where_to_shoot_from(scene, actor, play.card, target)}"
    buttons = [
        Button(label=label, id=turn_id_of(ids.Do, session, actor, encode_prepared(way)), style="primary")
        for label, way in offers
    ]
    return short_post([reason], *buttons)
