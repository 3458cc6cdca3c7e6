"""A model's output over a grid of one or two columns: the decision surface, or the fitted curve."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.edits import with_derived, with_powers
from workbench.errors import WorkbenchError
from workbench.experiments.fitting import at_most, model_output
from workbench.results import Member, Part, Surface

_SIDES = {1: 200, 2: 64}
_MOST_POINTS = 1500
_MARGIN = 0.06


def own_columns(dataset: Dataset) -> list[str]:
    """The file's own columns that reach the network, as they are or through a derived feature."""
    own = list(dataset.table.frame.columns[: len(dataset.source.main.kinds)])
    derived_from = " ".join(dataset.settings.derive)
    return [name for name in own if name in dataset.features or (name != dataset.target.name and name in derived_from)]


def surface_columns(dataset: Dataset) -> list[str]:
    return [name for name in own_columns(dataset) if dataset.table.kinds[name] == "number"]


@lru_cache(maxsize=1)
def natural_grid(dataset: Dataset) -> "Grid | None":
    """The grid that shows the whole model, if the data has only one or two inputs and they are numbers."""
    columns = own_columns(dataset)
    return Grid(dataset, tuple(columns)) if len(columns) in _SIDES and columns == surface_columns(dataset) else None


class Grid:
    def __init__(self, dataset: Dataset, columns: tuple[str, ...]) -> None:
        if (
            len(set(columns)) != len(columns)
            or len(columns) not in _SIDES
            or set(columns) - set(surface_columns(dataset))
        ):
            raise WorkbenchError("A surface needs one or two different number columns that the network uses.")
        self._target, frame = dataset.target, dataset.table.frame
        shown = at_most(dataset.rows(Part.TRAIN, Part.VALIDATION), _MOST_POINTS)
        points = frame[list(columns)].iloc[shown].to_numpy(np.float64)
        known = ~np.isnan(points).any(axis=1)
        shown, points = shown[known], points[known]
        axes = tuple(_axis(values, _SIDES[len(columns)]) for values in points.T)
        varied = {name: values.ravel() for name, values in zip(columns, np.meshgrid(*axes), strict=True)}

        own = frame.iloc[at_most(dataset.rows(Part.TRAIN), 5000), : len(dataset.source.main.kinds)]
        typical = pd.DataFrame({name: _typical(column) for name, column in own.items()})
        grid = typical.iloc[np.zeros(_SIDES[len(columns)] ** len(columns), int)].reset_index(drop=True).assign(**varied)
        table = replace(dataset.table, frame=grid, kinds={name: dataset.table.kinds[name] for name in grid})
        self._table = with_powers(with_derived(table, dataset.settings), dataset.settings, dataset.features)
        is_slice = len(own_columns(dataset)) > len(columns)
        self._blank = Surface(
            columns, axes, np.empty(0), points, dataset.y[shown], dataset.parts[shown] == Part.VALIDATION, is_slice
        )

    def surface(self, members: Sequence[Member]) -> Surface:
        output = model_output(members, self._target, self._table, np.arange(len(self._table.frame)))
        sides = [len(axis) for axis in self._blank.axes]
        return replace(self._blank, output=np.nan_to_num(output).reshape(*sides, *output.shape[1:]))


def _axis(values: np.ndarray, count: int) -> np.ndarray:
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    margin = _MARGIN * (high - low) or 1
    return np.linspace(low - margin, high + margin, count)


def _typical(column: pd.Series) -> pd.Series:
    """One value, in a column of the same type: the median, or the commonest level."""
    values = column.mode() if isinstance(column.dtype, pd.CategoricalDtype) else column.dropna().sort_values()
    return (values.iloc[[len(values) // 2]] if len(values) else column.iloc[:1]).reset_index(drop=True)
