"""The errors that users see."""


class FauxtoError(Exception):
    """A problem that the user can fix. The message names the cause and needs no traceback."""
