"""What a step's message says in a fight from which a member has deleted their data."""

import re

from bot.framework.messages.post import MAX_CONTENT, Post
from bot.framework.messages.text import clip
from rules.model.commands import Appoint, HandOver, Remove
from rules.session.anonymise import in_place_of
from rules.session.personal import STAND_INS
from rules.session.session import Step

ANY_GM, FORMER = "Any GM of this server", "Someone"
_MENTION = re.compile(r"<@(?<!\\<@)([0-9]{1,3})>")  # in a member's own text, it is escaped


def without_the_deleted(post: Post, step: Step) -> Post:
    """Replace mentions of deleted members in a post. A call to one of them, as after an undo, goes to the GM."""
    gms = step.after.encounter.gms
    gm = in_place_of(gms[0], gms)
    for part in filter(None, (each for message in (post, *post.then) for each in (message, message.when_spent))):
        part.content = _MENTION.sub(f"<@{gm}>" if gm else ANY_GM, part.content)
        part.pings = list(dict.fromkeys(filter(None, (gm if user in STAND_INS else user for user in part.pings))))
        for embed in part.embeds:
            embed.description = _MENTION.sub(FORMER, embed.description)
    if step.caller.user is None and isinstance(step.command, Appoint | HandOver | Remove):
        told = f"<@{gm}>, a member has deleted their data" if gm else "A member has deleted their data"
        post.content = clip(f"{told}, and the fight goes on without them.\n{post.content}".strip(), MAX_CONTENT)
        if gm and gm not in post.pings and gm not in step.after.unwilling:
            post.pings.append(gm)
    return post
