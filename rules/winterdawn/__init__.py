"""WinterDawn, by Max Boivin."""
