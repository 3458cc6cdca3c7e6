"""One run: train, score, judge and store."""

import platform
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from functools import cache
from importlib.metadata import version

import numpy as np

from workbench.data.dataset import Dataset
from workbench.data.encode import Encoded, encode_rows
from workbench.diagnosis.decision import balanced_decision
from workbench.diagnosis.health import Evidence, examine
from workbench.diagnosis.losses import row_loss
from workbench.diagnosis.metrics import measured_error
from workbench.diagnosis.verdict import is_high
from workbench.experiments.assessing import assess, with_advice
from workbench.experiments.defaults import preview, split_encoding, usual_rate
from workbench.experiments.explain import explain
from workbench.experiments.fitting import at_most, fit_network, predictions_for, resamples
from workbench.experiments.references import references_for
from workbench.experiments.surface import natural_grid
from workbench.progress import Progress, Stopped
from workbench.project import Project
from workbench.results import Assessment, Fit, History, LiveRun, Member, Part, Probes, Reference, Run
from workbench.settings import Settings
from workbench.settings.text import describe_changes
from workbench.training import runtime
from workbench.training.layout import Layout, loss_name

SCORED_TRAINING_ROWS = 60_000
_PROBED_ROWS = 512
_LIBRARIES = ("diagnostics-workbench", "tensorflow", "keras", "numpy", "pandas", "scikit-learn")


def train(dataset: Dataset, settings: Settings, project: Project, progress: Progress, change: str = "") -> Run:
    """Publishes LiveRun records. Stop keeps what was learned, and raises Stopped only if that is nothing yet."""
    settings, _ = preview(dataset, settings)
    runtime.load(progress)
    began = time.perf_counter()
    rows, watched = dataset.rows(Part.TRAIN), dataset.rows(Part.VALIDATION)
    encoding, grid = split_encoding(dataset, settings), natural_grid(dataset)

    def publish(history: History, member: Member) -> None:
        surface = grid.surface([member]) if grid and progress.is_watched else None
        progress.partial = LiveRun(dataset.target, settings.epochs or 0, history, surface)

    with references_alongside(dataset, settings) as references:
        project.add_dataset(dataset)
        fits: list[Fit] = []
        for number, resample in enumerate(resamples(settings), 1):
            progress.stage = "" if resample is None else f"Network {number} of {settings.members}"
            try:
                options = {"on_epochs": publish, "keep_snapshots": not fits}
                fits.append(fit_network(dataset, settings, rows, watched, progress, resample, encoding, **options))
            except Stopped:
                if not fits:
                    raise
                break
        progress.stage = ""
        progress.report("Stopped; scoring what was learned" if progress.stopped else "Scoring")
        settings = settings.changed(engine=fits[0].member.settings.engine, members=len(fits))
        run = run_from(dataset, settings, fits, references.result(), began)
    return store(run, project, change)


@contextmanager
def references_alongside(dataset: Dataset, settings: Settings) -> Iterator[Future[tuple[Reference, ...]]]:
    """They go on after Stop, since the verdict on what was learned needs them, but not after a failure."""
    own = Progress()
    with ThreadPoolExecutor(1, "references") as pool:
        try:
            yield pool.submit(references_for, dataset, settings, own)
        finally:
            own.stop()


def run_from(
    dataset: Dataset, settings: Settings, fits: Sequence[Fit], references: tuple[Reference, ...], began: float
) -> Run:
    """The curves and probes are those of the first network."""
    first, members, target = fits[0], tuple(one.member for one in fits), dataset.target
    train_rows = at_most(dataset.rows(Part.TRAIN), min(SCORED_TRAINING_ROWS, 2_000_000 // target.outputs))
    train_dev = dataset.rows(Part.TRAIN_DEV)
    parameters = Layout.of(first.member.settings, first.member.encoding, target).parameters
    assessment = assess(
        dataset,
        settings,
        first.decision,
        predictions_for(members, dataset, train_rows),
        predictions_for(members, dataset, dataset.rows(Part.VALIDATION)),
        predictions_for(members, dataset, train_dev) if len(train_dev) else None,
        references,
        parameters=parameters,
        diverged=any(one.history.ending == "diverged" for one in fits),
    )
    sample = encode_rows(first.member.encoding, dataset, at_most(train_rows, _PROBED_ROWS))
    probes = _probes(first, dataset, sample)
    findings = examine(_evidence(settings, first.history, probes, assessment, sample))
    grid = natural_grid(dataset)
    return Run(
        number=0,
        settings=settings,
        data=dataset.summary,
        snapshot=dataset.source.fingerprint,
        split_key=dataset.split_key,
        parts=dataset.parts,
        parameters=parameters,
        history=first.history,
        members=members,
        assessment=with_advice(assessment, dataset, settings, findings),
        findings=findings,
        probes=probes,
        surface=grid.surface(members) if grid else None,
        explanation=explain(dataset, members, assessment),
        seconds=time.perf_counter() - began,
        created=now(),
        versions=versions(),
    )


def _probes(fit: Fit, dataset: Dataset, sample: Encoded) -> Probes | None:
    from workbench.training.probes import probe

    if not fit.snapshots:
        return None
    settings = fit.member.settings
    return probe(
        Layout.of(settings, sample.encoding, dataset.target), loss_name(settings, dataset.target), sample, fit.snapshots
    )


def _evidence(
    settings: Settings, history: History, probes: Probes | None, assessment: Assessment, sample: Encoded
) -> Evidence:
    target, actual = assessment.target, assessment.train.predictions.actual
    constant = np.bincount(actual) / len(actual) if target.classes else actual.mean()
    constant_loss = row_loss(target, actual, np.broadcast_to(constant, (len(actual), *constant.shape)), settings.loss)
    verdict = assessment.verdict
    has_bias = is_high(verdict.bias, verdict.tolerance)
    if has_bias and verdict.measure == "balanced_error":
        rebalanced = measured_error(
            verdict.measure, target, balanced_decision(target, actual), assessment.train.predictions
        )
        has_bias = rebalanced.value - verdict.achievable.value > verdict.tolerance
    return Evidence(
        settings,
        history,
        probes,
        float(constant_loss.mean()) or 1.0,
        assessment.validation.scores.metrics["loss"],
        np.sqrt(np.square(sample.x, dtype=np.float64).mean(axis=0)),
        has_bias,
        usual_rate(settings),
    )


def store(run: Run, project: Project, change: str = "") -> Run:
    earlier = project.last_run()
    return project.add_run(replace(run, change=change or (_change(earlier, run) if earlier else "first run")))


def _change(earlier: Run, run: Run) -> str:
    if earlier.data.name != run.data.name:
        return f"first run on {run.data.name}"
    changes = run.settings.differences(earlier.settings)
    if len(changes) > 1:
        changes.pop("engine", None)  # it follows from the others
    new_data = ["new version of the data"] * (
        earlier.snapshot != run.snapshot and not changes.keys() & run.settings.of("Reading", "Split")
    )
    return "; ".join(filter(None, [*new_data, describe_changes(changes, earlier.settings)])) or "nothing"


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="seconds")


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}}
