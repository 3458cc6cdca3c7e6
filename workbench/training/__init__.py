"""The only importer of Keras and TensorFlow. `layout`, `engine` and `runtime` load without them."""

import os

# These are read once, as TensorFlow loads.
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # doubles the speed of convolutions
os.environ.setdefault("CUDA_VISIBLE_DEVICES", "-1")  # the loop is tuned for CPUs, and repeats exactly there

# On two cores, sharing out each short operation gains little. Each core takes half of a large batch instead.
LANES = 2 if os.cpu_count() == 2 else 1
if LANES > 1:
    os.environ.setdefault("TF_NUM_INTRAOP_THREADS", "1")
