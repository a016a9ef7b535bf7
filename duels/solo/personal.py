from arcade.accounts.personal_data import Cutoffs, Expiry, Personal, Rows
from duels.solo.models import Game


def _old(cutoffs: Cutoffs) -> Rows:
    return Game.objects.deletable().filter(played_at__lt=cutoffs["solo_games"])


Personal(Game.agent, download=None, retention={"solo_games": Expiry(_old, text_column="record")})
