"""What a user's mistakes raise."""

from typing import Any


class InputError(ValueError):
    """Bad input. The message names the file or argument, the key and the fix."""


class ScenarioWarning(UserWarning):
    """Something in a scenario that is allowed, but will not do what its author may expect."""


class AgentError(RuntimeError):
    """A user's agent raised, or chose what was not offered. The message says how to replay it."""

    def __init__(self, message: str, battle: int) -> None:
        super().__init__(message, battle)
        self.battle = battle
        self.variant = 0  # in a study

    def __str__(self) -> str:
        return str(self.args[0])


class Interrupted(KeyboardInterrupt):
    """Ctrl-C stopped a run or a study. Its `summary` and `text` are of the battles so far."""

    def __init__(self, summary: dict[str, Any], text: str) -> None:
        super().__init__()
        self.summary = summary
        self.text = text
