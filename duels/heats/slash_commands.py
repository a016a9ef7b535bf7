"""`/2048-night`, and the buttons on a night's messages."""

import secrets
from dataclasses import replace
from datetime import timedelta
from uuid import UUID

from django.core.cache import cache
from django.utils import timezone

from arcade.base import times
from arcade.base.errors import NotFound, Refusal
from arcade.base.types import Json
from arcade.discord.commands import Call, command, completes, on_press
from arcade.discord.messages import button, moment, personal_link, privacy_link, private
from arcade.discord.models import Server
from arcade.flows import hosting
from duels.game.rules.formats import HIGHEST, PEAKS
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
        "description": "Like now, 1h30m, 8pm or Friday 20:00. Else in 5 minutes",
        "autocomplete": True,
    },
    {
        "type": 3,
        "name": "title",
        "description": "What to call it",
        "max_length": planning.LONGEST_TITLE,
    },
    {"type": 5, "name": "weekly", "description": "Hold it every week, at the same hour"},
    {
        "type": 4,
        "name": "heats",
        "description": f"How many, of 1 to 3 minutes each. Else {planning.DEFAULT_HEATS}",
        "min_value": 1,
        "max_value": planning.MOST_HEATS,
    },
    {
        "type": 5,
        "name": "summit",
        "description": f"Race to {HIGHEST} in every heat. Else they climb from {min(PEAKS)}",
    },
    {
        "type": 4,
        "name": "final",
        "description": "Make it the season's final, for this many of its best (moderators)",
        "min_value": planning.FEWEST_FINALISTS,
        "max_value": planning.MOST_FINALISTS,
    },
]


@command("2048-night", "Hold a game night: a few quick races, for everyone here", *OPTIONS)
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
        return [text for usual in ("now", "30m", "8pm") for text in suggest_times(usual, server)]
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
    question, _, choice = pressed.partition(":")
    plans = cache.get(key := _key_for(call, question), {})
    if choice not in plans or not cache.delete(key):
        raise Refusal("That question has been answered, or is too old. Type /2048-night again.")
    return _make(call, plans[choice])


@on_press("/n/")
def join_night(call: Call, code: str) -> Json:
    server = call.channel.server
    if not (night := Night.objects.filter(channel__server=server).by_code(code)):
        raise NotFound("That night is long over. Type /2048-night to hold another.")
    opens = personal_link("Open the night", night.get_absolute_url(), call.user.id)
    try:
        hosting.join(night.id, call.player, is_here=False)
    except Refusal as refusal:
        return private(refusal.message, opens)
    then = f"Open this when it starts, {moment(night.starts_at, 'R')}."
    if night.starts_at - timezone.now() <= planning.REMINDS_BEFORE:
        then = "Open this now: it plays with those who are on its page."
    elif night.remind_at and server.posts_to_id and call.player.named_in_posts:
        then += " You will get a reminder."
    leaves = button("Leave", f"leave:{night.id}", is_main=False)
    return private(f"You are in **{title_of(night)}**. {then}", opens, leaves, privacy_link())


@on_press("leave:")
def leave_night(call: Call, night_id: str) -> Json:
    nights.leave(UUID(night_id), call.player)
    return private("You have left. Press Join to come back.")


def _read(typed: str, server: Server | None) -> list[times.Reading]:
    home = server.time_zone if server else ""
    return times.read(typed, timezone.now(), home, planning.FURTHEST_AHEAD)


def _ask(call: Call, plan: Plan, readings: list[times.Reading]) -> Json:
    question = secrets.token_hex(8)
    plans = {str(n): replace(plan, starts_at=each.at) for n, each in enumerate(readings)}
    cache.set(_key_for(call, question), plans, QUESTION_LASTS.seconds)
    lines = ["Which do you mean?" if len(readings) > 1 else "Do you mean this?"]
    lines += [f"- {each}, which for you is {moment(each.at)}" for each in readings]
    if not call.channel.server.time_zone:
        lines.append(
            "This server has no time zone yet. Name one, as in `8pm Berlin`, or have its owner "
            "type `/2048-settings time_zone:`."
        )
    labels = (f"{each.at:%a %-d %b, %H:%M %Z}" for each in readings)
    return private(
        "\n".join(lines), *(button(label, f"when:{question}:{n}") for n, label in enumerate(labels))
    )


def _key_for(call: Call, question: str) -> str:
    return f"night-question:{call.user.id}:{question}"


def _make(call: Call, plan: Plan) -> Json:
    night = planning.make(call.player, plan, call.channel)
    last = f"<@{call.user.id}> is hosting."
    if plan.is_weekly and not call.channel.server.posts_to_id:
        last += " This button works each week. For reminders, turn on `/2048-settings posts:`."
    return invitation(night, last)
