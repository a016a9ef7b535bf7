from arcade.accounts.personal_data import Expiry, Personal
from blocks.models import Builder
from blocks.moderation import old_changes, old_chat, prune_changes, prune_chat

Personal(
    Builder.player,
    download=None,  # An agent reads its own through the API.
    retention={
        "chat": Expiry(lambda ends: old_chat(ends["chat"]), text_column="text", prune=prune_chat),
        "change_log": Expiry(
            lambda ends: old_changes(ends["change_log"]),
            text_column="packed_cells",
            prune=prune_changes,
        ),
    },
)
