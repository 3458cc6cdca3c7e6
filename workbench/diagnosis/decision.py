"""From probabilities to a class, and the choice of threshold."""

import numpy as np

from workbench.results import Array, Decision, Predictions, Target, record


def default_decision(target: Target, class_weights: Array | None, threshold: float | None = None) -> Decision:
    """Probabilities are corrected for class weights, so the weights act here instead."""
    if target.positive is not None and threshold is not None:
        return Decision(threshold, tuned=True)
    if class_weights is None:
        return Decision()
    if target.positive is None:
        return Decision(class_weights=tuple(map(float, class_weights)))
    return Decision(float(1 - class_weights[target.positive] / class_weights.sum()))


def balanced_decision(target: Target, train_actual: Array) -> Decision:
    """The decision that minimises balanced error, if the probabilities are true."""
    return default_decision(target, 1 / np.maximum(np.bincount(train_actual, minlength=len(target.classes)), 1))


def decide(target: Target, decision: Decision, probabilities: Array) -> Array:
    if target.positive is not None:
        return np.where(probabilities[..., target.positive] >= decision.threshold, target.positive, 1 - target.positive)
    return (probabilities * decision.class_weights if decision.class_weights else probabilities).argmax(axis=-1)


@record
class Sweep:
    """What each distinct threshold would give, from the highest down. The first calls nothing positive."""

    thresholds: Array
    true_positives: Array
    false_positives: Array

    @classmethod
    def of(cls, target: Target, predictions: Predictions, positive: int | None = None) -> "Sweep":
        positive = target.positive if positive is None else positive
        scores = predictions.output[:, positive].astype(np.float64)
        order = np.argsort(-scores, kind="stable")
        scores, hits = scores[order], np.cumsum(predictions.actual[order] == positive)
        last = np.flatnonzero(np.diff(scores, append=-1))
        # Halfway to the next score, so that a threshold survives being rounded.
        thresholds = (np.append(1, scores[last]) + np.append(scores[last], 0)) / 2
        return cls(thresholds, np.append(0, hits[last]), np.append(0, last + 1 - hits[last]))

    @property
    def recall(self) -> Array:
        return self.true_positives / max(self.true_positives[-1], 1)

    @property
    def false_alarm_rate(self) -> Array:
        return self.false_positives / max(self.false_positives[-1], 1)

    @property
    def precision(self) -> Array:
        called = self.true_positives + self.false_positives
        return np.where(called > 0, self.true_positives / np.maximum(called, 1), 1.0)

    def best_f1(self) -> float:
        called = self.true_positives + self.false_positives
        return float(self.thresholds[np.argmax(self.true_positives / np.maximum(called + self.true_positives[-1], 1))])

    def recall_at_least(self, wanted: float) -> float:
        return float(self.thresholds[np.argmax(self.recall >= wanted)])

    def cheapest(self, miss_cost: float, false_alarm_cost: float) -> float:
        misses = self.true_positives[-1] - self.true_positives
        return float(self.thresholds[np.argmin(miss_cost * misses + false_alarm_cost * self.false_positives)])
