"""What a unit can choose to do."""
