"""Keeps one copy of equal parts while a pack is validated. Without this, a pack of 2.5 MB can take 200 MB of memory."""

import sys
from collections.abc import Hashable, Iterable
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, ValidationInfo

from rules.util.terms import Data

T = TypeVar("T")

_BYTES_OF_A_MODEL = 96  # beside its `__dict__`


@cache
def _fields_of(model: type[Data]) -> tuple[tuple[str, ...], set[str]]:
    return tuple(model.model_fields), set(model.model_fields)


class Parts:
    """The models, lists and tables met so far. Pass one to pydantic as the `context` of a validation."""

    def __init__(self, known: "Parts | None" = None) -> None:
        self._kept: dict[Hashable, Any] = dict(known._kept) if known else {}
        self.weight = 0  # roughly the bytes of the parts that were not known

    def share(self, value: Any) -> Any:
        """Return the part that equals this value. If there is none, the value becomes it."""
        kind: Any = type(value)
        places: Iterable[Any]
        if kind is list:
            inside, places = value, range(len(value))
        elif kind is dict:
            inside, places = value, value
        elif isinstance(value, Data):
            inside, (places, all_set) = value.__dict__, _fields_of(kind)
            object.__setattr__(value, "__pydantic_fields_set__", all_set)  # its own set is larger than the model
            for cached in inside.keys() - all_set:  # a validator may have cached parts from before they were shared
                del inside[cached]
        else:
            return value
        key: list[Any] = [kind, *places] if kind is dict else [kind]
        for place in places:
            if (part := inside[place]) is None or type(part) in (str, int, float, bool, tuple):
                key += (part,) if inside is not value else (part, type(part))  # in a list, 1 is not 1.0
            else:
                inside[place] = part = self.share(part)
                key.append((id(part),))
        if (kept := self._kept.setdefault(tuple(key), value)) is value:
            self.weight += sys.getsizeof(inside) + sum(len(part) for part in key if type(part) is str)
            self.weight += 0 if inside is value else _BYTES_OF_A_MODEL
        return kept


def _share(entry: Any, info: ValidationInfo) -> Any:
    return info.context.share(entry) if isinstance(info.context, Parts) else entry


Shared = Annotated[T, AfterValidator(_share)]
