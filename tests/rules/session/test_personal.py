import dataclasses
import typing
from pathlib import Path

from pydantic import BaseModel

from rules.model.state import Encounter
from rules.session.personal import DESCRIPTIONS, USERS, WORDS
from rules.session.record import Entry

IMPERSONAL = Path(__file__).with_name("impersonal_fields.txt")


def stored_fields():
    """Every field of a log entry or a state that can hold text or a whole number."""
    found, seen = set(), set()

    def holds_plain_values(hint):
        if isinstance(hint, type) and (issubclass(hint, BaseModel) or dataclasses.is_dataclass(hint)):
            if hint not in seen:
                seen.add(hint)
                if issubclass(hint, BaseModel):
                    hints = {name: field.annotation for name, field in hint.model_fields.items()}
                else:
                    hints = typing.get_type_hints(hint)
                found.update([(hint, name) for name, each in hints.items() if holds_plain_values(each)])
            return False
        if typing.get_origin(hint) is typing.Literal:
            return False
        return hint in (str, int) or any(list(map(holds_plain_values, typing.get_args(hint))))

    holds_plain_values(Entry), holds_plain_values(Encounter)
    return found


def personal_fields():
    return {(kind, name) for table in (WORDS, DESCRIPTIONS, USERS) for kind, names in table.items() for name in names}


def test_every_stored_field_is_known_to_be_personal_or_not():
    lines = map(str.split, IMPERSONAL.read_text().splitlines())
    impersonal = {(kind, name) for kind, *names in lines for name in names}
    undecided = {(kind.__name__, name) for kind, name in stored_fields() - personal_fields()} - impersonal
    assert not undecided, (
        f"Put prose or a user's id in rules/session/personal.py, and anything else in {IMPERSONAL.name}"
    )
    assert personal_fields() <= stored_fields()
