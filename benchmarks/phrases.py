"""How often the story repeats itself. A phrase is two neighbouring words, unless both are little ones."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import dropwhile, pairwise

import discord

from bot.render.layout import GREY, RED
from bot.render.wording import without_markdown
from rules.model.scene import Scene
from rules.util.terms import words

BEGINS = "The fight begins"
BLANK = "_"
LITTLE = {"a", "an", "the", "and", "but", "then", "who", "is", "are", "in", "into", "on", "to", "at", "of", "with"}
_FIGURES = re.compile(r" \([^()]*\)")


def sentences(messages: Iterable[discord.Message], scene: Scene) -> list[str]:
    """Return the fight's sentences without figures. Names, squares and parts of the body are blanked."""
    places = {name for who in scene.combatants for name in scene.plan(who).locations}
    places |= {part for table in scene.pack.parts.values() for part in table}
    names = sorted({who.name for who in scene.combatants} | set(map(words, places)), key=len, reverse=True)
    blanked = re.compile(rf"\b(?:(?:left |right )?(?:{'|'.join(map(re.escape, names))})(?:'s)?|[A-Z]\d+)(?!\w)")
    results = (each for message in messages for each in message.embeds if not each.author and not each.title)
    texts = (each.description or "" for each in results if each.colour and each.colour.value in (GREY, RED))
    prose = (line for text in texts for line in without_markdown(text).splitlines() if line.endswith("."))
    story = "\n".join(dropwhile(lambda line: not line.startswith(BEGINS), prose))
    for card in scene.pack.playable.values():  # a card's name is one word
        story = story.replace(card.name, card.name.replace(" ", "-"))
    return re.split(r"\.\s", blanked.sub(BLANK, _FIGURES.sub("", story)))


def phrases(sentence: str) -> set[str]:
    pairs = pairwise(re.findall(r"[\w'-]+|[,:]", sentence.lower()))
    return {" ".join(pair) for pair in pairs if not {BLANK, ",", ":"} & set(pair) and not set(pair) <= LITTLE}


def commonest(told: Sequence[str]) -> tuple[str, float]:
    """Return the phrase that is in the most sentences, and the share of them that it is in."""
    counts = Counter(phrase for sentence in told for phrase in sorted(phrases(sentence)))
    return next(((phrase, count / len(told)) for phrase, count in counts.most_common(1)), ("", 0))
