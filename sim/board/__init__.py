"""Boards: cells, sight, and the tables that path searches use. Nothing here knows of units."""
