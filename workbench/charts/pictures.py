"""Grids of images. A click picks a position in the predictions, or for samples a row of the dataset."""

from collections.abc import Sequence
from math import ceil
from typing import TYPE_CHECKING

import numpy as np

from workbench.charts.spec import Axis, Chart, Tiles
from workbench.diagnosis.decision import decide
from workbench.diagnosis.ranking import cell_members, worst_mistakes
from workbench.results import Array, Assessment, Part, Run
from workbench.training.layout import Layout
from workbench.wording import percent

if TYPE_CHECKING:
    from workbench.data.dataset import Dataset

MOST_PICTURES = 40
_NO_IMAGES = "This data has no images."


def image_grid(
    title: str, images: Array, captions: Sequence[str] = (), keys: Array | None = None, note: str = ""
) -> Chart:
    if not len(images):
        return Chart(title, note="There are no such images.")
    height = 60 + ceil(len(images) / 10) * (80 if captions else 68)
    hidden = Axis(hidden=True)
    return Chart(title, [Tiles(images, captions, keys)], hidden, hidden, note, height=height, wide=True)


def class_samples_chart(dataset: "Dataset") -> Chart:
    """Training images only, so that the test set stays unseen."""
    title, classes, train = "Samples of each class", dataset.target.classes, dataset.rows(Part.TRAIN)
    if (images := dataset.table.images) is None:
        return Chart(title, note=_NO_IMAGES)
    each = max(1, MOST_PICTURES // max(len(classes), 1))
    of_class = [train[dataset.y[train] == one][:each] for one in range(len(classes))] or [train[:each]]
    rows = np.array([own[turn] for turn in range(each) for own in of_class if turn < len(own)][: 2 * MOST_PICTURES])
    return image_grid(title, images[rows], [classes[one] if classes else f"{one:g}" for one in dataset.y[rows]], rows)


def mistakes_chart(dataset: "Dataset", assessment: Assessment) -> Chart:
    positions = worst_mistakes(assessment.target, assessment.decision, assessment.validation.predictions)
    return _predicted_images("The most confident mistakes", dataset, assessment, positions)


def cell_images_chart(dataset: "Dataset", assessment: Assessment, actual: int, predicted: int) -> Chart:
    target = assessment.target
    positions = cell_members(target, assessment.decision, assessment.validation.predictions, actual, predicted)
    title = f"{target.classes[actual]} predicted as {target.classes[predicted]}"
    return _predicted_images(title, dataset, assessment, positions)


def _predicted_images(title: str, dataset: "Dataset", assessment: Assessment, positions: Array) -> Chart:
    if (images := dataset.table.images) is None:
        return Chart(title, note=_NO_IMAGES)
    predictions, shown, classes = assessment.validation.predictions, positions[:MOST_PICTURES], dataset.target.classes
    actual, output = predictions.actual[shown], predictions.output[shown]
    if classes:
        named = decide(assessment.target, assessment.decision, output)
        captions = [
            f"{classes[truth]}→{classes[said]}\n{percent(float(shares[said]))} sure"
            for truth, said, shares in zip(actual, named, output, strict=True)
        ]
    else:
        captions = [f"{truth:.3g} → {said:.3g}" for truth, said in zip(actual, output, strict=True)]
    note = f"Actual → predicted; {len(shown):,} of {len(positions):,} validation images"
    return image_grid(title, images[predictions.rows[shown]], captions, shown, note)


def first_layer_chart(run: Run) -> Chart:
    title, member = "First-layer weights", run.members[0]
    if not (shape := member.encoding.image_shape):
        return Chart(title, note=_NO_IMAGES)
    layout = Layout.of(member.settings, member.encoding, run.assessment.target)
    units = np.moveaxis(layout.kernels(member.weights)[0], -1, 0)
    images = np.nan_to_num(units[:MOST_PICTURES], posinf=0, neginf=0)
    images = images if layout.convolutions else images.reshape(-1, *shape)
    images = images / np.maximum(np.abs(images).max(axis=(1, 2, 3), keepdims=True), 1e-12)
    classes = run.assessment.target.classes
    captions = classes[: len(images)] if len(layout.kernel_shapes) == 1 and len(units) == len(classes) else ()
    colours = "; blue counts for a unit, red against" * (shape[2] == 1)
    return image_grid(title, images, captions, note=f"What {len(images)} of {len(units)} units look for{colours}")
