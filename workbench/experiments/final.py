"""The final test: refit on training plus validation rows, and take one counted look at the test set."""

import time
from dataclasses import replace

import numpy as np
import pandas as pd

from workbench.data.dataset import Source
from workbench.data.identity import row_identities
from workbench.diagnosis.metrics import score
from workbench.errors import WorkbenchError
from workbench.experiments.fitting import fit_network, predictions_for
from workbench.experiments.run import now, versions
from workbench.experiments.stored import dataset_of, prepared
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Array, FinalTest, Part, Run
from workbench.settings import Kind

LEARNED_FROM = (Part.TRAIN, Part.TRAIN_DEV, Part.VALIDATION)


def finalize(project: Project, number: int | None, progress: Progress) -> Run:
    """Stop raises Stopped and takes no look."""
    run = project.run(number)
    if run.final:
        raise WorkbenchError(
            f"Run {run.number} is already a final model, from run {run.final.source_run}. "
            "Its test score is in its report; choose another run for a new test."
        )
    if run.assessment.verdict.label == "diverged":
        raise WorkbenchError(f"Run {run.number} diverged, so there is nothing to test. Try fixes first.")
    began, dataset = time.perf_counter(), dataset_of(project, run)
    rows, members = dataset.rows(*LEARNED_FROM), []
    for member in run.members:
        own = replace(prepared(dataset.source, member.settings), parts=dataset.parts)
        fit = fit_network(own, member.settings, rows, None, progress, member.resample, stop_at=member.epochs)
        progress.check()
        if fit.history.ending == "diverged":
            raise WorkbenchError(
                "The refit on training plus validation rows diverged, and the test set was not looked at. "
                "Lower the learning rate and train again."
            )
        members.append(fit.member)

    progress.report("Scoring the test set")
    test_rows, test = dataset.rows(Part.TEST), None
    if len(test_rows):
        predictions = predictions_for(members, dataset, test_rows)
        test = score(dataset.target, run.assessment.decision, predictions, run.settings.loss)
    looks, notes = standing_of_test_set(project, run, pending_looks=int(test is not None))
    final = replace(
        run,
        number=0,
        members=tuple(members),
        final=FinalTest(test, run.number, looks, notes),
        change=f"final refit of run {run.number}",
        name="",
        notes="",
        surface=None,
        gradient_check=(),
        seconds=time.perf_counter() - began,
        created=now(),
        versions=versions(),
    )
    return project.add_run(final)


def standing_of_test_set(project: Project, run: Run, pending_looks: int = 0) -> tuple[int, tuple[str, ...]]:
    """How often the run's test rows have been scored in this project so far, and what spoils their estimate."""
    tested, learned = run.parts == Part.TEST, np.isin(run.parts, LEARNED_FROM)
    if not tested.any():
        return 0, ("There is no test set, so there is no unbiased estimate of how this model will do on new rows.",)
    looks, once_learned, once_tested = pending_looks, np.zeros_like(tested), np.zeros_like(tested)
    matches: dict[str, Array] = {run.snapshot: np.arange(len(tested))}
    splits = project.splits()
    kinds = next((split.kinds for split, _ in splits if split.snapshot == run.snapshot), {})
    related = [(split, count) for split, count in splits if _shared_columns(kinds, split.kinds)]
    if others := {split.snapshot for split, _ in related} - matches.keys():
        ours = project.source(run.snapshot)
        matches |= {snapshot: matching_rows(ours, project.source(snapshot)) for snapshot in others}
    for split, count in related:
        theirs = np.append(split.parts, Part.UNUSED)[matches[split.snapshot]]
        once_learned |= np.isin(theirs, LEARNED_FROM)
        once_tested |= theirs == Part.TEST
        looks += count * bool((tested & (theirs == Part.TEST)).any())

    notes = []
    moves = [
        f"{count:,} {words}"
        for count, words in (
            (np.count_nonzero(tested & once_learned), "of its rows were used for training or validation in other runs"),
            (np.count_nonzero(learned & once_tested), "rows that this model learned from were test rows in other runs"),
        )
        if count
    ]
    if moves:
        notes.append(f"The test set is no longer untouched: {', and '.join(moves)}, so its score may be flattered.")
    if looks > 1:
        notes.append(
            f"The test set has been scored {looks} times. Choosing among those results flatters the one chosen."
        )
    return looks, tuple(notes)


def matching_rows(ours: Source, theirs: Source) -> Array:
    """For each of our rows, its position among theirs by the columns that they share, or -1.

    The second copy of a repeated row matches the second copy there.
    """
    if not (shared := _shared_columns(ours.main.kinds, theirs.main.kinds)):
        return np.full(sum(len(table.frame) for table in ours.tables), -1)
    return _identities(theirs, shared).get_indexer(_identities(ours, shared))


def _shared_columns(ours: dict[str, Kind], theirs: dict[str, Kind]) -> list[str]:
    """None unless they are most of ours, since a few columns can't tell one row from another."""
    shared = [name for name, kind in ours.items() if theirs.get(name) == kind]
    return shared if 2 * len(shared) >= len(ours) else []


def _identities(source: Source, columns: list[str]) -> pd.MultiIndex:
    hashes = pd.Series(np.concatenate([row_identities(table, columns) for table in source.tables]))
    return pd.MultiIndex.from_arrays([hashes, hashes.groupby(hashes).cumcount()])
