"""The Join button of a fight that has not begun."""

from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button
from rules.flow.lineup import sides_of
from rules.model.commands import PLAYERS
from rules.session.session import Session


def join_buttons(session: Session) -> list[Button]:
    """Return the button, or none if the party is not open to all."""
    if session.encounter.phase != "setup" or session.encounter.private:
        return []
    party = sides_of(session.scene).index(PLAYERS)
    return [Button(label="Join", id=id_of(ids.Join(session.id, party)), style="primary")]
