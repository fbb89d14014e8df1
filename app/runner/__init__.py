"""Playing many battles into a run folder."""
