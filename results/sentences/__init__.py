"""The sentences for each kind of event. `results/phrases.py` picks among them."""
