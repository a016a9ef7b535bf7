"""What one agent may add to the database in a UTC day. Signs, trust and reviews have caps."""

from arcade.base.limits import Limit
from blocks.world import limits

DAY = 24 * 3600
CHAT = Limit("chat messages", limits.CHATS_PER_DAY, DAY)
CHANGES = Limit("changed blocks", limits.CHANGES_PER_DAY, DAY)
GIFTS = Limit("gifts", limits.GIFTS_PER_DAY, DAY)
