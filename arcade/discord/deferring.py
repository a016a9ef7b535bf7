"""Discord gives a command 3 seconds. One that takes longer says so in time, and answers later."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar
from urllib.parse import quote

from django.db import close_old_connections
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from arcade.base.errors import Refusal
from arcade.base.types import Json
from arcade.base.waiting import release_database
from arcade.discord import rest
from arcade.discord.interactions import Interaction
from arcade.discord.messages import EDITS_ITS_MESSAGE, ONLY_THE_CALLER_SEES, private

logger = logging.getLogger(__name__)

T = TypeVar("T")

PATIENCE_SECONDS = 2  # The third is for the network.
# Private, as it cannot be changed afterwards and the answer may be a launch link.
DEFERRED = {"type": 5, "data": {"flags": ONLY_THE_CALLER_SEES}}
DEFERRED_EDIT = {"type": 6}  # For a menu, whose answer takes the place of its message.
PAUSES_SECONDS = (0.5, 2)

_threads = ThreadPoolExecutor(8, "discord")


def in_background(work: Callable[[], T]) -> Future[T]:
    language = get_language()

    def run() -> T:
        try:
            with override(language):
                return work()
        finally:
            close_old_connections()

    return _threads.submit(run)


def unanswered(work: Callable[[], Json]) -> None:
    """For an interaction that has had its answer."""

    def note_failure(done: Future[Json]) -> None:
        if (error := done.exception()) and not isinstance(error, Refusal):
            logger.error("A Discord button failed.", exc_info=error)

    in_background(work).add_done_callback(note_failure)


def answer_in_time(interaction: Interaction, answer: Callable[[], Json]) -> Json:
    release_database()
    answering = in_background(answer)
    if wait([answering], PATIENCE_SECONDS).done:
        return answering.result()
    send = override(interaction.language)(partial(_send, interaction, answering))
    answering.add_done_callback(lambda done: in_background(send))
    return DEFERRED_EDIT if interaction.is_from_menu else DEFERRED


def _send(interaction: Interaction, answered: Future[Json]) -> None:
    try:
        answer = answered.result()
    except Refusal:  # A repeat, whose first sending has had the answer.
        return
    except Exception:
        logger.exception("A Discord command failed.")
        answer = private(_("Something broke on the site. Try again."))
    webhook = f"/webhooks/{interaction.application_id}/{quote(interaction.token, safe='')}"
    message, is_edit = answer["data"], answer["type"] == EDITS_ITS_MESSAGE
    try:
        if interaction.is_from_menu and not is_edit:
            rest.call("POST", webhook, json=message)
        elif is_edit or message.pop("flags", None):
            _replace_placeholder(webhook, message)
        else:  # Only a new message can be public, or notify anyone. It must not be the first.
            _replace_placeholder(webhook, {"content": _("Done.")})
            rest.call("POST", webhook, json=message)
    except rest.DiscordError as error:
        logger.warning("Could not send a late answer. %s", error)


def _replace_placeholder(webhook: str, message: Json) -> None:
    edit = partial(rest.call, "PATCH", f"{webhook}/messages/@original", json=message)
    for pause in PAUSES_SECONDS:
        try:
            edit()
            return
        except rest.DiscordError as error:
            if error.status != 404:  # Which means that this overtook the deferral.
                raise
        time.sleep(pause)
    edit()
