"""From a run and its theory to figures, verdicts and the report."""
