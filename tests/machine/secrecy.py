"""Who may read what. Secrets are typed as marked words, so that they can be recognised wherever they turn up."""

import itertools
import re

from bot.framework.messages.text import plain
from rules.combat.choosing.legality import at_hand
from rules.session.record import ENTRY, STATE, Entry

MARK = re.compile(r"(?:Whisper|Backstage)\d{4}")
GAUGE = re.compile(r"· (?:blood|pain|trauma|morale) \d")


class Secrets:
    """Those of one server. A viewer is a user's id, or None for the whole channel."""

    def __init__(self, watermark, is_manager):
        self.watermark = watermark  # a word that is only ever typed in this server
        self._is_manager = is_manager
        self._numbers = itertools.count(1000)
        self._knowers = {}
        self._seeds = set()

    def coin(self, kind, user):
        word = f"{kind}{next(self._numbers)}"
        self._knowers[word] = {user}
        return word

    def is_gm(self, encounter, viewer):
        return viewer is not None and (viewer in encounter.gms or self._is_manager(viewer))

    def runs(self, encounter, viewer):
        gm = self.is_gm(encounter, viewer)
        return [who for who in encounter.combatants if gm or (viewer is not None and who.owner == viewer)]

    def note(self, step):
        """An order's or a cue's words come out when it is played, and a preparation when it is opened."""
        encounter = step.after.encounter
        if step.before is None:
            self._seeds.clear()
        self._seeds.add(str(encounter.seed))
        if not self._knowers:
            return
        prepared = [word for word in MARK.findall(STATE.dump_json(encounter).decode()) if word.startswith("Backstage")]
        played = MARK.findall(ENTRY.dump_json(Entry(step.command, step.events), include={"events"}).decode())
        happened = [cue.command.model_dump_json() for cue in encounter.cues if cue.done and not cue.failure]
        for word in played + prepared + MARK.findall(" ".join(happened)):
            if not encounter.private:
                self._knowers.pop(word, None)
            elif word in self._knowers:
                self._knowers[word].update(encounter.gms)

    def check(self, encounter, viewer, text, embeds):
        assert not self._seeds.intersection(re.findall(r"\d{7,}", text)), "a seed of the dice is shown"
        if encounter is None:
            return
        runs = self.runs(encounter, viewer)
        their_orders = " ".join(order.say for who in runs for order in (*who.queued, *who.standing_orders))
        for word in set(MARK.findall(text)) & self._knowers.keys():
            if viewer is not None and (word in their_orders or self._is_manager(viewer)):
                self._knowers[word].add(viewer)
            by_log = word.startswith("Whisper") and self.is_gm(encounter, viewer)
            assert by_log or viewer in self._knowers[word], f"{word} reached {viewer or 'the channel'}"
        for who in encounter.combatants:
            if who.status != "removed" and who not in runs:
                _check_views_of(who, embeds)

    def check_cards(self, session, viewer, suggested):
        runs = self.runs(session.encounter, viewer)
        held = {session.pack.playable[card].name for who in runs for card in (*who.hand, *at_hand(session.scene, who))}
        assert set(suggested) <= held, "cards are suggested from someone else's hand"


def _check_views_of(who, embeds):
    name = plain(who.name)
    for embed in embeds:
        title, text = embed.get("title"), embed.get("description", "")
        assert title not in (f"{name}'s hand", f"Orders for {name}"), f"{title} is shown to someone else"
        if who.hidden:
            assert title != name or not re.search(r"MWS \d|\d%|\d L\b", text), f"{name}'s numbers are shown"
            for line in re.findall(rf"^\S+ (?:`\w+` )?(?:▶ \*\*)?{re.escape(name)}\** [A-Z]\d+ · .*", text, re.M):
                assert not GAUGE.search(line), f"{name}'s gauges are shown"
