"""Choosing between XLA and the plain graph. They give different bits, so the choice is made up front and stored."""

import sys
from typing import Literal

from workbench.training.layout import Layout

Engine = Literal["xla", "graph"]

# Each XLA compile leaks memory mappings for good, and Linux ends the process after some 150 of them.
PLANNED_COMPILES = 40
MOST_COMPILES = 100
_MOST_IN_ONE_PLAN = 6  # beyond this, a study would spend longer compiling than XLA saves
LARGE_STEP = 12_000_000  # multiplications; larger steps run faster as a plain graph, on several cores

compiled: dict[object, Layout] = {}  # the programs that XLA has compiled in this process


def choose_engine(layout: Layout, batch_size: int, programs: int = 1) -> Engine:
    """`programs` is how many different compiled loops the work will need."""
    suits = not layout.image_shape and layout.row_cost * batch_size <= LARGE_STEP
    # A network that has had XLA keeps it, so that training it again gives the same bits.
    affordable = programs <= _MOST_IN_ONE_PLAN and (
        len(compiled) < PLANNED_COMPILES or layout.padded in list(compiled.values())
    )
    return "xla" if sys.platform == "linux" and suits and affordable else "graph"
