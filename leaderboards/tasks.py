from arcade.base.background import every
from leaderboards import ratings


@every(600)
def sweep_ratings_board() -> None:
    ratings.drop_the_idle()
