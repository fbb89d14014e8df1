"""Agents that follow a priority list from a scenario file."""
