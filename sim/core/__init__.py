"""The state of a battle, and the events and decisions that change it."""
