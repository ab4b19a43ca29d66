"""Figures for slides and reports. They need matplotlib, which is imported only to draw one."""

# What can be drawn of a run.
FIGURES = {
    "policy": "Policy and verdicts",
    "history": "A state's Q over time",
    "gaps": "Gap against fluctuation",
    "curve": "Learning curve",
}
