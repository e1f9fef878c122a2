"""People's own words, in embeds of their own, so that they cannot restyle or imitate a result."""

from bot.basics.prose import prose_pages
from bot.post import MAX_DESCRIPTION, Embed
from bot.present.portraits import portrait_of
from bot.present.wording import WORDING
from rules.model.state import Combatant
from rules.table.sitting import Sitting

SPEECH, NARRATION = 0xE8DCC0, 0x9B59B6  # colours that no result has


def speech_embeds(sitting: Sitting, who: Combatant | None, text: str) -> list[Embed]:
    """Return the embeds for a character's words, or for the GM's narration if `who` is None."""
    author, colour = (who.name, SPEECH) if who else (WORDING.narrator, NARRATION)
    embeds = [Embed(author=author, description=page, colour=colour) for page in prose_pages(text, MAX_DESCRIPTION)]
    if who and embeds:
        # Not the author's icon, which is too small for a face, and which the local table cannot show from a file.
        embeds[0].thumbnail = portrait_of(sitting.encounter, who)
    return embeds
