"""Small datasets for the tests of edits, splits and the audit."""

import numpy as np
import pandas as pd
import pytest

from workbench.data.prepare import prepare
from workbench.data.source import load_source
from workbench.errors import WorkbenchError
from workbench.settings import Settings


def prepared(data, **given):
    settings = Settings(**given)
    return prepare(load_source(data, settings), settings)


def refusal(data, **given):
    with pytest.raises(WorkbenchError) as caught:
        prepared(data, **given)
    return caught.value


def table_with(y, **columns):
    """Two columns of noise, a and b, then `columns` and the target y."""
    noise = np.random.default_rng(1).normal(size=(len(y), 2))
    return pd.DataFrame(noise, columns=["a", "b"]).assign(**columns, y=y)


def findings(dataset, code):
    return [finding for finding in dataset.summary.findings if finding.code == code]


def remedied(dataset, code):
    (finding,) = findings(dataset, code)
    return prepare(dataset.source, dataset.settings.changed(finding.remedy))
