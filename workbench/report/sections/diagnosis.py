"""The verdict, why it was reached, and the training's health."""

from collections.abc import Sequence

from workbench.charts.diagnosis import bullseye_chart, error_split_chart, references_chart
from workbench.charts.theme import LABEL_ROLES
from workbench.charts.training import PROBE_TITLES, probe_chart, weight_histogram_chart
from workbench.report.blocks import Block, Bullets, Callout, Column, Shown, Table, Text, figure, titled
from workbench.report.sections.cells import count_column, error_column
from workbench.results import LABEL_NAMES, MEASURE_NAMES, Finding, Run, Verdict


def verdict_blocks(verdict: Verdict, before_name: str = "") -> list[Block]:
    name = LABEL_NAMES[verdict.label]
    meaning = verdict.summary.removeprefix(f"{name}: ")
    return [Callout(meaning[:1].upper() + meaning[1:], LABEL_ROLES[verdict.label], before_name + name)]


def reasoning_blocks(verdict: Verdict) -> list[Block]:
    if verdict.label == "diverged":
        return []
    return titled("How the verdict was reached", [Bullets(verdict.reasoning, numbered=True)])


def verdict_chart_blocks(verdict: Verdict) -> list[Block]:
    return figure(error_split_chart(verdict), bullseye_chart(verdict), references_chart(verdict))


def reference_blocks(verdict: Verdict) -> list[Block]:
    if not verdict.references:
        return []
    rows = [(one.name, one.error) for one in verdict.references]
    rows += [("This network", verdict.validation)] * (verdict.label != "diverged")
    columns = [Column("Model"), error_column(f"{MEASURE_NAMES[verdict.measure].capitalize()} on unseen rows")]
    note = (
        "These quick models show what the data allows, and whether a network is worth using. The best of them is "
        "an upper bound: the lowest possible error may be lower still."
    )
    table = Table(columns, sorted(rows, key=lambda row: row[1].value))
    return titled("Reference models", [table, Text(note, "muted")])


def finding_blocks(findings: Sequence[Finding]) -> list[Block]:
    """A callout for each finding, in their order."""
    return [
        Callout(
            one.message + (f" Remedy: {one.remedy_label.rstrip('.')}." if one.remedy_label else ""),
            "warning" if one.severity == "warning" else "muted",
        )
        for one in findings
    ]


def health_blocks(run: Run) -> list[Block]:
    return titled("Training health", finding_blocks(run.findings) or [Text("No problem was found in the training.")])


def layer_blocks(run: Run) -> list[Block]:
    if not (probes := run.probes) or len(probes.epochs) < 2:
        return []
    charts = [probe_chart(probes, name) for name in PROBE_TITLES]
    return titled("Inside the layers", figure(*charts, weight_histogram_chart(probes)))


def gradient_check_blocks(run: Run) -> list[Block]:
    if not (checks := run.gradient_check):
        return []
    results = {True: Shown(True, "Passed", "good"), False: Shown(False, "Failed", "bad")}
    rows = [
        (
            one.layer,
            one.difference,
            one.checked,
            one.kinks,
            results[one.passed] if one.checked else "Nothing to compare",
        )
        for one in checks
    ]
    columns = [
        Column("Layer"),
        Column("Difference", "{:.1e}".format, numeric=True),
        count_column("Parameters checked"),
        count_column("Passed over at a kink"),
        Column("Result"),
    ]
    failed = [one.layer for one in checks if not one.passed]
    answer = f"They disagree in {', '.join(failed)}." if failed else "They agree."
    text = f"The gradients, a, were compared with measured slopes, b, as ‖a − b‖ / (‖a‖ + ‖b‖). {answer}"
    return titled("Gradient check", [Text(text), Table(columns, rows)])
