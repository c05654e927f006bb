"""The OpenAPI document as a page of the site. Swagger UI's own markup is not accessible."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from ninja import NinjaAPI
from ninja.openapi.docs import DocsBase

Json = Mapping[str, Any]


class Field(NamedTuple):
    name: str
    kind: str
    # As JSON, or empty if it has none.
    default: str
    description: str


class Operation(NamedTuple):
    address: str
    description: str
    # By `query`, or by the body's media type.
    takes: dict[str, list[Field]]
    # The kind of answer, by its status. Empty for a file.
    gives: dict[int, str]


class Reference(DocsBase):
    def render_page(self, request: HttpRequest, api: NinjaAPI, **kwargs: Any) -> HttpResponse:
        document = api.get_openapi_schema()
        schemas = document["components"]["schemas"]
        operations = [
            _operation(f"{verb.upper()} {path}", operation, schemas)
            for path, verbs in document["paths"].items()
            for verb, operation in verbs.items()
        ]
        objects = {name: _fields(schemas[name]["properties"]) for name in sorted(schemas)}
        return render(request, "api/reference.html", {"operations": operations, "objects": objects})


def _operation(address: str, operation: Json, schemas: Json) -> Operation:
    query = {one["name"]: one["schema"] for one in operation["parameters"] if one["in"] == "query"}
    takes = {"query": _fields(query)} if query else {}
    for media_type, body in operation.get("requestBody", {}).get("content", {}).items():
        takes[media_type] = _fields(
            schemas.get(_kind(body["schema"]), body["schema"])["properties"]
        )
    gives = {
        status: "".join(_kind(body["schema"]) for body in answer.get("content", {}).values())
        for status, answer in operation["responses"].items()
    }
    return Operation(address, operation.get("description", ""), takes, gives)


def _fields(properties: Json) -> list[Field]:
    return [
        Field(
            name,
            _kind(schema),
            json.dumps(schema["default"]) if "default" in schema else "",
            schema.get("description", ""),
        )
        for name, schema in properties.items()
    ]


def _kind(schema: Json) -> str:
    match schema:
        case {"$ref": str(reference)}:
            return reference.rpartition("/")[2]
        case {"anyOf": kinds}:
            return " | ".join(map(_kind, kinds))
        case {"enum": values}:
            return " | ".join(map(json.dumps, values))
        case {"items": item}:
            return f"[{_kind(item)}]"
    return str(schema.get("format", schema["type"]))
