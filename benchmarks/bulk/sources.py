"""Packs that are as costly as the limits allow. `server` makes each entry that server's own."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count, islice
from string import ascii_lowercase

BYTES = 246_000
SIMPLE_SECTIONS = {
    "conditions": "",
    "cards": "",
    "spells": "",
    "items": "",
    "weapons": ",dp=1,damage=1",
    "shields": ",guard=1",
    "armour": ",pieces={}",
    "tactics": "",
    "characters": "",
    "creatures": "",
    "encounters": "",
}


def _filled(heading: str, lines: Iterable[str], most: int = BYTES) -> bytes:
    text = heading
    for line in lines:
        if len(text) + len(line) >= most:
            break
        text += line + "\n"
    return text.encode()


def _word(number: int) -> str:
    return (_word(number // 26) if number >= 26 else "") + ascii_lowercase[number % 26]


def _twenty(parts: Iterator[str]) -> str:
    return ",".join(islice(parts, 20))


def _cards(server: str, layer: int, effects: Iterator[str]) -> bytes:
    rules = (f'{{trigger="on_play",effects=[{_twenty(effects)}]}}' for _ in count())
    return _filled(
        "[cards]\n", (f'c{layer}_{n}={{name="{server} {layer} {n}",rules=[{_twenty(rules)}]}}' for n in count())
    )


def alike(server: str, layer: int) -> bytes:
    """The most effects, of the kind that has most fields."""
    return _cards(server, layer, ('{do="attack"}' for _ in count()))


def unlike(server: str, layer: int) -> bytes:
    """The most effects of which no two are the same."""
    return _cards(server, layer, (f'{{do="emit",name="{_word(n)}"}}' for n in count(layer * 11_000)))


def wordy(server: str, layer: int) -> bytes:
    """Nearly the most entries in each section, with words for /help to search."""
    words = map(_word, count(20_000 * (layer + 1)))
    return _filled(
        "",
        (
            f'{section}.{section[:3]}{layer}_{n}={{name="{server} {section} {layer} {n}",'
            f'text="{" ".join(islice(words, 32))}"{rest}}}'
            for n in range(90)
            for section, rest in SIMPLE_SECTIONS.items()
        ),
    )


def ordinary(server: str) -> bytes:
    ogres = (
        f'ogre{n}={{name="{server} ogre {n}",weapon="maul",stats={{mws={40 + n},str=70}},armour={{torso={{value=2}}}}}}'
        for n in range(20)
    )
    return _filled("[numbers]\naimed=-10\n[creatures]\n", ogres)


AT_THE_LIMITS: dict[str, Callable[[str, int], bytes]] = {"alike": alike, "unlike": unlike, "wordy": wordy}


def awkward() -> dict[str, bytes]:
    """Uploads that are slow to check, whether or not they are accepted."""
    effects = ['{do="attack"}'] * 20
    for width in (20, 20, 2):
        effects = ['{do="attack",on_hit=[' + ",".join(effects) + "]}"] * width
    floor = "A1:Z26 " * 420
    return {
        "one card": f'[cards.vast]\nrules=[{{trigger="on_play",effects=[{",".join(effects)}]}}]'.encode(),
        "faults": b"[encounters.bad]\ngroups=[{creature='wolf',statuses=[" + b"{}," * 80_000 + b"]}]",
        "keys": _filled("[cards.bad]\n", (f"{_word(n)}=1" for n in count())),
        "maps": _filled(
            "[encounters]\n", (f'e{n}={{width=26,height=26,walls="{floor}A{n % 26 + 1}"}}' for n in count())
        ),
        "unknown ids": _cards("x", 0, ('{do="deal_card",card="x"}' for _ in count())),
    }
