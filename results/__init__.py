"""Battles' results: Parquet, statistics and narration. Nothing here names a rule system."""
