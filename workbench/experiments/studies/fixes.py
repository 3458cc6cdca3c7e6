"""Try fixes: retrain with each suited remedy, and keep what really helps."""

from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any

from workbench.data.dataset import Fold
from workbench.data.folds import make_folds
from workbench.diagnosis.remedies import Remedy, concerns, remedies_for
from workbench.errors import WorkbenchError
from workbench.experiments.assessing import case_of
from workbench.experiments.defaults import layout_of
from workbench.experiments.run import train
from workbench.experiments.studies.curves import growing, more_data_answer, projected
from workbench.experiments.studies.pooling import Pooled
from workbench.experiments.studies.runner import Runner
from workbench.experiments.studies.trial import SPLIT, with_features
from workbench.results import MEASURE_NAMES, Changes, Run, Step, TriedRemedy
from workbench.settings import Settings
from workbench.settings.text import describe_changes
from workbench.wording import counted, percent, points_range

_FOLDS = 4
_SHORTEST_BUDGET, _LONGEST_BUDGET, _TRIALS_IN_BUDGET = 22.0, 900.0, 24
_ROUND_SHARE = 0.55  # of the time left, so that there is some for the next round
_REFINED = 3  # remedies that go on to their other strengths
_MOST_ROUNDS = 6
_STEP_COST = 170_000  # a training step's overhead, as so many multiplications


class _Round:
    """Remedies tried from one starting point, each paired row by row with it."""

    def __init__(self, runner: Runner, number: int, run: Run, applied: Changes, folds: list[Fold]) -> None:
        self._runner, self._number, self._run, self._applied, self._folds = runner, number, run, applied, folds
        self._earlier = tuple(one for one in runner.study.remedies if one.round < number)
        self._tried: list[tuple[Remedy, Changes, Pooled]] = []
        self.results: list[TriedRemedy] = []  # best first
        self._wanted: list[Changes] = []
        ((_, self.start),) = runner.evaluate([applied], folds)
        # The quickest, since the first also compiles.
        self.trial_seconds = min(one.seconds for one in runner.study.trials if one.key in self.start.candidate.trials)

    def attempt(self, remedies: Sequence[Remedy], deadline: float) -> None:
        """Every remedy at its likeliest strength, then the most promising at their others."""
        self._wanted += [changes for one in remedies for changes in one.strengths if changes not in self._wanted]
        self._train([(one, one.strengths[0]) for one in remedies], deadline)
        by_name = {one.name: one for one in remedies if len(one.strengths) > 1}
        ranked = [by_name[one.name] for one in self.results if one.name in by_name]
        self._train([(one, changes) for one in ranked[:_REFINED] for changes in one.strengths[1:]], deadline)
        if not self.winner:
            self._train([(one, changes) for one in ranked[_REFINED:] for changes in one.strengths[1:]], deadline)

    def _train(self, attempts: list[tuple[Remedy, Changes]], deadline: float) -> None:
        if self._runner.seconds >= deadline:
            return  # even checking a remedy is slow on large data
        attempts = [
            (remedy, changes) for remedy, changes in attempts if self._is_new(changes) and self._can_train(changes)
        ]
        variants = [self._applied | changes for _, changes in attempts]
        for position, pooled in self._runner.evaluate(variants, self._folds, deadline, 1, self._expected_seconds):
            self._tried.append((*attempts[position], pooled))
            best_strengths = {
                one[0].name: one for one in sorted(self._tried, key=lambda one: one[2].rank, reverse=True)
            }
            self.results = [self._judged(*one) for one in sorted(best_strengths.values(), key=lambda one: one[2].rank)]
            self._runner.update(remedies=(*self._earlier, *self.results))

    def _is_new(self, changes: Changes) -> bool:
        return all(changes != tried for _, tried, _ in self._tried)

    def _expected_seconds(self, settings: Settings) -> float:
        """Scaled from the starting point's time, so that one slow remedy can't overrun the budget."""

        def work(one: Settings) -> float:
            epochs = one.epochs or 1
            epochs = min(epochs, 5 * (one.patience or 1)) if one.early_stopping else epochs
            row_cost = layout_of(with_features(self._runner.dataset, one), one).row_cost
            return one.members * epochs * (row_cost + _STEP_COST / (one.batch_size or 1))

        turns = ceil(len(self._folds) / self._runner.workers)
        return turns * self.trial_seconds * work(settings) / work(self.start.settings)

    def _can_train(self, changes: Changes) -> bool:
        try:
            self._runner.settings_for(self._applied | changes)
        except WorkbenchError:  # past a limit on this data
            return False
        return True

    def _judged(self, remedy: Remedy, changes: Changes, pooled: Pooled) -> TriedRemedy:
        candidate, gain = pooled.candidate, pooled.gain_over(self.start, tried=len(self._tried))
        outcome: Any = "hurt" if candidate.diverged or gain.high < 0 else "helped" if gain.low > 0 else "no_gain"
        errors = candidate.train.value, candidate.validation.value
        return TriedRemedy(
            remedy.name, remedy.addresses, changes, gain, outcome, self._number, *errors, pooled.settings
        )

    def has_time(self, budget: float) -> bool:
        """Whether a few more trials would fit."""
        return self._runner.seconds + 3 * self.trial_seconds < budget

    @property
    def untried(self) -> int:
        return sum(map(self._is_new, self._wanted))

    @property
    def winner(self) -> TriedRemedy | None:
        return next((one for one in self.results if one.outcome == "helped"), None)


def try_fixes(runner: Runner) -> None:
    project, dataset = runner.project, runner.dataset
    run = start = project.run(runner.study.start_run)
    budget = 60 * (runner.plan.minutes or 0)
    runner.update(settings=start.settings.changed(engine=None), best_run=runner.study.best_run or start.number)
    folds, applied = _folds(runner), {}  # type: ignore[var-annotated]
    for step in runner.study.trail:  # a resumed study goes on from its last step
        run, applied = project.run(step.run), applied | step.remedy.changes

    for number in range(first := len(runner.study.trail) + 1, first + _MOST_ROUNDS):
        runner.progress.stage = f"Round {number}"
        this = _Round(runner, number, run, applied, folds)
        budget = budget or _usual_budget(this.trial_seconds, folds)
        runner.plan = runner.plan.changed(minutes=budget / 60)
        for remedies in _waves(runner, run):
            for share in (_ROUND_SHARE, 1) if runner.plan.keep_going else (1,):
                if not this.winner:  # without one there is no next round to save time for
                    this.attempt(remedies, runner.seconds + share * (budget - runner.seconds))
        _sum_up(runner, start, run, folds)
        if not this.winner and this.untried and not this.has_time(budget):
            note = f"The time ran out with {counted(this.untried, 'setting')} untried; more minutes might find a gain."
            runner.update(notes=(*runner.study.notes, note))
        if not (winner := this.winner) or not runner.plan.keep_going:
            break
        description = f"{winner.name}: {describe_changes(winner.changes, run.settings)}"
        applied = applied | winner.changes
        run = train(
            with_features(dataset, winner.settings), winner.settings, project, runner.progress.silent(), description
        )
        runner.progress.check()
        runner.update(trail=(*runner.study.trail, Step(winner, description, run.number)), best_run=run.number)
        _sum_up(runner, start, run, folds)
        if not this.has_time(budget):
            runner.update(notes=(*runner.study.notes, "The time ran out; more minutes might find more."))
            break
    project.set_current(run.number)
    if "variance" in run.assessment.verdict.label and this.has_time(budget):
        _price_more_data(runner, folds, applied, budget)


def _usual_budget(trial_seconds: float, folds: list[Fold]) -> float:
    """Small data, which is folded, gets an answer while the user waits."""
    trials = _TRIALS_IN_BUDGET if folds[0].label == SPLIT else _TRIALS_IN_BUDGET / 3
    return min(max(_SHORTEST_BUDGET, trials * trial_seconds), _LONGEST_BUDGET)


def _folds(runner: Runner) -> list[Fold]:
    try:
        return runner.folds(count=_FOLDS)
    except WorkbenchError:  # too few rows or groups to fold
        return make_folds(runner.dataset, "split")


def _waves(runner: Runner, run: Run) -> Iterator[list[Remedy]]:
    """The remedies that suit the verdict, then, in case it is mistaken, the others."""
    verdict = run.assessment.verdict
    case = case_of(with_features(runner.dataset, run.settings), run.settings, verdict, run.findings)
    suited = concerns(verdict)
    yield remedies_for(case, suited, with_standard=True)
    yield remedies_for(case, [aim for aim in ("bias", "variance") if aim not in suited])


def _sum_up(runner: Runner, start: Run, run: Run, folds: list[Fold]) -> None:
    study = runner.study
    helped = [one for one in study.remedies if one.outcome == "helped"]
    if study.trail:
        before, after = (percent(one.assessment.verdict.validation.value) for one in (start, run))
        steps = ", then ".join(f"{step.remedy.name} bought {points_range(step.remedy.gain)}" for step in study.trail)
        summary = (
            f"{steps}. Go on with run {run.number}: its validation {MEASURE_NAMES[study.measure]} is {after}, "
            f"against {before} at the start."
        )
    elif helped:
        summary = f"{helped[0].name} helped most, by {points_range(helped[0].gain)}. Apply it to make it the next run."
    else:
        outcome = "No remedy that was tried brought a real gain" if study.remedies else "No remedy fitted in the time"
        summary = f"{outcome}, so run {start.number} stands."
    where = "the validation rows" if folds[0].label == SPLIT else f"{len(folds)} folds of the rows outside the test set"
    note = f"Each gain is paired row by row on {where}, and its interval is widened for the number of settings tried."
    runner.update(summary=summary, notes=(note,))


def _price_more_data(runner: Runner, folds: list[Fold], applied: Changes, budget: float) -> None:
    runner.progress.stage = "More data"
    curves = list(growing(runner, folds, (1 / 4, 1 / 2), applied, budget))
    if curves and (projections := projected(curves[-1])):
        note = more_data_answer(runner, curves[-1][-1], projections)
        runner.update(projections=projections, notes=(*runner.study.notes, note))
