"""JSON Schemas for the files that people write."""

from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter

from rules.content import language
from rules.content.pack import Pack
from rules.content.sheet import Sheet
from rules.tools.house_rules import Heading
from rules.tools.scenario import Scenario

Schema = dict[str, Any]
DIALECT = "https://json-schema.org/draft/2020-12/schema"


def _nodes(value: object) -> Iterator[Schema]:
    if isinstance(value, dict):
        yield value
    for inner in list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _nodes(inner)


def _published(schema: Schema, title: str, description: str) -> Schema:
    for node in _nodes(schema):
        node.pop("discriminator", None)  # OpenAPI's keyword, which strict validators refuse
        if "enum" in node:
            node["enum"] = sorted(node["enum"])  # typing's cache can reorder equal Literals
        if "patternProperties" in node:
            node["additionalProperties"] = False  # a key that is not an id is refused
    return {"$schema": DIALECT, **schema, "title": title, "description": description}


def _overlay() -> Schema:
    """Tables are merged into the rules beneath, so their keys are optional. What stands in a list is given whole."""
    schema = Pack.model_json_schema()
    merged = [model for name, model in schema["$defs"].items() if name != "Group" and not hasattr(language, name)]
    for model in (schema, *merged):
        model.pop("required", None)
        for name, field in model["properties"].items():
            field.pop("default", None)  # a key that is left out keeps the value beneath
            if name in ("needs", "suits", "flees_when"):  # a predicate that does not name its test is merged too
                field["anyOf"].append({"type": "object", "not": {"required": ["test"]}})
    schema["properties"] = Heading.model_json_schema()["properties"] | schema["properties"]
    return schema


def schemas() -> dict[str, Schema]:
    return {
        "sheet": _published(
            TypeAdapter(Sheet | list[Sheet]).json_schema(),
            "Fleshwound sheets",
            "One sheet or a list of them, in the form that is exported. An import also takes looser spellings.",
        ),
        "pack": _published(
            _overlay(),
            "Fleshwound house rules",
            "A TOML pack as it is uploaded: only what it changes. `fleshwound check` also finds missing keys "
            "and broken references.",
        ),
        "scenario": _published(
            Scenario.model_json_schema(), "Fleshwound scenario", "A fight for `fleshwound replay` to play and check."
        ),
    }
