"""The path as one player finds it: each step, and the one that is next."""

from dataclasses import dataclass

from django.urls import reverse

from arcade.accounts.models import Player
from arcade.base.languages import translated
from duels.casual import history
from duels.game.minds.engine import GENTLE
from duels.game.rules import stars
from duels.game.rules.formats import PEAKS, Format
from duels.game.study.lessons import LESSONS, Lesson
from duels.learn.models import Ascent
from duels.models import Duel


@dataclass(frozen=True)
class PeakStep:
    peak: Format
    ascent: Ascent
    under_way: Duel | None
    is_made: bool  # They have made its tile in an ordinary game.
    level = GENTLE

    @property
    def is_done(self) -> bool:
        return self.ascent.stars > 0

    @property
    def stars(self) -> list[tuple[str, bool]]:
        """Each one's title, and whether it has been earned."""
        titles = stars.titles(self.ascent.goal)
        return [
            (translated(title), index < self.ascent.stars) for index, title in enumerate(titles)
        ]


@dataclass(frozen=True)
class LessonStep:
    lesson: Lesson
    is_done: bool

    def get_absolute_url(self) -> str:
        return reverse("lesson", args=[self.lesson.name])


Step = PeakStep | LessonStep


def steps_of(player: Player | None) -> list[Step]:
    ascents, passed, climbing, best_tile = {}, set(), {}, 0
    if player:
        best_tile = history.best_tile_of(player)
        ascents = {ascent.goal: ascent for ascent in player.ascents.all()}
        passed = set(player.lessons.values_list("name", flat=True))
        own = Duel.objects.unfinished_of(player).with_players()
        climbing = {
            duel.format.goal: duel
            for duel in own
            if duel.is_on_the_path and duel.accepts_moves_from(0)
        }
    steps: list[Step] = []
    for goal, peak in PEAKS.items():
        steps += [
            LessonStep(lesson, lesson.name in passed)
            for lesson in LESSONS.values()
            if lesson.before == goal
        ]
        ascent = ascents.get(goal) or Ascent(goal=goal)
        steps.append(PeakStep(peak, ascent, climbing.get(goal), best_tile >= goal))
    return steps


def next_of(steps: list[Step]) -> Step | None:
    """Nothing is locked, and nobody is sent back to a step that they have passed by. But a player
    who does the later lessons early is still offered the goals in order."""
    following = _after_the_last_done(steps)
    if isinstance(following, PeakStep):
        return _after_the_last_done([step for step in steps if isinstance(step, PeakStep)])
    return following


def _after_the_last_done(steps: list[Step]) -> Step | None:
    behind = [step.is_done or (isinstance(step, PeakStep) and step.is_made) for step in steps]
    last_done = max((index for index, is_behind in enumerate(behind) if is_behind), default=-1)
    return next(iter(steps[last_done + 1 :]), None)
