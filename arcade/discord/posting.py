"""The bot's posts. Each is a row until Discord has it, and is written only as it is sent, so that
it names nobody who has meanwhile been hidden, erased or opted out.

Discord drops a repeat with the same nonce for a few minutes. A sending whose fate is unknown is
repeated only within that time: after a long crash, a post is lost rather than doubled.
"""

import json
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from hashlib import sha256

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import override

from arcade.base.types import Json
from arcade.discord import rest
from arcade.discord.messages import leave_out_activity, public
from arcade.discord.models import Post, Server
from arcade.discord.people import printable

logger = logging.getLogger(__name__)

MOST_WRITTEN, MOST_SENT = 100, 20  # In a sweep. One is sent a server, well inside Discord's rates.
NONCE_LASTS = timedelta(minutes=2)
RETRY_AFTER = timedelta(seconds=30)
BAD_TOKEN_WAIT = timedelta(hours=1)  # Discord bans an address that keeps being refused.
STALE_AFTER = timedelta(hours=12)
POSTS_KEPT_FOR = timedelta(days=30)  # And so for how long one can be put right.
UNKNOWN_MESSAGE, TAKES_NO_MESSAGES = 10008, 50008
THREAD_IS_SHUT = (50083, 160005)  # Archived, and locked.

Writer = Callable[[Server, str], Json | None]  # Gives None if there is nothing to say after all.
WRITERS: dict[str, Writer] = {}


def writes(kind: str) -> Callable[[Writer], Writer]:
    return lambda writer: WRITERS.setdefault(kind, writer)


def owe(server: Server, kind: str, subject: str) -> None:
    """Post once, if posts are on."""
    if server.posts_to:
        now, place = timezone.now(), {"channel": server.posts_to, "thread": server.posts_to_thread}
        new = {**place, "made_at": now, "due_at": now}
        server.posts.get_or_create(kind=kind, subject=subject, defaults=new)


def revise(posts: QuerySet[Post]) -> None:
    """Have what was said, or is being said, written again. Only a change reaches Discord."""
    said = posts.filter(Q(message_id__gt="") | Q(due_at__isnull=False))
    said.update(revision=F("revision") + 1, due_at=Coalesce("due_at", Value(timezone.now())))


def send_due() -> None:
    due = Post.objects.filter(due_at__lte=timezone.now()).select_related("server", "channel")
    called: set[str] = set()
    news_first = due.alias(is_sent=~Q(message_id="")).order_by("is_sent", "pk")
    for post in news_first[:MOST_WRITTEN]:
        is_turn = post.server_id not in called and len(called) < MOST_SENT
        if is_turn and due.filter(pk=post.pk).update(due_at=timezone.now() + RETRY_AFTER):
            called.add(post.server_id)
            try:
                with override(post.server.language):
                    if not _send(post):
                        called.remove(post.server_id)
            except rest.DiscordError as error:
                _handle_failure(post, error)
                if error.status in (401, 429):
                    return
            except Exception:
                logger.exception("Could not write post %s.", post.pk)


def _send(post: Post) -> bool:
    """Whether there was anything new to tell Discord."""
    now, row = timezone.now(), Post.objects.filter(pk=post.pk)
    if not post.message_id and (problem := _why_not_to_send(post)):
        row.update(due_at=None, problem=problem)
        return False
    message = WRITERS[post.kind](post.server, post.subject)
    if post.message_id and not message:
        message = public(_("These results were withdrawn."))["data"] | {"components": []}
    digest = sha256(json.dumps(message).encode()).hexdigest()
    if message and digest != post.digest:
        if post.thread or not post.channel.can_launch:
            leave_out_activity(message)
        path = f"/channels/{post.thread or post.channel_id}"
        if post.message_id:
            row.update(digest="")  # Until it is known which text Discord has.
            _edit(path, post.message_id, message)
        else:
            row.update(unsure_since=post.unsure_since or now)
            key = f"{post.server_id} {post.kind} {post.subject}".encode()
            once = {"nonce": sha256(key).hexdigest()[:25], "enforce_nonce": True}
            sent = rest.call_as_bot("POST", f"{path}/messages", attempts=1, json=message | once)
            row.update(message_id=sent["id"], unsure_since=None)
            _learn_name(post.server)
            if post.unsure_since:  # Discord may have kept the earlier text, so an edit follows.
                row.update(due_at=now)
                return True
        row.update(digest=digest)
    if not row.filter(revision=post.revision).update(due_at=None, problem=""):
        row.update(due_at=now)  # It was revised while it was being sent.
    return bool(message) and digest != post.digest


def _edit(channel: str, message_id: str, message: Json) -> None:
    """An archived thread takes no edit. If it cannot be opened again, the post is deleted."""
    call, path = partial(rest.call_as_bot, attempts=1), f"{channel}/messages/{message_id}"
    try:
        call("PATCH", path, json=message)
        return
    except rest.DiscordError as error:
        if error.code not in THREAD_IS_SHUT:
            raise
    try:
        call("PATCH", channel, json={"archived": False})
        call("PATCH", path, json=message)
    except rest.DiscordError as error:
        if error.status not in (400, 403):
            raise
        call("DELETE", path)


def _why_not_to_send(post: Post) -> str | None:
    now = timezone.now()
    if post.server.posts_to_id != post.channel_id or not post.channel.is_approved:
        return "Posts to this channel were turned off."
    if post.unsure_since and now - post.unsure_since > NONCE_LASTS:
        return "It may have arrived, so it was not sent again."
    return "Discord was out of reach for too long." if now - post.made_at > STALE_AFTER else None


def _handle_failure(post: Post, error: rest.DiscordError) -> None:
    row = Post.objects.filter(pk=post.pk)
    row.update(problem=str(error)[:200])
    if not error.may_have_arrived:
        row.update(unsure_since=post.unsure_since)
    if error.status in (401, 429):
        wait = BAD_TOKEN_WAIT if error.status == 401 else timedelta(seconds=error.wait)
        until = timezone.now() + wait
        Post.objects.filter(due_at__lt=until).update(due_at=until)
        row.update(due_at=until)
    elif error.status and 400 <= error.status < 500:
        row.update(due_at=None)
        is_barred = error.status == 403 or error.code == TAKES_NO_MESSAGES
        if is_barred or (error.status == 404 and error.code != UNKNOWN_MESSAGE):
            cause = ("barred" if is_barred else "gone") + ("_thread" if post.thread else "")
            here = Server.objects.filter(posts_to=post.channel, posts_to_thread=post.thread)
            here.update(posts_to=None, posts_stopped_by=cause, posts_stopped_in=post.channel.name)


def _learn_name(server: Server) -> None:
    """A bot that can post has joined, and so may ask."""
    if not server.name:
        with suppress(rest.DiscordError):
            name = rest.call_as_bot("GET", f"/guilds/{server.id}", attempts=1)["name"]
            Server.objects.filter(pk=server.pk, name="").update(name=printable(name))
