"""The tabs. Each is built when it is first shown, and refreshed only while it is visible."""
