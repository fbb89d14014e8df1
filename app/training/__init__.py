"""`affray.train`: learning a policy that scores option rows."""
