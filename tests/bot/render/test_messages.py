"""Whole fights through the real resolver, read as the channel would see them."""

import json
import re

import pytest

from bot.cli import main
from bot.features.turns.recap import missed_text
from bot.render.events import detail_lines
from bot.render.explain import explain
from bot.render.prompt import prompt
from bot.render.status import hand_embed, overview_pages, status_pages, tracker_post
from bot.render.step import step_post
from rules.combat.choosing.legality import legal
from rules.content.core import core_pack
from rules.model.commands import FOES, PLAYERS, Add, Begin, Pause, Play, Start
from rules.model.events import AttackRolled
from rules.model.marks import Wound
from rules.resolver import resolve, start
from rules.session.session import Caller, Session, Step

GM, PACK = 1, core_pack()


class Table:
    def __init__(self, seed=3):
        command = Start(title="The mill", gm=GM, seed=seed)
        encounter, events = start(command)
        self.steps = [Step(None, Session(7, 1, 1, 1, PACK, encounter), command, Caller(GM), events, None, 0)]

    @property
    def now(self):
        return self.steps[-1].after

    def do(self, command):
        encounter, events = resolve(PACK, self.now.encounter, command)
        after = Session(7, 1, 1, self.now.step + 1, PACK, encounter)
        self.steps.append(Step(self.now, after, command, Caller(GM), events, None, 0))
        return step_post(self.steps[-1])

    def fight(self, steps=200, say=""):
        self.do(Begin())
        while self.now.encounter.turns and len(self.steps) < steps:
            scene = self.now.scene
            who = scene.combatants[scene.encounter.turns[0].who]
            plays = (
                Play(actor=who.id, card=card, target=foe.id, say=say)
                for card in ("attack", "sprint", "pass")
                for foe in scene.enemies(who)
            )
            self.do(next(play for play in plays if legal(scene, play)))
        return self


def mill(seed=3, hidden=False):
    table = Table(seed)
    table.do(Add(sheet=PACK.characters["ada"], side=PLAYERS, npc=False, owner=11))
    table.do(Add(sheet=PACK.characters["bram"], side=PLAYERS, npc=False, owner=12))
    table.do(Add(sheet=PACK.creatures["bandit"], side=FOES, npc=True, hidden=hidden))
    table.do(Add(sheet=PACK.creatures["wolf"], side=FOES, npc=True, hidden=hidden))
    return table


def text(embeds):
    return "\n".join(f"{embed.title}\n{embed.description}" for embed in embeds)


def assert_fits(post):
    assert len(post.content) <= 2000
    assert all(0 < len(embed.description) <= 4096 and len(embed.title) <= 256 for embed in post.embeds)
    assert sum(len(embed.title + embed.description + embed.footer) for embed in post.embeds) <= 6000


@pytest.mark.parametrize("seed", range(5))
def test_a_block_is_pinged_once_and_every_roll_of_a_player_is_shown(seed):
    table, called = mill(seed).fight(), set()
    for step in table.steps:
        post, encounter = step_post(step), step.after.encounter
        new = [turn for turn in encounter.turns if turn.id not in called]
        called |= {turn.id for turn in new}
        fell = {
            who.owner
            for was, who in zip(
                step.before.encounter.combatants if step.before else (), encounter.combatants, strict=False
            )
            if was.standing and who.status == "down" and not who.npc and encounter.phase == "running"
        }
        assert set(post.pings) - {GM} == {encounter.combatants[turn.who].owner for turn in new} | fell
        for event in step.events:
            if isinstance(event, AttackRolled) and event.who < 2 and not event.free:
                assert f"{event.roll} against {event.needed}" in post.embeds[0].description
    assert "The mill is over" in text(post.embeds)


def test_a_pause_calls_the_gm_with_a_button():
    table = mill()
    table.do(Begin())
    post = table.do(Pause())
    assert post.pings == [GM]
    assert [button.id for row in post.rows for button in row] == [f"fw:resume:7:{table.now.step}", "fw:write:7:"]


def test_hidden_creatures_have_no_numbers_and_hands_stay_private():
    table = mill(hidden=True).fight()
    for step in table.steps:
        scene = step.after.scene
        public = text(step_post(step).embeds) + "\n".join(explain(scene, step.events))
        assert not re.search(r"MWS|To hit|Damage \*|Heavy [Bb]low|Flurry", public)
        for who in scene.combatants[2:]:
            assert not re.search(r"(?<![A-Z×\d])\d", text(status_pages(scene, who, reveal=False)))
    assert any(
        "MWS" in line for step in table.steps for line in detail_lines(step.after.scene, step.events, reveal=True)
    )


@pytest.mark.parametrize("players", [1, 30])
def test_sixty_long_names_fit_and_the_prompt_survives(players):
    table, sheet = Table(), PACK.characters["dara"].model_copy(update={"name": "*" * 60})
    for user in range(players):
        table.do(Add(sheet=sheet, side=PLAYERS, npc=False, owner=10**18 + user))
    table.do(Add(sheet=sheet, side=PLAYERS, npc=True, count=31 - players))
    table.do(Add(sheet=sheet, side=FOES, npc=True, count=29))
    table.fight(steps=len(table.steps) + 6, say="_" * 1000)
    for step in table.steps:
        first = step_post(step)
        *earlier, post = first, *first.then
        for each in (*earlier, post, tracker_post(step.after)):
            assert_fits(each)
        assert step.after.encounter.phase == "setup" or post.embeds[-1].title.startswith(("Round", "The mill"))
    assert text(tracker_post(table.now).embeds).count(" · ") >= 60
    assert all(len(page.description) <= 4096 for page in overview_pages(table.now.scene, reveal=True))


def test_a_player_is_told_who_gave_a_wound_and_who_stands_next_to_them():
    table = mill()
    table.do(Begin(ambush=PLAYERS))
    ada, _, bandit, wolf = table.now.encounter.combatants
    ada.at, bandit.at, wolf.at = (0, 0), (1, 1), (9, 9)
    ada.wounds = (Wound("torso", "chest", "inhibited", by=wolf.id), Wound("head", "skull", "minor", by=wolf.id))
    ada.recent_attacks, ada.recent_wounds = 1, 2
    assert "faced 1 attack; injury (chest) and 1 more from Wolf." in missed_text(table.now.scene, ada, 11, [], {})
    assert "beside Bandit" in prompt(table.now.scene).description


def test_status_names_the_next_threshold_of_a_gauge():
    table = mill()
    ada = table.now.encounter.combatants[0]
    first, second = sorted((each.at["trauma"], each.name) for each in PACK.conditions.values() if "trauma" in each.at)[
        :2
    ]
    ada.resources = {**ada.resources, "trauma": first[0]}
    share = second[0] / PACK.resources["trauma"].maximum
    assert f"{second[1]} at {share:.0%}" in text(status_pages(table.now.scene, ada, reveal=True))


def test_creatures_that_join_a_running_fight_together_share_a_line():
    table = mill()
    table.do(Begin(ambush=PLAYERS))
    post = table.do(Add(sheet=PACK.creatures["wolf"], side=FOES, npc=True, count=3))
    assert post.embeds[0].description == "Wolf 2, Wolf 3 and Wolf 4 join Foes."


def test_a_hand_says_why_a_card_is_blocked():
    table = mill()
    ada = table.now.encounter.combatants[0]
    ada.hand, ada.kit = ("retch", "flurry"), ()
    assert hand_embed(table.now.scene, ada).description.count("Retch must be played first") == 1


def test_replay_tells_the_story_and_fails_on_a_wrong_expectation_or_a_bad_file(tmp_path, capsys):
    combatants = [{"name": "A_da", "side": "a", "at": [0, 0]}, {"name": "Bram", "side": "b", "at": [1, 0]}]
    path = tmp_path / "duel.json"

    def replay(outcome, *options):
        step = {"actor": "A_da", "action": "attack", "target": "Bram", "dice": [99, 50]}
        path.write_text(json.dumps({"combatants": combatants, "steps": [step | {"expect": {"outcomes": [outcome]}}]}))
        return main(["replay", str(path), *options]), *capsys.readouterr()

    status, out, _ = replay("miss")
    assert status == 0
    assert "  A_da misses Bram.\n  To hit 99, not below 50 (MWS 50)" in out
    status, out, error = replay("hit", "--json")
    assert (status, json.loads(out)["steps"][0]["outcomes"]) == (1, ["miss"])
    assert "step 1" in error
    path.write_text("{")
    assert main(["replay", str(path)]) == 1
    assert capsys.readouterr().err.count("\n") == 1
