"""The playground's made-up problems. Each takes a size, a noise level and a random generator."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from workbench.data.samples import Sample
from workbench.results import Array


def generate(sample: Sample) -> pd.DataFrame:
    return _MAKERS[sample.name](sample.size, sample.noise, np.random.default_rng(sample.seed))


def _points(points: Array, classes: Array, labels: tuple[str, ...] = ("A", "B", "C", "D")) -> pd.DataFrame:
    return pd.DataFrame(points, columns=["x1", "x2"]).assign(y=np.array(labels)[classes.astype(int)])


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.sin(angle), radius * np.cos(angle)])


def _spiral(size: int, noise: float, rng: Generator) -> pd.DataFrame:
    per_arm = (size + 1) // 2
    arm, step = np.divmod(np.arange(size), per_arm)
    along = step / per_arm
    points = _polar(5 * along, 1.75 * 2 * np.pi * along + np.pi * arm)
    return _points(points + rng.uniform(-noise, noise, (size, 2)), arm)


def _circles(size: int, noise: float, rng: Generator) -> pd.DataFrame:
    outer = np.arange(size) % 2
    radius = np.where(outer, rng.uniform(3.5, 5, size), rng.uniform(0, 2.5, size))
    return _points(_polar(radius, rng.uniform(0, 2 * np.pi, size)) + rng.normal(0, noise, (size, 2)), outer)


def _xor(size: int, noise: float, rng: Generator) -> pd.DataFrame:
    points = rng.uniform(0.3, 5, (size, 2)) * rng.choice([-1, 1], (size, 2))
    return _points(points + rng.normal(0, noise, (size, 2)), points.prod(axis=1) < 0)


def _moons(size: int, noise: float, rng: Generator) -> pd.DataFrame:
    lower = np.arange(size) % 2
    arc = _polar(1, rng.uniform(-np.pi / 2, np.pi / 2, size))
    return _points(np.where(lower[:, None], (1, 0.5) - arc, arc) + rng.normal(0, noise, (size, 2)), lower)


def _blobs(size: int, noise: float, rng: Generator) -> pd.DataFrame:
    blob = np.arange(size) % 4
    centres = np.array([(-2, -2), (2, 2), (-2, 2), (2, -2)])
    return _points(centres[blob] + rng.normal(0, 0.5 + noise, (size, 2)), blob)


def _curve(size: int, noise: float, rng: Generator) -> pd.DataFrame:
    x = rng.uniform(-1, 1, size)
    return pd.DataFrame({"x": x, "y": np.sin(np.pi * x) + rng.normal(0, noise, size)})


def _rare_event(size: int, noise: float, rng: Generator) -> pd.DataFrame:
    points = rng.normal(size=(size, 2))
    risk = points.sum(axis=1) / np.sqrt(2) + rng.normal(0, noise, size)
    return _points(points, risk > np.quantile(risk, 0.95), ("no", "yes"))


_MAKERS = {
    "spiral": _spiral,
    "circles": _circles,
    "xor": _xor,
    "moons": _moons,
    "blobs": _blobs,
    "curve": _curve,
    "rare_event": _rare_event,
}
