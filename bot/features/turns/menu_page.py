"""What the private menus of a turn share: their heading, their ids, their odds, and fitting five rows."""

from dataclasses import dataclass, field

from bot.features.turns.odds import Outlook
from bot.framework.messages import ids
from bot.framework.messages.codecs import encode_play, turn_id_of
from bot.framework.messages.pictures import MapPicture
from bot.framework.messages.post import MAX_DESCRIPTION, Button, Embed, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.render import layout
from bot.render.describe import counted
from rules.combat.cards import forced_duds
from rules.combat.conditions import remove_condition
from rules.combat.fight import Fight
from rules.model.commands import PASS
from rules.model.state import Combatant
from rules.session.session import Caller, Session
from rules.util.dice import Dice
from rules.util.grid import square_name
from rules.util.names import listing

MAX_ROWS = 5
BUTTONS_A_ROW = 5
MAX_ASIDES = 2  # the last row has up to three buttons of its own


@dataclass
class Contents:
    lines: list[str] = field(default_factory=list)
    shortcuts: list[Button] = field(default_factory=list)
    menus: list[Menu] = field(default_factory=list)
    aims: list[Button] = field(default_factory=list)  # a row beneath the shortcuts
    asides: list[Button] = field(default_factory=list)  # at the start of the last row
    picture: MapPicture | None = None


class TurnPage:
    """Builds a private menu for one combatant, with the odds that this caller may know."""

    def __init__(self, session: Session, who: Combatant, caller: Caller) -> None:
        self.session, self.scene, self.who, self.caller = session, session.scene, who, caller
        self.ahead = not session.encounter.turn_of(who)  # whether what is chosen will be queued
        self._duds = forced_duds(self.scene, who) if self.ahead else []
        queued = {line.card for line in who.queued} if self.ahead else set()
        ended = [name for name, cards in session.pack.recoveries.items() if not queued.isdisjoint(cards)]
        if self._duds or ended:  # a queued turn deals with these first, so they stand in the way of nothing
            self.scene = Fight(session.pack, session.encounter, Dice(0))
            self.who = self.scene.combatants[who.id]
            self.who.hand = tuple(card for card in who.hand if card not in self._duds)
            for name in ended:
                remove_condition(self.scene, self.who, name)
        self._outlooks: dict[int, Outlook] = {}

    def outlook(self, target: Combatant) -> Outlook:
        if target.id not in self._outlooks:
            self._outlooks[target.id] = Outlook(self.scene, self.caller, self.who, target)
        return self._outlooks[target.id]

    def play_id(self, play: str) -> str:
        """Return the id of a button that makes an encoded play."""
        return turn_id_of(ids.Do, self.session, self.who, play)

    def menu_id(self, card: str = "", page: int = 0) -> str:
        return turn_id_of(ids.OpenMenu, self.session, self.who, card, page)

    def menus(
        self, verb: type[ids.Do | ids.Aim | ids.ChooseCard], key: str, placeholder: str, options: list[Option]
    ) -> list[Menu]:
        """Split options into menus. Discord wants each value once, so of two with the same play the first stays."""
        first: dict[str, Option] = {}
        distinct = [option for option in options if first.setdefault(option.value, option) is option]
        return layout.menus(
            placeholder, distinct, lambda start: turn_id_of(verb, self.session, self.who, f"{key}{start}")
        )

    def actions_left(self) -> str:
        left = self.scene.actions_left(self.who)
        return f"{counted(left, 'action')} left" + (", so anything ends the turn" if left == 1 else "")

    def notice(self) -> str:
        """Say, out of turn, that the choice will be queued."""
        if not self.ahead:
            return ""
        duds = listing(self.scene.pack.cards[card].name for card in self._duds)
        first = f" {plain(duds)} must be played first." if duds else ""
        return f"It is not {plain(self.who.name)}'s turn, so your choice is **queued** for the next one.{first}"

    def embed(self, lines: list[str]) -> Embed:
        heading = f"**{plain(self.who.name)}** at {square_name(self.who.at)} · {self.actions_left()}"
        return Embed(description="\n".join(layout.cut([heading, *lines], MAX_DESCRIPTION, "… and more. See /odds.")))

    def post(self, card: str, contents: Contents, page: int = 0, embed: Embed | None = None) -> Post:
        """Lay out the shortcuts, as many of the menus as fit below them, and a last row of navigation."""
        shortcuts = contents.shortcuts
        top = [shortcuts[start : start + BUTTONS_A_ROW] for start in range(0, len(shortcuts), BUTTONS_A_ROW)]
        if contents.aims:
            top.append(contents.aims)
        room = MAX_ROWS - len(top) - 1
        pages = max(0, len(contents.menus) - 1) // room + 1
        page = min(page, pages - 1)
        following = (page + 1) % pages
        last_row = contents.asides[:MAX_ASIDES]
        if pages > 1:
            last_row.append(Button(label=f"Go to page {following + 1} of {pages}", id=self.menu_id(card, following)))
        if card:
            last_row.append(Button(label="Cards and other actions", id=self.menu_id()))
        last_row.append(Button(label="End turn", id=self.play_id(encode_play(PASS))))
        rows: list[list[Button] | Menu] = [*top, *contents.menus[page * room :][:room], last_row]
        embed = embed or self.embed(contents.lines)
        embed.image = contents.picture or embed.image
        return Post(content=self.notice(), embeds=[embed], rows=rows)
