from arcade.base.background import every
from leaderboards.seasons import actions


@every(30)
def count_ended_days() -> None:
    actions.count_ended_days()
