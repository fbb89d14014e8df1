"""Agents, which play units. None of them names a rule system."""
