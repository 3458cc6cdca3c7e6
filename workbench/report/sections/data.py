"""The data, its split, and the settings that a run had."""

from workbench.charts.results import PART_NAMES, class_shares_chart
from workbench.report.blocks import Block, Bullets, Code, Column, Shown, Table, Text, figure, titled
from workbench.report.sections.cells import choice_name, count_column, duration, moment, share_column
from workbench.report.sections.diagnosis import finding_blocks
from workbench.results import DataSummary, Part, Run
from workbench.settings import Settings
from workbench.settings.text import show_value
from workbench.wording import counted

_PURPOSES = {
    Part.TRAIN: "The network learns from these",
    Part.TRAIN_DEV: "Held back from training, to tell variance from mismatch",
    Part.VALIDATION: "These judge each run and pick its epoch",
    Part.TEST: "Sealed until the final test",
    Part.UNUSED: "Not used",
}


def data_blocks(data: DataSummary) -> list[Block]:
    target = data.target
    if data.image_shape:
        size = f"{counted(data.rows, 'image')} of {data.image_shape[0]} × {data.image_shape[1]} pixels"
    else:
        features = sum(one.role == "feature" for one in data.columns)
        size = f"{counted(data.rows, 'row')}, and {counted(features, 'column')} to learn from"
    kind = f"one of {len(target.classes)} classes" if target.classes else "a number"
    if len(target.classes) == 2:
        kind = " or ".join(f"“{name}”" for name in target.classes)
    blocks: list[Block] = [Text(f"{data.name} has {size}. The target is {target.name}: {kind}.")]
    return blocks + [Text(data.credit, "muted")] * bool(data.credit)


def data_finding_blocks(data: DataSummary) -> list[Block]:
    blocks = finding_blocks([one for one in data.findings if one.severity == "warning"])
    if notes := [one.message for one in data.findings if one.severity == "note"]:
        blocks.append(Bullets(notes))
    return titled("Findings in the data", blocks or [Text("No problem was found in the data.")])


def column_blocks(data: DataSummary, most: int | None = None) -> list[Block]:
    """Keys are column names. Of more than `most`, the target and those left out come first."""
    if data.image_shape:
        return []
    shown = list(data.columns)
    if most and len(shown) > most:
        shown = sorted(shown, key=lambda one: ("target", "ignored", "feature").index(one.role))[:most]
    uses = {"feature": "Input", "target": "Target", "ignored": "Left out"}
    rows = [
        (
            one.name,
            one.kind,
            uses[one.role] + f": {one.reason}" * bool(one.reason),
            one.missing,
            one.distinct,
            one.example,
        )
        for one in shown
    ]
    columns = [*map(Column, ("Column", "Kind", "Use")), *map(count_column, ("Missing", "Distinct")), Column("Values")]
    rest = len(data.columns) - len(shown)
    more = [Text(f"And {counted(rest, 'more column')}.", "muted")] * bool(rest)
    return titled("Columns", [Table(columns, rows, [one.name for one in shown], "column"), *more])


def split_blocks(data: DataSummary) -> list[Block]:
    rows = [
        (PART_NAMES[one.part], one.rows, one.rows / data.rows, _PURPOSES[one.part]) for one in data.parts if one.rows
    ]
    table = Table([Column("Part"), count_column("Rows"), share_column("Share"), Column("Purpose")], rows)
    return titled("Split", [Text(f"Rows were split {data.split_method}."), table, *figure(class_shares_chart(data))])


def settings_blocks(run: Run) -> list[Block]:
    """The main settings of the network and its training, and any other that isn't at its default."""
    changed = run.settings.differences(Settings())
    shown = [
        one
        for one in Settings.declarations().values()
        if one.name in changed
        or (one.section in ("Network", "Training") and not one.advanced and one.name != "convolutions")
    ]
    cells = [(one.label, setting_cell(run, one.name)) for one in shown]
    half = (len(cells) + 1) // 2
    rows = [(*left, *right) for left, right in zip(cells[:half], [*cells[half:], ("", "")], strict=False)]
    networks = f"Each of the {len(run.members)} averaged networks" if len(run.members) > 1 else "The network"
    text = f"{networks} has {counted(run.parameters, 'parameter')}. Settings that aren't listed are at their defaults."
    return titled("Settings", [Text(text), Table([Column("Setting"), Column("Value")] * 2, rows)])


def setting_cell(run: Run, name: str) -> Shown:
    value = getattr(run.settings, name)
    text = choice_name(value) if value and Settings.declaration(name).choices else show_value(name, value)
    if name == "l2" and value:
        text += f" (λ = {2 * run.data.count(Part.TRAIN) * value:.3g})"
    if name == "dropout" and value:
        text += f" (keeps {1 - value:.3g})"
    return Shown(text, text)


def reproduce_blocks(run: Run) -> list[Block]:
    from workbench.experiments.hand_off import replay_command

    if not run.replayable:
        steps: list[Block] = [Text("This run is a fold or an average of runs, which settings alone don't reproduce.")]
    else:
        trains = f"run {run.final.source_run}, which this model was refitted from" if run.final else "this run"
        data = "" if run.data.origin else " Put the path of the data in place of DATA."
        steps = [Text(f"This command repeats {trains}, exactly so on the same machine and versions.{data}")]
        steps.append(Code(replay_command(run)))
    facts = [
        f"Trained on {moment(run.created)}, in {duration(run.seconds)}.",
        f"Fingerprint of the data: {run.snapshot[:16]}.",
        f"Versions: {', '.join(f'{name} {version}' for name, version in run.versions.items())}.",
    ]
    return [*steps, Bullets(facts)]
