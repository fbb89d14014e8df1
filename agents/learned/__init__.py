"""Battles as rows of numbers, and the policies that score them."""
