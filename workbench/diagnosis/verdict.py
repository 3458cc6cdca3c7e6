"""The bias and variance verdict: a pure function of recorded figures. docs/verdict.md gives the method."""

from dataclasses import dataclass

from workbench.diagnosis.intervals import difference
from workbench.results import LABEL_NAMES, Estimate, Label, Measure, Reference, Verdict
from workbench.wording import percent, percent_range, points, points_range

MAJORITY = "Always the same answer"
FEW_ROWS = 150  # with fewer held-out rows than this, a part that isn't clear is left open rather than guessed
NOISE_SHARE = 0.85  # of the interval's lower arm that a part must clear: about a one-sided test at 5%
SECOND_PART_SHARE = 0.5  # the same, about one standard error, once the other part is clearly high
CLEARLY_LOW = 2.5  # with few rows, a part's whole interval must lie under this many tolerances to count as low
ROWS_PER_PARAMETER = 20  # with more training rows than this for each parameter, variance can't be large
SMALL_NETWORK_SHARE = 1.5  # so a gap there is likelier to be luck, and must clear about three standard errors
LITTLE_SIGNAL = 0.9  # a model that keeps this share of the constant answer's error has found next to nothing
POOR_RECALL = 0.6
LITTLE_TO_WIN = 0.5  # of the tolerance


@dataclass(frozen=True)
class RareClass:
    name: str
    recall: float
    accuracy: float
    rebalanced_error: float  # validation error when rare classes are given equal say


@dataclass(frozen=True)
class Figures:
    measure: Measure
    train: Estimate
    validation: Estimate
    references: tuple[Reference, ...]
    held_out_rows: float  # independent ones: groups where rows are grouped, and fewer where classes are rare
    tolerance: float = 0.04
    train_dev: Estimate | None = None
    known_error: float | None = None
    rare_class: RareClass | None = None
    divergence: str = ""  # its likely cause
    parameters: int = 0
    train_rows: int = 0
    suspected_leaks: tuple[str, ...] = ()
    cross_validated: bool = False

    @property
    def held_out(self) -> Estimate:
        """The error on unseen rows that are drawn like the training rows."""
        return self.train_dev or self.validation

    @property
    def has_room(self) -> bool:
        """Whether the network has enough parameters to memorize much."""
        return self.parameters * ROWS_PER_PARAMETER >= self.train_rows

    @property
    def constant(self) -> Estimate | None:
        return next((one.error for one in self.references if one.name == MAJORITY), None)


def judge(figures: Figures) -> Verdict:
    achievable, source = _achievable(figures)
    bias, variance = difference(figures.train, achievable), difference(figures.held_out, figures.train)
    mismatch = figures.train_dev and difference(figures.validation, figures.train_dev)

    # Stacked from the bottom, each level held between the one below and the validation error.
    total = figures.validation.value
    floor = min(achievable.value, total)
    trained = min(max(figures.train.value, floor), total)
    held_out = min(max(figures.held_out.value, trained), total)
    shares = floor, trained - floor, held_out - trained, total - held_out

    label = _label(figures, bias, variance)
    parts = figures.train, figures.validation, achievable, source, bias, variance, mismatch
    return Verdict(
        label,
        _summary(figures, label, achievable, shares, mismatch),
        figures.measure,
        figures.tolerance,
        *parts,
        *shares,
        references=figures.references,
        reasoning=tuple(_reasoning(figures, label, achievable, source, bias, variance, mismatch)),
    )


def _achievable(figures: Figures) -> tuple[Estimate, str]:
    if (known := figures.known_error) is not None:
        return Estimate(known, known, known), "given as known for this data"
    # The network vouches only for the worse of its two errors, so that lucky validation rows aren't read as bias.
    own = Reference("this network", max(figures.train, figures.held_out, key=lambda error: error.value))
    best = min([*figures.references, own], key=lambda reference: reference.error.value)
    return best.error, f"the best result on unseen rows, from {best.name.lower()}; the true figure may be lower"


def is_high(part: Estimate, tolerance: float, noise_share: float = NOISE_SHARE) -> bool:
    """Large enough to matter, and too large to be the luck of the split."""
    return part.value > tolerance and part.value > noise_share * (part.value - part.low)


def is_unproven_variance(label: Label, variance_share: float, tolerance: float) -> bool:
    """Whether variance is high although no model is known to do much better on unseen rows."""
    return label == "high_variance" and variance_share < LITTLE_TO_WIN * tolerance


def _high_parts(figures: Figures, bias: Estimate, variance: Estimate) -> tuple[bool, bool]:
    """With few rows, once one part is clearly high the fit is not good, and the other needs less proof."""

    def tested(share: float) -> tuple[bool, bool]:
        variance_share = share if figures.has_room else SMALL_NETWORK_SHARE
        return is_high(bias, figures.tolerance, share), is_high(variance, figures.tolerance, variance_share)

    clear = tested(NOISE_SHARE)
    return tested(SECOND_PART_SHARE) if any(clear) and figures.held_out_rows < FEW_ROWS else clear


def _variance_may_hide(figures: Figures, variance: Estimate) -> bool:
    """Few rows can't rule variance out, unless the network is too small, or has fitted too little, to have any."""
    fitted = figures.constant.value - figures.train.value if figures.constant else 1
    could_have_some = figures.has_room and fitted > figures.tolerance
    return figures.held_out_rows < FEW_ROWS and variance.high > 2 * figures.tolerance and could_have_some


def _label(figures: Figures, bias: Estimate, variance: Estimate) -> Label:
    if figures.divergence:
        return "diverged"
    high_bias, high_variance = _high_parts(figures, bias, variance)
    if high_bias and high_variance:
        return "high_bias_and_variance"
    if high_bias:
        return "inconclusive" if _variance_may_hide(figures, variance) else "high_bias"
    if high_variance:
        return "high_variance"
    could_be_high = max(bias.high, variance.high) > CLEARLY_LOW * figures.tolerance
    return "inconclusive" if figures.held_out_rows < FEW_ROWS and could_be_high else "good_fit"


_MEANINGS = {
    "high_bias": "the network does poorly even on the rows that it trained on.",
    "high_variance": "the network fits its training rows clearly better than new ones.",
    "high_bias_and_variance": "the network does poorly on its training rows, and worse still on new ones.",
}


def _summary(
    figures: Figures, label: Label, achievable: Estimate, shares: tuple[float, ...], mismatch: Estimate | None
) -> str:
    if label == "diverged":
        return f"Diverged: the loss stopped being a number, so training ended. {figures.divergence}"
    drifts = mismatch is not None and is_high(mismatch, figures.tolerance)
    sentences = [
        f"{LABEL_NAMES[label]}: {_meaning(figures, label, shares, drifts)}",
        f"{_ERROR_NAMES[figures.measure]} is {percent(figures.train.value)} on training and "
        f"{percent_range(figures.validation)} on validation; about {percent(achievable.value)} looks achievable.",
    ]
    if is_unproven_variance(label, shares[2], figures.tolerance):
        sentences.append("No model did much better on new rows, so only retraining can show what there is to win.")
    if mismatch and drifts:
        sentences.append(
            f"Data mismatch adds {points(mismatch.value)}: the validation rows differ from the training rows, "
            "which regularization can't cure."
        )
    if _no_signal(figures):
        few = "on so few rows, " * (figures.held_out_rows < FEW_ROWS)
        sentences.append(
            f"No model found signal in these features: {few}none clearly beats always giving the same answer."
        )
    if (rare := figures.rare_class) and rare.recall < POOR_RECALL:
        sentences.append(
            f"Accuracy of {percent(rare.accuracy)} hides that only {percent(rare.recall)} of {rare.name} rows "
            "are found."
        )
        if figures.validation.value - rare.rebalanced_error > figures.tolerance:
            sentences.append(
                f"The threshold is a cause: giving rare classes equal say brings it to {percent(rare.rebalanced_error)}"
                " balanced error with no retraining."
            )
    if figures.suspected_leaks:
        sentences.append(f"Treat this with care: {', '.join(figures.suspected_leaks)} may give the answer away.")
    return " ".join(sentences)


def _meaning(figures: Figures, label: Label, shares: tuple[float, ...], drifts: bool) -> str:
    if label == "inconclusive":
        way_out = "More rows would tell." if figures.cross_validated else "Cross-validation would tell more."
        if is_high(difference(figures.train, _achievable(figures)[0]), figures.tolerance):
            return f"bias is clearly high, but too few rows were held out to tell whether variance is too. {way_out}"
        return f"too few rows were held out to tell bias from variance. {way_out}"
    if label != "good_fit":
        return _MEANINGS[label]
    _, bias, variance, _ = shares
    gap = figures.held_out.value - figures.train.value
    larger = "bias" if bias > variance or gap <= 0 else "variance"
    where = " on rows like the training rows" if drifts else ""
    left = f"What is left to win, about {points(bias + variance)}, is mostly {larger}"
    if bias + variance < 0.0005:
        left = f"No model did better on unseen rows; if either holds it back, it is {larger}"
    if not figures.validation.value:
        left = "It got every validation row right"
    return f"neither bias nor variance is clearly high{where}. {left}."


def _no_signal(figures: Figures) -> bool:
    if (constant := figures.constant) is None:
        return False
    errors = [figures.held_out, *(one.error for one in figures.references)]
    return all(error.value >= LITTLE_SIGNAL * constant.value or error.high >= constant.value for error in errors)


def _reasoning(
    figures: Figures,
    label: Label,
    achievable: Estimate,
    source: str,
    bias: Estimate,
    variance: Estimate,
    mismatch: Estimate | None,
) -> list[str]:
    high_bias, high_variance = _high_parts(figures, bias, variance)

    def reading(part: Estimate, high: bool) -> str:
        if high:
            return "That is high." if part.low > 0 else "That is probably high, though luck can't be ruled out."
        if part.value > figures.tolerance:
            return "That would matter, but the luck of the split could explain it."
        if label == "inconclusive" and part.high > 2 * figures.tolerance:
            return "That looks low, but with so few rows it could still be high."
        if part.value <= 0:
            return "So there is none to speak of."
        return f"That is under the {points(figures.tolerance)} that matter."

    held_out = "held-back training rows" if figures.train_dev else "validation"
    steps = [
        _MEASURE_NOTES[figures.measure],
        f"About {percent_range(achievable)} looks achievable: {source}.",
        f"Avoidable bias is training error minus achievable error: {points_range(bias)}. {reading(bias, high_bias)}",
        f"Variance is the error on {held_out} minus training error: {points_range(variance)}. "
        + reading(variance, high_variance),
    ]
    if mismatch:
        steps.append(
            f"Mismatch is validation error minus the error on {held_out}: {points_range(mismatch)}. "
            + reading(mismatch, is_high(mismatch, figures.tolerance))
        )
    if high_variance:
        if figures.parameters > figures.train_rows > 0:
            steps.append(
                f"With {figures.parameters:,} parameters for {figures.train_rows:,} training rows, "
                "the network has room to memorize them."
            )
        if bias.value < 0:
            steps.append(
                "Training error is below what is achievable, so part of the gap is memorized noise: closing it "
                f"would win back about {points(max(figures.held_out.value - achievable.value, 0))}."
            )
    return steps


_ERROR_NAMES = {"error": "Error", "balanced_error": "Balanced error", "unexplained": "Error (1 − R²)"}
_MEASURE_NOTES = {
    "error": "Error is the share of rows given the wrong class.",
    "balanced_error": "One class is far commoner than the rest, so errors are averaged class by class. "
    "Always naming the common class would then score no better than guessing.",
    "unexplained": "Error is the share of the target's spread that the model leaves unexplained, 1 − R².",
}
