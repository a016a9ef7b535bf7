"""The admin's forms for servers and channels, which take an id however a host copied it."""

import re
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminTextInputWidget

ID = r"[0-9]{17,20}"
LINK = (
    r"<?(https?://)?([a-z]+\.)?discord(app)?\.com/channels/"
    rf"(?P<server>{ID})(/(?P<channel>{ID}))?([/?]\S*)?>?"
)
PAIR = rf"(?P<server>{ID}):(?P<channel>{ID})"  # As in DISCORD_ALLOWED_CHANNELS.
MENTION = rf"<?#(?P<channel>{ID})>?"


def is_id(text: str) -> bool:
    return re.fullmatch(ID, text) is not None


def ids_in(pasted: str, bare: str) -> dict[str, str | None]:
    """The `server` and the `channel` that it names. Digits alone are the id of a `bare`."""
    for pattern in (f"(?P<{bare}>{ID})", LINK, PAIR, MENTION):
        if found := re.fullmatch(pattern, "".join(pasted.split())):
            return found.groupdict()
    return {}


def id_field(advice: str) -> forms.CharField:
    return forms.CharField(label="Discord id", help_text=advice, widget=UnfoldAdminTextInputWidget)


def not_an_id(kind: str) -> forms.ValidationError:
    return forms.ValidationError(
        f"That is not a {kind}'s id, which is 17 to 20 digits. In Discord, turn on Developer Mode, "
        f"right-click the {kind} and choose Copy {kind.capitalize()} ID."
    )


class ServerForm(forms.ModelForm):
    id = id_field("Or the link of any of its channels.")

    def clean_id(self) -> str:
        if not (server := ids_in(self.cleaned_data["id"], "server").get("server")):
            raise not_an_id("server")
        return server


class ChannelForm(forms.ModelForm):
    id = id_field("Or the channel's link.")
    linked_server: str | None = None

    def clean_id(self) -> str:
        ids = ids_in(self.cleaned_data["id"], "channel")
        if not (channel := ids.get("channel")):
            raise not_an_id("channel")
        self.linked_server = ids.get("server")
        return channel

    def clean_name(self) -> str:
        return self.cleaned_data["name"].removeprefix("#")  # Pages add their own.

    def clean(self) -> dict[str, Any] | None:
        server = self.cleaned_data.get("server")
        if server and self.linked_server not in (None, server.pk):
            self.add_error("server", f"That channel is in another server: {self.linked_server}.")
        return super().clean()
