import re

import numpy as np
import pytest

from tests.making import line, plane, run_on, study_on
from workbench.errors import WorkbenchError
from workbench.experiments.compare import compare
from workbench.experiments.derived_runs import apply_remedy
from workbench.experiments.final import finalize, standing_of_test_set
from workbench.experiments.stored import rejudge
from workbench.experiments.studies import fix_run, keep_going
from workbench.progress import Progress
from workbench.project import Project
from workbench.results import Part
from workbench.settings import StudyPlan


def fixed(project, **plan):
    return fix_run(project, None, StudyPlan(minutes=0.07, **plan), Progress())


def test_fixes_cure_an_over_regularized_run_and_leave_a_trail():
    start = run_on(line(600), project := Project(), l2=3)
    study = fixed(project)
    best = project.run(study.best_run)
    assert study.trail[0].remedy.gain.low > 0.15
    assert (project.current, best.change) == (study.best_run, study.trail[-1].description)
    assert best.split_key == start.split_key
    assert best.assessment.verdict.validation.value < 0.25


def test_without_keep_going_nothing_is_applied_until_asked():
    run_on(line(600), project := Project(), learning_rate=1e-6)
    study = fixed(project, keep_going=False)
    assert (study.best_run, len(project.runs()), study.remedies[0].outcome) == (1, 1, "helped")
    assert apply_remedy(project, study.number, study.remedies[0], Progress()).settings.learning_rate > 1e-4
    continued = keep_going(project, study.number, Progress())
    assert (continued.number, continued.trail[0].run) == (study.number, 3)


def test_no_gain_is_claimed_on_noise():
    run_on(line(400, noise=0.5), project := Project(), epochs=60, l2=0, dropout=0)
    study = fixed(project)
    assert study.remedies
    assert study.best_run == 1
    assert "helped" not in {one.outcome for one in study.remedies}


def test_settings_that_time_left_untried_are_counted():
    run_on(line(400, noise=0.5), project := Project())
    study = fix_run(project, None, StudyPlan(minutes=0.001), Progress())
    assert any(re.search(r"ran out with \d\d settings untried", note) for note in study.notes)


def test_comparisons_are_paired_only_on_the_same_split():
    project = Project()
    poor, good, twin, other = (
        run_on(line(1500), project, **changes) for changes in ({"l2": 3}, {}, {"seed": 1}, {"split_seed": 1})
    )
    better = compare(project, poor, good)
    assert (better.method, better.summary[:8]) == ("McNemar's test", "Run 2 is")
    assert compare(project, good, poor).summary == better.summary
    assert compare(project, good, twin).summary.startswith("No real difference")
    assert compare(project, good, run_on(line(1500), project)).summary.endswith("they score exactly alike.")
    assert compare(project, good, other).gain is None


def test_regressions_are_compared_by_bootstrap_and_then_by_their_folds():
    project = Project()
    runs = [run_on(plane(), project, l2=l2) for l2 in (3, 0)]
    assert compare(project, *runs).method == "paired bootstrap"
    for l2 in (3, 0):
        study_on(plane(), {"kind": "cv"}, project, l2=l2)
    by_folds = compare(project, *runs)
    assert by_folds.method.startswith("corrected")
    assert by_folds.gain.low > 0.3


def test_the_final_test_refits_on_training_and_validation_and_keeps_the_threshold():
    frame = line()
    run = run_on(frame, project := Project(), early_stopping=True, epochs=100, patience=5)
    rejudge(project, 1, threshold=0.3)
    final = finalize(project, 1, Progress())
    tested, (member,) = final.final.test, final.members
    assert member.epochs == run.history.kept_epoch
    assert member.encoding.inputs[0].centre == pytest.approx(frame.x0[run.parts != Part.TEST].mean())
    assert set(tested.predictions.rows) == set(np.flatnonzero(run.parts == Part.TEST))
    positive = final.assessment.target.positive
    assert tested.scores.confusion[:, positive].sum() == (tested.predictions.output[:, positive] >= 0.3).sum()
    assert (final.final.looks, final.final.notes, project.current) == (1, (), 2)
    with pytest.raises(WorkbenchError, match="not tuned after its test"):
        rejudge(project, 2, threshold=0.5)


def test_every_look_counts_even_if_its_run_is_deleted():
    run_on(line(), project := Project())
    project.delete_run(finalize(project, 1, Progress()).number)
    assert finalize(project, 1, Progress()).final.looks == 2


@pytest.mark.parametrize(
    ("data", "changes"), [(line(), {"split_seed": 1}), (line().iloc[::-1].iloc[7:], {})], ids=["split", "version"]
)
def test_moving_test_rows_into_training_is_said(data, changes):
    first = run_on(line(), project := Project())
    run_on(line(seed=5), project)
    assert standing_of_test_set(project, first) == (0, ())
    run_on(data, project, **changes)
    assert "no longer untouched" in finalize(project, 3, Progress()).final.notes[0]
    assert "no longer untouched" in standing_of_test_set(project, first)[1][0]


def test_without_a_test_set_it_refits_and_says_so():
    run_on(line(), project := Project(), split="70/30")
    final = finalize(project, None, Progress()).final
    assert (final.test, final.looks) == (None, 0)
    assert "no unbiased estimate" in final.notes[0]


def test_the_positive_class_can_be_changed_afterwards():
    run = run_on(line(), project := Project(), positive_class="yes")
    recall = rejudge(project, 1, positive_class="no").assessment.validation.scores.metrics["recall"].value
    assert recall == run.assessment.validation.scores.classes[0].recall
