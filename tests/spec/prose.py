"""Reads the specification's Markdown, and says in its words what the message classes hold."""

import re
from pathlib import Path

from msgspec import inspect

from sttt_protocol.messages import EVENTS, REQUESTS, Event, HostRequest
from sttt_protocol.messages.base import NAME_PATTERN

SPEC = Path(__file__).parents[2] / "spec"
PAGES = {path.relative_to(SPEC).as_posix(): path.read_text() for path in sorted(SPEC.rglob("*.md"))}
TEXT = "\n".join(PAGES.values())
MESSAGES = REQUESTS | EVENTS


def rows(text, first_heading):
    """The cells of each row, in all the tables whose header starts with this cell."""
    tables = re.findall(rf"^\| {first_heading} \|.*\n\|[-|]+\n((?:\|.*\n)+)", text, re.M)
    return [line[2:-2].split(" | ") for table in tables for line in table.splitlines()]


def blocks(language, text=TEXT):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)


def sender(kind):
    return (
        "server"
        if issubclass(kind, Event)
        else "host"
        if issubclass(kind, HostRequest)
        else "client"
    )


def shapes():
    """Every message and every map inside one, by its heading."""
    found = {}

    def visit(info):
        if isinstance(info, inspect.StructType):
            found[f"`{info.tag}`" if info.tag else info.cls.__name__] = info
            for field in info.fields:
                visit(field.type)
        elif isinstance(info, inspect.UnionType):
            for each in info.types:
                visit(each)
        elif isinstance(info, inspect.ListType):
            visit(info.item_type)

    for kind in MESSAGES.values():
        visit(inspect.type_info(kind))
    return found


def field_rows(shape):
    """The first two cells of each row of a shape's table."""
    omits_defaults = shape.cls.__struct_config__.omit_defaults
    for field in shape.fields:
        if not (shape.tag and field.name in ("id", "re", "labels")):
            optional = omits_defaults and not field.required
            yield [f"`{field.name}{'?' * optional}`", type_name(field.type, optional)]


def type_name(info, optional=False):
    match info:
        case inspect.UnionType():
            [value] = [each for each in info.types if not isinstance(each, inspect.NoneType)]
            return type_name(value) + ("" if optional else " or nil")
        case inspect.StructType():
            return info.cls.__name__
        case inspect.ListType():
            return f"list{_range(info.min_length, info.max_length)} of {type_name(info.item_type)}"
        case inspect.LiteralType():
            return ", ".join(f"`{value}`" for value in sorted(info.values))
        case inspect.StrType() if info.pattern == NAME_PATTERN:
            return "name"
        case inspect.StrType():
            word = "line" if info.pattern else "str"
            return word + _range(info.min_length, info.max_length)
        case inspect.IntType():
            return "int" + _range(info.ge, info.le)
    return {inspect.BoolType: "bool", inspect.FloatType: "float", inspect.BytesType: "bin"}[
        type(info)
    ]


def _range(low, high):
    if low is None and high is None:
        return ""
    if high is None:
        return f" {low}.."
    power = high >= 2**32 and high.bit_count() == 1
    return f" {low or 0}..{f'2^{high.bit_length() - 1}' if power else high}"
