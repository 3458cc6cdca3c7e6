"""Reading analysts' files as they come. docs/files.md says what is read and how each guess is made."""

from workbench.data.reading.retyping import retype
from workbench.data.reading.tables import from_frame, read_cells, read_table

__all__ = ["from_frame", "read_cells", "read_table", "retype"]
