"""One function for each command. Each runs as a job, and returns what to print."""

from argparse import Namespace
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any

from workbench import report as reports
from workbench.cli import as_json, summaries
from workbench.cli.parser import given, plan_of, settings_of, space_of
from workbench.data.dataset import Dataset
from workbench.data.prepare import describe_columns, prepare
from workbench.data.source import load_source
from workbench.errors import WorkbenchError
from workbench.experiments import derived_runs, final, hand_off, prediction, stored, studies
from workbench.experiments import run as training
from workbench.experiments.cluster import ClusterExecutor
from workbench.experiments.compare import compare as compare_runs
from workbench.progress import Progress
from workbench.project import Project
from workbench.report import sections
from workbench.report.blocks import Block, Text
from workbench.results import Finding, Run, Study
from workbench.settings import Settings, StudyPlan


@dataclass
class Outcome:
    data: dict[str, Any]
    blocks: list[Block]
    problem: WorkbenchError | None = None  # what went wrong after there was a result to show


def _load(arguments: Namespace, progress: Progress) -> Dataset:
    settings = settings_of(arguments)
    progress.report("Reading")
    return prepare(load_source(arguments.data, settings), settings)


@contextmanager
def _working(arguments: Namespace, create: bool = False) -> Iterator[Project]:
    """Opens the project, once it is clear that the report that was asked for could be written."""
    if path := getattr(arguments, "report", None):
        reports.check_report_path(path)
    with Project(arguments.project, create=create) as project:
        yield project


def _finish(arguments: Namespace, project: Project, result: Run | Study, progress: Progress) -> Outcome:
    if isinstance(result, Run):
        outcome = Outcome(as_json.of_run(result), [] if arguments.json else summaries.of_run(project, result))
    else:
        outcome = Outcome(as_json.of_study(result), [] if arguments.json else summaries.of_study(result))
    try:
        if (path := getattr(arguments, "report", None)) and not progress.stopped:
            warnings = reports.write_report(project, path, progress, result.number if isinstance(result, Run) else None)
            outcome.blocks += [Text(f"Wrote {path}."), *map(Text, warnings)]
        if project.notice:
            raise WorkbenchError(project.notice)
    except WorkbenchError as error:
        outcome.problem = error
    return outcome


def _said(data: dict[str, Any], *lines: str) -> Outcome:
    return Outcome(data, [Text(line) for line in lines])


def _executor(arguments: Namespace) -> AbstractContextManager[Executor | None]:
    return ClusterExecutor(arguments.cluster) if arguments.cluster else nullcontext()


def inspect(arguments: Namespace, progress: Progress) -> Outcome:
    settings = settings_of(arguments)
    progress.report("Reading")
    source = load_source(arguments.data, settings)
    table, more = source.main, {}
    try:
        summary = prepare(source, settings).summary
        columns, findings = summary.columns, summary.findings
        more = {"parts": as_json.part_sizes(summary), "target": summary.target.name, "classes": summary.target.classes}
        more |= {"task": summary.target.task} if settings.target else {}
    except WorkbenchError as error:
        if settings.target or error.setting not in (None, "target", "task", "split"):
            raise
        summary, columns = None, describe_columns(source, settings)  # only the guessed target is at fault
        findings = (
            *table.findings,
            Finding("no_target", f"No target could be guessed: {error} Name one with --target.", "note"),
        )
    data = {
        "rows": len(table.frame),
        "columns": columns,
        "findings": findings,
        "layout": table.layout,
        "sheets": table.sheets,
    }
    return Outcome(data | more, summaries.of_file(table, findings, summary))


def train(arguments: Namespace, progress: Progress) -> Outcome:
    dataset = _load(arguments, progress)
    with _working(arguments, create=True) as project:
        return _finish(arguments, project, training.train(dataset, dataset.settings, project, progress), progress)


def _study(arguments: Namespace, progress: Progress, plan: StudyPlan) -> Outcome:
    dataset = _load(arguments, progress)
    with _working(arguments, create=True) as project, _executor(arguments) as executor:
        study = studies.run_study(dataset, dataset.settings, plan, project, progress, executor)
        return _finish(arguments, project, study, progress)


def cv(arguments: Namespace, progress: Progress) -> Outcome:
    return _study(arguments, progress, plan_of(arguments, kind="cv"))


def search(arguments: Namespace, progress: Progress) -> Outcome:
    counts = {name: count for name in ("random", "bayesian") if (count := getattr(arguments, name))}
    if not counts and not arguments.grid:
        raise WorkbenchError("Say what to search, such as --grid l2=0,1e-4,1e-2, or --random 30.")
    sampling = [{"sampler": name, "trials": count} for name, count in counts.items()] or [{}]
    return _study(arguments, progress, plan_of(arguments, kind="search", space=space_of(arguments.grid), **sampling[0]))


def curve(arguments: Namespace, progress: Progress) -> Outcome:
    if arguments.over == "rows":
        return _study(arguments, progress, plan_of(arguments, kind="learning_curve"))
    return _study(arguments, progress, plan_of(arguments, kind="validation_curve", space=space_of([arguments.over])))


def ensemble(arguments: Namespace, progress: Progress) -> Outcome:
    return _study(arguments, progress, plan_of(arguments, kind="ensemble"))


def fix(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project, _executor(arguments) as executor:
        study = studies.fix_run(project, arguments.run, plan_of(arguments), progress, executor)
        return _finish(arguments, project, study, progress)


def resume(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project, _executor(arguments) as executor:
        unfinished = [row.number for row in project.studies() if row.status != "finished"]
        if arguments.study is None and not unfinished:
            raise WorkbenchError("This project has no stopped study to resume.")
        number = unfinished[-1] if arguments.study is None else arguments.study
        return _finish(arguments, project, studies.resume_study(project, number, progress, executor), progress)


def runs(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        rows = [vars(row) | {"run": row.number} for row in project.runs()]
        data = {"runs": rows, "studies": project.studies(), "current": project.current}
        return Outcome(data, summaries.of_project(project))


def show(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        result: Run | Study
        if arguments.study is None:
            result = project.run(arguments.run)
        elif arguments.trial:
            result = derived_runs.open_trial(project, arguments.study, arguments.trial, progress)
        else:
            result = project.study(arguments.study)
        return _finish(arguments, project, result, progress)


def edit(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        run = project.run(arguments.run)
        if arguments.delete:
            if arguments.run is None:
                raise WorkbenchError("Name the run to delete with --run.")
            project.delete_run(run.number)
            return _said({"deleted": run.number}, f"Deleted run {run.number}.")
        if changes := given(arguments, Settings):
            run = stored.rejudge(project, run.number, **changes)
        if words := {name: text for name in ("name", "notes") if (text := getattr(arguments, name)) is not None}:
            run = project.update_run(run.number, **words)
        if arguments.pin is not None:
            project.pin(run.number if arguments.pin else None)
        return _finish(arguments, project, run, progress)


def compare(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        first, second = map(project.run, arguments.runs)
        comparison = compare_runs(project, first, second)
    gain = comparison.gain
    data = vars(comparison) | {
        "paired": gain is not None,
        "gain": gain and gain.value,
        "interval": gain and (gain.low, gain.high),
    }
    data["settings"] = {
        name: (getattr(first.settings, name), value)
        for name, value in second.settings.differences(first.settings).items()
    }
    return Outcome(data, sections.comparison_blocks([first, second], [comparison]))


def average(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        return _finish(arguments, project, derived_runs.average_runs(project, arguments.runs, progress), progress)


def gradients(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        run = stored.check_gradients(project, project.run(arguments.run).number, progress)
    return Outcome({"run": run.number, "layers": run.gradient_check}, sections.gradient_check_blocks(run))


def finalize(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        return _finish(arguments, project, final.finalize(project, arguments.run, progress), progress)


def predict(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        run = project.run(arguments.run)
        result = prediction.predict(project, run.number, arguments.data, progress, settings_of(arguments))
    frame = result.frame if arguments.top is None else prediction.top_rows(run, result.frame, arguments.top)
    progress.report("Writing")
    reports.write_table(frame, arguments.out, [arguments.data, arguments.project, *hand_off.input_files(run)], progress)
    data = {"run": run.number, "rows": len(frame), "out": arguments.out, "notes": result.notes}
    data |= {"metrics": as_json.of_scores(result.scores) if result.scores else None, "scored_rows": result.scored_rows}
    return Outcome(
        data, [Text(f"Wrote {len(frame):,} rows to {arguments.out}."), *summaries.of_prediction(run, result)]
    )


def rank(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        run = project.run(arguments.run)
        frame = prediction.ranked_list(project, run.number, arguments.top)
    reports.write_table(frame, arguments.out, [arguments.project, *hand_off.input_files(run)], progress)
    return _said(
        {"run": run.number, "rows": len(frame), "out": arguments.out}, f"Wrote {len(frame):,} rows to {arguments.out}."
    )


def report(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        warnings = reports.write_report(project, arguments.out, progress, arguments.run)
    return _said({"out": arguments.out, "warnings": warnings}, f"Wrote {arguments.out}.", *warnings)


def export(arguments: Namespace, progress: Progress) -> Outcome:
    with _working(arguments) as project:
        run = project.run(arguments.run)
    paths = hand_off.export_model(run, arguments.out, progress)
    return _said({"run": run.number, "files": paths}, *(f"Wrote {path}." for path in paths))
