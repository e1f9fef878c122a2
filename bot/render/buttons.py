"""The Join, My turn and GM buttons, for messages that have no turn prompt, such as the tracker."""

from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Menu
from bot.render.wording import MENU_WORDS
from rules.flow.lineup import sides_of
from rules.model.commands import PLAYERS
from rules.model.state import Encounter
from rules.session.session import Session

TURN_BUTTON = Button(label=MENU_WORDS["my_turn"], id=id_of(ids.MyTurn()))


def desk_button(encounter: int) -> Button:
    return Button(label="GM", id=id_of(ids.Desk(encounter)))


def turn_is_open(encounter: Encounter) -> bool:
    return encounter.phase == "running" and bool(encounter.turns) and not (encounter.paused or encounter.attempt)


def turn_rows(encounter: Encounter) -> list[list[Button] | Menu]:
    """Return a row with the button, or no row if nobody can take a turn now."""
    return [[TURN_BUTTON]] if turn_is_open(encounter) else []


def join_buttons(session: Session) -> list[Button]:
    """Return the Join button, or none if the party is not open to all."""
    if session.encounter.phase != "setup" or session.encounter.private:
        return []
    party = sides_of(session.scene).index(PLAYERS)
    return [Button(label="Join", id=id_of(ids.Join(session.id, party)), style="primary")]
