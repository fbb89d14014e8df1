"""What battles leave behind: Parquet, statistics and narration. It names no rule system."""
