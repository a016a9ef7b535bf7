import hashlib
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from duels.game.rules import records
from duels.game.rules.board import Board, Direction, Spawn

LIVE_FOR = timedelta(minutes=10)
OF_AN_AGENT = Q(key="")
IMPORTED = Q(link__isnull=False)
CASUAL = ~OF_AN_AGENT & ~IMPORTED


class GameQuerySet(models.QuerySet["Game"]):
    def casual_of(self, player: Player | None) -> "GameQuerySet":
        return self.filter(CASUAL, player=player) if player else self.none()

    def imports_of(self, player: Player | None) -> "GameQuerySet":
        return self.filter(IMPORTED, player=player) if player else self.none()

    def of_kind(self, size: records.Size, *used_undo: bool) -> "GameQuerySet":
        """SQLite can look up `used_undo IN (…)` in an index, but not `NOT used_undo`."""
        return self.filter(**size._asdict(), used_undo__in=used_undo)

    def linked(self) -> "GameQuerySet":
        """Imports that open for whoever has their link."""
        return self.filter(IMPORTED, player__is_active=True)

    def other_than_bests(self) -> "GameQuerySet":
        """An agent's best is on the leaderboard. A person has one for each kind of casual game."""
        alike = {name: OuterRef(name) for name in ("player", "rows", "columns", "used_undo")}
        is_beaten = Exists(Game.objects.filter(CASUAL, **alike, score__gt=OuterRef("score")))
        return self.filter(Q(OF_AN_AGENT, is_best=False) | IMPORTED | Q(CASUAL, is_beaten))

    def public(self) -> "GameQuerySet":
        """Games that open by their address, with their agents, and without their long records."""
        shown = self.filter(OF_AN_AGENT, player__is_active=True)
        return shown.select_related("player").defer("record")

    def listed(self) -> "GameQuerySet":
        return self.public().exclude(withheld("player"))

    def best_scores(self) -> "GameQuerySet":
        """Each agent's best ended game, highest first. The earlier game wins a tie."""
        return self.listed().filter(is_best=True).order_by("-score", "played_at")

    def rank_of(self, agent_id: int) -> int | None:
        best = self.best_scores().filter(player=agent_id).first()
        return self.best_scores().filter(score__gt=best.score).count() + 1 if best else None

    def deletable(self) -> "GameQuerySet":
        return self.other_than_bests().exclude(status=Game.Status.PLAYING)

    def reviewed(self) -> "GameQuerySet":
        return self.listed().filter(reviewed_at__isnull=False).order_by("-reviewed_at")

    def live(self) -> "GameQuerySet":
        since = timezone.now() - LIVE_FOR
        playing = self.listed().filter(status=Game.Status.PLAYING, played_at__gt=since)
        return playing.order_by("-score", "pk")


class Game(models.Model):
    """A game record: an agent's solo game, which is public, a person's casual one, which is
    theirs alone, or an import, which opens by its link and counts for nothing. Unless an agent
    chose a seed, its spawn is drawn only once its move is made."""

    class Status(models.TextChoices):
        PLAYING = "playing", gettext_lazy("Playing")
        BLOCKED = "blocked", gettext_lazy("Game over")
        RESIGNED = "resigned", gettext_lazy("Resigned")
        ABANDONED = "abandoned", gettext_lazy("Left for a new game")

    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="solo_games")
    status = models.CharField(max_length=10, choices=Status, default=Status.PLAYING)
    start = models.JSONField()
    chosen_seed = models.BigIntegerField(null=True, blank=True)
    record = models.TextField(blank=True)  # Its moves. See `duels.game.rules.records`.
    cells = models.JSONField()
    score = models.PositiveIntegerField(default=0)
    moves = models.PositiveIntegerField(default=0)
    is_best = models.BooleanField("the agent's best", default=False)
    started_at = models.DateTimeField(default=timezone.now)
    played_at = models.DateTimeField(default=timezone.now, db_index=True)

    # Of a casual game. Its browser names it, so that it needs no network to begin.
    key = models.CharField(max_length=32, blank=True)
    revision = models.CharField(max_length=16, blank=True)
    rows = models.PositiveSmallIntegerField(default=4)
    columns = models.PositiveSmallIntegerField(default=4)
    used_undo = models.BooleanField(default=False)
    anchor = models.JSONField(null=True, blank=True)  # A recent board, to check new moves from.

    # Of an import, whose `key` follows from its file.
    link = models.UUIDField(null=True, blank=True)
    verse_file = models.TextField(blank=True)  # In the current format. Only this has the times.

    # Staff remove a review by clearing its text and date. The stars stay, to bar a second one.
    stars = models.PositiveSmallIntegerField("rating", null=True, blank=True)
    review = models.TextField(blank=True)
    reviewed_at = models.DateTimeField(null=True, blank=True, db_index=True)

    objects = GameQuerySet.as_manager()

    class Meta:
        indexes = [
            # People's games far outnumber agents', so each kind has indexes of its own.
            models.Index(fields=["player", "-id"], condition=OF_AN_AGENT, name="solo_latest"),
            models.Index("id", condition=OF_AN_AGENT, name="solo_of_agents"),
            models.Index("played_at", condition=OF_AN_AGENT, name="solo_last_played"),
            # With all that a player's games are counted and sorted by, since their rows are long.
            models.Index(
                *("player", "rows", "columns", "used_undo", "score"),
                *("played_at", "status", "key", "link"),
                condition=~OF_AN_AGENT,
                name="solo_by_kind",
            ),
            models.Index(
                "player", "played_at", condition=Q(CASUAL, status="playing"), name="solo_casual_on"
            ),
            models.Index("player", "played_at", condition=IMPORTED, name="solo_imports"),
            models.Index(
                fields=["-score", "played_at"], condition=Q(is_best=True), name="solo_best_scores"
            ),
        ]
        constraints = [
            models.UniqueConstraint(
                fields=["player"],
                condition=Q(OF_AN_AGENT, status="playing"),
                name="solo_one_game_at_a_time",
            ),
            models.UniqueConstraint(
                fields=["player", "key"], condition=~OF_AN_AGENT, name="solo_one_game_a_key"
            ),
            models.UniqueConstraint(
                fields=["player"], condition=Q(is_best=True), name="solo_one_best_game"
            ),
            models.UniqueConstraint(
                fields=["link"], condition=IMPORTED, name="solo_one_game_a_link"
            ),
        ]

    def __str__(self) -> str:
        return f"Game {self.pk}"

    def get_absolute_url(self) -> str:
        if self.link:
            return reverse("imported-game", args=[self.link])
        return reverse("casual-replay" if self.key else "solo-replay", args=[self.pk])

    @property
    def size(self) -> records.Size:
        return records.Size(self.rows, self.columns)

    @property
    def game_record(self) -> records.GameRecord:
        return records.GameRecord(self.size, tuple(self.start), self.record)

    @property
    def board(self) -> Board:
        return Board(tuple(self.cells), self.score, self.moves)

    @property
    def is_over(self) -> bool:
        return self.status != self.Status.PLAYING

    @property
    def is_live(self) -> bool:
        return not self.is_over and timezone.now() - self.played_at < LIVE_FOR

    @property
    def largest_tile(self) -> int:
        return max(self.cells)

    def add_move(self, direction: Direction, spawn: Spawn, board: Board) -> None:
        self.record += records.written(direction, spawn)
        self.cells, self.score, self.moves = list(board.cells), board.score, board.round

    def history(self, after: int = 0) -> list[tuple[Direction, Spawn]]:
        return list(records.moves_in(self.record[records.MOVE_LENGTH * after :]))

    def revise(self) -> None:
        """A revision follows from the content, so a restored backup cannot give one twice."""
        content = f"{self.used_undo} {self.record}".encode()
        self.revision = hashlib.sha256(content).hexdigest()[:16]
