"""/help: a first turn, and anything in the rules."""

from functools import partial

from discord import app_commands

from bot.basics.text import clip, plain
from bot.commands import suggest
from bot.commands.declare import slash
from bot.controls.help import consult, read
from bot.help.index import Article, look_up
from bot.help.pages import HOME, MAIN_TOPICS, article_post, candidates_post
from bot.post import MAX_OPTION_TEXT, MAX_OPTIONS, Post
from bot.visit import Interaction, Visit
from rules.basics.names import fold
from rules.basics.terms import MAX_NAME


async def topics(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    """What the text would find comes first, because a rule's other names are not in its label."""

    @suggest.completer
    async def ranked(_: Interaction) -> list[suggest.Offer]:
        return [(label, "") for label in (await consult(interaction, partial(_labels, typed)))]

    return await ranked(interaction, "")


@slash("Learn to play, or look up a rule, card, weapon, creature or command", name="help")
@app_commands.describe(topic="What to look up; leave it out to learn a first turn")
@app_commands.autocomplete(topic=topics)
async def command(interaction: Interaction, topic: app_commands.Range[str, 1, MAX_OPTION_TEXT] | None = None) -> None:
    visit = Visit.of(interaction)
    if topic is None:
        await read(visit, HOME)
    else:
        await visit.show(await consult(interaction, partial(_answer, topic)))


def _labels(typed: str, everything: list[Article]) -> list[str]:
    wanted = fold(typed)
    containing = [each for each in everything if wanted in fold(each.label)]
    return list(dict.fromkeys(each.label for each in [*look_up(typed, everything), *containing]))[:MAX_OPTIONS]


def _answer(topic: str, everything: list[Article]) -> Post:
    if found := look_up(topic, everything):
        return article_post(found[0]) if len(found) == 1 else candidates_post(found)
    unknown = f'I have no help on "{plain(clip(topic, MAX_NAME))}". Try part of a name, or choose a topic below.'
    return Post(content=unknown, rows=[MAIN_TOPICS])
