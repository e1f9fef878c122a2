"""People's own words, in embeds of their own, so that they cannot restyle or imitate a result."""

from bot.db.portraits import CHARACTER, CREATURE
from bot.framework.messages.frames import checksum
from bot.framework.messages.pictures import Portrait
from bot.framework.messages.post import MAX_DESCRIPTION, Embed, Said
from bot.framework.messages.prose import prose_pages
from bot.render.wording import WORDING
from rules.model.state import Combatant, Encounter
from rules.session.rewording import Place
from rules.session.session import Session
from rules.util.names import fold

SPEECH, NARRATION = 0xE8DCC0, 0x9B59B6  # colours that no result has


def speech_embeds(session: Session, who: Combatant | None, text: str) -> list[Embed]:
    """Return the embeds for a character's words, or for the GM's narration if `who` is None."""
    author, colour = (who.name, SPEECH) if who else (WORDING.narrator, NARRATION)
    embeds = [Embed(author=author, description=page, colour=colour) for page in prose_pages(text, MAX_DESCRIPTION)]
    if who and embeds:
        # Not the author's icon, which is too small for a face, and which the local table cannot show from a file.
        embeds[0].thumbnail = portrait_of(session.encounter, who)
    return embeds


def passage_embeds(session: Session, place: Place) -> list[Embed]:
    """Return the embeds for the words of a step's event, marked so that an edit can replace them."""
    who = None if place.who is None else session.encounter.combatants[place.who]
    embeds = speech_embeds(session, who, place.text)
    for page, embed in enumerate(embeds):
        embed.said = Said(place.event, page, checksum(place.text))
    return embeds


def portrait_of(encounter: Encounter, who: Combatant) -> Portrait:
    if who.likeness:
        return Portrait(owner=who.likeness.owner, key=who.likeness.key)
    # They came from a pack's encounter, or joined under a release that had no portraits, so only the name tells.
    owner, kind = (encounter.gms[0], CREATURE) if who.keeper is None else (who.keeper, CHARACTER)
    return Portrait(owner=owner, key=kind + fold(who.sheet.name))
