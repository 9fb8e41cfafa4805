"""The errors that the port raises on purpose."""

from collections.abc import Collection


class ParityError(Exception):
    """The root of every deliberate error."""


class InputError(ParityError, ValueError):
    """The input is wrong: R would refuse it too, or it cannot be used."""


class UnsupportedError(ParityError, NotImplementedError):
    """R accepts this, but the port does not reproduce it and will not guess."""


def require_choice(name: str, value: object, supported: Collection[object]) -> None:
    """Refuse, by name, an argument whose value is not one of those supported."""
    if not any(value == choice for choice in supported):
        choices = ", ".join(map(repr, supported))
        raise UnsupportedError(f"{name}={value!r} is not supported; use one of {choices}.")


def missing_extra(job: str, needs: str, extra: str) -> InputError:
    """The error for an optional library that is not installed."""
    return InputError(
        f"{job} needs {needs}, from the {extra} extra: in parity's folder, run "
        f"pip install -e '.[{extra}]', or pip install 'rparity[{extra}] @ URL' with the "
        "URL of its wheel or repository."
    )
