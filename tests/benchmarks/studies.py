import warnings

import numpy as np

from tests.benchmarks.timing import in_new_process, keras_fit, ratio, seconds, table, timed
from tests.making import dataset_from
from workbench.data.folds import make_folds
from workbench.experiments.studies import run_study
from workbench.progress import Progress
from workbench.project import Project
from workbench.settings import Settings, StudyPlan
from workbench.training import runtime

SHAPE = Settings(hidden=(64, 64), batch_size=32, epochs=100, early_stopping=False, dropout=0)
PENALTIES, RATES = (0, 1e-4, 1e-3, 1e-2), (3e-4, 1e-3, 3e-3)


def six_hundred():
    return dataset_from(table(600, 30), split="80/20")


def our_study(dataset, settings, plan):
    runtime.load()
    return timed(lambda: run_study(dataset, settings, StudyPlan(**plan), Project(), Progress()))[0]


def our_grid(**other):
    space = {name: ",".join(map(str, values)) for name, values in {"l2": PENALTIES, **other}.items()}
    return in_new_process(our_study, six_hundred(), SHAPE, {"kind": "search", "space": space, "folds": 5})


def scikit_learn_grid():
    """With the same number of epochs, and the same penalty: its alpha is Keras's l2 × 2 × the batch size."""
    from sklearn.model_selection import GridSearchCV
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    warnings.simplefilter("ignore")
    frame = table(600, 30)
    network = MLPClassifier((64, 64), batch_size=32, max_iter=100, n_iter_no_change=100)
    grid = {"mlpclassifier__alpha": [64 * l2 for l2 in PENALTIES], "mlpclassifier__learning_rate_init": RATES}
    search = GridSearchCV(make_pipeline(StandardScaler(), network), grid, cv=5, n_jobs=-1, refit=False)
    x, y = frame.drop(columns="y").to_numpy(), frame.y.cat.codes
    GridSearchCV(MLPClassifier(max_iter=1), {"alpha": [0, 1]}, n_jobs=-1).fit(x, y)  # its workers start off the clock
    return timed(lambda: search.fit(x, y))[0]


def keras_trials():
    dataset, settings = six_hundred(), SHAPE.changed(l2=1e-3, dropout=0.2)
    return [np.ptp(keras_fit(dataset, settings, fold.train, fold.score)) for fold in make_folds(dataset, "kfold")[:3]]


def measure():
    fits = in_new_process(keras_trials)
    yield (
        "12 settings (L2 × dropout) × 5 folds, compiling included",
        "50× a loop of `fit` (3 timed)",
        ratio(60 * np.mean(fits), our_grid(dropout=(0, 0.2, 0.4))),
    )
    yield (
        "The same over L2 × learning rate",
        "2× `GridSearchCV`",
        ratio(scikit_learn_grid(), our_grid(learning_rate=RATES)),
    )
    few = dataset_from(table(200, 30), split="80/20")
    yield (
        "Leave-one-out on 200 rows, default settings",
        "under 15 s",
        seconds(in_new_process(our_study, few, Settings(), {"kind": "cv", "scheme": "leave_one_out"})),
    )
