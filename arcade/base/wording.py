"""Says what is wrong with a request's fields in the API's own words, not its validator's."""

from typing import Any

MOST_PROBLEMS = 5
# By pydantic's type of error, or else by that type's first word. Braces take its context.
DEMANDS = {
    "missing": "is missing",
    "extra_forbidden": "is not a field of this request",
    "enum": "must be {expected}",
    "literal_error": "must be {expected}",
    "greater_than": "must be more than {gt}",
    "greater_than_equal": "must be at least {ge}",
    "less_than": "must be less than {lt}",
    "less_than_equal": "must be at most {le}",
    "string_too_short": "must have a length of at least {min_length}",
    "string_too_long": "must have at most {max_length} characters",
    "too_short": "must have a length of at least {min_length}",
    "too_long": "must have at most {max_length} entries",
    "string_unicode": "must be valid Unicode",
    "string": "must be text",
    "int": "must be a whole number",
    "bool": "must be true or false",
    "list": "must be a list",
    "date": "must be a date, as YYYY-MM-DD",
    "uuid": "must be a UUID",
    "model": "must be a JSON object",
    "dict": "must be a JSON object",
}


def explain(problems: list[dict[str, Any]]) -> str:
    """A field that may be of several types has a problem for each, which are joined by "or"."""
    demands: dict[str, dict[str, None]] = {}
    for problem in problems:
        demands.setdefault(_field(problem), {})[_demand(problem)] = None
    lists = {field.partition("[")[0] for field in demands if "[" in field}  # An entry says more.
    causes = [
        f"{field}: {', or '.join(wanted)}" if field else ", or ".join(wanted)
        for field, wanted in demands.items()
        if field not in lists
    ]
    return "; ".join(causes[:MOST_PROBLEMS]).removesuffix(".") + "."


def _field(problem: dict[str, Any]) -> str:
    source, *path = problem["loc"]
    if source == "body":
        path = path[1:]  # The name of the endpoint's argument, which no caller knows.
    if not path and problem["type"] == "missing":
        return "the request's body"
    # Pydantic also puts a union's member in the path: `list[str]`, or the type's bare name.
    types = {"str", "int", "bool", problem["type"].split("_")[0]}
    steps = path[:1] + [step for step in path[1:] if step not in types and "[" not in str(step)]
    return "".join(f"[{s}]" if isinstance(s, int) else f".{s}" for s in steps).removeprefix(".")


def _demand(problem: dict[str, Any]) -> str:
    kind, context = problem["type"], problem.get("ctx", {})
    if kind == "value_error":  # From a validator of our own.
        return str(context["error"])
    demand = DEMANDS.get(kind) or DEMANDS.get(kind.split("_")[0], "is not valid")
    return demand.format_map(context)
