"""The Excel report: a summary in words, then tidy sheets of real numbers. Rates are fractions."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from workbench.diagnosis.decision import decide
from workbench.progress import Progress
from workbench.report import sections
from workbench.report.blocks import Block, Bullets, Callout, Code, Table, Text
from workbench.report.scope import Scope
from workbench.report.sections.advice import remedies_tried_on
from workbench.report.tables import MOST_ROWS, open_workbook
from workbench.results import LABEL_NAMES, MEASURE_NAMES, METRIC_NAMES, Estimate, Run, Scored, Study
from workbench.settings import STUDY_TITLES, Settings
from workbench.settings.text import describe_changes

Row = tuple[str, dict[str, Any]]  # a sheet's name, and a value for each of some columns
_SHEETS = ("Runs", "Metrics", "Classes", "Confusion", "Curves", "Studies", "Candidates", "Trials", "Remedies")


def write_workbook(scope: Scope, path: Path, progress: Progress) -> tuple[str, ...]:
    sheets: dict[str, list[dict[str, Any]]] = defaultdict(list, {name: [] for name in _SHEETS})
    for rows in _row_groups(scope):
        progress.check()
        for name, row in rows:
            sheets[name].append(row)
    notes = tuple(
        f"The {name} sheet holds the first {MOST_ROWS:,} of {len(rows):,} rows, which is Excel's limit."
        for name, rows in sheets.items()
        if len(rows) > MOST_ROWS
    )
    with open_workbook(path, progress) as book:
        summary = [*_summary(scope), *(("Left out", note) for note in notes)]
        book.add_sheet("Summary", ("Report", scope.title), summary, is_prose=True)
        for name, records in sheets.items():
            if header := list(dict.fromkeys(column for row in records for column in row)):
                book.add_sheet(name, header, [[row.get(column) for column in header] for row in records[:MOST_ROWS]])
    return notes


def _row_groups(scope: Scope) -> Iterator[Iterator[Row]]:
    yield from map(_study_rows, scope.studies)
    yield from map(_run_rows, scope.runs())
    if scope.run:
        yield _prediction_rows(scope.run)


def _summary(scope: Scope) -> Iterator[tuple[str, str]]:
    topics: dict[str, list[Block]] = {}
    if run := scope.run:
        verdict = run.assessment.verdict
        topics = {
            f"Verdict on run {run.number}": sections.verdict_blocks(verdict),
            "What to do next": sections.advice_blocks(verdict, run.settings, remedies_tried_on(scope.project, run)),
            "Data": sections.data_blocks(run.data) + sections.data_finding_blocks(run.data),
            "Training health": sections.health_blocks(run),
            "Metrics": [block for block in sections.metric_blocks(run) if not isinstance(block, Table)],
            "How to reproduce it": sections.reproduce_blocks(run),
        }
    for final in scope.final_runs():
        topics[f"Final test: run {final.number}"] = sections.final_test_blocks(scope.project, final, brief=True)
    for topic, blocks in topics.items():
        yield from ((topic, sentence) for block in blocks for sentence in _sentences(block))
    yield "Reading the sheets", "Rates are fractions. Low and high are the ends of a 95% interval."


def _sentences(block: Block) -> list[str]:
    match block:
        case Callout(text, _, title):
            return [f"{title}. {text}" if title else text]
        case Text(text) | Code(text):
            return [text]
        case Bullets(items):
            return list(items)
        case Table():
            return [" · ".join(cell for cell in row if cell) for row in block.rows]
    return []


def _spread(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    values = (estimate.value, estimate.low, estimate.high) if estimate else (None,) * 3
    return dict(zip((name, f"{name} low", f"{name} high"), values, strict=True))


def _setting(name: str, value: Any) -> Any:
    return Settings.declaration(name).format(value) if isinstance(value, tuple | dict) else value


def _scored_parts(run: Run) -> dict[str, Scored]:
    assessment, test = run.assessment, run.final and run.final.test
    parts = {"training": assessment.train, "train-dev": assessment.train_dev, "validation": assessment.validation}
    source = f" (run {run.final.source_run})" if run.final else ""
    return {name + source: one for name, one in parts.items() if one} | ({"test": test} if test else {})


def _run_rows(run: Run) -> Iterator[Row]:
    verdict, history, target = run.assessment.verdict, run.history, run.assessment.target
    key = {"Run": run.number}
    overview = {
        "Name": run.name,
        "Data": run.data.name,
        "What changed": run.change,
        "Verdict": LABEL_NAMES[verdict.label],
        "Measure": MEASURE_NAMES[verdict.measure],
        "Training error": verdict.train.value,
        **_spread("Validation error", verdict.validation),
        "Achievable": verdict.achievable.value,
        **_spread("Bias", verdict.bias),
        **_spread("Variance", verdict.variance),
        "Mismatch": verdict.mismatch and verdict.mismatch.value,
        "Parameters": run.parameters,
        "Epoch kept": history.kept_epoch,
        "Final refit of run": run.final and run.final.source_run,
        "Seconds": run.seconds,
        "Created": datetime.fromisoformat(run.created).replace(tzinfo=None),
        "Notes": run.notes,
    }
    chosen = run.settings.of("Network", "Training") | run.settings.differences(Settings())
    yield "Runs", key | overview | {name: _setting(name, value) for name, value in chosen.items()}

    for part, scored in _scored_parts(run).items():
        scores, where = scored.scores, key | {"Part": part}
        for name, label in METRIC_NAMES.items():
            if name in scores.metrics or name in scores.undefined:
                value = _spread("Value", scores.metrics.get(name))
                yield "Metrics", where | {"Metric": label, **value, "Undefined because": scores.undefined.get(name)}
        for one in (*scores.classes, *scores.averages):
            figures = {"Precision": one.precision, "Recall": one.recall, "F1": one.f1, "Rows": one.support}
            yield "Classes", where | {"Class": one.name} | figures
        if scores.confusion is not None and not part.startswith("train"):
            for actual, said in np.argwhere(scores.confusion):
                names = {"Actual": target.classes[actual], "Predicted": target.classes[said]}
                yield "Confusion", where | names | {"Rows": scores.confusion[actual, said]}

    curves = {
        "Training loss": history.train_loss,
        "Validation loss": history.validation_loss,
        "Penalty": history.penalty,
        "Training metric": history.train_metric,
        "Validation metric": history.validation_metric,
    }
    metric = {"Metric": "Accuracy" if target.classes else "R²"}
    for epoch, values in enumerate(zip(*curves.values(), strict=True), 1):
        yield "Curves", key | {"Epoch": epoch, **dict(zip(curves, values, strict=True))} | metric


def _prediction_rows(run: Run) -> Iterator[Row]:
    target = run.assessment.target
    for part, scored in _scored_parts(run).items():
        if part.startswith("train"):
            continue
        rows, actual, output = scored.predictions.rows, scored.predictions.actual, scored.predictions.output
        columns = {"Row": rows + 1, "Actual": actual, "Predicted": output}
        if target.classes:
            names = np.array(target.classes, object)
            columns |= {"Actual": names[actual], "Predicted": names[decide(target, run.assessment.decision, output)]}
            columns |= {f"Probability of {name}": output[:, at] for at, name in enumerate(target.classes)}
        for values in zip(*columns.values(), strict=True):
            yield "Predictions", {"Run": run.number, "Part": part, **dict(zip(columns, values, strict=True))}


def _study_rows(study: Study) -> Iterator[Row]:
    key = {"Study": study.number}
    about = {"Kind": STUDY_TITLES[study.plan.kind], "Data": study.data.name, "Status": study.status}
    answer = {"Measure": MEASURE_NAMES[study.measure], "Answer": study.summary, "Notes": " ".join(study.notes)}
    yield "Studies", key | about | {"Trials": len(study.trials), "Seconds": study.seconds} | answer
    for one in study.candidates:
        errors = {"Training error": one.train.value, **_spread("Validation error", one.validation)}
        varied = {name: _setting(name, value) for name, value in one.changes.items()}
        yield "Candidates", key | {"Candidate": one.label, **errors, "Diverged": one.diverged} | varied
    for trial in study.trials:
        figures = {
            "Fold": trial.fold,
            "Resample": None if trial.resample is None else trial.resample + 1,
            "Training rows": trial.train_rows,
            "Training error": trial.train_error,
            "Validation error": trial.validation_error,
            "Epoch kept": trial.kept_epoch,
            "Diverged": trial.diverged,
            "Seconds": trial.seconds,
        }
        yield "Trials", key | figures | {name: _setting(name, value) for name, value in trial.changes.items()}
    applied = {(step.remedy.round, step.remedy.name): step.run for step in study.trail}
    for remedy in study.remedies:
        figures = {
            "Round": remedy.round,
            "Remedy": remedy.name,
            "Change": describe_changes(remedy.changes),
            **_spread("Gain", remedy.gain),
            "Outcome": remedy.outcome.replace("_", " "),
            "Training error": remedy.train_error,
            "Validation error": remedy.validation_error,
            "Applied as run": applied.get((remedy.round, remedy.name)),
        }
        yield "Remedies", key | figures
