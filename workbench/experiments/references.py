"""Quick models of other kinds, whose best error on unseen rows estimates what is achievable."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.data.dataset import Dataset, Fold
from workbench.data.encode import encode, fit_encoding
from workbench.data.folds import make_folds, subsample
from workbench.diagnosis.decision import balanced_decision
from workbench.diagnosis.losses import choose_measure
from workbench.diagnosis.metrics import measured_error
from workbench.diagnosis.verdict import MAJORITY
from workbench.errors import WorkbenchError
from workbench.experiments.fitting import as_predictions, at_most
from workbench.progress import Progress
from workbench.results import Array, Decision, Part, Reference
from workbench.settings import Settings
from workbench.training import runtime

MOST_ROWS = 8000
_MOST_ROW_CLASSES = 40_000  # boosting grows a tree for each class
_MOST_INPUTS = 100
_ENOUGH_HELD_OUT = 400  # below this, out-of-fold predictions on the training rows sharpen the estimate
_REMEMBERED = 32

_known: dict[tuple[object, ...], tuple[Reference, ...]] = {}
warnings.filterwarnings("ignore", module=r"sklearn\.")  # a reference that hasn't converged simply scores worse


def references_for(dataset: Dataset, settings: Settings, progress: Progress) -> tuple[Reference, ...]:
    """Computed once for each split. Images with a known error skip the models, which would cost seconds."""
    runtime.load()
    needless = bool(dataset.summary.image_shape) and known_error(dataset, settings) is not None
    edits = repr(dataset.settings.of("Data", "Split"))
    if (key := (dataset.split_key, hash(dataset.parts.tobytes()), edits, needless)) not in _known:
        found = tuple(_score_all(dataset, {MAJORITY: _constant} if needless else _MODELS, progress))
        for old in list(_known)[:-_REMEMBERED]:
            _known.pop(old, None)
        _known[key] = found
    return _known[key]


def known_error(dataset: Dataset, settings: Settings) -> float | None:
    if settings.achievable_error is not None:
        return settings.achievable_error
    return None if settings.relabel else dataset.table.known_error


def _folds(dataset: Dataset) -> list[Fold]:
    train, train_dev = dataset.rows(Part.TRAIN), dataset.rows(Part.TRAIN_DEV)
    held_out = train_dev if len(train_dev) else dataset.rows(Part.VALIDATION)
    folds = [Fold("split", train, at_most(held_out, MOST_ROWS))]
    if len(held_out) < _ENOUGH_HELD_OUT and len(train) <= 4 * _ENOUGH_HELD_OUT:
        inside = replace(dataset, parts=np.where(dataset.parts == Part.TRAIN, dataset.parts, Part.UNUSED), times=None)
        with suppress(WorkbenchError):  # too few rows or groups to fold
            folds += make_folds(inside, "kfold", 3)
    return folds


def _score_all(dataset: Dataset, models: dict[str, "_Model"], progress: Progress) -> Iterator[Reference]:
    target, train_y = dataset.target, dataset.y[dataset.rows(Part.TRAIN)]
    measure = choose_measure(target, train_y)
    decision = balanced_decision(target, train_y) if measure == "balanced_error" else Decision()
    folds = _folds(dataset)
    outputs: dict[str, list[Array | None]] = {name: [] for name in models}
    with runtime.thread_pools().limit(limits=1):  # the network trains beside this
        for fold in folds:
            rows = subsample(dataset, fold.train, min(MOST_ROWS, _MOST_ROW_CLASSES // min(target.outputs, 20)), 0)
            x, scored_x = _inputs(dataset, rows, fold.score, needed=len(models) > 1)
            for name, model in models.items():
                progress.check()
                outputs[name].append(_fit_and_predict(model, dataset, x, dataset.y[rows], scored_x))
    scored = np.concatenate([fold.score for fold in folds])
    for name, parts in outputs.items():
        if len(whole := [part for part in parts if part is not None]) == len(parts):
            predictions = as_predictions(dataset, scored, np.concatenate(whole))
            yield Reference(name, measured_error(measure, target, decision, predictions))


def _inputs(dataset: Dataset, rows: Array, scored: Array, needed: bool) -> tuple[Array, Array]:
    from sklearn.decomposition import PCA
    from sklearn.feature_selection import SelectKBest, f_classif, f_regression

    if not needed:
        return np.zeros((len(rows), 1)), np.zeros((len(scored), 1))
    encoding = fit_encoding(dataset, rows, Settings())
    x, scored_x = (encode(encoding, dataset.table, part).clip(-30, 30) for part in (rows, scored))
    if encoding.width <= _MOST_INPUTS:
        return x, scored_x
    if encoding.image_shape:
        narrow = PCA(min(50, len(rows)), random_state=0)
    else:
        narrow = SelectKBest(f_regression if dataset.target.task == "regression" else f_classif, k=_MOST_INPUTS)
    return narrow.fit_transform(x, dataset.y[rows]), narrow.transform(scored_x)


def _fit_and_predict(model: "_Model", dataset: Dataset, x: Array, y: Array, scored_x: Array) -> Array | None:
    classes = dataset.target.classes
    if (estimator := (model if np.ptp(y) and len(y) > 4 else _constant)(x, y, bool(classes))) is None:
        return None
    if not classes:
        centre, scale = y.mean(), y.std() or 1.0
        return estimator.fit(x, (y - centre) / scale).predict(scored_x) * scale + centre
    probabilities = np.zeros((len(scored_x), len(classes)))
    probabilities[:, np.unique(y)] = estimator.fit(x, y).predict_proba(scored_x)
    return probabilities


# Each takes the training inputs, their targets and whether those are classes, and gives an estimator or None.
_Model = Callable[[Array, Array, bool], Any]


def _constant(x: Array, y: Array, classify: bool) -> Any:
    from sklearn.dummy import DummyClassifier, DummyRegressor

    return DummyClassifier() if classify else DummyRegressor()


def _linear(x: Array, y: Array, classify: bool) -> Any:
    from sklearn.linear_model import LogisticRegression, RidgeCV

    return LogisticRegression(max_iter=100, tol=1e-3) if classify else RidgeCV(np.logspace(-2, 3, 6))


def _boosted_trees(x: Array, y: Array, classify: bool) -> Any:
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    small, many_classes = len(y) < 1000, classify and len(np.unique(y)) > 5
    return (HistGradientBoostingClassifier if classify else HistGradientBoostingRegressor)(
        max_iter=20 if many_classes else 30 if small else 80,
        learning_rate=0.2 if small or many_classes else 0.1,
        max_leaf_nodes=6 if small else 16,
        min_samples_leaf=int(np.clip(len(y) // 20, 2, 20)),
        l2_regularization=1.0,
        max_bins=63,
        early_stopping=False,
    )


def _network(x: Array, y: Array, classify: bool) -> Any:
    from sklearn.neural_network import MLPClassifier, MLPRegressor

    penalty = min(0.03 * x.shape[1] ** 2, 15)  # more inputs offer more noise to fit
    return (MLPClassifier if classify else MLPRegressor)(
        hidden_layer_sizes=(24, 24), solver="lbfgs", alpha=penalty, max_iter=110, random_state=0
    )


_MODELS: dict[str, _Model] = {
    MAJORITY: _constant,
    "A linear model": _linear,
    "Boosted trees": _boosted_trees,
    "A small regularized network": _network,
}
