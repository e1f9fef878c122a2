import os
from pathlib import Path

import pytest
from dotenv import dotenv_values

from bot.config import Settings, StartupError, load_settings
from tests.support.paths import ROOT

EXAMPLE = ROOT / ".env.example"


@pytest.fixture(autouse=True)
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.startswith(("FLESHWOUND_", "DISCORD_")):
            monkeypatch.delenv(name)
    return tmp_path / ".env"


def test_with_nothing_set_there_is_no_token_and_the_database_is_in_the_working_folder():
    settings = load_settings()
    assert settings.discord_token is None
    assert settings.database == Path("fleshwound.db")


def test_the_example_lists_every_setting_at_its_default(env_file):
    defaults = load_settings()
    env_file.write_bytes(EXAMPLE.read_bytes())
    assert load_settings() == defaults
    assert {name.removeprefix("FLESHWOUND_").lower() for name in dotenv_values(EXAMPLE)} == set(Settings.model_fields)


def test_a_file_saved_by_notepad_and_typed_loosely_is_read(env_file):
    lines = ['DISCORD_TOKEN = " abc.def "', "", "fleshwound_log_level=debug", "FLESHWOUND_DATABASE=~/war.db", "OTHER=1"]
    env_file.write_text("\r\n".join(lines), encoding="utf-8-sig")
    settings = load_settings()
    assert settings.discord_token.get_secret_value() == "abc.def"
    assert settings.log_level == "DEBUG"
    assert settings.database == Path.home() / "war.db"


def test_the_environment_wins_over_the_file(env_file, monkeypatch):
    env_file.write_text("FLESHWOUND_TABLE_PORT=8001")
    monkeypatch.setenv("FLESHWOUND_TABLE_PORT", "8002")
    assert load_settings().table_port == 8002


@pytest.mark.parametrize("blank", ["", "  "])
def test_a_blank_token_is_no_token(monkeypatch, blank):
    monkeypatch.setenv("DISCORD_TOKEN", blank)
    assert load_settings().discord_token is None


def test_the_token_is_never_shown(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "hunter2")
    assert "hunter2" not in repr(load_settings())
    monkeypatch.setenv("DISCORD_TOKEN", "Bot hunter2")
    with pytest.raises(StartupError) as refusal:
        load_settings()
    assert "hunter2" not in f"{refusal.value} {refusal.value.__cause__}"


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("FLESHWOUND_TABLE_PORT", "eighty", "integer"),
        ("FLESHWOUND_TABLE_PORT", "70000", "65535"),
        ("FLESHWOUND_LOG_LEVEL", "loud", "WARNING"),
        ("DISCORD_TOKEN", "abc\ndef", "token alone"),
        ("DISCORD_TOKEN", "“abc”", "token alone"),
    ],
)
def test_a_bad_value_gets_one_line_that_names_it(monkeypatch, name, value, hint):
    monkeypatch.setenv(name, value)
    with pytest.raises(StartupError, match=rf"^{name} is not valid: .*{hint}.*$"):
        load_settings()


def test_a_file_in_another_encoding_says_how_to_save_it(env_file):
    env_file.write_text("DISCORD_TOKEN=abc", encoding="utf-16")
    with pytest.raises(StartupError, match="Save it again as UTF-8"):
        load_settings()
