"""The one error that the helper shows to its user."""


class UnderstudyError(Exception):
    """The command could not run. The message says what is wrong, where, and the fix."""
