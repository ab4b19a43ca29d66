"""Results in a notebook or at the prompt: as pages to read, and as columns to compute with."""
