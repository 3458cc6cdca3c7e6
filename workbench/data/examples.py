"""Worked examples for the start page: a sample, a settings file, and what to look for."""

from dataclasses import dataclass

from workbench.resources import SAMPLE_DATA
from workbench.settings import Settings
from workbench.settings.text import read_toml


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    data: str
    look_for: str

    def settings(self) -> Settings:
        return read_toml(SAMPLE_DATA / "examples" / f"{self.name}.toml")


# fmt: off
EXAMPLES = (
    Example("underfitting", "Underfitting", "circles:size=2000",
            "With no hidden layer the border is a straight line, and both errors stay high."),
    Example("spiral_overfit", "Overfitting a spiral", "spiral",
            "Training error falls to almost nothing while the validation loss climbs."),
    Example("spiral_cured", "The spiral, helped by L2", "spiral",
            "The same network with a small penalty draws a smoother border, and the gap narrows."),
    Example("polynomial", "Choosing a polynomial's degree", "curve:size=30",
            "Degree 15 swings through every point; a validation curve over the degree finds a better one."),
    Example("digits_overfit", "Overfitting 1,000 digits", "mnist",
            "The network learns its 1,000 images by heart and misreads one new digit in ten."),
    Example("digits_cured", "The digits, cured by augmentation", "mnist",
            "Dropout and slightly moved copies of the same images shrink the gap."),
    Example("vanishing_gradients", "Vanishing gradients", "circles",
            "Eight layers of tiny weights pass no gradient back, so the curves stay flat."),
    Example("he_initialization", "He initialization", "circles",
            "The same eight layers learn once their weights start at the right size."),
    Example("hidden_recall", "Accuracy that hides poor recall", "rare_event",
            "Accuracy is about 95%, yet most of the rare rows are missed."),
)
# fmt: on
