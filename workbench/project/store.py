"""What a project holds: data snapshots, splits, runs, studies and their trials."""

import hashlib
import sqlite3
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from workbench.errors import WorkbenchError
from workbench.project import codec
from workbench.project.database import Database, new_unnamed_path, unnamed_folder
from workbench.results import Array, Run, RunRow, Study, StudyRow, TrialOutcome, UsedSplit

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset, Source

_PIECE = 2**22  # SQLite can't hold a value of over a gigabyte, and other threads wait while it takes one in
_FILES = ("main", "validation", "test")
_Record = TypeVar("_Record")


class Project:
    """Safe to share between threads. Each change is committed before its call returns."""

    def __init__(self, path: Path | None = None, *, create: bool = False) -> None:
        """Without a path, the project lives in memory."""
        self._database = Database(path, create)
        self._sources: dict[str, Source] = {}

    @classmethod
    def unnamed(cls) -> Self:
        """A new project in the user's folder, where it outlives a crash."""
        return cls(new_unnamed_path(), create=True)

    @property
    def path(self) -> Path | None:
        return self._database.path

    @property
    def is_named(self) -> bool:
        return self.path is not None and self.path.parent != unnamed_folder()

    @property
    def notice(self) -> str:
        """Says so if the project had to move because its file couldn't be written."""
        return self._database.notice

    def save_as(self, path: Path) -> None:
        if self.path and path.exists() and path.samefile(self.path):
            return
        leftover = None if self.is_named else self.path
        for source in list(self._sources.values()):
            self._store_source(source)
        self._database.move_to(path)
        if leftover:
            leftover.unlink(missing_ok=True)

    @property
    def is_open(self) -> bool:
        return self._database.is_open

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def add_dataset(self, dataset: "Dataset") -> None:
        """Keep the data, and which of its rows are about to be learned from."""
        source = dataset.source
        if self.path:
            self._sources.clear()  # only a cache, once the file has them
            self._store_source(source)
        self._sources[source.fingerprint] = source
        key = _split_key(source.fingerprint, dataset.parts)
        if not self._database.query("SELECT 1 FROM splits WHERE key = ?", key):
            values = key, *codec.encode(UsedSplit(source.fingerprint, source.main.kinds, dataset.parts))
            self._execute("INSERT OR IGNORE INTO splits VALUES (?, ?, ?)", *values)

    def _store_source(self, source: "Source") -> None:
        from workbench.data import snapshot  # pandas is slow to load, and listing runs doesn't need it

        if self._database.query("SELECT 1 FROM snapshots WHERE snapshot = ? LIMIT 1", source.fingerprint):
            return
        files = {file: memoryview(snapshot.to_bytes(table)) for file in _FILES if (table := getattr(source, file))}
        pieces = [
            (source.fingerprint, file, start // _PIECE, content[start : start + _PIECE])
            for file, content in files.items()
            for start in range(0, len(content), _PIECE)
        ]
        self._database.write(lambda db: db.executemany("INSERT OR IGNORE INTO snapshots VALUES (?, ?, ?, ?)", pieces))

    def source(self, fingerprint: str) -> "Source":
        from workbench.data import snapshot
        from workbench.data.dataset import Source

        if source := self._sources.get(fingerprint):
            return source
        tables = {}
        with self._database.reading():
            for file in _FILES:
                statement = "SELECT content FROM snapshots WHERE snapshot = ? AND file = ? ORDER BY piece"
                if pieces := self._database.query(statement, fingerprint, file):
                    tables[file] = snapshot.from_bytes(b"".join(piece for (piece,) in pieces))
            source = Source(fingerprint=fingerprint, **tables)
        self._sources = {fingerprint: source} if self.path else self._sources | {fingerprint: source}
        return source

    def splits(self) -> list[tuple[UsedSplit, int]]:
        """Every split that was ever trained on, with the looks at its test rows."""
        looks = "SELECT count(*) FROM looks WHERE split = key"
        rows = self._database.query(f"SELECT record, arrays, ({looks}) FROM splits")
        return [(self._decode(UsedSplit, text, arrays), count) for text, arrays, count in rows]

    def add_run(self, run: Run, make_current: bool = True) -> Run:
        """Store a run under the next number, or under its own if it has one, as when a deletion is undone."""
        is_look = run.number == 0 and run.final is not None and run.final.test is not None

        def insert(db: sqlite3.Connection) -> Run:
            number = db.execute("INSERT OR REPLACE INTO runs (number) VALUES (?)", [run.number or None]).lastrowid or 0
            stored = replace(run, number=number)
            _put(db, "runs", number, _run_row(stored), stored)
            if is_look:
                db.execute("INSERT INTO looks VALUES (?, ?)", (_split_key(run.snapshot, run.parts), number))
            if make_current:
                db.execute("REPLACE INTO state VALUES ('current', ?)", [number])
            return stored

        return self._database.write(insert)

    def update_run(self, number: int, **changes: Any) -> Run:
        """Change some fields of a stored run, such as its name or notes."""

        def update(db: sqlite3.Connection) -> Run:
            run = replace(self.run(number), **changes)
            _put(db, "runs", number, _run_row(run), run)
            return run

        return self._database.write(update)

    def delete_run(self, number: int) -> Run:
        run = self.run(number)
        self._execute("DELETE FROM runs WHERE number = ?", number)
        return run

    def runs(self) -> list[RunRow]:
        return [self._decode(RunRow, *row) for row in self._database.query("SELECT row FROM runs ORDER BY number")]

    def run(self, number: int | None = None) -> Run:
        """The current run unless a number is given."""
        if number is None and (number := self.current) is None:
            raise WorkbenchError("This project has no runs yet. Train one first.")
        return self._load(Run, "runs", number)

    def last_run(self) -> Run | None:
        ((number,),) = self._database.query("SELECT max(number) FROM runs")
        return number and self.run(number)

    @property
    def current(self) -> int | None:
        """The pinned run, else the one that was last trained or chosen."""
        rows = self._database.query(
            "SELECT number FROM runs LEFT JOIN state ON value = number "
            "ORDER BY name = 'pinned' DESC, name = 'current' DESC, number DESC LIMIT 1"
        )
        return rows[0][0] if rows else None

    def set_current(self, number: int) -> None:
        self._execute("REPLACE INTO state VALUES ('current', ?)", number)

    @property
    def pinned(self) -> int | None:
        rows = self._database.query("SELECT number FROM runs JOIN state ON value = number WHERE name = 'pinned'")
        return rows[0][0] if rows else None

    def pin(self, number: int | None) -> None:
        if number is not None:
            self.run(number)
        self._execute("REPLACE INTO state VALUES ('pinned', ?)", number)

    def save_study(self, study: Study) -> Study:
        def save(db: sqlite3.Connection) -> Study:
            number = db.execute("REPLACE INTO studies (number) VALUES (?)", [study.number or None]).lastrowid or 0
            stored = replace(study, number=number)
            row = StudyRow(number, study.plan.kind, study.data.name, study.status, study.summary, study.start_run)
            _put(db, "studies", number, row, stored)
            return stored

        return self._database.write(save)

    def delete_study(self, number: int) -> None:
        statements = "DELETE FROM studies WHERE number = ?", "DELETE FROM trials WHERE study = ?"
        self._database.write(lambda db: [db.execute(statement, [number]) for statement in statements])

    def studies(self) -> list[StudyRow]:
        return [self._decode(StudyRow, *row) for row in self._database.query("SELECT row FROM studies ORDER BY number")]

    def study(self, number: int) -> Study:
        return self._load(Study, "studies", number)

    def add_trial(self, study: int, outcome: TrialOutcome) -> None:
        self._execute("REPLACE INTO trials VALUES (?, ?, ?, ?)", study, outcome.trial.key, *codec.encode(outcome))

    def trial(self, study: int, key: str) -> TrialOutcome | None:
        rows = self._database.query("SELECT record, arrays FROM trials WHERE study = ? AND key = ?", study, key)
        return self._decode(TrialOutcome, *rows[0]) if rows else None

    def _execute(self, statement: str, *values: Any) -> None:
        self._database.write(lambda db: db.execute(statement, values))

    def _load(self, kind: type[_Record], table: str, number: int) -> _Record:
        if rows := self._database.query(f"SELECT record, arrays FROM {table} WHERE number = ?", str(number)):
            return self._decode(kind, *rows[0])
        known = [str(one) for (one,) in self._database.query(f"SELECT number FROM {table} ORDER BY number")]
        listed = ", ".join(known if len(known) < 12 else [*known[:3], "…", *known[-3:]]) or "none"
        raise WorkbenchError(f"There is no {kind.__name__.lower()} {number} in this project. It has: {listed}.")

    def _decode(self, kind: type[_Record], text: str, arrays: bytes = b"") -> _Record:
        with self._database.reading():
            return codec.decode(kind, text, arrays)


def _put(db: sqlite3.Connection, table: str, number: int, row: object, record: object) -> None:
    values = codec.encode(row)[0], *codec.encode(record), number
    db.execute(f"UPDATE {table} SET row = ?, record = ?, arrays = ? WHERE number = ?", values)


def _split_key(snapshot: str, parts: Array) -> str:
    return hashlib.sha256(snapshot.encode() + parts.tobytes()).hexdigest()[:24]


def _run_row(run: Run) -> RunRow:
    assessment = run.assessment
    metric = "r2" if assessment.target.task == "regression" else "accuracy"
    train = assessment.train.scores.metrics.get(metric)
    return RunRow(
        run.number,
        run.name,
        run.notes,
        run.change,
        run.data.name,
        metric,
        train.value if train else None,
        assessment.validation.scores.metrics.get(metric),
        assessment.verdict.label,
        run.seconds,
        run.created,
        is_final=run.final is not None,
    )
