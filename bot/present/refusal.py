"""A refusal, with the button that gets past it."""

from bot.basics.text import clip, plain
from bot.post import MAX_CONTENT, Button, Embed, Post
from bot.present import controls as c
from bot.present.controls import id_of
from bot.present.drafts import draft
from bot.present.picks import in_turn, pick
from rules.basics.refusal import Refusal
from rules.basics.terms import MAX_PROSE
from rules.model.commands import MOVE, SPRINT, Command, Play
from rules.model.order import Order
from rules.play.legality import legal
from rules.step.order_choices import cards_for
from rules.table.sitting import Sitting


def refusal_post(refusal: Refusal, attempt: tuple[Sitting, Command] | None) -> Post:
    if refusal.kind == "out_of_turn" and attempt and isinstance(attempt[1], Play):
        return _offer_to_queue(refusal, attempt[0], attempt[1])
    buttons = _ways_forward(refusal, attempt[0], attempt[1]) if attempt and isinstance(attempt[1], Play) else []
    return Post(content=clip(plain(refusal.reason), MAX_CONTENT), rows=[buttons] if buttons else [])


def _offer_to_queue(refusal: Refusal, sitting: Sitting, play: Play) -> Post:
    post = Post(content=clip(plain(refusal.reason), MAX_CONTENT - 100))
    if len(play.say) > MAX_PROSE:
        post.content += f" To queue it, shorten your words to {MAX_PROSE:,} characters."
        return post
    if play.say:
        # A footer shows no Markdown, so the button can read the words back as they were typed.
        post.embeds = [Embed(description="Your words:", footer=play.say)]
    if play.stat:
        post.content += " An action with a check cannot be queued."
    elif play.card in cards_for(sitting.scene, sitting.encounter.combatants[play.actor]):
        target = None if sitting.pack.playable[play.card].target == "none" else play.target
        aim = None if target is None else play.aim
        order = Order(card=play.card, target=target, to=play.to, aim=aim, weapon=play.weapon)
        post.rows = [
            [Button(label="Queue it", id=id_of(c.Queue(sitting.id, play.actor, draft(order))), style="primary")]
        ]
    return post


def _ways_forward(refusal: Refusal, sitting: Sitting, play: Play) -> list[Button]:
    scene, actor = sitting.scene, sitting.encounter.combatants[play.actor]
    offers: list[tuple[str, str, int | None]] = []
    if refusal.card:
        offers = [(f"Play {scene.pack.cards[refusal.card].name}", refusal.card, None)]
    elif refusal.target is not None:
        name = scene.combatants[refusal.target].name
        offers = [(f"{scene.pack.cards[card].name} toward {name}", card, refusal.target) for card in (SPRINT, MOVE)]
    return [
        Button(
            label=label,
            id=in_turn(c.Do, sitting, actor, pick(card, None if target is None else scene.combatants[target])),
            style="primary",
        )
        for label, card, target in offers
        if legal(scene, Play(actor=actor.id, card=card, target=target))
    ]
