"""Records of one run: its curves, model, scores and verdict. Epochs count from 1; rates are fractions."""

from dataclasses import dataclass, field
from typing import Literal

from workbench.results.base import Array, Changes, Estimate, Finding, record
from workbench.results.data import DataSummary, Encoding, Target
from workbench.settings import Settings

Measure = Literal["error", "balanced_error", "unexplained"]
MEASURE_NAMES: dict[str, str] = {
    "error": "error",  # 1 − accuracy
    "balanced_error": "balanced error",  # 1 − the mean recall of the classes
    "unexplained": "unexplained share",  # 1 − R²
}
Label = Literal["good_fit", "high_bias", "high_variance", "high_bias_and_variance", "inconclusive", "diverged"]
LABEL_NAMES: dict[str, str] = {
    "good_fit": "Good fit",
    "high_bias": "High bias",
    "high_variance": "High variance",
    "high_bias_and_variance": "High bias and variance",
    "inconclusive": "Inconclusive",
    "diverged": "Diverged",
}
METRIC_NAMES: dict[str, str] = {
    "accuracy": "Accuracy",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "balanced_accuracy": "Balanced accuracy",
    "mcc": "MCC",
    "roc_auc": "ROC area",
    "average_precision": "Precision-recall area",
    "r2": "R²",
    "rmse": "RMSE",
    "mae": "MAE",
    "loss": "Loss",
}


@record
class History:
    """One value per epoch, each measured at the epoch's end with dropout off and no penalty.

    The metric is accuracy, or R² for regression, whose loss is in the target's own units.
    Without validation rows, their curves are NaN.
    """

    train_loss: Array
    validation_loss: Array
    train_metric: Array
    validation_metric: Array
    penalty: Array
    best_epoch: int  # best on validation
    kept_epoch: int  # the one that the weights, metrics and verdict come from
    ending: Literal["running", "finished", "early_stop", "stopped", "diverged"]

    @property
    def epochs(self) -> int:
        return len(self.train_loss)


@record
class Probes:
    """A look inside each layer that has a kernel. Arrays are [probe, layer]; epoch 0 is before training."""

    layers: tuple[str, ...]
    epochs: Array
    gradient_norm: Array  # root mean square over the kernel, without the penalty
    weight_norm: Array  # likewise
    movement: Array  # the kernel's distance from its start, as a share of its starting length
    activation_spread: Array  # each unit's standard deviation over rows, averaged
    dead_share: Array
    saturated_share: Array
    twin_share: Array  # units whose weights repeat another unit's
    histograms: Array  # [probe, layer, bin]: shares of the weights
    histogram_limit: Array  # [layer]: the bins run evenly from −limit to +limit


@record
class Member:
    """One trained network. `weights` is flat, in the order of `training.layout`."""

    settings: Settings
    encoding: Encoding
    weights: Array
    epochs: int  # how long these weights were trained
    resample: int | None = None  # which bootstrap sample they were trained on


@record
class Predictions:
    rows: Array  # positions in the dataset
    actual: Array  # class indices, or values
    output: Array  # [row, class] probabilities corrected for class weights, or values
    groups: Array | None = None


@dataclass(frozen=True)
class Decision:
    """How probabilities become a class: by `threshold` for two classes, else the largest probability × weight."""

    threshold: float = 0.5
    class_weights: tuple[float, ...] = ()
    tuned: bool = False  # the threshold was chosen on validation rows


@record
class Fit:
    member: Member
    decision: Decision
    history: History
    snapshots: dict[int, Array] = field(default_factory=dict)  # weights at a few epochs, for probing


@dataclass(frozen=True)
class ClassScores:
    name: str
    precision: float | None
    recall: float | None
    f1: float | None
    support: int


@record
class Scores:
    """Precision, recall and F1 are the positive class's for two classes, and macro averages for more."""

    metrics: dict[str, Estimate]  # keys from METRIC_NAMES
    undefined: dict[str, str] = field(default_factory=dict)  # metric → why it has no value
    classes: tuple[ClassScores, ...] = ()
    averages: tuple[ClassScores, ...] = ()  # macro, weighted
    confusion: Array | None = None  # rows are the actual classes


@record
class Scored:
    predictions: Predictions
    scores: Scores


@dataclass(frozen=True)
class Reference:
    """A quick model of another kind, scored on rows that it didn't see."""

    name: str
    error: Estimate


@dataclass(frozen=True)
class Advice:
    addresses: Literal["health", "bias", "variance", "rare_classes", "mismatch", "evidence"]
    title: str
    reason: str
    changes: Changes = field(default_factory=dict)  # empty where no setting does it


@dataclass(frozen=True)
class Verdict:
    """All figures are in `measure`. `floor`, `bias_share`, `variance_share` and `mismatch_share` are never
    negative and add up to the validation error."""

    label: Label
    summary: str
    measure: Measure
    tolerance: float
    train: Estimate
    validation: Estimate
    achievable: Estimate
    achievable_source: str  # in words
    bias: Estimate
    variance: Estimate
    mismatch: Estimate | None
    floor: float
    bias_share: float
    variance_share: float
    mismatch_share: float
    references: tuple[Reference, ...] = ()
    reasoning: tuple[str, ...] = ()  # the steps to the label, and what qualifies it
    advice: tuple[Advice, ...] = ()


@record
class Assessment:
    """How a model did. For cross-validation, `validation` pools the out-of-fold predictions."""

    target: Target
    decision: Decision
    train: Scored
    validation: Scored
    verdict: Verdict
    train_dev: Scored | None = None


@dataclass(frozen=True)
class Segment:
    """Validation rows where the model does clearly worse than overall."""

    description: str
    rows: int
    error: Estimate  # share wrong, or mean absolute error
    overall: float


@dataclass(frozen=True)
class Explanation:
    importance: dict[str, Estimate]  # column → rise in validation error when it is shuffled, largest first
    segments: tuple[Segment, ...]


@dataclass(frozen=True)
class LayerCheck:
    layer: str
    difference: float | None  # ‖a − b‖ / (‖a‖ + ‖b‖); None where nothing could be compared
    checked: int
    kinks: int  # parameters passed over because the step crosses a kink
    passed: bool


@record
class Surface:
    """The model's output over a grid of one or two columns, the others held at typical values."""

    columns: tuple[str, ...]
    axes: tuple[Array, ...]  # the grid's values along each column
    output: Array  # two columns: [y, x, class] or [y, x]; one column: [x, class] or [x]
    points: Array  # [row, column], a sample of the training and validation rows
    actual: Array
    is_validation: Array
    is_slice: bool  # the data has further features


@record
class FinalTest:
    test: Scored | None  # None without a test set
    source_run: int
    looks: int  # how many times this project's test rows have been scored, this time included
    notes: tuple[str, ...]  # such as that the test set is no longer untouched


@record
class Run:
    """A final run was refitted on training plus validation rows, so its `assessment` and `history` are those of
    the run that it came from, and only `final.test` scores its own weights."""

    number: int
    settings: Settings  # with every automatic value filled in
    data: DataSummary
    snapshot: str  # the data's fingerprint, and its key in the project
    split_key: str  # equal for runs that share their target values and held-out rows
    parts: Array  # a Part for each row
    parameters: int
    history: History
    members: tuple[Member, ...]
    assessment: Assessment
    findings: tuple[Finding, ...]  # training health; the data's are in `data`
    seconds: float
    created: str  # ISO 8601
    versions: dict[str, str]
    change: str = ""  # what differs from the run before
    name: str = ""
    notes: str = ""
    probes: Probes | None = None
    surface: Surface | None = None
    explanation: Explanation | None = None
    gradient_check: tuple[LayerCheck, ...] = ()
    final: FinalTest | None = None
    replayable: bool = True  # false for a fold or an average of runs, which settings alone don't reproduce


@dataclass(frozen=True)
class RunRow:
    """What the runs table shows. `train` and `validation` are accuracy, or R² for regression."""

    number: int
    name: str
    notes: str
    change: str
    data_name: str
    metric: str
    train: float | None
    validation: Estimate | None
    label: Label
    seconds: float
    created: str
    is_final: bool


@record
class LiveRun:
    """A run in progress."""

    target: Target
    planned_epochs: int
    history: History
    surface: Surface | None = None


@dataclass(frozen=True)
class Comparison:
    """Run `second` against run `first`. `gain` is the fall in error, and None where they can't be paired."""

    first: int
    second: int
    gain: Estimate | None
    method: str
    summary: str
