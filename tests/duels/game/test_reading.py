import pytest
from hypothesis import given
from hypothesis import strategies as st

from duels.game.minds.prompt import Fault
from duels.game.minds.reading import move_in
from duels.game.rules.board import Direction

MEAN_LEFT = [
    "left",
    " LEFT.\r\n",
    "Move: left",
    "**Move:** Left",
    "**Move: left**",
    "### Move\nLeft",
    "Move:\nleft",
    'Move: "Left"\nThis keeps the right column free.',
    "Up loses the corner, and down does too.\n\nMove: left",
    "Move: up\nWait, that is not legal.\nMove: left",
    "`left`",
    "```\nleft\n```",
    '{"move": "left"}',
    '```json\n{\n  "reason": "Up is risky",\n  "move": "LEFT"\n}\n```',
    '{"thought": "I could go up", "action": "left"}',
    "{'direction': 'left'}",
    "<think>Move: up? Move: down?</think>\n\nleft",
    "I might go up.</think>Move: left",
    "[THINK]Move: up[/THINK]Move: left",
    "<|channel|>analysis<|message|>Move: up<|end|><|channel|>final<|message|>Move: left",
    "<answer>left</answer>",
    "The answer is $\\boxed{\\text{left}}$",
    "Move: ←",
    "⬅️",
    "Move: left<|im_end|>",
    "Move：left",
    "Final answer: slide left",
    "Take the move left.",
    "The move you make is left.",
    "I will move left, because up would split the 8s.",
    "I'd swipe left to free up the top right corner.",
    "The best move is **left**, since moving down blocks the corner.",
    "Up is bad. Left is best.",
    "Left, because down traps the 2.",
    'A possible move is to make the move "left" from the top row.',
    "All right, let's go left.",
    "Right, so I move left.",
    "Move: up. Wait, that is not legal. Move: left",
    "**Move: Up**\n- 0\n**Move: Left**\n- 4\n**Move: Down**\n- 0\nThe best move is left.",
    "### Move: Up\nNone.\n### Move: Down\nNone.\n\n### Conclusion\nLeft is the best choice.",
    "Move: up\nNo merge.\nFinal answer: left\nIt merges the 2s.",
    "Move: up\nWait, up is not legal. I'll go left.",
    "Move: up\n\nActually, no. I'll go left.",
    "I should go down to keep the corner, however that is not legal, so left it is.",
    "I would move up, but it is illegal, so left.",
    "I will go left, but it is a close call.",
    '{"reasoning":"Up is illegal.","move":"left"}',
    '{"analysis":{"up":"no merge","left":"merge"},"move":"left"}',
    '{"move":"left","reason":"Then I will go down."}',
    "Up is illegal, so my move: left",
    "Up has no merges. I recommend moving left.",
    "Up has no merges. Thus the answer is left.",
    "Up is bad, down is bad. Left it is.",
    "Up is bad. Given this, moving left seems best.",
    "The next legal move is left, because it doesn't lose the corner.",
    "Legal moves: up, right, down, left\nMake move: left",
    "Legal moves: up, right, down, left\nYour answer is: left",
    "1. Left\n\nLegal moves: right, left",
]
UNREADABLE = [
    "Moves made: 90\nLegal moves: up, right, down, left",
    "The correct move to make is down, left, with a score of 4.",
    "Move: (6, 3, 5)",
    "Move: up or left",
    "Move: up/down",
    "up\nright\ndown\nleft",
    "I cannot move left.",
    "Don't move up.",
    "Should I move left?",
    "There are three moves left.",
    "You are right.",
    "That's right.",
    "Move: left\n\nNext move: up",
    "Move: left\nIf that is illegal, Move: up",
    "Move: up\nThis merges nothing.\nMove: down\nNor does this.",
    "Move: up\nWait, up merges nothing.",
    "Normally I would go down, but here left is better.",
    "Only one move left",
    "Move: up to you",
    "Move: right now I am unsure",
    "There are 0 tiles left on the bottom row.",
    "1. Up\nThis merges.\n2. Down\nSo does this.",
    "There is no room left.",
    "I give up.",
    "The 8 is in the top left corner.",
    "I'm sorry, but I can't help with that.",
    "Move: u",
]
DRESSES = [
    "{}",
    "Move: {}",
    "**Move: {}**",
    '{{"move": "{}"}}',
    "I will go {}.",
    "Moving {}, since it merges.",
    "{} move",
    "<move>{}</move>",
]
words = st.lists(st.sampled_from([*Direction, "Move:", "or", "not", "\n", ".", "the", "I", "go"]))


@pytest.mark.parametrize("answer", MEAN_LEFT)
def test_a_move_is_read_as_models_give_it(answer):
    assert move_in(answer) == Direction.LEFT


@pytest.mark.parametrize("answer", UNREADABLE)
def test_a_move_is_never_guessed(answer):
    assert move_in(answer) == Fault.UNREADABLE


@pytest.mark.parametrize("answer", ["", " \n", "<think>Move: left</think>", "<think>Move: left"])
def test_thoughts_alone_are_no_answer(answer):
    assert move_in(answer) == Fault.EMPTY
    assert move_in(answer, is_cut_off=True) == Fault.CUT_OFF


def test_an_answer_that_was_cut_off_counts_only_if_it_began_with_its_move():
    for begun in ("Move: left\nThis is good becau", '```json\n{"move": "left", "reason": "It'):
        assert move_in(begun, is_cut_off=True) == Direction.LEFT
    for unfinished in (
        "First I try left",
        "Move: up\ngives 4.\nMove: left\ngives",
        "Let me try each one.\nMove: up\nThe first row becomes",
        "Move: up\nThe first row becomes 2 0 0 0, which is bad. Now",
    ):
        assert move_in(unfinished, is_cut_off=True) == Fault.CUT_OFF


@given(st.sampled_from(Direction), st.sampled_from(DRESSES), words, st.booleans())
def test_no_thought_changes_the_answer_that_follows_it(move, dress, thought, is_loud):
    answer = f"<think>{' '.join(thought)}</think>\n{dress.format(move)}"
    assert move_in(answer.upper() if is_loud else answer) == move


@given(st.sampled_from(Direction), words)
def test_the_line_that_the_prompt_asks_for_always_wins(move, before):
    assert move_in(f"{' '.join(before)}\nMove: {move}") == move


@given(st.text() | words.map(" ".join), st.booleans())
def test_a_move_that_is_read_was_named(text, is_cut_off):
    found = move_in(text, is_cut_off)
    assert isinstance(found, Fault) or found in text.lower() or {*text} & {*"↑→↓←⬆➡⬇⬅"}
