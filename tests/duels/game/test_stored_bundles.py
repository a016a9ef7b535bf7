"""Bundles that users hold must verify in every later release, so never regenerate these files."""

from pathlib import Path

from duels.game.record import bundle, verifier

FORMAT_1_HEAD = "bf077e5888acb5a443376ca470e18d550bc78b3814b540c28ef1fb3907e0761c"


def test_a_bundle_of_format_1_verifies():
    """Against the stand-in for Jev, through a failure, a pause, a retry and the switch."""
    stored = bundle.load(Path(__file__).with_name("bundle-format-1.json"))
    replay = verifier.verify(stored, FORMAT_1_HEAD)
    assert {move.source for move in replay.moves[1]} == {"jev", "engine"}
