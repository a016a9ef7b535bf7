import json
import uuid
from datetime import UTC, date, datetime, time, timedelta
from functools import cached_property
from typing import Any, Self

from django.db import models
from django.db.models import Q
from django.utils import timezone

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.discord.models import Channel
from arcade.errors import NotFound
from duels import seeds
from duels.errors import NotYourDuel
from duels.game.chain import NO_HASH, Json
from duels.game.manifest import SPRINT_LENGTH, Opponent
from duels.game.match import UNFINISHED, Match, Status

IS_UNFINISHED = Q(status__in=[status.value for status in UNFINISHED])


def today() -> date:
    return timezone.now().date()


def end_of(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time.min, UTC)


class Ladder(models.TextChoices):
    """The kinds of leaderboard that a duel can count on."""

    RANKED = "ranked"
    PRACTICE = "practice"
    DAILY = "daily"


class Visibility(models.TextChoices):
    PRIVATE = "private"
    LINK = "link"  # Open to anyone who has the address, and listed nowhere.
    LISTED = "listed"


class Pause(models.TextChoices):
    """Why Jev's seat has stopped, in the words that the player reads."""

    FAILING = "failing", "Jev did not give a usable answer in three tries."
    REFUSED = "refused", "TypeSafe turned this site's request down. It is not your fault."
    BUSY = "busy", "TypeSafe asked this site to wait. Jev will carry on by itself."
    SITE_CAP = "site_cap", "This site has used today's Jev requests. Jev resumes at midnight UTC."
    PLAYER_CAP = "player_cap", "You have used today's share of Jev. It resumes at midnight UTC."
    SWITCHED_OFF = "off", "This site no longer reaches the Jev that began this duel."


class DuelQuerySet(models.QuerySet["Duel"]):
    def find(self, duel_id: uuid.UUID) -> "Duel":
        try:
            return self.get(pk=duel_id)
        except Duel.DoesNotExist:
            raise NotFound from None

    def of(self, player: Player) -> Self:
        return self.filter(Q(player0=player) | Q(player1=player))

    def unfinished(self) -> Self:
        return self.filter(IS_UNFINISHED)

    def listed(self) -> Self:
        """All that the site may put on show, on any page."""
        chosen = self.filter(Q(day=None) | Q(day__lt=today()), visibility=Visibility.LISTED)
        return chosen.exclude(
            withheld("player0") | withheld("player1") | Q(result__hidden_because__gt="")
        )

    def deletable(self) -> Self:
        """All that retention or staff may delete. A duel yet to be verified may yet be published,
        and today's daily attempt is the proof that a player has had it."""
        settled = self.filter(verified__isnull=False, keep=False, published=False)
        return settled.filter(Q(day=None) | Q(day__lt=today()))

    def lock(self) -> None:
        """Locks are taken in one order everywhere: duels, then players, then boards."""
        list(self.select_for_update(no_key=True, of=["self"]).order_by("pk").values_list("pk"))

    def with_players(self) -> Self:
        return self.select_related("player0", "player1")


class Duel(models.Model):
    """Where a duel stands. How it got there is in its events."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    player0 = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="+")
    player1 = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    opponent = models.CharField(max_length=6)  # Who holds seat 1 now: the engine, after a switch.
    level = models.CharField(max_length=6, blank=True)
    switched = models.BooleanField(default=False)
    move_cap = models.PositiveSmallIntegerField()
    day = models.DateField(null=True, blank=True)  # Of the daily duel whose seed this plays.
    ladder = models.CharField(max_length=8, choices=Ladder, blank=True)
    channel = models.ForeignKey(Channel, models.SET_NULL, null=True, blank=True, related_name="+")

    invite = models.CharField(max_length=32, blank=True)
    invited = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    visibility = models.CharField(max_length=7, choices=Visibility, default=Visibility.PRIVATE)
    listed_by = models.JSONField(default=list)  # The seats that have asked for it to be listed.
    keep = models.BooleanField(default=False, help_text="Retention never deletes a kept duel.")

    status = models.CharField(max_length=8)
    winner = models.PositiveSmallIntegerField(null=True, blank=True)
    state = models.JSONField()  # Read and change it through `match`.
    commitment = models.CharField(max_length=64)
    sealed_seed = models.CharField(max_length=80, blank=True)
    revealed_seed = models.CharField(max_length=64, blank=True)
    seq = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, default=NO_HASH)

    # Set exactly while the machine has moves to make: when its task was, or will be, due.
    machine_due_at = models.DateTimeField(null=True, blank=True)
    lease = models.UUIDField(null=True, blank=True)
    lease_ends_at = models.DateTimeField(null=True, blank=True)
    failed_attempts = models.PositiveSmallIntegerField(default=0)
    pause = models.CharField(max_length=10, choices=Pause, blank=True)
    pause_cause = models.CharField(max_length=200, blank=True)  # For staff.
    resumes_at = models.DateTimeField(null=True, blank=True)

    started_at = models.DateTimeField(default=timezone.now)
    played_at = models.DateTimeField(default=timezone.now)  # A player's last move.
    deadline0 = models.DateTimeField(null=True, blank=True)
    deadline1 = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)
    verified = models.BooleanField(null=True, blank=True)  # None until the verifier has run.
    published = models.BooleanField(default=False)

    objects = DuelQuerySet.as_manager()

    class Meta:
        # No index holds a column that a move changes, so PostgreSQL updates the row in place.
        indexes = [
            models.Index("status", name="duel_by_status"),
            models.Index("started_at", name="duel_by_start"),
            models.Index("ended_at", name="duel_by_end"),
            models.Index("verified", "ended_at", name="duel_to_verify"),
        ]
        constraints = [
            models.UniqueConstraint(
                "player0", "day", condition=Q(ladder="daily"), name="one_daily_attempt_counts"
            )
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.unsaved_events: list[Event] = []
        self.as_locked: list[Any] = []  # See `duels.rows`.

    def __str__(self) -> str:
        return f"Duel {self.id}"

    def get_absolute_url(self) -> str:
        return f"/duels/{self.id}"

    @cached_property
    def match(self) -> Match:
        return Match.from_json(self.move_cap, self.state)

    @cached_property
    def manifest(self) -> Json:
        return json.loads(self.events.get(seq=1).line)["data"]["manifest"]

    @property
    def seed(self) -> bytes:
        return bytes.fromhex(self.revealed_seed) or seeds.unseal(self.sealed_seed)

    @property
    def ranked(self) -> bool:
        return self.ladder == Ladder.RANKED

    @property
    def is_over(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def is_sprint(self) -> bool:
        return self.move_cap == SPRINT_LENGTH

    @property
    def is_embargoed(self) -> bool:
        """Others may still play this seed today."""
        return self.day is not None and self.day >= today()

    @property
    def is_public(self) -> bool:
        """Open to anyone who has its address. `listed` says what may be put on show."""
        return self.visibility != Visibility.PRIVATE and not self.is_embargoed

    @property
    def is_on_board(self) -> bool:
        """A score on a board must show its replay, so its player cannot close it."""
        if self.published and self.ladder == Ladder.PRACTICE:
            return self.player0 is not None and self.player0.lists_practice
        return self.ranked or self.published

    @property
    def was_never_played(self) -> bool:
        """A challenge that was cancelled, or that nobody accepted in time."""
        return self.is_over and self.match.seats[1].source is None

    def seat_of(self, player: Player | None) -> int | None:
        seated = (self.player0_id, self.player1_id)
        return seated.index(player.pk) if player and player.pk in seated else None

    def own_seat(self, player: Player | None) -> int:
        if (seat := self.seat_of(player)) is None:
            raise NotYourDuel if self.is_public else NotFound
        return seat

    def player_in(self, seat: int) -> Player | None:
        return self.player1 if seat else self.player0

    def rival_of(self, seat: int) -> Player | None:
        """The other seat's player, or whom that seat was kept for."""
        return self.player_in(1 - seat) if self.match.has_two_players else self.invited

    def open_rematch(self) -> "Duel | None":
        """A later duel between the same two that has yet to end, whichever of them offered it."""
        first, second = self.player0_id, self.player1_id or self.invited_id
        if not (first and second and self.is_over):
            return None
        between = Q(player0=first, invited=second) | Q(player0=second, invited=first)
        later = Duel.objects.unfinished().filter(between, started_at__gt=self.started_at)
        return later.filter(move_cap=self.move_cap).order_by("started_at").first()

    def name_of(self, seat: int) -> str:
        if seat == 1 and self.opponent != Opponent.FRIEND:
            return "Jev" if self.opponent == Opponent.JEV else "Engine"
        if self.match.seats[seat].source is None:
            return self.invited.name if self.invited else "Open seat"
        player = self.player_in(seat)
        return player.name if player else "a deleted player"

    def accepts_moves_from(self, seat: int) -> bool:
        deadline = self.deadline(seat)
        in_time = deadline is None or timezone.now() < deadline
        return self.status == Status.ACTIVE and self.match.is_playing(seat) and in_time

    def deadline(self, seat: int) -> datetime | None:
        return self.deadline1 if seat else self.deadline0

    def set_deadline(self, seat: int, deadline: datetime | None) -> None:
        setattr(self, f"deadline{seat}", deadline)


class Event(models.Model):
    """One line of a journal. The other columns lie outside the hash, and serve look-ups."""

    pk = models.CompositePrimaryKey("duel_id", "seq")
    duel = models.ForeignKey(Duel, models.CASCADE, related_name="events", db_index=False)
    seq = models.PositiveIntegerField()
    line = models.TextField()

    seat = models.PositiveSmallIntegerField(null=True)
    round = models.PositiveSmallIntegerField(null=True)
    position = models.JSONField(null=True)  # After a move: its direction, the cells, the score.

    class Meta:
        indexes = [models.Index("duel", "seat", "round", name="event_by_round")]

    def __str__(self) -> str:
        return f"Event {self.seq}"


class Daily(models.Model):
    """The seed that the whole site shares for one UTC day."""

    day = models.DateField(primary_key=True)
    manifest = models.JSONField()  # Fixed here, so that an upgrade cannot change the commitment.
    commitment = models.CharField(max_length=64)
    sealed_seed = models.CharField(max_length=80)
    erased_players = models.JSONField(default=list)  # See `daily.remember_before_erasure`.

    def __str__(self) -> str:
        return f"Daily duel of {self.day}"


class JevPace(models.Model):
    """One row, whose lock lets all workers share one pace and one set of caps."""

    next_slot_at = models.DateTimeField(default=timezone.now)
    held_until = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return "Jev's pace"


class JevUsage(models.Model):
    SITE = 0

    day = models.DateField()
    account = models.BigIntegerField()  # SITE, or a player's: see `budget`.
    requests = models.PositiveIntegerField(default=0)
    # Kept for the site alone. Requests beyond `metered_requests` used an unknown number of tokens.
    metered_requests = models.PositiveIntegerField(default=0)
    input_tokens = models.PositiveBigIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint("day", "account", name="one_usage_a_day")]

    def __str__(self) -> str:
        return f"Jev's use on {self.day}"
