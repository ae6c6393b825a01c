"""Results that a build has finished but not yet folded into the meta-base's files.

Each is one line of JSON, on disk before the next is taken. Folding a line in twice changes nothing,
so a kill at any moment loses no result.
"""

import json
import os
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from metarec.metabase.store import PART_OF_FILE, MetaBase
from metarec.storage import writing_to

Record = dict[str, Any]
"""``dataset``, ``task``, ``stamp``, perhaps ``failure``, and rows for any parts of the meta-base.
"""


class Journal:
    """The journal of one meta-base folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / "journal.jsonl"

    def add(self, record: Record) -> None:
        """Put one result safely on disk."""
        with writing_to(self._path), self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")
            file.flush()
            os.fsync(file.fileno())

    def fold_into(self, base: MetaBase) -> MetaBase:
        """Save the meta-base with the journal's results in it, and empty the journal."""
        self._path.touch()
        *lines, _cut_short = self._path.read_bytes().split(b"\n")
        base = _with_records(base, [json.loads(line) for line in lines])
        base = base.save(self._folder)
        self._path.unlink()
        return base


def _with_records(base: MetaBase, records: list[Record]) -> MetaBase:
    rows: dict[str, list[Record]] = defaultdict(list)
    for record in records:
        run = {"task": record["task"], "stamp": record["stamp"], "failure": record.get("failure")}
        results = [(part, record[file]) for file, part in PART_OF_FILE.items() if file in record]
        for part, new in [("runs", [run]), *results]:
            rows[part] += [{"dataset": record["dataset"], **row} for row in new]

    # What a task stored before is void once it has run again, even if it failed this time.
    rerun = {(record["dataset"], record["task"]) for record in records}
    measured = {(row["dataset"], key) for row in rows["profiles"] for key in row}
    scores, undefined = base.scores, base.undefined
    base = replace(
        base,
        scores=scores[~scores.set_index(["dataset", "classifier"]).index.isin(rerun)],
        undefined=undefined[~undefined.set_index(["dataset", "key"]).index.isin(measured)],
    )
    return base.with_rows(**rows)
