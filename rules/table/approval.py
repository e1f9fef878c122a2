"""Which changes to a sheet a server's GMs must see, where they have asked to."""

from rules.basics.refusal import Refusal
from rules.basics.terms import STATS
from rules.content.sheet import Sheet
from rules.table.sitting import Caller


def _in_play(sheet: Sheet) -> Sheet:
    return sheet.model_copy(update={"name": "", "text": "", "stats": {stat: sheet.stat(stat) for stat in STATS}})


def changes_play(old: Sheet | None, new: Sheet) -> bool:
    return old is None or _in_play(old) != _in_play(new)


def require_approver(caller: Caller) -> None:
    if not caller.manager:
        raise Refusal(
            "forbidden", "Only the server's GMs read and approve sheets: it takes Manage Server or the GM role."
        )


def awaits_approval(name: str) -> Refusal:
    return Refusal(
        "not_now",
        f"{name}'s sheet is waiting for approval by one of the server's GMs, who find it in /character list. "
        "A ready-made character needs none.",
    )
