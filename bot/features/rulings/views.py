"""The GM's private panel for a ruling. What they have chosen so far travels in the ids of its buttons."""

from dataclasses import astuple, dataclass, replace
from math import dist
from typing import Any, cast, get_args

from bot.framework.messages import ids
from bot.framework.messages.ids import id_of
from bot.framework.messages.post import MAX_OPTIONS, Button, Embed, Menu, Option, Post
from bot.framework.messages.text import plain
from bot.render.describe import condition_effects, counted, reasons_text, signed, state_text
from bot.render.events.edits import WOUND_KINDS
from bot.render.events.states import state
from bot.render.layout import BLUE
from bot.render.wording import WORDING, without_markdown
from rules.combat.checks import held, total
from rules.combat.map.pushing import can_keep_footing, obstacle_phrase, push_path
from rules.content.tables import Terrain
from rules.flow.rulings import OVER, can_wound, ruling_reasons, upshots_for, usual_check
from rules.model.commands import Adjudicate, Play, Upshot
from rules.model.scene import Scene
from rules.odds.outcomes import chance_under
from rules.session.session import Session
from rules.util.grid import distance
from rules.util.refusal import Refusal
from rules.util.terms import STATS, Stat
from rules.util.walls import Door, DoorState, centre

WAIVED, TO_A_SQUARE = "none", "to"
UPSHOTS: dict[str, Upshot] = {upshot[0]: upshot for upshot in get_args(Upshot)}
WOUNDS = {f"{severity}{'' if grade is None else grade}": name for name, (severity, grade) in WOUND_KINDS.items()}
RULING_WORDS = WORDING.rulings
CONTESTS = (
    "cha-mnd", "cha-per", "cha-cha", "str-str", "str-agl", "agl-agl", "agl-per",
    "mnd-mnd", "mnd-per", "per-cha", "mws-mws", "mws-agl", "rws-agl", "tgh-tgh",
)  # fmt: skip
DOOR_DEEDS = {"open": "opened", "shut": "shut, and not locked", "locked": "locked"}
STEP = 10  # of difficulty
LENGTHS = (2, 3, 0, 1)  # in turns, as the button goes through them
FARTHEST = 3  # squares that the menu offers to drive someone back


@dataclass(frozen=True)
class RulingDraft:
    who: int
    difficulty: int
    check: str = ""  # WAIVED, "cha" or "cha-mnd"; until one is chosen, the usual for the upshot
    upshot_key: str = "n"
    detail: str = ""  # a status's id, a key of WOUNDS, a move's squares or TO_A_SQUARE, or a door's "2-open"
    turns: int = 2  # that a status lasts; 0 is until it is removed

    def __str__(self) -> str:
        return ".".join(map(str, astuple(self)))

    @staticmethod
    def read(text: str, attempt: Play) -> "RulingDraft":
        """Parse a draft from an id. Empty text gives the panel's starting draft."""
        if not text:
            return RulingDraft(attempt.actor if attempt.target is None else attempt.target, attempt.difficulty)
        who, difficulty, check, upshot, detail, turns = text.split(".")
        return RulingDraft(int(who), int(difficulty), check, upshot, detail, int(turns))

    @property
    def upshot(self) -> Upshot:
        return UPSHOTS[self.upshot_key]

    def ruling(self, scene: Scene, attempt: Play) -> Adjudicate:
        if self.who >= len(scene.combatants):
            raise Refusal("stale", OVER)
        stat, against = usual_check(attempt, scene.combatants[self.who], self.upshot)
        if self.check:
            own, _, theirs = self.check.partition("-")
            stat = None if own == WAIVED else cast(Stat, own)
            against = cast(Stat, theirs) if theirs and self.who != attempt.actor else None
        severity, grade = WOUND_KINDS[WOUNDS.get(self.detail, "injury")]
        door, _, door_state = self.detail.partition("-") if self.upshot == "nothing" else ("", "", "")
        return Adjudicate(
            turn=attempt.turn or 0,
            who=self.who,
            stat=stat,
            against=against,
            difficulty=self.difficulty if stat else 0,
            upshot=self.upshot,
            squares=int(self.detail) if self.detail.isdigit() else 1,
            door=int(door) if door else None,
            door_state=cast(DoorState, door_state or "open"),
            severity=severity,
            grade=grade,
            status=self.detail or None if self.upshot == "status" else None,
            ticks=self.turns * scene.numbers.ticks_per_turn or None,
        )


def _check_name(check: str) -> str:
    own, _, theirs = check.upper().partition("-")
    return "No check: it works" if check == WAIVED else f"Contest: {own} against {theirs}" if theirs else f"{own} check"


class Panel:
    def __init__(self, session: Session, attempt: Play, draft: RulingDraft) -> None:
        self.session, self.scene, self.attempt = session, session.scene, attempt
        self.actor = self.scene.combatants[attempt.actor]
        self.who = self.scene.combatants[draft.ruling(self.scene, attempt).who]
        self.draft = draft if draft.upshot in upshots_for(self.who) else replace(draft, upshot_key="n", detail="")
        self.ruling = self.draft.ruling(self.scene, attempt)
        self.can_be_driven = self.who.at != self.actor.at  # or else there is no direction to drive them in
        self.needs_square = self.ruling.upshot == "moved" and (draft.detail == TO_A_SQUARE or not self.can_be_driven)

    def post(self) -> Post:
        lines = [self._check_line(), f"**If it works:** {self._upshot_text()}."]
        embed = Embed(title=f"{plain(self.actor.name)}'s attempt", description="\n".join(lines), colour=BLUE)
        rows = self._upshots(), *self._details(), self._whom(), self._checks(), self._last_row()
        return Post(embeds=[embed], rows=[*rows])

    def _id(self, kind: type[ids.Decide | ids.NarrateRuling]) -> str:
        return id_of(kind(self.session.id, self.ruling.turn, str(self.draft)))

    def _button(self, label: str, key: str, draft: RulingDraft) -> Button:
        return Button(label=label, id=id_of(ids.Rule(self.session.id, self.ruling.turn, str(draft), key)))

    def _option(self, label: str, note: str, **changes: Any) -> Option:
        return Option(label=label, value=str(replace(self.draft, **changes)), description=note)

    def _menu(self, placeholder: str, key: str, options: list[Option]) -> Menu:
        pressed = ids.Rule(self.session.id, self.ruling.turn, "", key)
        return Menu(placeholder=placeholder, id=id_of(pressed), options=options[:MAX_OPTIONS])

    def _check(self) -> str:
        return "-".join(filter(None, (self.ruling.stat, self.ruling.against))) or WAIVED

    def _check_line(self) -> str:
        if not self.ruling.stat:
            return f"**{_check_name(WAIVED)}.**"
        reasons = ruling_reasons(self.scene, self.actor, self.ruling)
        chance = chance_under(held(self.scene.numbers, total(reasons)))
        return f"**{_check_name(self._check())}:** {chance:.0%} ({reasons_text(reasons)})."

    def _upshot_text(self) -> str:
        ruling, conditions = self.ruling, self.scene.pack.conditions
        if ruling.upshot == "moved" and not self.needs_square:
            return self._push_text(ruling.squares)
        if ruling.door is not None:
            return RULING_WORDS["so_door"].format(door=ruling.door, state=DOOR_DEEDS[ruling.door_state])
        length = f" for {counted(self.draft.turns, 'turn')}" if self.draft.turns else " until it is taken off"
        return RULING_WORDS["so_placed" if self.needs_square else f"so_{ruling.upshot}"].format(
            who=plain(self.who.name),
            wound=WOUNDS.get(self.draft.detail, "injury"),
            status=state(conditions[ruling.status].name) + length
            if ruling.status in conditions
            else "given a status, which you choose below",
        )

    def _push_text(self, squares: int) -> str:
        """Say how far a push really goes, and what stands in its way."""
        way, obstacle = push_path(self.scene, self.actor.at, self.who, squares)
        stat = obstacle.fall if isinstance(obstacle, Terrain) else None
        if stat:
            key = "so_may_fall" if can_keep_footing(self.who) else "so_falls"
        elif obstacle:
            key = "so_moved_short" if way else "so_not_moved"
        else:
            key = "so_moved"
        return RULING_WORDS[key].format(
            who=plain(self.who.name),
            squares=counted(len(way), "square"),
            obstacle=plain(obstacle_phrase(obstacle)) if obstacle else "",
            stat=(stat or "").upper(),
        )

    def _upshots(self) -> list[Button]:
        buttons = []
        for upshot in upshots_for(self.who):
            buttons.append(
                self._button(RULING_WORDS[upshot], upshot[0], replace(self.draft, upshot_key=upshot[0], detail=""))
            )
            if upshot == "nothing" and self.ruling.door is not None:
                buttons[-1].label = RULING_WORDS["door"]
            buttons[-1].style = "primary" if upshot == self.ruling.upshot else "secondary"
        return buttons

    def _details(self) -> list[Menu]:
        pack, upshot = self.scene.pack, self.ruling.upshot
        details: list[tuple[str, str, str]] = []
        if upshot == "moved" and self.can_be_driven:
            details = [(str(far), f"Driven back {counted(far, 'square')}", "") for far in range(1, FARTHEST + 1)]
            details.append((TO_A_SQUARE, "To a square that you name", ""))
        elif upshot == "wounded":
            details = [
                (key, name.capitalize(), "")
                for key, name in WOUNDS.items()
                if can_wound(self.scene, WOUND_KINDS[name][0])
            ]
        elif upshot == "status":
            put_on = sorted(
                (key for key, each in pack.conditions.items() if not each.at),
                key=lambda key: key not in self.scene.encounter.improvised,
            )
            details = [
                (key, pack.conditions[key].name, without_markdown(condition_effects(pack, pack.conditions[key])))
                for key in put_on
            ]
        elif upshot == "nothing":
            details = [
                (f"{door.number}-{state}", f"Door {door.number} is {deed}", f"It is {door.state} now")
                for door in sorted(self.scene.encounter.doors, key=self._gap_to)
                for state, deed in DOOR_DEEDS.items()
                if state != door.state
            ]
        options = [self._option(label, note, detail=key) for key, label, note in details]
        placeholder = {"moved": "How far…", "wounded": "How badly…", "nothing": "Or a door…"}.get(
            upshot, "Which status…"
        )
        return [self._menu(placeholder, "d", options)] if options else []

    def _gap_to(self, door: Door) -> float:
        return dist(centre(self.actor.at), door.line[:2]) + dist(centre(self.actor.at), door.line[2:])

    def _whom(self) -> Menu:
        present = sorted(
            (each for each in self.scene.combatants if each.present), key=lambda each: distance(each.at, self.actor.at)
        )
        options = [self._option(each.name, state_text(self.scene, each), who=each.id) for each in present]
        return self._menu(f"It falls on: {self.who.name}", "o", options)

    def _checks(self) -> Menu:
        checks = [WAIVED, *STATS, *(CONTESTS if self.who is not self.actor else ())]
        options = [self._option(_check_name(check), "", check=check) for check in checks]
        return self._menu(_check_name(self._check()), "c", options)

    def _last_row(self) -> list[Button]:
        draft, rolls = self.draft, bool(self.ruling.stat)
        decide = "Roll it" if rolls else "So be it"
        buttons = [Button(label=f"{decide}…", id=self._id(ids.NarrateRuling), style="success")]
        if not self.needs_square:
            buttons = [
                Button(label=decide, id=self._id(ids.Decide), style="success"),
                Button(label="With words…", id=self._id(ids.NarrateRuling)),
            ]
        for label, change in (("Easier", STEP), ("Harder", -STEP)) if rolls else ():
            if abs(draft.difficulty + change) <= self.scene.numbers.hardest_difficulty:
                changed = replace(draft, difficulty=draft.difficulty + change)
                buttons.append(self._button(f"{label} {signed(change)}", label[0], changed))
        if self.ruling.upshot == "status":
            following = LENGTHS[(LENGTHS.index(draft.turns) + 1) % len(LENGTHS)]
            buttons.append(self._button("How long", "l", replace(draft, turns=following)))
        return buttons
