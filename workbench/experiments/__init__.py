"""Use cases. Each job is a plain function that takes a Progress; the window, command line and API share them."""
