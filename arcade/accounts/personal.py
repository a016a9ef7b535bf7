from allauth.account.models import EmailAddress
from allauth.socialaccount.models import SocialAccount
from django.contrib.admin.models import LogEntry

from arcade.accounts import blocking, sanctions
from arcade.accounts.agents.models import Avatar, Claim, Token
from arcade.accounts.models import Block, HiddenPlayer
from arcade.accounts.personal_data import Personal

Personal(HiddenPlayer.player, download=None, erasure=sanctions.remember)
Personal(
    Block.player,
    {"moderation.blocked": lambda rows: list(map(str, rows.select_related("blocked")))},
    sign_in=blocking.hand_over,
)
Personal(Block.blocked, download=None)  # Nobody is told who blocks them.
for key in (Token.player, Avatar.agent, Claim.agent, LogEntry.user):  # Agents' and staff's.
    Personal(key, download=None)
for key in (EmailAddress.user, SocialAccount.user):  # Our sign-in stores neither.
    Personal(key, download=None)
