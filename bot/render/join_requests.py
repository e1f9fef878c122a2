"""The notice of a request to join."""

from bot.db.join_requests import JoinRequest, State
from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import Button, Post
from bot.framework.messages.text import plain
from bot.render.describe import stat_lines
from rules.session.anonymise import in_place_of
from rules.session.personal import STAND_INS
from rules.session.session import Session
from rules.util.names import fold

MOST_EARLIER = 3
OUTCOMES: dict[State, str] = {
    "admitted": "They were let in.",
    "refused": "The GM said no.",
    "withdrawn": "They took it back.",
    "outdated": "That has changed since, so it takes a new `/join`.",
    "ended": "The encounter ended first.",
}


def notice(session: Session, request: JoinRequest) -> Post:
    what = f"to join {plain(request.side)} as **{plain(request.sheet.name)}**."
    if request.state != "waiting":
        return Post(content=f"<@{request.member}> asked {what} {OUTCOMES[request.state]}")
    gm = in_place_of(session.encounter.gms[0], session.encounter.gms)
    lines = [
        f"{f'<@{gm}>' if gm else 'Any GM of this server'}, <@{request.member}> asks {what}",
        *stat_lines(request.sheet),
        *_earlier_parts(session, request)[-MOST_EARLIER:],
    ]
    buttons = [
        Button(label="Let in", id=id_of(ids.Admit(request.id)), style="success"),
        Button(label="Refuse", id=id_of(ids.TurnAway(request.id))),
    ]
    pings = [gm] if gm and request.pings and gm not in session.unwilling else []
    return Post(content="\n".join(lines), pings=pings, rows=[buttons])


def _earlier_parts(session: Session, request: JoinRequest) -> list[str]:
    """Describe the member's other characters here, and a deleted member's of the same name, who may be theirs."""
    lines = []
    for who in session.encounter.combatants:
        is_namesake = (who.keeper or 0) in STAND_INS and fold(who.sheet.name) == fold(request.sheet.name)
        if who.keeper == request.member or is_namesake:
            if who.status != "removed":
                fate = "is in this fight" if who.standing else f"is in this fight, {who.status}"
            else:
                fate = "was removed by a GM" if who.expelled else "left this fight"
            lines.append(f"{'Another' if is_namesake else 'Their'} {plain(who.name)} {fate}.")
    return lines
