"""What the window shows and does, without Qt. It is changed on the GUI thread only."""
