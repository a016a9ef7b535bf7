"""Small files that would be huge once parsed, opened under caps on memory and processor time."""

import gzip
import json
import re
import resource
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from duels.game.record import bundle, verifier
from tests.duels.processes import children_of
from tests.review.games import jev_duel
from tests.site import ROOT

MB = 2**20


def swollen(megabytes):
    """By name: a file's text, and what it is refused for."""
    size, emoji = megabytes * MB, "😀".encode()
    yield "one string", b'{"seed": "%s%s"}' % (emoji, b"x" * size), "in one event or field"
    yield "bare lists", b"[" + b"[]," * (size // 3) + b"[]]", "not a Tile Arcade bundle"
    yield "one event", b'{"events": [[' + b"[]," * (size // 3), "in one event or field"
    wide = b'"%s%s",' % (emoji, b"x" * (MB // 8))
    yield "wide strings", b'{"events": [' + wide * (8 * megabytes), "million values"
    yield "many events", b'{"events": [' + b"[]," * (size // 3), "110,000 events"


def cap(pid, megabytes, seconds):
    resource.prlimit(pid, resource.RLIMIT_DATA, (megabytes * MB,) * 2)
    resource.prlimit(pid, resource.RLIMIT_CPU, (seconds,) * 2)


def megabytes_of(pid, measure):
    status = Path(f"/proc/{pid}/status").read_text()
    return int(re.search(rf"{measure}:\s*(\d+)", status)[1]) // 1024


def test_verify_refuses_them_in_a_line(tmp_path):
    for name, text, cause in swollen(126):
        (file := tmp_path / "duel.json").write_bytes(text)
        done = subprocess.run(
            [sys.executable, ROOT / "manage.py", "verify", file],
            env={"OPENBLAS_NUM_THREADS": "1"},
            cwd=tmp_path,
            preexec_fn=lambda: cap(0, 400, 20),
            capture_output=True,
            text=True,
        )
        assert (done.returncode, done.stderr, cause in done.stdout) == (1, "", True), name
    file.unlink()


@pytest.mark.once
def test_the_site_refuses_them_and_serves_a_program_that_simply_waits(site):
    http = httpx.Client(base_url=site.url, timeout=120)
    http.get("/replays/open")
    http.headers["X-CSRFToken"] = http.cookies["csrftoken"]
    imported = http.post("/api/v1/imports", files={"file": json.dumps(jev_duel(3)).encode()})
    assert imported.status_code == 201
    record = f"/api/v1/imports/{imported.json()['id']}"
    assert http.get(f"{record}/verification").json()["ok"]
    assert http.get(f"{record}/export").content.startswith(b"PK")

    pids = [process.pid for process in site.processes.values()]
    pids += [child for pid in pids for child in children_of(pid)]
    peaks = [megabytes_of(pid, "VmHWM") for pid in pids]
    for pid in pids:
        cap(pid, megabytes_of(pid, "VmData") + 400, 120)
    for name, text, cause in swollen(63):
        refused = http.post("/api/v1/imports", files={"file": gzip.compress(text, 1)})
        assert cause in refused.json()["message"], name
    assert all(
        megabytes_of(pid, "VmHWM") < peak + 100 for pid, peak in zip(pids, peaks, strict=True)
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_gzipped_bundle_loads_in_any_unicode(tmp_path, encoding):
    duel = jev_duel(2) | {"note": "😀é" * 50_000}  # Some of these straddle two reads.
    file = tmp_path / "duel.json.gz"
    file.write_bytes(gzip.compress(json.dumps(duel, ensure_ascii=False).encode(encoding)))
    assert verifier.verify(bundle.load(file)).head == duel["head"]
