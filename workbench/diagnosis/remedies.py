"""Every remedy, with the strengths to try. The advice and Try fixes both read this one list.

To add a remedy, write a function under `@remedy` that returns the changes to try, likeliest first, or nothing
where it doesn't apply. Changes that leave the settings as they are get dropped.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from workbench.diagnosis.verdict import is_high, is_unproven_variance
from workbench.results import Advice, Changes, DataSummary, Finding, Part, Verdict
from workbench.settings import Settings

_MOST_ADVICE = 7
_WIDEST = 1024
_MOST_ROWS_FOR_POWERS = 100_000


@dataclass(frozen=True)
class Case:
    """What remedies are chosen from."""

    settings: Settings
    defaults: Settings  # what the workbench would choose for this data
    data: DataSummary
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    rare_share: float | None = None  # the positive class's share of the training rows

    @property
    def hidden(self) -> tuple[int, ...]:
        return self.settings.hidden or ()

    def features(self, *kinds: str) -> int:
        return sum(one.role == "feature" and (not kinds or one.kind in kinds) for one in self.data.columns)


@dataclass(frozen=True)
class Remedy:
    name: str
    addresses: Any
    reason: str
    strengths: tuple[Changes, ...]


_Strengths = Callable[[Case], list[Changes]]
_REMEDIES: list[tuple[str, str, str, _Strengths]] = []


def remedy(name: str, addresses: str, reason: str) -> Callable[[_Strengths], _Strengths]:
    def register(strengths: _Strengths) -> _Strengths:
        _REMEDIES.append((name, addresses, reason, strengths))
        return strengths

    return register


def _stronger(name: str, now: float | None, levels: list[float]) -> list[Changes]:
    return [{name: level} for level in levels if level > 1.4 * (now or 0)][:3]


@remedy("Lower the threshold", "rare_classes", "Calling a row positive at a lower probability finds more of them.")
def _threshold(case: Case) -> list[Changes]:
    untouched = case.settings.threshold is None and not case.settings.class_weights
    return [{"threshold": float(f"{case.rare_share:.2g}")}] if case.rare_share and untouched else []


@remedy("Class weights", "rare_classes", "Each class then counts as much as any other in training.")
def _class_weights(case: Case) -> list[Changes]:
    return [{"class_weights": True, "threshold": None}] * (not case.settings.class_weights)


@remedy("Less regularization", "bias", "Penalties and dropout hold the network back from fitting its training rows.")
def _less_regularization(case: Case) -> list[Changes]:
    s = case.settings
    if case.verdict.label != "good_fit" and not (s.l1 + (s.l2 or 0) > 2e-4 or (s.dropout or 0) + s.input_dropout > 0.1):
        return []  # too slight to be the cause of a large bias
    return [
        {
            "l1": s.l1 * factor,
            "l2": (s.l2 or 0) * factor,
            "dropout": min((s.dropout or 0) / 2, 0.2) * bool(factor),
            "input_dropout": 0.0,
            "layer_dropout": (),
            "max_norm": 0.0,
        }
        for factor in (0.01, 0.1, 0)
    ]


@remedy("A wider network", "bias", "More units can follow a more complicated pattern.")
def _wider(case: Case) -> list[Changes]:
    if not case.hidden:
        return [{"hidden": (64,)}, {"hidden": (64, 64)}]
    factors = [factor for factor in (2, 4) if factor * max(case.hidden) <= _WIDEST]
    return [{"hidden": tuple(max(units * factor, 16 * factor) for units in case.hidden)} for factor in factors]


@remedy("A deeper network", "bias", "Another layer can combine what the earlier ones found.")
def _deeper(case: Case) -> list[Changes]:
    if not 0 < len(case.hidden) < 4:
        return []
    rates = case.settings.layer_dropout
    return [{"hidden": (*case.hidden, case.hidden[-1]), "layer_dropout": rates + rates[-1:]}]


@remedy("Train longer", "bias", "The network may not have finished learning.")
def _longer(case: Case) -> list[Changes]:
    s = case.settings
    epochs, patience = s.epochs or 1, {"patience": 3 * (s.patience or 1)} if s.early_stopping else {}
    return [
        {"epochs": min(longer, 1_000_000), **patience}
        for longer in (3 * epochs, max(3 * epochs, case.defaults.epochs or 1))
    ]


@remedy("Another learning rate", "bias", "Steps that are too small or too large both leave training error high.")
def _learning_rate(case: Case) -> list[Changes]:
    rate = case.settings.learning_rate or 0
    return [{"learning_rate": float(f"{rate * factor:.3g}")} for factor in (3, 0.3, 10) if rate * factor <= 1]


@remedy("The Adam optimizer", "bias", "Adam sizes each weight's step by itself, and usually learns sooner.")
def _optimizer(case: Case) -> list[Changes]:
    adaptive = case.settings.optimizer in ("adam", "adamw")
    return [] if adaptive else [{"optimizer": "adam", "learning_rate": rate} for rate in (1e-3, 1e-2)]


@remedy("Squares and products", "bias", "They hand the network curves and interactions ready-made.")
def _more_features(case: Case) -> list[Changes]:
    # With plenty of rows the network finds these itself, and the added columns would fill memory.
    suits = 0 < case.features("number") <= 20 and case.data.count(Part.TRAIN) <= _MOST_ROWS_FOR_POWERS
    return [{"degree": 2}] if case.settings.degree == 1 and suits else []


@remedy("Batch norm", "bias", "Rescaling inside the network helps its layers learn at the same pace.")
def _batch_norm(case: Case) -> list[Changes]:
    return [{"batch_norm": True}] if len(case.hidden) > 1 and (case.settings.batch_size or 0) >= 16 else []


@remedy("Early stopping", "variance", "It keeps the epoch at which validation was best, before memorizing set in.")
def _early_stopping(case: Case) -> list[Changes]:
    return [{"early_stopping": True}]


@remedy("Augmentation", "variance", "Slightly moved copies of the images act as more training data.")
def _augmentation(case: Case) -> list[Changes]:
    if not case.data.image_shape or case.settings.shift or case.settings.rotation:
        return []
    longer = {"epochs": 2 * (case.settings.epochs or 1)}
    return [{"rotation": turn, "shift": shift, "zoom": shift, **longer} for turn, shift in ((8.0, 0.06), (15.0, 0.1))]


@remedy("More L2", "variance", "A penalty on large weights favours smoother patterns.")
def _l2(case: Case) -> list[Changes]:
    return _stronger("l2", case.settings.l2, [1e-4, 1e-3] if case.data.image_shape else [1e-2, 1e-3, 3e-2, 0.1])


@remedy("More L1", "variance", "A penalty that zeroes weights lets the network ignore useless inputs.")
def _l1(case: Case) -> list[Changes]:
    return _stronger("l1", case.settings.l1, [1e-5] if case.data.image_shape else [2e-3, 5e-4, 6e-3, 2e-2])


@remedy("More dropout", "variance", "Dropping units at random stops the network relying on any one of them.")
def _dropout(case: Case) -> list[Changes]:
    if not case.hidden or case.settings.layer_dropout:
        return []
    return _stronger("dropout", case.settings.dropout, [0.3, 0.5, 0.7])


@remedy("A smaller network", "variance", "Fewer parameters leave less room to memorize.")
def _smaller(case: Case) -> list[Changes]:
    if not case.hidden:
        return [{"degree": case.settings.degree // 2}] * (case.settings.degree > 1)
    return [
        {"hidden": tuple(min(units, max(units // 4, 4)) for units in case.hidden)},
        {"hidden": (), "layer_dropout": ()},
    ]


@remedy("Fewer features", "variance", "Columns that say little about the target mostly offer noise to memorize.")
def _fewer_features(case: Case) -> list[Changes]:
    now = min(case.features(), case.settings.max_features or case.features())
    return [{"max_features": now // part} for part in (2, 4) if now // part >= 2]


@remedy("Bagging", "variance", "The average of several networks cancels their separate mistakes.")
def _bagging(case: Case) -> list[Changes]:
    return [{"members": 5}] * (case.settings.members == 1)


def _standard_settings(case: Case) -> Remedy:
    standard = case.defaults.of("Network", "Training")
    changes = {
        name: value for name, value in standard.items() if name not in ("seed", "engine", "class_weights", "loss")
    }
    return Remedy("The standard settings", "health", "The workbench's own choice for data of this size.", (changes,))


def concerns(verdict: Verdict) -> list[str]:
    """What to work on, in order: bias comes before variance."""
    rare = ["rare_classes"] * (verdict.measure == "balanced_error")
    by_label = {
        "high_bias": ["bias"],
        "high_variance": ["variance"],
        "high_bias_and_variance": ["bias", "variance"],
        "diverged": [],
    }
    remainder = ["bias", "variance"] if verdict.bias_share > verdict.variance_share else ["variance", "bias"]
    return ["health", *rare, *by_label.get(verdict.label, remainder)]


def remedies_for(case: Case, addresses: list[str], with_standard: bool = False) -> list[Remedy]:
    found = [Remedy(one.remedy_label, "health", one.message, (one.remedy,)) for one in case.findings if one.remedy]
    found = [_standard_settings(case)] * with_standard + found
    found += [Remedy(name, aim, reason, tuple(strengths(case))) for name, aim, reason, strengths in _REMEDIES]
    chosen, seen = [], [{}]  # type: ignore[var-annotated]
    for one in sorted(
        (one for one in found if one.addresses in addresses), key=lambda one: addresses.index(one.addresses)
    ):
        strengths = []
        for changes in one.strengths:
            if (real := case.settings.changed(changes).differences(case.settings)) not in seen:
                seen.append(real)
                strengths.append(real)
        if strengths:
            chosen.append(Remedy(one.name, one.addresses, one.reason, tuple(strengths)))
    return chosen


def advise(case: Case) -> tuple[Advice, ...]:
    verdict, advice = case.verdict, []
    if verdict.label == "inconclusive":
        reason = "It scores every row outside the test set, which narrows the intervals."
        advice.append(Advice("evidence", "Cross-validate", reason))
    if verdict.mismatch and is_high(verdict.mismatch, verdict.tolerance):
        reason = "Add recent or same-source rows to training, or a feature that captures what changed."
        advice.append(Advice("mismatch", "Train on rows like the validation rows", reason))
    aims = concerns(verdict)
    if verdict.label == "good_fit":
        aims.pop()  # the smaller remainder, whose remedies pull the other way
    if case.settings.early_stopping and is_unproven_variance(verdict.label, verdict.variance_share, verdict.tolerance):
        aims.append("bias")  # the gap may be harmless, and a stronger network better still
    remedies = remedies_for(case, aims)
    each = _MOST_ADVICE // max(len({"bias", "variance"} & set(aims)), 1)
    for aim in aims:
        suited = [one for one in remedies if one.addresses == aim][:each]
        advice += [Advice(one.addresses, one.name, one.reason, one.strengths[0]) for one in suited]
        if aim == "variance" and aim in verdict.label:
            advice.append(Advice("variance", "More training rows", "A learning curve shows how much they would buy."))
    return tuple(advice)
