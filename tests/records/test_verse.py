import gzip
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from duels.game.rules import records, verse
from duels.game.rules.records import SIZES, USUAL, Size
from duels.game.rules.verse import Cause, Fault
from duels.records.errors import SENTENCES, VerseRefusal
from tests.casual.games import Casual
from tests.records.files import file_of, record_of

quickly = settings(max_examples=60, derandomize=True, deadline=None, database=None)
# A 2 in cells 5 and 14. Down, and a 2 in cell 12. Right, after 143 ms, and a 2 in cell 4.
OPENING = "4x4-1_¾ûg¾ýw¾ý1ÉÃ3"


def games(sizes=SIZES):
    def play(size, seed, moves):
        return Casual(size, seed).play(moves)

    return st.builds(play, st.sampled_from(sizes), st.integers(0, 999), st.integers(0, 120))


def old_body(game, top_row=0):
    tiles = [("u", cell, tile) for cell, tile in enumerate(game.start) if tile]
    digits = []
    for way, cell, tile in tiles + [(w[0], *spawn) for w, spawn in records.moves_in(game.moves)]:
        row, column = divmod(cell, game.size.columns)
        value = "urdl".index(way) * 32 + (tile == 4) * 16 + column * 4 + row + top_row
        digits.append(
            chr(32 + value) if value < 95 else "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜø£Ø×ƒá"[value - 95]
        )
    return "".join(digits)


def step(direction, tile, row, column):
    bits = row << 7 | column << 4 | tile << 2 | direction
    return "0" + verse.DIGITS[bits >> 7] + verse.DIGITS[bits & 127]


def fault_of(read, *given):
    with pytest.raises(Fault) as raised:
        read(*given)
    assert "%(" not in VerseRefusal(raised.value).message
    return raised.value.cause, raised.value.values


def test_a_known_opening_is_read_and_keeps_its_times():
    record, end, text = verse.read(OPENING.replace("-1_", "-any tag_").encode("latin_1"))
    assert record == (USUAL, tuple(2 * (cell in (5, 14)) for cell in range(16)), "dc2r42")
    assert (end.score, end.round, text) == (4, 2, OPENING)
    assert verse.write(record) == OPENING.replace("ÉÃ3", "¾û3")


@quickly
@given(games(), st.sampled_from(["latin_1", "utf_8", "utf_8_sig", "utf_16"]), st.integers(9, 99))
def test_a_game_survives_writing_wrapping_and_any_encoding(game, encoding, width):
    text = verse.write(record_of(game))
    wrapped = "\r\n".join(text[at : at + width] for at in range(0, len(text), width))
    assert verse.read(f" {wrapped} \n".encode(encoding)) == (record_of(game), game.board, text)


@quickly
@given(games(SIZES[:4]), st.sampled_from(["cp1252", "utf_8_sig", "utf_16"]), st.sampled_from("_:"))
def test_the_old_format_gives_the_same_game(game, encoding, mark):
    size = "" if game.size == USUAL else "{}x{}".format(*game.size)
    file = f"replay{mark}{size}{old_body(game)}\r\n".encode(encoding)
    assert verse.read(file) == verse.read(file_of(game))


def test_an_old_game_may_lack_its_header_or_lie_a_row_lower():
    usual, narrow = Casual().play(40), Casual(Size(2, 4)).play(15)
    assert old_body(usual).startswith(" ")
    assert verse.read(old_body(usual).encode()).record == record_of(usual)
    assert fault_of(verse.read, f"{old_body(usual)}\t".encode())[1]["move"] == 41
    lower = f"replay_2x4{old_body(narrow, top_row=1)}"
    assert verse.read(lower.encode()).record == record_of(narrow)
    assert fault_of(verse.read, f"{lower}\t".encode())[1] == {"move": 16, "character": "U+0009"}


@quickly
@given(games(), st.integers(0, 400), st.integers(0, 4), st.binary(max_size=4), st.booleans())
def test_a_damaged_file_is_refused_or_is_a_legal_game(game, at, lost, added, is_old):
    is_old &= game.size == USUAL
    file = f"replay_{old_body(game)}".encode() if is_old else file_of(game)
    at %= len(file)
    with suppress(Fault):
        (size, start, moves), end, text = verse.read(file[:at] + added + file[at + lost :])
        assert records.replay(size, records.opening(size, start), moves) == end
        assert verse.read(text.encode("utf_16")).end == end


@pytest.mark.parametrize(
    ("text", "cause", "values"),
    [
        ("\n", Cause.EMPTY, {}),
        ("12", Cause.NOT_A_REPLAY, {}),
        ("200031024543679b", Cause.NOT_A_REPLAY, {}),
        ('\ufeff {"formatVersion": 1}', Cause.BUNDLE, {}),
        ("8x8-1_", Cause.SIZE, {"size": "8×8", "sizes": "2×4, 3×3, 3×4, 4×4, 5×5, 6×6"}),
        ("replay_5x5", Cause.SIZE, {"size": "5×5", "sizes": "2×4, 3×3, 3×4, 4×4"}),
        (OPENING[:9], Cause.START, {}),
        ("4x4-1_¾ûg¾ûg", Cause.START, {}),
        (OPENING[:-1], Cause.CUT_SHORT, {"move": 2}),
        (OPENING + "0?0", Cause.CHARACTER, {"move": 3, "character": "?"}),
        (OPENING + OPENING, Cause.CHARACTER, {"move": 4, "character": "-"}),
        ("4x4-1_" + step(0, 0, 0, 0) + step(0, 0, 0, 1) * 2, Cause.NOTHING_MOVED, {"move": 1}),
        (OPENING + step(0, 2, 3, 3), Cause.TILE_VALUE, {"move": 3}),
        (OPENING + step(0, 0, 1, 4), Cause.OFF_THE_BOARD, {"move": 3, "row": 2, "column": 5}),
        (OPENING + step(0, 0, 0, 0), Cause.CELL_TAKEN, {"move": 3, "row": 1, "column": 1}),
        ("4x4-1_" + "000" * 250_003, Cause.TOO_LONG, {"most": 250_000}),
        (" " * (verse.LARGEST_BYTES + 1), Cause.TOO_LARGE, {"megabytes": 2}),
    ],
    ids=lambda value: value if isinstance(value, Cause) else "",
)
def test_a_bad_file_is_refused_with_its_move_and_cause(text, cause, values):
    assert fault_of(verse.read, text.encode()) == (cause, values)


def test_every_cause_has_words_and_a_gzipped_file_is_taken_for_a_bundle():
    assert SENTENCES.keys() == set(Cause)
    assert fault_of(verse.read, gzip.compress(b"{}"))[0] == Cause.BUNDLE


@quickly
@given(st.lists(st.sampled_from([0, *(2**n for n in range(1, 18))]), min_size=16, max_size=16))
def test_a_board_code_is_read_however_it_is_pasted(tiles):
    code = verse.write_code(cells := tuple(tiles))
    address = f"2048verse.com/p/{code}"
    for text in (code, f" {code.upper()}\n", address, f"https://www.{address}/?from=chat"):
        assert verse.read_code(text) == cells


def test_a_board_code_needs_its_size_and_its_own_digits():
    assert verse.read_code("01abgh00", Size(2, 4)) == (0, 2, 1024, 2048, 65536, 131072, 0, 0)
    short = {"size": "4×4", "cells": 16, "length": 8}
    assert fault_of(verse.read_code, "01abgh00") == (Cause.CODE_LENGTH, short)
    assert fault_of(verse.read_code, "i" * 16) == (Cause.CODE_CHARACTER, {"character": "i"})
