"""The `tactician`: a heuristic over options' forecasts."""
