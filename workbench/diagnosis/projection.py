"""Where a learning curve is heading."""

import numpy as np

from workbench.diagnosis.intervals import Z
from workbench.results import Array, Estimate

_SAMPLES = 4000
_MODEL_DOUBT = 0.06  # real curves stray from a power law by about this share of the error for each doubling


def project(rows: Array, errors: list[Estimate], wanted_rows: float) -> Estimate:
    """Fit error = floor + excess × rows^−power, and read it off at `wanted_rows`.

    Curves are drawn at random over all plausible floors and powers, and weighted by how well they fit.
    """
    random = np.random.default_rng(0)
    values = np.array([error.value for error in errors])
    noise = np.array([max((error.high - error.low) / (2 * Z), 1e-4) for error in errors])
    noise = np.hypot(noise, _MODEL_DOUBT * values * np.log2(rows[-1] / rows))  # small sizes say less about large ones

    last = np.maximum(values[-1] + noise[-1] * random.uniform(-3, 3, _SAMPLES), 0)[:, None]
    floor = last * np.sqrt(random.uniform(0, 1, (_SAMPLES, 1)))
    power = random.uniform(0.15, 1.5, (_SAMPLES, 1))

    def curves(at: Array) -> Array:
        return floor + (last - floor) * (at / rows[-1]) ** -power

    # Student's t with 4 degrees of freedom, so that one odd point doesn't decide the fit.
    log_fit = -2.5 * np.log1p(((curves(rows) - values) / noise) ** 2 / 4).sum(axis=1)
    projected = curves(np.array([wanted_rows]))[:, 0]
    projected *= np.exp(_MODEL_DOUBT * np.sqrt(abs(np.log2(wanted_rows / rows[-1]))) * random.normal(size=_SAMPLES))
    weights = np.exp(log_fit - log_fit.max())
    low, middle, high = np.quantile(projected, [0.025, 0.5, 0.975], weights=weights, method="inverted_cdf")
    return Estimate(float(middle), float(low), float(high))
