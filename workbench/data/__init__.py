"""From a file to encoded arrays: read, type, edit, split, audit, encode."""
