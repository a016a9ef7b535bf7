"""Results are the truth. Standings and tallies are derived, so that a page never scans results."""

from django.db import models

from arcade.accounts.models import Player
from arcade.discord.models import Channel
from duels.game.rules.formats import SPRINT_LENGTH
from duels.models import Duel, Ladder, today

TYPESAFE_HOST = "api.typesafe.ai"


class Partition(models.Model):
    """Terms under which scores can be compared. Its row lock guards its standings."""

    ladder = models.CharField(max_length=8, choices=Ladder)
    level = models.CharField(max_length=6)
    move_cap = models.PositiveSmallIntegerField()
    rules = models.CharField(max_length=40)
    spawns = models.CharField(max_length=40)
    policy = models.CharField(max_length=40)
    model = models.CharField(max_length=40, blank=True)
    provider_host = models.CharField(max_length=253, blank=True)
    day = models.CharField(max_length=10, blank=True)  # Text, as null would not be unique.
    last_result_at = models.DateTimeField(null=True)
    revision = models.PositiveBigIntegerField(default=0)  # Rises with what may be shown of it.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                *("ladder", "day", "level", "move_cap", "rules", "spawns", "policy", "model"),
                "provider_host",
                name="one_partition_for_terms",
            )
        ]

    def __str__(self) -> str:
        via = f"via {self.provider_host}" if self.provider_host not in ("", TYPESAFE_HOST) else ""
        length = "sprint" if self.move_cap == SPRINT_LENGTH else "full length"
        terms = [self.day, self.level, length, self.model, via, self.policy, self.rules]
        return " · ".join(filter(None, terms))


class Result(models.Model):
    """A published seat, as the verifier replayed it."""

    # RESTRICT: a replay outlives everything but the erasure of its player.
    duel = models.ForeignKey(Duel, models.RESTRICT, related_name="results", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="results")
    partition = models.ForeignKey(Partition, models.PROTECT, related_name="results")
    channel = models.ForeignKey(Channel, models.PROTECT, null=True, blank=True, related_name="+")
    score = models.PositiveIntegerField()
    top_tile = models.PositiveIntegerField()
    rival_score = models.PositiveIntegerField()
    moves = models.PositiveSmallIntegerField()
    median_move_ms = models.PositiveIntegerField("median time between moves (ms)")
    achieved_at = models.DateTimeField()
    hidden_because = models.CharField(
        max_length=200, blank=True, help_text="Give a reason to hide it. Clear it to show it again."
    )

    class Meta:
        constraints = [models.UniqueConstraint("duel", "player", name="one_result_a_seat")]

    def __str__(self) -> str:
        return f"{self.score:,} by {self.player}"

    @property
    def outcome(self) -> str:
        if self.score == self.rival_score:
            return "draw"
        return "win" if self.score > self.rival_score else "loss"

    @property
    def replay_url(self) -> str:
        is_open = self.partition.day < today().isoformat()
        return f"/duels/{self.duel_id}/replay" if is_open else ""


class Board(models.Model):
    partition = models.ForeignKey(Partition, models.CASCADE, related_name="boards", db_index=False)
    scope = models.CharField(max_length=30)  # world, server/ID or channel/ID
    period = models.CharField(max_length=8)  # all, 2026-12 or 2026-W53

    class Meta:
        constraints = [models.UniqueConstraint("partition", "scope", "period", name="one_board")]

    def __str__(self) -> str:
        return f"{self.scope}, {self.period}"


class Standing(models.Model):
    """A player's best result on a board."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="standings", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    result = models.ForeignKey(Result, models.CASCADE, related_name="standings")
    # Rises down the board: by score, then by who got there first. See `standings.place_of`.
    place = models.BigIntegerField()
    score = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint("player", "board", name="one_standing")]
        indexes = [models.Index("board", "place", name="standings_in_order")]

    def __str__(self) -> str:
        return f"{self.score} on {self.board}"


class Tally(models.Model):
    """How many players stand at one score. There are only about 12,000 scores, so a rank is a
    bounded sum however many players there are."""

    board = models.ForeignKey(Board, models.CASCADE, related_name="tallies", db_index=False)
    score = models.PositiveIntegerField()
    players = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("board", "score", name="one_tally")]

    def __str__(self) -> str:
        return f"{self.players} at {self.score}"
