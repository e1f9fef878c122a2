"""Words for being under a condition, which must read as English whatever a pack or a GM has named it."""

from bot.framework.messages.text import plain
from bot.render.wording import WORDING, StateWords, key_of, line


def state_words(name: str) -> StateWords:
    """Return the words for a condition, wound effect or dud. They are empty if wording.toml has none."""
    return WORDING.states.get(key_of(name)) or StateWords()


def is_adjective(name: str) -> bool:
    """Guess whether a name can follow "is", as "Drunk" can and "Haste" cannot."""
    parts, hints = key_of(name).split("_"), WORDING.adjectives
    if len(parts) > 1 and parts[0] in hints.first_words:
        return True
    return parts[-1] in hints.last_words or (len(parts[-1]) > 5 and parts[-1].endswith(hints.endings))


def named_state(name: str) -> str:
    """Return a condition's own name in a form that can follow "is": "**Drunk**", or "affected by **Haste**"."""
    bold = f"**{plain(name)}**"
    return bold if is_adjective(name) else line("affected", condition=bold)


def state(name: str) -> str:
    """Return the best words to follow "is", such as "**poisoned**" for Poison."""
    known = state_words(name).state
    return f"**{known}**" if known else named_state(name)


def now_phrase(name: str) -> str:
    return line("is_now", state=named_state(name))


def no_longer_phrase(name: str) -> str:
    return line("no_longer", state=state(name).replace("**", ""))
