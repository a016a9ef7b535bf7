from arcade.base.background import every
from leaderboards import ratings


@every(5)
def rebuild_refunded_ratings() -> None:
    ratings.rebuild_pending(seconds=4)


@every(600)
def sweep_ratings_board() -> None:
    ratings.drop_the_idle()
