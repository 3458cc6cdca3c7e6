"""Bias and variance measured from models trained on resamples, by mlxtend's definitions (after Domingos, 2000)."""

import numpy as np

from workbench.diagnosis.decision import decide
from workbench.results import Array, Decision, Decomposition, Target


def decompose(target: Target, decision: Decision, actual: Array, outputs: Array) -> Decomposition:
    """`outputs` is [member, row, ...]. The main prediction is the members' mean, or their commonest class.

    Bias is the main prediction's loss, so it includes the noise. Variance is the members' loss against it.
    """
    if target.task == "regression":
        main = outputs.mean(axis=0)
        expected, bias, variance = (
            np.square(a - b).mean() for a, b in ((outputs, actual), (main, actual), (outputs, main))
        )
        return Decomposition("squared", float(expected), float(bias), float(variance))
    named = decide(target, decision, outputs)
    main = np.stack([(named == one).sum(axis=0) for one in range(len(target.classes))]).argmax(axis=0)
    expected, bias, variance = ((a != b).mean() for a, b in ((named, actual), (main, actual), (named, main)))
    return Decomposition("0-1", float(expected), float(bias), float(variance))
