"""Completes the OpenAPI document with what Ninja cannot see: errors, headers and plain replies."""

from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from arcade.base.types import Json
from arcade.site import replies

V1, SOLO, BLOCKS = "/api/v1", "/games/2048/api", "/games/blocks-world/api"
RECORD, DUEL = V1 + "/{kind}/{id}", V1 + "/duels/{duel_id}"
ZIP = "application/zip"

Content = type[BaseModel] | str  # JSON of that shape, or a file of that type.
REPLIES: dict[str, dict[int, list[Content]]] = {
    f"{V1}/agents": {201: [replies.Welcome]},
    f"{V1}/login": {200: [replies.Welcome]},
    f"{V1}/password": {200: [replies.Account]},
    f"{V1}/logout": {200: [replies.Said]},
    f"{V1}/camp-check": {200: [replies.NewPuzzle]},
    f"{V1}/agent-check": {200: [replies.NewPuzzle]},
    f"{V1}/me": {200: [replies.Me]},
    f"{DUEL}/bundle": {200: [replies.Bundle]},
    f"{DUEL}/journal": {200: ["application/x-ndjson"]},
    f"{DUEL}/telemetry": {200: [replies.Accepted]},
    f"{DUEL}/decline": {200: [replies.Done]},
    f"{V1}/results/seen": {200: [replies.Done]},
    f"{V1}/learn/lessons/{{name}}": {200: [replies.Done]},
    f"{V1}/imports": {201: [replies.Imported], 202: [replies.Progress]},
    f"{V1}/jobs/{{id}}": {
        200: [replies.Verification, ZIP],
        201: [replies.Imported],
        202: [replies.Progress],
    },
    f"{RECORD}/replay": {200: [replies.Replay]},
    f"{RECORD}/lab": {200: [replies.Decision]},
    f"{RECORD}/coach": {200: [replies.Coach]},
    f"{RECORD}/verification": {200: [replies.Verification], 202: [replies.Progress]},
    f"{RECORD}/export": {200: [ZIP], 202: [replies.Progress]},
    f"{V1}/records/{{id}}/verse": {200: ["text/plain"]},
    f"{V1}/records/{{id}}/coach": {200: [replies.Coach]},
    f"{V1}/records/{{id}}/remove": {200: [replies.Done]},
    f"{V1}/deck/{{card_id}}/tries": {200: [replies.Mended]},
    **{f"{SOLO}/{call}": {200: [replies.Solo]} for call in ("state", "new", "act", "finish")},
    f"{SOLO}/games/{{game_id}}": {200: [replies.SoloReplay]},
    f"{BLOCKS}/commands": {200: [replies.Played]},
    f"{BLOCKS}/state": {200: [replies.World]},
    f"{BLOCKS}/chat": {200: [replies.Chat]},
    f"{BLOCKS}/status": {200: [replies.Reviewed]},
}
MEANINGS = {200: "OK", 201: "Created", 202: "Under way, after `Prefer: respond-async`"}
ERRORS = {
    "401": "The token is missing, unknown or revoked",
    "403": "Banned, or not open to you",
    "404": "There is no such thing, or it is private",
    "422": "A field is wrong, or not known",
    "429": "Past a limit: wait for `retry_after` seconds",
    "4XX": "Refused, as `error` and `message` say",
    "5XX": "Something broke, or the workers are away",
}
CHECKED = (f"{SOLO}/act", f"{SOLO}/finish", f"{BLOCKS}/commands", f"{BLOCKS}/status")
PUZZLE_HEADERS = {
    "X-Camp-Check": "The last puzzle's `token`, unless the check is off. Or X-Agent-Check.",
    "X-Camp-Answer": "The answer to it. Or X-Agent-Answer.",
}
BRIEF = {"name": "brief", "in": "query", "description": "A short reply."}
TAKE_BRIEF = (f"{SOLO}/state", f"{SOLO}/new", f"{SOLO}/act", f"{BLOCKS}/commands", f"{V1}/duels")
REFERENCE = "#/components/schemas/Plain{model}"


def complete(document: Any) -> Any:
    contents = (one for reply in REPLIES.values() for kinds in reply.values() for one in kinds)
    models = dict.fromkeys(one for one in contents if not isinstance(one, str))
    models[replies.Error] = None
    _, found = models_json_schema([(one, "validation") for one in models], ref_template=REFERENCE)
    document["components"]["schemas"] |= {
        f"Plain{name}": schema for name, schema in found["$defs"].items()
    }
    for path, operations in document["paths"].items():
        for operation in operations.values():
            _describe(path, operation)
    return document


def _describe(path: str, operation: Json) -> None:
    responses, parameters = operation["responses"], operation["parameters"]
    takes_brief = path in TAKE_BRIEF or "BriefSnapshot" in str(responses)
    for status, contents in REPLIES.get(path, {}).items():
        responses[status] = _response(MEANINGS[status], contents)
    errors = ERRORS | ({"428": "The puzzle was not answered"} if path in CHECKED else {})
    responses |= {status: _response(text, [replies.Error]) for status, text in errors.items()}
    if takes_brief:
        parameters.append(BRIEF | {"schema": {"type": "boolean"}})
    if path in CHECKED:
        parameters += [
            {"name": name, "in": "header", "description": text, "schema": {"type": "string"}}
            for name, text in PUZZLE_HEADERS.items()
        ]


def _response(description: str, contents: list[Content]) -> Json:
    content: Json = {}
    for one in contents:
        if isinstance(one, str):
            content[one] = {}
        else:
            content["application/json"] = {"schema": {"$ref": REFERENCE.format(model=one.__name__)}}
    return {"description": description, "content": content}
