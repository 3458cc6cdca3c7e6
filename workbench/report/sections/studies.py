"""What a study has found so far."""

from collections.abc import Callable

from workbench.charts import search, studies
from workbench.charts.results import confusion_chart, predicted_chart
from workbench.report.blocks import Block, Bullets, Callout, Column, Shown, Table, Text, figure, titled
from workbench.report.sections.cells import count_column, duration, error_column, share_column
from workbench.report.sections.diagnosis import verdict_blocks
from workbench.report.sections.results import class_blocks, scores_blocks
from workbench.results import MEASURE_NAMES, Study
from workbench.settings import STUDY_TITLES, Settings
from workbench.settings.text import describe_changes, show_value
from workbench.wording import counted, points_range

_STATUSES = {
    "running": "Not finished, with {} so far.",
    "stopped": "Stopped after {}. It can be resumed.",
    "finished": "{}.",
}
_REGIONS = {"underfit": ("Underfits", "bias"), "good": ("Good", "good"), "overfit": ("Overfits", "variance")}
_DIVERGED = Shown("Diverged", "Diverged", "bad")


def study_title(study: Study) -> str:
    title = STUDY_TITLES[study.plan.kind]
    if study.plan.kind == "validation_curve" and study.plan.space:
        title += f" over {Settings.declaration(next(iter(study.plan.space))).label}"
    return f"Study {study.number}: {title}" + (f" on run {study.start_run}" if study.start_run else "")


def study_blocks(study: Study) -> list[Block]:
    """Tables have keys: a trial's key, or a position in the study's candidates or remedies."""
    status = _STATUSES[study.status].format(f"{counted(len(study.trials), 'trial')} in {duration(study.seconds)}")
    blocks: list[Block] = [Callout(study.summary)] if study.summary else []
    blocks.append(Text(f"{study.data.name}. {status}", "muted"))
    blocks += [Bullets(study.notes)] * bool(study.notes)
    if study.status == "running" and not study.trials:
        blocks.append(Callout("The first networks are being trained. Charts appear here as they finish."))
    return blocks + _BODIES[study.plan.kind](study)


def _error_columns(study: Study) -> list[Column]:
    measure = MEASURE_NAMES[study.measure]
    return [share_column(f"Training {measure}"), error_column(f"Validation {measure}")]


def trial_blocks(study: Study) -> list[Block]:
    """Keys are trial keys."""
    varied, measure = any(one.changes for one in study.trials), MEASURE_NAMES[study.measure]
    columns = [
        *[Column("Settings", prose=True)] * varied,
        Column("Fold"),
        count_column("Training rows"),
        share_column(f"Training {measure}"),
        share_column(f"{measure.capitalize()} on unseen rows"),
        count_column("Epoch kept"),
    ]
    rows = [
        (
            *[describe_changes(one.changes) or "as they are"] * varied,
            one.fold if one.resample is None else f"resample {one.resample + 1}",
            one.train_rows,
            one.train_error,
            one.validation_error,
            Shown(None, "Diverged", "bad") if one.diverged else one.kept_epoch,
        )
        for one in study.trials
    ]
    return [Table(columns, rows, [one.key for one in study.trials], "trial")] if rows else []


def _cross_validation(study: Study) -> list[Block]:
    charts, verdict, pooled = [studies.folds_chart(study)], [], []
    if assessment := study.assessment:
        target, scored = assessment.target, assessment.validation
        charts.append(
            confusion_chart(target, scored.scores) if target.classes else predicted_chart(target, scored.predictions)
        )
        scores = {"Training": assessment.train.scores, "Out of fold": scored.scores}
        verdict = verdict_blocks(assessment.verdict, "Over all the folds: ")
        pooled = scores_blocks(target, assessment.decision, scores)
        pooled += class_blocks(scored.scores, "Each class, out of fold")
    return verdict + figure(*charts) + pooled + titled("Each fold", trial_blocks(study))


def _curve_table(study: Study, name: str) -> list[Block]:
    judged = any(one.region or one.diverged for one in study.candidates)
    readings = {region: Shown(text, text, tone) for region, (text, tone) in _REGIONS.items()}
    rows = [
        (
            Shown(at, one.label),
            one.train.value,
            one.validation,
            *[_DIVERGED if one.diverged else readings.get(one.region)] * judged,
        )
        for at, one in enumerate(study.candidates)
    ]
    columns = [Column(name), *_error_columns(study), *[Column("Reading")] * judged]
    return [Table(columns, rows, range(len(rows)), "candidate")] if rows else []


def _validation_curve(study: Study) -> list[Block]:
    name = "".join(Settings.declaration(name).label for name in study.plan.space)
    return figure(studies.validation_curve_chart(study), studies.decomposition_chart(study)) + _curve_table(study, name)


def _learning_curve(study: Study) -> list[Block]:
    return figure(studies.learning_curve_chart(study)) + _curve_table(study, "Training rows")


def _bagging(study: Study) -> list[Block]:
    kept = [Text(f"The average is kept as run {study.best_run}.")] * bool(study.best_run)
    charts = figure(studies.members_chart(study), studies.decomposition_chart(study))
    return [*kept, *charts, *_curve_table(study, "Networks averaged")]


def leaderboard_blocks(study: Study) -> list[Block]:
    names = search.searched_settings(study)
    columns = [
        Column("Rank", numeric=True),
        *(Column(Settings.declaration(name).label, numeric=True) for name in names),
        *_error_columns(study),
    ]
    rows = [
        (
            rank,
            *(Shown(one.changes[name], show_value(name, one.changes[name])) for name in names),
            *((None, Shown(None, "Diverged", "bad")) if one.diverged else (one.train.value, one.validation)),
        )
        for rank, one in enumerate(study.candidates, 1)
    ]
    return titled("Leaderboard", [Table(columns, rows, range(len(rows)), "candidate")] if rows else [])


def _search(study: Study) -> list[Block]:
    charts = search.heat_map_chart(study), search.progress_chart(study), search.settings_importance_chart(study)
    return figure(*charts) + leaderboard_blocks(study)


def trail_blocks(study: Study) -> list[Block]:
    """Keys are the runs that the steps led to."""
    gain = Column(f"{MEASURE_NAMES[study.measure].capitalize()} won", points_range, numeric=True)
    columns = [Column("Step", numeric=True), Column("What was changed", prose=True), gain, Column("Run", numeric=True)]
    rows = [(number, step.description, step.remedy.gain, step.run) for number, step in enumerate(study.trail, 1)]
    return titled("The trail", [Table(columns, rows, [step.run for step in study.trail], "run")] if rows else [])


def remedy_blocks(study: Study) -> list[Block]:
    several = len({one.round for one in study.remedies}) > 1
    columns = [
        *[Column("Round", numeric=True)] * several,
        Column("Remedy"),
        Column("Change", prose=True),
        share_column("Training error"),
        share_column("Validation error"),
        Column("Points won", lambda gain: points_range(gain).replace(" points", ""), numeric=True),
        Column("Outcome"),
    ]
    tones = {"helped": "good", "no_gain": "muted", "hurt": "bad"}
    outcomes = {outcome: Shown(name, name, tones[outcome]) for outcome, name in studies.OUTCOME_NAMES.items()}
    rows = [
        (
            *[one.round] * several,
            one.name,
            describe_changes(one.changes),
            one.train_error,
            one.validation_error,
            one.gain,
            outcomes[one.outcome],
        )
        for one in study.remedies
    ]
    note = Text("Points won is the fall in validation error. It is real only if its whole range is above 0.", "muted")
    return titled("Remedies tried", [Table(columns, rows, range(len(rows)), "remedy"), note] if rows else [])


def _fixes(study: Study) -> list[Block]:
    rounds = sorted({one.round for one in study.remedies})
    charts = [studies.remedies_chart(study, number if len(rounds) > 1 else None) for number in rounds]
    return trail_blocks(study) + figure(*charts) + remedy_blocks(study)


_BODIES: dict[str, Callable[[Study], list[Block]]] = {
    "cv": _cross_validation,
    "validation_curve": _validation_curve,
    "learning_curve": _learning_curve,
    "search": _search,
    "ensemble": _bagging,
    "fixes": _fixes,
}
