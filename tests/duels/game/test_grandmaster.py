"""The ordinary game's engine. `benchmarks.grandmaster` measures how strong it is."""

import hashlib
import subprocess
import sys
from io import StringIO
from itertools import islice
from random import Random

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from duels.game.minds.grandmaster import network, practice, search, weights
from duels.game.minds.search import pack
from duels.game.rules import formats
from duels.game.rules.board import Direction, legal_moves, slide
from duels.game.study import bench, position
from tests.duels.game.boards import RISKY, grid

ENDLESS = formats.FORMATS[formats.ENDLESS]


def boards_up_to_131072(count):
    random = Random(1)
    for _ in range(count):
        ranks = random.sample(range(18), random.randint(3, 16))
        yield tuple(1 << rank & ~1 for rank in [*ranks, *random.choices(ranks, k=16)][:16])


def test_a_downgraded_board_has_the_same_moves_and_the_same_order():
    for cells in filter(legal_moves, boards_up_to_131072(2000)):
        smaller = search.downgraded(cells)
        assert max(smaller) <= 32768
        assert legal_moves(smaller) == legal_moves(cells)
        pairs = sorted(set(zip(cells, smaller, strict=True)))
        assert [small for _, small in pairs] == sorted(set(smaller))
        assert smaller.count(0) == cells.count(0)
        assert 1 not in smaller


def test_any_board_gets_an_answer_for_just_its_legal_moves():
    for cells in boards_up_to_131072(60):
        analysed = position.analyse(cells)
        assert set(analysed["moves"]) == set(legal_moves(cells))
        chances = [move["chance"] for move in analysed["moves"].values()]
        if max(cells) >= 32768:
            assert set(chances) <= {None}
        elif chances:
            assert all(0 <= chance <= 1 for chance in chances)
            assert analysed["moves"][analysed["best"]]["chance"] == max(chances)


@pytest.mark.parametrize("tile", [1024, 16384, 32768, 65536])
def test_a_merge_that_makes_the_next_big_tile_is_chosen_and_is_certain(tile):
    cells = grid(f"2 4 8 16   4 8 16 2   8 16 2 4   {tile} {tile} 4 2")
    analysed = position.analyse(cells)
    assert analysed["best"] in ("left", "right")
    assert analysed["moves"]["left"]["chance"] == (1 if tile < 32768 else None)
    assert 2 * tile in slide(cells, search.choose(cells)).cells


def test_the_network_sees_no_difference_in_a_turned_or_mirrored_board():
    square = np.array(RISKY).reshape(4, 4)
    views = [np.rot90(each, turns) for each in (square, square.T) for turns in range(4)]
    logits = {network.logit_of(weights.shipped(), pack(tuple(v.ravel().tolist()))) for v in views}
    assert len(logits) == 1


def test_it_makes_the_same_moves_on_every_machine():
    game = list(islice(bench.turns(bench.grandmaster_move, bench.seed_number(0), ENDLESS), 400))
    moves = "".join(turn.direction[0] for turn in game)
    assert hashlib.sha256(moves.encode()).hexdigest()[:12] == "541230767e2a"


def test_the_weights_are_mapped_and_a_web_process_has_none():
    assert isinstance(weights.shipped().base, np.memmap)
    code = "import sys, duels.game.study.position, duels.game.study.coach; "
    code += "sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_training_learns_and_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    monkeypatch.setattr(practice, "ROUND", 40_000)
    monkeypatch.setattr(practice, "ROUNDS_TO_A_CHECKPOINT", 2)
    whole = practice.train(7, 4, tmp_path / "whole.npz", lambda rounds: None)
    roomy, full = (
        grid("64 32 8 2   . . . .   . . . .   . . . ."),
        slide(RISKY, Direction.RIGHT).cells,
    )
    assert network.logit_of(whole, pack(roomy)) > network.logit_of(whole, pack(full))

    counted = []

    def stop_at_three(rounds):
        counted.append(rounds)
        if sum(counted) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        practice.train(7, 4, tmp_path / "ours-checkpoint.npz", stop_at_three)
    command = ["train", tmp_path / "ours.npy", "--format", "endless", "--rounds", "4"]
    with pytest.raises(CommandError, match="another --seed"):
        call_command(*command)
    call_command(*command, "--seed", "7", stdout=StringIO())
    assert np.array_equal(weights.load(tmp_path / "ours.npy"), whole)
    written = {file.name for file in tmp_path.glob("ours*")}
    assert written == {"ours.npy", "ours-forecast.npz"}
    with pytest.raises(CommandError, match="go with summit"):
        call_command(*command, "--goal", "1024")
