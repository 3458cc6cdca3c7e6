"""Noticing that a project's source file has changed."""

from pathlib import Path

import numpy as np

from workbench.data.dataset import Source
from workbench.data.source import load_source
from workbench.experiments.final import matching_rows
from workbench.settings import Settings
from workbench.wording import counted, listed


def newer_version(source: Source, settings: Settings) -> Source | None:
    """The source's files as they are now, if they are still there and hold something else."""
    if not source.main.origin or not Path(source.main.origin).exists():
        return None
    current = load_source(source.main.origin, settings)
    return None if current.fingerprint == source.fingerprint else current


def what_differs(old: Source, new: Source) -> list[str]:
    before, after = old.main.kinds, new.main.kinds
    columns = {
        "New columns": [name for name in after if name not in before],
        "Columns gone": [name for name in before if name not in after],
        "Columns of another kind": [name for name in after if before.get(name, after[name]) != after[name]],
    }
    matches = matching_rows(new, old)
    kept = int(np.count_nonzero(matches >= 0))
    gone = sum(len(table.frame) for table in old.tables) - kept
    rows = f"{counted(kept)} unchanged, {len(matches) - kept:,} new or edited, and {gone:,} gone or edited."
    return [rows, *(f"{words}: {listed(names, 8)}." for words, names in columns.items() if names)]
