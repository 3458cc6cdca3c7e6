"""What stands around the tabs: the settings form, the verdict and the runs table."""
