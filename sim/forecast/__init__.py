"""Estimates of what units could do to each other, and the caches that keep them."""
