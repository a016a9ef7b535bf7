"""What spectators are told, in the shapes that the page reads."""

import base64
from typing import Any

import numpy as np

from arcade.base.sockets.topics import publish_on_commit
from blocks import demo
from blocks.models import Builder, ChatLine, Sign, StatusUpdate
from blocks.world.grid import Changes

TOPIC = "blocks-world"
# Owners stay on the server: the page asks for one when a block is clicked.
PUBLIC_CHANGE = np.dtype([("index", "<u4"), ("old", "u1"), ("new", "u1")])


def cells_text(changes: Changes) -> str:
    public = changes[["index", "old", "new"]].astype(PUBLIC_CHANGE)
    return base64.b64encode(public.tobytes()).decode()


def send_on_commit(seq: int, changes: Changes | None, other_news: dict[str, Any]) -> None:
    message = {"type": "change", "seq": seq, **other_news}
    if changes is not None and len(changes):
        message["cells"] = cells_text(changes)
    publish_on_commit(TOPIC, message)


def builder(who: Builder) -> dict[str, Any]:
    return {
        "id": who.pk,
        "name": who.player.name,
        "avatar": who.player.avatar_url,
        "at": who.at,
        "score": who.score,
        "ranked": who.player.username not in demo.NAMES,
    }


def chat_line(line: ChatLine) -> dict[str, Any]:
    return {
        "id": line.pk,
        "builder": line.builder_id,
        "name": line.builder.player.name,
        "text": line.text,
        "time": line.said_at.isoformat(),
    }


def sign(written: Sign) -> dict[str, Any]:
    return {"at": written.at, "name": written.builder.player.name, "text": written.text}


def review(written: StatusUpdate) -> dict[str, Any]:
    return {
        "id": written.pk,
        "builder": written.builder_id,
        "name": written.builder.player.name,
        "stars": written.stars,
        "text": written.text,
        "score": written.score,
    }
