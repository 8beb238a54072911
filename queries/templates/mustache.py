"""Pieces of a Mustache template in which a parameter can only ever be a value.

The engine escapes `{{x}}` for a JSON string, so each stands between quotes. `toJson` and `join` write
what they are given raw, and are never used.
"""

from typing import Any

import orjson


def source(body: Any) -> str:
    # Indented, since Mustache gives `{{{` and `}}}` a meaning of their own.
    return orjson.dumps(body, option=orjson.OPT_INDENT_2).decode()


def value(name: str, default: str | int | None = None) -> str:
    """The engine reads a number between quotes as that number."""
    return "{{" + name + "}}" + ("" if default is None else unless(name, str(default)))


def section(name: str, text: str) -> str:
    """Once if the parameter is given, or once for each item of a list."""
    return "{{#" + name + "}}" + text + "{{/" + name + "}}"


def unless(name: str, text: str) -> str:
    return "{{^" + name + "}}" + text + "{{/" + name + "}}"


def either(name: str, given: Any, otherwise: Any) -> orjson.Fragment:
    return orjson.Fragment(section(name, f" {source(given)} ") + unless(name, f" {source(otherwise)} "))


def clauses(optional: dict[str, Any], last: Any) -> orjson.Fragment:
    """A list with the clauses whose parameters are given. The last one spares it a trailing comma."""
    sections = "".join(section(name, f" {source(clause)},") for name, clause in optional.items())
    return orjson.Fragment(f"[{sections} {source(last)}]")


def numbers(name: str) -> orjson.Fragment:
    """OpenSearch takes no quotes in a vector. URL encoding leaves a number whole and all else invalid."""
    # Mustache cannot leave out the first comma, so that one falls inside a comment.
    return orjson.Fragment(f"[/*{section(name, ',/**/' + section('url', value('.')))}/**/]")
