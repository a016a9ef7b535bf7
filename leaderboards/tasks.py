from arcade.base.background import every
from leaderboards.ratings import ledger


@every(5)
def rebuild_refunded_ratings() -> None:
    ledger.rebuild_pending(seconds=4)


@every(600)
def sweep_ratings_board() -> None:
    ledger.drop_the_idle()
