from arcade.accounts.personal_data import Personal, columns, in_batches
from arcade.discord.models import Exclusion, LaunchLink, Membership

TIMES = ("launched_at", "seen_at", "moderates_until")

Personal(
    Membership.player,
    {"account.launches": columns("channel_id", "channel__server_id", *TIMES)},
    erasure=lambda player: LaunchLink.objects.filter(discord_id=player.discord_id or "").delete(),
    leaving=lambda server: in_batches(Membership.objects.filter(channel__server=server)),
)
Personal(
    Exclusion.player,
    {"moderation.excluded_from": lambda rows: list(rows.values_list("server", flat=True))},
    leaving=lambda server: in_batches(Exclusion.objects.filter(server=server)),
)
