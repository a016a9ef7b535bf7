import copy
import json
import subprocess
import sys
from datetime import timedelta

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from duels.game.record import bundle as bundles
from duels.game.record import chain
from duels.game.record.bundle import Invalid
from duels.game.record.verifier import verify
from duels.models import today
from tests.duels.players import Browser, person, run_machine
from tests.site import ROOT

pytestmark = [pytest.mark.django_db, pytest.mark.once]
many_examples = hypothesis_settings(
    max_examples=100, suppress_health_check=[HealthCheck.function_scoped_fixture]
)


@pytest.fixture
def ada(jev):
    browser = Browser(person())
    browser.start("jev", level="normal", moves=256)
    browser.move(6)
    run_machine(browser.duel["id"])
    return browser


@pytest.fixture
def bundle(ada):
    ada.post("resign")
    return ada.bundle()


def mend(bundle):
    """Do what a forger would: renumber, relink and rehash every event."""
    head, last_of_seat = chain.NO_HASH, {}
    for seq, event in enumerate(bundle["events"], start=1):
        seat = event["data"].get("seat")
        parent = (seq - 1 or None) if seat is None else last_of_seat.get(repr(seat), 1)
        last_of_seat[repr(seat)] = seq
        del event["hash"]
        event.update(seq=seq, parentSeq=parent, prevHash=head)
        head = event["hash"] = chain.digest(event)
    bundle["head"] = head
    return bundle


def find(bundle, type_, **data):
    matches = (e for e in bundle["events"] if e["type"] == type_)
    return next(event for event in matches if data.items() <= event["data"].items())


def refusal(bundle, head=None):
    with pytest.raises(Invalid) as caught:
        verify(bundle, head)
    return caught.value


def test_mending_an_honest_bundle_changes_nothing(bundle):
    assert mend(copy.deepcopy(bundle)) == bundle


def test_any_dropped_swapped_or_altered_event_is_named(bundle):
    events = bundle["events"]
    for index, event in enumerate(events):
        before, after = events[:index], events[index + 1 :]
        altered = event | {"occurredAt": "2020-01-01T00:00:00.000Z"}
        assert refusal(bundle | {"events": before + after}).seq == index + 1
        assert refusal(bundle | {"events": [*before, altered, *after]}).seq == index + 1
        if after:
            swapped = [*before, after[0], event, *after[1:]]
            assert refusal(bundle | {"events": swapped}).seq == index + 1


@pytest.mark.parametrize(
    ("seat", "change", "cause"),
    [
        (0, lambda move: move.update(score=move["score"] + 4), "score should be"),
        (0, lambda move: move["spawn"].update(value=6 - move["spawn"]["value"]), "spawn should be"),
        (0, lambda move: move["spawn"].update(cell=move["spawn"]["cell"] ^ 1), "spawn should be"),
        (0, lambda move: move.update(source="jev"), "source should be"),
        (0, lambda move: move.update(round=9), "was in round"),
        (0, lambda move: move.update(bonus=1), "do not belong"),
        (1, lambda move: move.update(source="forced"), "source should be"),
        (1, lambda move: move.update(source="engine"), "source should be"),
        (1, lambda m: m.update(direction="up" if m["direction"] != "up" else "left"), "choose"),
    ],
)
def test_a_forged_move_is_refused_though_every_hash_is_mended(bundle, seat, change, cause):
    event = find(bundle, "move_made", seat=seat, source=["person", "jev"][seat])
    change(event["data"])
    error = refusal(mend(bundle))
    assert error.seq == event["seq"]
    assert cause in str(error)


def test_forged_answers_must_still_give_the_move(bundle):
    attempt = find(bundle, "jev_attempt")
    played = bundle["events"][attempt["seq"]]["data"]["direction"]
    for name, answer in attempt["data"]["response"]["answers"].items():
        grade = 0 if name.startswith(played.upper()) else 4
        answer.update(score=grade, probabilities={str(n): int(n == grade) for n in range(5)})
    assert "recorded answers choose" in str(refusal(mend(bundle)))


@pytest.mark.parametrize(
    ("forge", "cause"),
    [
        (lambda b: b["events"].remove(find(b, "jev_attempt")), "no recorded answer"),
        (
            lambda b: find(b, "jev_attempt")["data"]["state"].update(remainingMoves=1),
            "another board",
        ),
        (lambda b: find(b, "jev_attempt")["data"]["response"].update(model="x"), "pinned model"),
        (lambda b: b["events"].remove(find(b, "move_made", seat=0, round=2)), "was in round"),
        (lambda b: b["events"].remove(find(b, "seat_resigned")), "still playing"),
        (lambda b: find(b, "duel_ended")["data"].update(winner=0), "winner should be"),
        (lambda b: b["events"].pop(), "stops before its end"),
        (lambda b: b["events"][0]["data"]["manifest"].update(ranked=False), "commitment"),
        (lambda b: b["manifest"].update(level="jev"), "another manifest"),
        (lambda b: b.update(seed="0" * 64), "commitment"),
        (lambda b: b.update(seed=None), "withholds its seed"),
    ],
)
def test_other_forgeries_with_mended_hashes(bundle, forge, cause):
    forge(bundle)
    assert cause in str(refusal(mend(bundle)))


def test_a_consistent_rewrite_shows_only_against_a_trusted_head(bundle):
    head = bundle["head"]
    assert verify(bundle, f" {head.upper()}\n").head == head
    find(bundle, "jev_attempt")["data"]["latencyMs"] += 1
    assert verify(mend(bundle)).head != head
    assert "trusted head" in str(refusal(bundle, head))
    assert "trusted head" in str(refusal(bundle, bundle["events"][0]["hash"]))


def test_an_unfinished_duel_is_checked_move_by_move_without_its_seed(ada):
    bundle = ada.bundle()
    assert bundle["seed"] is None
    assert [len(moves) for moves in verify(bundle).moves] == [6, 6]
    find(bundle, "move_made", seat=0, round=5)["data"]["score"] += 4
    assert "score should be" in str(refusal(mend(bundle)))


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-9, 99) | st.floats(-9, 9) | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=2), inner, max_size=2)
    ),
    max_leaves=3,
)


@many_examples
@given(data=st.data())
def test_no_value_anywhere_crashes_the_verifier_or_changes_the_result(bundle, data):
    forged = copy.deepcopy(bundle)
    place = forged["events"][data.draw(st.integers(0, 20))]["data"]
    while True:
        keys = sorted(place) if isinstance(place, dict) else range(len(place))
        key = list(keys)[data.draw(st.integers(0, 99)) % len(keys)]
        if not (isinstance(place[key], dict | list) and place[key] and data.draw(st.booleans())):
            break
        place = place[key]
    place[key] = data.draw(json_values)
    try:
        replay = verify(mend(forged))
    except Invalid:
        return
    assert replay.match.ending() == find(bundle, "duel_ended")["data"]


def run_verify(folder, content, *options):
    path = folder / "duel.json"
    if content is not None:
        path.write_bytes(content)
    command = [sys.executable, ROOT / "manage.py", "verify", path, *options]
    return subprocess.run(command, cwd=folder, env={}, capture_output=True, text=True)


def test_the_command_needs_no_database_and_takes_a_resaved_file(bundle, tmp_path):
    resaved = json.dumps(bundle, indent=2, sort_keys=True).replace("\n", "\r\n")
    done = run_verify(tmp_path, resaved.encode("utf-8-sig"), "--json", "--head", bundle["head"])
    assert (done.returncode, json.loads(done.stdout)["head"]) == (0, bundle["head"])
    assert [path.name for path in tmp_path.iterdir()] == ["duel.json"]

    del bundle["events"][4]
    done = run_verify(tmp_path, json.dumps(bundle).encode())
    assert (done.returncode, done.stdout) == (
        1,
        "Not verified. Event 5: it is missing, or out of order.\n",
    )


def test_the_command_runs_nothing_that_lies_beside_the_file(bundle, tmp_path):
    for name in ("solo", "rfc8785", "tqdm"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('A stray file was imported.')")
    assert run_verify(tmp_path, json.dumps(bundle).encode()).returncode == 0


def test_a_bad_file_gets_one_clear_line(bundle, tmp_path):
    journal = "\n".join(map(json.dumps, bundle["events"])).encode()
    cases = [
        (None, "Cannot read"),
        (b"\x89PNG\xff\xfe\x80", "not JSON"),
        (json.dumps(bundle).encode()[:5000], "cut short"),
        (b"[" * 100_000, "nested"),
        (journal, "Download the duel's bundle"),
        (bytes(bundles.LARGEST_BYTES + 1), "128 MB"),
    ]
    for content, cause in cases:
        done = run_verify(tmp_path, content)
        [line] = (done.stdout + done.stderr).splitlines()
        assert done.returncode == 1
        assert cause in line


def test_the_command_reports_on_a_duel_of_one_seat(tmp_path):
    ada = Browser()
    ada.start(daily=str(today() - timedelta(days=1)))
    ada.move(5)
    ada.post("resign")
    done = run_verify(tmp_path, json.dumps(ada.bundle()).encode())
    assert f"resigned, {ada.duel['you']['score']}.\n" in done.stdout, done.stderr
