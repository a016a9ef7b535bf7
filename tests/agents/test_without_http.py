"""The games and their check, called as plain functions."""

import pytest

from arcade.accounts.agents import actions, check, puzzles
from arcade.base.errors import Refusal
from arcade.base.text import one_line
from blocks import calls as blocks
from duels.solo import calls as solo
from duels.solo.models import Game
from tests.agents.client import PASSWORD


@pytest.fixture
def player(db, settings):
    settings.ARCADE_AGENT_CHECK = True
    return actions.sign_up("plain", PASSWORD, b"", "here")


def right_guess():
    token = check.next_puzzle()["agent_check"]["token"]
    guess = check.Guess(token, puzzles.problem_for(puzzles.nonce_of(token)).answer)
    return lambda: guess


def test_a_checked_call_runs_once(player):
    solo.new(player)
    guess, resignation = right_guess(), solo.Moves(command="resign")
    assert check.run(player, guess, lambda: solo.act(player, resignation))["over"]
    with pytest.raises(check.CheckFailed, match="DID run"):
        check.run(player, guess, lambda: solo.act(player, resignation))


def test_a_refused_call_is_undone_and_spends_its_puzzle(player):
    def start_and_refuse():
        solo.new(player)
        raise Refusal("No.")

    guess = right_guess()
    with pytest.raises(Refusal, match="No"):
        check.run(player, guess, start_and_refuse)
    assert not Game.objects.exists()
    with pytest.raises(check.CheckFailed, match="changed nothing") as refusal:
        check.run(player, guess, start_and_refuse)
    assert refusal.value.details["reason"] == "used"


def test_blocks_world_answers_a_player_and_a_stranger(player):
    assert blocks.commands(player, blocks.Commands(text="say hello"))["failed"] == 0
    assert [line["text"] for line in blocks.state(None)["recent_chat"]] == ["hello"]


def test_players_text_keeps_its_letters_and_loses_what_could_forge_a_line():
    assert one_line("\ufeff a\r\nb \0 c\ud800\u202e\u2066 ") == "a b c"
    assert one_line("👩\u200d💻 שלום") == "👩\u200d💻 שלום"
