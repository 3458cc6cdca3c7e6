"""What to do next: the verdict's advice, corrected by whatever Try fixes has measured since."""

from collections.abc import Sequence

from workbench.project import Project
from workbench.report.blocks import Block, Column, Table, Text, titled
from workbench.results import Advice, Run, TriedRemedy, Verdict, record
from workbench.settings import Settings
from workbench.settings.text import describe_changes
from workbench.wording import points_range

_FAILURES = {"no_gain": "Tried, with no real gain", "hurt": "Tried, and made it worse"}


@record
class NextSteps:
    remark: str  # to be read before the advice
    advice: Sequence[Advice]
    ruled_out: Sequence[str]  # sentences


def remedies_tried_on(project: Project, run: Run) -> list[TriedRemedy]:
    """From the newest round of fixes that started with this run, or with the one that it was refitted from."""
    number = run.final.source_run if run.final else run.number
    for row in reversed(project.studies()):
        if row.start_run and row.start_run <= number:
            study = project.study(row.number)
            starts = dict(enumerate([study.start_run, *(step.run for step in study.trail)], 1))
            if tried := [one for one in study.remedies if starts.get(one.round) == number]:
                return tried
    return []


def next_steps(verdict: Verdict, tried: Sequence[TriedRemedy] = ()) -> NextSteps:
    """What helped comes first, even where the verdict didn't suggest it. What failed is no longer advised."""
    reasons, outcomes = {one.title: one.reason for one in verdict.advice}, {one.name: one.outcome for one in tried}
    proven = [_as_advice(one, reasons.get(one.name, "")) for one in tried if one.outcome == "helped"]
    advice = [*proven, *(one for one in verdict.advice if one.title not in outcomes)]
    ruled_out = [
        f"{words}: {', '.join(names)}."
        for outcome, words in _FAILURES.items()
        if (names := [name for name in outcomes if outcomes[name] == outcome])
    ]
    if proven:
        remark = ""
    elif tried:
        remark = "No change of settings that was tried brought a real gain. More rows or better columns still might."
    elif not advice:
        remark = "Nothing stands out that a change of settings would cure."
    else:
        is_settled = verdict.label == "good_fit" and all(one.addresses in ("bias", "variance") for one in advice)
        remark = "The fit is good, so expect little from these." * is_settled
    return NextSteps(remark, advice, ruled_out)


def _as_advice(remedy: TriedRemedy, reason: str) -> Advice:
    proof = f"It won {points_range(remedy.gain)} when it was tried. {reason}".strip()
    return Advice(remedy.addresses, remedy.name, proof, remedy.changes)  # type: ignore[arg-type]


def advice_blocks(verdict: Verdict, settings: Settings | None = None, tried: Sequence[TriedRemedy] = ()) -> list[Block]:
    steps = next_steps(verdict, tried)
    rows = [(one.title, one.reason, describe_changes(one.changes, settings) or None) for one in steps.advice]
    blocks: list[Block] = [Text(steps.remark)] * bool(steps.remark)
    blocks += [Table([Column("Try"), Column("Why"), Column("Change")], rows)] * bool(rows)
    return titled("What to do next", [*blocks, *(Text(sentence, "muted") for sentence in steps.ruled_out)])
