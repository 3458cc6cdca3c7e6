"""Where the bundled files and the user's own files are, and how files are written."""

import os
import shutil
import sys
import tempfile
import threading
import traceback
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NoReturn

from platformdirs import user_data_path

from workbench.errors import WorkbenchError

_PACKAGE = Path(__file__).parent
# A wheel holds the two folders inside the package; a checkout holds them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "sample_data").is_dir() else _PACKAGE.parent
ASSETS = _ROOT / "assets"
SAMPLE_DATA = _ROOT / "sample_data"

committing = threading.RLock()  # held through a write that `leave_at_once` must let finish
_scratch_folders: set[str] = set()


def user_folder() -> Path:
    """Holds unnamed projects, preferences and the log. WORKBENCH_HOME moves it."""
    folder = Path(os.environ.get("WORKBENCH_HOME") or user_data_path("diagnostics-workbench", appauthor=False))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


@contextmanager
def writing(path: Path, inputs: Iterable[Path | str | None] = ()) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only once it is whole. `inputs` are never overwritten."""
    if path.exists() and any(given and Path(given).exists() and path.samefile(given) for given in inputs):
        raise WorkbenchError(f"{path.name} is an input of this work and would be overwritten. Choose another name.")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".workbench-") as folder:
            _scratch_folders.add(folder)
            try:
                yield (scratch := Path(folder, path.name))
                scratch.replace(path)
            finally:
                _scratch_folders.discard(folder)
    except OSError as error:
        raise WorkbenchError(f"Can't write {path}: {error.strerror or error}. Choose another place.") from error


def leave_at_once(status: int) -> NoReturn:
    """End the process whatever its threads are doing, with every project whole and no half-written file left."""
    with committing:
        for folder in list(_scratch_folders):
            shutil.rmtree(folder, ignore_errors=True)
        sys.stderr.flush()
        os._exit(status)


def log_bug(error: BaseException) -> str:
    """Write the traceback to the log, and return what to tell the user."""
    message = f"Something went wrong inside the workbench ({type(error).__name__})."
    try:
        with (log := user_folder() / "workbench.log").open("a", encoding="utf-8") as file:
            print(datetime.now().isoformat(timespec="seconds"), *traceback.format_exception(error), sep="\n", file=file)
    except OSError:
        return f"{message} {error}"
    return f"{message} The details are in {log}."
