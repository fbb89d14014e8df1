"""The scenario format, and the bundled scenarios."""
