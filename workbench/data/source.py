"""Open a file, a sample or a DataFrame, with the validation and test files that go with it."""

import difflib
import hashlib
import os
from dataclasses import replace
from pathlib import Path

import pandas as pd

from workbench.data.dataset import Source
from workbench.data.generated import generate
from workbench.data.reading import from_frame, read_table
from workbench.data.samples import SAMPLES, find_sample
from workbench.data.snapshot import fingerprint
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.resources import SAMPLE_DATA
from workbench.settings import Settings


def load_source(data: str | Path | pd.DataFrame, settings: Settings) -> Source:
    main = from_frame(data, settings) if isinstance(data, pd.DataFrame) else _open(str(data), settings)
    return with_held_out_files(Source(main, fingerprint(main)), settings)


def with_held_out_files(source: Source, settings: Settings) -> Source:
    """Reads only what `source` doesn't hold yet, since a reopened project may have outlived its files."""
    validation = _held_out(source.main, source.validation, settings, "validation_file")
    test = _held_out(source.main, source.test, settings, "test_file")
    if validation is source.validation and test is source.test:
        return source
    content = fingerprint(source.main)
    if validation or test:
        others = [fingerprint(table) if table else "" for table in (validation, test)]
        content = hashlib.sha256("/".join([content, *others]).encode()).hexdigest()
    return Source(source.main, content, validation, test)


def _open(name: str, settings: Settings) -> Table:
    if os.path.exists(path := Path(name).expanduser()):  # noqa: PTH110 - Path.exists raises on an overlong name
        return read_table(path, settings)
    if (sample := find_sample(name)) is None:
        close = difflib.get_close_matches(name, SAMPLES, n=1)
        hint = f"Did you mean the sample {close[0]}?" if close else f"The samples are {', '.join(SAMPLES)}."
        raise WorkbenchError(f"There is no file or sample named {name}. {hint}")
    if sample.generated:
        table = from_frame(generate(sample), settings, name=sample.name)
    else:
        table = read_table(SAMPLE_DATA / sample.file, settings)
    return replace(table, name=sample.name, origin=name, credit=sample.credit, known_error=sample.known_error)


def _held_out(main: Table, held: Table | None, settings: Settings, setting: str) -> Table | None:
    if not (name := getattr(settings, setting)):
        return None
    if held and held.origin == name:
        return held
    try:
        # The origin is kept as typed, to be recognised from another working folder.
        return replace(read_table(Path(name).expanduser(), settings, like=main), origin=name)
    except WorkbenchError as error:
        raise WorkbenchError(str(error), setting=setting) from error
