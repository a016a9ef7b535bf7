"""The bot's posts. Each is a row until Discord has it, and is written only as it is sent, so that
it names nobody who has meanwhile been hidden, erased or opted out.

Discord drops a repeat with the same nonce for a few minutes. A sending whose fate is unknown is
repeated only within that time: after a long crash, a post is lost rather than doubled.
"""

import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from hashlib import sha256

from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import override

from arcade.base.english import english
from arcade.base.types import Json
from arcade.discord import rest
from arcade.discord.messages import leave_out_activity, public
from arcade.discord.models import Post, Server
from arcade.discord.people import printable

logger = logging.getLogger(__name__)

MOST_A_DAY = 5  # Of results, and again of calls to a night, so that neither crowds the other out.
CALLS = ("invitation", "reminder")
MOST_A_SWEEP = 20  # And one a server, which keeps well inside Discord's rates.
NONCE_LASTS = timedelta(minutes=2)
RETRY_AFTER = timedelta(seconds=30)
BAD_TOKEN_WAIT = timedelta(hours=1)  # Discord bans an address that keeps being refused.
STALE_AFTER = timedelta(hours=12)
POSTS_KEPT_FOR = timedelta(days=30)  # And so for how long one can be put right.
UNKNOWN_MESSAGE, TAKES_NO_MESSAGES = 10008, 50008
STOPPED_BY = {  # By whether the bot is barred, and whether from a thread.
    (True, False): english("The bot may not post in %(verbatim)s."),
    (True, True): english("The bot may not post in its thread in %(verbatim)s."),
    (False, False): english("The bot cannot find %(verbatim)s."),
    (False, True): english("The bot cannot find its thread in %(verbatim)s."),
}

Writer = Callable[[Server, str], Json | None]  # Gives None if there is nothing to say after all.
WRITERS: dict[str, Writer] = {}


def writes(kind: str) -> Callable[[Writer], Writer]:
    return lambda writer: WRITERS.setdefault(kind, writer)


def owe(server: Server, kind: str, subject: str, *, edits: bool = False) -> None:
    """Post once. With `edits`, each later call brings that one message up to date."""
    now, posts = timezone.now(), server.posts.filter(kind=kind, subject=subject)
    if not server.posts_to or (edits and posts.update(revision=F("revision") + 1, due_at=now)):
        return
    alike = Q(kind__in=CALLS) if kind in CALLS else ~Q(kind__in=CALLS)
    if server.posts.filter(alike, made_at__date=now.date()).count() < MOST_A_DAY:
        place = {"channel": server.posts_to, "thread": server.posts_to_thread}
        new = {**place, "made_at": now, "due_at": now}
        server.posts.get_or_create(kind=kind, subject=subject, defaults=new)


def revise(posts: QuerySet[Post]) -> None:
    """Have what was said, or is being said, written again. This never makes a new post."""
    said = posts.filter(Q(message_id__gt="") | Q(due_at__isnull=False))
    said.update(revision=F("revision") + 1, due_at=Coalesce("due_at", Value(timezone.now())))


def send_due() -> None:
    due = Post.objects.filter(due_at__lte=timezone.now()).select_related("server", "channel")
    oldest = {post.server_id: post for post in reversed(due.order_by("pk")[:MOST_A_SWEEP])}
    for post in oldest.values():
        if due.filter(pk=post.pk).update(due_at=timezone.now() + RETRY_AFTER):
            try:
                with override(post.server.language):
                    _send(post)
            except rest.DiscordError as error:
                _handle_failure(post, error)
                if error.status in (401, 429):
                    return
            except Exception:
                logger.exception("Could not write post %s.", post.pk)


def _send(post: Post) -> None:
    now, row = timezone.now(), Post.objects.filter(pk=post.pk)
    if problem := _why_not_to_send(post):
        row.update(due_at=None, problem=problem)
        return
    message = WRITERS[post.kind](post.server, post.subject)
    if post.message_id and not message:
        message = public(_("These results were withdrawn."))["data"] | {"components": []}
    if message:
        if post.thread or not post.channel.can_launch:
            leave_out_activity(message)
        path = f"/channels/{post.thread or post.channel_id}/messages"
        if post.message_id:
            rest.call_as_bot("PATCH", f"{path}/{post.message_id}", attempts=1, json=message)
        else:
            row.update(unsure_since=post.unsure_since or now)
            key = f"{post.server_id} {post.kind} {post.subject}".encode()
            once = {"nonce": sha256(key).hexdigest()[:25], "enforce_nonce": True}
            sent = rest.call_as_bot("POST", path, attempts=1, json=message | once)
            row.update(message_id=sent["id"], unsure_since=None)
            _learn_name(post.server)
            if post.unsure_since:  # Discord may have kept the earlier text, so an edit follows.
                row.update(due_at=now)
                return
    if not row.filter(revision=post.revision).update(due_at=None, problem=""):
        row.update(due_at=now)  # It was revised while it was being sent.


def _why_not_to_send(post: Post) -> str | None:
    now = timezone.now()
    if post.server.posts_to_id != post.channel_id or not post.channel.is_approved:
        return "Posts to this channel were turned off."
    if post.unsure_since and now - post.unsure_since > NONCE_LASTS:
        return "It may have arrived, so it was not sent again."
    is_old_news = not post.message_id and now - post.made_at > STALE_AFTER
    return "Discord was out of reach for too long." if is_old_news else None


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
            cause = STOPPED_BY[is_barred, bool(post.thread)] % {"verbatim": post.channel}
            here = Server.objects.filter(posts_to=post.channel, posts_to_thread=post.thread)
            here.update(posts_to=None, posts_stopped_by=cause)


def _learn_name(server: Server) -> None:
    """A bot that can post has joined, and so may ask."""
    if not server.name:
        with suppress(rest.DiscordError):
            name = rest.call_as_bot("GET", f"/guilds/{server.id}", attempts=1)["name"]
            Server.objects.filter(pk=server.pk, name="").update(name=printable(name))
