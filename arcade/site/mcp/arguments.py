"""What a client meant by the arguments that it sent.

Some fill every optional field with null, an empty value or its stated default, and some send
numbers and lists as text.
"""

import json
import re
from typing import Any

from arcade.base.types import Json

EMPTY: tuple[Any, ...] = (None, "", [], {})


def as_meant(sent: Json, schema: Json) -> Json:
    """Whatever cannot be made to fit is left as it came, for validation to explain."""
    meant = {}
    for name, value in sent.items():
        field = schema["properties"].get(name, {})
        value = _in_its_type(value, field)
        if name in schema.get("required", []) or not _is_filler(value, field):
            meant[name] = value
    return meant


def _in_its_type(value: Any, field: Json) -> Any:
    if isinstance(value, str) and field.get("type", "string") != "string":
        value = _from_text(value, field)
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _from_text(text: str, field: Json) -> Any:
    try:
        decoded = json.loads(text)
    except (ValueError, RecursionError):
        return re.findall(r"\w+", text) if "enum" in field.get("items", {}) else text
    return decoded if field["type"] != "array" or isinstance(decoded, list | None) else text


def _is_filler(value: Any, field: Json) -> bool:
    is_empty_number = field.get("type") == "integer" and value == 0
    return is_empty_number or value in (*EMPTY, field.get("default"))
