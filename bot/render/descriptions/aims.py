"""Aims as menus and suggestions offer them: by name, and by what they are for. Nothing here is escaped."""

from bot.render.wording import MENU_WORDS
from rules.combat.aim_names import aim_words, brief_name, exact_names
from rules.combat.aims import loosened
from rules.flow.order_choices import aimed_at
from rules.model.order import Order
from rules.model.scene import Scene
from rules.model.state import Combatant
from rules.odds.aims import AimGuide


def purpose_text(guide: AimGuide, aim: str, most: int = 2) -> str:
    return ", ".join(each.threat or MENU_WORDS[f"for_{each.kind}"] for each in guide.purposes(aim)[:most])


def aim_suggestions(scene: Scene, who: Combatant, card: str, targets: list[Combatant]) -> list[tuple[str, str]]:
    """Return the name and purpose of every aim at these targets, the shortlist first."""
    guides, found = _guides(scene, who, card, targets), dict[str, str]()
    for guide in guides:
        for aim in guide.shortlist:
            found.setdefault(brief_name(scene, guide.target, aim), purpose_text(guide, aim))
    for guide in guides:
        names = exact_names(scene.pack, scene.plan(guide.target))
        for aim in guide.aims:
            found.setdefault(names[aim], purpose_text(guide, aim))
    return list(found.items())


def order_aims(scene: Scene, who: Combatant, order: Order) -> dict[str, tuple[str, str]]:
    """Return the aims for an order's menu, each with its name and purpose. The first of them fit any foe."""
    guides, found = _guides(scene, who, order.card, aimed_at(scene, who, order)), dict[str, tuple[str, str]]()
    offered = [(guide, aim) for guide in guides for aim in guide.shortlist]
    offered += [(guide, aim) for guide in guides for aim in guide.others]
    for guide, aim in offered:
        loose = loosened(scene, guide.target, aim)
        found.setdefault(loose, (aim_words(scene, loose, guide.target), purpose_text(guide, aim)))
    return found


def _guides(scene: Scene, who: Combatant, card: str, targets: list[Combatant]) -> list[AimGuide]:
    attack = scene.pack.playable[card].attack
    return [AimGuide(scene, who, each, attack, blind=each.hidden) for each in targets] if attack else []
