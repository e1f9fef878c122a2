"""The Aid menu: the most urgent patient first, and for each the surest remedy first."""

from bot.features.turns.menu_page import Contents, TurnPage
from bot.features.turns.move_menus import toward_option
from bot.features.turns.target_menus import QUICK_TARGETS, target_contents
from bot.framework.messages import ids
from bot.framework.messages.codecs import encode_prepared
from bot.framework.messages.post import Button, Option
from bot.framework.messages.text import plain
from bot.render.describe import counted, state_text
from bot.render.descriptions.offers import closing_label, noted, relation_tag, risk
from bot.render.descriptions.terrain import spot
from rules.combat.choosing import choices
from rules.combat.choosing.intent import remedies
from rules.combat.choosing.legality import Prepared
from rules.content.definitions import Spell
from rules.model.commands import FIRST_AID, STABILISE
from rules.model.state import Combatant
from rules.odds.branches import chance_of

QUICK_REMEDIES = 3  # for each patient; any more go in the menu


def aid_contents(page: TurnPage, text: str) -> Contents:
    scene, who = page.scene, page.who
    hurt = choices.by_urgency(scene, choices.candidates(scene, who, FIRST_AID))
    hurt.sort(key=lambda each: each.side != who.side)
    ways = {each.id: _best_first(page, each) for each in hurt}
    quick = [each for each in hurt if each.side == who.side and ways[each.id]][:QUICK_TARGETS]
    if not quick:
        return target_contents(page, FIRST_AID, text)
    contents, more = Contents(), []
    for patient in hurt:
        heading = f"**{plain(patient.name)}:** {plain(state_text(scene, patient))}"
        if patient.side == who.side and not ways[patient.id]:
            contents.lines.append(f"{heading}, out of reach")
            for way in choices.closing_in(scene, who, FIRST_AID, patient)[:1]:
                more.append(toward_option(page, closing_label(scene, FIRST_AID, patient, way), patient, way))
        elif patient in quick:
            contents.lines.append(heading)
        for place, way in enumerate(ways[patient.id]):
            label, terms = f"{way.card.name}: {patient.name}", remedy_terms(page, patient, way)
            if patient in quick and place < QUICK_REMEDIES:
                contents.lines.append(plain(f"↳ {way.card.name}: {terms}"))
                button = Button(label=label, id=page.play_id(encode_prepared(way)))
                contents.shortcuts.append(button)
            else:
                label += "" if patient.side == who.side else relation_tag(scene, who, patient) or " (FOE)"
                more.append(Option(label=label, value=encode_prepared(way), description=terms))
    contents.shortcuts[0].style = "primary"
    contents.menus = page.menus(ids.Do, "t", "Someone else, or another remedy…", more)
    return contents


def _best_first(page: TurnPage, patient: Combatant) -> list[Prepared]:
    def rank(way: Prepared) -> tuple[float, bool]:
        chance = chance_of(page.scene, page.who, way.play.card, patient)
        return -(1 if chance is None else chance), _ends_the_turn(page, way)

    # First aid does all that Stabilise does.
    return sorted((way for way in remedies(page.scene, page.who, patient) if way.play.card != STABILISE), key=rank)


def _actions(way: Prepared) -> int:
    return 2 if way.approach else 1


def _ends_the_turn(page: TurnPage, way: Prepared) -> bool:
    return "quick" not in way.card.tags or _actions(way) >= page.scene.actions_left(page.who)


def remedy_terms(page: TurnPage, patient: Combatant, way: Prepared, sure: str = "sure, no check") -> str:
    """Word a remedy's chance, and all that it costs."""
    card, carried = way.card, page.who.kit.count(way.play.card)
    return noted(
        page.outlook(patient).success(way.play.card) or sure,
        "ends the turn" if _ends_the_turn(page, way) else counted(_actions(way), "action"),
        f"uses 1 of {carried}" if carried else "",
        f"strain {card.strain:g}" if isinstance(card, Spell) and card.strain else "",
        risk(page.scene, way),
        f"moves to {spot(page.scene, way.ends_on)}" if way.ends_on else "",
    )
