"""Charts, drawn once in code for the window and the reports.

Builders turn records into a `spec.Chart` without Qt. `view.ChartView` draws any of them.
"""
