"""Whatever plays units. None of it names a rule system."""
