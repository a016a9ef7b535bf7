from dataclasses import replace
from zoneinfo import ZoneInfo

from django.conf import settings
from django.utils import timezone
from django.utils.translation import get_language, gettext_lazy, pgettext_lazy
from django.utils.translation import gettext as _

from arcade.base import zones
from arcade.base.errors import Forbidden, Refusal
from arcade.base.languages import nearest
from arcade.base.text import joined
from arcade.base.types import Json
from arcade.discord import admission
from arcade.discord.commands import SWITCH, TEXT, Call, command, completes, on_press, option
from arcade.discord.interactions import ADMINISTRATOR
from arcade.discord.messages import escape, in_place, link, menu, private
from arcade.discord.models import Server
from arcade.discord.people import printable

VIEW, SEND, SEND_IN_THREADS = 1 << 10, 1 << 11, 1 << 38  # A forum's posts are threads too.
PERMISSIONS = {  # By Discord's own names.
    VIEW: gettext_lazy("View Channel"),
    SEND: gettext_lazy("Send Messages"),
    SEND_IN_THREADS: gettext_lazy("Send Messages in Threads"),
}
OF_THE_SERVER = [
    option(
        SWITCH, "posts", pgettext_lazy("command", "Post results and reminders here (Manage Server)")
    ),
    option(TEXT, "server_name", pgettext_lazy("command", "Its name on the site (Manage Server)")),
    option(
        TEXT,
        "time_zone",
        pgettext_lazy(
            "command", "In which times are read, like Berlin or New York (Manage Server)"
        ),
        autocomplete=True,
    ),
    option(
        TEXT,
        "nights",
        pgettext_lazy("command", "Who may make game nights (Manage Server)"),
        choices=[
            {"name": pgettext_lazy("command", "everyone"), "value": "everyone"},
            {"name": pgettext_lazy("command", "moderators"), "value": "moderators"},
        ],
    ),
    option(
        TEXT,
        "language",
        pgettext_lazy("command", "Of what the whole channel reads (Manage Server)"),
        choices=[{"name": name, "value": code} for code, name in settings.LANGUAGES],
    ),
]


def bot_invitation() -> str:
    return (
        f"{settings.DISCORD_BASE_URL}/oauth2/authorize?client_id={settings.DISCORD_CLIENT_ID}"
        f"&scope=bot+applications.commands&permissions={sum(PERMISSIONS)}"
    )


@command(
    "2048-settings",
    pgettext_lazy("command", "See or change this server's settings"),
    *OF_THE_SERVER,
    option(SWITCH, "name_me", pgettext_lazy("command", "Let messages in channels name you")),
    option(SWITCH, "delete", pgettext_lazy("command", "Delete this server's data (its owner)")),
)
def change_settings(call: Call) -> Json:
    server, player, options = call.channel.server, call.player, call.options
    if options.get("delete"):
        return admission.ask_before_deleting(server, call.member.is_administrator)
    changes = _changes(call)
    if options.get("posts") and (lacking := _lacked_by_the_bot(call)):
        words = _(
            "Nothing was changed, because the bot may not post here. It lacks: %(permissions)s. "
            "Add the bot, or allow that in this channel's permissions, and then try again."
        ) % {"permissions": ", ".join(f"**{name}**" for name in lacking)}
        return private(words, link(_("Add the bot"), bot_invitation()))
    if changes:
        Server.objects.filter(pk=server.pk).update(**changes)
        server.refresh_from_db()
    if "name_me" in options:
        player.named_in_posts = bool(options["name_me"])
        player.save(update_fields=["named_in_posts"])

    posts = _("Posts are off.")
    if server.posts_stopped_by:
        posts = joined(posts, escape(server.why_posts_stopped))
    if server.posts_to_id:
        place = server.posts_to_thread or server.posts_to_id
        posts = _("Posts go to %(channel)s.") % {"channel": f"<#{place}>"}
    lines = [
        posts,
        _("The site calls this server %(name)s.") % {"name": escape(str(server))},
        _("Its time zone is %(zone)s.") % {"zone": escape(zones.label(server.time_zone))}
        if server.time_zone
        else _("Its time zone is not set."),
        _("Its language is %(language)s.")
        % {"language": dict(settings.LANGUAGES)[server.language]},
        _("Everyone may make game nights.")
        if server.members_make_nights
        else _("Only moderators may make game nights."),
        _("Messages may name you.") if player.named_in_posts else _("Messages do not name you."),
    ]
    if "time_zone" not in options or "time_zone" in changes:
        return private("\n".join(lines))
    lines.append(_("**Which time zone do you mean?** If it is not here, give a large city in it."))
    return private("\n".join(lines), menus=[_zone_menu(str(options["time_zone"]))])


def _lacked_by_the_bot(call: Call) -> list[str]:
    if call.bots_permissions & ADMINISTRATOR:
        return []
    needed = (VIEW, SEND_IN_THREADS if call.thread else SEND)
    return [str(PERMISSIONS[each]) for each in needed if not call.bots_permissions & each]


@on_press("zone:")
def choose_zone(call: Call, pressed: str) -> Json:
    return in_place(change_settings(replace(call, options={"time_zone": call.chosen})))


@completes("time_zone")
def suggest_zones(typed: str, server: Server | None) -> list[str]:
    return [zones.label(zone) for zone in zones.like(typed, get_language())]


def _zone_menu(typed: str) -> Json:
    """With the time that each one's clock shows, by which anyone can tell their own."""
    now = timezone.now()
    labels = {
        zones.label(zone): f"{zones.label(zone)} ({now.astimezone(ZoneInfo(zone)):%H:%M})"
        for zone in zones.like(typed, get_language())
    }
    return menu("zone:", _("Time zone"), labels)


def _changes(call: Call) -> Json:
    """To the server's row. All are checked before any is made."""
    options, changes = call.options, Json()
    if any(each["name"] in options for each in OF_THE_SERVER) and not call.member.manages_server:
        raise Forbidden(_("That takes the Manage Server permission."))
    if options.get("posts") and not settings.DISCORD_BOT_TOKEN:
        raise Refusal(_("The site's host must set DISCORD_BOT_TOKEN before it can post."))
    if "posts" in options:
        channel, thread = (call.channel, call.thread) if options["posts"] else (None, "")
        changes |= {"posts_to": channel, "posts_to_thread": thread, "posts_stopped_by": ""}
    if "server_name" in options:
        changes["name"] = printable(str(options["server_name"]))
    if len(fitting := zones.named(str(options.get("time_zone", "")), get_language())) == 1:
        changes["time_zone"] = fitting[0]
    if "language" in options:
        changes["chosen_language"] = nearest(str(options["language"])) or ""
    if "nights" in options:
        changes["members_make_nights"] = options["nights"] == "everyone"
    return changes
