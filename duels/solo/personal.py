from arcade.accounts.personal_data import Cutoffs, Expiry, Personal, Rows, columns
from duels.casual import saving
from duels.solo.models import Game


def _old(cutoffs: Cutoffs) -> Rows:
    return Game.objects.deletable().filter(played_at__lt=cutoffs["solo_games"])


GAME = columns("rows", "columns", "start", "record", "score", "used_undo", "status", "played_at")

Personal(
    Game.agent,
    {"games": GAME},
    sign_in=saving.hand_over,
    retention={"solo_games": Expiry(_old, text_column="record")},
)
