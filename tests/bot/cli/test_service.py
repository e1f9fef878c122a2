"""The bot as a service, under a user of its own."""

import os
import shutil

import pytest

from bot.cli import main
from tests.support.paths import ROOT

SERVICE = 4321


@pytest.mark.skipif(not hasattr(os, "geteuid") or os.geteuid() != 0, reason="needs root")
def test_what_root_restores_belongs_to_the_service(tmp_path):
    backup, home = shutil.copy(ROOT / "tests/fixtures/release-1.db", tmp_path), tmp_path / "home"
    home.mkdir()
    os.chown(home, SERVICE, SERVICE)
    for _ in ("into an empty folder", "over a database"):
        assert main(["restore", backup, "--database", str(home / "fleshwound.db")]) == 0
        assert {each.stat().st_uid for each in home.iterdir()} == {SERVICE}
