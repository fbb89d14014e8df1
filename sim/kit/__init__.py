"""The pieces that rule systems share."""
