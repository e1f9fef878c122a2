"""A GM's ground, cues and goals, for the scenes of scenes.py. Moments and squares are given as they are typed."""

from rules.content.moments import parse_moment
from rules.flow.cues import subjects
from rules.model.commands import Narrate, Redraw, SetCue, Win
from rules.util.grid import parse_square, square_name
from tests.support.scenes import Table, fighter

at = parse_square


def someone(name, side, square, **more):
    return fighter(name, side, at(square), **more)


def bystander(square, name="Hostage", role="bystander", **sheet):
    return someone(name, "Foes", square, npc=True, **sheet).model_copy(update={"role": role})


def stage(*others, ada="B2", bo="T20", terrain=None, sheet=None, **options):
    """Ada is up, and Bo is far off unless he is placed."""
    table = Table(someone("Ada", "Party", ada, **(sheet or {})), someone("Bo", "Foes", bo), *others, **options)
    return table.do(Redraw(terrain=terrain)) if terrain else table


def cue_of(table, when, command):
    return SetCue(when=parse_moment(when, subjects(table.scene), table.pack.resources), command=command)


def cue(table, when, command=None):
    return table.do(cue_of(table, when, command or Narrate(text=when)))


def goal(table, side, when):
    return cue(table, when, Win(side=side))


def told(table):
    """What was narrated in the latest step."""
    return [event.edit.text for event in table.all("edited") if event.edit.kind == "narrate"]


def where(table, name):
    return square_name(table[name].at)
