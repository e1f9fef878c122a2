"""A player's own words: they keep their emphasis, and can do nothing else."""

from bot.basics.text import pages, plain


def prose(text: str) -> str:
    return plain(text)


def prose_pages(text: str, limit: int) -> list[str]:
    return pages(prose(text).splitlines(), limit)
