"""Dice: keyed streams of rolls, notation, and exact distributions."""
