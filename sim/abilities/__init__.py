"""Abilities as data: the same in every system, through its `Mechanics`."""
