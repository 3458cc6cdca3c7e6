"""Applying a run to new rows, and ranking held-out ones."""

from pathlib import Path

import numpy as np
import pandas as pd

from workbench.data.columns import as_labels
from workbench.data.dataset import Dataset
from workbench.data.encode import level_positions
from workbench.data.held_out import likely_classes
from workbench.data.identity import row_identities
from workbench.data.prepare import edit_later_file
from workbench.data.reading import from_frame, read_cells, read_table
from workbench.data.samples import find_sample
from workbench.data.source import load_source
from workbench.data.table import Table
from workbench.data.target import labels_of
from workbench.diagnosis.decision import decide
from workbench.diagnosis.metrics import score
from workbench.diagnosis.ranking import ranking
from workbench.errors import WorkbenchError
from workbench.experiments.compare import cross_validations_of
from workbench.experiments.final import LEARNED_FROM
from workbench.experiments.fitting import model_output
from workbench.experiments.stored import dataset_of
from workbench.experiments.surface import own_columns
from workbench.progress import Progress, right_of_way
from workbench.project import Project
from workbench.results import Array, CategoryInput, Part, Predictions, Run, Scores, record
from workbench.settings import Settings
from workbench.wording import counted, listed

TRAINED_FLAG = "used_in_training"


@record
class Predicted:
    frame: pd.DataFrame  # the input's columns as typed, then the prediction, then one probability per class
    notes: tuple[str, ...]
    scores: Scores | None  # where the file has the target
    scored_rows: int


def predict(
    project: Project,
    number: int | None,
    data: str | Path | pd.DataFrame,
    progress: Progress,
    reading: Settings | None = None,
) -> Predicted:
    """`reading` holds Reading settings for this file, where its layout can't be guessed."""
    run = project.run(number)
    if run.assessment.verdict.label == "diverged":
        raise WorkbenchError(f"Run {run.number} diverged, so its predictions would mean nothing. Choose another run.")
    progress.report("Reading")
    dataset = dataset_of(project, run)
    as_read, cells = _read(dataset, data, (reading or Settings()).changed(missing=run.settings.missing))
    table = _edited(dataset, run, as_read)
    progress.report("Predicting")
    output = model_output(run.members, dataset.target, table, np.arange(len(table.frame)), progress)
    if broken := np.count_nonzero(~np.isfinite(output.reshape(len(output), -1)).all(axis=1)):
        raise WorkbenchError(
            f"{counted(broken)} of {table.name} hold numbers too far beyond the training data to predict from."
        )

    notes = [one.message for one in as_read.findings]
    actual = _actual(dataset, table, notes)
    labelled = actual >= 0 if dataset.target.classes else np.isfinite(actual)
    trained, sealed = _known_rows(dataset, run, table)
    notes += _unseen_levels(run, table)
    added = _prediction_columns(run, output)
    if trained.any():
        added[TRAINED_FLAG] = trained
        notes.append(
            f"The model was trained on {trained.sum():,} of these rows. {TRAINED_FLAG} marks them, and the metrics "
            "leave them out."
        )
    if (sealed & labelled).any():
        notes.append(
            f"The metrics leave out {counted(sealed.sum())} of the test set, which only the final test may score."
        )
    scored, scores = np.flatnonzero(labelled & ~trained & ~sealed), None
    if len(scored):
        predictions = Predictions(scored, actual[scored], output[scored])
        scores = score(dataset.target, run.assessment.decision, predictions, run.settings.loss).scores
    if run.assessment.decision.tuned:
        notes.append(f"The threshold of {run.assessment.decision.threshold:.3g} was tuned on validation rows.")
    return Predicted(_beside(cells, added), tuple(notes), scores, len(scored))


def _actual(dataset: Dataset, table: Table, notes: list[str]) -> Array:
    """As `labels_of`, with labels matched where they are only written another way. What was done joins `notes`."""
    target, actual = dataset.target, labels_of(table, dataset.target)
    if target.name not in table.kinds:
        return actual
    strange = table.frame[target.name].notna().to_numpy() & (actual < 0 if target.classes else ~np.isfinite(actual))
    if not strange.any():
        return actual
    labels = as_labels(table.frame[target.name])
    if target.classes and (matched := likely_classes(labels[strange].unique().tolist(), target, dataset.settings)):
        notes.append(f"The metrics count {listed(f'{label!r} as {name!r}' for label, name in matched.items())}.")
        meant = pd.Index(target.classes).get_indexer([matched.get(label) for label in labels.categories])
        actual[strange] = meant[labels.codes[strange]]
        strange &= actual < 0
    if strange.any():
        names = listed(map(repr, labels[strange].unique()))
        notes.append(
            f"The metrics leave out {counted(strange.sum())} with a target that the model doesn't know: {names}."
        )
    return actual


def _read(dataset: Dataset, data: str | Path | pd.DataFrame, reading: Settings) -> tuple[Table, pd.DataFrame]:
    main = dataset.source.main
    if isinstance(data, pd.DataFrame):
        return from_frame(data, reading, like=main), data
    if not (path := Path(data).expanduser()).exists() and find_sample(str(data)):
        table = load_source(data, reading).main
        return table, table.frame
    target_as_read = main.frame.columns[dataset.table.frame.columns.get_loc(dataset.target.name)]
    table = read_table(path, reading, like=main, without=target_as_read)
    return table, read_cells(path, table)


def _edited(dataset: Dataset, run: Run, table: Table) -> Table:
    shape = run.data.image_shape
    if shape and (table.images is None or table.images.shape[1:] != shape):
        found = "a table" if table.images is None else "images of " + " × ".join(map(str, table.images.shape[1:]))
        raise WorkbenchError(
            f"This model takes images of {' × '.join(map(str, shape))}, and {table.name} holds {found}."
        )
    present = {run.settings.rename.get(name, name) for name in table.kinds}
    if missing := [name for name in own_columns(dataset) if name not in present]:
        raise WorkbenchError(
            f"{table.name} lacks {counted(len(missing), 'column')} that the model needs: {listed(missing, 12)}."
        )
    return edit_later_file(dataset, table)


def _known_rows(dataset: Dataset, run: Run, table: Table) -> tuple[Array, Array]:
    """Which rows the model was trained on, and which are test rows, judged by every column that both files have."""
    columns = [name for name in dataset.table.kinds if name in table.kinds]
    theirs, ours = row_identities(table, columns), row_identities(dataset.table, columns)
    trained = np.isin(run.parts, LEARNED_FROM if run.final else [Part.TRAIN])
    is_trained = pd.Index(theirs).isin(ours[trained])
    return is_trained, pd.Index(theirs).isin(ours[run.parts == Part.TEST]) & ~is_trained


def _unseen_levels(run: Run, table: Table) -> list[str]:
    notes = []
    for one in run.members[0].encoding.inputs:
        if isinstance(one, CategoryInput):
            column = table.arrays[one.column]
            if (unseen := level_positions(one, column, slice(None)) == -1).any():
                kind = "that is rare or unseen" if one.other else "not seen"
                notes.append(
                    f"{one.column}: {counted(unseen.sum())} with a category {kind} in training "
                    f"({listed(column[unseen].unique())})."
                )
    return notes


def _prediction_columns(run: Run, output: Array) -> dict[str, object]:
    target = run.assessment.target
    if not target.classes:
        return {"prediction": output}
    predicted = pd.Categorical.from_codes(decide(target, run.assessment.decision, output), target.classes)
    shares = output.astype(np.float64).round(6)
    return {
        "prediction": predicted,
        **{f"probability_{name}": shares[:, number] for number, name in enumerate(target.classes)},
    }


def _beside(cells: pd.DataFrame, added: dict[str, object]) -> pd.DataFrame:
    """An input column that has the name of an added one keeps its values under another name."""
    names = list(cells.columns)
    for position, name in enumerate(names):
        while names[position] in added or (names[position] != name and names.count(names[position]) > 1):
            names[position] = f"input_{names[position]}"
    return pd.concat([cells.set_axis(names, axis="columns"), pd.DataFrame(added, cells.index)], axis="columns")


def held_out(project: Project, run: Run) -> tuple[Predictions, str]:
    """The widest set of unseen rows scored with this run's settings, and its name."""
    for study in [] if run.final else cross_validations_of(project, run):
        if study.assessment and study.plan.scheme != "holdout":
            pooled = study.assessment.validation.predictions
            rows, first, same_row = np.unique(pooled.rows, return_index=True, return_inverse=True)
            total = np.zeros((len(rows), *pooled.output.shape[1:]))
            np.add.at(total, same_row, pooled.output)
            mean = (total.T / np.bincount(same_row)).T
            return Predictions(rows, pooled.actual[first], mean), f"out-of-fold rows of study {study.number}"
    return run.assessment.validation.predictions, "validation rows"


def rows_behind(dataset: Dataset, run: Run, predictions: Predictions, positions: Array) -> pd.DataFrame:
    """The file's own rows for some of `predictions`, counted from 1, with what the run said of them."""
    rows = predictions.rows[positions]
    cells = {}
    for name in dataset.table.frame.columns[: len(dataset.source.main.kinds)]:
        right_of_way.give()
        cells[name] = dataset.table.arrays[name][rows]
    frame = _beside(pd.DataFrame(cells), {"row": rows + 1, **_prediction_columns(run, predictions.output[positions])})
    return frame[["row", *frame.columns.drop("row")]]


def ranked_list(project: Project, number: int | None, top: int | None = None) -> pd.DataFrame:
    """Held-out rows with all their columns, the likeliest positive first."""
    run = project.run(number)
    require_two_classes(run)
    predictions, _ = held_out(project, run)
    return rows_behind(dataset_of(project, run), run, predictions, ranking(run.assessment.target, predictions)[:top])


def top_rows(run: Run, frame: pd.DataFrame, top: int) -> pd.DataFrame:
    """The `top` likeliest positives of a `Predicted.frame`."""
    return frame.nlargest(top, f"probability_{require_two_classes(run)}")


def require_two_classes(run: Run) -> str:
    """The positive class."""
    if (target := run.assessment.target).positive is None:
        raise WorkbenchError(f"A ranked list needs a target with two classes, which {target.name} is not.")
    return target.classes[target.positive]
