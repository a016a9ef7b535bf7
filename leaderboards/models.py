"""Results and the ledger of ratings are the truth. All else is derived, so no page scans them."""

from collections import Counter
from typing import Self

from django.db import models
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.discord.models import Channel
from duels.game.rules.formats import SPRINT_LENGTH
from duels.models import Duel, Ladder
from duels.names import level_name
from leaderboards.ratings.glicko import Strength

TYPESAFE_HOST = "api.typesafe.ai"
PROVISIONAL_DEVIATION = 110


class Partition(models.Model):
    """Terms under which scores can be compared. Its row lock guards its standings."""

    ladder = models.CharField(max_length=8, choices=Ladder)
    level = models.CharField(max_length=6)
    move_cap = models.PositiveIntegerField()
    rules = models.CharField(max_length=40)
    spawns = models.CharField(max_length=40)
    policy = models.CharField(max_length=40)
    model = models.CharField(max_length=40, blank=True)
    provider_host = models.CharField(max_length=253, blank=True)
    last_result_at = models.DateTimeField(null=True)
    revision = models.PositiveBigIntegerField(default=0)  # Rises with what may be shown of it.

    class Meta:
        constraints = [
            models.UniqueConstraint(
                *("ladder", "level", "move_cap", "rules", "spawns", "policy", "model"),
                "provider_host",
                name="one_partition_for_terms",
            )
        ]

    def __str__(self) -> str:
        if self.is_endless:
            return "2048"
        host = self.provider_host
        via = _("via %(host)s") % {"host": host} if host not in ("", TYPESAFE_HOST) else ""
        length = _("short") if self.move_cap == SPRINT_LENGTH else _("full length")
        terms = [level_name(self.level), length, self.model, via, self.policy, self.rules]
        return " · ".join(filter(None, terms))

    @property
    def is_endless(self) -> bool:
        return self.ladder == Ladder.ENDLESS


class Result(models.Model):
    """A published seat, as the verifier replayed it. A counted game's is moderated through its
    `Finish`, and is never hidden here."""

    # RESTRICT: a replay outlives everything but the erasure of its player.
    duel = models.ForeignKey(Duel, models.RESTRICT, related_name="results", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="results")
    partition = models.ForeignKey(Partition, models.PROTECT, related_name="results")
    channel = models.ForeignKey(Channel, models.PROTECT, null=True, blank=True, related_name="+")
    score = models.PositiveIntegerField()
    top_tile = models.PositiveIntegerField()
    rival_score = models.PositiveIntegerField(null=True)  # A counted game has no rival.
    moves = models.PositiveIntegerField()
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
    def outcome(self) -> str | None:
        if self.rival_score is None:
            return None
        if self.score == self.rival_score:
            return "draw"
        return "win" if self.score > self.rival_score else "loss"

    @property
    def replay_url(self) -> str:
        return f"/duels/{self.duel_id}/replay"


class ScoreBoard(models.Model):
    partition = models.ForeignKey(Partition, models.CASCADE, related_name="boards", db_index=False)
    scope = models.CharField(max_length=30)  # world, server/ID or channel/ID
    period = models.CharField(max_length=8)  # all, 2026-12 or 2026-W53

    class Meta:
        db_table = "leaderboards_board"
        constraints = [models.UniqueConstraint("partition", "scope", "period", name="one_board")]

    def __str__(self) -> str:
        return f"{self.scope}, {self.period}"


class Standing(models.Model):
    """A player's best result on a board."""

    board = models.ForeignKey(ScoreBoard, models.CASCADE, related_name="standings", db_index=False)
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
    """How many players stand at one score. A duel has only about 12,000 scores, so a rank is a
    bounded sum however many players there are. A counted game has more, though few are common."""

    board = models.ForeignKey(ScoreBoard, models.CASCADE, related_name="tallies", db_index=False)
    score = models.PositiveIntegerField()
    players = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("board", "score", name="one_tally")]

    def __str__(self) -> str:
        return f"{self.players} at {self.score}"


class Pool(models.Model):
    """Players who can be paired with each other. Its row lock guards their ratings and ledgers."""

    class Name(models.TextChoices):
        PEOPLE = "people"
        GUESTS = "guests"
        AGENTS = "agents"

    name = models.CharField(primary_key=True, max_length=6, choices=Name)
    # How many stand on the board at each whole rating, so that a rank is a bounded sum.
    tally = models.JSONField(default=dict)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def name_for(cls, player: Player) -> Name:
        if player.is_agent:
            return cls.Name.AGENTS
        return cls.Name.PEOPLE if player.is_person else cls.Name.GUESTS


class RatingQuerySet(models.QuerySet["Rating"]):
    def of(self, player: Player) -> "Rating":
        """A newcomer's is not saved."""
        return self.filter(player=player).first() or Rating(
            player=player, pool=Pool.name_for(player)
        )

    def on_board(self, pool: str) -> Self:
        return self.filter(pool=pool, place__isnull=False)

    def tally(self) -> Counter[int]:
        return Counter(map(round, self.values_list("value", flat=True)))


class Rating(models.Model):
    """Where a player's ledger has brought them."""

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="rating")
    pool = models.CharField(max_length=6, choices=Pool.Name)
    value = models.FloatField(default=Strength.value)
    deviation = models.FloatField(default=Strength.deviation)
    volatility = models.FloatField(default=Strength.volatility)
    # Had nothing been refunded. The deviation follows this, so no refund makes anyone provisional.
    value_as_played = models.FloatField(default=Strength.value)
    # Set anew by each change to the ledger's refunds, until a rebuild has caught up with it.
    pending_rebuild = models.UUIDField(null=True)
    duels = models.PositiveIntegerField(default=0)
    played_at = models.DateTimeField(null=True)
    place = models.BigIntegerField(null=True)  # As a standing's, while it is on the board.

    objects = RatingQuerySet.as_manager()

    class Meta:
        indexes = [
            # SQLite uses it only if a query spells the condition in the same way.
            models.Index(
                "pool", "place", condition=models.Q(place__isnull=False), name="ratings_in_order"
            ),
            models.Index(
                "player",
                condition=models.Q(pending_rebuild__isnull=False),
                name="ratings_to_rebuild",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.points}{'?' if self.is_provisional else ''}"

    @property
    def points(self) -> int:
        return round(self.value)

    @property
    def is_provisional(self) -> bool:
        return self.deviation > PROVISIONAL_DEVIATION


class RatedDuel(models.Model):
    """A line of a player's ledger. It holds the rival's strength as it was then, so a rating can
    be rebuilt from its own lines, whatever has become of the duel or the rival."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="rated_duels")
    duel = models.ForeignKey(Duel, models.SET_NULL, null=True, related_name="+", db_index=False)
    rival = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    rival_level = models.CharField(max_length=20, blank=True)  # The engine's.
    rival_value = models.FloatField()
    rival_deviation = models.FloatField()
    outcome = models.CharField(max_length=4)
    rated_at = models.DateTimeField(db_index=True)
    refunded = models.BooleanField(default=False)  # A loss to a rival who was hidden or banned.
    seen = models.BooleanField(default=True)  # Or a refund, or its undoing, is on their home page.

    value_before = models.FloatField()
    value_after = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint("duel", "player", name="rated_once")]
        indexes = [
            models.Index("player", "rated_at", name="lines_by_time"),
            models.Index("player", condition=models.Q(seen=False), name="lines_unseen"),
        ]

    def __str__(self) -> str:
        return f"{self.change:+} for {self.player}"

    @property
    def change(self) -> int:
        return round(self.value_after) - round(self.value_before)


class Rivalry(RatedDuel):
    """For the admin: two accounts that keep meeting, as the latest line between them."""

    class Meta:
        proxy = True
        verbose_name = "frequent pairing"
