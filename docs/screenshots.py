"""Makes the pictures in docs/images/ and the start page's thumbnails, from real runs on the bundled samples.

uv run python -m docs.screenshots
"""

import os
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from tests.ui.driver import Driver, pause
from workbench.charts.theme import DARK, LIGHT
from workbench.data.prepare import prepare
from workbench.data.samples import SAMPLES
from workbench.data.source import load_source
from workbench.resources import ASSETS
from workbench.settings import Settings

IMAGES = Path(__file__).parent / "images"
_SIDE, _DRAWN_SIDE, _POINTS = 104, 416, 260
# Halfway between the themes' colours, so that one picture serves both.
_INKS = [
    tuple((a + b) // 2 for a, b in zip(bytes.fromhex(light[1:]), bytes.fromhex(dark[1:]), strict=True))
    for light, dark in zip(LIGHT.series, DARK.series, strict=True)
]


def thumbnail(name: str) -> Image.Image:
    """Four of a sample's images, or its rows over the two columns that say most about the target."""
    dataset = prepare(load_source(name, Settings()), Settings())
    picture = Image.new("RGBA", (_DRAWN_SIDE, _DRAWN_SIDE), (*_INKS[0], 0))
    if (images := dataset.table.images) is not None:
        half = _DRAWN_SIDE // 2
        for place, image in enumerate(images[[15, 7, 2, 5], :, :, 0]):
            mask = Image.fromarray(image).resize((half, half), Image.Resampling.BICUBIC)
            picture.paste((*_INKS[place % 3 == 0], 255), (place % 2 * half, place // 2 * half), mask)
    else:
        numbers = dataset.table.frame[list(dataset.features)].select_dtypes("number")
        numbers = numbers.assign(target=dataset.y).dropna()
        numbers = numbers.sample(min(_POINTS, len(numbers)), random_state=0).sort_values("target")
        y = numbers.pop("target")
        first, *rest = numbers.corrwith(y).abs().nlargest(4).index if numbers.shape[1] > 2 else numbers.columns
        second = min(rest, key=lambda other: abs(numbers[first].corr(numbers[other])), default=None)
        points = np.column_stack([numbers[first], -(numbers[second] if dataset.target.classes else y)])
        points = 14 + (_DRAWN_SIDE - 28) * (points - points.min(axis=0)) / np.ptp(points, axis=0)
        for point, value in zip(points, y, strict=True):
            ImageDraw.Draw(picture).circle(point.tolist(), 10, _INKS[int(value) if dataset.target.classes else 0])
    return picture.resize((_SIDE, _SIDE), Image.Resampling.LANCZOS)


def tour(driver: Driver) -> None:
    def shoot(name: str) -> None:
        driver.window.notices.clear()
        driver.window.pages.setFocus()
        driver.settle()
        pause(0.1)
        driver.window.grab().save(str(IMAGES / f"{name}.png"))

    driver.window.set_theme("light")
    shoot("start")
    driver.click("Penguins")
    shoot("data")

    driver.menu("new")
    driver.click("Diabetes")
    driver.click("Train")
    driver.type(hidden="128,128", l2=0, dropout=0)
    driver.click("Early stopping")
    driver.click("Train")
    driver.click("Why?")
    shoot("diagnosis")
    driver.click("Try fixes")
    shoot("fixes")

    driver.menu("new")
    driver.click("Accuracy that hides poor recall")
    driver.tab("Results")
    shoot("results")

    driver.menu("new")
    for example in ("The spiral, helped by L2", "Overfitting a spiral"):
        driver.menu("start")
        driver.click(example)
    shoot("window")

    driver.menu("new")
    driver.window.set_theme("dark")
    driver.click("Overfitting 1,000 digits")
    driver.tab("Results", "Mistakes")
    shoot("digits")


def main() -> None:
    for name in SAMPLES:
        thumbnail(name).save(ASSETS / "samples" / f"{name}.png", optimize=True)
    with tempfile.TemporaryDirectory() as home:
        os.environ["WORKBENCH_HOME"] = home
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        driver = Driver(size=(1360, 800))
        try:
            tour(driver)
        finally:
            driver.close()


if __name__ == "__main__":
    main()
