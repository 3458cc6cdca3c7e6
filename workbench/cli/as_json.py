"""Records as the JSON of docs/command-line.md."""

import math
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from workbench.experiments.hand_off import replay_command
from workbench.results import Assessment, Candidate, DataSummary, FinalTest, Part, Run, Scores, Study
from workbench.settings import Declared


def plain(value: Any) -> Any:
    """Only what JSON holds, with null for a figure that is undefined."""
    if is_dataclass(value) or isinstance(value, Declared):
        value = vars(value)
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {name: plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def of_scores(scores: Scores) -> dict[str, Any]:
    figures: dict[str, Any] = {name: one.value for name, one in scores.metrics.items()} | dict.fromkeys(
        scores.undefined
    )
    figures["intervals"] = {name: (one.low, one.high) for name, one in scores.metrics.items()}
    figures["undefined"] = scores.undefined
    if scores.classes:
        figures |= {"confusion_matrix": scores.confusion, "per_class": scores.classes, "averages": scores.averages}
    return figures


def of_assessment(assessment: Assessment) -> dict[str, Any]:
    target, positive = assessment.target, assessment.target.positive
    return {
        "task": target.task,
        "target": target.name,
        "classes": target.classes,
        "positive_class": None if positive is None else target.classes[positive],
        "threshold": None if positive is None else assessment.decision.threshold,
        "train": of_scores(assessment.train.scores),
        "validation": of_scores(assessment.validation.scores),
        **({"train_dev": of_scores(assessment.train_dev.scores)} if assessment.train_dev else {}),
        "verdict": assessment.verdict,
    }


def part_sizes(data: DataSummary) -> dict[str, int]:
    always = (Part.TRAIN, Part.VALIDATION, Part.TEST)
    return {part.name.lower(): data.count(part) for part in Part if part in always or data.count(part)}


def of_run(run: Run) -> dict[str, Any]:
    return {
        "run": run.number,
        "parameters": run.parameters,
        "epochs": run.history.epochs,
        "kept_epoch": run.history.kept_epoch,
        "ending": run.history.ending,
        "seconds": run.seconds,
        "rows": part_sizes(run.data),
        **of_assessment(run.assessment),
        "findings": run.data.findings + run.findings,
        "explanation": run.explanation,
        "settings": run.settings,
        "command": replay_command(run) if run.replayable else None,
        **(_of_final_test(run.final) if run.final else {}),
    }


def _of_final_test(final: FinalTest) -> dict[str, Any]:
    test = of_scores(final.test.scores) if final.test else None
    return {"test": test, "looks": final.looks, "source_run": final.source_run, "notes": final.notes}


def _of_candidate(candidate: Candidate) -> dict[str, Any]:
    return {
        "settings": candidate.changes,
        "validation": candidate.metrics | {"error": candidate.validation.value},
        "interval": (candidate.validation.low, candidate.validation.high),
        "train": {"error": candidate.train.value},
        "diverged": candidate.diverged,
        "position": candidate.position,
        "region": candidate.region or None,
        "keys": candidate.trials,
    }


def of_study(study: Study) -> dict[str, Any]:
    kind, candidates = study.plan.kind, [_of_candidate(one) for one in study.candidates]
    shared: dict[str, Any] = {
        "study": study.number,
        "kind": kind,
        "status": study.status,
        "summary": study.summary,
        "notes": study.notes,
    }
    shared |= {
        "measure": study.measure,
        "seconds": study.seconds,
        "settings": study.settings,
        "findings": study.data.findings,
    }
    if kind == "cv":
        return shared | (of_assessment(study.assessment) if study.assessment else {}) | {"folds": study.trials}
    if kind == "search":
        return shared | {
            "trials": candidates,
            "best": study.best,
            "rescored": study.rescored,
            "importance": study.importance,
        }
    if kind == "fixes":
        return shared | _of_fixes(study)
    figures = {"projections": study.projections, "decompositions": study.decompositions}
    return shared | {"points": candidates, "best": study.best, **figures, "run": study.best_run}


def _of_fixes(study: Study) -> dict[str, Any]:
    remedies = [
        {
            "name": one.name,
            "gain": one.gain.value,
            "interval": (one.gain.low, one.gain.high),
            "helped": one.outcome == "helped",
            "outcome": one.outcome,
            "round": one.round,
            "settings": one.changes,
        }
        for one in sorted(study.remedies, key=lambda one: (one.outcome != "helped", -one.gain.value))
    ]
    trail = [{"run": step.run, "change": step.description, "gain": step.remedy.gain.value} for step in study.trail]
    return {
        "start_run": study.start_run,
        "best_run": study.best_run,
        "remedies": remedies,
        "trail": trail,
        "projections": study.projections,
    }
