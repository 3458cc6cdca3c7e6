"""What the workbench chooses where a setting is left automatic. The rules depend only on the data's size and kind."""

from math import ceil
from weakref import WeakKeyDictionary

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.encode import fit_encoding
from workbench.results import Changes, Encoding, Part
from workbench.settings import DATA_SECTIONS, Settings
from workbench.training.engine import choose_engine
from workbench.training.layout import Layout

_USUAL_RATES = {"adam": 2e-3, "adamw": 2e-3, "rmsprop": 1e-3, "momentum": 1e-2, "sgd": 3e-2}
_MANY_ROWS = 2000
_encodings: WeakKeyDictionary[Dataset, dict[tuple[object, ...], Encoding]] = WeakKeyDictionary()


def usual_rate(settings: Settings) -> float:
    return _USUAL_RATES[settings.optimizer]


def _automatic(dataset: Dataset, settings: Settings) -> Changes:
    rows, rate = len(dataset.rows(Part.TRAIN)), usual_rate(settings)
    # The more columns there are for each row, the more noise there is to fit.
    shared = {"dropout": 0.1, "l2": float(f"{min(0.025 * len(dataset.features) / rows, 0.02):.1g}"), "monitor": "loss"}

    def length(batch_size: int, steps: int, fewest: int, most: int, schedule: str) -> Changes:
        epochs = int(np.clip(ceil(steps * batch_size / rows), fewest, most))
        patience = max(20, epochs // 8) if schedule == "constant" else max(10, epochs // 4)
        return {"batch_size": batch_size, "epochs": epochs, "patience": patience, "schedule": schedule}

    if dataset.summary.image_shape:
        hidden, batch_size = ((128,), 64) if settings.convolutions else ((256, 128), 128)
        chosen = {
            "hidden": hidden,
            "dropout": 0.2,
            **length(batch_size if rows > 10_000 else 32, 7000, 8, 60, "cosine"),
        }
    elif rows < _MANY_ROWS:
        rate *= 4 if len(dataset.features) <= 3 else 1  # a fine pattern in few inputs needs large weights
        chosen = {"hidden": (64, 64), **length(32, 4000, 100, 400, "constant")}
    else:
        batch_size, rate = (64, rate) if rows < 6000 else (128 if rows < 100_000 else 512, 2 * rate)
        chosen = {"hidden": (128, 128), **length(batch_size, 8000, 10, 100, "cosine")}
    return shared | chosen | {"learning_rate": rate}


def resolve(dataset: Dataset, settings: Settings, programs: int = 1) -> Settings:
    """`settings` on this dataset, with nothing left automatic. `programs` is as for `choose_engine`."""
    automatic = {
        name: value for name, value in _automatic(dataset, settings).items() if getattr(settings, name) is None
    }
    settings = settings.changed(dataset.settings.of(*DATA_SECTIONS) | automatic)
    engine = settings.engine or choose_engine(layout_of(dataset, settings), settings.batch_size or 1, programs)
    return settings.changed(engine=engine)


def split_encoding(dataset: Dataset, settings: Settings) -> Encoding:
    """The encoding fitted on the split's training rows, kept for as long as the dataset is."""
    known = _encodings.setdefault(dataset, {})
    if (key := (settings.scaling, settings.max_categories, settings.max_features)) not in known:
        known[key] = fit_encoding(dataset, dataset.rows(Part.TRAIN), settings)
    return known[key]


def layout_of(dataset: Dataset, settings: Settings) -> Layout:
    return Layout.of(settings, split_encoding(dataset, settings), dataset.target)


def preview(dataset: Dataset, settings: Settings) -> tuple[Settings, int]:
    """What Train would use, and its parameter count. Raises what Train would, without loading TensorFlow."""
    settings = resolve(dataset, settings)
    layout = layout_of(dataset, settings)
    layout.check_trainable(settings, min(settings.batch_size or 1, len(dataset.rows(Part.TRAIN))))
    return settings, layout.parameters
