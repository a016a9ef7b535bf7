"""`/2048-night`, and the buttons on a night's messages."""

from dataclasses import replace
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from arcade.base import times
from arcade.base.errors import NotFound, Refusal
from arcade.base.text import joined
from arcade.base.types import Json
from arcade.discord.commands import (
    NUMBER,
    SWITCH,
    TEXT,
    Call,
    command,
    completes,
    on_press,
    option,
)
from arcade.discord.messages import (
    button,
    in_place,
    mention_of,
    moment,
    personal_link,
    privacy_link,
    private,
)
from arcade.discord.models import Server
from arcade.flows import organising
from duels.game.rules.formats import HIGHEST
from duels.heats import nights, planning, time_picker
from duels.heats.invitations import invitation, join_again, title_of
from duels.heats.models import Night
from duels.heats.planning import Plan
from duels.heats.time_picker import Question

OPTIONS: list[Json] = [
    option(
        TEXT,
        "when",
        pgettext_lazy("command", "Like now, 1h30m, 8pm or Friday 20:00. Default: in 5 minutes"),
        autocomplete=True,
    ),
    option(
        TEXT,
        "title",
        pgettext_lazy("command", "What to call it"),
        max_length=planning.LONGEST_TITLE,
    ),
    option(SWITCH, "weekly", pgettext_lazy("command", "Hold it every week, at the same hour")),
    option(
        NUMBER,
        "heats",
        pgettext_lazy("command", "How many races, of 1 to 3 minutes each. Default: 5"),
        min_value=1,
        max_value=planning.MOST_HEATS,
    ),
    option(
        SWITCH,
        "summit",
        pgettext_lazy("command", "Make every race go to 8192. Default: rising from 1024"),
    ),
    option(
        NUMBER,
        "final",
        pgettext_lazy(
            "command", "Make it the season's final, for this many of its best (moderators)"
        ),
        min_value=planning.FEWEST_FINALISTS,
        max_value=planning.MOST_FINALISTS,
    ),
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
    if not (typed := str(options.get("when", "")).strip()):
        soon = timezone.now() + planning.TIME_TO_GATHER
        starts_at = soon.astimezone(ZoneInfo(server.time_zone or "UTC"))
        return _make(call, replace(plan, starts_at=starts_at))
    reading = _read(typed, server)
    if reading.is_certain:
        return _make(call, replace(plan, starts_at=reading.times[0]))
    return time_picker.picker(Question.new(call.user.id, plan), reading, server.time_zone)


@completes("when")
def suggest_times(typed: str, server: Server | None) -> list[str]:
    # Translators: Three times as people would type them, which `/2048-night` must read.
    texts = [typed] if typed.strip() else _("now, 30m, 8pm").split(", ")
    return [offer for text in texts for offer in times.offered(text, _read(text, server))]


@on_press(time_picker.PREFIX)
def take_answer(call: Call, pressed: str) -> Json:
    """A menu changes the time that the picker shows, and a button makes the night."""
    question, at = time_picker.answer_in(call, pressed)
    home = call.channel.server.time_zone
    reading = times.within([at], timezone.now(), planning.FURTHEST_AHEAD)
    if call.chosen or reading.out_of_reach:
        return in_place(time_picker.picker(question, reading, home))
    with transaction.atomic():  # So that a night which is refused leaves the question open.
        question.close()
        return _make(call, replace(question.plan, starts_at=at))


@on_press("/n/")
def join_night(call: Call, code: str) -> Json:
    server = call.channel.server
    if not (night := Night.objects.filter(channel__server=server).by_code(code)):
        raise NotFound(_("That night is long over. Type /2048-night to hold another."))
    opens = personal_link(_("Open the night"), night.get_absolute_url(), call.user.id)
    try:
        if organising.join(night.id, call.player, is_here=False).night.ended_at:
            raise Refusal(_("This night is over."))
    except Refusal as refusal:
        return private(str(refusal.message), opens)
    then = _("Open this when it starts, %(wait)s.") % {"wait": moment(night.starts_at, "R")}
    if night.starts_at - timezone.now() <= planning.REMINDS_BEFORE:
        then = _("Open this now: it plays with those who are on its page.")
    elif night.remind_at and server.posts_to_id and call.player.named_in_posts:
        then = joined(then, _("You will get a reminder."))
    leaves = button(_("Leave"), f"leave:{night.id}", is_main=False)
    welcome = _("You are in %(title)s.") % {"title": f"**{title_of(night)}**"}
    return private(joined(welcome, then, join_again(night)), opens, leaves, privacy_link())


@on_press("leave:")
def leave_night(call: Call, night_id: str) -> Json:
    return private(nights.leave(UUID(night_id), call.player))


def _read(typed: str, server: Server | None) -> times.Reading:
    home = server.time_zone if server else ""
    return times.read(typed, timezone.now(), home, planning.FURTHEST_AHEAD)


def _make(call: Call, plan: Plan) -> Json:
    night = planning.make(call.player, plan, call.channel)
    with call.in_public():
        last = _("%(maker)s made this night.") % {"maker": mention_of(call.player)}
        if plan.is_weekly and not call.channel.server.posts_to_id:
            weekly = _(
                "This button works each week. For reminders, turn on `/2048-settings posts:`."
            )
            last = joined(last, weekly)
        return invitation(night, last)
