"""Places and points as the manual states them, worked out from nothing at each call."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date


@dataclass(frozen=True)
class Contest:
    day: date
    server: str | None = None  # A night has one, and a daily none.
    id: str = ""

    @property
    def is_counted_game(self):
        """Each is a contest of its own, which is over as soon as it is entered."""
        return bool(self.id) and not self.server


@dataclass(frozen=True)
class Entry:
    key: int
    player: str
    contest: Contest
    heat: int
    score: int
    is_held: bool


def ranked(worths):
    return {
        player: (1 + sum(other > worth for other in worths.values()), worth)
        for player, worth in worths.items()
    }


@dataclass
class Facts:
    entries: list = field(default_factory=list)
    belonged: set = field(default_factory=set)  # Of player, contest and server.
    over: set = field(default_factory=set)  # Contests, and pairs of a night and a heat.
    measures: set = field(default_factory=set)  # Those in force: a verb, and what it is about.

    def stands(self, entry, server):
        player, server = entry.player, entry.contest.server or server
        against = {("hide", player), ("ban", player), ("exclude", player, server)}
        against |= {("remove", player, entry.contest), ("strike", entry), ("strike", entry, server)}
        is_let_in = (
            not entry.is_held or {("allow", entry), ("allow", entry, server)} & self.measures
        )
        return is_let_in and not against & self.measures

    def standing(self, contest, server=None):
        return [
            each for each in self.entries if each.contest == contest and self.stands(each, server)
        ]

    def among_members(self, worths, contest, server):
        return {name: worths[name] for name in worths if (name, contest, server) in self.belonged}

    def board(self, daily, server=None):
        scores = {entry.player: entry.score for entry in self.standing(daily, server)}
        return ranked(self.among_members(scores, daily, server) if server else scores)

    def high_scores(self, server, month):
        bests = Counter()
        for game in {each.contest for each in self.entries if each.contest.is_counted_game}:
            if month in (None, game.day.month):
                bests |= {name: score for name, (_, score) in self.board(game, server).items()}
        return ranked(bests)

    def night_points(self, night):
        points, entries = Counter(), self.standing(night)
        for entry in entries:
            if (night, entry.heat) in self.over:
                beaten = [
                    each for each in entries if each.heat == entry.heat and each.score < entry.score
                ]
                points[entry.player] += 1 + len(beaten)
        return points

    def season(self, server, month, as_of=date.max):
        results = Counter()
        for contest in {entry.contest for entry in self.entries} & self.over:
            places, times = {}, 2 if contest.server else 1
            if not contest.server and contest.day < as_of:
                places = self.board(contest, server)
            elif contest.server == server and contest.day <= as_of:
                places = ranked(self.among_members(self.night_points(contest), contest, server))
            if contest.day.month == month and len(places) >= times:
                for player, (rank, _) in places.items():
                    points = times * {1: 10, 2: 8, 3: 6, 4: 5, 5: 4, 6: 3}.get(rank, 2)
                    results |= Counter({(player, contest.day, times): points})
        by_player = {
            player: [results[key] for key in results if key[0] == player] for player, *_ in results
        }
        return ranked({player: sum(sorted(each)[-12:]) for player, each in by_player.items()})
