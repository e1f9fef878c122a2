"""What becomes of a chosen play: it is made now, queued for a turn to come, or first asked about."""

from bot.features.orders.lists import adding, agreed
from bot.framework.messages import ids
from bot.framework.messages.codecs import QUEUED, as_order, coming_turn, encode_order, turn_id_of, whose_turn
from bot.framework.router import actor_of, combatant_at, require_encounter
from bot.render.refusals import HarmsFriends
from rules.combat.choosing.intent import friends_harmed
from rules.combat.choosing.legality import prepare, require_standing
from rules.model.commands import Play, SetOrders
from rules.model.order import Order
from rules.model.state import Combatant
from rules.resolver import TURN_OVER, open_turn
from rules.session.authority import require_control
from rules.session.session import Caller, Session
from rules.util.refusal import Refusal


def chooser(session: Session, caller: Caller, pressed: ids.InTurn) -> Combatant:
    """Return whose menu was pressed, unless the turn that it was for has passed, or has opened since."""
    if pressed.turn >= 0:
        return actor_of(session, caller, pressed.encounter, pressed.turn)
    who = combatant_at(require_encounter(session, pressed.encounter), whose_turn(pressed.turn))
    require_control(session.encounter, caller, who)
    if session.encounter.turn_of(who):
        raise Refusal("stale", f"It is {who.name}'s turn now, so nothing was queued. Use the newest message.")
    if session.encounter.phase != "running" or pressed.turn != coming_turn(session, who):
        raise Refusal("stale", TURN_OVER)
    require_standing(session.scene, who)
    return who


def ask_if_harmful(session: Session, play: Play, *, queued: bool = False) -> None:
    """Ask before a play harms a friend. One that would be refused anyway is refused."""
    scene, who = session.scene, session.encounter.combatants[play.actor]
    if not (queued or session.encounter.turn_of(who)) or not (friends := friends_harmed(scene, play)):
        return
    if not queued:
        open_turn(scene, play)
        prepare(scene, play)

    def id_with(text: str) -> str:
        return turn_id_of(ids.DoAnyway, session, who, text)

    raise HarmsFriends(who, scene.pack.playable[play.card].name, friends, id_with, encode_order(as_order(play)))


def queuing(session: Session, who: Combatant, play: Play) -> SetOrders:
    """Queue a play ahead of any line that would end the turn, so that the newest choice counts and none is lost."""

    def place(line: Order) -> int:
        if "quick" in session.pack.playable[line.card].tags:
            return 0
        return 1 if encode_order(line) == encode_order(chosen) else 2

    chosen = agreed(session.scene, who, as_order(play)).model_copy(update={"say": play.say})
    lines = adding(who, QUEUED, chosen).queued or []
    lines.sort(key=place)
    return SetOrders(actor=who.id, queued=lines)
