import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from duels.game.record import bundle, verifier
from duels.game.study import elo
from tests.standins.jev import JevStandIn


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # Jev's answers are saved under the working folder.


def run(*arguments, output=None):
    output = output or StringIO()
    call_command("bench", "--seeds", "3", "--moves", "40", *arguments, stdout=output)
    return output.getvalue()


@pytest.fixture
def provider(settings):
    with JevStandIn() as stand_in:
        settings.TYPESAFE_BASE_URL, settings.TYPESAFE_API_KEY = stand_in.url, stand_in.key
        settings.JEV_REQUESTS_PER_MINUTE = 600_000
        yield stand_in


def test_the_same_seeds_give_the_same_scores():
    every, one = (json.loads(run("--json", *more)) for more in ([], ["--policies", " Easy,"]))
    assert list(every["policies"]) == ["random", "greedy", "easy", "normal", "hard", "master"]
    assert every["policies"]["easy"]["scores"] == one["policies"]["easy"]["scores"]
    assert "master - hard" in run()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["--policies", "best"], "best"), (["--policies", "jev"], "KEY"), (["--seeds", "0"], "seeds")],
)
def test_bad_arguments_are_named(arguments, cause):
    with pytest.raises(CommandError, match=cause):
        run(*arguments)


def test_jev_plays_when_there_is_a_key(provider):
    assert json.loads(run("--json"))["policies"]["jev"]["mean_score"] > 100
    assert 100 < (paid := len(provider.requests)) <= 120
    asked = json.loads(run("--json", "--policies", "jev"))["policies"]["jev"]["asked"]
    assert asked["calls"] == len(provider.requests) == paid
    assert asked["input_tokens"] > 200 * paid


def test_jevs_failure_stops_the_run_and_keeps_the_rest(provider):
    provider.mode, output = 401, StringIO()
    with pytest.raises(CommandError, match="API key"):
        run("--json", "--policies", "greedy,jev", "--parallel", "1", output=output)
    assert list(json.loads(output.getvalue())["policies"]) == ["greedy"]
    assert len(provider.requests) == 1


def test_jev_stays_under_the_daily_cap(provider, settings):
    settings.JEV_DAILY_REQUESTS = 5
    with pytest.raises(CommandError, match="JEV_DAILY_REQUESTS"):
        run("--policies", "jev-easy")
    assert len(provider.requests) == 5


def test_each_run_can_be_kept_as_a_bundle_that_verifies(provider, tmp_path):
    report = json.loads(run("--json", "--policies", "greedy,jev-normal", "--keep", tmp_path))
    for name, seat in (("greedy", 0), ("jev-normal", 1)):
        replays = [verifier.verify(bundle.load(tmp_path / f"{name}-{n}.json")) for n in range(3)]
        scores = [replay.match.seats[seat].board.score for replay in replays]
        assert scores == report["policies"][name]["scores"]
        assert replays[0].manifest["bench"] == {"policy": name, "seat": seat}
    assert sum(len(replay.attempts) for replay in replays) == len(provider.requests)

    kept = (tmp_path / "greedy-0.json").read_bytes()
    run("--policies", "greedy,jev-normal", "--keep", tmp_path)
    with pytest.raises(CommandError, match="earlier run"):
        run("--policies", "greedy", "--moves", "41", "--keep", tmp_path)
    assert (tmp_path / "greedy-0.json").read_bytes() == kept
    with pytest.raises(CommandError, match="2048 moves"):
        run("--moves", "2049", "--keep", tmp_path)


def summits(*arguments):
    output = StringIO()
    call_command("bench", "--format", "summit", "--seeds", "6", *arguments, stdout=output)
    return output.getvalue()


def test_summits_are_counted_rated_and_kept(tmp_path):
    report = json.loads(summits("--json", "--policies", "greedy,expert", "--keep", tmp_path))
    greedy, expert = report["policies"].values()
    replays = [verifier.verify(bundle.load(tmp_path / f"expert-{n}.json")) for n in range(6)]
    reached = sum(replay.match.status_of(0) == "summit" for replay in replays)
    assert greedy["summit_rate"] == 0 < expert["summit_rate"] == reached / 6
    assert (
        greedy["rating"] < 1500 < expert["rating"]
    )  # Against normal, though it was not asked for.
    assert re.search(r"normal .* 1500 ", summits("--policies", "classic-easy,normal"))
    with pytest.raises(CommandError, match="classic format"):
        summits("--moves", "10")


def test_ten_wins_to_one_are_400_points():
    wins = {"ab": 10_000, "ba": 1000, "bc": 10_000, "cb": 1000, "ac": 100_000, "ca": 1000}
    ratings = elo.fit({tuple(pair): count for pair, count in wins.items()})
    gaps = [ratings["a"] - ratings["b"], ratings["b"] - ratings["c"]]
    assert gaps == pytest.approx([400, 400], abs=1)
