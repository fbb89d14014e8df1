"""`affray.stress`: a monster taken through a gauntlet."""
