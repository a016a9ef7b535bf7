from arcade.base.background import every
from leaderboards.seasons import actions, counting, posts


@every(30)
def count_ended_days() -> None:
    actions.count_ended_days()


@every(2)
def recount() -> None:
    counting.catch_up(seconds=1)


@every(10)
def remind_of_nights() -> None:
    posts.remind_of_nights()
