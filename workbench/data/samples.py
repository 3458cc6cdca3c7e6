"""The bundled samples, by name. The start page lists them at launch, so nothing heavy is imported here."""

import math
from dataclasses import dataclass, replace

from workbench.errors import WorkbenchError

_OPTIONS = {"size": (int, 10, 1_000_000), "noise": (float, 0, 100), "seed": (int, 0, 2**31 - 1)}


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    description: str
    target: str = "y"
    file: str = ""  # in sample_data/; a sample without one is generated from its size, noise and seed
    credit: str = ""
    known_error: float | None = None
    size: int = 500
    noise: float = 0.0
    seed: int = 0

    @property
    def generated(self) -> bool:
        return not self.file


# fmt: off
SAMPLES: dict[str, Sample] = {sample.name: sample for sample in (
    Sample("mnist", "Handwritten digits", "70,000 small pictures of digits, with the official test set.",
           "label", "mnist.npz", "MNIST, by Y. LeCun, C. Cortes and C. Burges (CC BY-SA 3.0)", known_error=0.002),
    Sample("penguins", "Penguins", "Three species from numbers and categories, with a few missing cells.",
           "species", "penguins.csv", "K. Gorman, Palmer Station LTER; A. Horst and A. Hill (CC0 1.0)"),
    Sample("breast_cancer", "Breast cancer", "Benign or malignant from 30 measurements, where a miss costs most.",
           "diagnosis", "breast_cancer.csv",
           "W. Wolberg, W. Street and O. Mangasarian; UCI Machine Learning Repository (CC BY 4.0)"),
    Sample("wine", "Wine", "Three cultivars in 178 rows, too few for one split to tell much.",
           "cultivar", "wine.csv", "M. Forina and S. Aeberhard; UCI Machine Learning Repository (CC BY 4.0)"),
    Sample("diabetes", "Diabetes", "A noisy number to predict, where a large network soon overfits.",
           "progression", "diabetes.csv",
           "B. Efron, T. Hastie, I. Johnstone and R. Tibshirani, as distributed with scikit-learn (BSD 3-Clause)"),
    Sample("spiral", "Spiral", "Two interleaved arms that a small network underfits and a free one overfits.",
           noise=0.5),
    Sample("circles", "Circles", "A disc inside a ring, which no straight line can part.", noise=0.5),
    Sample("xor", "XOR", "Four quadrants that need a hidden layer, or the product of the inputs.", noise=0.3),
    Sample("moons", "Moons", "Two hooked crescents with a gently curved border.", noise=0.2),
    Sample("blobs", "Blobs", "Four round clusters that need no hidden layer.", noise=0.5),
    Sample("curve", "Noisy curve", "One input and a wavy number to predict, for seeing a fit bend too far.",
           size=120, noise=0.25),
    Sample("rare_event", "Rare event", "One row in twenty is positive, so high accuracy hides poor recall.",
           size=4000, noise=1.0),
)}
# fmt: on


def find_sample(text: str) -> Sample | None:
    """The sample that `spiral` or `spiral:size=1000,noise=0.2,seed=3` names, with those options set."""
    name, _, options = text.partition(":")
    sample = SAMPLES.get(name.strip().lower().replace("-", "_"))
    if sample is None or not options.strip():
        return sample
    if not sample.generated:
        raise WorkbenchError(f"The sample {sample.name} is not generated and takes no options; got {options!r}.")
    for option in options.split(","):
        key, _, given = (part.strip() for part in option.partition("="))
        if key not in _OPTIONS:
            raise WorkbenchError(f"A sample takes size, noise and seed, such as {name}:size=1000; got {option!r}.")
        kind, low, high = _OPTIONS[key]
        try:
            value = kind(given)
        except ValueError:
            value = math.nan
        if not low <= value <= high:
            wanted = "a whole number" if kind is int else "a number"
            raise WorkbenchError(f"A sample's {key} must be {wanted} from {low} to {high:,}; got {given!r}.")
        sample = replace(sample, **{key: value})
    return sample
