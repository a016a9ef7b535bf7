"""Writes a verified duel into a folder: its tables, and the record that they come from."""

import csv
import json
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import rfc8785

from arcade.base.types import Json
from duels.game.record import chain, verifier
from duels.game.record.replay import Replay
from duels.game.study import analysis, reasons, tables

FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
TABLE_FORMATS = ("csv", "jsonl", "parquet")
FILES = [
    *(f"{name}.{suffix}" for name in tables.COLUMNS for suffix in TABLE_FORMATS),
    *("journal.jsonl", "manifest.json", "summary.json", "verification.json"),
]


def write(
    folder: Path,
    replay: Replay,
    events: Iterable[Json],
    *,
    opinion: Json | None,
    price_per_million: float,
    timings: Iterable[Json] = (),
    parquet: bool = False,
    on_progress: Callable[[float], None] = lambda share: None,
) -> None:
    """The same duel gives the same bytes, however its bundle was saved."""
    _write_json(folder / "verification.json", verifier.report(replay))
    _write_json(folder / "manifest.json", replay.manifest)
    summary = analysis.complete(analysis.summary(replay), opinion, price_per_million)
    reviews = reasons.in_words(opinion and opinion["coach"])
    _write_json(folder / "summary.json", summary | {"coach": reviews})
    with (folder / "journal.jsonl").open("wb") as journal:
        journal.writelines(chain.canonical(event) + b"\n" for event in events)
    for done, table in enumerate(tables.tables(replay, opinion, timings)):
        on_progress(done / len(tables.COLUMNS))
        _write_table(folder, table, parquet)


def _write_json(path: Path, value: Json) -> None:
    canonical = json.loads(rfc8785.dumps(value))
    path.write_text(json.dumps(canonical, indent=2) + "\n", encoding="utf-8", newline="")


def _write_table(folder: Path, table: tables.Table, parquet: bool) -> None:
    path, kept = folder / table.name, []
    with (
        path.with_suffix(".csv").open("w", encoding="utf-8", newline="") as sheet,
        path.with_suffix(".jsonl").open("w", encoding="utf-8", newline="") as lines,
    ):
        writer = csv.writer(sheet)
        writer.writerow(table.columns)
        for row in table.rows:
            record = dict(zip(table.columns, row, strict=True))
            writer.writerow(map(_for_spreadsheet, row))
            lines.write(json.dumps(record) + "\n")
            if parquet:
                kept.append(record)
    if parquet:
        _write_parquet(path.with_suffix(".parquet"), table.columns, kept)


def _for_spreadsheet(value: Any) -> Any:
    if type(value) is bool:
        return "true" if value else "false"
    if type(value) is str and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value


def _write_parquet(path: Path, columns: dict[str, type], records: list[Json]) -> None:
    import pyarrow as arrow  # An optional extra.
    from pyarrow import parquet

    types = {int: arrow.int64(), float: arrow.float64(), str: arrow.string(), bool: arrow.bool_()}
    schema = arrow.schema({name: types[kind] for name, kind in columns.items()})
    parquet.write_table(arrow.Table.from_pylist(records, schema), path)
