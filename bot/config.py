"""Settings, from the environment and from a .env file in the working folder. .env.example lists them."""

from pathlib import Path
from typing import Literal

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

PREFIX = "FLESHWOUND_"
TOKEN_VARIABLE = "DISCORD_TOKEN"


class StartupError(Exception):
    """The program cannot start. The message is one line that names the cause and what to do."""


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX,
        env_file=".env",
        env_file_encoding="utf-8-sig",
        env_ignore_empty=True,
        extra="ignore",
        frozen=True,
        hide_input_in_errors=True,
    )

    discord_token: SecretStr | None = Field(default=None, validation_alias=TOKEN_VARIABLE)
    database: Path = Path("fleshwound.db")
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"] = "INFO"
    pictures: bool = True
    days_after_removal: int = Field(default=30, ge=1, le=36500)
    table_port: int = Field(default=0, ge=0, le=65535)

    @field_validator("discord_token")
    @classmethod
    def _bare_token(cls, secret: SecretStr | None) -> SecretStr | None:
        token = secret.get_secret_value().strip() if secret else ""
        if not all("!" <= character <= "~" for character in token):
            raise ValueError("it should be the token alone, with no spaces or special characters")
        return SecretStr(token) if token else None

    @field_validator("database")
    @classmethod
    def _expand_home(cls, path: Path) -> Path:
        return path.expanduser()

    @field_validator("log_level", mode="before")
    @classmethod
    def _any_case(cls, level: str) -> str:
        return level.strip().upper()


def load_settings() -> Settings:
    """Read the settings, or raise a StartupError that names every bad one and quotes none of them."""
    try:
        return Settings()
    except ValidationError as error:
        faults = [f"{_variable(fault['loc'][0])} is not valid: {_reason(fault['msg'])}" for fault in error.errors()]
        raise StartupError(f"{'; '.join(faults)}. Correct it in .env or in the environment.") from error
    except UnicodeDecodeError as error:
        raise StartupError(".env is not UTF-8 text. Save it again as UTF-8.") from error
    except OSError as error:
        raise StartupError(f".env cannot be read: {error.strerror}. Check its permissions.") from error


def _variable(field: int | str) -> str:
    return TOKEN_VARIABLE if field == TOKEN_VARIABLE else f"{PREFIX}{field}".upper()


def _reason(message: str) -> str:
    return message.removeprefix("Value error, ").replace("Input should", "it should")
