"""Join separate validation and test files to the main table, and check that they fit it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.columns import as_labels
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.results import Array, Finding, Part, Target
from workbench.settings import Settings
from workbench.wording import counted, listed

_SETTINGS = {Part.VALIDATION: "validation_file", Part.TEST: "test_file"}


def joined(files: dict[Part, Table]) -> tuple[Table, Array]:
    """All rows under the main table's columns, and the part that each row comes with."""
    main, tables = files[Part.TRAIN], list(files.values())
    parts = np.repeat(list(files), [len(table.frame) for table in tables]).astype(np.int8)
    if main.official_test is not None:
        parts[np.flatnonzero(main.official_test)] = Part.UNUSED if Part.TEST in files else Part.TEST
    if len(files) == 1:
        return main, parts
    for part, table in files.items():
        if _holds(table) != _holds(main):
            message = f"{table.name} holds {_holds(table)}, but {main.name} holds {_holds(main)}."
            raise WorkbenchError(message, setting=_SETTINGS[part])
    frame = pd.DataFrame({name: _joined_column(name, files) for name in main.kinds})
    images = None if main.images is None else np.concatenate([t.images for t in tables if t.images is not None])
    official = None if main.official_test is None else np.pad(main.official_test, (0, len(frame) - len(main.frame)))
    others = [replace(one, message=f"{t.name}: {one.message}") for t in tables[1:] for one in t.findings]
    return replace(main, frame=frame, images=images, official_test=official, findings=(*main.findings, *others)), parts


def _holds(table: Table) -> str:
    return "a table" if table.images is None else f"pictures of {' × '.join(map(str, table.images.shape[1:]))}"


def _joined_column(name: str, files: dict[Part, Table]) -> pd.Series:
    own = files[Part.TRAIN].frame[name]
    pieces = [t.frame[name] if name in t.kinds else own[:0].reindex(t.frame.index) for t in files.values()]
    if any(piece.dtype == "category" for piece in pieces):
        labels = [as_labels(piece) for piece in pieces]
        return pd.Series(
            pd.api.types.union_categoricals([one.set_categories(one.categories.astype(str)) for one in labels])
        )
    return pd.concat(pieces, ignore_index=True)


def require_columns(files: dict[Part, Table], names: Sequence[str]) -> None:
    for part, table in files.items():
        if absent := [name for name in names if name in files[Part.TRAIN].kinds and name not in table.kinds]:
            message = f"{table.name} lacks {listed(absent)}, which {files[Part.TRAIN].name} has and this run needs."
            raise WorkbenchError(message, setting=_SETTINGS[part])


def unknown_labels(
    files: dict[Part, Table], table: Table, given: Array, y: Array, target: Target, settings: Settings
) -> Iterator[Finding]:
    """Labels that the training file never has. Where they fill most of a file, no score on it would mean anything."""
    labels = as_labels(table.frame[target.name]) if target.classes else None
    for part, setting in _SETTINGS.items():
        if part in files and not (given == part).any():
            raise WorkbenchError(f"No row of {files[part].name} has a target and is kept.", setting=setting)
        if labels is None or not (strange := (given == part) & (y < 0)).any():
            continue
        unknown = labels[strange].unique().tolist()
        mapping = likely_classes(unknown, target, settings)
        remedy: dict[str, object] = {"relabel": settings.relabel | mapping} if mapping else {}
        message = (
            f"{counted(strange.sum())} of {files.get(part, table).name} have labels that training never has:"
            f" {listed(map(repr, unknown))}, against {listed(map(repr, target.classes))}."
        )
        if strange.sum() > (given == part).sum() / 2:
            pairs = listed(f"{old!r} as {new!r}" for old, new in mapping.items()) or "them to match"
            raise WorkbenchError(f"{message} Relabel {pairs}.", setting="relabel", remedy=remedy)
        label = "Match the labels" if mapping else ""
        yield Finding("unknown_labels", f"{message} They are left out.", "warning", (target.name,), label, remedy)


def likely_classes(unknown: list[str], target: Target, settings: Settings) -> dict[str, str]:
    """The class that each label surely means, for those that are only written another way."""
    meant = defaultdict(set)
    for label, name in (*settings.relabel.items(), *zip(target.classes, target.classes, strict=True)):
        meant[_bare(label)].add(name)
    return {label: min(names) for label in unknown if len(names := meant[_bare(label)]) == 1}


def _bare(label: str) -> str:
    """Without case, spaces, quotes or closing punctuation. Signs stay, since <=50K is not >50K."""
    return re.sub(r"""[\s_'"]+|\.0+$|[.,;:!]+$""", "", label).casefold()
