"""A tool's arguments as a model is shown them.

A client hands our schemas to its model's API, and some of those refuse every prompt over one
keyword. So only the plainest are published, and validation enforces the rest.
"""

from pydantic import BaseModel

from arcade.base.types import Json

KEYWORDS = ("type", "description", "default", "enum", "minimum", "maximum", "items")


def plain_schema(arguments: type[BaseModel]) -> Json:
    full = arguments.model_json_schema()
    fields = full.get("properties", {})
    return {
        "type": "object",
        "properties": {name: _plain(one, full.get("$defs", {})) for name, one in fields.items()},
        **({"required": full["required"]} if "required" in full else {}),
    }


def _plain(field: Json, definitions: Json) -> Json:
    """A field that takes several types shows its first."""
    field = field.get("anyOf", [{}])[0] | field
    if "$ref" in field:
        named = definitions[field["$ref"].rpartition("/")[2]]
        field = named | {"description": None} | field  # A class's docstring is for us.
    plain = {word: field[word] for word in KEYWORDS if field.get(word) is not None}
    if "items" in plain:
        plain["items"] = _plain(plain["items"], definitions)
    if "enum" in plain and plain["type"] != "string":
        _say_first(plain, " or ".join(map(str, plain.pop("enum"))))
    if field.get("format") == "date":
        _say_first(plain, "YYYY-MM-DD")
    return plain


def _say_first(field: Json, demand: str) -> None:
    field["description"] = f"{demand}. {field.get('description', '')}".strip()
