import copy
import gzip
import json
from datetime import timedelta
from io import BytesIO

import pytest
from django.utils import timezone

from duels.game.record import verifier
from duels.game.record.bundle import Invalid
from duels.game.study import bench
from duels.models import Duel
from duels.review import computing, imports, tasks
from duels.review.models import Study
from tests.duels.players import body_of
from tests.review.games import ask_jev, jev_duel, jev_scribe, resealed, saved_again

pytestmark = pytest.mark.django_db

DUEL = jev_duel(6)
ODD_VALUES = [None, True, 0.5, 1e20, 2**53 - 1, "=1\0<b>", {"round": [{}]}]
MISSING = object()


def padded():
    scribe = jev_scribe(3)
    ask_jev(scribe, note="x" * computing.LARGEST_EVENT)
    return scribe.bundle()


def upload(client, content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return client.post("/api/v1/imports", {"file": BytesIO(content)})


def get(client, imported, part):
    return client.get(f"/api/v1/imports/{imported.json()['id']}/{part}")


def test_an_import_is_marked_and_is_no_duel(client):
    imported = upload(client, gzip.compress(json.dumps(DUEL).encode()))
    html = client.get(imported.json()["url"]).text
    assert "Imported from a file" in html
    assert "og:" not in html
    assert get(client, imported, "verification").json()["head"] == DUEL["head"]
    tasks.coach_waiting()
    assert get(client, imported, "coach").json()["seats"][0]["choices"] > 0
    assert not Duel.objects.exists()


def test_a_bundle_saved_again_opens_the_same(client):
    clean, edited = upload(client, DUEL), upload(client, saved_again(DUEL))
    with_points = upload(client, json.loads(json.dumps(DUEL), parse_int=float))
    for part in ("replay", "lab?round=3", "verification"):
        assert get(client, clean, part).json() == get(client, edited, part).json()
        assert get(client, clean, part).json() == get(client, with_points, part).json()
    assert get(client, edited, "lab?round=3").json()["attempts"]


def test_an_unfinished_bundle_gets_no_coach(client):
    scribe = jev_scribe(9)
    scribe.move(0, bench.greedy_move(scribe.board(0)))
    imported = upload(client, scribe.bundle())
    tasks.coach_waiting()
    assert get(client, imported, "coach").status_code == 409
    assert not get(client, imported, "lab?seat=0&round=0").json()["candidates"][0]["lookahead"]


@pytest.mark.parametrize(
    ("content", "status", "cause"),
    [
        ("\n".join(map(json.dumps, DUEL["events"])).encode(), 422, "Download the duel's bundle"),
        (DUEL | {"events": DUEL["events"][:3] + DUEL["events"][4:]}, 422, "Event 4"),
        (b"PK\x03\x04\x14\x00", 422, "This is a zip"),
        (gzip.compress(b"PK\x03\x04\x14\x00"), 422, "This is a zip"),
        (json.dumps(DUEL).encode() * 2, 422, "goes on after"),
        (b"", 422, "not JSON"),
        (b"\x89PNG\r\n", 422, "not JSON"),
        (gzip.compress(json.dumps(DUEL).encode())[:-20], 422, "cut short"),
        (DUEL | {"note": json.loads("[" * 30 + "]" * 30)}, 422, "nested"),
        (gzip.compress(b'{"events": [' + (b" " * 2**20 + b"0,") * 65, 1), 413, "64 MB"),
        (gzip.compress(b'{"events": [' + (b'"%s",' % (b"x" * 2**17)) * 250, 1), 413, "2 million"),
        (padded(), 413, "256 KB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_opened_is_named_and_not_kept(client, content, status, cause):
    response = upload(client, content)
    assert response.status_code == status
    assert cause in response.json()["message"]
    assert not Study.objects.exists()


def test_imports_are_limited_and_forgotten(client, monkeypatch):
    monkeypatch.setattr(imports, "MOST_KEPT", 2)
    monkeypatch.setattr("arcade.base.limits.time.time", lambda: 1e9)
    *kept, refused = (upload(client, DUEL) for _ in range(11))
    assert refused.status_code == 429
    assert Study.objects.count() == 2
    Study.objects.update(created_at=timezone.now() - timedelta(days=1))
    tasks.forget_old_imports()
    assert client.get(kept[-1].json()["url"]).status_code == 404


def paths_in(value, path=()):
    """Every field, but for lists of plain values and all but the first of like siblings."""
    for key, child in value.items() if isinstance(value, dict) else ():
        yield (*path, key)
        yield from paths_in(child, (*path, key))
        if path and path[-1] in ("candidates", "answers", "probabilities", "rubrics"):
            return


def forgeries(honest):
    """Each bundle that still verifies with one field of an event changed or dropped."""
    for index, event in enumerate(honest["events"]):
        for *parents, key in paths_in({"data": event["data"], "seq": 0, "occurredAt": 0}):
            for value in [MISSING, *ODD_VALUES, "0001-01-01T00:00:00+23:59"]:
                forged = copy.deepcopy(honest)
                holder = forged["events"][index]
                for parent in parents:
                    holder = holder[parent]
                holder.pop(key)
                if value is not MISSING:
                    holder[key] = value
                try:
                    verifier.verify(forged := resealed(forged))
                except (Invalid, LookupError, TypeError):
                    continue
                yield forged


@pytest.mark.full
def test_no_forged_field_breaks_a_page_or_an_export(client, settings):
    settings.ARCADE_RATE_LIMITS = False
    scribe = jev_scribe(1, "normal")
    ask_jev(scribe, fails=True)
    ask_jev(scribe)
    scribe.move(0, bench.greedy_move(scribe.board(0)))
    tried = 0
    for tried, forged in enumerate(forgeries(scribe.bundle()), start=1):  # noqa: B007
        imported = upload(client, forged)
        for part in ("replay", "lab?round=0"):
            assert get(client, imported, part).status_code == 200
        assert body_of(get(client, imported, "export")).startswith(b"PK")
    assert tried > 200
