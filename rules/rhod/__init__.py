"""Roll High or Die, by Ian Wuth."""
