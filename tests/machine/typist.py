"""What members type into a command's options: mostly something that fits, and sometimes anything at all."""

from io import BytesIO

from discord import AppCommandOptionType as Kind
from PIL import Image

from tests.support.paths import EXAMPLES

FILES = {path.name: path.read_bytes() for path in sorted(EXAMPLES.iterdir()) if path.is_file()}
_ART = BytesIO()
Image.new("RGB", (120, 100), "tan").save(_ART, "PNG")
MAPS = {"yard 12x10.png": _ART.getvalue(), "yard.png": _ART.getvalue(), "torn 12x10.png": _ART.getvalue()[:60]}
NAMES = [
    *("Dan", "dan", "Daniel", "Dan 2", "C4", "all", "none", "away", "the nearest", "7", "-", "_", "a,b:c", "=1+1"),
    *("@everyone", "@here", "<@123>", "<@&1>", "`x`", "```", "[a](b)", "||x||", "# x", "\\", "{0}", "%s", "'; --"),
    *(
        "🐺",
        "👩‍👩‍👧",
        "שלום",
        "\u202eabc",
        "\u0301",
        "\u200b",
        "İß",
        "²",
        "ﷺ" * 60,
        "*" * 60,
        "_*" * 30,
        "🐺" * 60,
        "W" * 60,
    ),
]
ODD_TEXT = [
    *NAMES,
    *("x" * 101, "*" * 200, "*" * 1000, "`" * 1500, "<" * 6000, "9" * 5000, "9999999", "9999999d9999999", "1d0", "1/0"),
    *("nan", "inf", "1e999", "-1", "0", "٣", "²%", "A0", "A²", "Z99", "A1:Z26", "Z26:A1", "../x", "0h", "99999999999d"),
    *("pain nan", "pain 1e999", "Feint x9999999", "Feint x²", "nan%", "infL", "9" * 400 + "%", "9" * 400 + "h", "a\nb"),
    *("Dan · unhurt", " · ", "· · · ·", "O’Dell", "north", "left thigh", "UTC+99", "+1e99%", "4d6k", "1<d6<4"),
]
ODD_NUMBERS = [0, -1, 1, 26, 27, 30, 59, 100, 101, -100, 9_999_999, 2**31, 2**53 - 1, 1 - 2**53]
FITTING = {
    "dice": ["2d6+3", "d100", "4d6kh3", "d100<=45", "3d6! to climb"],
    "value": ["40%", "3.5L", "10", "95%", "0", "+1L", "-20%"],
    "walls": ["C4 F1:F5", "G1:G10", "B2"],
    "squares": ["C4 F1:F5", "G1:H10"],
    "muster": ["B2", "F5"],
    "clear": ["A1:Z26", "C4"],
    "deadline": ["24h", "2d", "1h", "off"],
    "reminder": ["4h", "30m", "off"],
    "if": ["pain 60", "blood 50"],
    "count": [1, 1, 2, 3],
    "difficulty": [-20, 0, 10],
    "fights": [1, 2],
    "speed": [1, 4, 8],
    "ticks": [1, 2, 6],
    "days": [1, 7, 60],
    "width": [4, 8, 14, 26],
    "height": [4, 10, 26],
}


class Typist:
    """`oddness` is the chance that an option gets something that it was not made for."""

    def __init__(self, game, server, member, oddness):
        self._game, self._server, self._member, self._oddness = game, server, member, oddness
        self._luck = game.luck

    async def fill(self, command, /, **given):
        """An autocomplete reads the options before it, and `as` most of all."""
        options, optional = dict(given), sum(not option.required for option in command.parameters)
        for option in sorted(command.parameters, key=lambda option: option.display_name != "as"):
            wanted = option.required or self._luck.random() < min(0.35, 1.5 / max(optional, 1))
            if wanted and option.display_name not in options:
                options[option.display_name] = await self._value(command, option, options)
        return options

    def odd_text(self):
        mention = f"<@{self._luck.choice(self._server.members).id}>"
        # Discord trims an option, and sends none that is empty.
        return self._luck.choice([*ODD_TEXT, mention, mention, *[self._game.text.strip() or "?"] * 10])

    async def _value(self, command, option, filled):
        luck, name, odd = self._luck, option.display_name, self._luck.random() < self._oddness
        if option.choices:
            return luck.choice(option.choices).value
        match option.type:
            case Kind.boolean:
                return luck.random() < 0.5
            case Kind.user:
                return luck.choice([*self._server.members, self._server.hermit])
            case Kind.channel:
                return self._server.channel
            case Kind.role:
                return self._server.role
            case Kind.attachment:
                return self._file(command, odd)
            case Kind.integer:
                # Thousands of fights, which are within the limit, would take the whole run's time.
                odd_numbers = [0, -1, 9_999_999] if name == "fights" else ODD_NUMBERS
                number = luck.choice(odd_numbers if odd else FITTING.get(name, range(1, 101)))
                least, most = option.min_value, option.max_value
                return min(max(number, number if least is None else least), number if most is None else most)
        assert option.type is Kind.string, f"teach the typist to fill {option.type}"
        text = self.odd_text() if odd else await self._fitting_text(command, option, filled)
        return text[: option.max_value]

    def _file(self, command, odd):
        if command.qualified_name == "gm map" and not odd:
            return self._luck.choice(list(MAPS.items()))
        suffixes = ".toml" if command.qualified_name.startswith("pack") else (".csv", "character.json")
        name = self._luck.choice([name for name in FILES if odd or name.endswith(suffixes)])
        return name, FILES[name][: self._luck.randrange(len(FILES[name])) if odd else None]

    async def _fitting_text(self, command, option, filled):
        luck, name, server = self._luck, option.display_name, self._server
        if option.autocomplete and (
            suggested := await self._game.suggest(server, self._member, command.qualified_name, name, "", filled)
        ):
            return luck.choice(suggested)
        if name in FITTING:
            return luck.choice(FITTING[name])
        if name in ("at", "to"):
            return f"{luck.choice('ABCDEFGH')}{luck.randint(1, 8)}"
        if name == "say" and command.qualified_name.startswith("orders"):
            return server.secrets.coin("Whisper", self._member.id)
        return luck.choice([*NAMES, *(f"{server.secrets.watermark} {number}" for number in range(20))])
