import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from tests.making import dataset_from, line, plane, run_on, study_on
from workbench.data.folds import make_folds
from workbench.errors import WorkbenchError
from workbench.experiments.derived_runs import average_runs, open_trial
from workbench.experiments.prediction import held_out
from workbench.experiments.studies import resume_study, runner
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Part

GRID = {"kind": "search", "space": {"l2": "0,1e-2,10", "dropout": "0,0.3"}, "folds": 3}


def scores(study):
    return [(one.changes, one.metrics) for one in study.candidates]


@pytest.mark.parametrize(
    ("plan", "folds"),
    [({"folds": 4}, 4), ({"folds": 3, "repeats": 2}, 6), ({"scheme": "leave_one_out"}, 48)],
)
def test_cross_validation_scores_every_row_outside_the_test_set(plan, folds):
    study = study_on(line(60), {"kind": "cv", **plan})
    pooled = study.assessment.validation
    assert len(study.trials) == folds
    assert set(pooled.predictions.rows) == set(np.flatnonzero(dataset_from(line(60)).parts != Part.TEST))
    assert 1 - pooled.scores.metrics["accuracy"].value == pytest.approx(
        np.mean([one.validation_error for one in study.trials])
    )


def test_the_rows_that_score_a_fold_and_the_test_rows_shape_nothing():
    frame, options = plane(), {"early_stopping": True, "epochs": 60, "patience": 5, "stratify": False}
    dataset = dataset_from(frame, **options)
    scored = make_folds(dataset, "kfold", 3)[0].score
    spoiled = frame.copy()
    spoiled.loc[scored, "y"] *= -3
    spoiled.loc[[*scored[1:], *dataset.rows(Part.TEST)], "x0"] += 50
    outputs = []
    for data in (frame, spoiled):
        study = study_on(data, {"kind": "cv", "folds": 3}, project := Project(), **options)
        outputs.append(project.trial(1, study.trials[0].key).validation.output[0])
    assert outputs[0] == outputs[1]


def test_the_interval_allows_for_overlapping_folds():
    accuracy = study_on(line(1000), {"kind": "cv"}).assessment.validation.scores.metrics["accuracy"]
    naive = 2 * 1.96 * np.sqrt(accuracy.value * (1 - accuracy.value) / 800)
    assert (accuracy.high - accuracy.low) / naive == pytest.approx(1.5, abs=0.12)


def test_the_ranked_list_uses_out_of_fold_scores_once_there_are_some():
    run = run_on(line(), project := Project())
    assert len(held_out(project, run)[0].rows) == 60
    study_on(line(), {"kind": "cv", "repeats": 2, "folds": 2}, project)
    assert len(held_out(project, run)[0].rows) == 240


@pytest.mark.parametrize(
    "plan", [GRID, {**GRID, "sampler": "bayesian", "trials": 12, "space": {"l2": "1e-5..1"}, "folds": 2}]
)
def test_results_do_not_depend_on_the_number_of_workers(plan):
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(4) as four:
        assert scores(study_on(line(), plan, executor=one)) == scores(study_on(line(), plan, executor=four))


def test_the_winner_retrained_alone_gives_the_same_score():
    study = study_on(line(), {**GRID, "scheme": "split"}, early_stopping=True)
    alone = run_on(line(), early_stopping=True, **study.best).assessment.validation.scores.metrics
    assert study.candidates[0].metrics["loss"] == alone["loss"].value
    assert study.rescored is not None
    assert study.candidates[-1].changes["l2"] == 10
    assert next(iter(study.importance)) == "l2"


@pytest.mark.parametrize(
    "plan",
    [
        {"kind": "validation_curve", "space": {"learning_rate": "1e3,1e4"}, "folds": 2},
        {"kind": "search", "space": {"learning_rate": "1e3,1e4"}, "folds": 2},
        {"kind": "ensemble", "resamples": 2},
    ],
)
def test_a_study_in_which_all_diverged_offers_no_best(plan):
    study = study_on(plane(), plan, optimizer="sgd", learning_rate=1e3)
    assert (study.best, "diverged" in study.summary.lower()) == ({}, True)


def test_a_diverged_trial_ranks_last_and_an_edge_is_said():
    study = study_on(plane(), {"kind": "search", "space": {"learning_rate": "0.05,0.001,100"}}, optimizer="sgd")
    assert [(one.changes["learning_rate"], one.diverged) for one in study.candidates] == [
        (0.05, False),
        (0.001, False),
        (100, True),
    ]
    edge = study_on(line(), {"kind": "search", "space": {"learning_rate": "1e-6,1e-4,1e-2"}})
    assert "highest end" in edge.notes[0]


def test_rescoring_takes_the_flattery_out_of_the_best_of_many():
    plan = {"kind": "search", "space": {"seed": ",".join(map(str, range(25)))}, "folds": 5}
    studies = [study_on(line(150, noise=0.5, seed=seed), plan, epochs=1) for seed in range(3)]
    assert np.mean([one.candidates[0].validation.value for one in studies]) < 0.46
    assert np.mean([one.rescored.value for one in studies]) == pytest.approx(0.5, abs=0.04)


def test_a_winner_on_many_rows_is_rescored_on_one_fold_only():
    plan = {"kind": "search", "space": {"l2": "0,1"}}
    study = study_on(line(60_000), plan, epochs=1, batch_size=512, engine="graph", split="90/10")
    assert (len(study.trials), study.rescored.value) == (3, pytest.approx(0.11, abs=0.02))


def test_a_stopped_study_resumes_without_repeating_trials(monkeypatch, tmp_path):
    progress, ran, real, lock = Progress(), [], runner.run_trial, threading.Lock()

    def counting(dataset, spec, own):
        with lock:
            ran.append(spec.key)
            if len(ran) == 8:
                progress.stop()
        return real(dataset, spec, own)

    monkeypatch.setattr(runner, "run_trial", counting)
    with Project(tmp_path / "p.workbench", create=True) as project:
        stopped = study_on(line(), GRID, project, progress)
    assert stopped.status == "stopped"
    assert 0 < len(stopped.trials) < 18
    with Project(tmp_path / "p.workbench") as project:
        resumed = resume_study(project, 1, Progress())
    assert all(ran.count(trial.key) == 1 for trial in stopped.trials)
    assert (resumed.status, scores(resumed)) == ("finished", scores(study_on(line(), GRID)))


def test_a_time_budget_ends_a_search():
    study = study_on(line(), {**GRID, "minutes": 1e-6})
    assert study.status == "finished"
    assert 1 <= len(study.candidates) < 6


def test_any_trial_opens_as_a_run_with_the_same_score():
    study = study_on(line(), GRID, project := Project(), early_stopping=True)
    trial = study.trials[-1]
    run = open_trial(project, 1, trial.key, Progress())
    assert run.assessment.verdict.validation.value == pytest.approx(trial.validation_error)
    assert run.history.epochs == trial.kept_epoch


def test_the_polynomial_degree_shows_underfit_good_fit_and_overfit():
    plan = {"kind": "validation_curve", "space": {"degree": "1,4,15"}, "folds": 4}
    study = study_on("curve:size=24,seed=1", plan, hidden=(), l2=0, epochs=1500, learning_rate=0.1, split="80/20")
    assert [one.region for one in study.candidates] == ["underfit", "good", "overfit"]
    assert study.best == {"degree": 4}


def test_bias_rises_and_variance_falls_along_a_penalty():
    plan = {"kind": "validation_curve", "space": {"l2": "0,3"}, "decompose": True, "resamples": 4, "scheme": "split"}
    free, held = study_on(plane(), plan, epochs=60).decompositions
    assert held.bias > free.bias
    assert held.variance < free.variance
    assert free.expected == pytest.approx(free.bias + free.variance)


def test_the_learning_curve_s_projection_holds_on_rows_held_back():
    frame, options = line(10_000, noise=0.05, features=20), {"split": "80/20", "early_stopping": True, "epochs": 40}
    study = study_on(frame.iloc[:600], {"kind": "learning_curve"}, **options)
    assert study.summary.startswith("More data should help")
    for projection in study.projections:
        measured = run_on(frame, train_rows=projection.rows, **options).assessment.verdict.validation.value
        assert projection.error.low < measured < projection.error.high


def test_bagging_makes_a_run_that_its_settings_reproduce():
    study = study_on(plane(), {"kind": "ensemble", "resamples": 4}, project := Project())
    run = project.run(study.best_run)
    assert [one.position for one in study.candidates] == [1, 2, 3, 4]
    assert study.candidates[-1].validation.value < np.mean([one.validation_error for one in study.trials])
    assert run.assessment.verdict.validation.value == pytest.approx(study.candidates[-1].validation.value)
    assert np.array_equal(
        run_on(plane(), members=4).assessment.validation.predictions.output,
        run.assessment.validation.predictions.output,
    )


def test_runs_on_one_split_can_be_averaged():
    project = Project()
    runs = [run_on(plane(), project, **changes) for changes in ({}, {"scaling": "minmax"}, {"split_seed": 1})]
    outputs = [
        run.assessment.validation.predictions.output for run in (*runs[:2], average_runs(project, [1, 2], Progress()))
    ]
    assert outputs[2] == pytest.approx((outputs[0] + outputs[1]) / 2)
    with pytest.raises(WorkbenchError, match="can't be averaged"):
        average_runs(project, [1, 3], Progress())


@pytest.mark.parametrize(
    ("space", "words"),
    [
        ({"split_seed": "1,2"}, "can't be varied"),
        ({"dropout": "0,2"}, "below 1"),
        ({"l2": "1..0"}, "lower number"),
        ({"seed": ""}, "Seed"),
    ],
)
def test_a_bad_space_is_refused_and_leaves_no_study(space, words):
    with pytest.raises(WorkbenchError, match=words):
        study_on(line(), {"kind": "search", "space": space}, project := Project())
    assert project.studies() == []
