"""Pure functions of figures: metrics, intervals, the verdict, findings and remedies."""
