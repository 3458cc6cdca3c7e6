"""The trade's words, for a reader who doesn't know them."""

from workbench.report.blocks import Block, Column, Table
from workbench.results import METRIC_NAMES, Run

METRIC_MEANINGS = {
    "accuracy": "The share of rows that were given the right class.",
    "precision": "Of the rows that the model puts in a class, the share that belong there.",
    "recall": "Of the rows that belong in a class, the share that the model finds.",
    "f1": "Precision and recall in one figure, which is high only if both are.",
    "balanced_accuracy": "Accuracy as if every class were equally common.",
    "mcc": "The correlation of the predicted class with the actual one: 0 is guessing and 1 is perfect.",
    "roc_auc": "How often a row of a class is ranked above a row outside it: 0.5 is guessing and 1 is perfect.",
    "average_precision": "Precision averaged over every threshold. It suits a rare class, and 1 is perfect.",
    "r2": "The share of the target's spread that the model explains: 0 is always answering the mean, and 1 is perfect.",
    "rmse": "The typical miss, with large misses counting extra.",
    "mae": "The average size of a miss.",
    "loss": "The figure that training tries to lower. Large or confident mistakes cost the most.",
}
_TERMS = {
    "Bias": "Error from missing patterns even in the rows that the network learns from. Also called underfitting.",
    "Variance": "Error from fitting the training rows better than new ones. Also called overfitting.",
    "Achievable error": "The lowest error that looks possible with this data, whatever the model.",
    "Points": "Percentage points: from 20% to 17% is 3 points.",
    "A range in brackets": "A 95% interval: where the figure could lie with another sample of as many rows.",
    "Epoch": "One pass of training over all the training rows.",
    "Weights, parameters": "The numbers inside the network that training adjusts.",
    "L1, L2, dropout": "Regularization: ways to hold a network back from memorizing its training rows.",
    "Trial": "One network trained within a study.",
}


def term_blocks(run: Run) -> list[Block]:
    metrics = run.assessment.validation.scores.metrics
    rows = [*_TERMS.items(), *((METRIC_NAMES[name], text) for name, text in METRIC_MEANINGS.items() if name in metrics)]
    return [Table([Column("Term"), Column("Meaning")], rows)]
