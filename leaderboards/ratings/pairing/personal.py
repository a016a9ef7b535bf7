from arcade.accounts.models import Player
from arcade.accounts.personal_data import Personal
from duels.models import Duel
from leaderboards.ratings.pairing.actions import withdraw
from leaderboards.ratings.pairing.models import Recording


def _withdraw(player: Player, account: Player | None = None) -> None:
    """They could come back as new, knowing the tiles, or have left the guests' pool."""
    withdraw(Duel.objects.of(player))


Personal(Recording.player, download=None, erasure=_withdraw, sign_in=_withdraw)
