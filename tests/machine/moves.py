"""What can happen next in a server. Each move is at most one command or press, after the autocompletes for it."""

from bot.features import load_features
from bot.features.help.command_text import leaves
from rules.util.grid import distance
from tests.machine.game import EPHEMERAL
from tests.machine.typist import NAMES, Typist

COMMANDS = {command.qualified_name: command for command in leaves(load_features())}
# Others weigh 1. A simulation starts a process, and frequent endings would let no fight get anywhere.
WEIGHTS = {
    "encounter simulate": 0.05,
    "character create": 2,
    "gm see": 2,
    "data delete": 0.3,
    "encounter end": 0.3,
    "pack add": 0.4,
    "encounter undo": 3,
    "orders queue": 3,
}
PLAYS = {
    "attack": 10,
    "play-card": 5,
    "cast": 1,
    "move": 1,
    "sprint": 1,
    "defend": 1,
    "stabilise": 1,
    "pass": 1,
    "act": 2,
}
CROWDS = {1: 40, 2: 40, 3: 18, 28: 2}
MINUTE, HOUR = 60, 3600


def _weighted(luck, weights):
    return luck.choices(list(weights), list(weights.values()))[0]


async def _type(game, server, member, name, oddness=0.0, /, **given):
    options = await Typist(game, server, member, oddness).fill(COMMANDS[name], **given)
    if name == "encounter simulate":
        options.setdefault("fights", 1)
    return await game.slash(server, member, name, options)


def _someone(game, server, name):
    """Mostly one who may well be allowed."""
    luck, encounter = game.luck, server.encounter
    if name.startswith("character") and luck.random() < 0.8:
        return server.ada
    if luck.random() < 0.2 or encounter is None:
        return luck.choice(server.members)
    if name.startswith(("pack", "gm server")):
        return server.manager
    if name.startswith(("gm", "encounter")):
        return server.member(encounter.gms[0])
    return server.member(luck.choice(encounter.awaited or [server.ada.id, server.bram.id]))


async def get_on(game, server):
    """Whatever takes the fight forward. What the bot asks for must be accepted, or the fight would be stuck."""
    luck, encounter = game.luck, server.encounter
    if encounter is None or encounter.phase == "ended":
        await game.check_record(server)
        private = luck.random() < 0.3
        title = server.secrets.coin("Backstage", server.gm.id) if private else server.secrets.watermark
        started = await _type(game, server, server.gm, "encounter start", title=title, private=private)
        if not started:  # the server may have limited who starts encounters
            started = await game.slash(server, server.manager, "encounter start", {})
        return started
    gm = server.member(encounter.gms[0])
    if encounter.phase == "setup":
        return await _prepare(game, server, gm)
    eager = not game.tally.counts["rulings"]  # a ruling takes three moves, which a short run could miss
    if encounter.attempt and not encounter.paused and (eager or luck.random() < 0.7):
        return await _rule(game, server, gm)
    if encounter.paused or encounter.attempt:
        assert await game.slash(server, gm, "encounter resume", {}), "the GM cannot resume"
        return True
    if not eager and not game.tally.counts["edits of words"]:  # so does an edit, which needs words of one's own
        return await _narrate_or_edit(game, server, gm)
    if not eager and not game.tally.counts["cues"]:
        return await set_a_cue(game, server)
    if not eager and not game.tally.counts["drafts"] and _newest(game, server, "Write"):
        return await write(game, server)
    who = encounter.combatants[luck.choice(encounter.turns).who]
    runner, name = server.member(encounter.runner(who)), "act" if eager else _weighted(luck, PLAYS)
    foes = [other for other in encounter.roster if other.fights and other.side != who.side]
    nearest = min(foes, key=lambda foe: distance(foe.at, who.at), default=None)  # none while a wave is awaited
    if name == "pass" or nearest is None:
        assert await game.slash(server, runner, "pass", {"as": who.name}), f"{who.name} cannot even pass"
        return True
    if name in ("attack", "sprint"):
        options = {"as": who.name, "target" if name == "attack" else "to": nearest.name}
        return await game.slash(server, runner, name, options)
    aimed = {"target": nearest.name} if name == "act" else {}
    return await _type(game, server, runner, name, **{"as": who.name}, **aimed)


def _newest(game, server, label):
    for message in reversed(game.env.backend.messages.get(server.channel.id, {}).values()):
        for control in (control for row in message.components for control in row["components"]):
            if control.get("label") == label and not message.flags & EPHEMERAL:
                return message, control
    return None


async def _rule(game, server, gm):
    control = _newest(game, server, "Rule")
    assert control, "the GM has no button to rule with"
    return await game.press(server, gm, *control)


async def _narrate_or_edit(game, server, gm):
    words = f"A crow calls over {server.secrets.watermark}"
    for message in reversed(game.env.backend.messages[server.channel.id].values()):
        if any(words in embed.get("description", "") for embed in message.embeds) and game.luck.random() < 0.8:
            return await game.edit_my_words(server, gm, message)
    return await game.slash(server, gm, "gm narrate", {"text": words})


async def write(game, server):
    """Out of turn, the words are kept as a draft."""
    if control := _newest(game, server, "Write"):
        return await game.press(server, game.luck.choice([server.ada, server.bram, server.gm]), *control)
    return await get_on(game, server)


async def edit_words(game, server):
    """Mostly by someone who plays, on a recent message that has words."""
    luck, posted = game.luck, game.env.backend.messages.get(server.channel.id, {}).values()
    if not (public := [message for message in posted if not message.flags & EPHEMERAL]):
        return await get_on(game, server)
    spoken = [message for message in public if any("author" in embed for embed in message.embeds)]
    message = luck.choice(spoken[-3:] if spoken and luck.random() < 0.6 else public[-8:])
    member = luck.choice([server.ada, server.bram, server.gm, server.gm, luck.choice(server.members)])
    return await game.edit_my_words(server, member, message)


async def set_a_cue(game, server):
    """With words that nobody else may read until its moment comes."""
    luck, encounter = game.luck, server.encounter
    if encounter is None or encounter.phase == "ended":
        return await get_on(game, server)
    gm, when = server.member(encounter.gms[0]), luck.choice([f"round {encounter.round + 1}", "Party reaches G1:N10"])
    word = server.secrets.coin("Whisper", gm.id)
    command, options = luck.choice(
        [
            ("gm narrate", {"text": word}),
            ("encounter add", {"creature": "Wolf", "name": word}),
            ("gm status", {"who": "Party", "status": word, "hit": -10}),
            ("gm map", {"terrain": luck.choice(["fire", "pit", "water"]), "squares": "E4:G5"}),
            ("encounter pause", {}),
        ]
    )
    return await game.slash(server, gm, command, {**options, "when": when})


async def _prepare(game, server, gm):
    luck, encounter = game.luck, server.encounter
    if not any(who.npc for who in encounter.roster) or luck.random() < 0.1:
        name = server.secrets.coin("Backstage", gm.id) if encounter.private else luck.choice(NAMES)
        options = {"name": name, "hidden": luck.random() < 0.4, "count": _weighted(luck, CROWDS)}
        return await _type(game, server, gm, "encounter add", **options)
    if encounter.private:
        return await game.slash(server, gm, "encounter open", {})
    absent = [each for each in (server.ada, server.bram) if all(who.owner != each.id for who in encounter.roster)]
    if absent and luck.random() < 0.9:
        return await _type(game, server, luck.choice(absent), "join")
    return await _type(game, server, gm, "encounter begin")


async def leave_orders(game, server):
    """Sound ones, with words that nobody else may read until they are played."""
    luck, encounter = game.luck, server.encounter
    if not (standing := [who for who in encounter.roster if who.standing] if encounter else []):
        return await get_on(game, server)
    who = luck.choice(standing)
    runner = server.member(encounter.runner(who))
    order = luck.choice([{"action": "defend"}, {"action": "attack", "target": "the nearest"}])
    options = {**order, "as": who.name, "say": server.secrets.coin("Whisper", runner.id)}
    return await game.slash(server, runner, luck.choice(["orders queue", "orders standing"]), options)


async def pry(game, server):
    """Anyone asks after anyone's cards, orders or numbers."""
    luck, encounter = game.luck, server.encounter
    if not (encounter and encounter.roster):
        return await get_on(game, server)
    member, name = luck.choice(server.members), luck.choice(encounter.roster).name
    if luck.random() < 0.2:
        await game.suggest(server, member, "play-card", "card", "", {"as": name})
    command = luck.choice(["hand", "orders show", "status"])
    return await game.slash(server, member, command, {"who" if command == "status" else "as": name})


async def any_command(game, server):
    name = _weighted(game.luck, {name: WEIGHTS.get(name, 1) for name in game.agenda or COMMANDS})
    game.agenda = [other for other in game.agenda if other != name]
    return await _type(game, server, _someone(game, server, name), name, game.luck.choice([0, 0, 0.3, 0.8]))


async def any_autocomplete(game, server):
    luck = game.luck
    name, option = luck.choice(
        [(name, each.display_name) for name in COMMANDS for each in COMMANDS[name].parameters if each.autocomplete]
    )
    member = _someone(game, server, name)
    typist = Typist(game, server, member, 1)
    filled = await typist.fill(COMMANDS[name]) if luck.random() < 0.5 else {}
    await game.suggest(server, member, name, option, luck.choice(["", "a", typist.odd_text()]), filled)


async def press(game, server):
    """Mostly on the newest public message; else on any, however old."""
    luck, posted = game.luck, game.env.backend.messages.get(server.channel.id, {})
    readers = dict(server.messages)
    public = [message for message in posted.values() if message.components and not message.flags & EPHEMERAL]
    if not public:
        return await get_on(game, server)
    private = [posted[key] for key in readers if posted[key].components]
    message = public[-1] if luck.random() < 0.65 else luck.choice(public + private)
    return await _press_on(game, server, readers.get(message.id) or _someone(game, server, ""), message)


async def _press_on(game, server, member, message):
    controls = [control for row in message.components for control in row["components"]]
    deciding = [control for control in controls if control["custom_id"].startswith("fw:decide")]
    eager = not game.tally.counts["rulings"] or game.luck.random() < 0.3
    control = game.luck.choice(deciding if deciding and eager else controls)
    return await game.press(server, member, message, control)


async def let_time_pass(game, _server):
    seconds = game.luck.choice([MINUTE, 20 * MINUTE, 5 * HOUR, 21 * HOUR, 25 * HOUR, 80 * HOUR])
    game.trail.append(f"{seconds} seconds pass")
    await game.env.advance_time(seconds)
    await game.check()


async def restart(game, _server):
    game.trail.append("restart")
    await game.table.restart()
    game.check_against_openapi()
    game.env.http_requests[:] = [each for each in game.env.http_requests if "/channels/" in each.path]
    await game.check()
    game.tally.counts["restarts"] += 1
    for server in game.servers:
        await game.check_record(server)


MOVES = {
    get_on: 32,
    any_command: 40,
    press: 17,
    any_autocomplete: 6,
    leave_orders: 2,
    set_a_cue: 3,
    write: 2,
    edit_words: 5,
    pry: 3,
    let_time_pass: 2.7,
    restart: 0.3,
}
RARE = ("rulings", "edits of words", "cues", "drafts")  # `get_on` seeks these, so that a short run needs no luck
FOLLOWING = 0.7  # the chance that a menu just opened is used at once, so that some are followed to their end


async def make_a_move(game):
    luck, menu, game.open_menu = game.luck, game.open_menu, None
    if game.agenda and game.tally.steps % 3 == 2:  # so that even a short run gets through it
        accepted = await any_command(game, game.servers[0])
    elif menu and luck.random() < FOLLOWING:
        accepted = await _press_on(game, *menu)
    elif game.tally.steps % 3 == 0 and not all(game.tally.counts[each] for each in RARE):
        accepted = await get_on(game, game.servers[0])
    else:
        accepted = await _weighted(luck, MOVES)(game, luck.choices(game.servers, [3, 1])[0])
    game.tally.counts[{True: "accepted", False: "refused", None: "other steps"}[accepted]] += 1
