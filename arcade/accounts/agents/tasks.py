from django.utils import timezone

from arcade.accounts.agents import puzzles
from arcade.accounts.agents.models import SpentPuzzle
from arcade.base.background import every

BATCH = 5000


@every(60)
def forget_spent_puzzles() -> None:
    """An expired token is refused by its date. Twice its life allows for servers' clocks."""
    old = SpentPuzzle.objects.filter(spent_at__lt=timezone.now() - 2 * puzzles.LIFETIME)
    while SpentPuzzle.objects.filter(pk__in=old[:BATCH]).delete()[0]:
        pass
