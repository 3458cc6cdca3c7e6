"""Which columns a model leans on, and where in the data it is weakest. Both use validation rows."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from workbench.data.dataset import Dataset
from workbench.data.encode import encode, input_spans
from workbench.diagnosis.decision import decide
from workbench.diagnosis.intervals import Clusters, paired_gain
from workbench.diagnosis.losses import row_errors
from workbench.experiments.fitting import at_most
from workbench.experiments.surface import own_columns
from workbench.results import Array, Assessment, Estimate, Explanation, Member, Segment
from workbench.training.layout import Layout

_MOST_ROWS, _FEWEST_ROWS, _MOST_COLUMNS = 2000, 200, 60
_MOST_COST = 3e9  # multiplications for all the shuffles
_SEGMENT_ROWS, _SMALLEST_SEGMENT, _MOST_SEGMENTS = 20_000, 15, 6
_SEGMENT_REACH = 3.0  # standard errors; many segments are tried, so chance alone reaches 2


def explain(dataset: Dataset, members: Sequence[Member], assessment: Assessment) -> Explanation | None:
    if not dataset.features or assessment.verdict.label == "diverged":
        return None
    importance = _importance(dataset, members, assessment)
    columns = (
        [name for name in importance if name in own_columns(dataset)]
        if len(importance) == _MOST_COLUMNS
        else own_columns(dataset)
    )
    return Explanation(importance, _weak_segments(dataset, columns[:_MOST_COLUMNS], assessment))


def _importance(dataset: Dataset, members: Sequence[Member], assessment: Assessment) -> dict[str, Estimate]:
    """The rise in error when one column's values are shuffled among the rows."""
    from workbench.training.inference import predict

    target, measure, predictions = dataset.target, assessment.verdict.measure, assessment.validation.predictions
    layouts = [Layout.of(member.settings, member.encoding, target) for member in members]
    spans = [input_spans(member.encoding) for member in members]
    # Of very many columns, those with the heaviest first-layer weights are tried.
    pull = np.abs(layouts[0].kernels(members[0].weights)[0]).sum(axis=1)
    columns = sorted(spans[0], key=lambda name: -pull[spans[0][name]].max(initial=0))[:_MOST_COLUMNS]
    affordable = _MOST_COST / (len(columns) * sum(layout.row_cost for layout in layouts))
    sample = at_most(np.arange(len(predictions.rows)), int(np.clip(affordable, _FEWEST_ROWS, _MOST_ROWS)))
    shuffled = np.random.default_rng(0).permutation(len(sample))
    inputs = [encode(member.encoding, dataset.table, predictions.rows[sample]) for member in members]
    actual = predictions.actual[sample]
    clusters = Clusters(len(sample), None if predictions.groups is None else predictions.groups[sample])

    def errors(column: str | None) -> Array:
        outputs = []
        for member, x, span in zip(members, inputs, spans, strict=True):
            if column in span:
                x = x.copy()
                x[:, span[column]] = x[shuffled, span[column]]
            outputs.append(predict(member, target, x))
        return row_errors(measure, target, assessment.decision, actual, np.nan_to_num(np.mean(outputs, axis=0)))

    intact = errors(None)
    rises = {name: paired_gain(clusters, measure, actual, errors(name), intact) for name in columns}
    return dict(sorted(rises.items(), key=lambda item: -item[1].value))


def _weak_segments(dataset: Dataset, columns: list[str], assessment: Assessment) -> tuple[Segment, ...]:
    target, predictions = dataset.target, assessment.validation.predictions
    sample = at_most(np.arange(len(predictions.rows)), _SEGMENT_ROWS)
    actual, output = predictions.actual[sample], predictions.output[sample]
    errors = (
        1.0 * (decide(target, assessment.decision, output) != actual) if target.classes else np.abs(output - actual)
    )
    overall, spread = float(errors.mean()), errors.std()

    def excess(inside: Array) -> float:
        rows = np.count_nonzero(inside)
        if not (spread and _SMALLEST_SEGMENT <= rows < len(errors)):
            return 0.0
        return (errors[inside].mean() - overall) / (spread * np.sqrt(1 / rows - 1 / len(errors)))

    found = []
    for name in columns:
        cuts = [
            (excess(inside), words, inside)
            for words, inside in _cuts(name, dataset.table.frame[name].iloc[predictions.rows[sample]])
        ]
        found += sorted(cuts, key=lambda cut: -cut[0])[:1]
    segments = []
    for reach, words, inside in sorted(found, key=lambda cut: -cut[0])[:_MOST_SEGMENTS]:
        if reach >= _SEGMENT_REACH:
            clusters = Clusters(int(inside.sum()))
            error = clusters.estimate(clusters.means(errors[inside]), "share" if target.classes else "positive")
            segments.append(Segment(words, clusters.units, error, overall))
    return tuple(segments)


def _cuts(name: str, column: pd.Series) -> Iterator[tuple[str, Array]]:
    missing = column.isna().to_numpy()
    yield f"{name} is missing", missing
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.array.codes
        for code in np.argsort(-np.bincount(codes[~missing]))[:20]:
            yield f"{name} is {column.array.categories[code]}", codes == code
    elif not missing.all():
        values = column.to_numpy()
        for quarter in np.array_split(np.sort(values[~missing]), min(4, int((~missing).sum()))):
            low, high = (f"{end:.4g}" if values.dtype.kind != "M" else str(end)[:10] for end in quarter[[0, -1]])
            words = f"{name} is {low}" if low == high else f"{name} is {low} to {high}"
            yield words, (values >= quarter[0]) & (values <= quarter[-1])
