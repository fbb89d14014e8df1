"""What is written of a creature, in plain English, for its designer to check."""
