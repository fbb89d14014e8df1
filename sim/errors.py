"""What a user's mistakes raise."""


class InputError(ValueError):
    """Bad input. The message names the file or argument, the key and the fix."""


class ScenarioWarning(UserWarning):
    """Something in a scenario that is allowed, but will not do what its author may expect."""
