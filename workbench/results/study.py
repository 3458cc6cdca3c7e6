"""Records of a study. Errors are in the study's `measure`."""

from dataclasses import dataclass, field
from typing import Literal

from workbench.results.base import Array, Changes, Estimate, record
from workbench.results.data import DataSummary
from workbench.results.run import Assessment, Fit, Measure, Predictions
from workbench.settings import Settings, StudyPlan


@dataclass(frozen=True)
class Trial:
    """One network trained on one fold. Its curves and predictions are in the project, as a TrialOutcome."""

    key: str
    changes: Changes  # from the study's settings
    fold: str
    train_rows: int
    train_error: float
    validation_error: float
    kept_epoch: int
    diverged: bool
    seconds: float
    resample: int | None = None  # which bootstrap sample of the training rows


@record
class TrialOutcome:
    trial: Trial
    fit: Fit  # its weights are kept for bagging only
    parts: Array  # the fold, as a Part for each row
    train: Predictions  # on a sample of the training rows
    validation: Predictions


@dataclass(frozen=True)
class Candidate:
    """One combination of settings, or one point of a curve, over all its folds."""

    changes: Changes
    label: str
    train: Estimate
    validation: Estimate
    metrics: dict[str, float]  # on the scoring rows, with keys from METRIC_NAMES
    trials: tuple[str, ...]  # keys
    diverged: bool = False
    position: float | None = None  # on a curve: the setting's value if a number, the rows, or the members
    region: Literal["", "underfit", "good", "overfit"] = ""


@dataclass(frozen=True)
class Decomposition:
    """Expected loss over resamples, split as mlxtend does. `bias` includes the noise."""

    loss: Literal["squared", "0-1"]
    expected: float
    bias: float
    variance: float


@dataclass(frozen=True)
class Projection:
    factor: int
    rows: int
    error: Estimate


@dataclass(frozen=True)
class TriedRemedy:
    """A remedy at its best strength. `gain` is the paired fall in error."""

    name: str
    addresses: str
    changes: Changes  # from the settings that its round started with
    gain: Estimate
    outcome: Literal["helped", "no_gain", "hurt"]
    round: int
    train_error: float
    validation_error: float
    settings: Settings  # what Apply trains


@dataclass(frozen=True)
class Step:
    """A remedy that was applied, and what it bought."""

    remedy: TriedRemedy
    description: str
    run: int


@record
class Study:
    number: int
    plan: StudyPlan
    settings: Settings
    data: DataSummary
    snapshot: str
    split_key: str
    measure: Measure
    created: str
    status: Literal["running", "stopped", "finished"] = "running"
    seconds: float = 0.0
    summary: str = ""  # the answer, in plain words
    notes: tuple[str, ...] = ()
    trials: tuple[Trial, ...] = ()
    candidates: tuple[Candidate, ...] = ()  # best first for a search, else in the curve's order
    best: Changes = field(default_factory=dict)  # one click puts these in the form
    assessment: Assessment | None = None  # cross-validation
    rescored: Estimate | None = None  # a search's winner, on rows that didn't pick it
    importance: dict[str, float] = field(default_factory=dict)  # setting → share of a search's spread
    projections: tuple[Projection, ...] = ()
    decompositions: tuple[Decomposition, ...] = ()  # one for an ensemble, or one per candidate of a curve
    remedies: tuple[TriedRemedy, ...] = ()  # best first within each round
    trail: tuple[Step, ...] = ()
    start_run: int | None = None
    best_run: int | None = None  # the run to go on with, after fixes or bagging


@dataclass(frozen=True)
class StudyRow:
    number: int
    kind: str
    data_name: str
    status: str
    summary: str
    start_run: int | None
