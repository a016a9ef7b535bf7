"""What the site says in Discord."""

import re
from collections.abc import Sequence
from datetime import datetime

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.base.types import Json

ONLY_THE_CALLER_SEES = 64
EDITS_ITS_MESSAGE = 7  # A type of answer.
MOST_CHOICES = 25  # In a menu, or suggested for an option.
IN_A_BROWSER = "web"  # Before a path, in a button's id. A bare path opens the Activity.


def escape(text: str) -> str:
    """Make a name plain text to Discord: no Markdown, mention, link or turned-about line."""
    escaped = re.sub(r"([\\*_~`|>#\-\[\]()<:.@])", r"\\\1", text)
    return f"\u2068{escaped}\u2069"


def first_escaped(content: str) -> str:
    """What `escape` was first given, in a message of ours that Discord has sent back."""
    found = re.search("\u2068(.*?)\u2069", content)
    return re.sub(r"\\(.)", r"\1", found[1]) if found else ""


def name_of(player: Player) -> str:
    """For a message that a whole channel reads."""
    return escape(player.name) if player.named_in_posts else _("A member")


def mention_of(player: Player) -> str:
    return f"<@{player.discord_id}>" if player.named_in_posts else _("A member")


def moment(at: datetime, style: str = "F") -> str:
    """Discord shows it in each reader's own time. The style `R` says how far off it is."""
    return f"<t:{int(at.timestamp())}:{style}>"


def link(label: str, url: str) -> Json:
    return {"type": 2, "style": 5, "label": label, "url": url}


def personal_link(label: str, path: str, discord_id: str) -> Json:
    """It proves nothing, and only sees to it that the browser is signed in as they are."""
    opener = reverse("discord_open", query={"for": discord_id, "next": path})
    return link(label, settings.ARCADE_ORIGIN + opener)


def privacy_link() -> Json:
    """For beside a link that leads straight to signing in."""
    return link(_("Privacy"), f"{settings.ARCADE_ORIGIN}/privacy")


def button(label: str, custom_id: str, *, is_main: bool = True) -> Json:
    return {"type": 2, "style": 1 if is_main else 2, "label": label, "custom_id": custom_id}


def menu(custom_id: str, prompt: str, labels: dict[str, str], chosen: str = "") -> Json:
    """`labels` are by value, and Discord reads no Markdown in them."""
    options = [
        {"label": label, "value": value, "default": value == chosen}
        for value, label in list(labels.items())[:MOST_CHOICES]
    ]
    return {"type": 3, "custom_id": custom_id, "placeholder": prompt, "options": options}


def public(content: str, leads_to: tuple[str, str] | None = None, *notified: str) -> Json:
    """`leads_to` is a label and a path. Its button is never a link, which would tell the site
    nothing of who pressed it. A mention notifies nobody but the users whose ids follow."""
    buttons = []
    if leads_to:
        label, path = leads_to
        buttons = [button(label, IN_A_BROWSER + path)]
        if settings.DISCORD_ACTIVITY:
            browser = button(_("In a browser"), IN_A_BROWSER + path, is_main=False)
            buttons = [button(label, path), browser]
    message = _message(content, buttons)
    if notified:
        message["data"]["allowed_mentions"]["users"] = list(notified)
    return message


def leave_out_activity(message: Json) -> None:
    """For a channel that cannot launch one. The browser's button takes its place."""
    for row in message.get("components", []):
        if (path := row["components"][0].get("custom_id", "")).startswith("/"):
            row["components"] = [button(row["components"][0]["label"], IN_A_BROWSER + path)]


def private(content: str, *buttons: Json, menus: Sequence[Json] = ()) -> Json:
    message = _message(content, list(buttons), *([each] for each in menus))
    message["data"]["flags"] = ONLY_THE_CALLER_SEES
    return message


def in_place(message: Json) -> Json:
    """Of the message whose button or menu was used. That stays as private as it was."""
    data = {field: value for field, value in message["data"].items() if field != "flags"}
    return {"type": EDITS_ITS_MESSAGE, "data": {"components": []} | data}


def _message(content: str, *rows: list[Json]) -> Json:
    data: Json = {"content": content, "allowed_mentions": {"parse": []}}
    if any(rows):
        data["components"] = [{"type": 1, "components": row} for row in rows if row]
    return {"type": 4, "data": data}
