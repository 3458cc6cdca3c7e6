"""Changing the kinds of a table's columns without its file."""

from dataclasses import replace

from workbench.data.reading.cells import (
    as_cells,
)
from workbench.data.reading.columns import Typist, columns_named
from workbench.data.table import Table
from workbench.errors import WorkbenchError
from workbench.settings import Kind, Settings


def retype(table: Table, kinds: dict[str, Kind]) -> Table:
    named = columns_named(kinds, list(table.frame))
    if not (changes := {name: kind for name, kind in named.items() if table.kinds[name] != kind}):
        return table
    if table.images is not None:
        raise WorkbenchError("The labels of images are always categories.", setting="kinds")
    typist = Typist(Settings(kinds=changes), table.layout)
    frame = table.frame.copy(deep=False)
    for name, values in typist.convert({name: as_cells(frame[name]) for name in changes}).items():
        frame[name] = values
    outdated = [one for one in table.findings if changes.keys() & one.remedy.get("kinds", {}).keys() & {*one.columns}]
    findings = (*(one for one in table.findings if one not in outdated), *typist.findings)
    return replace(
        table, frame=frame, kinds=table.kinds | changes, findings=findings, formats=table.formats | typist.formats
    )
