"""The SQLite file itself: its schema and version, and writes that survive a crash or a full disk."""

import sqlite3
import threading
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from workbench.errors import WorkbenchError
from workbench.resources import committing, user_folder, writing

SUFFIX = ".workbench"
FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"DWbk")
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE state (name TEXT PRIMARY KEY, value);
CREATE TABLE snapshots (snapshot TEXT, file TEXT, piece INTEGER, content BLOB, PRIMARY KEY (snapshot, file, piece));
CREATE TABLE splits (key TEXT PRIMARY KEY, record TEXT, arrays BLOB);
CREATE TABLE looks (split TEXT, run INTEGER);
CREATE TABLE runs (number INTEGER PRIMARY KEY AUTOINCREMENT, row TEXT, record TEXT, arrays BLOB);
CREATE TABLE studies (number INTEGER PRIMARY KEY AUTOINCREMENT, row TEXT, record TEXT, arrays BLOB);
CREATE TABLE trials (study INTEGER, key TEXT, record TEXT, arrays BLOB, PRIMARY KEY (study, key));
"""
_Result = TypeVar("_Result")


def unnamed_folder() -> Path:
    (folder := user_folder() / "unnamed").mkdir(exist_ok=True)
    return folder


def new_unnamed_path() -> Path:
    return unnamed_folder() / f"{datetime.now():%Y-%m-%d %H.%M} {uuid.uuid4().hex[:6]}{SUFFIX}"


def _connect(path: Path | None) -> sqlite3.Connection:
    address = f"{path.resolve().as_uri()}?mode=rw" if path else ":memory:"
    connection = sqlite3.connect(address, uri=True, timeout=20, isolation_level=None, check_same_thread=False)
    connection.execute("PRAGMA trusted_schema = OFF")
    return connection


class Database:
    """One connection for all threads. `path` is None while it lives only in memory."""

    def __init__(self, path: Path | None, create: bool) -> None:
        self.path, self.notice, self.is_open = path, "", True
        self._lock = threading.RLock()
        if path is None or (create and not path.exists()):
            self._connection = _connect(None)
            self._connection.executescript(_SCHEMA)
            if path:
                self.move_to(path)
            return
        if not path.is_file():
            raise WorkbenchError(f"There is no project at {path}. Train with --project to create one.")
        with self.reading():
            self._connection = _connect(path)
        try:
            self._check_format(path)
        except WorkbenchError:
            self.close()
            raise

    def _check_format(self, path: Path) -> None:
        ((application,),), ((version,),) = self.query("PRAGMA application_id"), self.query("PRAGMA user_version")
        if application != _APPLICATION_ID:
            raise WorkbenchError(f"{path.name} is not a workbench project. It was left untouched.")
        if version > FORMAT:
            raise WorkbenchError(
                f"{path.name} was saved by a newer workbench (format {version}; this one reads up to {FORMAT}). "
                "Upgrade to open it. It was left untouched."
            )
        ((pages,),), ((page_size,),) = self.query("PRAGMA page_count"), self.query("PRAGMA page_size")
        with self.reading():
            if path.stat().st_size < pages * page_size:  # SQLite pads a cut last page with zeros
                raise sqlite3.DatabaseError("it is cut short")

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Whatever goes wrong while stored bytes are turned into records is a fault of the file."""
        try:
            yield
        except WorkbenchError:
            raise
        except Exception as error:
            name, cause = self.path.name if self.path else "The project", str(error).partition("\n")[0]
            if not self.is_open:
                raise WorkbenchError(f"{name} has been closed. Open it again to go on.") from error
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_NOTADB:
                raise WorkbenchError(f"{name} is not a workbench project. It was left untouched.") from error
            raise WorkbenchError(f"{name} is damaged or can't be read ({cause}). It was left untouched.") from error

    def query(self, statement: str, *values: Any) -> list[Any]:
        with self._lock, self.reading():
            return self._connection.execute(statement, values).fetchall()

    def write(self, change: Callable[[sqlite3.Connection], _Result]) -> _Result:
        """Commit a change. If the file won't take it, the project moves to where it will, and `notice` says so."""
        with self._lock:
            try:
                with committing, self._connection:
                    self._connection.execute("BEGIN IMMEDIATE")
                    return change(self._connection)
            except sqlite3.OperationalError as error:
                if self.path is None:
                    raise
                failed, cause = self.path, error
            except sqlite3.DatabaseError:
                with self.reading():
                    raise
            with self.reading():
                self._switch(None, self._copy(_connect(None)))
            result = self.write(change)
            with suppress(WorkbenchError, OSError):
                self.move_to(new_unnamed_path())
            refuge = f"a copy at {self.path}" if self.path else "memory only"
            self.notice = f"Can't write to {failed} ({cause}). Nothing is lost: the project goes on in {refuge}."
            return result

    def move_to(self, path: Path) -> None:
        """Copy the project to `path` and go on there."""
        with self._lock:
            with writing(path) as scratch:
                try:
                    self._copy(sqlite3.connect(scratch)).close()
                except sqlite3.Error as error:
                    raise OSError(str(error)) from error
            self._switch(path, _connect(path))
            self.notice = ""

    def _copy(self, destination: sqlite3.Connection) -> sqlite3.Connection:
        try:
            self._connection.backup(destination)
        except sqlite3.Error:
            destination.close()
            raise
        return destination

    def _switch(self, path: Path | None, connection: sqlite3.Connection) -> None:
        with closing(self._connection):
            self.path, self._connection = path, connection

    def close(self) -> None:
        with self._lock:
            self.is_open = False
            self._connection.close()
