"""`affray.stress`: a suite of trials that shows how a monster breaks."""
