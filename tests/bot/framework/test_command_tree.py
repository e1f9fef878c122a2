"""The whole command tree, as it is sent to Discord."""

import re

from discord import AppCommandOptionType, AppCommandType

from bot.features import load_features
from bot.features.help.command_text import leaves
from bot.framework.messages import ids
from bot.framework.router import HANDLERS

# Options that take prose, a new name, a number or map squares. Any other text option names something that exists.
FREE_TEXT = {
    "say",
    "text",
    "reason",
    "description",
    "title",
    "name",
    "dice",
    "value",
    "at",
    "walls",
    "squares",
    "muster",
    "room",
    "clear",
}


def nodes(payload):
    yield payload
    for option in payload.get("options", []):
        yield from nodes(option)


async def test_every_command_is_within_discords_limits_and_explains_itself(table):
    tree = table.bot.tree
    assert 0 < len(tree.get_commands()) <= 100
    for command in tree.get_commands(type=AppCommandType.chat_input):
        size = 0
        for node in nodes(command.to_dict(tree)):
            where, choices = f"/{command.name}: {node['name']}", node.get("choices", [])
            assert re.fullmatch(r"[-_a-z0-9]{1,32}", node["name"]), where
            # discord.py puts "…" for a missing description, and cuts a long one short with it.
            assert 0 < len(node["description"]) <= 100 and not node["description"].endswith("…"), where
            assert len(node.get("options", [])) <= 25 and len(choices) <= 25, where
            texts = [str(choice[key]) for choice in choices for key in ("name", "value")]
            assert all(0 < len(text) <= 100 for text in texts), where
            size += len(node["name"]) + len(node["description"]) + sum(map(len, texts))
        assert size <= 8000, command.name

    unaided = [
        f"/{command.qualified_name}: {option.display_name}"
        for command in leaves(load_features())
        for option in command.parameters
        if option.type is AppCommandOptionType.string
        and not (option.autocomplete or option.choices or option.display_name in FREE_TEXT)
    ]
    assert unaided == []


def test_every_option_for_free_text_states_its_length():
    unbounded = [
        f"/{command.qualified_name}: {option.display_name}"
        for command in leaves(load_features())
        for option in command.parameters
        if option.type is AppCommandOptionType.string
        and not (option.autocomplete or option.choices or option.max_value)
    ]
    assert unbounded == []


def test_every_kind_of_id_has_a_verb_of_its_own_and_a_handler():
    load_features()
    kinds = [each for each in vars(ids).values() if isinstance(each, type) and getattr(each, "verb", "")]
    assert len(kinds) > 50
    assert {each.verb: each for each in kinds} == {verb: kind for verb, (kind, _) in HANDLERS.items()}
    assert len({each.verb for each in kinds}) == len(kinds)
