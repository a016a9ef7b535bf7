from arcade.accounts.personal_data import Personal, columns
from duels.learn import progress
from duels.learn.models import Ascent, PassedLesson

PEAK = columns("goal", "stars", "furthest", "furthest_in")

Personal(Ascent.player, {"learn.peaks": PEAK}, sign_in=progress.hand_over)  # With the lessons.
Personal(PassedLesson.player, {"learn.lessons": lambda rows: [row.name for row in rows]})
