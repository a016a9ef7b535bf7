import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from django.core.management import CommandError

from duels.game.minds import prompt
from tests.standins.models import ModelsStandIn

FILE = Path("bench-runs/model-first.classic-12.jsonl")


def scores(found, name="model:first"):
    return found["policies"][name]["scores"]


def wait_until(is_so):
    deadline = time.monotonic() + 100
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_a_run_stops_at_its_budget_and_goes_on_without_paying_again(server, measure):
    with pytest.raises(CommandError, match="made its 17 calls"):
        measure("--calls", "17", "--parallel", "1", as_json=False)
    assert len(server.requests) == 17
    assert "Only 1 of the 3 games count for model:first" in measure.printed.getvalue()
    whole = measure("--calls", "19")
    assert len(server.requests) == 36
    assert scores(measure("--seeds", "4"))[:3] == scores(whole)
    assert scores(measure("--seeds", "2")) == scores(whole)[:2]
    assert len(server.requests) == 48


@pytest.mark.parametrize(("stop", "lost"), [(signal.SIGINT, 0), (signal.SIGKILL, 2)])
def test_ctrl_c_loses_no_answer_and_a_crash_only_those_under_way(server, measure, stop, lost):
    server.holds_from = 10
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore it.
    command = [Path(sys.executable).with_name("tile-arcade"), "bench", "--base-url", server.url]
    command += ["--policies", "model:first", "--seeds", "3", "--moves", "12", "--parallel", "2"]
    settings = os.environ | {"DJANGO_SETTINGS_MODULE": "arcade.settings"}
    with Path("log").open("w") as log, subprocess.Popen(command, stderr=log, env=settings) as run:
        try:
            wait_until(lambda: len(server.requests) == 12)
            with pytest.raises(CommandError, match="Another run is adding"):
                measure()
            run.send_signal(stop)
            wait_until(lambda: run.poll() or "Saving the calls" in Path("log").read_text())
        finally:
            server.released.set()
    assert "Traceback" not in Path("log").read_text()
    assert measure()["policies"]["model:first"]["asked"]["calls"] == 36
    assert len(server.requests) == 36 + lost


def test_half_a_last_line_is_asked_again_and_an_editors_changes_are_not(server, measure):
    whole, text = scores(measure()), FILE.read_text()
    FILE.write_text(text[:-20])
    assert (scores(measure()), len(server.requests)) == (whole, 37)
    FILE.write_text("\ufeff" + text.replace("\n", "\r\n\r\n").rstrip())
    assert (scores(measure("--seeds", "4"))[:3], len(server.requests)) == (whole, 49)
    assert scores(measure("--compare", FILE, policies=None)) == whole


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: [*lines[:2], *lines[3:]], "seed 0, round 1 is missing"),
        (lambda lines: [*lines[:2], "{\n", *lines[3:]], "Line 3 of .* is damaged"),
        (lambda lines: lines[1:], "not a file of answers"),
        (lambda lines: [lines[0].replace(":12", ":0"), *lines[1:]], "not a file of answers"),
    ],
)
def test_a_damaged_file_is_named_and_left_alone(server, measure, damage, cause):
    measure("--parallel", "1")
    FILE.write_text(damaged := "".join(damage(FILE.read_text().splitlines(keepends=True))))
    with pytest.raises(CommandError, match=cause):
        measure()
    assert (FILE.read_text(), len(server.requests)) == (damaged, 36)


def test_answers_under_other_terms_are_never_mixed(server, measure, monkeypatch):
    measure()
    with pytest.raises(CommandError, match=r"the options .* another --folder"):
        measure("--option", "temperature=0")
    monkeypatch.setattr(prompt, "VERSION", "move-prompt-v2")
    with pytest.raises(CommandError, match="the prompt move-prompt-v1"):
        measure()
    with pytest.raises(CommandError, match="different prompts"):
        measure("--folder", "later", "--compare", "bench-runs")
    assert len(server.requests) == 36


def test_runs_of_other_days_and_servers_are_compared_without_a_call(server, measure):
    monday = measure("--seeds", "7")
    with ModelsStandIn() as other:
        other.models["first"] = other.models["Org/Last:1b"]
        friday = measure("--seeds", "6", "--folder", "friday", "--base-url", other.url)
    paid = len(server.requests)
    found = measure(
        "--seeds", "7", "--compare", "bench-runs", FILE, "friday", policies=None, game=()
    )
    assert list(found["policies"]) == ["model:first", "model:first (friday)"]
    assert (scores(found), scores(found, "model:first (friday)")) == (
        scores(monday),
        scores(friday),
    )
    assert (found["moves"], found["differences"][0]["games"]) == (12, 6)
    assert len(server.requests) == paid


def test_a_folder_of_several_formats_needs_one_to_be_chosen(measure):
    measure(), measure(game=["--moves", "5"])
    with pytest.raises(CommandError, match="up to 12 moves; games of up to 5 moves"):
        measure("--compare", "bench-runs", policies=None, game=())
    with pytest.raises(CommandError, match="no answers for the race to 8192"):
        measure("--compare", "bench-runs", policies=None, game=["--format", "summit"])
    found = measure("--compare", "bench-runs", policies="greedy")
    assert list(found["policies"]) == ["greedy", "model:first"]


def test_a_short_game_that_ended_early_is_not_counted_before_the_longer_ones(measure):
    measure("--parallel", "1")
    lines = FILE.read_text().splitlines(keepends=True)
    assert json.loads(lines[24])["seed"] == 1
    FILE.write_text("".join([*lines[:24], *lines[25:]]))
    assert len(scores(measure("--compare", FILE, policies=None))) == 1
