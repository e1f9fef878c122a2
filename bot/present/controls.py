"""Every button and menu, as the values in its id: `fw:verb:field:field…`.

Posted ids must keep working, so a control keeps its verb and the order of its fields. A new field goes last, with a
default. A menu's `choice` is not in its id, but comes with the press. `menu` only keeps the ids of one message apart.
"""

from dataclasses import dataclass, fields
from typing import Any, ClassVar, dataclass_transform

from bot.post import control


@dataclass_transform(frozen_default=True)
class _Control:
    """Each subclass is a frozen dataclass, whose fields are `int`, `int | None` or `str`."""

    verb: ClassVar[str]

    def __init_subclass__(cls, verb: str = "") -> None:
        cls.verb = verb
        dataclass(frozen=True)(cls)


class Prompted(_Control):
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


class ChooseActor(_Control, verb="actor"):
    encounter: int
    card: str
    menu: int
    choice: int = 0


class InTurn(_Control):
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


class Resume(_Control, verb="resume"):
    encounter: int
    step: int


class CallDraw(_Control, verb="draw"):
    encounter: int
    step: int


class Look(_Control, verb="look"):
    encounter: int
    who: int | None
    page: int


class Examine(_Control, verb="examine"):
    encounter: int
    menu: int
    choice: str = ""


class SeeAll(_Control, verb="see"):
    encounter: int
    page: int


class Why(_Control, verb="why"):
    encounter: int
    step: int
    page: int = 0


class Map(_Control, verb="map"):
    encounter: int
    who: int | None
    page: int


class Orders(_Control, verb="orders"):
    encounter: int


class WhoseOrders(_Control, verb="order_whose"):
    encounter: int
    menu: int
    choice: int = 0


class OfOrders(_Control):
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


class Write(_Control, verb="write"):
    """Opens the text box. With no encounter it is for the channel's own, and with no `who`, for whoever presses."""

    encounter: int | None
    who: int | None


class Written(_Control, verb="written"):
    """The text box itself, opened for `who` or for narration. `draft` marks the draft that it showed, if any."""

    encounter: int
    who: int | None
    draft: str


class PostDraft(_Control, verb="post_draft"):
    encounter: int
    who: int


class Cues(_Control, verb="cues"):
    encounter: int
    page: int


class DropCue(_Control, verb="cue_drop"):
    encounter: int
    menu: int
    choice: int = 0


class Attempted(InTurn, verb="attempted"):
    """The text box of an Act that is made from the menu."""


class OfRuling(_Control):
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


class Join(_Control, verb="join"):
    """Opens a menu of the presser's characters, which is then the same control with a `choice`."""

    encounter: int
    side: int
    menu: int = 0
    choice: str = ""


class AcceptGm(_Control, verb="accept"):
    gm: int


class DropGm(_Control, verb="accept_drop"):
    menu: int
    choice: int = 0


class Help(_Control, verb="help"):
    article: str
    page: int = 0


class Topic(_Control, verb="topic"):
    menu: str
    choice: str = ""


class OfDeck(_Control):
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


class Numbered(_Control):
    """A button has the `number` of its offer or waiting sheet. A menu's is below 1, and its `choice` has it."""

    number: int
    choice: int = 0


class TakeOffer(Numbered, verb="offer_take"): ...


class DropOffer(Numbered, verb="offer_drop"): ...


class ReadSheet(Numbered, verb="sheet_read"): ...


class Approve(_Control, verb="sheet_approve"):
    number: int
    digest: str


class Erase(_Control, verb="erase"):
    scope: str


Control = (
    Attack | Defend | Move | Cards | Aid | ChooseActor | ChooseCard | OpenMenu | Aim | Do | Resume | CallDraw
    | Status | Look | Examine | SeeAll | Why | Map
    | Orders | WhoseOrders | ShowOrders | ConfirmOrders | NewOrder | OrderCard | OrderDetail | AddOrder | DropOrder
    | ChooseTactics | Queue | Again
    | AddToDeck | TakeFromDeck | DeckPage | TakeOffer | DropOffer | ReadSheet | Approve
    | Write | Written | PostDraft
    | Cues | DropCue | Attempted | Rule | Decide | NarrateRuling | RulingWritten
    | Join | AcceptGm | DropGm
    | Help | Topic | Erase
)  # fmt: skip


def id_of(pressable: Control) -> str:
    """Fields at the end are left out while they have their defaults."""
    values = [(getattr(pressable, field.name), field.default) for field in fields(pressable)]
    while values[-1][0] == values[-1][1]:
        values.pop()
    return control(pressable.verb, *(value for value, _ in values))


def read(kind: type[Control], arguments: tuple[str, ...]) -> Control:
    values: list[Any] = [
        text if field.type is str else int(text) if text else None
        for field, text in zip(fields(kind), arguments, strict=False)
    ]
    return kind(*values)
