"""A message as plain data, so that it can wait in the database until it is delivered."""

from typing import Literal, NamedTuple

from pydantic import BaseModel, Field

from bot.framework.messages.pictures import Picture, Portrait

MAX_CONTENT = 2000
MAX_TITLE = 256
MAX_DESCRIPTION = 4096
MAX_EMBED_TOTAL = 6000
MAX_EMBEDS = 10
MAX_FILES = 10
MAX_OPTIONS = 25
MAX_LABEL = 80
MAX_OPTION_TEXT = 100


class Said(NamedTuple):
    """One page of the words of a step's event. `checksum` is of the whole passage."""

    event: int
    page: int
    checksum: str


class Gap(NamedTuple):
    """A place for the words of a step's event: ahead of the line that starts `at` this index of a description."""

    event: int
    at: int


class Embed(BaseModel):
    author: str = ""  # a name above it, which Discord shows as typed
    title: str = ""
    description: str = ""
    footer: str = ""
    colour: int | None = None
    image: Picture | None = None
    thumbnail: Picture | Portrait | None = None
    said: Said | None = None  # if it is a person's words in a step's post
    gaps: list[Gap] = Field(default_factory=list)


class Button(BaseModel):
    label: str
    id: str
    style: Literal["primary", "secondary", "success", "danger"] = "secondary"


class Option(BaseModel):
    label: str
    value: str
    description: str = ""


class Menu(BaseModel):
    placeholder: str
    id: str
    options: list[Option]
    most: int = 1  # how many can be chosen at once


class Call(BaseModel):
    """A line that mentions members and asks something of them."""

    users: list[int]
    text: str

    def __str__(self) -> str:
        return f"{' '.join(f'<@{user}>' for user in self.users)}, {self.text}"


class Post(BaseModel):
    """Only the users in `pings` are notified. Labels are clipped when it is sent; other text must fit already."""

    content: str = ""
    pings: list[int] = Field(default_factory=list)  # pydantic would deep-copy a plain default
    embeds: list[Embed] = Field(default_factory=list)
    rows: list[list[Button] | Menu] = Field(default_factory=list)
    then: list["Post"] = Field(default_factory=list)  # the messages that follow it, where one was not enough
    frame: list[Embed] = Field(default_factory=list)  # if an edit has refilled its embeds (see `frames`)
    prompts: bool = False  # whether it says how things stand, which makes earlier prompts out of date
    when_spent: "Post | None" = None  # what it is edited down to once its own prompt is out of date
    # These three are for a `when_spent`. A call stays in it for as long as each later prompt awaits its member.
    calls: list[Call] = Field(default_factory=list)
    awaits: list[int] | None = None  # None once the message has been edited down
    keeps_embeds: bool = False  # an edit leaves the message's embeds and pictures as they are
