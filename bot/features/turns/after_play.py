"""The one line that is left of a private menu once its play is made."""

from bot.features.orders.views import manner_words, queued_line, target_words
from bot.framework.messages import ids
from bot.framework.messages.codecs import as_order, encode_order, encode_play, turn_id_of
from bot.framework.messages.ids import MAX_ID, id_of
from bot.framework.messages.post import Button, Post
from bot.render.describe import counted
from bot.render.layout import short_post
from bot.render.wording import MENU_WORDS
from rules.content.definitions import Spell
from rules.flow.order_choices import repeating
from rules.model.commands import ATTACK, DEFEND, MOVE, Play, SetOrders
from rules.model.events import CardPlayed
from rules.model.order import Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.session.rewording import own_places
from rules.session.session import Session, Step


def after_play(step: Step) -> Post:
    assert isinstance(step.command, Play)
    post, actor = _what_is_left(step), step.command.actor
    if any(each.who == actor for each in own_places(step.after.encounter, step.caller, step.caller.user, step.events)):
        describe = ids.Describe(step.after.id, step.after.step, actor)
        post.rows.append([Button(label=MENU_WORDS["describe"], id=id_of(describe))])
    return post


def _what_is_left(step: Step) -> Post:
    play, session = step.command, step.after
    assert isinstance(play, Play)
    encounter, who = session.encounter, session.encounter.combatants[play.actor]
    order = as_order(play)
    made = any(isinstance(each, CardPlayed) and (each.who, each.card) == (who.id, play.card) for each in step.events)
    summary = _summary(session.scene, who, order) if made else MENU_WORDS["stopped"].format(who=who.name)
    turn = encounter.turn_of(who)
    if encounter.phase != "running" or not who.standing:
        return short_post([summary])
    if turn and turn.id == play.turn:
        left = counted(session.scene.actions_left(who), "action")
        buttons = [] if encounter.paused else _action_buttons(session, who)
        return short_post([summary, MENU_WORDS["still_open"].format(left=left)], *buttons)
    again = Button(
        label=MENU_WORDS["again"], id=id_of(ids.Again(session.id, who.id, encode_order(order))), style="primary"
    )
    offered = not who.queued and len(again.id) <= MAX_ID and repeating(session.scene, who, order)
    return short_post([summary], again) if offered else short_post([summary])


def after_queuing(step: Step) -> Post:
    """Say what is queued. If that leaves the turn open, offer the buttons for the rest of it."""
    assert isinstance(step.command, SetOrders)
    session = step.after
    who = session.encounter.combatants[step.command.actor]
    post = queued_line(session, who)
    all_quick = all("quick" in session.pack.playable[line.card].tags for line in who.queued)
    if all_quick and 0 < len(who.queued) < session.scene.actions_left(who) and not session.encounter.turn_of(who):
        post.content += " You can queue the rest of the turn too."
        post.rows.insert(0, _action_buttons(session, who))
    return post


def _summary(scene: Scene, who: Combatant, order: Order) -> str:
    card, target = scene.pack.playable[order.card], target_words(scene, order)
    link = ("to" if order.to else "toward") if card.move else "on"
    phrase = MENU_WORDS.get(f"does_{order.card}") or MENU_WORDS["casts" if isinstance(card, Spell) else "plays"]
    summary = phrase.format(who=who.name, card=card.name, target=target, at=f" {link} {target}" if target else "")
    return f"{summary}{manner_words(scene, order)}."


def _action_buttons(session: Session, who: Combatant) -> list[Button]:
    """Return the same four action buttons as the prompt has."""
    return [
        Button(label="Attack", id=turn_id_of(ids.OpenMenu, session, who, ATTACK, 0), style="primary"),
        Button(label="Defend", id=turn_id_of(ids.Do, session, who, encode_play(DEFEND))),
        Button(label="Move", id=turn_id_of(ids.OpenMenu, session, who, MOVE, 0)),
        Button(label="Cards", id=turn_id_of(ids.OpenMenu, session, who, "", 0)),
    ]
