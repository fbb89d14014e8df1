"""Drawing believable, roughly even encounters from a bestiary."""
