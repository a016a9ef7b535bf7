"""`/2048-night`, and the buttons on a night's messages."""

import secrets
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.core.cache import cache
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from arcade.base import times
from arcade.base.errors import NotFound, Refusal
from arcade.base.text import joined
from arcade.base.types import Json
from arcade.discord.commands import Call, command, completes, on_press
from arcade.discord.messages import button, moment, personal_link, privacy_link, private
from arcade.discord.models import Server
from arcade.flows import hosting
from duels.game.rules.formats import HIGHEST
from duels.heats import nights, planning
from duels.heats.invitations import invitation, title_of
from duels.heats.models import Night
from duels.heats.planning import Plan

QUESTION_LASTS = timedelta(minutes=15)
MOST_BUTTONS = 5
LONGEST_SUGGESTION = 100
OPTIONS: list[Json] = [
    {
        "type": 3,
        "name": "when",
        "description": pgettext_lazy(
            "command", "Like now, 1h30m, 8pm or Friday 20:00. Else in 5 minutes"
        ),
        "autocomplete": True,
    },
    {
        "type": 3,
        "name": "title",
        "description": pgettext_lazy("command", "What to call it"),
        "max_length": planning.LONGEST_TITLE,
    },
    {
        "type": 5,
        "name": "weekly",
        "description": pgettext_lazy("command", "Hold it every week, at the same hour"),
    },
    {
        "type": 4,
        "name": "heats",
        "description": pgettext_lazy("command", "How many, of 1 to 3 minutes each. Else 5"),
        "min_value": 1,
        "max_value": planning.MOST_HEATS,
    },
    {
        "type": 5,
        "name": "summit",
        "description": pgettext_lazy(
            "command", "Race to 8192 in every heat. Else they climb from 1024"
        ),
    },
    {
        "type": 4,
        "name": "final",
        "description": pgettext_lazy(
            "command", "Make it the season's final, for this many of its best (moderators)"
        ),
        "min_value": planning.FEWEST_FINALISTS,
        "max_value": planning.MOST_FINALISTS,
    },
]


@command(
    "2048-night",
    pgettext_lazy("command", "Hold a game night: a few quick races, for everyone here"),
    *OPTIONS,
)
def make_night(call: Call) -> Json:
    options, server = call.options, call.channel.server
    plan = Plan(
        heats=options.get("heats", planning.DEFAULT_HEATS),
        goal=HIGHEST if options.get("summit") else None,
        title=str(options.get("title", "")),
        is_weekly=bool(options.get("weekly")),
        finalists=options.get("final", 0),
    )
    planning.check(call.player, plan, call.channel)  # Before any question.
    typed = str(options.get("when", "")).strip() or f"{planning.TIME_TO_GATHER.seconds}s"
    readings = _read(typed, server)
    if len(readings) > 1 or readings[0].is_guess:
        return _ask(call, plan, readings[:MOST_BUTTONS])
    return _make(call, replace(plan, starts_at=readings[0].at))


@completes("when")
def suggest_times(typed: str, server: Server | None) -> list[str]:
    if not (typed := typed.strip()):
        # Translators: Three times as people would type them, which `/2048-night` must read.
        usual = _("now, 30m, 8pm").split(", ")
        return [text for each in usual for text in suggest_times(each, server)]
    try:
        readings = _read(typed, server)
    except Refusal:
        return []
    with_meaning = f"{typed.partition('(')[0].strip()} ({readings[0]})"
    is_sure = len(readings) == 1 and not readings[0].is_guess
    is_short = len(with_meaning) <= LONGEST_SUGGESTION
    return [with_meaning] if is_sure and is_short else list(dict.fromkeys(map(str, readings)))


@on_press("when:")
def take_answer(call: Call, pressed: str) -> Json:
    question, choice = pressed.partition(":")[::2]
    plans = cache.get(key := _key_for(call, question), {})
    if choice not in plans or not cache.delete(key):
        raise Refusal(_("That question has been answered, or is too old. Type /2048-night again."))
    return _make(call, plans[choice])


@on_press("/n/")
def join_night(call: Call, code: str) -> Json:
    server = call.channel.server
    if not (night := Night.objects.filter(channel__server=server).by_code(code)):
        raise NotFound(_("That night is long over. Type /2048-night to hold another."))
    opens = personal_link(_("Open the night"), night.get_absolute_url(), call.user.id)
    try:
        hosting.join(night.id, call.player, is_here=False)
    except Refusal as refusal:
        return private(str(refusal.message), opens)
    then = _("Open this when it starts, %(wait)s.") % {"wait": moment(night.starts_at, "R")}
    if night.starts_at - timezone.now() <= planning.REMINDS_BEFORE:
        then = _("Open this now: it plays with those who are on its page.")
    elif night.remind_at and server.posts_to_id and call.player.named_in_posts:
        then = joined(then, _("You will get a reminder."))
    leaves = button(_("Leave"), f"leave:{night.id}", is_main=False)
    welcome = _("You are in %(title)s.") % {"title": f"**{title_of(night)}**"}
    return private(joined(welcome, then), opens, leaves, privacy_link())


@on_press("leave:")
def leave_night(call: Call, night_id: str) -> Json:
    nights.leave(UUID(night_id), call.player)
    return private(_("You have left. Press Join to come back."))


def _read(typed: str, server: Server | None) -> list[times.Reading]:
    home = server.time_zone if server else ""
    return times.read(typed, timezone.now(), home, planning.FURTHEST_AHEAD)


def _ask(call: Call, plan: Plan, readings: list[times.Reading]) -> Json:
    question = secrets.token_hex(8)
    plans = {str(n): replace(plan, starts_at=each.at) for n, each in enumerate(readings)}
    cache.set(_key_for(call, question), plans, QUESTION_LASTS.seconds)
    lines = [_("Which do you mean?") if len(readings) > 1 else _("Do you mean this?")]
    meaning = _("%(time)s, which for you is %(own_time)s")
    lines += ["- " + meaning % {"time": each, "own_time": moment(each.at)} for each in readings]
    if not call.channel.server.time_zone:
        lines.append(
            _(
                "This server has no time zone yet. Name one, as in `8pm Berlin`, or have its owner "
                "type `/2048-settings time_zone:`."
            )
        )
    labels = (date_format(each.at, _("D j M, H:i")) + f" {each.at:%Z}" for each in readings)
    return private(
        "\n".join(lines), *(button(label, f"when:{question}:{n}") for n, label in enumerate(labels))
    )


def _key_for(call: Call, question: str) -> str:
    return f"night-question:{call.user.id}:{question}"


def _make(call: Call, plan: Plan) -> Json:
    night = planning.make(call.player, plan, call.channel)
    with call.in_public():
        last = _("%(maker)s is hosting.") % {"maker": f"<@{call.user.id}>"}
        if plan.is_weekly and not call.channel.server.posts_to_id:
            weekly = _(
                "This button works each week. For reminders, turn on `/2048-settings posts:`."
            )
            last = joined(last, weekly)
        return invitation(night, last)
