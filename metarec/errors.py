"""Trouble that is the input's fault, and is shown to users as it is."""


class InputError(ValueError):
    """Input that cannot be used. The message says what was found, and what to do.

    The text names no button or flag, so it suits the dashboard, the command line and Python.
    """


class TableWarning(UserWarning):
    """A serious finding about a table, from a function that has no other way to report it."""
