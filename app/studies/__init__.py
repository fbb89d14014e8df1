"""Questions that take many variants of a scenario to answer."""
