"""Importers, which turn other programs' files into Affray's."""
