"""GitHub's published OpenAPI description (npm's @octokit/openapi), as the judge of our fake and of our requests."""

import functools
import json
import os
import re
from pathlib import Path

from jsonschema import Draft4Validator

from support.needs import need

_PLAIN = {"string": "x", "integer": 1, "number": 1, "boolean": False, "array": [], "object": {}}
_FORMATTED = {"date-time": "2020-01-01T00:00:00Z", "uri": "https://github.test/"}


class Description:
    def __init__(self, path):
        self.whole = json.loads(Path(path).read_bytes(), object_hook=_with_null)
        self._valid = set()

    def resolve(self, node):
        while "$ref" in node:
            node = functools.reduce(dict.get, node["$ref"].split("/")[1:], self.whole)
        return node

    def check(self, schema, value):
        if (known := json.dumps([schema, value])) not in self._valid:
            Draft4Validator({"components": self.whole["components"], "allOf": [schema]}).validate(value)
            self._valid.add(known)

    def check_request(self, method, template, query, body):
        operation = self.whole["paths"][template][method.lower()]
        parameters = {one["name"]: one for one in map(self.resolve, operation["parameters"] if query else ())}
        for name, value in query.items():
            self.check(parameters[name]["schema"], int(value) if re.fullmatch(r"(per_)?page", name) else value)
        if body is not None or operation.get("requestBody", {}).get("required"):
            self.check(_schema_in(operation["requestBody"]), body)

    def reply(self, method, template, status, value):
        """`value` with the required fields that it lacks. It must then be a reply that the description lists."""
        response = self.resolve(self.whole["paths"][template][method.lower()]["responses"][str(status)])
        if "content" not in response:
            assert value is None
            return None
        return self._completed(_schema_in(response), value)

    def delivery(self, name, value):
        return self._completed(_schema_in(self.whole["x-webhooks"][name]["post"]["requestBody"]), value)

    def filled(self, schema, value=None):
        schema = self.resolve(schema)
        if value is None and "null" in schema.get("type", ()) and "enum" not in schema:
            return None
        for part in schema.get("allOf", schema.get("oneOf", ())[-1:]):
            value = self.filled(part, value)
        value = _example(schema) if value is None else value
        if isinstance(value, list):
            return [self.filled(schema.get("items", {}), item) for item in value]
        if not isinstance(value, dict):
            return value
        names, properties = dict.fromkeys([*value, *schema.get("required", ())]), schema.get("properties", {})
        return {name: self.filled(properties.get(name, {}), value.get(name)) for name in names}

    def _completed(self, schema, value):
        value = self.filled(schema, value)
        if isinstance(value, list):
            for item in value:
                self.check(self.resolve(schema)["items"], item)
        else:
            self.check(schema, value)
        return value


def _schema_in(message):
    return message["content"]["application/json"]["schema"]


def _example(schema):
    if "enum" in schema:
        return schema["enum"][0]
    kind = schema.get("type")
    return _FORMATTED.get(schema.get("format")) or _PLAIN.get(kind[0] if isinstance(kind, list) else kind)


def _with_null(node):
    """OpenAPI 3.0's `nullable`, in the terms of JSON Schema."""
    if node.get("nullable") is True:
        if isinstance(node.get("type"), str):
            node["type"] = [node["type"], "null"]
        if "enum" in node:
            node["enum"] = [*node["enum"], None]
    return node


@functools.cache
def description():
    path = os.environ.get("GITHUB_OPENAPI")
    return Description(need(path, "GITHUB_OPENAPI, the path of @octokit/openapi's generated/api.github.com.json"))
