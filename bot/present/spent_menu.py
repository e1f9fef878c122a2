"""The one line that is left of a private menu once its play is made, and of that once the play is queued again."""

from bot.basics.text import clip, plain
from bot.post import MAX_CONTENT, Button, Post
from bot.present import controls as c
from bot.present.controls import MAX_ID, id_of
from bot.present.describe import counted
from bot.present.drafts import QUEUED, draft
from bot.present.order_words import TO_SUBDUE, order_words, target_words
from bot.present.orders import as_tried
from bot.present.picks import in_turn, pick
from bot.present.wording import WORDING
from rules.basics.terms import words
from rules.content.definitions import Spell
from rules.model.commands import ATTACK, DEFEND, MOVE, Play
from rules.model.events import CardPlayed
from rules.model.order import Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.step.repeats import repeating
from rules.table.sitting import Sitting, Step

SAYS = WORDING.menus


def spent_menu(step: Step) -> Post:
    play, sitting = step.command, step.after
    assert isinstance(play, Play)
    encounter, who = sitting.encounter, sitting.encounter.combatants[play.actor]
    order = Order(card=play.card, target=play.target, to=play.to, aim=play.aim, weapon=play.weapon, subdue=play.subdue)
    made = any(isinstance(each, CardPlayed) and (each.who, each.card) == (who.id, play.card) for each in step.events)
    deed = _deed(sitting.scene, who, order) if made else SAYS["stopped"].format(who=who.name)
    turn = encounter.turn_of(who)
    if encounter.phase != "running" or not who.standing:
        return _line([deed])
    if turn and turn.id == play.turn:
        left = counted(sitting.scene.actions_left(who), "action")
        return _line([deed, SAYS["still_open"].format(left=left)], *([] if encounter.paused else _menus(sitting, who)))
    again = Button(label=SAYS["again"], id=id_of(c.Again(sitting.id, who.id, draft(order))), style="primary")
    offered = not who.queued and len(again.id) <= MAX_ID and repeating(sitting.scene, who, order)
    return _line([deed], again) if offered else _line([deed])


def queued_line(sitting: Sitting, who: Combatant, *, earlier: bool = False) -> Post:
    """`earlier` is for other orders than those that were asked for, which are left as they were."""
    if not who.queued:  # leaving them set play going
        return _line([SAYS["queue_played"].format(who=who.name)])
    lines = SAYS["or_else"].join(order_words(sitting.scene, order) for order in as_tried(list(who.queued)))
    when = "queued_earlier" if earlier else "queued_after" if sitting.encounter.turn_of(who) else "queued"
    return _line(
        [SAYS[when].format(who=who.name, orders=lines)],
        Button(label=SAYS["see_orders"], id=id_of(c.ShowOrders(sitting.id, who.id))),
        Button(label=SAYS["cancel"], id=id_of(c.DropOrder(sitting.id, who.id, f"{QUEUED},"))),
    )


def _line(sentences: list[str], *buttons: Button) -> Post:
    return Post(content=clip(plain(" ".join(sentences)), MAX_CONTENT), rows=[[*buttons]] if buttons else [])


def _deed(scene: Scene, who: Combatant, order: Order) -> str:
    card, target = scene.pack.playable[order.card], target_words(scene, order)
    link = "to" if order.to else "toward" if card.move else "on"
    phrase = SAYS.get(f"does_{order.card}") or SAYS["casts" if isinstance(card, Spell) else "plays"]
    deed = phrase.format(who=who.name, card=card.name, target=target, at=f" {link} {target}" * bool(target))
    return deed + (SAYS["aiming"].format(part=words(order.aim)) if order.aim else "") + TO_SUBDUE * order.subdue + "."


def _menus(sitting: Sitting, who: Combatant) -> list[Button]:
    """The same four as on the prompt."""
    return [
        Button(label="Attack", id=in_turn(c.OpenMenu, sitting, who, ATTACK, 0), style="primary"),
        Button(label="Defend", id=in_turn(c.Do, sitting, who, pick(DEFEND))),
        Button(label="Move", id=in_turn(c.OpenMenu, sitting, who, MOVE, 0)),
        Button(label="Cards", id=in_turn(c.OpenMenu, sitting, who, "", 0)),
    ]
