"""Metrics with their intervals. Each formula runs on the whole and on every jackknife sample at once."""

import numpy as np

from workbench.diagnosis.decision import Sweep, decide
from workbench.diagnosis.intervals import Clusters, complement, error_estimate, mean_of_defined
from workbench.diagnosis.losses import row_errors, row_loss
from workbench.results import Array, ClassScores, Decision, Estimate, Measure, Predictions, Scored, Scores, Target

_SCORE_BINS = 400  # over all classes, for the intervals of the areas


def score(
    target: Target,
    decision: Decision,
    predictions: Predictions,
    regression_loss: str = "squared",
    *,
    inflation: float = 1.0,
    areas: bool = True,
) -> Scored:
    actual, output = predictions.actual, predictions.output
    clusters = Clusters(len(actual), predictions.groups, inflation)
    with np.errstate(all="ignore"):
        if target.task == "regression":
            scores = _regression_scores(clusters, target, actual, output)
        else:
            scores = _class_scores(clusters, target, actual, decide(target, decision, output))
            if areas:
                _add_areas(scores, clusters, target, predictions)
        losses = row_loss(target, actual, output, regression_loss)
        scores.metrics["loss"] = clusters.estimate(clusters.means(losses), "positive")
    return Scored(predictions, scores)


def measured_error(
    measure: Measure, target: Target, decision: Decision, predictions: Predictions, inflation: float = 1.0
) -> Estimate:
    actual = predictions.actual
    errors = row_errors(measure, target, decision, actual, predictions.output)
    return error_estimate(Clusters(len(actual), predictions.groups, inflation), measure, actual, errors)


def _regression_scores(clusters: Clusters, target: Target, actual: Array, output: Array) -> Scores:
    scores = Scores({})
    if actual.var():
        errors = row_errors("unexplained", target, Decision(), actual, output)
        scores.metrics["r2"] = complement(error_estimate(clusters, "unexplained", actual, errors))
    else:
        scores.undefined["r2"] = "the target has one value in these rows, so there is nothing to explain"
    scores.metrics["rmse"] = clusters.estimate(np.sqrt(clusters.means((output - actual) ** 2).clip(0)), "positive")
    scores.metrics["mae"] = clusters.estimate(clusters.means(np.abs(output - actual)), "positive")
    return scores


def _class_scores(clusters: Clusters, target: Target, actual: Array, predicted: Array) -> Scores:
    size, positive = len(target.classes), target.positive
    support, called = clusters.counts(actual, size), clusters.counts(predicted, size)
    hits = clusters.counts(actual, size, actual == predicted)
    rows, right = support.sum(axis=1), hits.sum(axis=1)
    per_class = {"precision": hits / called, "recall": hits / support, "f1": 2 * hits / (called + support)}
    # In an average, a class that occurs or is predicted counts, and its undefined figure counts as 0.
    counted = {name: np.where(called + support > 0, np.nan_to_num(one), np.nan) for name, one in per_class.items()}
    macro = {name: mean_of_defined(one) for name, one in counted.items()}
    weighted = {name: np.nansum(one * support, axis=1) / rows for name, one in counted.items()}

    metrics, undefined = {"accuracy": clusters.estimate(right / rows, "share")}, {}
    for name, behind in (("precision", called), ("recall", support), ("f1", np.maximum(called, support))):
        if positive is None:
            metrics[name] = clusters.estimate(macro[name], "share")
        elif behind[0, positive]:
            metrics[name] = clusters.estimate(per_class[name][:, positive], "share", behind[0, positive])
        else:
            undefined[name] = f"no row {'was predicted to be' if behind is called else 'is'} {target.classes[positive]}"
    metrics["balanced_accuracy"] = clusters.estimate(mean_of_defined(per_class["recall"]), "share")
    spread = (rows**2 - (called**2).sum(axis=1)) * (rows**2 - (support**2).sum(axis=1))
    if spread[0]:
        half = clusters.estimate((1 + (right * rows - (called * support).sum(axis=1)) / np.sqrt(spread)) / 2, "share")
        metrics["mcc"] = Estimate(2 * half.value - 1, 2 * half.low - 1, 2 * half.high - 1)
    else:
        undefined["mcc"] = "all rows have, or were given, the same class"

    def line(name: str, figures: list[float], count: float) -> ClassScores:
        precision, recall, f1 = (float(one) if np.isfinite(one) else None for one in figures)
        return ClassScores(name, precision, recall, f1, int(count))

    return Scores(
        metrics,
        undefined,
        tuple(
            line(name, [one[0, i] for one in per_class.values()], support[0, i])
            for i, name in enumerate(target.classes)
        ),
        tuple(
            line(name, [one[0] for one in average.values()], rows[0])
            for name, average in (("Macro average", macro), ("Weighted average", weighted))
        ),
        np.bincount(actual.astype(np.int64) * size + predicted, minlength=size**2).reshape(size, size),
    )


def _add_areas(scores: Scores, clusters: Clusters, target: Target, predictions: Predictions) -> None:
    """The positive class's areas, or the mean over each class against the rest."""
    present = np.unique(predictions.actual)
    if len(present) < 2:
        scores.undefined.update(dict.fromkeys(("roc_auc", "average_precision"), "all rows have the same class"))
        return
    classes = list(present) if target.positive is None else [target.positive]
    figures = np.stack([_areas_of(clusters, target, predictions, one, len(classes)) for one in classes], axis=-1)
    rarest = min(np.bincount(predictions.actual)[present]) * len(classes)
    for name, figure in zip(("roc_auc", "average_precision"), mean_of_defined(figures), strict=True):
        scores.metrics[name] = clusters.estimate(figure.clip(0, 1), "share", rarest)


def _areas_of(clusters: Clusters, target: Target, predictions: Predictions, positive: int, classes: int) -> Array:
    """The areas are exact. Their jackknife samples come from binned scores, which is much cheaper."""
    sweep = Sweep.of(target, predictions, positive)
    exact = _areas(sweep.true_positives[None], sweep.false_positives[None])
    scores, is_positive = -predictions.output[:, positive], predictions.actual == positive
    edges = np.unique(
        np.quantile(scores[is_positive], np.linspace(0, 1, max(_SCORE_BINS // classes, 20)), method="lower")
    )
    bins = 1 + np.searchsorted(edges, scores, "left") + np.searchsorted(edges, scores, "right")
    hits, alarms = (
        clusters.counts(bins, 2 * len(edges) + 2, side).cumsum(axis=1) for side in (is_positive, ~is_positive)
    )
    return np.concatenate([exact, _areas(hits, alarms)[:, 1:]], axis=1)


def _areas(hits: Array, alarms: Array) -> Array:
    """From running counts as the threshold falls: [ROC or precision-recall, sample]."""
    recall = hits / hits[:, -1:]
    precision = hits / np.maximum(hits + alarms, 1)
    roc = np.trapezoid(recall, alarms / alarms[:, -1:], axis=1)
    return np.stack([roc, (np.diff(recall, axis=1) * precision[:, 1:]).sum(axis=1)])
