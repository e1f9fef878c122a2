"""Holds a request against Discord's own description of its API, where a copy of that lies beside the checkout.

It is specs/openapi.json of github.com/discord/discord-api-spec, gzipped. DISCORD_OPENAPI can name another place.
"""

import gzip
import json
import os
import re
from functools import cache, lru_cache
from pathlib import Path

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

from tests.support.paths import SHARED

BESIDE = SHARED / "discord-openapi.json.gz"
DESCRIPTION = Path(os.environ.get("DISCORD_OPENAPI", BESIDE))


@cache
def _description():
    description = json.loads(gzip.decompress(DESCRIPTION.read_bytes()))
    # discord.py sends some ids as numbers, which Discord takes.
    description["components"]["schemas"]["SnowflakeType"]["type"] = ["string", "integer"]
    return description


@cache
def _named(reference):
    return _inlined(_description()["components"]["schemas"][reference.rpartition("/")[2]])


def _inlined(schema):
    """Following references is most of a validator's time, and no request's schema refers to itself."""
    if isinstance(schema, list):
        return list(map(_inlined, schema))
    if not isinstance(schema, dict):
        return schema
    return _named(schema["$ref"]) if "$ref" in schema else {key: _inlined(value) for key, value in schema.items()}


@cache
def _routes():
    """The most literal first, so that /messages/@original is not taken for a message's id."""
    templates = sorted(_description()["paths"], key=lambda template: template.count("{"))
    return [(re.compile(re.sub(r"\{\w+\}", "[^/]+", template)), template) for template in templates]


@cache
def _validator(method, template):
    body = _description()["paths"][template][method].get("requestBody")
    return Draft202012Validator(_inlined(body["content"]["application/json"]["schema"]) if body else {"type": "null"})


@lru_cache(256)  # the command sync is large, and always the same
def _fault(method, template, body):
    validator, body = _validator(method, template), json.loads(body)
    return None if validator.is_valid(body) else best_match(validator.iter_errors(body))


def check(method, path, body, query=None):
    template = next((template for pattern, template in _routes() if pattern.fullmatch(path)), None)
    operation = template and _description()["paths"][template].get(method.lower())
    assert operation, f"Discord has no {method} {path}"
    unknown = set(query or ()) - {each["name"] for each in operation.get("parameters", [])}
    assert not unknown, f"{method} {template} takes no {unknown}"
    fault = _fault(method.lower(), template, json.dumps(body))
    assert not fault, f"{method} {template}, at {fault.json_path}: {fault.message:.400}"
