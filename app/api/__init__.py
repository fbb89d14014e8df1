"""The public functions, each in a module of its name."""
