"""The text of a button's id, and reading it back."""

import pytest

from bot.framework.messages import ids


class Bare(ids.ComponentId, verb="bare"): ...


class Paged(ids.ComponentId, verb="paged"):
    page: int = 0


@pytest.mark.parametrize(("component", "text"), [(Bare(), "fw:bare"), (Paged(), "fw:paged"), (Paged(2), "fw:paged:2")])
def test_an_id_needs_no_field(component, text):
    assert ids.id_of(component) == text
    assert ids.read(type(component), text.split(":")[2:]) == component
