"""Terra: the rules of Shadow of Rhûn, by Estevao Alvarenga, derived from Cairn."""
