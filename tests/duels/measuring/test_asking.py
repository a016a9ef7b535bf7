import json
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.core.management import CommandError

from duels.game.minds import prompt
from duels.game.rules import formats
from duels.game.rules.board import Direction, legal_moves
from duels.game.study import bench
from duels.measuring import calling
from tests.site import ROOT
from tests.standins.models import ModelsStandIn, Reply, first_legal, legal_in, refused, said

KEY = "sk-a-secret-of-some-length"
SHORT = formats.chosen(moves=12)


def games_of(place):
    def policy(board):
        return legal_moves(board.cells)[place]

    return [list(bench.turns(policy, bench.seed_number(number), SHORT)) for number in range(3)]


def test_each_move_is_one_call_that_shows_the_board_and_nothing_else(server, measure):
    found = measure(policies="greedy, model:first, MODEL:Org/Last:1b")["policies"]
    for name, games in (("first", games_of(0)), ("Org/Last:1b", games_of(-1))):
        own = found[f"model:{name}"]
        assert own["scores"] == [game[-1].after.score for game in games]
        asked = [prompt.question(turn.before, SHORT) for game in games for turn in game]
        expected = [{"model": name, "messages": [{"role": "user", "content": q}]} for q in asked]
        sent = [request for request in server.requests if request["model"] == name]
        assert sorted(sent, key=str) == sorted(expected, key=str)
        spent = [
            own["asked"][what] for what in ("prompt", "calls", "input_tokens", "output_tokens")
        ]
        assert spent == [prompt.VERSION, 36, 36 * 200, 36 * 5]
    assert found["greedy"]["asked"] is None


def test_the_prompts_words_are_those_of_its_version():
    """If this fails, results can no longer be compared: give the prompt a new version."""
    board = SHORT.starting_board(bench.seed_number(0))
    page = (ROOT / "docs/measuring.md").read_text()
    assert f"`{prompt.VERSION}`" in page
    assert " ".join(prompt.question(board, formats.chosen()).split()) in " ".join(page.split())


def test_a_bad_answer_is_counted_and_the_model_is_told_and_asked_again(server, measure):
    def illegal_if_it_can_be(question):
        illegal = [move for move in Direction if move not in legal_in(question)]
        is_first_try = "Your answer 1" not in question
        return f"Move: {illegal[0]}" if illegal and is_first_try else first_legal(question)

    server.models["first"] = illegal_if_it_can_be
    server.script += [said("Hm."), said(None, "length", reasoning="Move: up")]
    own = measure("--parallel", "1")["policies"]["model:first"]
    assert own["scores"] == [game[-1].after.score for game in games_of(0)]
    assert "answer 1 did not name one move.\nYour answer 2 was too long" in server.questions[2]
    illegal = sum("not legal" in question for question in server.questions)
    assert illegal
    assert own["asked"]["faults"] == {"illegal": illegal, "unreadable": 1, "cut_off": 1, "empty": 0}
    assert own["asked"]["calls"] == len(server.requests) == 38 + illegal


def test_three_bad_answers_give_the_game_up_and_nothing_is_played_for_the_model(server, measure):
    server.models["first"] = lambda q: "" if "Moves made: 9" in q else first_legal(q)
    own = measure()["policies"]["model:first"]
    assert own["scores"] == [game[8].after.score for game in games_of(0)]
    assert (own["asked"]["gave_up"], own["asked"]["faults"]["empty"]) == (3, 9)
    table = " ".join(measure(as_json=False).split())
    assert "The server said that stand-in answered." in table
    assert "Bad answers: 9 of 36, or 25.0%" in table
    assert "model:first gave up 3 of 3 games early" in table


def test_a_model_that_never_moves_still_gets_its_report(server, measure):
    server.models["first"] = lambda question: "No."
    found = measure("--html", "page.html", "--keep", "kept", policies="model:first,random")
    assert found["policies"]["model:first"]["scores"] == [0, 0, 0]


def test_replies_are_read_as_each_server_sends_them(server, measure):
    move = f"\ud83d\nMove: {games_of(0)[0][0].direction}"
    parts = [{"type": "thinking", "thinking": "Move: nowhere"}, {"type": "text", "text": move}]
    server.script += [Reply({"choices": [{"message": {"content": parts}}], "usage": None})]
    asked = measure("--parallel", "1")["policies"]["model:first"]["asked"]
    assert (asked["calls"], asked["input_tokens"]) == (36, None)


def test_names_that_differ_only_in_their_punctuation_have_files_of_their_own(server, measure):
    server.models |= dict.fromkeys(["a/b:c", "a/b-c", "a-b-c"], first_legal)
    measure("--seeds", "1", "--keep", "kept", policies="model:a/b:c,model:a/b-c,model:a-b-c")
    assert len([*Path("bench-runs").iterdir()]) == len([*Path("kept").iterdir()]) == 3


def test_options_go_with_every_request(server, measure):
    typed = ["max_tokens=50", "reasoning_effort=low", 'extra={"a": false}', "think = False"]
    asked = measure(*(f"--option={each}" for each in typed))["policies"]["model:first"]["asked"]
    fields = {"max_tokens": 50, "reasoning_effort": "low", "extra": {"a": False}, "think": False}
    assert asked["options"] == fields
    assert all(request.items() >= fields.items() for request in server.requests)


def test_games_run_side_by_side_within_the_limits(server, measure):
    server.delay = 0.02
    measure("--parallel", "2")
    assert server.most_busy == 2
    server.delay, began = 0, time.monotonic()
    measure("--per-minute", "3000", policies="model:Org/Last:1b")
    assert time.monotonic() - began >= 35 * 60 / 3000


def test_rate_limits_and_outages_are_waited_out_and_are_not_the_models_fault(
    server, measure, capsys
):
    server.script += [
        refused(429, "Slow down", ("Retry-After-Ms", "300")),
        refused(503, "Loading model"),
        Reply(b"<html>Bad gateway</html>", 502),
        refused(200, "The provider fell over", code=502),
        said("Move:", "error"),
        said("", None),
        Reply(b"{"),
    ]
    own = measure("--parallel", "1")["policies"]["model:first"]
    assert (own["asked"]["calls"], len(server.requests)) == (36, 43)
    assert not any(own["asked"]["faults"].values())
    assert "“Slow down” Trying again in 0.3 s." in capsys.readouterr().err


def test_a_server_that_comes_up_late_is_waited_for_but_a_wrong_address_is_named(
    server, measure, monkeypatch
):
    late = ModelsStandIn()
    with monkeypatch.context() as impatient:
        impatient.setattr(calling, "PATIENCE_AT_FIRST", 0.05)
        with pytest.raises(CommandError, match=f"Nothing answers at {late.url}. Check the address"):
            measure("--base-url", late.url)
    with ExitStack() as stack:
        threading.Timer(0.3, stack.enter_context, [late]).start()
        assert measure("--base-url", late.url)["unfinished"] == []


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (refused(400, "Unsupported parameter: 'max_tokens'"), "Unsupported parameter"),
        (refused(429, "You exceeded your quota", code="insufficient_quota"), "no credit"),
        (refused(429, "Daily limit", ("Retry-After", "40000")), "more than 30 minutes"),
        (refused(404, "No such model"), "Check the model's name"),
    ],
)
def test_a_refusal_that_waiting_cannot_mend_stops_the_run_at_once(server, measure, reply, cause):
    server.script += [reply]
    with pytest.raises(CommandError, match=cause):
        measure("--parallel", "1", policies="random,model:first")
    found = json.loads(measure.printed.getvalue())
    assert (list(found["policies"]), found["unfinished"]) == (["random"], ["model:first"])
    assert len(server.requests) == 1
    assert not list(Path("bench-runs").iterdir())


def test_the_key_is_sent_and_is_in_no_file_or_message(server, measure, monkeypatch, capsys):
    server.key = KEY
    server.models["first"] = lambda question: f"{KEY}\n{first_legal(question)}"
    server.script += [refused(500, f"Bad {KEY}"), said(f"Is {KEY} yours?", reasoning=KEY)]
    monkeypatch.setenv("OPENAI_API_KEY", f" {KEY}\n")
    shown = [str(measure("--html", "page.html", "--keep", "kept")), *capsys.readouterr()]
    monkeypatch.setenv("OPENAI_API_KEY", KEY + "x")
    with pytest.raises(CommandError, match="Check OPENAI_API_KEY") as refusal:
        measure(policies="model:Org/Last:1b")
    shown += [str(refusal.value), *(path.read_text() for path in Path().rglob("*.*"))]
    assert len(shown) == 9
    assert not [text for text in shown if KEY in text]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--base-url", "localhost:11434"], "whole address"),
        (["--base-url", "http://localhost:port/v1"], "whole address"),
        (["--base-url", f"http://me:{KEY}@localhost/v1"], "no password"),
        (["--option", f"api_key={KEY}"], "OPENAI_API_KEY alone"),
        (["--option", "temperature"], "a name and a value"),
        (["--option", "stream=true"], "cannot set stream"),
        (["--option", "reasoning={effort: low}"], "not valid JSON"),
        (["--policies", "llama3"], "write model:llama3"),
        (["--policies", "model: llama3"], "straight after"),
        (["--policies", "random"], "are for a model"),
        (["--calls", "0"], "--calls takes 1 or more"),
        (["--parallel", "257"], "--parallel takes 1 to 256"),
        (["--html", __file__], "not a page that bench wrote"),
    ],
)
def test_a_bad_argument_is_named_before_any_call(server, measure, arguments, cause):
    with pytest.raises(CommandError, match=cause) as refusal:
        measure(*arguments)
    assert KEY not in str(refusal.value)
    assert not server.requests


def test_an_address_may_be_pasted_whole_or_come_from_the_environment(server, measure, monkeypatch):
    measure("--base-url", f" {server.url}/chat/completions/ ")
    with pytest.raises(CommandError, match="--base-url, or set OPENAI_API_KEY"):
        measure("--base-url", "")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/")
    measure("--base-url", "")
    assert len(server.requests) == 36
