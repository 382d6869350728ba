"""The values in a case: what they are sent as, and what they match."""

from typing import Any

import msgpack

Variables = dict[str, Any]


def pack(value: Any, variables: Variables) -> bytes:
    """A case's value as msgpack, with `$name` filled in and `{"$hex": ...}` sent as it is."""
    packer = msgpack.Packer()
    if isinstance(value, dict) and "$hex" in value:
        return bytes.fromhex(value["$hex"])
    if isinstance(value, dict):
        pairs = (packer.pack(key) + pack(item, variables) for key, item in value.items())
        return packer.pack_map_header(len(value)) + b"".join(pairs)
    if isinstance(value, list):
        items = (pack(item, variables) for item in value)
        return packer.pack_array_header(len(value)) + b"".join(items)
    return packer.pack(variables[value] if _is_variable(value) else value)


def mismatch(pattern: Any, value: Any, variables: Variables, where: str = "") -> str | None:
    """How `value` differs from `pattern`, or None. A new `$name` takes the value that it meets."""
    if _is_variable(pattern):
        if value is None:
            return f"`{where}` is missing"
        pattern = variables.setdefault(pattern, value)
    if not isinstance(pattern, dict):
        if value == pattern and isinstance(value, bool) == isinstance(pattern, bool):
            return None
        return f"`{where}` should be {pattern!r}"
    if "$between" in pattern:
        low, high = pattern["$between"]
        fits = isinstance(value, int) and low <= value <= high
        return None if fits else f"`{where}` should be from {low} to {high}"
    if "$contains" in pattern:
        part = pattern["$contains"]
        fits = isinstance(value, list | type(part)) and part in value
        return None if fits else f"`{where}` should contain {part!r}"
    if not isinstance(value, dict):
        return f"`{where}` should be a map"
    for key, wanted in pattern.items():
        if problem := mismatch(wanted, value.get(key), variables, f"{where}.{key}".lstrip(".")):
            return problem
    return None


def _is_variable(value: Any) -> bool:
    return isinstance(value, str) and value.startswith("$")
