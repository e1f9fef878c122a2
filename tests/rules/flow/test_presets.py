"""Saving an encounter, and laying it out again."""

import pytest

from rules.content.core import core_pack
from rules.content.definitions import Improvised
from rules.content.moments import Subject
from rules.content.preset import Preset
from rules.flow.saving import saved_encounter
from rules.model.commands import Begin, Pause, Redraw, SetStatus, Start, Win
from rules.model.saved import SavedEncounter
from rules.model.scene import Scene
from rules.resolver import open_encounter, resolve
from tests.support.scenes import Table
from tests.support.staging import at, bystander, cue, someone

PACK = core_pack()


def opened(preset=None):
    table = Table.__new__(Table)
    table.pack, table.encounter = PACK, open_encounter(PACK, Start(title="Crypt", gm=1, seed=1, preset=preset))[0]
    return table


def crypt():
    table = opened().do(Redraw(width=12, terrain={"wall": "A1:A3", "pit": "F4:G5", "dark": "K1:L3"}, muster=at("B8")))
    table.do(someone("The Abbot", "Cult", "J5", npc=True)).do(bystander("K5"))
    table.do(SetStatus(subject=Subject(name="The Abbot"), status=Improvised(name="Exalted", hit=10)))
    cue(table, "Party reaches E1:E10", someone("Ghoul", "Dead", "L9", npc=True).model_copy(update={"count": 2}))
    cue(table, "Ghoul 2 is down")
    cue(table, "Dead reaches A9", Pause())
    cue(table, "Abbot pain 50", Redraw(clear="K1", terrain={"fire": "H1:H3"}))
    cue(
        table,
        "round 4",
        SetStatus(subject=Subject(name="Dead", is_side=True), status=Improvised(name="Slow", max_actions=1)),
    )
    return cue(table, "Hostage is down", Win(side="Cult", text="Keep her alive"))


def essence(encounter):
    scene = Scene(PACK, encounter)
    cast = [
        (who.name, who.side, who.role, who.at, list(scene.modifiers(who).conditions.values()))
        for who in encounter.roster
    ]
    return (
        encounter.width,
        scene.ground,
        encounter.muster,
        cast,
        [(each.when, each.command, each.done) for each in encounter.cues],
    )


def saved(encounter):
    return SavedEncounter.model_validate_json(saved_encounter(Scene(PACK, encounter), "Crypt").model_dump_json())


def test_a_saved_encounter_is_laid_out_as_it_was_built():
    built = crypt().encounter
    assert essence(opened(saved(built)).encounter) == essence(built)


def test_saved_in_mid_fight_its_cues_wait_again_and_arrivals_are_not_doubled():
    table = crypt().do(someone("Ada", "Party", "E8"))
    fighting, _ = resolve(PACK, table.encounter, Begin(ambush="Party", roll_initiative=False))
    again = opened(saved(fighting)).encounter
    assert "Ghoul 1" in [who.name for who in fighting.roster]
    assert [who.name for who in again.roster] == ["The Abbot", "Hostage"] and not any(each.done for each in again.cues)


def test_the_party_gathers_where_it_musters():
    table = opened(saved(crypt().encounter)).do(someone("Ada", "Party", "A9").model_copy(update={"at": None}))
    assert table["Ada"].at == at("B8")


def test_a_moment_may_name_someone_who_comes_by_a_later_cue():
    cues = [{"when": "the ogre is down", "hold": True}, {"when": "round 2", "add": {"creature": "ogre"}}]
    assert opened(Preset(name="Den", cues=cues)).encounter.cues[0].when.subject == Subject(name="Ogre")


@pytest.mark.parametrize("key", PACK.encounters)
def test_a_ready_made_encounter_survives_saving(key):
    first = opened(PACK.encounters[key]).encounter
    assert essence(opened(saved(first)).encounter) == essence(first)
