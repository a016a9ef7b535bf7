from arcade.accounts.personal_data import Expiry, Personal
from blocks.models import Builder, Change, ChatLine
from blocks.moderation import prune_changes

CHAT = Expiry(lambda ends: ChatLine.objects.filter(said_at__lt=ends["chat"]), text_column="text")
CHANGES = Expiry(
    lambda ends: Change.objects.filter(made_at__lt=ends["change_log"]),
    text_column="packed_cells",
    prune=prune_changes,
)

# An agent reads its own through the API.
Personal(Builder.player, download=None, retention={"chat": CHAT, "change_log": CHANGES})
