"""A trained model as a `.keras` file of stock layers."""

from pathlib import Path

import keras

from workbench.results import Encoding, Member, Target
from workbench.training.layout import Layout
from workbench.training.network import build_model, load_weights
from workbench.training.program import tracing


def save_keras(members: tuple[Member, ...], encodings: list[Encoding], target: Target, path: Path) -> None:
    """The model has one input for each of `encodings`. It gives the second class's probability for two classes,
    one probability per class for more, and the value in the target's own units for regression."""
    with tracing:
        inputs = [keras.Input((one.width,), name=f"inputs_{number}") for number, one in enumerate(encodings, 1)]
        outputs = []
        for member in members:
            network = build_model(Layout.of(member.settings, member.encoding, target), member.settings)
            load_weights(network, member.weights)
            if target.task == "regression":
                finish = keras.layers.Rescaling(member.encoding.target_scale, member.encoding.target_centre)
            else:
                finish = keras.layers.Activation("sigmoid" if target.task == "binary" else "softmax")
            x = inputs[encodings.index(member.encoding)]
            for layer in (*network.layers, finish):
                x = layer(x)
            outputs.append(x)
        output = outputs[0] if len(outputs) == 1 else keras.layers.Average()(outputs)
        keras.Model(inputs[0] if len(inputs) == 1 else inputs, output).save(path)
