"""What the package raises, and what it warns with."""


class Error(Exception):
    """Any failure of Weft's. The world is then as it was before the call."""


class InputError(Error, ValueError):
    """An argument or a file's content is wrong."""


class NoGradientError(InputError, KeyError):
    """A path names nothing that has a gradient."""
    __str__ = Exception.__str__  # KeyError's would quote the message


class FileError(Error, OSError):
    """A file cannot be read or written."""


class OutOfMemoryError(Error, MemoryError):
    """The library could not allocate what it needs."""


class DivergedError(Error):
    """The simulation cannot go on with these settings."""


class UsageError(Error):
    """An object was closed or removed, or was used from within one of its own calls."""


class UnavailableError(Error):
    """This build of the library, or this machine, lacks what the call needs."""


class WeftWarning(UserWarning):
    """Something is odd, but no failure."""
