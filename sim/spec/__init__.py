"""What is worked out once for a scenario. This folder is never compiled."""
