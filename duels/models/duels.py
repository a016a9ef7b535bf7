import json
import uuid
from datetime import date, datetime, timedelta
from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Prefetch, Q
from django.utils import timezone
from django.utils.functional import cached_property  # Python 3.11's has one lock for all duels.
from django.utils.translation import gettext as _

from arcade.accounts.models import Player
from arcade.accounts.visibility import withheld
from arcade.base.errors import NotFound
from arcade.base.types import Json
from arcade.discord.models import Channel, share_a_server
from duels import seeds
from duels.errors import NotYourDuel
from duels.game.minds.engine import GENTLE
from duels.game.record.chain import NO_HASH, EventType
from duels.game.record.manifest import Machine, Opponent
from duels.game.record.scribe import Scribe
from duels.game.rules import formats
from duels.game.rules.match import UNFINISHED, Match, Source, Status
from duels.models.choices import DuelKind, Freeze, KindField, Ladder, Pause, Visibility
from duels.models.journal import PackedPart

AWAITS_PACKING = Q(verified=True, packed=None)
VACATED = Q(player=None, level="")  # A seat whose player has been erased.
MOST_UNVERIFIED = 3
RATING_STEP = 50  # An exact rating could be looked up on the leaderboard, beside its name.


def has_seat(condition: Q) -> Exists:
    """For a filter on duels. Without the numbers, SQLite reads all of a player's seats."""
    return Exists(Seat.objects.filter(condition, duel=OuterRef("pk"), number__in=(0, 1)))


class DuelQuerySet(models.QuerySet["Duel"]):
    def find(self, duel_id: uuid.UUID) -> "Duel":
        try:
            return self.get(pk=duel_id)
        except Duel.DoesNotExist:
            raise NotFound from None

    def of(self, player: Player) -> Self:
        return self.filter(pk__in=Seat.objects.filter(player=player).values("duel"))

    def unfinished_of(self, player: Player, seat: Q = Q()) -> Self:  # noqa: B008
        """From the duels that are on, which are fewer than all that a player has had."""
        return self.unfinished().filter(has_seat(Q(seat, player=player)))

    def latest_of(self, player: Player, rows: slice) -> list["Duel"]:
        ids = list(player.seats.order_by("-pk").values_list("duel", flat=True)[rows])
        found = self.with_players().in_bulk(ids)
        return [found[key] for key in ids if key in found]

    def attempt_at(self, day: date, player: Player) -> "Duel | None":
        return self.filter(seats__player=player, seats__attempt_day=day).first()

    def between(self, one: Player, other: Player, format_: formats.Format) -> Self:
        """Challenges that either made to the other."""
        either = Q(seats__player=one, invited=other) | Q(seats__player=other, invited=one)
        return self.filter(either, rules=format_.rules, move_cap=format_.move_cap)

    def challenging(self, player: Player) -> Self:
        """Those that wait for the player's answer, newest first."""
        waiting = self.filter(invited=player, status=Status.WAITING)
        return waiting.exclude(has_seat(withheld("player"))).order_by("-started_at")

    def unfinished(self) -> Self:
        return self.filter(ended_at=None)

    def past_embargo(self) -> Self:
        return self.filter(Q(embargoed_until=None) | Q(embargoed_until__lte=timezone.now()))

    def listed(self) -> Self:
        """All that the site may put on show, on any page."""
        chosen = self.past_embargo().filter(visibility=Visibility.LISTED)
        fair = chosen.exclude(results__hidden_because__gt="").exclude(finish__struck_because__gt="")
        is_being_raced = Exists(Duel.objects.unfinished().filter(tiles=OuterRef("tiles")))
        return fair.exclude(has_seat(withheld("player"))).exclude(is_being_raced)

    def deletable(self, without_nights_before: datetime | None = None) -> Self:
        """All that retention or staff may delete. A duel yet to be verified may yet be published,
        and today's daily attempt is the proof that a player has had it."""
        spare = self.past_embargo().filter(verified__isnull=False, keep=False, published=False)
        # A place in a daily or at a night is published too. A guest's duels are not kept for it.
        is_free = ~Q(finish__player__kind__in=[Player.Kind.PERSON, Player.Kind.STAFF])
        if without_nights_before:
            is_free |= Q(finish__member__night__ended_at__lt=without_nights_before)
        return spare.filter(is_free)

    def crowd_the_verifier(self) -> bool:
        """Then packing and coaching stand aside, since results wait for it alone."""
        waiting = self.filter(verified=None, ended_at__gt=timezone.now() - timedelta(minutes=1))
        return waiting.count() > MOST_UNVERIFIED

    def locked(self) -> Self:
        """Every change to a duel takes this lock, since both seats append to one hash chain.
        docs/architecture.md has the order in which all locks are taken."""
        return self.select_for_update(no_key=True, of=["self"]).order_by("pk")

    def lock(self) -> None:
        """For whoever needs the locks, and not the duels."""
        list(self.locked().values_list("pk"))

    def with_players(self) -> Self:
        return self.prefetch_related(Prefetch("seats", Seat.objects.in_order(), to_attr="seating"))


class Duel(models.Model):
    """Where a duel stands. Who plays it is in its seats, and how it got there in its events."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    rules = models.CharField(max_length=40, default=formats.CLASSIC)
    kind: DuelKind = KindField(max_length=7)  # type: ignore[assignment]
    pool = models.CharField(max_length=6, blank=True)  # The kind of player that it was paired for.
    # Of a paired duel: the id of the first on its seed, whose run the later ones raced.
    tiles = models.UUIDField(null=True, blank=True)
    guided = models.BooleanField(default=False)
    switched = models.BooleanField(default=False)
    move_cap = models.PositiveIntegerField()
    day = models.DateField(null=True, blank=True)  # Of the daily duel whose seed this plays.
    heat = models.ForeignKey("Heat", models.SET_NULL, null=True, blank=True, related_name="duels")
    embargoed_until = models.DateTimeField(null=True, blank=True)  # Its heat's `ends_at`.
    ladder = models.CharField(max_length=8, choices=Ladder, blank=True)
    channel = models.ForeignKey(Channel, models.SET_NULL, null=True, blank=True, related_name="+")

    invite = models.CharField(max_length=32, blank=True)
    invited = models.ForeignKey(Player, models.SET_NULL, null=True, blank=True, related_name="+")
    by_name = models.BooleanField(default=False)  # Still true once `invited` has been erased.
    declined = models.BooleanField(default=False)
    visibility = models.CharField(max_length=7, choices=Visibility, default=Visibility.PRIVATE)
    # A player chose less than `listed`, which nothing that would list it by itself may overrule.
    listing_declined = models.BooleanField(default=False)
    keep = models.BooleanField(default=False, help_text="Retention never deletes a kept duel.")

    status = models.CharField(max_length=8)
    state = models.JSONField()  # Read and change it through `scribe`, `match` and `deadlines`.
    commitment = models.CharField(max_length=64)
    sealed_seed = models.CharField(max_length=80, blank=True)
    revealed_seed = models.CharField(max_length=64, blank=True)
    seq = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, default=NO_HASH)
    ended_head = models.CharField(max_length=64, blank=True)  # The hash of `duel_ended`.
    chosen_seed = models.BigIntegerField(null=True, blank=True)

    machine = models.CharField(max_length=6, blank=True)  # Whose workers play the second seat.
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
    expires_at = models.DateTimeField(null=True, blank=True)  # The first deadline or flag.
    ended_at = models.DateTimeField(null=True, blank=True)
    verified = models.BooleanField(null=True, blank=True)  # None until the verifier has run.
    published = models.BooleanField(default=False)
    packed = models.BooleanField(null=True, blank=True)  # None until packing has been tried.

    objects = DuelQuerySet.as_manager()

    class Meta:
        # No index holds a column that a move changes, so PostgreSQL updates the row in place.
        indexes = [
            models.Index("started_at", name="duel_by_start"),
            models.Index("ended_at", name="duel_by_end"),
            models.Index("verified", "ended_at", name="duel_to_verify"),
            models.Index("ended_at", condition=AWAITS_PACKING, name="duel_to_pack"),
            models.Index("ended_at", condition=Q(visibility="listed"), name="duel_listed"),
            models.Index("embargoed_until", condition=Q(sealed_seed__gt=""), name="duel_sealed"),
            models.Index("tiles", condition=Q(tiles__isnull=False), name="duel_by_tiles"),
        ]

    def __str__(self) -> str:
        return f"Duel {self.id}"

    def get_absolute_url(self) -> str:
        return f"/duels/{self.id}"

    @cached_property
    def match(self) -> Match:
        return Match.from_json(self.format, self.state)

    @cached_property
    def scribe(self) -> Scribe:
        """For whoever holds the row lock, and ends with `settle`."""
        return Scribe(self.match, self.seed, str(self.id), self.seq, self.head, timezone.now)

    @cached_property
    def deadlines(self) -> list[datetime | None]:
        """By seat."""
        return [due and datetime.fromisoformat(due) for due in self.state["deadlines"]]

    @cached_property
    def seating(self) -> list["Seat"]:
        """By number. A challenge has only its first until it is accepted."""
        return list(self.seats.in_order())

    @property
    def format(self) -> formats.Format:
        return formats.named(self.rules, self.move_cap, self.guided)

    @property
    def opponent(self) -> Opponent | None:
        people = Opponent.ANYONE if self.kind == DuelKind.PAIRED else Opponent.FRIEND
        return Opponent(self.machine or people) if self.kind.seats > 1 else None

    @property
    def level(self) -> str:
        return self.seating[1].level if self.machine and self.kind.seats > 1 else ""

    @cached_property
    def manifest(self) -> Json:
        first = self.events.filter(seq=1).values_list("line", flat=True).first()
        if first is None:
            [opening] = PackedPart.objects.journal_of(self).events(EventType.DUEL_STARTED, None)
            return opening["data"]["manifest"]
        return json.loads(first)["data"]["manifest"]

    @property
    def seed(self) -> bytes:
        return bytes.fromhex(self.revealed_seed) or seeds.unseal(self.sealed_seed)

    @property
    def ranked(self) -> bool:
        return self.ladder == Ladder.RANKED

    @property
    def is_rated(self) -> bool:
        """Whether its result stands. One that an outage may have cost somebody does not."""
        if self.kind.counts_on != "ratings" or self.status != Status.FINISHED:
            return False
        return not self.seats.filter(interrupted=True).exclude(outcome="win").exists()

    @property
    def is_over(self) -> bool:
        return self.status not in UNFINISHED

    @property
    def has_lost_a_friend(self) -> bool:
        """One of a challenge's two has deleted their account, so there can be no rematch."""
        return self.kind == DuelKind.INVITED and any(map(self.is_erased, (0, 1)))

    @property
    def is_endless(self) -> bool:
        return self.kind == DuelKind.ENDLESS

    @property
    def is_sprint(self) -> bool:
        return (self.rules, self.move_cap) == (formats.CLASSIC, formats.SPRINT_LENGTH)

    @property
    def is_on_the_path(self) -> bool:
        """One of Learn's climbs, where a player's own board matters more than who wins."""
        is_gentle = self.machine == Opponent.ENGINE and self.level == GENTLE
        is_picked_peak = self.kind == DuelKind.PICKED and bool(self.format.goal)
        return self.guided or (is_picked_peak and is_gentle)

    @property
    def is_embargoed(self) -> bool:
        """Others may still play this seed in its heat."""
        return self.embargoed_until is not None and timezone.now() < self.embargoed_until

    def may_stop(self, seat: int) -> bool:
        return self.kind.seats > 1 and self.match.may_stop(seat)

    @property
    def is_public(self) -> bool:
        """Open to anyone who has its address, unless its tiles are being played. `listed` says
        what may be put on show."""
        if self.visibility == Visibility.PRIVATE or self.is_embargoed:
            return False
        return not (self.tiles and Duel.objects.unfinished().filter(tiles=self.tiles).exists())

    @property
    def is_on_board(self) -> bool:
        """A score on a board must show its replay, so such a duel is always listed. A counted game
        keeps its place whatever its player chooses, as a daily does."""
        return self.ranked or (self.published and bool(self.counts_on) and not self.is_endless)

    @property
    def counts_on(self) -> str:
        """Its ladder, unless that is the practice board and its player keeps it off."""
        if self.ladder != Ladder.PRACTICE:
            return self.ladder
        player = self.player_in(0)
        return self.ladder if player and player.lists_practice and not self.listing_declined else ""

    @property
    def will_be_listed(self) -> bool:
        """Whether its result, once verified, will list it."""
        if self.verified is not None or self.listing_declined:
            return False
        is_daily_peak = self.ladder == Ladder.DAILY and self.format.goal
        if is_daily_peak or self.ladder == Ladder.ENDLESS:  # It counts however it is left.
            return not self.is_over or self.match.seats[0].board.round > 0
        may_finish = self.status in (Status.ACTIVE, Status.FINISHED)
        return may_finish and self.counts_on in (Ladder.PRACTICE, Ladder.DAILY)

    @property
    def was_never_played(self) -> bool:
        """A challenge that was cancelled, or that nobody accepted in time, with no move made."""
        return self.is_over and self.match.has_free_seat and not self.match.seats[0].board.round

    def seat_of(self, player: Player | None) -> int | None:
        held = (seat.number for seat in self.seating if player and seat.player_id == player.pk)
        return next(held, None)

    def own_seat(self, player: Player | None) -> int:
        if (seat := self.seat_of(player)) is None:
            raise NotYourDuel if self.is_public else NotFound
        return seat

    def player_in(self, seat: int) -> Player | None:
        return self.seating[seat].player if seat < len(self.seating) else None

    def rival_of(self, seat: int) -> Player | None:
        """The other seat's player, or whom that seat was kept for."""
        return self.player_in(1 - seat) if self.match.has_two_players else self.invited

    def open_rematch(self) -> "Duel | None":
        """A later duel between the same two that has yet to end, whichever of them offered it."""
        if self.kind != DuelKind.INVITED or not self.is_over:
            return None
        if not ((first := self.player_in(0)) and (second := self.rival_of(0))):
            return None
        theirs = Duel.objects.between(first, second, self.format).unfinished()
        return theirs.filter(started_at__gt=self.started_at).order_by("started_at").first()

    def is_erased(self, seat: int) -> bool:
        """Whether the seat's player, or the one it was kept for, has deleted their account."""
        if seat < len(self.seating):
            return not self.seating[seat].competitor
        return self.by_name and not self.invited_id

    def is_unnamed(self, seat: int, viewer: Player | None) -> bool:
        """A recording is of a private run. Its player is named only to themselves, and to a racer
        who shares a Discord server with them."""
        player = self.player_in(seat)
        if not player or player == viewer or self.seating[seat].source != Source.RECORDING:
            return False
        return self.seat_of(viewer) is None or not share_a_server(viewer, player)

    def name_of(self, seat: int, viewer: Player | None = None) -> str:
        if self.is_erased(seat):
            return _("a deleted player")
        if seat == len(self.seating):
            return self.invited.name if self.invited else _("A friend")
        if self.is_unnamed(seat, viewer):
            return _("Rated %(rating)s") % {"rating": self.seating[seat].rough_rating}
        competitor = self.seating[seat].competitor
        assert competitor
        is_engine = isinstance(competitor, Machine) and competitor.kind == Opponent.ENGINE
        return _("Engine") if is_engine else self.seating[seat].alias or competitor.name

    def profile_of(self, seat: int, viewer: Player | None) -> str | None:
        player = self.player_in(seat) if seat < len(self.seating) else self.invited
        if player and player.has_page and not self.is_unnamed(seat, viewer):
            return player.get_absolute_url()
        return None

    def is_awaited(self, seat: int) -> bool:
        """Whether the seat's deadline runs. A challenger's is the link's, and runs on."""
        is_waiting = self.match.status == Status.WAITING
        return self.match.status in UNFINISHED and (is_waiting or self.match.is_playing(seat))

    def accepts_moves_from(self, seat: int) -> bool:
        deadline = self.deadlines[seat]
        in_time = deadline is None or timezone.now() < deadline
        return not self.is_over and self.match.is_playing(seat) and in_time


class SeatQuerySet(models.QuerySet["Seat"]):
    def in_order(self) -> Self:
        return self.select_related("player").order_by("number")


class Seat(models.Model):
    """Who plays one side of a duel and, once that side is done, how it ended. No move but a
    seat's last writes here. A result can be ahead of what others may see: ask `secrecy`."""

    duel = models.ForeignKey(Duel, models.CASCADE, related_name="seats", db_index=False)
    number = models.PositiveSmallIntegerField()
    source = models.CharField(max_length=12)
    player = models.ForeignKey(
        Player, models.SET_NULL, null=True, related_name="seats", db_index=False
    )
    level = models.CharField(max_length=12, blank=True)  # A machine's.
    alias = models.CharField(max_length=24, blank=True)  # A guest's name at a night.
    rating = models.SmallIntegerField(null=True)  # Of a recording's player, when it was raced.
    attempt_day = models.DateField(null=True)  # Set on the daily attempt that counts.
    wants_listing = models.BooleanField(default=False)
    # Its duel's kind says so too, but finding these by that would read all of a player's duels.
    in_counted_game = models.BooleanField(default=False)

    ending = models.CharField(max_length=12, blank=True)
    score = models.PositiveIntegerField(null=True)
    moves = models.PositiveIntegerField(null=True)
    top_tile = models.PositiveIntegerField(null=True)
    outcome = models.CharField(max_length=4, blank=True)
    interrupted = models.BooleanField(default=False)  # The site was down on this seat's time.
    frozen_by = models.CharField(max_length=7, choices=Freeze, blank=True)
    seen = models.BooleanField(default=False)  # Until its result is, it is on its player's home.

    objects = SeatQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index("player", condition=Q(seen=False), name="seat_unseen"),
            models.Index("player", "id", name="seat_by_player"),
            models.Index("player", condition=Q(in_counted_game=True), name="seat_counted"),
            models.Index(
                "player", "score", condition=Q(in_counted_game=True), name="seat_counted_best"
            ),
            models.Index("duel", condition=VACATED, name="seat_vacated"),
        ]
        constraints = [
            models.UniqueConstraint("duel", "number", name="one_competitor_a_seat"),
            models.UniqueConstraint(
                *("player", "attempt_day"),
                condition=Q(attempt_day__isnull=False),  # SQLite cannot use `~Q(…=None)`.
                name="one_attempt_a_day",
            ),
        ]

    def __str__(self) -> str:
        return f"Seat {self.number}"

    @property
    def rough_rating(self) -> int | None:
        return self.rating and round(self.rating / RATING_STEP) * RATING_STEP

    @property
    def competitor(self) -> Player | Machine | None:
        """None for a player who has been erased."""
        is_machine = self.source in (Source.ENGINE, Source.JEV)
        return Machine(Opponent(self.source), self.level) if is_machine else self.player
