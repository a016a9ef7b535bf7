from django.conf import settings

from arcade.base.errors import Forbidden, Refusal
from arcade.base.types import Json
from arcade.discord.commands import Call, command, escape, private
from arcade.discord.people import printable

VIEW_AND_SEND = 1024 | 2048
OPTIONS = [
    {"type": 5, "name": "posts", "description": "Post results in this channel (Manage Server)"},
    {"type": 3, "name": "server_name", "description": "Its name on the site (Manage Server)"},
    {"type": 5, "name": "name_me", "description": "Let messages in channels name you"},
]


def bot_invitation() -> str:
    return (
        f"{settings.DISCORD_BASE_URL}/oauth2/authorize?client_id={settings.DISCORD_CLIENT_ID}"
        f"&scope=bot+applications.commands&permissions={VIEW_AND_SEND}"
    )


@command("2048-settings", "See or change what is posted here", *OPTIONS)
def change_settings(call: Call) -> Json:
    server, player, options = call.channel.server, call.player, call.options
    if options.keys() & {"posts", "server_name"} and not call.manages_server:
        raise Forbidden("That takes the Manage Server permission.")
    if options.get("posts") and not settings.DISCORD_BOT_TOKEN:
        raise Refusal("The site's host must set DISCORD_BOT_TOKEN before it can post.")
    if "posts" in options:
        server.posts_to, server.posts_stopped_by = call.channel if options["posts"] else None, ""
        server.save(update_fields=["posts_to", "posts_stopped_by"])
    if "server_name" in options:
        server.name = printable(str(options["server_name"]))
        server.save(update_fields=["name"])
    if "name_me" in options:
        player.named_in_posts = bool(options["name_me"])
        player.save(update_fields=["named_in_posts"])

    posts = f"Posts are off. {escape(server.posts_stopped_by)}"
    if server.posts_to_id:
        posts = f"Posts go to <#{server.posts_to_id}>, where the bot must be able to send messages."
    lines = [
        posts,
        f"The site calls this server {escape(str(server))}.",
        "Messages may name you." if player.named_in_posts else "Messages do not name you.",
    ]
    link = ("Add the bot", bot_invitation()) if options.get("posts") else None
    return private("\n".join(lines), link)
