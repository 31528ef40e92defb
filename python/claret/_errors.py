class ClaretError(ValueError):
    """The base of Claret's own errors."""


class InputError(ClaretError):
    """A file or value that cannot be used. The message names the place and the cause."""


class UsageError(ClaretError):
    """Options that contradict each other or lie out of range."""


class ClaretWarning(UserWarning):
    """The data was repaired, or an answer is an estimate."""
