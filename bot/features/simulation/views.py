"""What a simulation found, with 95% error bars."""

import math
import statistics
from collections import Counter
from dataclasses import asdict, dataclass

from bot.framework.messages import ids
from bot.framework.messages.pictures import Bar, ChartPicture, RiskRow
from bot.framework.messages.post import MAX_EMBED_TOTAL, MAX_TITLE, Button, Embed, Post
from bot.framework.messages.text import clip, pages, plain
from bot.render.layout import BLUE, length
from rules.content.sheet import Sheet
from rules.model.state import Encounter
from rules.session.session import Session
from rules.tools.simulation import MAX_ROUNDS, Tally
from rules.util.names import listing
from rules.util.terms import MAX_NAME

Z = statistics.NormalDist().inv_cdf(0.975)
BAR = 10
MAX_SPANS = 8
MAX_CHARTED = 12
HALF_A_MESSAGE = 3500  # two embeds of this length hold any report, and each is within a description's limit
METHOD = (
    "Everyone is played by their tactics; people may do better or worse. Brackets are 95% intervals. "
    f"Maimed means a location newly critical or severed. A fight still going after {MAX_ROUNDS} rounds is a draw."
)


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    @property
    def percent(self) -> str:
        """The estimate and its interval, which is rounded outward so that it never claims to be certain."""
        return f"{self.value:.0%} ({math.floor(self.low * 100)}–{math.ceil(self.high * 100)})"


@dataclass(frozen=True)
class Risk:
    name: str
    side: str
    npc: bool
    dead: Estimate
    maimed: Estimate
    down: Estimate


@dataclass(frozen=True)
class Findings:
    title: str
    fights: int
    wins: dict[str, Estimate]
    draws: Estimate
    mean_rounds: Estimate | None  # one fight gives no error bar
    median_rounds: int
    rounds_95th: int
    combatants: list[Risk]


def share(count: int, fights: int) -> Estimate:
    """Estimate a share by Wilson's score interval, which stays wide enough for what has never happened."""
    middle = (count + Z**2 / 2) / (fights + Z**2)
    margin = Z * math.sqrt(count * (fights - count) / fights + Z**2 / 4) / (fights + Z**2)
    return Estimate(count / fights, middle - margin if count else 0, middle + margin if count < fights else 1)


def mean(values: list[float]) -> Estimate:
    """Estimate the mean of two or more values, by the normal approximation."""
    middle, margin = statistics.fmean(values), Z * statistics.stdev(values) / math.sqrt(len(values))
    return Estimate(middle, middle - margin, middle + margin)


def findings(encounter: Encounter, tally: Tally) -> Findings:
    fights, present = tally.fights, [who for who in encounter.roster if who.present]
    present.sort(key=lambda who: who.npc)
    sides = [*(who.side for who in present if not who.role), *tally.wins]  # a side may be all reinforcements
    return Findings(
        title=encounter.title,
        fights=fights,
        wins={side: share(tally.wins[side], fights) for side in sides},
        draws=share(tally.draws, fights),
        mean_rounds=mean(list(tally.rounds.elements())) if fights > 1 else None,
        median_rounds=tally.rounds_at(0.5),
        rounds_95th=tally.rounds_at(0.95),
        combatants=[
            Risk(
                who.name,
                who.role or who.side,
                who.npc,
                *(share(counts[who.id], fights) for counts in (tally.dead, tally.maimed, tally.down)),
            )
            for who in present
        ],
    )


def party_offer(session: Session, parties: dict[str, list[Sheet]], fights: int) -> Post:
    lines = [f"- The {kind} party: {plain(listing(each.name for each in party))}" for kind, party in parties.items()]
    buttons = [
        Button(label=f"The {kind} party", id=ids.id_of(ids.Simulate(session.id, kind, fights))) for kind in parties
    ]
    text = "No player's character is here yet. I can try it with one of these, unhurt, and nobody is enrolled:"
    return Post(content="\n".join([text, *lines]), rows=[buttons])


def progress_bar(played: int, wanted: int) -> str:
    filled = BAR * played // wanted
    return f"{'▰' * filled}{'▱' * (BAR - filled)} {played:,} of {wanted:,} fights"


def progress_post(played: int, wanted: int) -> Post:
    return Post(content=f"Simulating…\n{progress_bar(played, wanted)}")


def findings_post(found: Findings, notice: str = "", rounds: Counter[int] | None = None) -> Post:
    """Report a simulation. `rounds` counts the fights by how many rounds they lasted, and adds a chart."""
    endings = _endings(rounds) if rounds else {}
    title = clip(f"{_count(found)}: {plain(found.title)}", MAX_TITLE)
    room = MAX_EMBED_TOTAL - len(title) - len(METHOD)
    # In a crowd, names are shortened so that nobody's figures are left out.
    for longest in range(MAX_NAME, 2, -1):
        lines = _lines(found, endings, longest)
        if length(lines) <= room:
            break
    embeds = [Embed(description=text, colour=BLUE) for text in pages(lines, HALF_A_MESSAGE)]
    embeds[0].title, embeds[-1].footer = title, METHOD
    embeds[-1].image = _chart(found, endings) if endings else None
    return Post(content=notice, embeds=embeds)


def _endings(rounds: Counter[int]) -> dict[str, float]:
    """Return the share of fights that lasted each span of rounds. The last span takes in the longest 2%."""
    ended = sorted(rounds.elements())
    first, usual, last = ended[0], ended[len(ended) * 98 // 100], ended[-1]
    width = math.ceil((usual - first + 1) / MAX_SPANS)
    spans = [(low, low + width - 1) for low in range(first, usual + 1, width)]
    spans[-1] = spans[-1][0], last
    return {
        f"{low}–{high}" if high > low else str(low): sum(rounds[each] for each in range(low, high + 1)) / len(ended)
        for low, high in spans
    }


def _chart(found: Findings, endings: dict[str, float]) -> ChartPicture:
    rows = tuple(
        RiskRow(name=who.name, dead=Bar(**asdict(who.dead)), maimed=Bar(**asdict(who.maimed)))
        for who in found.combatants[:MAX_CHARTED]
    )
    alt = (
        f"Chart of {_count(found)}: how many rounds they lasted, with a median of {found.median_rounds}, "
        "and each combatant's risk of death and of maiming. The message has the figures."
    )
    return ChartPicture(alt=alt, endings=endings, risks=rows, left_out=len(found.combatants) - len(rows))


def findings_text(found: Findings) -> str:
    """Report a simulation as plain text, for a terminal."""
    rows = [("", "Side", "Dead", "Maimed", "Down or dead")]
    rows += [(who.name, who.side, who.dead.percent, who.maimed.percent, who.down.percent) for who in found.combatants]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    wins = [f"Won by {side}: {won.percent}" for side, won in found.wins.items()]
    return "\n".join([f"{_count(found)}: {found.title}", "", *wins, *_draws_and_rounds(found), "", *table, "", METHOD])


def _count(found: Findings) -> str:
    return f"{found.fights:,} simulated fight{'' if found.fights == 1 else 's'}"


def _draws_and_rounds(found: Findings) -> list[str]:
    average = found.mean_rounds
    rounds = (
        f"mean {average.value:.1f} ({max(0, average.low):.1f}–{average.high:.1f}), median {found.median_rounds}, "
        f"and 95% are over by round {found.rounds_95th}"
        if average
        else found.median_rounds
    )
    return [f"Draws: {found.draws.percent}", f"Rounds: {rounds}"]


def _lines(found: Findings, endings: dict[str, float], longest: int) -> list[str]:
    def name(text: str) -> str:
        # Cut from the middle, because a number at the end is what tells one bandit from another.
        kept = longest // 2
        return plain(text if len(text) <= longest else f"{text[: longest - kept - 1]}…{text[-kept:]}")

    spans = " · ".join(f"{span}: {part:.0%}" for span, part in endings.items())
    return [
        "**Wins**",
        *(f"{name(side)}: {won.percent}" for side, won in found.wins.items()),
        *_draws_and_rounds(found),
        *([f"Ends in round {spans}"] if spans else []),
        "",
        "**Risk of death · of maiming**",
        *(f"{name(who.name)}: {who.dead.percent} · {who.maimed.percent}" for who in found.combatants),
    ]
