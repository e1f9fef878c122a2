"""The id of every button, menu and form: `fw:verb:field:field…`. A handler registers for one with `@component`.

Posted ids must keep working, so a kind keeps its verb and the order of its fields. A new field goes last, with a
default. A menu's `choice` is not in its id, but comes with the press. `menu` only keeps the ids of one message apart.
"""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, dataclass_transform

MAX_ID = 100  # characters; Discord's limit


@dataclass_transform(frozen_default=True)
@dataclass(frozen=True)
class ComponentId:
    """Each subclass is a frozen dataclass, whose fields are `int`, `int | None` or `str`."""

    verb: ClassVar[str]

    def __init_subclass__(cls, verb: str = "") -> None:
        cls.verb = verb
        dataclass(frozen=True)(cls)


class Prompted(ComponentId):
    """On a prompt, and shared by the turns with these ids, which opened together."""

    encounter: int
    first: int
    last: int


class Attack(Prompted, verb="attack"): ...


class Defend(Prompted, verb="defend"): ...


class Move(Prompted, verb="move"): ...


class Cards(Prompted, verb="cards"): ...


class Aid(Prompted, verb="aid"): ...


class Status(Prompted, verb="status"): ...


class ChooseActor(ComponentId, verb="actor"):
    encounter: int
    card: str
    menu: int
    choice: int = 0


class InTurn(ComponentId):
    """Works only until its combatant next acts. `spent` is the actions used when it was offered."""

    encounter: int
    turn: int
    spent: int | None


class ChooseCard(InTurn, verb="card"):
    menu: str
    choice: str = ""


class OpenMenu(InTurn, verb="open"):
    """With no card, the hand."""

    card: str
    page: int


class Aim(InTurn, verb="aim"):
    menu: str
    choice: str = ""


class Do(InTurn, verb="do"):
    """A button has its pick where a menu has its key."""

    pick: str
    choice: str = ""


class Resume(ComponentId, verb="resume"):
    encounter: int
    step: int


class CallDraw(ComponentId, verb="draw"):
    encounter: int
    step: int


class Look(ComponentId, verb="look"):
    encounter: int
    who: int | None
    page: int


class Examine(ComponentId, verb="examine"):
    encounter: int
    menu: int
    choice: str = ""


class SeeAll(ComponentId, verb="see"):
    encounter: int
    page: int


class Why(ComponentId, verb="why"):
    encounter: int
    step: int
    page: int = 0


class Map(ComponentId, verb="map"):
    encounter: int
    who: int | None
    page: int


class Orders(ComponentId, verb="orders"):
    encounter: int


class WhoseOrders(ComponentId, verb="order_whose"):
    encounter: int
    menu: int
    choice: int = 0


class OfOrders(ComponentId):
    encounter: int
    who: int


class ShowOrders(OfOrders, verb="order_show"): ...


class ConfirmOrders(OfOrders, verb="order_confirm"): ...


class NewOrder(OfOrders, verb="order_new"):
    which: str


class OrderStage(OfOrders):
    """One of the menus that build a line for the list `which`."""

    which: str
    menu: int
    choice: str = ""


class OrderCard(OrderStage, verb="order_card"): ...


class OrderDetail(OrderStage, verb="order_draft"): ...


class AddOrder(OrderStage, verb="order_add"): ...


class DropOrder(OfOrders, verb="order_drop"):
    choice: str = ""


class ChooseTactics(OfOrders, verb="order_tactics"):
    choice: str = ""


class Queue(OfOrders, verb="q"):
    """Its verb is short, to leave room in the id for the longest card and location."""

    draft: str


class Again(OfOrders, verb="again"):
    """Queues, for the next turn, the play that has just been made."""

    draft: str


class Write(ComponentId, verb="write"):
    """Opens the text box. With no encounter it is for the channel's own, and with no `who`, for whoever presses."""

    encounter: int | None
    who: int | None


class Written(ComponentId, verb="written"):
    """The text box itself, opened for `who` or for narration. `draft` marks the draft that it showed, if any."""

    encounter: int
    who: int | None
    draft: str


class PostDraft(ComponentId, verb="post_draft"):
    encounter: int
    who: int


class Cues(ComponentId, verb="cues"):
    encounter: int
    page: int


class DropCue(ComponentId, verb="cue_drop"):
    encounter: int
    menu: int
    choice: int = 0


class Attempted(InTurn, verb="attempted"):
    """The text box of an Act that is made from the menu."""


class OfRuling(ComponentId):
    """`draft` is the ruling as the panel has it so far."""

    encounter: int
    turn: int
    draft: str


class Rule(OfRuling, verb="rule"):
    """Opens or redraws the panel. `key` keeps its ids apart, and a menu's `choice` is the new draft."""

    key: str = ""
    choice: str = ""


class Decide(OfRuling, verb="decide"): ...


class NarrateRuling(OfRuling, verb="rule_words"): ...


class RulingWritten(OfRuling, verb="ruled"):
    """The text box itself."""


class Join(ComponentId, verb="join"):
    """Opens a menu of the presser's characters, which is then the same control with a `choice`."""

    encounter: int
    side: int
    menu: int = 0
    choice: str = ""


class AcceptGm(ComponentId, verb="accept"):
    gm: int


class DropGm(ComponentId, verb="accept_drop"):
    menu: int
    choice: int = 0


class Help(ComponentId, verb="help"):
    article: str
    page: int = 0


class Topic(ComponentId, verb="topic"):
    menu: str
    choice: str = ""


class OfDeck(ComponentId):
    """`character` is a digest of the name of one of the presser's own."""

    character: str
    page: int


class AddToDeck(OfDeck, verb="deck_add"):
    menu: int
    choice: str = ""


class TakeFromDeck(OfDeck, verb="deck_take"):
    menu: int
    choice: str = ""


class DeckPage(OfDeck, verb="deck_page"): ...


class Numbered(ComponentId):
    """A button has the `number` of its offer or waiting sheet. A menu's is below 1, and its `choice` has it."""

    number: int
    choice: int = 0


class TakeOffer(Numbered, verb="offer_take"): ...


class DropOffer(Numbered, verb="offer_drop"): ...


class ReadSheet(Numbered, verb="sheet_read"): ...


class Approve(ComponentId, verb="sheet_approve"):
    number: int
    digest: str


class Erase(ComponentId, verb="erase"):
    scope: str


def id_of(component: ComponentId) -> str:
    """Return the text of an id. Fields at the end are left out while they have their defaults."""
    values = [(getattr(component, field.name), field.default) for field in fields(component)]
    while values[-1][0] == values[-1][1]:
        values.pop()
    return ":".join(["fw", component.verb, *("" if value is None else str(value) for value, _ in values)])


def read(kind: type[ComponentId], arguments: list[str]) -> ComponentId:
    """Parse the fields that follow an id's verb."""
    values: list[Any] = [
        text if field.type is str else int(text) if text else None
        for field, text in zip(fields(kind), arguments, strict=False)
    ]
    return kind(*values)
