"""Shroud."""
