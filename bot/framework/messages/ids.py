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


def id_of(component: ComponentId) -> str:
    """Return the text of an id. Fields at the end are left out while they have their defaults."""
    values = [(getattr(component, field.name), field.default) for field in fields(component)]
    while values and values[-1][0] == values[-1][1]:
        values.pop()
    return ":".join(["fw", component.verb, *("" if value is None else str(value) for value, _ in values)])


def read(kind: type[ComponentId], arguments: list[str]) -> ComponentId:
    """Parse the fields that follow an id's verb."""
    values: list[Any] = [
        text if field.type is str else int(text) if text else None
        for field, text in zip(fields(kind), arguments, strict=False)
    ]
    return kind(*values)


class InEncounter(ComponentId):
    encounter: int


# Turns
class Prompted(InEncounter):
    """A button on a prompt, shared by the turns from `first` to `last`, which opened together."""

    first: int
    last: int


class Attack(Prompted, verb="attack"): ...


class Defend(Prompted, verb="defend"): ...


class Move(Prompted, verb="move"): ...


class Cards(Prompted, verb="cards"): ...


class Aid(Prompted, verb="aid"): ...


class MyTurn(ComponentId, verb="turn"):
    """Opens whatever the presser can do now. It names no turn or encounter, so it is never out of date."""


class ChooseActor(InEncounter, verb="actor"):
    card: str
    menu: int
    choice: int = 0


class InTurn(InEncounter):
    """A button or menu that works until its combatant next acts. `spent` is the actions used when it was shown.

    A `turn` below 0 is yet to come (see `codecs.coming_turn`), and what is chosen for it is queued.
    """

    turn: int
    spent: int | None


class ChooseCard(InTurn, verb="card"):
    menu: str
    choice: str = ""


class OpenMenu(InTurn, verb="open"):
    """Opens a card's menu, or with no card the hand."""

    card: str
    page: int


class Aim(InTurn, verb="aim"):
    menu: str
    choice: str = ""


class Do(InTurn, verb="do"):
    """Makes an encoded play. A button has it in `play`. A menu has it in `choice`, and `play` keeps ids apart."""

    play: str
    choice: str = ""


class DoAnyway(InTurn, verb="anyway"):
    """Confirms a play that harms a friend. What does not fit in `play` is in a menu's `choice`."""

    play: str
    choice: str = ""


class Attempted(InTurn, verb="attempted"):
    """The form of an Act that is made from the menu."""


class Efforts(InEncounter, verb="efforts"):
    """Opens the efforts of someone who is down. With no `who`, they are the presser's, or chosen from a menu."""

    who: int | None
    menu: int = 0
    choice: str = ""


class MakeEffort(InEncounter, verb="effort"):
    """Makes an encoded effort, which belongs to no turn. `play` and `choice` are as for `Do`."""

    who: int
    play: str
    choice: str = ""


class Resume(InEncounter, verb="resume"):
    step: int
    waves: str = ""  # the answer, once the last foe has fallen


class CallDraw(InEncounter, verb="draw"):
    step: int


# Looking at the fight
class Status(Prompted, verb="status"): ...


class Look(InEncounter, verb="look"):
    """Opens a page of one combatant's status, or with no `who`, of everyone's."""

    who: int | None
    page: int


class Examine(InEncounter, verb="examine"):
    """The menu that chooses whose status to see."""

    menu: int
    choice: str = ""


class Why(InEncounter, verb="why"):
    step: int
    page: int = 0


class Map(InEncounter, verb="map"):
    who: int | None
    page: int


class WholeMap(Map, verb="whole_map"): ...


# Orders
class Orders(InEncounter, verb="orders"): ...


class WhoseOrders(InEncounter, verb="order_whose"):
    menu: int
    choice: int = 0


class OfOrders(InEncounter):
    who: int


class ShowOrders(OfOrders, verb="order_show"): ...


class ConfirmOrders(OfOrders, verb="order_confirm"): ...


class NewOrder(OfOrders, verb="order_new"):
    which: str


class OrderStage(OfOrders):
    """One of the menus that build a line for the list `which`: its card, its target or aim, and its condition."""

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
    """Queues a play that was sent out of turn. The verb is short, to leave room for the longest card and location."""

    order: str


class OrderAnyway(OfOrders, verb="order_ok"):
    """Confirms lines that harm a friend. What does not fit in `lines` is in a menu's `choice`."""

    lines: str
    choice: str = ""


class Again(OfOrders, verb="again"):
    """Queues, for the next turn, the play that has just been made."""

    order: str


# Roleplay
class Write(ComponentId, verb="write"):
    """Opens the writing form. With no encounter it uses the channel's, and with no `who`, whoever presses."""

    encounter: int | None
    who: int | None


class Written(InEncounter, verb="written"):
    """The writing form, for `who` or for narration. `draft` is the checksum of the draft that it showed, if any."""

    who: int | None
    draft: str


class PostDraft(InEncounter, verb="post_draft"):
    who: int


class OfPost(InEncounter):
    """Concerns the words in a step's post, even one of an earlier encounter. An event is named by its index."""

    step: int


class Describe(OfPost, verb="describe"):
    who: int


class WordsMenu(OfPost):
    """Picks an event: a menu by what is chosen, and a button by a `choice` that is in its id."""

    menu: int
    choice: int = 0


class EditWords(WordsMenu, verb="words_edit"): ...


class RemoveWords(WordsMenu, verb="words_remove"): ...


class Reworded(OfPost, verb="reworded"):
    """The form for posted words. `seen` is the checksum of those that were there when it opened."""

    event: int
    seen: str


# Rulings
class OfRuling(InEncounter):
    """A part of the GM's ruling panel. `draft` encodes what they have chosen so far."""

    turn: int
    draft: str


class Rule(OfRuling, verb="rule"):
    """Opens or redraws the panel. `key` keeps its ids apart, and a menu's `choice` is the new draft."""

    key: str = ""
    choice: str = ""


class Decide(OfRuling, verb="decide"): ...


class NarrateRuling(OfRuling, verb="rule_words"):
    """Opens the form for a ruling's words and square."""


class RulingWritten(OfRuling, verb="ruled"):
    """The form for a ruling's words and square."""


# The GM's desk
class Desk(InEncounter, verb="desk"):
    """Opens a page of the desk, by default its front page."""

    page: str = ""


class DeskChoose(InEncounter, verb="desk_who"):
    """The desk's list of combatants. A `choice` is one of them or, below 0, where more of the list begins."""

    choice: int = 0


class OfAction(InEncounter):
    """Names one of the desk's actions, the combatant that it is for, and the step at which it was offered."""

    action: str
    who: int | None
    step: int


class DeskOpen(OfAction, verb="desk_open"):
    """Opens an action's form or asks its question. An action with neither is carried out."""


class DeskDo(OfAction, verb="desk_do"):
    """An action's form, or the yes to its question."""


class DeskSettle(InEncounter, verb="desk_settle"):
    request: int
    admit: int


class DeskDrop(InEncounter, verb="desk_drop"):
    menu: int
    choice: int = 0


# A GM's tools
class SeeAll(InEncounter, verb="see"):
    """Opens a page of the GM's view of all numbers and hands."""

    page: int


class Cues(InEncounter, verb="cues"):
    page: int


class Simulate(InEncounter, verb="simulate"):
    party: str
    fights: int


class DropCue(InEncounter, verb="cue_drop"):
    menu: int
    choice: int = 0


# Joining an encounter
class Join(InEncounter, verb="join"):
    """The Join button. It opens a menu of the presser's characters, which has this id too, with a `choice`."""

    side: int
    menu: int = 0
    choice: str = ""


class MakeOne(InEncounter, verb="join_make"):
    """Opens the form for a new character, with whom the presser then joins."""

    side: int


class SendCharacter(InEncounter, verb="join_made"):
    side: int


class LayOut(InEncounter, verb="lay_out"):
    """The menu of ready-made and saved encounters."""

    choice: str = ""


class Presets(InEncounter, verb="presets"):
    page: int


class KeepEmpty(InEncounter, verb="keep_empty"): ...


class Loot(InEncounter, verb="loot"):
    """Opens what the winners can take, for the presser's own character unless it says `who`."""

    who: int | None = None
    page: int = 0


class TakeLoot(InEncounter, verb="loot_take"):
    who: int
    gives: int
    menu: int
    choice: str = ""


class UndoChange(ComponentId, verb="change_undo"):
    """Takes back a GM's change between fights."""

    change: int


class Admit(ComponentId, verb="join_admit"):
    request: int


class TurnAway(ComponentId, verb="join_refuse"):
    request: int


class ChooseFightToEnd(ComponentId, verb="end_which"):
    choice: int = 0


class EndFight(InEncounter, verb="end"): ...


class AcceptGm(ComponentId, verb="accept"):
    gm: int


class DropGm(ComponentId, verb="accept_drop"):
    menu: int
    choice: int = 0


# Characters
class OfDeck(ComponentId):
    """A part of the deck editor. `character` is a digest of the name of one of the presser's characters."""

    character: str
    page: int


class DeckPage(OfDeck, verb="deck_page"): ...


class DeckMenu(OfDeck):
    menu: int
    choice: str = ""


class AddToDeck(DeckMenu, verb="deck_add"): ...


class TakeFromDeck(DeckMenu, verb="deck_take"): ...


class Numbered(ComponentId):
    """Picks an offered character or a waiting sheet: a button by `number`, a menu (`number` below 1) by `choice`."""

    number: int
    choice: int = 0


class TakeOffer(Numbered, verb="offer_take"): ...


class DropOffer(Numbered, verb="offer_drop"): ...


class SheetChanges(ComponentId, verb="sheet_changes"):
    """Shows whoever presses it what a roster last changed in their characters."""


class ReadSheet(Numbered, verb="sheet_read"): ...


class Approve(ComponentId, verb="sheet_approve"):
    """Approves a waiting sheet. `digest` identifies the version that the GM was shown."""

    number: int
    digest: str


# Help
class Help(ComponentId, verb="help"):
    article: str
    page: int = 0


class Topic(ComponentId, verb="topic"):
    menu: str
    choice: str = ""


# Privacy
class Erase(ComponentId, verb="erase"):
    scope: str
