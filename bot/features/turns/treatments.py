"""The part of a Status page that offers its reader ways to treat the combatant shown, as lines and buttons."""

from bot.features.turns.aid_menu import remedy_terms
from bot.features.turns.effort_menu import effort_buttons, efforts_now
from bot.features.turns.menu_page import BUTTONS_A_ROW, Contents, TurnPage
from bot.framework.messages.codecs import encode_play, encode_prepared
from bot.framework.messages.post import Button
from bot.framework.messages.text import plain
from bot.render.describe import amount_text
from bot.render.descriptions.offers import effort_button, noted
from bot.render.descriptions.prognosis import phrase
from bot.render.wording import without_markdown
from rules.combat.cards import forced_duds
from rules.model.state import Combatant
from rules.odds.prognosis import Treatment, treatments
from rules.session.authority import own_combatants
from rules.session.session import Caller, Session


def treatment_contents(session: Session, caller: Caller, patient: Combatant) -> Contents:
    """Offer only what the caller can play or queue now, on one row of buttons."""
    encounter = session.encounter
    own = [who for who in own_combatants(encounter, caller) if who.owner is not None or encounter.turn_of(who)]
    if encounter.phase != "running" or not patient.present or patient.role == "object":
        return Contents()
    contents = Contents()
    if patient in own and (efforts := efforts_now(session.scene, patient)):
        contents.shortcuts = effort_buttons(session, patient, efforts)[:2]
        if len(contents.shortcuts) < len(efforts):
            contents.shortcuts.append(effort_button(session, [patient]))
    friends = [who for who in own if who.fights and (who.side == patient.side or patient.role)]
    helper = min(friends, key=lambda who: (not encounter.turn_of(who), who is not patient), default=None)
    if helper and not (encounter.turn_of(helper) and (encounter.paused or encounter.attempt)):
        _add_treatments(TurnPage(session, helper, caller), patient, contents)
    return contents


def _add_treatments(page: TurnPage, patient: Combatant, contents: Contents) -> None:
    scene, helper, patient = page.scene, page.who, page.scene.combatants[patient.id]
    if helper is patient and (duds := forced_duds(scene, helper)):
        name = scene.pack.cards[duds[0]].name
        contents.lines.append(phrase("dud_first", card=plain(name)))
        contents.shortcuts.append(Button(label=f"Play {name}", id=page.play_id(encode_play(duds[0])), style="primary"))
    offered = treatments(scene, helper, patient)[: BUTTONS_A_ROW - len(contents.shortcuts)]
    for each in offered:
        name = each.play.card.name
        terms = noted(_benefit(page, each), remedy_terms(page, patient, each.play, sure=""))
        contents.lines.append(plain(f"↳ {name}: {terms}"))
        label = ("Queue " if page.ahead else "") + name + ("" if helper is patient else f": {patient.name}")
        contents.shortcuts.append(Button(label=label, id=page.play_id(encode_prepared(each.play))))
    if offered:
        contents.shortcuts[0].style = "primary"


def _benefit(page: TurnPage, treatment: Treatment) -> str:
    pack, benefit = page.scene.pack, treatment.benefit
    if benefit == "ends":
        return phrase(benefit, condition=pack.conditions[treatment.subject].name)
    if benefit == "sheds":
        return phrase(benefit, dud=pack.cards[treatment.subject].name)
    if benefit == "eases":
        changes = ((pack.resources[name], amount) for name, amount in treatment.changes)
        return ", ".join(
            f"{gauge.name.lower()} {'+' if amount > 0 else '−'}{without_markdown(amount_text(gauge, abs(amount)))}"
            for gauge, amount in changes
        )
    return phrase(benefit)
