"""Playing battles: in batches, and as forks of one another."""
