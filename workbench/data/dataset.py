"""The data as a run sees it: edited, split and audited."""

import numpy as np

from workbench.data.table import Table
from workbench.results import Array, DataSummary, Part, Target, record
from workbench.settings import Settings


@record
class Source:
    """The files behind a dataset, as read. This is what a project keeps."""

    main: Table
    fingerprint: str  # of the content, whatever the files' names and dialects
    validation: Table | None = None
    test: Table | None = None

    @property
    def tables(self) -> list[Table]:
        return [table for table in (self.main, self.validation, self.test) if table]


@record
class Dataset:
    """Rows are those of the main, validation and test files in that order; rows left out are Part.UNUSED."""

    source: Source
    settings: Settings  # with the target, task, positive class and split filled in
    table: Table  # after the edits, derived features included
    features: tuple[str, ...]  # empty for images
    target: Target
    y: Array  # int32 class indices (-1 where unusable), or float64 values (NaN)
    parts: Array  # int8, a Part for each row
    split_key: str  # equal for datasets that share their source, target values, and validation and test rows
    summary: DataSummary
    groups: Array | None = None  # an int code for each row
    times: Array | None = None  # a sortable number for each row

    def rows(self, *parts: Part) -> Array:
        return np.flatnonzero(np.isin(self.parts, parts))


@record
class Fold:
    label: str  # unique among the folds of a study, such as "fold 2"
    train: Array
    score: Array
