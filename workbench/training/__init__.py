"""The only importer of Keras and TensorFlow. `layout`, `engine` and `runtime` load without them."""

import os

# These are read once, as TensorFlow loads.
os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")  # doubles the speed of convolutions
os.environ.setdefault("CUDA_VISIBLE_DEVICES", "-1")  # the loop is tuned for CPUs, and repeats exactly there
