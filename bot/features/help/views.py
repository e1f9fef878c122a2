"""Help as messages."""

from bot.features.help.index import Article
from bot.features.help.topics import GUIDES, RULES
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Embed, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.render import layout
from bot.render.layout import page_of

HOME = "guide/first_turn"
MAIN_TOPICS = Menu(
    placeholder="More help…",
    id=id_of(ids.Topic("main")),
    options=[
        Option(label=topic.name, value=f"{kind}/{key}", description=topic.summary)
        for kind, topics in (("guide", GUIDES), ("rule", RULES))
        for key, topic in topics.items()
        if topic.listed
    ],
)


def article_post(article: Article, page: int = 0) -> Post:
    title = plain(article.name if article.kind in ("guide", "rule", "list", "command") else article.label)
    post = page_of(layout.paged(title, article.lines()), page, ids.Help, article.key)
    post.rows.append(MAIN_TOPICS)
    return post


def candidates_post(found: list[Article]) -> Post:
    shown = found[:MAX_OPTIONS]
    lines = [f"- {plain(each.label)}" for each in shown]
    if len(found) > len(shown):
        lines.append(f"… and {len(found) - len(shown)} more. Type more of the name.")
    options = [Option(label=each.name, value=each.key, description=each.kind) for each in shown]
    return Post(
        embeds=[Embed(title="Which do you mean?", description="\n".join(lines), colour=layout.BLUE)],
        rows=[Menu(placeholder="Choose one…", id=id_of(ids.Topic("found")), options=options)],
    )
