"""Try fixes where nothing can help, since the labels are pure noise."""

import numpy as np
import pandas as pd

import workbench
from tests.benchmarks.fixes import PLAIN, STARTS

TRIES = 21


def claims_on_noise(seeds):
    claims = 0
    for seed in seeds:
        random = np.random.default_rng(seed)
        frame = pd.DataFrame(random.normal(size=(300, 8))).add_prefix("x").assign(y=random.choice(["a", "b"], 300))
        start = list(STARTS.values())[seed % len(STARTS)]
        claims += any(
            one.outcome == "helped" for one in workbench.train(frame, **PLAIN | start).fix(minutes=0.2).remedies
        )
    return claims


def measure():
    yield "Gains claimed on pure noise", "at most 5%", f"{claims_on_noise(range(TRIES))} of {TRIES}"
