"""The engine: boards, dice, units, events, decisions and the battle. It names no rule system."""
