"""The agents `basic`, `random` and `search`."""
