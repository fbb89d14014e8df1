"""The compiled classes through which the engine plays the rules of users."""
