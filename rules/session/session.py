"""An encounter in its channel, who is asking, and one step of its history."""

from dataclasses import dataclass, field
from functools import cached_property

from pydantic import BaseModel

from rules.content.pack import Pack
from rules.model.commands import Command
from rules.model.events import Event
from rules.model.scene import Scene
from rules.model.state import Encounter
from rules.session.clock import Clock


@dataclass(frozen=True)
class Caller:
    """Who gives a command. `user` is None for the bot. A manager is a GM of every encounter in their server.

    `accepted_by` has the players who have accepted them as GM. It is filled in only for commands that need consent.
    """

    user: int | None
    manager: bool = False
    accepted_by: frozenset[int] = frozenset()
    admitted: bool = False  # a GM has invited them, or granted their request to join
    asked: frozenset[int] | None = None  # if a request is being granted, the GMs at the time that it was made

    def accepts_by_joining(self, gm: int) -> bool:
        return self.asked is None or gm in self.asked


THE_BOT = Caller(None, manager=True)


@dataclass(frozen=True)
class Session:
    id: int
    guild: int
    channel: int
    step: int  # the number of the latest step, from 1; never used again
    pack: Pack
    encounter: Encounter
    clock: Clock = field(default_factory=Clock)
    unwilling: frozenset[int] = frozenset()  # members who did not choose it, or left, and get no ping; kept by undo

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.pack, self.encounter)


@dataclass(frozen=True)
class Step:
    """The unit of commit. `request` is the id that makes it count once, and `at` is in Unix seconds."""

    before: Session | None
    after: Session
    command: Command
    caller: Caller
    events: list[Event]
    request: int | None
    at: float
    undoes: int | None = None  # the number of the step that it takes back
    post: BaseModel | None = None  # its public message, which the store saves as JSON
