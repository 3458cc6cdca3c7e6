"""Random changes to training images."""

import numpy as np
import tensorflow as tf

from workbench.results import Array
from workbench.settings import Settings

DRAWS = 9  # per image: six numbers of an affine map, brightness, noise, and a seed


def draw(settings: Settings, shape: tuple[int, int, int], count: int, random: np.random.Generator) -> Array:
    """What to do to each of `count` images. The map takes an output pixel to its place in the input."""
    turn, right, down, zoom, mirror, light = random.uniform(-1, 1, (6, count))
    angle, scale = np.radians(settings.rotation) * turn, 1 + settings.zoom * zoom
    cos, sin = scale * np.cos(angle), scale * np.sin(angle)
    side = np.where(settings.flip & (mirror < 0), -1, 1)
    height, width, _ = shape
    middle_x, middle_y = (width - 1) / 2, (height - 1) / 2
    offset_x = middle_x - side * cos * middle_x + sin * middle_y + settings.shift * width * right
    offset_y = middle_y - side * sin * middle_x - cos * middle_y + settings.shift * height * down
    tone = [1 + settings.brightness * light, np.full(count, settings.noise), random.integers(2**24, size=count)]
    return np.column_stack([side * cos, -sin, offset_x, side * sin, cos, offset_y, *tone]).astype(np.float32)


def apply(x: tf.Tensor, draws: tf.Tensor, shape: tuple[int, int, int]) -> tf.Tensor:
    """`x` holds flat images with values from 0 to 1."""
    moved = tf.raw_ops.ImageProjectiveTransformV3(
        images=tf.reshape(x, [-1, *shape]),
        transforms=tf.pad(draws[:, :6], [[0, 0], [0, 2]]),
        output_shape=shape[:2],
        fill_value=0.0,
        interpolation="BILINEAR",
        fill_mode="NEAREST",
    )
    lit = tf.reshape(moved, tf.shape(x)) * draws[:, 6:7]
    noise, seed = draws[0, 7], tf.cast([draws[0, 8], 0], tf.int32)
    noisy = tf.cond(noise > 0, lambda: lit + noise * tf.random.stateless_normal(tf.shape(x), seed), lambda: lit)
    return tf.clip_by_value(noisy, 0.0, 1.0)


def preview(images: Array, settings: Settings, seed: int) -> Array:
    """uint8 images, as training might see them."""
    flat = images.reshape(len(images), -1).astype(np.float32) / 255
    draws = draw(settings, images.shape[1:], len(images), np.random.default_rng(seed))
    changed = apply(tf.constant(flat), tf.constant(draws), images.shape[1:]).numpy()
    return np.rint(changed * 255).astype(np.uint8).reshape(images.shape)
