"""From the files as read to the dataset that a run sees: edit, find the target, split, audit."""

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data import audit, edits, held_out, split
from workbench.data.columns import as_labels, find_column, summarize
from workbench.data.dataset import Dataset, Source
from workbench.data.dealing import Dealer
from workbench.data.reading import retype
from workbench.data.table import Table
from workbench.data.target import define_target, labels_of, with_positive
from workbench.data.target_guess import guess_target
from workbench.data.threads import column_map
from workbench.errors import WorkbenchError
from workbench.results import Array, ColumnSummary, DataSummary, Finding, Part, PartSummary, Target
from workbench.settings import Settings
from workbench.wording import counted, listed


def prepare(source: Source, settings: Settings) -> Dataset:
    """Deterministic, and `prepare(source, dataset.settings)` gives `dataset` again."""
    files = _files(source, settings)
    table, given = held_out.joined(files)
    findings = list(table.findings)
    name = find_column(table, settings.target, settings, "target") if settings.target else guess_target(table, settings)
    if not settings.target and len(table.kinds) > 1:
        findings.append(Finding("target_guessed", f"No target was given, so {name} is predicted.", "note", (name,)))
    settings = settings.changed(target=name)
    findings += _idle_relabels(table, name, settings)
    table = edits.with_derived(edits.relabelled(table, settings), settings)
    settings = _with_split_columns(table, settings)
    held_out.require_columns(files, [name])

    times = split.time_values(table, settings)
    for finding, rows in _rows_left_out(table, name, settings):
        if count := np.count_nonzero(rows & (given != Part.UNUSED)):
            findings.append(replace(finding, message=f"{counted(count)} left out: {finding.message}"))
            given[rows] = Part.UNUSED
    target = define_target(table, name, np.flatnonzero(given == Part.TRAIN), settings)
    y = labels_of(table, target)
    findings += held_out.unknown_labels(files, table, given, y, target, settings)
    if target.classes:
        given[y < 0] = Part.UNUSED

    settings = settings.changed(task=target.task, split=settings.split or split.default_shares(given))
    dealer = Dealer(y, settings.stratify, split.group_codes(table, settings), times)
    dealt = split.split_rows(given, dealer, settings)
    parts = split.limit_training(dealt, dealer, settings)
    # Decisions rest on all the rows that could train, so that `train_rows` changes nothing else.
    training = np.flatnonzero(dealt == Part.TRAIN)
    target = with_positive(target, y[training], settings)
    settings = settings.changed(positive_class=None if target.positive is None else target.classes[target.positive])

    case = audit.Case(table, settings, target, y, parts, training, dealer.groups)
    table, ignored, about_columns = audit.choose_features(case)
    features = tuple(column for column in table.kinds if column != name and column not in ignored)
    held_out.require_columns(files, features)
    findings += [*about_columns, *audit.check(replace(case, table=table, features=features))]

    summary = DataSummary(
        name=table.name,
        origin=table.origin,
        credit=table.credit,
        rows=len(parts),
        target=target,
        columns=_columns(table, name, ignored),
        parts=tuple(summarize_parts(parts, y, target)),
        split_method=split.describe_split(table, settings),
        findings=tuple(findings),
        image_shape=None if table.images is None else table.images.shape[1:],
    )
    key = _split_key(source, y, parts)
    return Dataset(source, settings, table, features, target, y, parts, key, summary, dealer.groups, times)


def describe_columns(source: Source, settings: Settings) -> tuple[ColumnSummary, ...]:
    """The columns as `prepare` gives them or, where it refuses, as far as the settings can be followed."""
    with suppress(WorkbenchError):
        return prepare(source, settings).summary.columns
    table, target, excluded = source.main, None, []
    with suppress(WorkbenchError):
        table = _files(source, settings)[Part.TRAIN]
    with suppress(WorkbenchError):
        target = find_column(table, settings.target, settings, "target") if settings.target else None
    for given in settings.exclude:
        with suppress(WorkbenchError):
            excluded.append(find_column(table, given, settings, "exclude"))
    return _columns(table, target, dict.fromkeys(excluded, audit.EXCLUDED))


def edit_later_file(dataset: Dataset, table: Table) -> Table:
    """Give a file that was read `like` the main one the dataset's own kinds, names and derived features."""
    source, settings = dataset.source, dataset.settings
    table = _files(Source(source.main, source.fingerprint, test=table), settings)[Part.TEST]
    return edits.apply_edits(table, settings.changed(rename={}), dataset.features)


def _files(source: Source, settings: Settings) -> dict[Part, Table]:
    """Each file retyped and renamed, under the part that its rows start in."""
    for old in settings.rename:
        if old not in source.main.kinds:
            raise WorkbenchError(
                f"Can't rename {old!r}: the columns are {listed(source.main.kinds, 12)}.",
                setting="rename",
                remedy={"rename": {name: new for name, new in settings.rename.items() if name != old}},
            )
    main = edits.renamed(source.main, settings)
    as_read = dict(zip(main.kinds, source.main.frame.columns, strict=True))
    kinds = {as_read[find_column(main, name, settings, "kinds")]: kind for name, kind in settings.kinds.items()}
    tables = {Part.TRAIN: source.main, Part.VALIDATION: source.validation, Part.TEST: source.test}
    return {
        part: edits.renamed(retype(table, {n: kind for n, kind in kinds.items() if n in table.kinds}), settings)
        for part, table in tables.items()
        if table
    }


def _with_split_columns(table: Table, settings: Settings) -> Settings:
    given = {setting: getattr(settings, setting) for setting in ("group", "order_by")}
    found = {setting: find_column(table, name, settings, setting) for setting, name in given.items() if name}
    if found.get("group") == settings.target:
        raise WorkbenchError(
            f"Grouping by the target {settings.target} would keep whole classes out of training.",
            setting="group",
            remedy={"group": None},
        )
    return settings.changed(found)


def _idle_relabels(table: Table, target: str, settings: Settings) -> Iterator[Finding]:
    if settings.relabel:
        labels = as_labels(table.frame[target]).categories
        if idle := [old for old in edits.label_mapping(table.kinds[target], settings) if old not in labels]:
            message = f"Relabelling {listed(map(repr, idle))} changes nothing: {target} holds {listed(labels)}."
            yield Finding("relabel_unused", message, columns=(target,))


def _rows_left_out(table: Table, target: str, settings: Settings) -> Iterator[tuple[Finding, Array]]:
    if settings.keep_rows:
        excluded = [find_column(table, name, settings, "exclude") for name in settings.exclude]
        message = f"the condition is {' and '.join(settings.keep_rows)}."
        yield Finding("rows_filtered", message, "note"), ~edits.kept_rows(table, settings, excluded)
    for code, name in (("missing_target", target), ("missing_time", settings.order_by)):
        if name:
            yield Finding(code, f"{name} is missing there.", "note", (name,)), table.frame[name].isna().to_numpy()


def _columns(table: Table, target: str | None, ignored: dict[str, str]) -> tuple[ColumnSummary, ...]:
    def described(column: pd.Series) -> ColumnSummary:
        summary = summarize(name := column.name, column, table.kinds[name])
        if name == target:
            return replace(summary, role="target")
        return replace(summary, role="ignored", reason=ignored[name]) if name in ignored else summary

    return tuple(column_map(described, (column for _, column in table.frame.items()), len(table.frame)))


def summarize_parts(parts: Array, y: Array, target: Target) -> Iterator[PartSummary]:
    for part in (Part.TRAIN, Part.TRAIN_DEV, Part.VALIDATION, Part.TEST, Part.UNUSED):
        if len(values := y[parts == part]):
            has_shares = target.classes and part != Part.UNUSED
            shares = (np.bincount(values, minlength=len(target.classes)) / len(values)).tolist() if has_shares else []
            yield PartSummary(part, len(values), tuple(shares))


def _split_key(source: Source, y: Array, parts: Array) -> str:
    judged = np.where(parts >= Part.VALIDATION, parts, 0)
    return hashlib.sha256(source.fingerprint.encode() + y.tobytes() + judged.tobytes()).hexdigest()[:16]
