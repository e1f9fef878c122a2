"""What a step's message says in a fight from which a member has deleted their data."""

import re

from bot.framework.messages.post import MAX_CONTENT, Call, Post
from bot.framework.messages.text import clip
from rules.model.commands import Appoint, HandOver, Remove
from rules.session.anonymise import in_place_of
from rules.session.personal import STAND_INS
from rules.session.session import Step

ANY_GM, FORMER = "Any GM of this server", "Someone"
_MENTION = r"<@(?<!\\<@)[0-9]{1,3}>"  # in a member's own text, it is escaped
_CALL, _ABOUT = re.compile(f"{_MENTION}(?=,| <@)"), re.compile(_MENTION)


def without_the_deleted(post: Post, step: Step) -> Post:
    """Replace mentions of deleted members in a post. A call to one of them, as after an undo, goes to the GM."""
    gms = step.after.encounter.gms
    gm = in_place_of(gms[0], gms)

    def living(users: list[int]) -> list[int]:
        return list(dict.fromkeys(filter(None, (gm if user in STAND_INS else user for user in users))))

    for part in filter(None, (each for message in (post, *post.then) for each in (message, message.when_spent))):
        part.content = _ABOUT.sub(FORMER, _CALL.sub(f"<@{gm}>" if gm else ANY_GM, part.content))
        part.pings = living(part.pings)
        for call in part.calls:
            call.users = living(call.users)
    if step.caller.user is None and isinstance(step.command, Appoint | HandOver | Remove):
        news = "member has deleted their data, and the fight goes on without them."
        told = Call(users=living([gms[0]]), text=f"a {news}")
        post.content = clip(f"{told if gm else f'A {news}'}\n{post.content}".strip(), MAX_CONTENT)
        if gm and gm not in step.after.unwilling:
            post.pings = list(dict.fromkeys([*post.pings, gm]))
            if post.when_spent:
                post.when_spent.calls.append(told)
    return post
