"""The errors that parity raises on purpose. All derive from `ParityError`."""

from parity.port.errors import InputError, ParityError, UnsupportedError, missing_extra

__all__ = [
    "FlakyRError",
    "InputError",
    "MissingAnswerError",
    "ParityError",
    "RError",
    "RUnavailableError",
    "UnsupportedError",
    "WorkerError",
    "missing_extra",
]


class RUnavailableError(ParityError):
    """R could not be installed or started."""


class RError(ParityError):
    """R signalled an error; the message is R's."""


class FlakyRError(ParityError):
    """R gave different answers to the same call, with the same random stream."""


class MissingAnswerError(ParityError):
    """A test asked R something that no recording holds."""


class WorkerError(ParityError):
    """A child process ended, or ran out of time, before it answered."""
