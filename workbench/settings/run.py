"""Every setting of a run. The form, the flags, the TOML keys, the project file and the report come from here."""

from functools import partial
from typing import Literal

from workbench.settings.declaration import Declared, setting

Task = Literal["binary", "multiclass", "regression"]
Kind = Literal["number", "category", "date", "text"]
Activation = Literal["relu", "leaky_relu", "elu", "selu", "gelu", "silu", "tanh", "sigmoid", "softplus", "linear"]
Initializer = Literal[
    "he_normal", "he_uniform", "glorot_normal", "glorot_uniform", "lecun_normal", "lecun_uniform", "normal", "zeros"
]
Optimizer = Literal["adam", "adamw", "rmsprop", "momentum", "sgd"]

SPLIT_PRESETS = ("70/30", "60/20/20", "70/15/15", "90/5/5", "98/1/1", "99.5/0.25/0.25")
DATA_SECTIONS = ("Reading", "Data", "Split")  # these shape the dataset; the other sections don't
_LARGEST_SEED = 2**31 - 1

_reading = partial(setting, section="Reading")
_data = partial(setting, section="Data")
_split = partial(setting, section="Split")
_network = partial(setting, section="Network")
_training = partial(setting, section="Training")
_augment = partial(setting, section="Augmentation")
_verdict = partial(setting, section="Verdict")


# fmt: off
class Settings(Declared):
    encoding: str | None = _reading(None, "Encoding", "How the file's bytes become text, such as utf-8 or cp1252.")
    separator: Literal["comma", "semicolon", "tab", "bar", "spaces"] | None = _reading(
        None, "Separator", "What stands between the cells of a row.")
    header: bool | None = _reading(None, "Header row", "Whether the table's first row holds the column names.")
    skip_rows: int | None = _reading(None, "Skip lines", "How many lines stand above the table.", at_least=0)
    decimal: Literal["point", "comma"] | None = _reading(None, "Decimal mark", "Whether one and a half is 1.5 or 1,5.")
    date_order: Literal["day_first", "month_first"] | None = _reading(
        None, "Date order", "Whether 03/04/2021 is 3 April or 4 March.")
    missing: tuple[str, ...] = _reading((), "Missing markers", "More values that mean a missing cell, such as -999.")
    sheet: str | None = _reading(None, "Sheet", "The workbook sheet that holds the table.")
    image_size: int = _reading(
        32, "Picture size", "The side, in pixels, that a folder of pictures is resized to.", at_least=4, at_most=128)

    target: str | None = _data(None, "Target", "The column to predict, by name or by position counted from 1.")
    task: Task | None = _data(None, "Task", "Predict one of two classes, one of several, or a number.")
    positive_class: str | None = _data(
        None, "Positive class", "The class that precision and recall are about; by default the rarer one.")
    exclude: tuple[str, ...] = _data(
        (), "Leave out", "Columns not to learn from; fewer features lower variance and can raise bias.", advanced=True)
    include: tuple[str, ...] = _data(
        (), "Keep in", "Columns to learn from although they look like identifiers or leaks.", advanced=True)
    kinds: dict[str, Kind] = _data(
        {}, "Column kinds", "Read columns as number, category, date or text, such as zip->category.", advanced=True)
    rename: dict[str, str] = _data({}, "Rename columns", "New column names, such as column_1->age.", advanced=True)
    relabel: dict[str, str] = _data(
        {}, "Relabel target", "Merge or rename target values, such as 1->sick,2->sick.", advanced=True)
    keep_rows: tuple[str, ...] = _data(
        (), "Keep rows", "Use only rows that meet every condition, such as age >= 18.", advanced=True)
    derive: tuple[str, ...] = _data(
        (), "Derived features", "More inputs such as x^2, x*y or sin(x); they lower bias and raise variance.",
        advanced=True)
    degree: int = _data(
        1, "Polynomial degree", "Add powers and products of the number columns; lowers bias and raises variance.",
        at_least=1, at_most=30, advanced=True)

    split: tuple[float, ...] | None = _split(
        None, "Split", "Training, validation and test shares; more training rows lower variance.",
        at_least=0, at_most=100, joiner="/")
    stratify: bool = _split(True, "Stratify", "Give each part the same mix of target values.")
    group: str | None = _split(
        None, "Group by", "Keep rows that share this column's value, such as one patient's, in one part.",
        advanced=True)
    group_prefix: bool = _split(
        False, "Group by prefix", "Group by the value less its last part, so that S01_1 and S01_2 stay together.",
        advanced=True)
    order_by: str | None = _split(
        None, "Order by", "Train on the earliest rows by this column and validate on later ones.", advanced=True)
    validation_file: str | None = _split(
        None, "Validation file", "Take the validation rows from another file.", advanced=True)
    test_file: str | None = _split(None, "Test file", "Take the test rows from another file.", advanced=True)
    train_rows: int | None = _split(
        None, "Training rows", "Train on at most this many rows; fewer are quicker and raise variance.",
        at_least=2, advanced=True, log=True)
    split_seed: int = _split(
        0, "Split seed", "Decides which rows fall in which part.", at_least=0, at_most=_LARGEST_SEED, advanced=True)

    convolutions: tuple[int, ...] = _network(
        (), "Convolutions", "For images, the filters in each convolution block, such as 16,32; lowers bias.",
        at_least=1)
    hidden: tuple[int, ...] | None = _network(
        None, "Hidden layers", "Units in each layer, such as 64,64, or none; more lower bias and raise variance.",
        at_least=1)
    activation: Activation = _network(
        "relu", "Activation", "The bend in each unit; sigmoid and tanh learn slowly in deep stacks, which adds bias.")
    initializer: Initializer = _network(
        "glorot_uniform", "Initializer",
        "How weights start: Glorot (Xavier) suits most networks and He deep ReLU ones; a misfit adds bias.")
    l2: float | None = _network(
        None, "L2", "Keras's penalty on squared weights; more lowers variance and raises bias.", at_least=0, log=True)
    l1: float = _network(
        0.0, "L1", "Keras's penalty that drives weights to zero; more lowers variance and raises bias.",
        at_least=0, log=True)
    dropout: float | None = _network(
        None, "Dropout", "The share of hidden units dropped at each step; more lowers variance and raises bias.",
        at_least=0, below=1)
    batch_norm: bool = _network(
        False, "Batch norm", "Rescale each layer's values batch by batch; helps deep networks train, lowering bias.")
    batch_norm_position: Literal["before", "after"] = _network(
        "before", "Batch norm position", "Normalize before or after the activation.", advanced=True)
    layer_dropout: tuple[float, ...] = _network(
        (), "Dropout per layer", "One share for each hidden layer, used in place of Dropout.",
        at_least=0, below=1, advanced=True)
    input_dropout: float = _network(
        0.0, "Input dropout", "The share of inputs dropped at each step; more lowers variance and raises bias.",
        at_least=0, below=1, advanced=True)
    init_scale: float = _network(
        0.05, "Initializer scale", "The standard deviation of the normal initializer.", above=0, advanced=True,
        log=True)
    max_norm: float = _network(
        0.0, "Max-norm", "Cap the length of each unit's weights, or 0 for no cap; a low cap lowers variance.",
        at_least=0, advanced=True)
    scaling: Literal["standard", "minmax", "none"] = _network(
        "standard", "Scaling", "Bring inputs to a common scale; without it training is slow, which adds bias.",
        advanced=True)
    max_categories: int = _network(
        50, "Category cap", "Each column's commonest levels get an input each and the rest share one.",
        at_least=2, at_most=10_000, advanced=True)
    max_features: int | None = _network(
        None, "Feature cap", "Use only this many columns, those that tell most in the training rows; lowers variance.",
        at_least=1, advanced=True)
    members: int = _network(
        1, "Bagged networks", "Average this many networks, each trained on a resample; more lower variance.",
        at_least=1, at_most=100, advanced=True)

    optimizer: Optimizer = _training(
        "adam", "Optimizer", "How weights are updated; Adam is the safe choice, and plain SGD needs more epochs.")
    learning_rate: float | None = _training(
        None, "Learning rate", "The size of each update; too low or too high both leave bias.",
        above=0, at_most=1e6, log=True)
    batch_size: int | None = _training(
        None, "Batch size", "Rows per update; smaller batches are slower and lower variance a little.",
        at_least=1, log=True)
    epochs: int | None = _training(
        None, "Epochs", "Passes over the training rows; more lower bias and raise variance.",
        at_least=1, at_most=1_000_000, log=True)
    early_stopping: bool = _training(
        True, "Early stopping", "Stop when validation stops improving and keep the best epoch; lowers variance.")
    class_weights: bool = _training(
        False, "Class weights", "Make each class count equally; finds more of a rare class, with more false alarms.")
    patience: int | None = _training(
        None, "Patience", "Epochs without improvement before stopping early; too few leave bias.",
        at_least=1, advanced=True)
    monitor: Literal["loss", "error"] | None = _training(
        None, "Best epoch by", "The validation figure that picks the best epoch; error is noisy on few rows.",
        advanced=True)
    schedule: Literal["constant", "cosine"] | None = _training(
        None, "Rate schedule", "Cosine eases the learning rate down to zero by the last epoch, which lowers bias.",
        advanced=True)
    weight_decay: float = _training(
        0.004, "Weight decay", "How strongly AdamW shrinks weights; more lowers variance and raises bias.",
        at_least=0, advanced=True, log=True)
    loss: Literal["squared", "absolute"] = _training(
        "squared", "Regression loss", "Absolute loss is swayed less by outliers than squared loss.", advanced=True)
    seed: int = _training(
        0, "Seed", "Decides the starting weights, batch order and dropout, and never moves a row between parts.",
        at_least=0, at_most=_LARGEST_SEED, advanced=True)
    engine: Literal["xla", "graph"] | None = _training(
        None, "Engine", "How the loop is compiled; results repeat exactly for the same engine and machine.",
        advanced=True)

    rotation: float = _augment(
        0.0, "Rotation", "Turn training images by up to this many degrees; lowers variance.", at_least=0, at_most=180)
    shift: float = _augment(
        0.0, "Shift", "Move training images by up to this share of their side; lowers variance.", at_least=0, below=1)
    zoom: float = _augment(
        0.0, "Zoom and crop", "Enlarge or shrink training images by up to this share; lowers variance.",
        at_least=0, below=1)
    flip: bool = _augment(False, "Horizontal flip", "Mirror half the training images; wrong for digits and letters.")
    brightness: float = _augment(
        0.0, "Brightness", "Brighten or dim training images by up to this share; lowers variance.", at_least=0, below=1)
    noise: float = _augment(
        0.0, "Noise", "Add pixel noise of this standard deviation; lowers variance.", at_least=0, at_most=1)

    achievable_error: float | None = _verdict(
        None, "Achievable error", "The lowest error you know to be possible, such as a person's; else it is estimated.",
        at_least=0, at_most=1)
    tolerance: float = _verdict(
        0.04, "Difference that matters", "Bias or variance above this much error counts as high.", above=0, below=1)
    threshold: float | None = _verdict(
        None, "Threshold", "The probability from which a row is called positive; lower raises recall.",
        at_least=0, at_most=1, advanced=True)
# fmt: on
