import csv
import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from pyarrow import parquet

from duels.game.study import tables
from tests.review.games import ask_jev, jev_duel, jev_scribe, saved_again
from tests.site import ROOT


@pytest.fixture(scope="module")
def duel():
    return jev_duel(12)


@pytest.fixture
def export(tmp_path):
    def run(content, *options, folder="out"):
        file = tmp_path / "bundle.json"
        file.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        call_command("export", file, tmp_path / folder, *options, stdout=StringIO())
        return tmp_path / folder

    return run


def lines(folder, name):
    return [json.loads(line) for line in (folder / f"{name}.jsonl").read_text().splitlines()]


def sheet(folder, name):
    with (folder / f"{name}.csv").open(newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def test_the_tables_tell_the_journals_story(export, duel):
    folder = export(duel)
    recorded = [event["data"] for event in duel["events"] if event["type"] == "move_made"]
    told = ("seat", "round", "direction", "source", "score")
    assert [[move[name] for name in told] for move in lines(folder, "moves")] == sorted(
        [move[name] for name in told] for move in recorded
    )
    assert lines(folder, "journal") == duel["events"]
    assert len(lines(folder, "cells")) == 2 * 13 * 16
    assert [cell["value"] for cell in lines(folder, "cells")[:16]] == duel["events"][0]["data"][
        "cells"
    ]

    answers, jevs = lines(folder, "answers"), [c for c in lines(folder, "candidates") if c["seat"]]
    for candidate in jevs:
        key = candidate["round"], candidate["direction"]
        own = [answer for answer in answers if (answer["round"], answer["direction"]) == key]
        merit = sum(answer["weight"] * answer["score"] / 4 for answer in own)
        assert candidate["utility"] == pytest.approx(merit - 2 * candidate["block_probability"])
        best = max(rival["utility"] for rival in jevs if rival["round"] == candidate["round"])
        assert candidate["utility"] == best or not candidate["chosen"]
    assert sum(candidate["chosen"] for candidate in jevs) == 12


def test_every_format_holds_the_same_rows(export, duel):
    folder = export(duel, "--parquet")
    for name, columns in tables.COLUMNS.items():
        rows = lines(folder, name)
        assert parquet.read_table(folder / f"{name}.parquet").to_pylist() == rows
        for row, as_text in zip(rows, sheet(folder, name), strict=True):
            for column, kind in columns.items():
                assert row[column] is None or type(row[column]) is kind, column
                spelt = row[column] if kind is str else json.dumps(row[column])
                assert as_text[column] == ("" if row[column] is None else spelt)


def test_a_bundle_saved_again_gives_the_same_files_and_report(export, duel, tmp_path):
    def run(content, name):
        files = {path.name: path.read_bytes() for path in export(content, folder=name).iterdir()}
        call_command("verify", tmp_path / "bundle.json", "--json", stdout=(said := StringIO()))
        return files, said.getvalue()

    assert run(duel, "clean") == run(saved_again(duel), "edited")


@pytest.mark.parametrize("formula", ["=1+1", "+1", "-1", "@SUM(A1)", "  =1", "\t=1", "\r\n=1"])
def test_text_that_a_spreadsheet_would_run_stays_text(export, formula):
    scribe = jev_scribe(5)
    ask_jev(scribe, fails=True, error=formula, requestId=formula, rejected=formula)
    [row] = sheet(export(scribe.bundle()), "requests")
    for column in ("error", "request_id", "rejected"):
        assert row[column][0] in "'\ufffd"
        assert row[column].endswith(formula.strip())


def test_a_journal_is_told_from_a_bundle(export, duel, tmp_path):
    with pytest.raises(CommandError, match="Download the duel's bundle"):
        export("\n".join(map(json.dumps, duel["events"])).encode())
    assert not (tmp_path / "out").exists()


def test_only_the_same_export_is_written_over(export, duel):
    summary = (export(duel) / "summary.json").read_bytes()
    folder = export(duel)
    with pytest.raises(CommandError, match="another folder"):
        export(jev_duel(2))
    assert (folder / "summary.json").read_bytes() == summary
    with pytest.raises(CommandError, match="Cannot write"):
        export(duel, folder="bundle.json")


def test_the_docs_define_every_column_and_measure(export, duel):
    manual = (ROOT / "docs/exports.md").read_text()
    summary = json.loads((export(duel) / "summary.json").read_text())
    names = {*summary, *summary["seats"][0], *summary["jev"], *summary["coach"][0]}
    names = names.union(*tables.COLUMNS.values())
    assert [name for name in names if f"`{name}`" not in manual] == []


def test_the_chain_checker_in_the_docs_works(duel):
    example = (ROOT / "docs/journal.md").read_text().split("```python")[1].split("```")[0]
    exec(example, scope := {})
    assert scope["check_chain"](duel) == duel["head"]
    forged = json.loads(json.dumps(duel))
    forged["events"][3]["occurredAt"] = "2020-01-01T00:00:00.000Z"
    with pytest.raises(AssertionError):
        scope["check_chain"](forged)
