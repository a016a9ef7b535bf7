"""Boards for tests: drawn by hand, or made up by Hypothesis."""

from hypothesis import strategies as st

from duels.game.rules.board import is_blocked


def grid(drawing):
    return tuple(0 if tile == "." else int(tile) for tile in drawing.split())


def any_cells(largest_power):
    tiles = st.sampled_from([0, 0, 2, 2, 4, 4, *(2**n for n in range(1, largest_power + 1))])
    return st.tuples(*[tiles] * 16).filter(any)


playable_cells = any_cells(12).filter(lambda cells: not is_blocked(cells))

# Sliding right leaves one gap, and only a 4 there can merge. Sliding down is safe.
RISKY = grid("""
    16  32  64 128
    32  64 128 256
    16 128 256 512
     4  32  64   .
""")
