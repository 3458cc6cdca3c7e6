"""Records in words and tables. Each function returns blocks, and none where it has nothing to say."""

from workbench.report.sections.advice import advice_blocks
from workbench.report.sections.data import (
    column_blocks,
    data_blocks,
    data_finding_blocks,
    reproduce_blocks,
    settings_blocks,
    split_blocks,
)
from workbench.report.sections.diagnosis import (
    finding_blocks,
    gradient_check_blocks,
    health_blocks,
    layer_blocks,
    reasoning_blocks,
    reference_blocks,
    verdict_blocks,
    verdict_chart_blocks,
)
from workbench.report.sections.results import (
    class_blocks,
    curve_blocks,
    gains_blocks,
    importance_blocks,
    metric_blocks,
    picture_blocks,
    prediction_chart_blocks,
    scores_blocks,
    segment_blocks,
    surface_blocks,
)
from workbench.report.sections.runs import comparison_blocks, final_test_blocks, runs_blocks
from workbench.report.sections.studies import (
    leaderboard_blocks,
    remedy_blocks,
    study_blocks,
    study_title,
    trail_blocks,
    trial_blocks,
)
from workbench.report.sections.terms import term_blocks

__all__ = [
    "advice_blocks",
    "class_blocks",
    "column_blocks",
    "comparison_blocks",
    "curve_blocks",
    "data_blocks",
    "data_finding_blocks",
    "final_test_blocks",
    "finding_blocks",
    "gains_blocks",
    "gradient_check_blocks",
    "health_blocks",
    "importance_blocks",
    "layer_blocks",
    "leaderboard_blocks",
    "metric_blocks",
    "picture_blocks",
    "prediction_chart_blocks",
    "reasoning_blocks",
    "reference_blocks",
    "remedy_blocks",
    "reproduce_blocks",
    "runs_blocks",
    "scores_blocks",
    "segment_blocks",
    "settings_blocks",
    "split_blocks",
    "study_blocks",
    "study_title",
    "surface_blocks",
    "term_blocks",
    "trail_blocks",
    "trial_blocks",
    "verdict_blocks",
    "verdict_chart_blocks",
]
