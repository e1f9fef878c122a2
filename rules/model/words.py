"""Text that remembers who wrote each paragraph, so that a member's words can be deleted wherever they have gone."""

from collections.abc import Iterable
from typing import Annotated, NamedTuple

from pydantic import PlainSerializer, PlainValidator, SerializationInfo, TypeAdapter

BETWEEN = "\n\n"
WITH_AUTHORS = "with authors"  # a context for pydantic's dumps


class Paragraph(NamedTuple):
    """A paragraph and its author, who is None for text that no member wrote, such as a ready-made cue."""

    author: int | None
    text: str


class Words(str):
    """A string with authors. String methods give plain strings, so use this module's functions to change one."""

    paragraphs: tuple[Paragraph, ...]


def from_paragraphs(paragraphs: Iterable[Paragraph]) -> Words:
    kept = tuple(paragraphs)
    words = Words(BETWEEN.join(each.text for each in kept))
    words.paragraphs = kept
    return words


def written_by(author: int | None, text: str) -> Words:
    return from_paragraphs(Paragraph(author, each) for each in text.split(BETWEEN))


def paragraphs_of(text: str) -> tuple[Paragraph, ...]:
    return (text if isinstance(text, Words) else written_by(None, text)).paragraphs


def stripped(text: str) -> Words:
    """Strip the white space from both ends, and keep the authors."""
    kept = list(paragraphs_of(text))
    for end, strip in (0, str.lstrip), (-1, str.rstrip):
        while kept and not kept[end].text.strip():
            del kept[end]
        if kept:
            kept[end] = Paragraph(kept[end].author, strip(kept[end].text))
    return from_paragraphs(kept)


_PARAGRAPHS = TypeAdapter(list[Paragraph])


def _read(stored: object) -> str:
    return stored if isinstance(stored, str) else from_paragraphs(_PARAGRAPHS.validate_python(stored))


def _write(text: str, info: SerializationInfo) -> object:
    return text.paragraphs if info.context == WITH_AUTHORS and isinstance(text, Words) else text


# The type of a field that holds a member's words. In JSON it is a string, or a list of [author, text].
Prose = Annotated[str, PlainValidator(_read, json_schema_input_type=str), PlainSerializer(_write, when_used="json")]
