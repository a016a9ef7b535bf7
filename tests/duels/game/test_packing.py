import json
import lzma
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

import pytest
import rfc8785
from hypothesis import example, given
from hypothesis import strategies as st

from duels.game.record import chain, verifier
from duels.game.record.packing import Packed, hash_in, pack
from duels.game.study import analysis
from tests.review.games import jev_duel, resealed

FIXTURE = Path(__file__).with_name("packed-format-1.xz")
SCALARS = st.none() | st.booleans() | st.text() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    SCALARS | st.integers(1 - 2**53, 2**53 - 1) | st.sampled_from([2.0, -0.0, 1e-5, '"a":?%s']),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.just("seat"), inner),
    max_leaves=12,
)


def lines_of(bundle):
    return [json.dumps(event, separators=(",", ":")) for event in bundle["events"]]


DUEL = jev_duel(12)
LINES = lines_of(DUEL)
SPACED = [*LINES[:3], json.dumps(DUEL["events"][3]), *LINES[4:]]


def test_format_1_unpacks_as_it_always_has():
    lines = list(Packed(FIXTURE.read_bytes()))
    assert sha256("\n".join(lines).encode()).hexdigest() == (
        "e119a91467a7df4c9c4e7321a217c80d71b2b4532b26cf1e4c3da0a4270e92d4"
    )


def test_unpacking_loads_no_rule_search_or_policy():
    script = "import sys, duels.game.record.packing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    ours = {name for name in loaded if name.startswith("duels.game.")}
    assert ours == {f"duels.game.record{part}" for part in ("", ".chain", ".packing")}


def test_hashes_are_derived_and_not_stored():
    text = lzma.decompress(pack(LINES)).decode()
    assert not any(event["hash"] in text for event in DUEL["events"])


@given(st.lists(st.dictionaries(st.text(), VALUES, max_size=3), max_size=6))
def test_any_data_comes_back_exactly(extras):
    bundle = json.loads(json.dumps(DUEL))
    for event, extra in zip(bundle["events"][1:], extras, strict=False):
        event["data"] |= {"extra": extra}
    lines = lines_of(resealed(bundle))
    packed = pack(lines)
    assert list(Packed(packed)) == lines
    assert b"@verbatim" not in lzma.decompress(packed)


@given(st.integers(0, len(LINES) - 1), st.integers(0, 500), st.integers(0, 500), st.text())
@example(0, 0, 10**6, "\ud800\n")
@example(2, 0, 10**6, "12")
def test_a_line_that_cannot_be_derived_is_kept_as_it_is(number, start, length, text):
    lines = LINES.copy()
    lines[number] = lines[number][:start] + text + lines[number][start + length :]
    assert list(Packed(pack(lines))) == lines


@pytest.mark.parametrize("lines", [LINES, SPACED], ids=["regular", "with a verbatim line"])
def test_the_quick_ways_in_agree_with_the_lines(lines):
    packed = Packed(pack(lines))
    for after in (1, 2, 3, 4, len(lines) - 1):
        assert packed.page(after, hash_in(lines[after - 1]), 5) == lines[after : after + 5]
    replay = verifier.verify(DUEL)
    story = {"summary": analysis.summary(replay), "timeline": analysis.timeline(replay)}
    assert json.dumps(analysis.timeline_with(story, packed.moves())) == json.dumps(
        story["timeline"]
    )
    asked = [e for e in DUEL["events"] if e["type"] == "jev_attempt" and e["data"]["round"] == 1]
    found = packed.events("jev_attempt", 1, 1)
    assert [(e["seq"], e["data"]) for e in found] == [(e["seq"], e["data"]) for e in asked] != []


def test_a_later_format_is_refused_by_name():
    later = lzma.decompress(pack(LINES)).replace(b'"version":1', b'"version":2')
    with pytest.raises(ValueError, match="later release"):
        list(Packed(lzma.compress(later)))


@given(VALUES)
@example([1e15, 1e16, 1e21, 1e-4, 1e-7, 123456789012345.6, -0.0, "\x7f\x1f", ":2.0,"])
@example({"\U0001f600": 1, "\uffff": 2})
def test_the_quick_canonical_form_is_rfc_8785(value):
    assert chain.canonical({"value": value}) == rfc8785.dumps({"value": value})


@pytest.mark.parametrize("value", [2**53, -(2**53), float("nan"), "\ud800"])
def test_what_has_no_canonical_form_is_refused(value):
    with pytest.raises(ValueError):  # noqa: PT011
        chain.digest({"value": value})
