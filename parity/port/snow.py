"""The one effect that R's snow package has on results."""

from parity.port.base.random import RandomState, get_stream


def load_snow(*, random_state: RandomState = None) -> None:
    """Take the uniform that R takes when it loads snow, as on the first ``library(doSNOW)``.

    snow draws it to choose a network port, which moves every later sample. Call this once, where
    the R script first loads the package: each call draws.
    """
    get_stream(random_state).uniforms(1)
