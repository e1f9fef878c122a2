"""No stranger changes or learns anything lasting. The rule is written again here, from the rows alone."""

from rules.model import commands

LASTING = ("characters", "carried")
UNKNOWN_NAME = "Hermit of the Fen"  # of a character whose player accepts nobody and never acts


class Ledger:
    """One server's lasting rows, as they were after the last move."""

    def __init__(self, file, guild, is_manager, hermit):
        self._file, self._guild, self._is_manager, self._hermit = file, guild, is_manager, hermit
        self._drafted_in = set()  # the encounters in which one of the server's GMs has given them a part
        self.is_exposed = False  # one of the server's GMs has made the hermit's name public
        self._note()

    def _note(self):
        self.rows = {
            table: set(self._file.execute(f"SELECT owner, * FROM {table} WHERE guild = ?", (self._guild,)))
            for table in LASTING
        }
        self.accepted = set(self._file.execute("SELECT player, gm FROM acceptances WHERE guild = ?", (self._guild,)))

    def has_charge(self, user, player):
        return user is not None and (self._is_manager(user) or (user != player and (player, user) in self.accepted))

    def check_step(self, step):
        """Before `check_move`, while the acceptances are still those that it met."""
        if step.caller.manager and str(self._hermit) in step.command.model_dump_json():
            self._drafted_in.add(step.after.id)
        if not isinstance(step.command, commands.Add | commands.Enrol):
            return
        encounter, user = step.after.encounter, step.caller.user
        for who in encounter.combatants[len(step.before.encounter.combatants) :]:
            if who.keeper is not None:
                assert who.keeper == user or self.has_charge(user, who.keeper), "a stranger enrolled someone"
                first = encounter.gms[0]
                chosen = first != who.keeper and (who.keeper == user or (who.keeper, first) in self.accepted)
                assert who.sparring is not False or encounter.official or chosen, "a stranger's fight will leave a mark"

    def check_move(self, user, doing, steps):
        rows, accepted = self.rows, self.accepted
        at_stake = {who.keeper for step in steps for who in step.after.encounter.combatants if who.sparring is False}
        in_charge_of = {player for table in LASTING for player, *_ in rows[table] if self.has_charge(user, player)}
        in_charge_of |= {player for player, gm in accepted if gm == user}
        self._note()
        if doing == "erase" or (user is not None and self._is_manager(user)):
            return
        admits = doing in ("join_admit", "desk_settle")
        joining = {step.caller.user for step in steps if admits}  # who asked to, earlier
        assert {player for player, _ in accepted ^ self.accepted} <= {user, *joining}, (
            "someone accepted a GM for another"
        )
        changed = {table: {player for player, *_ in rows[table] ^ self.rows[table]} for table in LASTING}
        if doing.startswith(("/character", "/join", "offer_take")):  # a gift takes its wounds along
            givers = {player for player in changed["characters"] if doing.startswith(("/join", "offer_take"))}
            assert changed["characters"] <= {user} | in_charge_of | givers, "a stranger changed a sheet"
            at_stake |= changed["characters"]
        else:
            keeping = {  # whose belongings a step has changed
                now.keeper
                for step in steps
                if step.before
                for then, now in zip(step.before.encounter.combatants, step.after.encounter.combatants, strict=False)
                if now.keeps and then.belongings != now.belongings
            }
            given = in_charge_of if doing in ("/gm give", "change_undo") else set()
            assert changed["characters"] <= {user} | keeping | given, "a sheet changed in passing"
        if doing != "/aid":
            assert changed["carried"] <= at_stake | in_charge_of, "a stranger left a lasting mark"

    def check_ping(self, encounter, steps):
        """Whoever is asked to stand in for another player is told, by the step that asks."""
        stands_in = any(
            isinstance(command := step.command, commands.HandOver)
            and command.owner == self._hermit
            and step.after.encounter.combatants[command.who].keeper not in (None, step.caller.user)
            for step in steps
        )
        assert encounter in self._drafted_in or stands_in, "a stranger has pinged the hermit"

    def check_text(self, asker, viewer, text):
        if UNKNOWN_NAME in text and not self.is_exposed:
            assert asker is None or self._is_manager(asker), "a stranger learnt of a character"
            self.is_exposed = viewer is None
