"""A refusal, with the button that gets past it."""

from bot.controls.picks import in_turn, pick
from bot.post import MAX_CONTENT, Button, Post
from bot.text import clip, plain
from rules.commands import MOVE, SPRINT, Command, Play
from rules.legality import legal
from rules.refusal import Refusal
from rules.sitting import Sitting


def refusal_post(refusal: Refusal, attempt: tuple[Sitting, Command] | None) -> Post:
    buttons = _ways_forward(refusal, attempt[0], attempt[1]) if attempt and isinstance(attempt[1], Play) else []
    return Post(content=clip(plain(refusal.reason), MAX_CONTENT), rows=[buttons] if buttons else [])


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
            id=in_turn("do", sitting, actor, pick(card, None if target is None else scene.combatants[target])),
            style="primary",
        )
        for label, card, target in offers
        if legal(scene, Play(actor=actor.id, card=card, target=target))
    ]
